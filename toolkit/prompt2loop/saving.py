"""Write a user's file so that a failure leaves the earlier one whole."""

import shutil
import uuid
from pathlib import Path

from prompt2loop.records import FilePath, InputError


def save_text(path: FilePath, text: str) -> Path:
    target = Path(path).expanduser()
    try:
        replace_file(target.resolve(), text.encode(errors="replace"))  # a link stays a link
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give another path.") from error
    return target


def replace_file(path: Path, data: bytes) -> None:
    """This also leaves alone any hard link to the file from elsewhere."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
