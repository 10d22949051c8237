"""A Pi's display, keys, battery and pins. Nothing here imports OpenCV, so that a splash can come early."""
