import socket

from tests.support.ports import hold, reserved_port
from tests.support.servers import is_listening


def test_a_reserved_port_serves_again_and_again_and_is_never_reserved_twice():
    first = reserved_port(2)
    for port in (first, first + 2, first):
        assert not hold(port)
        assert not is_listening(port)
        with socket.create_server(("127.0.0.1", port)):
            assert is_listening(port)
