"""What surrounds the core on a running hub: its loop, its assembly and its start."""
