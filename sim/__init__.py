"""The virtual table: the real hub and real units, with a rendered camera, bots and a browser page."""
