"""File tools that cannot leave a folder, and that write only where they are allowed to."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from prompt2loop.records import FilePath, InputError
from prompt2loop.saving import replace_file

_LARGEST_FILE = 5_000_000
_MOST_NAMES = 500
_PAGE = 16_000  # under the length at which the tool loop clips a result


def file_tools(folder: FilePath, *, writable: Iterable[FilePath] = ()) -> list[Callable[..., Any]]:
    """`list_files` and `read_file` inside `folder`, and `write_file` for the files and folders in `writable`.

    A path counts as where its links lead. Hidden names, such as `.env`, are closed unless `writable` has them.
    """
    files = _Folder(folder, [writable] if isinstance(writable, str | os.PathLike) else writable)
    reading: list[Callable[..., Any]] = [files.list_files, files.read_file]
    return [*reading, files.write_file] if files.writable else reading


class _Folder:
    def __init__(self, folder: FilePath, writable: Iterable[FilePath]) -> None:
        self.root = Path(folder).expanduser().resolve()
        if not self.root.is_dir():
            raise InputError(f"{folder} is not a folder. Create it, or give another.")
        # These are not resolved: a writable name that is a link must not make its target writable.
        self.writable = [Path(os.path.normpath(self.root / path)) for path in writable]
        for path in self.writable:
            if not path.is_relative_to(self.root) or "*" in str(path.relative_to(self.root)):
                raise InputError(f"Cannot allow writing to {path}. Name a file or folder relative to {folder}.")

    def list_files(self, path: str = ".") -> str:
        """List a folder. Names of folders end in a slash."""
        target = self._locate(path)
        if not target.is_dir():
            raise NotADirectoryError(f"{path} is not a folder")
        children = sorted(child for child in target.iterdir() if self._is_open(Path(os.path.realpath(child))))
        names = [child.name + "/" * child.is_dir() for child in children[:_MOST_NAMES]]
        more = [f"and {len(children) - _MOST_NAMES:,} more"] if len(children) > _MOST_NAMES else []
        return "\n".join(names + more) or "(empty)"

    def read_file(self, path: str, offset: int = 0) -> str:
        """Read a text file, from a character offset."""
        target = self._locate(path)
        if not target.is_file():  # also keeps it from waiting for ever on a pipe
            raise FileNotFoundError(f"{path} is not a file")
        if target.stat().st_size > _LARGEST_FILE:
            raise ValueError(f"{path} is larger than {_LARGEST_FILE:,} bytes")
        text, end = target.read_bytes().decode(), max(offset, 0) + _PAGE
        more = f"\n[continues at offset {end}]" if len(text) > end else ""
        return text[end - _PAGE : end] + more or "(empty)"

    def write_file(self, path: str, content: str) -> str:
        """Create or replace a text file."""
        target = self._locate(path)
        if not any(target.is_relative_to(allowed) for allowed in self.writable):
            names = ", ".join(allowed.relative_to(self.root).as_posix() for allowed in self.writable)
            raise PermissionError(f"{path} may not be written; only {names} may")
        if target.is_dir():
            raise IsADirectoryError(f"{path} is a folder")
        replace_file(target, content.encode())
        return f"Wrote {len(content):,} characters to {path}."

    def _locate(self, path: str) -> Path:
        target = Path(os.path.realpath(self.root / path))
        # At a loop of links, realpath stops resolving, and the rest of the path could still hold one.
        if not self._is_open(target) or Path(os.path.realpath(target)) != target:
            raise PermissionError(f"{path} is outside the allowed folder, or hidden")
        return target

    def _is_open(self, target: Path) -> bool:
        return any(
            target.is_relative_to(start) and not any(part.startswith(".") for part in target.relative_to(start).parts)
            for start in (self.root, *self.writable)
        )
