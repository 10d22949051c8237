"""The studio in Chromium, from a dropped picture to a game."""

import re
import shutil
import zipfile

import pypdfium2
import pytest
from playwright.sync_api import expect

from formats.boards import BUILT_IN
from formats.languages import load_language, offered
from formats.pack import Label, read_pack
from formats.phrase import PICTURE, phrase
from studio.board.export import board_json
from studio.board.notes import Notes, Remark, Reprint, write_notes
from studio.board.saved import built_in
from studio.intake.choices import picture_file
from studio.pictures import DEFAULT_PICTURES
from studio.printing import Size, plan_pages
from tests.support import boards
from tests.support.accessibility import accessibility_faults
from tests.support.page_clock import a_moment_passes
from tests.support.page_text import text_faults

JOB_MS = 240_000

KITE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" stroke="#222" stroke-width="3">
<path d="M50 4L92 40L50 96L8 40Z" fill="oklch(0.65 0.19 25)"/><path d="M50 4V40H92ZM50 96V40H8Z" fill="gold"/>
<circle cx="50" cy="40" r="12" fill="teal"/></svg>"""
DROP = """([name, text]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], name));
  return transfer;
}"""


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(JOB_MS)
        expect.set_options(timeout=JOB_MS)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        expect.set_options(timeout=30_000)  # As the other pages' tests have it.
        assert not errors


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def pressed(within):
    return within.locator("[aria-pressed=true]")


def drop(page, name, text):
    expect(page.locator(".drop")).to_be_visible()  # The page's script waits for its words.
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(DROP, [name, text])})


def choose_files(page, label, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_text(label, exact=True).click()
    chooser.value.set_files(files)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("link", name=label).click()
    return started.value.path()


def view_after(page, action):
    with page.expect_response(lambda response: "/board/view" in response.url) as answer:
        action()
    return answer.value.body()


def test_pictures_their_warnings_and_choices_survive_a_cancel_a_reload_and_a_restart(page, studio, tmp_path):
    shutil.copy(DEFAULT_PICTURES / "cat.svg", tmp_path / "kitten.svg")
    (tmp_path / "notes.pdf").write_text("%PDF")
    (tmp_path / "torn.png").write_text("?")
    kite, cat, torn = (
        page.get_by_role("listitem", name=name) for name in ("kite.svg", "cat.svg", "torn.png")
    )
    with studio() as (process, address):
        page.goto(address)
        files = [
            DEFAULT_PICTURES / "cat.svg",
            *(tmp_path / n for n in ("kitten.svg", "notes.pdf", "torn.png")),
        ]
        choose_files(page, "Choose pictures", files)
        expect(page.get_by_role("alert")).to_contain_text("notes.pdf is not a picture")
        expect(cat).to_contain_text("cat.svg and kitten.svg are near twins")
        expect(torn).to_contain_text("torn.png is damaged")
        expect(page.get_by_role("button", name="Build the board")).to_be_disabled()
        assert accessibility_faults(page) == []
        press(torn, "Remove")
        expect(torn).to_have_count(0)
        expect(page.get_by_role("alert")).to_be_empty()
        press(page.get_by_role("listitem", name="kitten.svg"), "Remove")
        expect(cat).not_to_contain_text("twins")

        drop(page, "kite.svg", KITE)
        cut_out = kite.get_by_role("img").get_attribute("src")
        kite.get_by_label("Name").fill("<b>Zoé</b>, =1")
        page.reload()
        expect(kite.get_by_label("Name")).to_have_value("<b>Zoé</b>, =1")
        press(kite, "Hard")
        press(kite, "Whole")
        expect(kite.get_by_role("img", name="<b>Zoé</b>, =1")).not_to_have_attribute("src", cut_out)
        press(kite, "Add a caption…")
        page.get_by_label("Caption (up").fill("<i>High</i>,\n=1")
        page.get_by_role("dialog").get_by_label("Language").select_option("fr")
        page.get_by_label("Credit (up").fill("凧")
        page.reload()
        press(page, "Save")
        expect(kite).to_contain_text("kite.svg has text that a Pi unit cannot draw (凧)")
        press(kite, "Remove")
        press(page, "Put back kite.svg")
        press(page, "Letter")
        press(page, "Without")
        press(page, "Build the board")
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.reload()
        press(page, "Cancel")
        expect(page.get_by_role("button", name="Build the board")).to_be_enabled()
        assert sorted(path.name for path in (tmp_path / "work").iterdir()) == [
            "lock",
            "pictures",
            "removed",
            "studio.json",
        ]
        process.terminate()
        assert process.wait(60) == 143
    expect(page.get_by_role("alert")).to_contain_text("The studio does not answer")
    with studio():
        page.reload()
        expect(kite.get_by_label("Name")).to_have_value("<b>Zoé</b>, =1")
        expect(kite).to_contain_text("<i>High</i>, =1")
        labels = picture_file(tmp_path / "work/pictures/kite.svg").labels
        assert labels == (Label(caption="<i>High</i>, =1"), Label("fr", credit="凧"))
        expect(pressed(kite)).to_have_text(["Hard", "Whole"])
        expect(pressed(page.locator("aside"))).to_have_text(
            ["Quick", "Letter", "Colour", "Confetti", "Without", "From card"]
        )


def test_a_choice_made_on_a_page_that_is_behind_undoes_no_other(page, studio):
    with studio() as (_, address):
        page.goto(address)
        press(page, "By a workshop")
        width, height = page.get_by_label("Board’s width"), page.get_by_label("Table’s height")
        expect(width).to_be_visible()
        behind = page.request.get(f"{address}state").json()
        page.route("**/state", lambda route: route.fulfill(json=behind))
        for choose in (
            lambda: press(page, "Letter"),
            lambda: (width.fill("200"), width.blur()),
            lambda: (height.fill("90"), height.blur()),
            lambda: press(page, "Without"),
        ):
            with page.expect_response("**/options"):
                choose()
            page.wait_for_event("requestfinished", lambda request: request.url.endswith("/state"))
        chosen = {"paper": "letter", "decoys": False, "exhibit": {"width_cm": 200, "table_cm": 90}}
        assert page.request.get(f"{address}state").json()["options"] == behind["options"] | chosen


@pytest.mark.timeout(600)
def test_a_board_is_built_looked_round_downloaded_and_played(page, studio):
    with studio() as (process, address):
        page.goto(address)
        page.get_by_label("Language").select_option("de")
        press(page, "Brett erstellen")
        expect(page.get_by_role("progressbar", name="Die Seiten werden gesetzt")).to_be_visible()
        page.wait_for_function("() => document.querySelector('.view')?.naturalWidth")
        expect(page.get_by_role("button", name="Katze")).to_be_visible()
        page.get_by_label("Sprache").select_option("en")
        target = next(iter(read_pack(download(page, "Download the pack")).targets.values()))
        pdf = pypdfium2.PdfDocument(download(page, "Download the PDF"))
        assert 10 <= len(pdf) <= 14
        assert "Was Sie brauchen" in pdf[0].get_textpage().get_text_range()
        from_its_spot = view_after(page, lambda: press(page, target.name))
        expect(page.get_by_role("heading", name=f"{target.name}, from its spot")).to_be_visible()
        page.locator(".view").hover()
        page.mouse.down()
        assert view_after(page, lambda: page.mouse.move(200, 300)) != from_its_spot
        page.mouse.up()

        press(page, f"Swap {target.name}…")
        page.go_back()
        expect(page.get_by_role("dialog")).to_be_hidden()
        a_moment_passes(page)
        press(page, f"Swap {target.name}…")
        choose_files(page, "Choose a file", [{"name": "torn.png", "mimeType": "image/png", "buffer": b"?"}])
        expect(page.get_by_role("alert")).to_contain_text("torn.png is damaged")
        with page.expect_response("**/dismiss"):
            press(page.get_by_role("alert"), "Close")
        page.reload()
        assert len(pypdfium2.PdfDocument(download(page, "Download the lesson plan"))) == 1
        expect(page.get_by_role("alert")).to_be_empty()

        with page.expect_popup() as popup:
            press(page, "Play it")
        popup.value.wait_for_url(re.compile(r"http://127.0.0.1:\d+/\?language=en"))
        expect(popup.value.locator("canvas").first).to_be_visible()
        process.kill()
        process.communicate(timeout=60)  # The table shares its pipe, so this waits for that too.


@pytest.fixture
def busy_studio(tmp_path):
    """A studio with a board, advice, and pictures that have every kind of remark."""
    work = tmp_path / "work"
    (pictures := work / "pictures").mkdir(parents=True)
    for name in ("cat.svg", "kitten.svg"):
        shutil.copy(DEFAULT_PICTURES / "cat.svg", pictures / name)
    (pictures / "torn.png").write_text("?")
    (pictures / "pictures.csv").write_text(
        f"picture,caption,credit_ja,board\ncat,{'Miaow! ' * 40},猫,2", "utf-8"
    )
    (board := work / "board-1").mkdir()
    shutil.copy(BUILT_IN["quick"], board / "board.gaze")
    saved = built_in(Size.QUICK)
    plan = plan_pages(saved.board.scene.solids, saved.board.scene.side_mm)
    (board / "board.json").write_bytes(board_json(saved, plan))
    done = phrase("{new} has replaced {old}. Every other picture is where it was.", new="Cat", old="Owl")
    stored = Remark({"en": "A quick board holds 13 pictures, so this seed left out owl.png."})
    reprint = Reprint([Remark.of(done)], [3, 7], [1, 14], ["A"])
    write_notes(board, Notes(1, saved.pack.hash, warnings=[stored], reprint=reprint))
    for name in ("board.pdf", "lesson.pdf"):
        (board / name).write_text("%PDF")
    for number in (2, 3):
        summary = shutil.copytree(board, work / f"board-{number}") / "board.json"
        summary.write_text(summary.read_text().replace("Gaze quick", f"Zoo {number - 1}/2"))
    (work / "removed/1").mkdir(parents=True)
    shutil.copy(DEFAULT_PICTURES / "whale.svg", work / "removed/1")


def test_the_pages_to_print_again_are_listed_until_they_are_printed(page, studio, busy_studio):
    with studio() as (_, address):
        page.goto(f"{address}#board")
        expect(page.get_by_text("Print again on card: pages 3, 7")).to_be_visible()
        press(page, "I have printed them…")
        press(page, "Yes, all of them")
        expect(page.get_by_text("Print again")).to_have_count(0)
        page.wait_for_function("() => !history.state?.dialog")
        page.get_by_role("button", name="1. Gaze quick").press("Enter")
        expect(page.get_by_text("Print again on card: pages 3, 7")).to_be_visible()


def test_a_class_is_shared_and_pinned_and_a_museum_gives_its_measures(page, studio, busy_studio, tmp_path):
    pictures = boards.draw_pictures(tmp_path / "work/pictures/easy", 12)
    (tmp_path / "work/pictures/torn.png").unlink()
    lines = page.get_by_role("listitem", name="lines 5.png")
    with studio() as (_, address):
        page.goto(address)
        expect(page.get_by_text("Your 14 pictures go on 2 boards")).to_be_visible()
        expect(
            page.get_by_text("Board 1: The board has room for only 4 pictures that are easy")
        ).to_be_visible()
        with page.expect_response("**/pictures/lines-5"):
            lines.get_by_label("Board").select_option("Pinned to board 2")
        assert picture_file(pictures / "lines 5.png").board == 2
        press(page, "By a workshop")
        page.get_by_label("Table’s height").fill("110")
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Build 2 boards")).to_be_disabled()
        page.get_by_label("Table’s height").fill("70")
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Build 2 boards")).to_be_enabled()
        page.get_by_role("link", name="2. Board").click()
        expect(page.get_by_text(re.compile("Out of reach from a wheelchair: .*Pineapple"))).to_be_visible()
        assert "board-2/board.gaze" in zipfile.ZipFile(download(page, "Download them all")).namelist()


def every_view(page, address, language):
    """Yields with each step and dialog on show in turn."""
    say = load_language(language)
    page.goto(f"{address}?language={language}")
    expect(page.locator(".pictures .warning")).to_have_count(4)
    yield "pictures"
    press(page, say.text("Change the caption…"))
    page.get_by_role("dialog").get_by_role("combobox").select_option("ja")
    yield "captions"
    page.keyboard.press("Escape")
    page.wait_for_function("() => !history.state?.dialog")
    page.locator("nav a").last.click()
    press(page, name := say.text("Cat", context=PICTURE))
    page.wait_for_function("() => document.querySelector('.view').complete")
    yield "board"
    press(page, say.text("Swap {name}…").format(name=name))
    yield "swap"


def test_every_word_can_be_read_in_every_language(page, studio, busy_studio, tmp_path):
    (tmp_path / "work/studio.json").write_text(
        '{"format": 3, "options": {"exhibit": {"width_cm": 120, "table_cm": 70}}}'
    )
    with studio() as (_, address):
        for language in offered():
            for view in every_view(page, address, language):
                for width, height in ((390, 720), (1366, 768)):
                    page.set_viewport_size({"width": width, "height": height})
                    assert text_faults(page, theirs="Miaow|/work") == [], (language, view, width)
                assert not re.search(r"seed|--\w|board\.(pdf|gaze)", page.inner_text("body"))
                assert (" the " in page.inner_text("body")) == (language == "en"), (language, view)
                if language == "de":
                    assert accessibility_faults(page) == [], view


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_a_board_of_ones_own_is_built_and_mended_and_survives_a_restart(page, studio):
    with studio() as (_, address):
        page.goto(address)
        drop(page, "kite.svg", KITE)
        kite = page.get_by_role("listitem", name="kite.svg")
        kite.get_by_label("Name").fill("Zoé’s kite")
        press(kite, "Easy")
        press(page, "Build the board")
        before = read_pack(download(page, "Download the pack"))
        assert (before.targets["kite"].name, before.targets["kite"].difficulty) == ("Zoé’s kite", "easy")
        spare = next(
            path for path in sorted(DEFAULT_PICTURES.glob("*.svg")) if path.stem not in before.targets
        )
        press(page, "Zoé’s kite")
        press(page, "Swap Zoé’s kite…")
        choose_files(page, "Choose a file", [spare])
        expect(page.get_by_text("has replaced Zoé’s kite")).to_be_visible()
    with studio() as (_, address):
        page.goto(f"{address}#board")
        expect(page.get_by_text("Print again on card")).to_be_visible()
        page.get_by_role("link", name="Pictures").click()
        press(page.get_by_role("listitem", name=spare.name), "Add a caption…")
        page.get_by_label("Caption (up").fill("Told later.")
        press(page, "Save")
        page.wait_for_function("() => !history.state?.dialog && !document.querySelector('dialog').open")
        page.get_by_role("link", name="2. Board").click()
        press(page, "Update the board")
        expect(page.get_by_text("That changes nothing on card")).to_be_visible()
        expect(page.get_by_text("Print again on card")).to_be_visible()
        after = read_pack(download(page, "Download the pack"))
    assert after.targets[spare.stem].labels == (Label(caption="Told later."),)
    assert after.targets.keys() ^ before.targets.keys() == {"kite", spare.stem}
