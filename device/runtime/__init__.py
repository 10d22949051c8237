"""What surrounds the core on a running unit: its loop and threads, its storage, and its start."""
