"""Find the one JSON value in a text, and find none where there is any doubt."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

JSON_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'

# A bracket that JSON follows. Others are prose: "{name}", "[see below]", ":-{".
_JSON_OPENING = re.compile(r"""\{\s*+(?:["'}]|\w++\s*+:|//|/\*|\Z)|\[\s*+(?:["'{\[\]]|-?\d|true\b|false\b|null\b|\Z)""")
_STRING_OR_BRACKET = re.compile(rf'{JSON_STRING}|["{{}}\[\]]', re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(rf"({JSON_STRING}|[\[{{,]\s*+,)|,(?=\s*+[}}\]])", re.DOTALL)
# A member outside the value means that a brace came too early or too late, and the value is only a part.
_LOOSE_MEMBER = re.compile(r'"[^"\n]{1,80}"\s*+:\s*+(?:["{\[\d-]|true\b|false\b|null\b|\Z)')
_CITATION = re.compile(r"\[\s*+(?:\d{1,3}(?:\s*+,\s*+\d{1,3})*+)?\s*+\]")


def find_json(text: str, schemas: Sequence[Mapping[str, Any]]) -> tuple[int, int] | None:
    """The span of the only object or array, which may have trailing commas.

    None if there are two that differ, or if one is broken or cut off: what is whole might be just a part or a draft.
    """
    spans = _bracketed_spans(text)
    if not spans:
        return None
    if any(text[start] == "{" for start, _ in spans) and not any(schema.get("type") == "array" for schema in schemas):
        spans = [(start, end) for start, end in spans if not _CITATION.fullmatch(text, start, end)]
    values = {drop_trailing_commas(text[start:end]) for start, end in spans}
    if len(values) != 1 or not is_json(values.pop()):
        return None
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    if any(_LOOSE_MEMBER.search(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)):
        return None
    return spans[0]


def drop_trailing_commas(value: str) -> str:
    return _STRING_OR_TRAILING_COMMA.sub(lambda match: match[1] or "", value)


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _bracketed_spans(text: str) -> list[tuple[int, int]] | None:
    spans: list[tuple[int, int]] = []
    position = 0
    while opening := _JSON_OPENING.search(text, position):
        end = _closing_bracket(text, opening.start())
        if end is None:
            return None
        spans.append((opening.start(), end))
        position = end
    return spans


def _closing_bracket(text: str, start: int) -> int | None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        if token[0] == '"':  # a string that never ends
            return None
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth == 0:
            return token.end()
    return None
