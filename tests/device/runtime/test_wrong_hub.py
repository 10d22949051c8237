"""A real unit among hubs that take any password, and whose key is not its own hub's."""

from dataclasses import replace

import pytest

from device.faults import Code, Fault
from device.runtime.pack_cache import PackCache
from device.runtime.service import UnitService
from device.screens.model import HubLostScreen, RoomsScreen
from formats.hub_key import hub_key
from formats.settings import HubSettings, NetworkSettings
from hub.runtime.service import HubService
from system.connection import Trust
from system.mqtt import BrokerUnreachable
from tests.device.runtime.rig import PIN, RED, Rig, card
from tests.hub.venue import Browser, ShippedMosquitto, settings
from tests.support.ports import reserved_console_port, reserved_port
from tests.support.relay import relay
from tests.support.servers import (
    HUB_PASSWORD,
    Mosquitto,
    connection,
    server_context,
    wait_for,
)

ANOTHER = "another hub's password"
OURS = hub_key(HUB_PASSWORD).fingerprint


def unit(folder):
    rig = Rig()
    return rig.running(UnitService(folder / "gaze.toml", folder / "unit", rig.hardware))


@pytest.mark.parametrize(("key_of", "is_told"), [(HUB_PASSWORD, True), (ANOTHER, False)])
def test_only_a_broker_with_the_hubs_key_is_told_the_password(tmp_path, mosquitto, key_of, is_told):
    with relay(mosquitto.port, opened_with=server_context(tmp_path, key_of)) as (port, heard):
        card(tmp_path, port, hub_fingerprint=OURS)
        with unit(tmp_path) as rig:
            if is_told:
                wait_for(lambda: any(RED.password.encode() in stream for stream in heard))
            else:
                rig.sees(HubLostScreen, code=Code.WRONG_HUB)
    assert any(heard) is is_told


@pytest.mark.parametrize(
    ("key_of", "trust", "code", "is_told"),
    [
        (HUB_PASSWORD, Trust(OURS), Code.PACK_UNAVAILABLE, True),
        (ANOTHER, Trust(OURS), Code.WRONG_HUB, False),
        (ANOTHER, Trust(None, remember=print), Code.PACK_UNAVAILABLE, False),
    ],
)
def test_only_a_console_with_the_hubs_key_is_asked_for_a_pack(
    tmp_path, mosquitto, key_of, trust, code, is_told
):
    """Behind the relay is a server that hangs up, so that even the right hub gives no pack."""
    red = replace(connection("red", "secret", console_port=reserved_console_port()), trust=trust)
    with (
        relay(mosquitto.port, red.network.https_port, server_context(tmp_path, key_of)) as (_, heard),
        pytest.raises(Fault) as raised,
    ):
        PackCache(tmp_path, red).open("0" * 64, lambda _: None)
    assert (raised.value.code, any(heard)) == (code, is_told)


def test_the_hub_tells_an_outside_broker_with_another_key_nothing(tmp_path, mosquitto):
    with (
        relay(mosquitto.port, opened_with=server_context(tmp_path, ANOTHER)) as (port, heard),
        HubService(settings(port, broker_host="localhost"), tmp_path / "hub") as hub,
    ):
        hub.start()

        def complaint():
            with pytest.raises(BrokerUnreachable) as raised:
                hub.wait_until_up(0)
            return str(raised.value)

        wait_for(lambda: "does not have the hub's key" in complaint())
    assert not any(heard)


def test_a_card_of_format_1_keeps_to_the_first_hub_that_lets_it_in(tmp_path):
    network = NetworkSettings(
        hub_host="127.0.0.1", console_port=reserved_console_port(), broker_port=reserved_port()
    )
    file = card(tmp_path, network.broker_port, network.console_port, format=1)
    before, log = file.read_bytes(), tmp_path / "mosquitto.log"

    with Mosquitto(tmp_path, "allow_anonymous false\n", network.broker_port, ANOTHER), unit(tmp_path) as rig:
        rig.sees(HubLostScreen, code=Code.REFUSED)

    own = HubSettings(
        pin=PIN, network=network, password=HUB_PASSWORD, operator_password="operator", units=(RED,)
    )
    with HubService(own, tmp_path / "hub") as hub:
        hub.start()
        config = (tmp_path / "hub/broker/mosquitto.conf").read_text()
        (operator := Browser(hub.console_port)).sign_in("operator")

        def is_marked():
            with ShippedMosquitto(tmp_path, config, network.broker_port), unit(tmp_path) as rig:
                rig.sees(RoomsScreen)
                return operator.get("/api/status").json["units"][0]["first_use"]

        assert is_marked()
        log.unlink()
        with Mosquitto(tmp_path, port=network.broker_port, key_of=ANOTHER), unit(tmp_path) as rig:
            rig.sees(HubLostScreen, code=Code.WRONG_HUB)
        assert " as red " not in log.read_text()
        assert file.read_bytes() == before
        assert is_marked()
        card(tmp_path, network.broker_port, network.console_port, hub_fingerprint=OURS)
        assert not is_marked()
