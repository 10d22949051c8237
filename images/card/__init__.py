"""What runs as root on a card while it boots. The services in systemd/ call it."""
