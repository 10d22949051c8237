"""What laptops do to a host, each imitated on Linux."""

import contextlib
import datetime
import http.client
import re
import resource
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from ifaddr import IP, Adapter
from jeepney import MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.low_level import HeaderFields

from formats.errors import GazeError
from phones.host import address
from phones.host.laptop import terminal_qr
from phones.host.table import hosted_table
from tests.hub.venue import Browser
from tests.phones.table import Host
from tests.support.command import running
from tests.support.ports import TO_HTTPS, reserved_port
from tests.support.servers import program
from web import tls

BUS = """<busconfig><listen>unix:path={}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""
WIFI, HOTSPOT, PHONE = "127.0.0.2", "127.0.0.3", "127.0.0.9"


def hello(host, port, source=PHONE):
    with contextlib.closing(http.client.HTTPConnection(host, port, 30, (source, 0))) as phone:
        phone.request("GET", "/api/hello")
        return phone.getresponse().status


def test_the_desktop_is_asked_to_stay_awake_for_as_long_as_phones_can_join(tmp_path, monkeypatch):
    (config := tmp_path / "bus.conf").write_text(BUS.format(tmp_path / "bus"))
    asked = []

    def be_the_screen_saver(bus):
        while "UnInhibit" not in asked:
            if (call := bus.receive(timeout=60)).header.message_type is MessageType.method_call:
                asked.append(call.header.fields[HeaderFields.member])
                bus.send(new_method_return(call, *(("u", (1,)) if asked[-1] == "Inhibit" else ())))

    with running(program("dbus-daemon"), f"--config-file={config}", "--print-address") as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", place := daemon.stdout.readline().strip())
        with open_dbus_connection(place) as bus, ThreadPoolExecutor(1) as desktop:
            bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))
            desktop.submit(be_the_screen_saver, bus)
            with hosted_table(tmp_path, "127.0.0.1", 0) as table:
                assert (asked, table.reach().warnings) == (["Inhibit"], [])
    assert asked == ["Inhibit", "UnInhibit"]


def test_a_host_that_may_open_only_256_files_holds_32_browsers_connections(tmp_path):
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.ExitStack() as opened:
        opened.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (allowed, most))
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, most))
        host = opened.enter_context(Host(tmp_path))
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, 1024), most))
        for _ in range(32 * 12):
            phone = opened.enter_context(socket.create_connection(("127.0.0.1", host.port), 30))
            phone.sendall(b"HEAD /static/icon.svg HTTP/1.1\r\nHost: gaze\r\n\r\n")
            assert phone.recv(1000).startswith(b"HTTP/1.1 200")


def test_the_host_follows_a_change_of_network_and_says_whether_phones_get_through(tmp_path, monkeypatch):
    networks = {WIFI: "wlan0"}
    monkeypatch.setattr(address, "present", lambda: dict(networks))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    port = reserved_port(1, 2, 2 + TO_HTTPS)
    with hosted_table(tmp_path, None, port) as table:
        console = Browser(table.hub.console_port)
        console.sign_in(table.hub.admin.settings.operator_password)

        def shown():
            table.check()
            joining = console.get("/api/status").json["joining"]
            return joining["url"].split("/")[2], joining["reach"]["reached"], joining["reach"]["to_try"][0]

        assert "Turn off sleep" in str(table.reach().warnings[0])
        assert hello(WIFI, port, source=WIFI) == 200  # From the laptop's own browser.
        assert shown()[:2] == (f"{WIFI}:{port}", False)
        assert "same Wi-Fi" in shown()[2]
        assert hello(WIFI, port) == 200
        networks = {HOTSPOT: "wlan1", WIFI: "wlan0"}
        assert shown()[:2] == (f"{WIFI}:{port}", True)

        networks = {}
        assert shown()[1:] == (False, "This computer is on no network. Join the phones' Wi-Fi.")
        for now, before in ((HOTSPOT, WIFI), (WIFI, HOTSPOT)):
            networks = {now: "wlan0"}
            assert shown()[:2] == (f"{now}:{port}", False)
            assert hello(now, port) == 200
            assert (
                (tmp_path / "phones.pem").read_text().startswith(ssl.get_server_certificate((now, port + 1)))
            )
            with pytest.raises(ConnectionRefusedError):
                hello(before, port)


def test_an_unplugged_adapter_and_an_address_for_translation_are_passed_over(monkeypatch):
    listed = {"Wi-Fi": "192.168.1.7", "en0": "192.0.0.2", "Ethernet": "10.1.2.3"}
    adapters = [Adapter(name, name, [IP(ip, 24, name)]) for name, ip in listed.items()]
    states = {name: SimpleNamespace(isup=name != "Wi-Fi") for name in listed}
    monkeypatch.setattr(address.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(address.psutil, "net_if_stats", lambda: states)
    assert address.present() == {"10.1.2.3": "Ethernet"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_terminals_code_takes_no_colour_from_the_terminal(encoding):
    url, greys, rows = "http://192.168.1.20:8650/?code=ABCD2345", {"16": 0, "231": 255}, []
    drawn = terminal_qr(url, encoding)
    for line in drawn.encode(encoding).decode(encoding).splitlines():
        rows += [[greys[colour] for colour in re.findall(rf"{layer};5;(\d+)", line)] for layer in (38, 48)]
    picture = np.array([row for row in rows if row], np.uint8).repeat(8, 0).repeat(8, 1)
    assert picture[0, 0] == 255
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == url


@pytest.mark.parametrize("days", [(-90, -1), (1, 90)], ids=["expired", "early"])
def test_a_certificate_out_of_its_dates_is_refused(tmp_path, monkeypatch, days):
    today = datetime.datetime.now(datetime.UTC)
    monkeypatch.setattr(tls, "_VALID", [today + datetime.timedelta(count) for count in days])
    (pem := tmp_path / "venue.pem").write_bytes(tls.self_signed("gaze.example"))
    with pytest.raises(GazeError, match="valid only from"), hosted_table(tmp_path, WIFI, 0, (), (pem, pem)):
        pass
