"""Whether a reply is JSON, and the value that it holds."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple

from prompt2loop.checks.reading.fences import fences_in
from prompt2loop.checks.runtime import CannotJudge, NotApplicable, Reply
from prompt2loop.records import Violation

# Where an object, or a list of objects or strings, may begin. A citation such as "[1]" is not data.
_JSON_OPENING = re.compile(r'\{\s*["}\']|\[\s*[{\["]|\{(?=\s*\w+\s*:)')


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


def _json_fault(text: str, error: json.JSONDecodeError) -> str:
    """In words of our own, since Python's differ from one version to the next."""
    rest = text[error.pos :]
    if not rest.strip("`\n\r\t ") or error.msg.startswith("Unterminated"):
        return "JSON that is never closed"
    if re.match(r",\s*[}\]]", rest) or (rest[0] in "}]" and text[: error.pos].rstrip().endswith(",")):
        return "a trailing comma"
    if error.msg.startswith("Invalid control"):
        return "a raw line break or tab inside a string"
    faults = {"'": "single quotes", "/": "a comment", "#": "a comment"}
    return faults.get(rest[0]) or f"a syntax error on line {error.lineno} at: {' '.join(rest[:30].split())}"


def _json_at(text: str, start: int) -> FoundData:
    try:
        value, end = _JSON_DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        return FoundData(None, error.pos, min(error.pos + 1, len(text)), _json_fault(text, error))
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
    for fence in fences_in(text) if text[start : start + 1] != "{" else ():
        fenced = _json_at(text, fence.offset + len(fence.text) - len(fence.text.lstrip()))
        if not fenced.error and text[fenced.start : fenced.end] == fence.text.strip():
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


def show_json(value: Any) -> str:
    """A reply can escape half of a surrogate pair, which no file or request could then carry."""
    return json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()


def dotted_path(path: Iterable[str | int]) -> str:
    """Such as "lines[2].price"."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def path_name(path: Iterable[str | int]) -> str:
    """A path that is fit to show in a message."""
    name = dotted_path(path)
    return show_json(name if len(name) <= 80 else f"{name[:80]}…")[1:-1]


def valid_json(
    reply: Reply, *, fence: Literal["never", "allowed", "required"] = "never", prose: bool = False
) -> Iterator[Violation]:
    """The reply is JSON, with no code fence or text around it unless the prompt allows them."""
    found = reply.parsed(find_json)
    if found.error and not reply.tool_calls:
        yield Violation("reply", "valid JSON", found.error, span=(found.start, found.end), schema={})
    else:
        yield from json_wrapping(reply, fence=fence, prose=prose)


def json_wrapping(
    reply: Reply, *, fence: Literal["never", "allowed", "required"] = "never", prose: bool = False
) -> Iterator[Violation]:
    """What stands around the JSON: no code fence, or a required one, and no text unless it is allowed."""
    found = reply.parsed(find_json)
    if found.error:
        raise NotApplicable
    data = reply.text[found.start : found.end]
    outer = next((each.span for each in fences_in(reply.text) if each.closed and each.text.strip() == data), None)
    start, end = outer or (found.start, found.end)
    blank = " \t\r\n"  # a JSON parser takes no other space
    before, after = reply.text[:start].strip(blank), reply.text[end:].strip(blank)
    if (before or after) and not prose:
        span = (0, found.start) if before else (found.end, len(reply.text))
        got = f"text {'before' if before else 'after'} it"
        yield Violation("reply", "only JSON", got, span=span, schema={})
    if outer and fence == "never":
        yield Violation("reply", "only JSON", "a code fence around it", span=(start, found.start), schema={})
    if not outer and fence == "required":
        yield Violation("reply", "JSON in a code fence", "no fence", schema={})
