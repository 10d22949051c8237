"""Real cameras: a Pi camera module through picamera2, and a USB webcam through OpenCV."""
