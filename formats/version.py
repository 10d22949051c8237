"""The release number, as hub and units report it."""

VERSION = "1.1.0"
