from contextlib import closing

import pytest

from tests.hub.console.thumb import PHONE


@pytest.fixture
def page(browser, venue):
    """Fails the test on a script's error, a breach of the security policy, or a request to anywhere else."""
    faults = []
    with closing(browser.new_context(viewport=PHONE, has_touch=True)) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield page
    assert faults == []
