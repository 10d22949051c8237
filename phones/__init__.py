"""Phones as units. Each gets the core that a Pi unit runs; its browser is only the camera and the screen.

phone's page  <-- HTTP -->  routes  <-->  phone (device.core)  <-- MQTT -->  hub
                                            '--> pool of matchers
"""
