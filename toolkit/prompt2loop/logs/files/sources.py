"""Turn what the user names into the files, or the rows, to read."""

import glob
import io
import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO

from prompt2loop.decoding import unreadable
from prompt2loop.logs.formats.chatgpt import CONVERSATIONS
from prompt2loop.logs.jsontext import encodable
from prompt2loop.records import InputError

_NEVER_A_LOG = re.compile(r"(?:licen[cs]e|readme|notice|copying|changelog)(?:\.\w+)?$|\.|~\$|__", re.IGNORECASE)


@dataclass(frozen=True)
class FileSource:
    name: str
    content: Path | bytes
    size: int
    named: bool = True  # False if a folder or a pattern brought it in, so that it may well be no log

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return self.content.open("rb")
        except OSError as error:
            raise unreadable(self.content, error) from None


@dataclass(frozen=True)
class RowSource:
    name: str
    rows: list[Any]
    named: bool = True

    @property
    def size(self) -> int:
        return len(self.rows)


Source = FileSource | RowSource


def as_json(row: Any) -> str:
    try:
        return encodable(json.dumps(row, ensure_ascii=False, default=_plain, skipkeys=True))
    except (ValueError, RecursionError):
        return "a value that contains itself"


def _plain(value: Any) -> Any:
    """SDK objects, NumPy values and times, as JSON can hold them."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    for method in ("model_dump", "tolist", "total_seconds"):
        if hasattr(value, method):
            return getattr(value, method)()
    return str(value)


def find_sources(source: Any) -> list[Source]:
    if hasattr(source, "columns") and hasattr(source, "to_dict"):
        return [RowSource("DataFrame", _frame_rows(source))]
    if isinstance(source, str | os.PathLike):
        items = [source]
    elif isinstance(source, Mapping):
        return [RowSource("records", [source])]
    elif isinstance(source, Iterable) and not isinstance(source, bytes | io.IOBase):
        items = list(source)
    else:
        kind = type(source).__name__
        raise InputError(f"Logs cannot be read from {kind}. Give a path, a list of dictionaries or a DataFrame.")
    if not items:
        raise InputError("The list of logs is empty. Give at least one path or record.")
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return [RowSource("records", items)]
    found: dict[Path, FileSource] = {}
    for item in items:
        for path, named in _paths(os.fspath(item)):
            found.setdefault(path.resolve(), _file_source(path, named))
    return _told_apart(list(found.values()))


def _frame_rows(frame: Any) -> list[Any]:
    if hasattr(frame, "to_dicts"):  # Polars
        return list(frame.to_dicts())
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def _paths(given: str) -> list[tuple[Path, bool]]:
    if not given.strip():
        raise InputError("The path of the log is empty. Give a file, a folder or a pattern such as logs/*.jsonl.")
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    try:
        path.stat()
    except (OSError, ValueError) as error:
        if "\n" in given or "\0" in given or not re.search(r"[*?\[]", given) or given.startswith(("{", "[{")):
            raise unreadable(given, error) from None
        matches = sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207 (the pattern may be absolute)
        files = [file for match in matches for file in (_files_in(match) if match.is_dir() else [match])]
        if not files:
            raise InputError(f"No file matches {given}. Check the pattern.") from None
        return [(file, len(files) == 1) for file in files]
    if not path.is_dir():
        return [(path, True)]
    if not (files := _files_in(path)):
        raise InputError(f"The folder {given} holds no log files. Check the path.")
    return [(file, False) for file in files]


def _files_in(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder):
        # Claude Code keeps its tools' long outputs beside a transcript, and those would pass for error logs.
        folders[:] = [name for name in folders if not name.startswith((".", "__")) and name != "tool-results"]
        if "chat.html" in names:  # ChatGPT's export, whose other files describe the account
            names[:] = filter(CONVERSATIONS.fullmatch, names) if any(map(CONVERSATIONS.fullmatch, names)) else names
        files += [Path(parent, name) for name in names if not _NEVER_A_LOG.match(name)]
    return sorted(file for file in files if file.is_file())


def _file_source(path: Path, named: bool) -> FileSource:
    try:
        if path.is_file():
            return FileSource(path.name, path, path.stat().st_size, named)
        data = path.read_bytes()  # a pipe can be read only once
    except OSError as error:
        raise unreadable(path, error) from None
    return FileSource(path.name, data, len(data), named)


def _told_apart(sources: list[FileSource]) -> list[Source]:
    """Files go by their names, and by their paths if two names are the same."""
    paths = [source.content.absolute() for source in sources if isinstance(source.content, Path)]
    if len({source.name for source in sources}) == len(sources) or len(paths) < len(sources):
        return list(sources)
    folders = zip(*(path.parts[:-1] for path in paths), strict=False)
    shared = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, folders))
    return [replace(source, name="/".join(path.parts[shared:])) for source, path in zip(sources, paths, strict=True)]
