"""An editor for Python source."""

from collections.abc import Callable
from typing import Any

import traitlets

from prompt2loop.ui.workbench.parts.scripted import Scripted


class Editor(Scripted):
    """`saved` is given the text on Ctrl+S and on leaving the editor: never half a line, since that text is run.

    With it comes the text that the edit began from, since `source` may have moved on while the user typed.
    """

    source = traitlets.Unicode().tag(sync=True)
    line = traitlets.Int().tag(sync=True)  # highlighted and scrolled to; 0 for none
    locked = traitlets.Bool().tag(sync=True)

    def __init__(self, saved: Callable[[str, str], object]) -> None:
        super().__init__()
        self._saved = saved

    def hear(self, message: dict[str, Any], buffers: object) -> None:
        self.source = message["source"]
        self._saved(self.source, message["base"])
