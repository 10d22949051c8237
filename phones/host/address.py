"""The address by which phones reach this computer. It is read from the interfaces: nothing is sent."""

import datetime
import ipaddress
import re
from collections.abc import Container, Iterable
from pathlib import Path

import ifaddr
import psutil
from cryptography import x509

from formats.errors import GazeError

# Containers, virtual machines and VPNs have private addresses too, which no phone can reach.
_VIRTUAL = re.compile(
    r"docker|^br-|^bridge|veth|virbr|vmnet|vbox|virtual|vmware|wsl|^u?tun|^tap|^wg|tailscale|^zt|vpn", re.I
)
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless", re.I)
_HOME = ipaddress.IPv4Network("192.168.0.0/16")
_TRANSLATED = ipaddress.IPv4Network("192.0.0.0/29")  # What a computer calls itself where there is only IPv6.


def present() -> dict[str, str]:
    """This computer's addresses as they are now, with their interfaces' names, the likeliest first."""
    down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    return dict(local_addresses(ifaddr.get_adapters(), down))


def local_addresses(adapters: Iterable[ifaddr.Adapter], down: Container[str] = ()) -> list[tuple[str, str]]:
    """Windows still lists an interface that is `down`, with the address that it last had."""
    ranked = []
    for adapter in adapters:
        for ip in adapter.ips:
            if not ip.is_IPv4 or ip.nice_name in down:
                continue
            address = ipaddress.IPv4Address(ip.ip)
            if not (address.is_loopback or address.is_link_local or address in _TRANSLATED):
                names = (adapter.nice_name, ip.nice_name)
                virtual, wireless = (any(map(kind.search, names)) for kind in (_VIRTUAL, _WIRELESS))
                rank = (virtual, not address.is_private, not wireless, address not in _HOME)
                ranked.append((rank, str(address), ip.nice_name))
    return [(address, name) for _, address, name in sorted(ranked)]


def certified_name(certificate: Path, address: str) -> str:
    """What phones must open for that certificate to bring no warning."""
    loaded = x509.load_pem_x509_certificate(certificate.read_bytes())
    first, last = loaded.not_valid_before_utc, loaded.not_valid_after_utc
    if not first <= datetime.datetime.now(datetime.UTC) <= last:
        raise GazeError(
            f"{certificate} is valid only from {first:%Y-%m-%d} to {last:%Y-%m-%d}, so phones would warn. "
            "Renew it, or check this computer's date."
        )
    try:
        subjects = loaded.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        subjects = x509.SubjectAlternativeName([])
    if address in map(str, subjects.get_values_for_type(x509.IPAddress)):
        return address
    for name in subjects.get_values_for_type(x509.DNSName):
        if "*" not in name:
            return name
    raise GazeError(
        f"{certificate} is neither for {address} nor for one whole host name, so phones would warn."
    )
