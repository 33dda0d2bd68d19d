"""Parse the sketches of an object that prompts hold: JSON, JSON with placeholders, and TypeScript."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_STRING = r'"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\''
_KEY = re.compile(rf"(?:readonly )?({_STRING}|[^\W\d][\w$-]*)(\?)?\s*:[ \t]*")
_GAP = re.compile(r"(?:[\s,;…]|\.\.\.|//[^\n]*|#[^\n]*|/\*.*?\*/)*", re.DOTALL)
_COMMENT = re.compile(r"[ \t,;]*(?://|#|/\*)([^\n]*)")
_LEAF = re.compile(
    rf"(?:{_STRING}|<[^<>\n]*>+|\([^()\n]*\)|\[[^\[\]\n]*\]|\{{\{{\w+\}}\}}|(?!//| #|/\*)[^,;\n{{}}\]])+"
)
_OPENING = re.compile(rf"(?:\[\s*)?\{{\s*(?://[^\n]*+\s*+)*+(?:{_STRING}|[^\W\d][\w$-]*)\??\s*:")
_NAMED = re.compile(r"\b(?:interface|type) (\w+)\s*=?\s*$")
_DEEPEST = 12


class Member(NamedTuple):
    node: "Node"
    optional: bool = False
    comment: str = ""


Node = dict[str, Member] | list["Node"] | str  # a string is the value as written, with any quotation marks


class Sketch(NamedTuple):
    node: Node
    start: int
    end: int
    name: str = ""  # of an interface


def find_sketches(text: str) -> Iterator[Sketch]:
    if re.search(r'\{\{\s*"', text):  # braces doubled for str.format
        text = text.replace("{{", "{ ").replace("}}", "} ")
    position = failures = 0
    while (opening := _OPENING.search(text, position)) and failures < 20:
        try:
            node, position = _parse(text, opening.start(), 0)
        except ValueError:
            position, failures = opening.end(), failures + 1
            continue
        named = _NAMED.search(text[max(opening.start() - 80, 0) : opening.start()])
        yield Sketch(node, opening.start(), position, named[1] if named else "")


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _parse(text: str, position: int, depth: int) -> tuple[Node, int]:
    if depth > _DEEPEST:
        raise ValueError("too deep")
    if text.startswith("[", position):
        items, position = [], _skip(text, position + 1)
        while not text.startswith("]", position):
            item, position = _parse(text, position, depth + 1)
            items.append(item)
            position = _skip(text, position)
        return items, position + 1
    if text.startswith("{", position) and not re.match(r"\{\{?\w+\}", text[position : position + 60]):
        entries, position = _parse_entries(text, _skip(text, position + 1), depth)
        return ([entries], position + 2) if text.startswith("[]", position) else (entries, position)
    if not (leaf := _LEAF.match(text, position)):
        raise ValueError("no value")
    return leaf[0].strip(), leaf.end()


def _parse_entries(text: str, position: int, depth: int) -> tuple[dict[str, Member], int]:
    entries = {}
    while not text.startswith("}", position):
        if not (key := _KEY.match(text, position)):
            raise ValueError("no key")
        start = _skip(text, key.end()) if text.startswith("\n", key.end()) else key.end()
        node, position = _parse(text, start, depth + 1)
        if nullable := re.match(r" ?(?:\||or) ?null", text[position : position + 10]):
            position += nullable.end()
        comment = _COMMENT.match(text, position)
        note = (comment[1].strip(" */") if comment else "") + (" (or null)" if nullable else "")
        entries[key[1].strip("\"'")] = Member(node, bool(key[2]), note)
        position = _skip(text, position)
    return entries, position + 1
