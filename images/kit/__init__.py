"""A kit: one `gaze.toml` per card, already paired, and the sheet that goes with them."""
