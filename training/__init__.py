"""Trains the matcher's network on generated scenes. `scripts/train` runs it in an environment of its own."""
