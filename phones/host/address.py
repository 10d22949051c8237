"""The address by which phones reach this computer. It is read from the interfaces: nothing is sent."""

import ipaddress
import re
from collections.abc import Iterable
from pathlib import Path

import ifaddr
from cryptography import x509

from formats.errors import GazeError

# Containers, virtual machines and VPNs have private addresses too, which no phone can reach.
_VIRTUAL = re.compile(
    r"docker|^br-|^bridge|veth|virbr|vmnet|vbox|virtual|vmware|wsl|^u?tun|^tap|^wg|tailscale|^zt|vpn", re.I
)
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless", re.I)
_HOME = ipaddress.IPv4Network("192.168.0.0/16")


def local_addresses(adapters: Iterable[ifaddr.Adapter]) -> list[tuple[str, str]]:
    """Each with its interface's name, the likeliest first."""
    ranked = []
    for adapter in adapters:
        for ip in adapter.ips:
            if ip.is_IPv4 and not (
                (address := ipaddress.IPv4Address(ip.ip)).is_loopback or address.is_link_local
            ):
                names = (adapter.nice_name, ip.nice_name)
                virtual, wireless = (any(map(kind.search, names)) for kind in (_VIRTUAL, _WIRELESS))
                rank = (virtual, not address.is_private, not wireless, address not in _HOME)
                ranked.append((rank, str(address), ip.nice_name))
    return [(address, name) for _, address, name in sorted(ranked)]


def certified_name(certificate: Path, address: str) -> str:
    """What phones must open for that certificate to bring no warning."""
    try:
        extensions = x509.load_pem_x509_certificate(certificate.read_bytes()).extensions
        subjects = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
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
