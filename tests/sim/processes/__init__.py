"""A table of separate processes on loopback: Debian's Mosquitto, `gaze hub`, and units played by bots."""
