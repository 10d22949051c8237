"""Trying a board on the matcher before anyone prints it."""
