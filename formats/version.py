"""The release number, as hub and units report it."""

VERSION = "2.0.0"
