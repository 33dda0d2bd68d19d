"""Write values as Python literals. This is the only way for text from a prompt or a log to enter generated source."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

WIDTH = 120
_BREAKS = re.compile(
    r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[][(){}]|(?<=,) | (?=(?:and|or|for|if|else|[-+*/=<>]=?) )"""
)


@dataclass(frozen=True)
class Code:
    """Source that is safe as it stands: a name in the generated module, or a translated expression."""

    text: str


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[Any, ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)


def write_literal(value: Any, *, indent: int = 0, before: str = "", after: str = "") -> str:
    """Lay a value out as ruff would: on one line if it fits, and otherwise an item to a line."""
    margin = " " * indent
    line = f"{margin}{before}{_flat(value)}{after}"
    if _width(line) <= WIDTH:
        return line
    if isinstance(value, str):
        return _wrap_string(value, indent, before, after)
    opening, items, closing = _parts(value)
    if not items:
        return line
    inner = [write_literal(item, indent=indent + 4, before=label, after=",") for label, item in items]
    return "\n".join([f"{margin}{before}{opening}", *inner, f"{margin}{closing}{after}"])


def _parts(value: Any) -> tuple[str, list[tuple[str, Any]], str]:
    if isinstance(value, Call):
        items = [("", item) for item in value.arguments]
        items += [(f"{_identifier(name)}=", item) for name, item in value.keywords.items()]
        return f"{_identifier(value.function)}(", items, ")"
    if isinstance(value, Mapping):
        return "{", [(f"{_flat(key)}: ", item) for key, item in value.items()], "}"
    if isinstance(value, list | tuple):
        return "[", [("", item) for item in value], "]"
    return "", [], ""


def _flat(value: Any) -> str:
    if isinstance(value, str):
        return write_text(value)
    if isinstance(value, Code):
        return value.text
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or isinstance(value, int | float):
        return repr(value).replace("e+", "e")
    opening, items, closing = _parts(value)
    if not opening:
        raise TypeError(f"a check's arguments must be JSON values, not {type(value).__name__}")
    return opening + ", ".join(label + _flat(item) for label, item in items) + closing


def _identifier(name: str) -> str:
    if not all(part.isidentifier() for part in name.split(".")):
        raise ValueError(f"{name!r} is not a Python name")
    return name


def write_text(text: str) -> str:
    quote = "'" if text.count('"') > text.count("'") else '"'
    if text.isprintable() and "\\" in text and quote not in text and not text.endswith("\\"):
        return f"r{quote}{text}{quote}"
    escaped = "".join(repr(each)[1:-1] if each == "\\" or not each.isprintable() else each for each in text)
    return quote + escaped.replace(quote, f"\\{quote}") + quote


def _width(line: str) -> int:
    if line.isascii():
        return len(line)
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in line)


def _wrap_string(text: str, indent: int, before: str, after: str) -> str:
    room = WIDTH - indent - 4
    pieces = [""]
    # Runs of eight at most, where a word is too long for a line: an escaped character can be ten columns wide.
    for word in re.findall(r"[^ \n]+[ \n]?|[ \n]", text):
        fits = _width(write_text(word)) <= room
        for part in [word] if fits else [word[start : start + 8] for start in range(0, len(word), 8)]:
            if pieces[-1].endswith("\n") or (pieces[-1] and _width(write_text(pieces[-1] + part)) > room):
                pieces.append("")
            pieces[-1] += part
    margin = " " * indent
    lines = [f"{margin}    {write_text(piece)}" for piece in pieces]
    return "\n".join([f"{margin}{before}(", *lines, f"{margin}){after}"])


def write_docstring(text: str) -> str:
    """A function's docstring that has these words. The spaces between them are not kept."""
    shown = (each if each.isprintable() and each != "\\" else ascii(each)[1:-1] for each in " ".join(text.split()))
    escaped = re.sub(r'^"|"$|"(?=")', r'\\"', "".join(shown))
    lines = textwrap.wrap(f'"""{escaped}', WIDTH - 7, break_long_words=False, break_on_hyphens=False)
    return "".join(f"    {line}\n" for line in lines)[:-1] + ('\n    """' if len(lines) > 1 else '"""')


def break_line(line: str) -> list[str]:
    """Break a line that stands inside brackets, as far outside its own as can be, and never inside a string."""
    if len(line) <= WIDTH:
        return [line]
    margin, depth, places = len(line) - len(line.lstrip()), 0, []
    for token in _BREAKS.finditer(line, margin):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == " " and margin + 10 < token.start() <= WIDTH:
            places.append((-depth, line.startswith((" and ", " or ", " for "), token.start()), token.start()))
    if not places:
        return [line]
    at = max(places)[2]
    return [line[:at], *break_line(" " * margin + line[at + 1 :])]


def verbatim(text: str) -> str:
    """The text as a check's `say` must hold it, where braces stand for expressions."""
    return text.replace("{", "{{").replace("}", "}}")
