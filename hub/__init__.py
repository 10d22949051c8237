"""The hub: the rules, their store, the MQTT service, pairing and the console. Start at `core.hub`.

Its interfaces are the command, the MQTT messages, the HTTP routes and its files. These modules are not one.
"""
