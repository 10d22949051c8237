"""A unit's printable case. It needs the `case` extra."""
