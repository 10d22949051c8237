"""The SD-card image and the settings of a kit."""
