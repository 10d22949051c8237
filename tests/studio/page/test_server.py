import json
import urllib.error
import urllib.request
from contextlib import closing
from urllib.parse import quote

import pytest

from studio.page.server import serve_studio
from studio.page.workspace import Workspace
from tests.support.pictures import encoded
from web.background import in_background
from web.server import LOOPBACK, listen


@pytest.fixture
def ask(tmp_path):
    def ask(path, body=None, **headers):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(
            address + path, data, {"Content-Type": "application/json", **headers}
        )
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, json.load(response)
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    with (
        listen(LOOPBACK, 0) as listener,
        closing(Workspace(tmp_path / "work", [])) as workspace,
        in_background(serve_studio(listener, workspace)) as address,
    ):
        yield ask


@pytest.mark.parametrize("header", [{"Origin": "http://elsewhere.test"}, {"Host": "elsewhere.test"}])
def test_only_its_own_page_is_answered(ask, header):
    assert [ask("state", **header)[0], ask("build", {}, **header)[0]] == [403, 403]
    assert ask("state")[1]["job"] is None


def test_a_picture_stays_in_the_folder_and_replaces_none(ask, tmp_path):
    png, jpeg = encoded("PNG"), encoded("JPEG")
    files = [
        ("../../cat.png", png),
        ("cat.png", png),
        ("C:\\x\\CAT.jpg", jpeg),
        (".café.png", png),
        ("cafe.jpg", jpeg),
    ]
    ids = [ask(f"pictures?name={quote(name)}", content)[1] for name, content in files]
    assert ids == ["cat", "cat", "cat-2", "cafe", "cafe-2"]
    assert {path.parent for path in tmp_path.rglob("*.*")} == {tmp_path / "work/pictures"}
    assert {card["id"] for card in ask("state")[1]["pictures"]} == set(ids)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("pictures/cat", {"name": " "}, "1 to 80 characters"),
        ("pictures/cat", {"difficulty": "fiendish"}, "fiendish"),
        ("pictures/cat", {"label": {"language": "French", "caption": "Chat"}}, "label.language"),
        ("pictures/cat", {"label": {"credit": "x" * 121}}, "label.credit"),
        ("pictures/dog/remove", {}, "no longer here"),
        ("removed/3", {}, "no longer here"),
        ("options", {"size": "huge"}, "huge"),
        ("board/swap", {"target": "cat", "picture": "cat"}, "No board has been built"),
        ("boards/7", {}, "no board 7"),
    ],
)
def test_a_wrong_request_is_told_why(ask, path, body, cause):
    ask("pictures?name=cat.png", encoded("PNG"))
    status, answer = ask(path, body)
    assert (status, cause in answer) == (400, True)


def test_refusals_and_problems_are_in_the_pages_language(ask, tmp_path):
    french = {"Accept-Language": "fr"}
    assert "n’est pas une image que Gaze sait lire" in ask("pictures?name=a.pdf", b"?", **french)[1]
    (tmp_path / "work/pictures/pictures.csv").write_text("nothing")
    (problem,) = ask("state", **french)[1]["problems"]
    assert problem.startswith("Il y a un problème\u00a0: pictures.csv has no header row")
