"""`gaze bench phones`."""
