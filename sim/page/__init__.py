"""The virtual table in a browser. Everything that the page needs comes from this server."""
