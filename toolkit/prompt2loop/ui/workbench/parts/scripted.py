"""An anywidget whose script is the .js file beside its module."""

import inspect
from pathlib import Path
from typing import Any
from uuid import uuid4

import anywidget
import traitlets


class Scripted(anywidget.AnyWidget):
    _comm_id = traitlets.Unicode().tag(sync=True)

    def __init_subclass__(cls, **options: Any) -> None:
        if not hasattr(cls, "_esm"):  # anywidget derives a further class for each instance
            files = (Path(file).with_suffix(".js") for file in (inspect.getfile(cls), __file__))
            cls._esm = "\n".join(file.read_text(encoding="utf-8") for file in files)
        super().__init_subclass__(**options)

    def __init__(self, **traits: object) -> None:
        comm_id = uuid4().hex
        super().__init__(model_id=comm_id, _comm_id=comm_id, **traits)
        self.on_msg(lambda _widget, message, buffers: self.hear(message, buffers))

    def hear(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """Act on a message from the script."""
        raise NotImplementedError
