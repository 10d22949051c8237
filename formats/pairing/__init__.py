"""What hub and unit agree on to pair over Bluetooth. Nothing here does I/O; see docs/pairing.md."""
