"""Certificates: a venue's own, or one that a table makes for itself and that browsers warn of."""

import datetime
import ipaddress
import ssl
from pathlib import Path
from tempfile import TemporaryDirectory

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from formats.errors import GazeError
from formats.files import write_atomically

# A Pi hub has no clock to count from.
_VALID = (datetime.datetime(2025, 1, 1), datetime.datetime(2049, 1, 1))


def load_certificate(certificate: Path, key: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")  # Else OpenSSL asks at the terminal.
    except ssl.SSLError as error:
        raise GazeError(
            f"{certificate} and {key} are not a PEM certificate and its key, without a passphrase."
        ) from error
    except OSError as error:
        raise GazeError(f"Cannot read {certificate} and {key}: {error.strerror}.") from error
    return context


def server_context(pem: str) -> ssl.SSLContext:
    """From a certificate and its key, which `ssl` takes only as a file."""
    with GazeError.if_unable("write a temporary file"), TemporaryDirectory(prefix="gaze-") as folder:
        file = Path(folder, "server.pem")
        file.write_text(pem, encoding="ascii")
        return load_certificate(file, file)


def own_certificate(file: Path, host: str) -> ssl.SSLContext:
    """Kept in `file`, since a browser remembers an accepted warning only for the same certificate."""
    try:
        return load_certificate(file, file)
    except GazeError:
        with GazeError.if_unable(f"write {file}"):
            write_atomically(file, self_signed(host), mode=0o600)
        return load_certificate(file, file)


def self_signed(host: str) -> bytes:
    """The certificate and then its key, in PEM."""
    try:
        subject: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        subject = x509.DNSName(host)
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Gaze table")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *_VALID)
        .add_extension(x509.SubjectAlternativeName([subject]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return certificate.public_bytes(pem) + key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
