"""What `show` keeps and what it renews, in Chromium."""

from contextlib import closing
from pathlib import Path

import pytest

import web

DOM = (Path(web.__file__).with_name("static") / "dom.js").read_text()
FIELDS = """(names) => show(document.body,
    names.map((name) => h("p", { key: name }, h("input", { id: name, value: name }))))"""


@pytest.fixture
def page(browser):
    with closing(browser.new_page()) as page:
        page.add_script_tag(content=f"{DOM}\nObject.assign(window, {{ h, show, disc }});", type="module")
        page.wait_for_function("() => window.show")
        yield page


@pytest.mark.parametrize("after", ["bc", "xabc", "cba", "bac", "acb"])
def test_the_focus_and_typing_stay_with_their_item(page, after):
    page.evaluate(FIELDS, list("abc"))
    page.locator("#b").fill("typed")
    page.evaluate(FIELDS, list(after))
    page.keyboard.type(" on")
    shown = page.locator("input").evaluate_all("(all) => all.map((one) => one.value)")
    assert shown == ["typed on" if name == "b" else name for name in after]


@pytest.mark.parametrize("names", ["Azul Amarillo Rojo Rosa", "Rouge Rose Bleu Blanc", "Ana Anton A 😀"])
def test_no_two_players_discs_read_alike(page, names):
    players = [{"name": name, "colour": "red"} for name in names.split()]
    read = page.evaluate("(all) => all.map((one) => disc(one, all).textContent)", players)
    assert len(set(read)) == len(players)


def test_a_field_keeps_the_focus_when_something_appears_before_it(page):
    draw = "(warning) => show(document.body, warning && h('p', {}, warning), h('input', {}))"
    page.evaluate(draw, "")
    page.locator("input").fill("typed")
    page.evaluate(draw, "Careful")
    page.keyboard.type(" on")
    assert page.locator("p + input").input_value() == "typed on"


def test_a_field_that_was_left_follows_its_value(page):
    page.evaluate(FIELDS, ["a", "b"])
    page.locator("#a").fill("refused")
    page.locator("#b").focus()
    page.evaluate(FIELDS, ["a", "b"])
    assert page.locator("#a").input_value() == "a"


@pytest.mark.parametrize("event", ["click", "input", "submit", "pointerdown"])
def test_only_the_latest_handler_is_called(page, event):
    script = """(event) => {
        const called = [];
        for (const handler of [() => called.push("first"), () => called.push("second"), false]) {
            show(document.body, h("form", { [`on${event}`]: handler }));
            document.forms[0].dispatchEvent(new Event(event));
        }
        return called;
    }"""
    assert page.evaluate(script, event) == ["first", "second"]


def test_what_a_handler_returns_cancels_nothing(page):
    page.evaluate("show(document.body, h('input', { type: 'checkbox', onclick: () => false }))")
    page.locator("input").click()
    assert page.locator("input").is_checked()
