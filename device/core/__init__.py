"""Everything that a unit decides, free of threads, clocks and I/O, so that it runs on a virtual clock."""
