"""Debian's Mosquitto, on the configuration, passwords and access rules that the hub writes."""

import io
import signal
import stat
import zipfile
from contextlib import ExitStack

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from formats import messages as m
from formats.hub_key import hub_key
from formats.settings.file import parse_settings
from formats.topics import HUB_PRESENCE, HUB_USERNAME, Channel, unit_topic
from hub.console.operator import OUTSIDE_BROKER_FOLDER
from hub.runtime.service import HubService
from tests.hub.venue import Browser, ShippedMosquitto, settings
from tests.support.packs import small_pack
from tests.support.ports import reserved_port
from tests.support.servers import HUB_PASSWORD, connection, wait_for


class Caller:
    """A bare MQTT client, which hides nothing that the broker sends it."""

    def __init__(self, port, user=None, password=None, client_id=None):
        self.user, self.heard, self.verdict, self.dropped = user, [], None, False
        self.client = client = Client(
            CallbackAPIVersion.VERSION2, client_id or user, reconnect_on_failure=False
        )
        client.username_pw_set(user, password or f"secret-of-{user}")
        client.on_connect = lambda _c, _u, _f, code, _p: setattr(self, "verdict", str(code))
        client.on_disconnect = lambda *_: setattr(self, "dropped", True)
        client.on_message = lambda _c, _u, message: self.heard.append(message)
        client.tls_set_context(connection(user).trust.context)
        client.connect("127.0.0.1", port)
        client.loop_start()
        wait_for(lambda: self.verdict, what="the broker's verdict")
        client.subscribe([("#", 1), ("$SYS/#", 1)])

    def send(self, topic, payload):
        self.client.publish(topic, payload, qos=1).wait_for_publish(30)

    def command(self, command_id, action):
        """The view that answers it. By then the broker has dealt with all that was sent before."""
        self.send(unit_topic(self.user, Channel.COMMAND), m.encode(m.Command(command_id, action)))
        answer = f'"command":"{command_id}"'.encode()
        payload = wait_for(lambda: next((h.payload for h in self.heard if answer in h.payload), None))
        return m.decode(payload, m.View)

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()


class Appliance:
    """A hub and its broker, with the test in the place of systemd."""

    def __init__(self, folder, stack, broker_host=None):
        self.folder, self.port, self._stack = folder, reserved_port(), stack
        (folder / "small.gaze").write_bytes(small_pack())
        card = settings(self.port, broker_host=broker_host)
        self.service = stack.enter_context(HubService(card, folder / "data", board=folder / "small.gaze"))
        self.service.start()
        self.operator = Browser(self.service.console_port)
        self.operator.sign_in()

    def start_broker(self, config):
        self.broker = self._stack.enter_context(ShippedMosquitto(self.folder, config, self.port))
        self.service.wait_until_up(30)

    def reload_as_asked(self):
        (self.folder / "reload-broker").unlink()
        reloads = self.log().count("Reloading config")
        self.broker.process.send_signal(signal.SIGHUP)
        wait_for(lambda: self.log().count("Reloading config") > reloads, what="the reload")

    def log(self):
        return (self.folder / "mosquitto.log").read_text()

    def call(self, *arguments, **options):
        caller = Caller(self.port, *arguments, **options)
        self._stack.callback(caller.close)
        return caller


@pytest.fixture
def appliance(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path))
    with ExitStack() as stack:
        appliance = Appliance(tmp_path, stack)
        appliance.start_broker((tmp_path / "data/broker/mosquitto.conf").read_text())
        (tmp_path / "reload-broker").unlink()
        yield appliance


def test_only_a_paired_unit_with_its_own_password_gets_in(appliance):
    refused = [(), ("stranger",), ("red", "secret-of-blue"), (HUB_USERNAME, "secret-of-red")]
    assert [appliance.call(*credential).verdict for credential in refused] == ["Not authorized"] * 4
    assert appliance.call("red").verdict == "Success"


def test_a_unit_reads_only_its_own_view_and_the_hubs_presence(appliance):
    red, blue = appliance.call("red"), appliance.call("blue")
    red.command("one", m.Join())
    blue.send(unit_topic("blue", Channel.PRESENCE), m.encode(m.UnitPresence(True)))
    blue.command("two", m.Join())
    red.command("three", m.Create())
    assert {message.topic for message in red.heard} == {HUB_PRESENCE, unit_topic("red", Channel.VIEW)}


