"""A start with no terminal. tests/scripts/test_download.py does the same with the download itself."""

import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from home import double_click
from web.door import Door

KEYED = Door().with_key("http://127.0.0.1:1/")


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setattr(double_click, "own_data_folder", lambda: tmp_path / "own")
    return tmp_path / "own/gaze.log"


@pytest.fixture
def pages(monkeypatch):
    def read_in_french(url, **_):
        with pytest.raises(HTTPError, match="404"):
            urlopen(url.rpartition("/")[0])
        with urlopen(Request(url, headers={"Accept-Language": "fr-CA,en;q=0.5"})) as page:
            pages.append(page.read().decode())

    pages = []
    monkeypatch.setattr(double_click, "open_in_browser", read_in_french)
    return pages


def gaze_is(script, tmp_path, monkeypatch):
    (program := tmp_path / "gaze").write_text(f"#!/bin/sh\n{script}")
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))


def test_a_refusal_is_shown_in_the_browser_without_what_earlier_runs_logged(tmp_path, log, pages):
    (data := tmp_path / "<b>Zoé").touch()
    log.parent.mkdir()
    log.write_text("Last week's warning\n")
    assert double_click.main(["--data", str(data)]) == 1
    (page,) = pages
    assert "<h1>Gaze n’a pas pu démarrer</h1>" in page
    assert f"Cannot use the data folder {tmp_path}/&lt;b&gt;Zoé" in page
    assert "Last week" not in page
    assert "Last week" in log.read_text()


def test_a_silent_crash_and_a_log_that_cannot_be_written_are_shown(tmp_path, monkeypatch, log, pages):
    gaze_is("kill -KILL $$", tmp_path, monkeypatch)
    assert double_click.main([]) == 1
    log.unlink()
    log.mkdir()
    assert double_click.main([]) == 1
    assert "status -9" in pages[0]
    assert f"Cannot write {log}" in pages[1]


def test_the_browser_gets_a_ticket_and_nothing_else_gets_the_key(tmp_path, monkeypatch, capsys, log):
    gaze_is(f"echo 'Open: {KEYED}'", tmp_path, monkeypatch)
    log.parent.mkdir()
    log.write_bytes(bytes(double_click.MAX_LOG_BYTES + 1))
    opened = []
    monkeypatch.setattr(double_click, "open_in_browser", lambda url, **_: opened.append(url))
    assert double_click.main([]) == 0
    assert [url.partition("=")[0] for url in opened] == ["http://127.0.0.1:1/?pass"]
    assert KEYED not in opened
    assert (log.read_text(), *capsys.readouterr()) == ("", "", "")
