import os
import re

import pytest

from tests.browser.lab import Notebook, chromium, find_chromium, jupyterlab
from tests.ui import tickets


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    if not find_chromium():
        reason = "The browser tests need Chromium or Chrome: put it on PATH, or give its path in CHROMIUM."
        (pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip)(reason)
    with jupyterlab(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


# Not for the session: Playwright keeps an event loop running in this thread, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser(lab):
    with chromium() as launched:
        yield launched


@pytest.fixture
def notebook(lab, browser, request):
    """An unopened notebook, beside the user's prompt.md and calls.jsonl."""
    page = browser.new_context(viewport={"width": 1366, "height": 1000}).new_page()
    made = Notebook(lab, page, re.sub(r"\W", "_", request.node.name)[:40])
    (made.folder / "prompt.md").write_text(tickets.PROMPT, encoding="utf-8")
    (made.folder / "calls.jsonl").write_text(tickets.as_lines(tickets.runs()), encoding="utf-8")
    yield made
    page.screenshot(path=made.folder / "last.png")
    made.close()
    assert made.foreign_requests == []
