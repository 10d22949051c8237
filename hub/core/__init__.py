"""The hub's decisions, free of threads, clocks and I/O. `hub.Hub.step` is the place to start."""
