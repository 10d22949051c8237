from pathlib import Path

from images.notices import third_party_notices

SITE = Path("opt/gaze/site")


def package(name, status="install ok installed", source="tool (1.0-1)"):
    fields = f"Package: {name}\nStatus: {status}\nSource: {source}\nVersion: 1.0-1+b1\n"
    return f"{fields}Architecture: all\nMaintainer: Nobody\nDescription: A sample\n\n"


def test_every_package_and_wheel_is_named_with_the_licence_that_it_came_with(tmp_path):
    tree = tmp_path / "root"
    files = {
        "var/lib/dpkg/status": package("tool")
        + package("libtool1")
        + package("bare", source="bare")
        + package("gone", status="deinstall ok config-files"),
        "usr/share/doc/tool/copyright": "Copyright Zoé. See GPL-2.",
        "usr/share/common-licenses/GPL-2": "The whole licence.",
        f"{SITE}/font-2.dist-info/METADATA": "Name: font\nVersion: 2\nLicense: OFL\n",
        f"{SITE}/font-2.dist-info/RECORD": "font/LICENSE.txt,,\nfont/license.py,,\nfont/a_license.xml,,\n",
        f"{SITE}/font/LICENSE.txt": "The font's terms.",
        f"{SITE}/font/license.py": "no notice",
        f"{SITE}/font/a_license.xml": "no notice",
        "../outside/copyright": "no notice",
    }
    for name, text in files.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text, encoding="utf-8")
    (tree / "usr/share/doc/libtool1").symlink_to("tool")
    (tree / "usr/share/doc/bare").symlink_to(tmp_path / "outside")

    notices = third_party_notices(tree, SITE)
    for once in (
        "System package libtool1 1.0-1+b1\nSystem package tool 1.0-1+b1\nSource: tool 1.0-1\n",
        "Copyright Zoé. See GPL-2.",
        "System package bare",
        "no copyright file",
        "The whole licence.",
        "Python library font 2",
        "License: OFL",
        "The font's terms.",
    ):
        assert notices.count(once) == 1, once
    assert "gone" not in notices
    assert "no notice" not in notices
