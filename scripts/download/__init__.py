"""Builds the download for the system that it runs on. `scripts/release --download` prepares its Python."""
