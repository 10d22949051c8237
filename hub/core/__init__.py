"""The hub's decisions, free of threads, clocks and I/O. `hub` is the place to start."""
