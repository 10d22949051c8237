"""The first step of a boot: hand the card's settings to the services, and say which of them may start."""

from formats.settings import HubSettings, Settings, UnitSettings
from formats.settings.file import read_settings_bytes, settings_files
from images.card import network
from images.card.system import Card


def prepare(card: Card) -> str:
    """Returns the host name. Only root can read the boot partition, and only the group `gaze` the copies."""
    for path in settings_files(card.boot):
        (card.run / path.name).write_bytes(read_settings_bytes(path))
    reading = card.read()
    settings = reading.settings
    if reading.problem:
        print(reading.problem)
    # A hub that forgot every game and revocation at each boot would be worse than one that stays off.
    hub = settings if isinstance(settings, HubSettings) and not card.data_is_damaged else None
    flags = {"hub-card": reading.is_hub, "hub": hub, "broker": hub and hub.network.broker_host is None}
    for flag, raised in flags.items():
        if raised:
            (card.run / "flags" / flag).touch()
    if settings and settings.wifi and network.is_access_point(settings):
        network.prepare_access_point(card, settings.wifi)
    # From the card alone: what pairing stored is the unit's to write, and must not open root.
    if settings and settings.ssh_key:
        (card.run / "authorized_keys").write_text(f"{settings.ssh_key}\n", encoding="ascii")
    return _host_name(settings)


def _host_name(settings: Settings | None) -> str:
    """Avahi announces it, which is how units find `NAME.local` on a venue's network."""
    match settings:
        case HubSettings():
            name, _, domain = settings.network.hub_host.lower().partition(".")
            return name[:63] if domain == "local" else "gaze-hub"
        case UnitSettings(unit=unit):
            return f"gaze-{unit.id}".rstrip("-")
    return "gaze"
