"""The fields of a check, as they are typed."""

from collections.abc import Callable, Mapping
from typing import Any

import traitlets

from prompt2loop.ui.workbench.parts.scripted import Scripted


class CheckForm(Scripted):
    """The browser owns the text. It reports in messages, which keep their order with clicks, as changes of state don't.

    Each report carries the number of the draft, so that late words for one check never land in the next.
    """

    opened = traitlets.Int().tag(sync=True)
    texts = traitlets.Any({}).tag(sync=True)
    answer = traitlets.Any({}).tag(sync=True)

    def __init__(self, *, typed: Callable[[], object], saved: Callable[[], object]) -> None:
        super().__init__()
        self._typed, self._saved = typed, saved

    def fill(self, texts: Mapping[str, str]) -> None:
        with self.hold_sync():
            self.texts, self.answer = dict(texts), {}
            self.opened += 1

    def show_errors(self, texts: Mapping[str, str], errors: Mapping[str, str]) -> None:
        """The browser shows them only while its fields still hold these texts."""
        self.answer = {"texts": dict(texts), "errors": dict(errors)}

    def hear(self, message: dict[str, Any], buffers: object) -> None:
        if message["opened"] == self.opened:
            self.texts = message["texts"]
            (self._saved if message.get("save") else self._typed)()
