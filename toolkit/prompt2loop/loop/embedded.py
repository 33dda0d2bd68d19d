"""Find the one JSON value in a text, and find none where there is any doubt."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

JSON_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'

# A bracket that JSON follows. Others are prose: "{name}", "[see below]", ":-{".
_JSON_START = re.compile(r"""\{\s*+(?:["'“}]|\w++\s*+:|//|/\*)|\[\s*+(?:["'{\[\]]|-?\d|true\b|false\b|null\b)""")
_STRING_OR_BRACKET = re.compile(rf'{JSON_STRING}|["{{}}\[\]]', re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(rf"({JSON_STRING}|[\[{{,]\s*+,)|,(?=\s*+[}}\]])", re.DOTALL)
# A key right beside the value means that a brace came too early or too late, and the value is only a part.
_KEY_BEFORE = re.compile(r'"\s*+:\s*+\Z')
_KEY_AFTER = re.compile(r'[\s,}\]]*+"[^"\n]{1,80}"\s*+:')
_BRACE_AND_KEY_BEFORE = re.compile(r"\{[^{}]*:\s*+\Z")
_CITATION_OR_EMPTY = re.compile(r"\[\s*+\d{0,3}\s*+\]|\{\s*+\}")
_NEARBY = 80


def sole_json_span(text: str, schemas: Sequence[Mapping[str, Any]]) -> tuple[int, int] | None:
    """Where the only object or array stands. It may have trailing commas.

    None if there are two that differ, or if one is broken or cut off: what is whole might be just a part or a draft.
    """
    if text.startswith(("{", "[")) and is_json(text):
        return 0, len(text.rstrip())
    wants_object = any(schema.get("type") == "object" for schema in schemas)
    spans = [span for span in _bracketed_spans(text) if not _is_prose(text, *span, wants_object)]
    values = {drop_trailing_commas(text[start:end]) for start, end in spans}
    if len(values) != 1 or not is_json(values.pop()):
        return None
    start, end = spans[0]
    before, after = text[max(0, start - _NEARBY) : start], text[end : end + 2 * _NEARBY]
    is_member = _BRACE_AND_KEY_BEFORE.search(before) and after.lstrip().startswith((",", "}"))
    return None if is_member or _KEY_BEFORE.search(before) or _KEY_AFTER.match(after) else (start, end)


def drop_trailing_commas(value: str) -> str:
    return _STRING_OR_TRAILING_COMMA.sub(lambda match: match[1] or "", value)


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _is_prose(text: str, start: int, end: int, wants_object: bool) -> bool:
    """Whether brackets belong to a sentence, as in "see [1]", "data['total']" or "{key: value}"."""
    value, before = text[start:end], text[max(0, start - _NEARBY) : start]
    if value.startswith("[") and "{" not in value and (wants_object or before[-1:].isalnum()):
        return True
    if _CITATION_OR_EMPTY.fullmatch(value):
        stands_alone = before.rstrip(" \t")[-1:] in ("", "\n", ":") and text[end : end + 1] in ("", "\r", "\n")
        return not stands_alone
    has_data = re.search(r"""["'\d]""", value) and ":" in value if value.startswith("{") else re.search('["{]', value)
    return not has_data and not is_json(drop_trailing_commas(value))


def _bracketed_spans(text: str) -> list[tuple[int, int]]:
    """All that may be JSON; nothing if any of it never closes."""
    spans: list[tuple[int, int]] = []
    position = 0
    while opening := _JSON_START.search(text, position):
        end = _closing_bracket(text, opening.start())
        if end is None:
            return []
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
