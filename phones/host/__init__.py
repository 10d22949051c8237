"""`gaze host`: a whole table on a laptop. None of this goes on the SD card."""
