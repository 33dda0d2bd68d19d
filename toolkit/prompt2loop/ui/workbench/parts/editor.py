"""An editor for Python source."""

from collections.abc import Callable

import traitlets

from prompt2loop.ui.workbench.parts.scripted import Scripted


class Editor(Scripted):
    """`saved` is given the text on Ctrl+S and on leaving the editor: never half a line, since that text is run."""

    source = traitlets.Unicode().tag(sync=True)
    line = traitlets.Int().tag(sync=True)  # highlighted and scrolled to; 0 for none
    locked = traitlets.Bool().tag(sync=True)

    def __init__(self, saved: Callable[[str], object]) -> None:
        super().__init__()
        self._saved = saved
        self.on_msg(self._save)

    def _save(self, _widget: object, message: dict[str, str], _buffers: object) -> None:
        self.source = message["source"]
        self._saved(self.source)
