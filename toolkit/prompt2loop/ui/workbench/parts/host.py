"""An unseen widget that carries the style sheets and ties the workbench to the page around it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import traitlets

from prompt2loop.ui.style import STYLESHEET
from prompt2loop.ui.workbench.parts.scripted import Scripted

_SHEETS = [STYLESHEET, *sorted(Path(__file__).parent.glob("*.css"))]


class Host(Scripted):
    _css = "\n".join(sheet.read_text(encoding="utf-8") for sheet in _SHEETS)
    revision = traitlets.Int().tag(sync=True)  # when it changes, the page's other workbenches look at their audits

    def __init__(self, *, looked: Callable[[], object], oversized: Callable[[int], object]) -> None:
        super().__init__()
        self._looked, self._oversized = looked, oversized

    def hear(self, message: dict[str, Any], buffers: object) -> None:
        if message["event"] == "oversized":
            self._oversized(message["length"])
        else:
            self._looked()
