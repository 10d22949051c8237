"""`gaze bench locate`."""
