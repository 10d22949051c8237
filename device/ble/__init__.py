"""Pairing a unit that has no settings, over Bluetooth."""
