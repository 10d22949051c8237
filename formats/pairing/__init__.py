"""What hub and unit agree on to pair over Bluetooth. Only `adapter` does any I/O; see docs/pairing.md."""
