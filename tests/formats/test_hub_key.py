import hashlib
import ssl

from formats.hub_key import hub_key


def test_a_password_gives_the_same_certificate_for_ever():
    """Units hold this fingerprint, so a change here locks every kit out of its hub."""
    key = hub_key("correct horse")
    assert key.fingerprint == "8a6e955fc5ab7e15a354c3d7669e2305eebb7138ff8ec3520a13a88c970eb826"
    assert hashlib.sha256(ssl.PEM_cert_to_DER_cert(key.certificate)).hexdigest() == key.fingerprint


def test_another_password_gives_another_key():
    assert hub_key("correct horsé").private_key != hub_key("correct horse").private_key
