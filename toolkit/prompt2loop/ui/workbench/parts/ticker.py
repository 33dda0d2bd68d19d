"""A clock that runs only while its workbench is on the screen, so that none outlives a cell that was run again."""

from collections.abc import Callable
from typing import Any

from prompt2loop.ui.workbench.parts.scripted import Scripted


class Ticker(Scripted):
    def __init__(self, ticked: Callable[[], object]) -> None:
        super().__init__()
        self._ticked = ticked

    def hear(self, message: dict[str, Any], buffers: object) -> None:
        self.send({})
        self._ticked()
