"""`gaze app`, as a teacher uses it and as others on the computer find it."""

import contextlib
import json
import re
import shutil
from urllib.parse import urlsplit

import psutil
import pypdfium2
import pytest
from playwright.sync_api import expect

from formats.boards import BUILT_IN
from formats.pack import read_pack
from phones.host.table import hosted_table
from tests.hub.venue import Browser
from tests.support.command import GAZE, gaze, running
from tests.support.packs import small_pack
from tests.support.ports import TO_HTTPS, reserved_port
from web.door import Door

WIFI = "127.0.0.2"
PATIENT = {"timeout": 60_000}


@contextlib.contextmanager
def app(data):
    port = reserved_port(1, 2, 3, 4, 2 + TO_HTTPS)
    flags = ["app", "--data", data, "--address", WIFI, "--port", port, "--no-browser"]
    with running(*GAZE, *flags, stderr=None) as process:
        process.port, process.flags = port, flags
        process.url = re.fullmatch(r"Open: (\S+)\n", process.stdout.readline())[1]
        yield process


def visit(url):
    parts = urlsplit(url)
    client = Browser(parts.port)
    return client, client.get(f"/?{parts.query}").status


def addresses(process):
    return {one.laddr.ip for one in psutil.Process(process.pid).net_connections() if one.status == "LISTEN"}


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """On what `gaze host` and `gaze studio` left: a hosted board, and two that share a class's pictures."""
    data = tmp_path_factory.mktemp("app")
    (wall := data / "wall.gaze").write_bytes(small_pack(name="Our wall"))
    with hosted_table(data, "127.0.0.1", 0, [wall]):
        pass
    for number, file in enumerate(BUILT_IN.values(), start=1):
        (folder := data / f"board-{number}").mkdir()
        shutil.copy(file, folder / "board.gaze")
        about = {"name": f"Zoo {number}/2", "pack": read_pack(file, scene=False).hash, "targets": []}
        (folder / "board.json").write_text(json.dumps(about | {"minutes": 60}))
        (folder / "board.pdf").write_text(f"Pages of {number}")
    with app(data) as process:
        yield process


def test_only_its_own_user_and_its_own_pages_get_in(started):
    owner, status = visit(started.url)
    assert status == 200
    for step, paths in {3: ("/", "/state"), 4: ("/", "/state"), 2: ("/", "/console", "/api/session")}.items():
        for path in paths:
            assert Browser(started.port + step).get(path).status == 403
            assert Browser(started.port + step).get(f"{path}?pass=guess.%C3%A9").status == 403
    assert Browser(started.port + 2).get("/api/leases").status == 401
    assert owner.post("/quit", headers={"Origin": "http://127.0.0.1:1"}).status == 403
    assert owner.get("/state", {"Host": "gaze.example"}).status == 403

    ticket = Door.of(started.url).with_ticket(started.url)
    assert [visit(ticket)[1], visit(ticket)[1]] == [200, 403]


def test_a_second_start_gives_the_address_of_the_first(started):
    second = gaze(*started.flags)
    assert (second.returncode, second.stdout.splitlines()[0]) == (0, f"Open: {started.url}")


def test_what_was_stored_is_on_the_shelf_and_can_be_printed(started):
    owner, _ = visit(started.url)
    shelf = owner.get("/state").json["shelf"]
    assert [entry["name"] for entry in shelf] == ["Gaze quick", "Gaze", "Zoo", "Our wall"]
    assert owner.get("/boards/board-1/1/board.pdf").body == b"Pages of 2"
    for missing in ("board-1/2/board.pdf", "board-1/0/board.json", "board-9/0/board.pdf"):
        assert owner.get(f"/boards/{missing}").status == 404
    pages = pypdfium2.PdfDocument(owner.get("/boards/quick/0/board.pdf?paper=letter").body)
    assert (len(pages), sorted(pages[0].get_size())) == (14, [612, 792])


def test_leaving_the_home_page_closes_a_tab_that_still_waits_for_its_table(started, browser):
    with contextlib.closing(browser.new_context()) as context:
        (page := context.new_page()).goto(started.url)
        page.route("**/try", lambda unanswered: None)
        with page.expect_popup() as waiting:
            page.get_by_role("button", name="Try it on screen").first.click()
        with waiting.value.expect_event("close"):
            page.goto("about:blank")
        assert context.pages == [page]


def test_a_teacher_hosts_twice_with_no_password_and_quits(started, browser):
    page = browser.new_page()
    page.set_default_timeout(PATIENT["timeout"])
    page.goto(started.url)
    assert "pass" not in page.url
    expect(page.get_by_role("button", name="Play on Our wall")).to_be_visible(**PATIENT)
    page.get_by_role("button", name="Zoo").click()
    expect(page.get_by_role("button", name="Play on Zoo")).to_be_visible(**PATIENT)
    with page.expect_download() as pages:
        page.get_by_role("link", name="Download the PDF").first.click()
    assert pages.value.path().read_text() == "Pages of 1"
    page.get_by_role("button", name="Gaze quick").click()
    assert addresses(started) == {"127.0.0.1"}

    def plays_on(name):
        expect(page.get_by_text(f"Scan to play on {name}.")).to_be_visible(**PATIENT)
        expect(page.get_by_text("No phone has reached")).to_be_visible(**PATIENT)
        phone = browser.new_page()
        phone.goto(page.locator(".address").inner_text(), **PATIENT)
        expect(page.get_by_text("A phone has reached")).to_be_visible(**PATIENT)
        phone.close()

    page.get_by_role("button", name="Play on Gaze quick").click()
    plays_on("Gaze quick")
    page.get_by_role("button", name="Stop").click()
    page.get_by_role("dialog").get_by_role("button", name="Stop").press("Enter")
    expect(page.get_by_text("No phone can reach")).to_be_visible(**PATIENT)
    expect(page.get_by_role("dialog")).to_be_hidden(**PATIENT)
    assert addresses(started) == {"127.0.0.1"}

    page.get_by_role("link", name="Make your own").click()
    page.get_by_role("link", name="2. Board").click()
    page.get_by_role("button", name="Play with phones").click()
    page.wait_for_url(f"http://127.0.0.1:{started.port + 3}/")
    plays_on("Gaze")

    page.get_by_role("link", name="Run a round").click()
    page.get_by_role("link", name="Hub", exact=True).click()
    expect(page.get_by_text("Download a backup")).to_be_visible(**PATIENT)
    assert not re.search(r"(?i)\b(card|kit|units?|sign out|shut down)\b", page.locator("body").inner_text())
    page.get_by_role("link", name="Home").click()

    page.get_by_role("button", name="Quit").click()
    page.get_by_role("dialog").get_by_role("button", name="Quit").press("Enter")
    expect(page.get_by_text("Gaze has stopped")).to_be_visible(**PATIENT)
    assert started.wait(60) == 0
