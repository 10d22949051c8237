"""Every link, anchor and source path in the README and the docs leads somewhere."""

import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", *sorted(PROJECT.glob("docs/*.md"))]
FOLDERS = {init.parent.name for init in PROJECT.glob("*/__init__.py")} | {"docs", "scripts", "systemd"}
# This looks like source, but is in a kit.
NOT_SOURCE = {"hub/gaze.toml"}


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{path}#{anchor}".rstrip("#")


def missing_source(page):
    text = page.read_text(encoding="utf-8")
    paths = re.findall(rf"(?<![\w/.-])(?:{'|'.join(FOLDERS)})/[\w/.-]*(?<!\.)", text)
    paths += [module.replace(".", "/") for module in re.findall(r"python -m (tests[\w.]+)", text)]
    for path in sorted(set(paths) - NOT_SOURCE):
        if not (PROJECT / path).exists() and not (PROJECT / f"{path}.py").exists():
            yield path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_all_that_a_page_names_exists(page):
    assert [*broken_links(page), *missing_source(page)] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(PROJECT)})" not in readme] == []


def test_the_verification_page_is_short():
    assert len(re.findall(r"\S*\w\S*", (PROJECT / "docs/verification.md").read_text("utf-8"))) <= 3000


def test_only_the_table_of_formats_names_a_release():
    releases = re.findall(r"^## (\d\S+)", (PROJECT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)
    named = {page.name for page in PAGES for release in releases if release in prose(page)}
    assert releases
    assert named <= {"formats.md"}


def test_what_is_not_there_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# It's here\n[a](#its-here) [b](#gone) [c](gone.md) `hub/gone.py`, hub/rules/hall.py.")
    assert [*broken_links(page), *missing_source(page)] == ["#gone", "gone.md", "hub/gone.py"]
