"""The README and the manual: their examples run, and their links lead somewhere."""

import re
import runpy
from pathlib import Path

import pytest

import prompt2loop as p2l

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^(<!-- not run -->\n)?```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def runnable(page):
    return [code for not_run, code in EXAMPLE.findall(text_of(page)) if not not_run]


def prose(page):
    return re.sub(
        r"^```.*?^```|`[^`\n]*`",
        lambda found: "" if "\n" in found[0] else found[0].replace("](", ""),
        text_of(page),
        flags=re.M | re.S,
    )


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "page.py"
    script.write_text("\n".join(runnable(page)), encoding="utf-8")
    runpy.run_path(str(script))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text_of(PAGES[0])] == []


@pytest.mark.parametrize("name", p2l.__all__)
def test_each_public_name_exists_and_is_documented(name):
    assert callable(getattr(p2l, name))
    assert f"`{name}`" in text_of(ROOT / "docs" / "architecture.md")
