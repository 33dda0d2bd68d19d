"""Logs that are zip archives: Excel workbooks, Inspect's .eval files and ChatGPT's export."""

import io
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from prompt2loop.logs import limits
from prompt2loop.logs.files.json_document import read_json_document
from prompt2loop.logs.files.workbooks import read_workbook
from prompt2loop.logs.formats.chatgpt import CONVERSATIONS
from prompt2loop.logs.jsontext import decode_at
from prompt2loop.logs.logfile import Reading, Record
from prompt2loop.records import InputError

# Inspect compresses its archives with Zstandard.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_DAMAGE = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, OSError, RuntimeError)


def read_archive(stream: BinaryIO, reading: Reading) -> Iterator[Record]:
    name = reading.file.name
    try:
        archive = zipfile.ZipFile(stream)
    except (*_DAMAGE, ValueError):
        raise InputError(
            f"{name} is a zip archive or workbook that is damaged or cut short. Export it again."
        ) from None
    members = archive.infolist()
    limits.check_expansion(sum(m.compress_size for m in members), sum(m.file_size for m in members), name)
    names = archive.namelist()
    if "xl/workbook.xml" in names:
        reading.container = "Excel"
        return _read_workbook(stream, archive, reading)
    if "header.json" in names or "_journal/start.json" in names:
        return _read_samples(archive, reading)
    if chats := [member for member in names if CONVERSATIONS.fullmatch(member.rpartition("/")[2])]:
        return _read_chats(archive, chats, reading)
    raise InputError(
        f"{name} is a zip archive, but no workbook or export that is known. Unpack it and give the folder."
    )


def _read_chats(archive: zipfile.ZipFile, names: list[str], reading: Reading) -> Iterator[Record]:
    for name in names:
        try:
            with io.TextIOWrapper(archive.open(name), "utf-8", "replace") as text:
                yield from read_json_document(iter(partial(text.read, limits.MEGABYTE), ""), reading)
        except _DAMAGE as error:
            reading.skip(name, f"the archive is damaged ({error})")


def _read_workbook(stream: BinaryIO, archive: zipfile.ZipFile, reading: Reading) -> Iterator[Record]:
    try:
        sheets = (archive.open(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
        yield from read_workbook(stream, sheets, reading)
    except InputError:
        raise
    except (*_DAMAGE, ValueError, KeyError, TypeError, SyntaxError) as error:  # XML errors are SyntaxErrors
        raise InputError(f"{reading.file.name} is a damaged workbook ({error}). Save it again, or as CSV.") from None


def _read_samples(archive: zipfile.ZipFile, reading: Reading) -> Iterator[Record]:
    # A sample that was run again is appended under the same name, and the later one counts.
    for member in {m.filename: m for m in archive.infolist() if m.filename.startswith("samples/")}.values():
        if member.is_dir():
            continue
        limits.check_record_size(member.file_size, reading.locate(member.filename))
        try:
            sample = decode_at(archive.read(member).decode("utf-8", "replace").strip(), 0)[0]
        except ValueError as error:
            reading.skip(member.filename, error)
        except _DAMAGE as error:
            reading.skip(member.filename, f"the archive is damaged ({error})")
        else:
            yield member.filename, sample if isinstance(sample, dict) else {}
