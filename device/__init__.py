"""The camera unit: capture, matcher, screens, keys and the link to the hub."""
