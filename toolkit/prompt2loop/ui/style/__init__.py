"""What the workbench and the report share: colours, layout, and markup that keeps users' text as text."""

from pathlib import Path

from prompt2loop.ui.style.layout import bullets, facts, group, heading, line, paragraph, scrolling
from prompt2loop.ui.style.markup import (
    Html,
    Tone,
    code,
    diff_html,
    fold,
    html,
    join,
    kind_tag,
    marked,
    note,
    prose,
    source,
    table,
    tag,
    tile,
)

STYLESHEET = Path(__file__).with_name("style.css")  # applies inside an element of class "p2l"

__all__ = [
    "STYLESHEET",
    "Html",
    "Tone",
    "bullets",
    "code",
    "diff_html",
    "facts",
    "fold",
    "group",
    "heading",
    "html",
    "join",
    "kind_tag",
    "line",
    "marked",
    "note",
    "paragraph",
    "prose",
    "scrolling",
    "source",
    "table",
    "tag",
    "tile",
]