def test_a_unit_writes_only_its_own_commands_and_presence(appliance):
    red, blue = appliance.call("red"), appliance.call("blue")
    blue.command("subscribed", m.Stay("nowhere"))
    red.send(unit_topic("blue", Channel.COMMAND), m.encode(m.Command("forged", m.Create())))
    red.send(unit_topic("blue", Channel.PRESENCE), m.encode(m.UnitPresence(True, "forged")))
    for topic in (HUB_PRESENCE, unit_topic("blue", Channel.VIEW), unit_topic("red", Channel.VIEW)):
        red.send(topic, b"forged")
    assert red.command("mine", m.Join()).stage.number == 1
    assert len(blue.command("theirs", m.Join()).stage.seats) == 2
    assert not any(b"forged" in message.payload for message in (*red.heard, *blue.heard))


def test_a_unit_cannot_throw_another_off_the_broker_by_taking_its_client_id(appliance):
    blue = appliance.call("blue")
    appliance.call("red", client_id="blue")
    appliance.call("yellow", client_id=HUB_USERNAME)
    assert blue.command("still", m.Join()).answer.outcome is m.Outcome.DONE
    assert "already connected" not in appliance.log()


def test_an_oversized_message_is_counted_and_a_huge_one_costs_the_connection(appliance):
    red = appliance.call("red")
    red.send(unit_topic("red", Channel.COMMAND), bytes(20_000))
    red.command("after", m.Join())
    assert appliance.operator.get("/api/status").json["dropped"]["oversized"] == 1
    red.client.publish(unit_topic("red", Channel.COMMAND), bytes(100_000))
    wait_for(lambda: red.dropped, what="the broker to hang up")


def test_a_unit_that_floods_is_thrown_off_the_broker_while_the_others_play(appliance):
    red, blue = appliance.call("red"), appliance.call("blue")
    for _ in range(3000):
        red.client.publish(unit_topic("red", Channel.COMMAND), b"flood")
    wait_for((appliance.folder / "reload-broker").exists, what="the hub to ask for a reload")
    appliance.reload_as_asked()
    wait_for(lambda: red.dropped, what="the broker to hang up")
    assert blue.command("still", m.Join()).answer.outcome is m.Outcome.DONE
    assert [unit["shut_out"] for unit in appliance.operator.get("/api/status").json["units"][:2]] == [
        True,
        False,
    ]


def test_a_revoked_unit_is_thrown_off_and_locked_out(appliance):
    red, blue = appliance.call("red"), appliance.call("blue")
    appliance.operator.post("/api/units/revoke", {"unit": "red"})
    appliance.reload_as_asked()
    wait_for(lambda: red.dropped, what="the broker to hang up")
    assert appliance.call("red").verdict == "Not authorized"
    assert blue.command("still", m.Join()).answer.outcome is m.Outcome.DONE


def test_a_unit_added_in_the_console_plays_with_its_downloaded_settings(appliance):
    issued = parse_settings(appliance.operator.post("/api/units/new").body)
    assert issued.hub_fingerprint == hub_key(HUB_PASSWORD).fingerprint
    spare = issued.unit
    appliance.reload_as_asked()
    assert appliance.call(spare.id, spare.password).command("hello", m.Join()).name == "Orange"


def test_the_brokers_files_are_private_and_neither_they_nor_its_log_hold_a_password(appliance):
    appliance.call("red", "a-wrong-secret-of-red")
    files = sorted((appliance.folder / "data/broker").iterdir())
    assert [stat.S_IMODE(file.stat().st_mode) for file in (files[0].parent, *files)] == [0o750, *[0o640] * 5]
    assert "secret-of" not in appliance.log() + "".join(file.read_text() for file in files)


def test_an_outside_broker_runs_on_the_files_from_the_console(tmp_path):
    with ExitStack() as stack:
        appliance = Appliance(tmp_path, stack, broker_host="127.0.0.1")
        assert appliance.operator.get("/api/status").json["outside_broker"] == f"127.0.0.1:{appliance.port}"
        zipfile.ZipFile(io.BytesIO(appliance.operator.get("/api/broker.zip").body)).extractall(
            tmp_path / "etc"
        )
        config = (
            (tmp_path / "etc/mosquitto.conf")
            .read_text()
            .replace(OUTSIDE_BROKER_FOLDER, str(tmp_path / "etc"))
        )
        assert f"listener {appliance.port}\n" in config
        appliance.start_broker(
            config.replace(f"listener {appliance.port}", f"listener {appliance.port} 127.0.0.1")
        )
        red = appliance.call("red")
        assert red.command("hello", m.Join()).answer.outcome is m.Outcome.DONE
        assert appliance.call().verdict == "Not authorized"

        # That broker has not been given new files, so it is the hub that shuts a revoked unit out.
        appliance.operator.post("/api/units/revoke", {"unit": "red"})
        red.send(unit_topic("red", Channel.COMMAND), m.encode(m.Command("again", m.Join())))
        wait_for(lambda: appliance.operator.get("/api/status").json["dropped"]["unpaired"], what="the count")
        assert appliance.operator.get("/api/status").json["rooms"] == []
