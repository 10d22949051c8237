"""The benchmarks that a technician can run on a unit, each beside its baseline."""
