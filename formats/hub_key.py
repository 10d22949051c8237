"""The hub's one key, and the certificate by which units and browsers know it.

Both follow from the `password` in the hub's `gaze.toml` and from nothing else, so a replacement card is the
same hub. Units pin the certificate's fingerprint: to change one byte of it is to shut out every kit.
"""

import datetime
import functools
import hashlib
import ipaddress
from dataclasses import dataclass, field

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

_CURVE = ec.SECP256R1()  # No browser takes Ed25519.
_VALID = (datetime.datetime(1970, 1, 1), datetime.datetime(9999, 12, 31, 23, 59, 59))  # No Pi knows the date.
_NAME = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Gaze hub")])
# Not `hub_host`, which may change. A script can reach a hub at any other address by the name.
_ADDRESSES = (
    x509.DNSName("gaze-hub"),
    x509.IPAddress(ipaddress.ip_address("10.42.0.1")),
    x509.IPAddress(ipaddress.ip_address("127.0.0.1")),
)


@dataclass(frozen=True, slots=True)
class HubKey:
    certificate: str  # PEM
    private_key: str = field(repr=False)  # PEM
    fingerprint: str  # The certificate's SHA-256, as 64 small hex digits.


@functools.lru_cache(maxsize=8)
def hub_key(password: str) -> HubKey:
    """Anybody can test a guessed password against the certificate, so a guess costs 32 MB of scrypt."""
    seed = Scrypt(b"gaze hub key", length=48, n=1 << 15, r=8, p=1).derive(password.encode())
    key = ec.derive_private_key(1 + int.from_bytes(seed) % (_CURVE.group_order - 1), _CURVE)
    serial = key.public_key().public_numbers().x >> 128  # Firefox refuses a second hub with the same one.
    certificate = (
        x509.CertificateBuilder(_NAME, _NAME, key.public_key(), serial, *_VALID)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.SubjectAlternativeName(_ADDRESSES), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256(), ecdsa_deterministic=True)
    )
    return HubKey(
        certificate.public_bytes(Encoding.PEM).decode(),
        key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        hashlib.sha256(certificate.public_bytes(Encoding.DER)).hexdigest(),
    )
