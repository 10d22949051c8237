"""The cryptography of pairing: Bluetooth's numeric comparison, on today's primitives.

The scheme is that of the Bluetooth Core Specification, Vol 3, Part H, 2.3.5.6.2. X25519 stands for its
P-256, HMAC-SHA-256 for its f4, and HKDF-SHA-256 for its g2 and f5. ChaCha20-Poly1305 seals what follows.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from formats.pairing.wire import PREFACE, VERSION, Garbled, Kind

KEY_BYTES = 32
COMMITMENT_BYTES = 32
NONCE_BYTES = 16
CODE_DIGITS = 6

Entropy = Callable[[int], bytes]

_LABEL = PREFACE + bytes([VERSION])


@dataclass(frozen=True, slots=True)
class Share:
    """What one end puts into an exchange. Both parts cross the air in the clear."""

    key: bytes
    nonce: bytes

    def commitment(self, to_key: bytes) -> bytes:
        return self._mac(to_key).finalize()

    def check(self, commitment: bytes, to_key: bytes) -> None:
        try:
            self._mac(to_key).verify(commitment)
        except InvalidSignature:
            raise Garbled("The hub's nonce is not the one that it committed to.") from None

    def _mac(self, to_key: bytes) -> HMAC:
        mac = HMAC(self.nonce, SHA256())
        mac.update(_LABEL + self.key + to_key)
        return mac


@dataclass(frozen=True, slots=True)
class SharedSecret:
    """What two ends share if nobody is between them, which is when their codes are the same."""

    code: str
    _secret: bytes = field(repr=False)

    def seal(self, kind: Kind, plain: bytes) -> bytes:
        return self._cipher(kind).encrypt(bytes(12), plain, None)

    def unseal(self, kind: Kind, sealed: bytes) -> bytes:
        try:
            return self._cipher(kind).decrypt(bytes(12), sealed, None)
        except InvalidTag:
            raise Garbled(f"The {kind.name.lower()} was not sealed in this exchange.") from None

    def _cipher(self, kind: Kind) -> ChaCha20Poly1305:
        # Each kind of frame is sent at most once and has a key of its own, so the nonce can be zero.
        return ChaCha20Poly1305(_derive(self._secret, kind.name.lower(), KEY_BYTES))


class Secret:
    """One end's key and nonce, drawn for a single exchange."""

    def __init__(self, entropy: Entropy) -> None:
        self._key = X25519PrivateKey.from_private_bytes(entropy(KEY_BYTES))
        self.share = Share(self._key.public_key().public_bytes_raw(), entropy(NONCE_BYTES))

    def agree(self, *, unit: Share, hub: Share) -> SharedSecret:
        """One of the two shares is this end's own."""
        theirs = hub if unit is self.share else unit
        if unit.key == hub.key:
            raise Garbled("The other end sent our own key back.")
        try:
            shared = self._key.exchange(X25519PublicKey.from_public_bytes(theirs.key))
        except ValueError:
            raise Garbled("The other end's key is of low order.") from None
        transcript = unit.key + hub.key + unit.nonce + hub.nonce
        number = int.from_bytes(_derive(transcript, "code", 8), "big") % 10**CODE_DIGITS
        return SharedSecret(f"{number:0{CODE_DIGITS}}", shared + transcript)


def _derive(material: bytes, purpose: str, length: int) -> bytes:
    return HKDF(SHA256(), length, salt=_LABEL, info=purpose.encode()).derive(material)
