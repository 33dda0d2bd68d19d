"""Turn the bytes of a file, as people and their programs save it, into text."""

import math
import os
import re
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from prompt2loop.records import FilePath, InputError

# What systems still write. Among all of Python's codecs, a rare one often fits a short text by chance.
_CODECS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "gb18030", "cp932", "euc_kr", "cp950"]
# These write whole words beyond ASCII. Offered any other text, the library reads a curly apostrophe as Japanese.
_UNBROKEN = re.compile(rb"[\x80-\xff]{2}[@-~]?[\x80-\xff]")
_MOST_CHAOS = 0.5  # the library's measure of how unlike text a reading is
_SAVE_AS_TEXT = "Save or export it as plain text (UTF-8)."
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


def encoding_of(data: bytes, name: str) -> str:
    """The codec of `data`. `name` is what messages call it.

    The library's own first choice will not do, whatever its options: it takes UTF-8 with a few "✅" for Windows-1252.
    """
    from charset_normalizer import from_bytes

    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}, not text. {_SAVE_AS_TEXT}")
    candidates = _CODECS + _OTHER_SCRIPTS * bool(_UNBROKEN.search(data))
    # With no threshold, every codec that can decode the bytes is listed: odd text is no reason to rule out UTF-8.
    # Nor is a "charset=" in it, which is about a page or an e-mail that the text quotes.
    matches = from_bytes(
        data, steps=1, chunk_size=32_768, threshold=math.inf, cp_isolation=candidates, preemptive_behaviour=False
    )
    if any(match.encoding in ("ascii", "utf_8") for match in matches) and b"\0" not in data:
        return "utf_8"
    if not matches or matches[0].chaos > _MOST_CHAOS:
        raise InputError(f"{name} is a binary file, or text in no one encoding. {_SAVE_AS_TEXT}")
    tied = [match.encoding for match in matches if match.chaos <= matches[0].chaos]
    # A few words of GBK may be flawless as Korean or Big5 too, while those are noisy as GBK.
    return min(tied, key=lambda codec: codec in ("euc_kr", "cp950")).replace("ascii", "utf_8")


def decode(data: bytes, name: str) -> str:
    """The text in `data`, with its line endings as they are."""
    text = data.decode(encoding_of(data, name)).lstrip("\ufeff")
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
        beside = [file.name for file in islice(Path(name).parent.glob("*"), 2000)]
        near = get_close_matches(Path(name).name, beside, 1, 0.8)
        return InputError(f"{name} does not exist{where}. {f'Did you mean {near[0]}?' if near else 'Check the path.'}")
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
