"""Files from the browser, sent in pieces and refused aloud when they are too large."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import traitlets

from prompt2loop.records import InputError
from prompt2loop.ui.workbench.parts.scripted import Scripted

MEGABYTE = 1_000_000


@dataclass
class Uploaded:
    name: str
    received: bytearray = field(default_factory=bytearray)
    problem: str = ""

    def read(self) -> bytes:
        if self.problem:
            raise InputError(self.problem)
        return bytes(self.received)


class Upload(Scripted):
    invitation = traitlets.Unicode().tag(sync=True)
    multiple = traitlets.Bool().tag(sync=True)
    limit = traitlets.Int(100 * MEGABYTE).tag(sync=True)  # an upload is held in memory, while a path is streamed

    def __init__(self, invitation: str, arrived: Callable[[list[Uploaded]], object], *, multiple: bool = False) -> None:
        super().__init__(invitation=invitation, multiple=multiple)
        self._arrived = arrived
        self._files: list[Uploaded] = []

    def hear(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        match message:
            case {"event": "begin"}:
                self._files = []
            case {"event": "piece", "name": name, "offset": offset}:
                if offset == 0:
                    self._files.append(Uploaded(name))
                self._files[-1].received += b"".join(buffers)
                self.send({"view": message["view"]})
            case {"event": "oversized", "name": name, "size": size}:
                self._refuse(
                    name,
                    f"is {size / MEGABYTE:,.1f} MB, and an upload can be {self.limit // MEGABYTE} MB at most. "
                    "Put it where Jupyter can read it, and give its path.",
                )
            case {"event": "unreadable", "name": name}:
                self._refuse(name, "could not be read by the browser. If it is a folder, give its path.")
            case {"event": "end"}:
                files, self._files = self._files, []
                self._arrived(files)

    def _refuse(self, name: str, why: str) -> None:
        self._files = [file for file in self._files if file.name != name]
        self._files.append(Uploaded(name, problem=f"{name} {why}"))
