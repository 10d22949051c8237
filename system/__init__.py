"""What hub and unit both need of Linux: the MQTT link, BlueZ, the watchdog, requests, and stored packs."""
