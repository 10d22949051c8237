"""`gaze bench`: each part measured beside a baseline from the same run."""
