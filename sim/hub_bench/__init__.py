"""`gaze bench hub`."""
