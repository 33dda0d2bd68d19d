"""Read a file a piece at a time: as bytes, decompressed if need be, as text, and as lines."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

from prompt2loop.decoding import encoding_of
from prompt2loop.logs import limits
from prompt2loop.logs.logfile import Reading
from prompt2loop.records import InputError

_PIECE = 256 * 1024
_SAMPLE = 32 * 1024
_LONG_ASCII = re.compile(rb"([\x00-\x7f]{20})[\x00-\x7f]+([\x00-\x7f]{20})")


def byte_pieces(stream: BinaryIO, reading: Reading) -> Iterator[bytes]:
    packed = stream.read(2) == b"\x1f\x8b"
    stream.seek(0)
    if not packed:
        yield from iter(partial(stream.read, _PIECE), b"")
        return
    size = 0
    try:
        with gzip.GzipFile(fileobj=stream) as unpacking:
            while piece := unpacking.read1(_PIECE):  # `read` would lose the good part of a piece that ends in damage
                size += len(piece)
                limits.check_expansion(stream.tell(), size, reading.file.name)
                yield piece
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        reading.skip("the end", f"the gzip archive is damaged or cut short ({error})")


def text_pieces(pieces: Iterator[bytes], reading: Reading) -> Iterator[str]:
    """Plain ASCII says nothing of a file's encoding, so the first piece with anything else is the sample."""
    for piece in pieces:
        if piece.isascii() and b"\0" not in piece:
            yield piece.decode()
            continue
        rest = [piece, next(pieces, b"")]
        encoding = encoding_of(_sample(b"".join(rest)), reading.file.name)
        if not encoding.startswith("utf"):
            reading.note(
                f"It is not in UTF-8, and was read as {encoding}. If any letters look wrong, save it as UTF-8."
            )
        yield from codecs.iterdecode(chain(rest, pieces), encoding, "replace")


def _sample(data: bytes) -> bytes:
    """The text beyond ASCII with a little around it, which does not end in the middle of a character."""
    if b"\0" in data[:_SAMPLE] or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"%PDF")):
        return data[:_SAMPLE]
    lines = (line for line in data.splitlines(keepends=True) if not line.isascii())
    sample = b"".join(_LONG_ASCII.sub(rb"\1 \2", line) for line in islice(lines, 200))[:_SAMPLE]
    whole = sample.rstrip(bytes(range(0x80, 0x100)))
    return sample if whole.isascii() else whole


def peek(pieces: Iterator[str], reading: Reading) -> tuple[str, Iterator[str]]:
    """The start of the text without the blank space before it, and then all of the text again."""
    head: list[str] = []
    name, size = reading.file.name, 0
    for piece in pieces:
        head.append(piece)
        size += len(piece)
        if size >= _PIECE and piece.strip():
            break
        limits.check_record_size(size, name)
    text = "".join(head).lstrip("\ufeff")
    if not text.strip():
        empty = InputError(f"{name} is empty. Check that the export finished, and that it is the file you meant.")
        raise reading.nothing_read() if reading.file.problems else empty
    return text.lstrip()[: 2 * _PIECE], chain([text], pieces)


def lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    """Lines with their endings. Only CR and LF end one: `str.splitlines` would also cut within a reply."""
    held: list[str] = []
    size = count = 0
    for piece in pieces:
        if "\n" not in piece and "\r" not in piece:
            held.append(piece)
            size += len(piece)
            limits.check_record_size(size, f"{name}, line {count + 1}")
            continue
        text = "".join([*held, piece])
        found = io.StringIO(text, newline="").readlines() if "\r" in text else _split(text)
        held = [] if found[-1].endswith("\n") else [found.pop()]
        size = sum(map(len, held))
        count += len(found)
        yield from found
    yield from io.StringIO("".join(held), newline="")


def _split(text: str) -> list[str]:
    """Twice as fast as StringIO, for the usual file."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])
