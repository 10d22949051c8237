"""The hub: the rules, their store, the MQTT service, pairing and the console."""
