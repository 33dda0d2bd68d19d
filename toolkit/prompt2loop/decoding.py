"""Turn the bytes of a file, as people and their programs save it, into text."""

import codecs
import os
import re
from pathlib import Path

from prompt2loop.records import FilePath, InputError

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOCUMENTS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an old Office document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x1f\x8b": "a gzip archive",
    b"SQLite format 3\0": "a SQLite database",
    b"PAR1\x15": "a Parquet file",
}
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")  # not the bell, backspace or escape of terminal logs
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f\udc80-\udcff]")
_SAMPLE = 8192


def detect_encoding(head: bytes, name: str) -> str:
    """Name the codec of a file that starts with `head`. "utf-8" stands for Windows-1252 too: see `decode_narrow`."""
    for signature, kind in _DOCUMENTS.items():
        if head.startswith(signature):
            raise InputError(f"{name} is {kind}, not text. Save or export it as plain text (UTF-8).")
    head = head[:_SAMPLE]
    encoding = next((codec for mark, codec in _MARKS if head.startswith(mark)), None) or _unmarked_encoding(head)
    sample = head.decode(encoding, "replace")
    if len(_CONTROL.findall(sample)) > len(sample) // 50:
        raise InputError(f"{name} is a binary file, not text. Save or export it as plain text (UTF-8).")
    return encoding


def _unmarked_encoding(head: bytes) -> str:
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 8 and min(even, odd) <= max(even, odd) // 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def decode_narrow(data: bytes) -> str:
    """Decode UTF-8, Windows-1252, or UTF-8 to which some program has appended Windows-1252."""
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data" and not data[: error.start].isascii():
            return data.decode("utf-8", "replace")  # cut off in the middle of a character
    text = data.decode("utf-8", "surrogateescape")
    if len(_STRAY_BYTE.findall(text)) > 4 * len(_NOT_ASCII.findall(text)):
        return data.decode("cp1252", "replace")  # the few valid sequences are accidents
    return _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace"), text)


def decode(data: bytes, name: str) -> str:
    """The text in `data`, with its line endings as they are. `name` is what messages call it."""
    encoding = detect_encoding(data, name)
    if encoding == "utf-8":
        text = decode_narrow(data.removeprefix(codecs.BOM_UTF8))
    else:
        text = data.decode(encoding, "replace")
    text = text.lstrip("\ufeff")
    if not text.strip():
        raise InputError(f"{name} is empty. Check that it was saved, and that it is the file you meant.")
    return text


def unreadable(path: FilePath, error: OSError | ValueError) -> InputError:
    """The message for a file that could not be opened."""
    name = os.fspath(path)
    if "\n" in name or len(name) > 1000:
        return InputError(f"Expected the path of a file, but got text that starts {name[:40]!r}. Save it to a file.")
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        where = "" if Path(name).is_absolute() else f" (looked in {Path.cwd()})"
        return InputError(f"{name} does not exist{where}. Check the path.")
    if isinstance(error, OSError) and Path(name).is_dir():
        return InputError(f"{name} is a folder. Give the path of a file in it.")
    reason = getattr(error, "strerror", None) or error
    return InputError(f"{name} cannot be read: {reason}. Check the path and the file's permissions.")


def read_text(path: FilePath) -> str:
    try:
        data = Path(path).expanduser().read_bytes()
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    return decode(data, os.fspath(path))
