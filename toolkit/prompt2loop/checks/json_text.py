"""Whether a reply is JSON, and the value that it holds."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from prompt2loop.checks.runtime import CannotJudge, NotApplicable, Reply
from prompt2loop.records import Violation

# Where an object, or a list of objects or strings, may begin. A citation such as "[1]" is not data.
_JSON_OPENING = re.compile(r'\{\s*["}\']|\[\s*[{\["]|\{(?=\s*\w+\s*:)')
_JSON_FENCE = re.compile(r"```\w*[ \t]*\n?(.*?)```", re.DOTALL)


class FoundData(NamedTuple):
    """The data in a reply and where it stands, or why there is none."""

    value: Any = None
    start: int = 0
    end: int = 0
    error: str = ""


def _finite_number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]}, which is no JSON number")
    return number


_JSON_DECODER = json.JSONDecoder(parse_constant=_finite_number, parse_float=_finite_number)


def _json_at(text: str, start: int) -> FoundData:
    try:
        value, end = _JSON_DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        if not text[error.pos :].strip("`\n\r\t ") or error.msg.startswith("Unterminated"):
            return FoundData(None, start, len(text), "JSON that is never closed")
        near = json.dumps(" ".join(text[max(start, error.pos - 15) : error.pos + 15].split()), ensure_ascii=False)
        return FoundData(None, error.pos, error.pos + 1, f"a syntax error on line {error.lineno}, near {near}")
    except ValueError as error:
        return FoundData(None, start, len(text), str(error).partition(":")[0])
    except RecursionError:
        return FoundData(None, start, len(text), "nesting too deep to read")
    return FoundData(value, start, end)


def find_json(text: str) -> FoundData:
    """The whole text if it is JSON, else a fenced block, else the first object. Never a piece of a broken one."""
    start = len(text) - len(text.lstrip())
    whole = _json_at(text, start)
    if not whole.error and (not text[whole.end :].strip() or isinstance(whole.value, dict)):
        return whole
    for fence in _JSON_FENCE.finditer(text) if text[start : start + 1] != "{" else ():
        fenced = _json_at(text, fence.end(1) - len(fence[1].lstrip()))
        if not fenced.error and text[fenced.end :].lstrip().startswith("```"):
            return fenced
    if opening := _JSON_OPENING.search(text):
        return _json_at(text, opening.start())
    if text.startswith(("{", "["), start):
        return whole
    return FoundData(None, 0, len(text), "text with no JSON" if text.strip() else "an empty reply")


def data_of(reply: Reply, find: Callable[[str], FoundData]) -> Any:
    """The value that rules on fields speak of. Saying that there is none is left to the rule on the format."""
    found = reply.parsed(find)
    if not found.error:
        return found.value
    if reply.tool_calls:
        raise NotApplicable
    raise CannotJudge("the reply's fields cannot be read")


def valid_json(
    reply: Reply,
    *,
    fence: Literal["never", "allowed", "required"] = "never",
    prose: bool = False,
    schema: Mapping[str, Any] | None = None,
) -> Iterator[Violation]:
    """The reply is JSON, with no code fence or text around it unless the rule allows them."""
    found = reply.parsed(find_json)
    if found.error and reply.tool_calls:
        raise NotApplicable
    if found.error:
        yield Violation("reply", "valid JSON", found.error, span=(found.start, found.end), schema=schema or {})
        return
    before, after = reply.text[: found.start].strip(), reply.text[found.end :].strip()
    opening = re.search(r"```\w*\Z", before) if after.startswith("```") else None
    if opening:
        before, after = before[: opening.start()], after[3:]
    if (before or after) and not prose:
        span = (0, found.start) if before else (found.end, len(reply.text))
        got = f"text {'before' if before else 'after'} it"
        yield Violation("reply", "only JSON", got, span=span, schema=schema or {})
    elif opening and fence == "never":
        yield Violation("reply", "only JSON", "a code fence around it", span=(0, found.start), schema=schema or {})
    elif not opening and fence == "required":
        yield Violation("reply", "JSON in a code fence", "no fence", schema=schema or {})
