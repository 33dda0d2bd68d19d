"""What the workbench and the report share: colours, markup that keeps users' text as text, and figures in words."""

from pathlib import Path

from prompt2loop.ui.style.markup import (
    Html,
    code,
    diff_html,
    fold,
    html,
    join,
    kind_tag,
    marked,
    note,
    source,
    table,
    tag,
    tile,
)
from prompt2loop.ui.style.wording import clip, counted, dollars, share

STYLESHEET = Path(__file__).with_name("style.css")  # applies inside an element of class "p2l"

__all__ = [
    "STYLESHEET",
    "Html",
    "clip",
    "code",
    "counted",
    "diff_html",
    "dollars",
    "fold",
    "html",
    "join",
    "kind_tag",
    "marked",
    "note",
    "share",
    "source",
    "table",
    "tag",
    "tile",
]
