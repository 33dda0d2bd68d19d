"""Checks of a structured reply's fields that a JSON Schema cannot express."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from prompt2loop.checks.builtin.json_text import FoundData, data_of, find_json, path_name, show_json
from prompt2loop.checks.reading.prose import sentences_in, words_in
from prompt2loop.checks.runtime import CannotJudge, NotApplicable, Reply, text_of
from prompt2loop.records import Violation

FieldPath = tuple[str | int, ...]
DataFinder = Callable[[str], FoundData]
JsonType = Literal["string", "number", "integer", "boolean", "array", "object", "null"]

_TYPE_NAMES = {str: {"string"}, list: {"array"}, dict: {"object"}} | {
    kind: {"integer", "number"} for kind in (int, float)
}
_AMOUNT = re.compile(r"\d{1,3}(?:[ \u00a0\u202f'’]\d{3}(?!\d)){1,6}(?:[.,]\d{1,9})?|\d{1,30}(?:[.,]\d{1,30}){0,6}")
_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
_MID_WORD = re.compile(r"\d[-/]?\d|[A-Za-z]{2}")
_MID_CODE = re.compile(r"\d[-/]?[A-Z\d]|[A-Z][-/]?\d|[A-Za-z]{2}")
_SCALE = re.compile(r" ?(k|m|mn|b|bn|thousand|million|billion|%|percent|cents?)(?![a-z])", re.IGNORECASE)
_SCALES = {"k": 1e3, "t": 1e3, "m": 1e6, "b": 1e9, "%": 0.01, "p": 0.01, "c": 0.01}
_TENS = ("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine")
_SPELT_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve|dozen "
    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_MAYBE_NUMBERS = {0: "no|none", 1: "an?|single", 2: "pair|couple"}


def everything_in(value: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    pending = [(path, value)]
    while pending:
        path, value = pending.pop()
        yield path, value
        if isinstance(value, dict | list):
            steps = list(value.items() if isinstance(value, dict) else enumerate(value))
            pending += [((*path, step), item) for step, item in reversed(steps)]


def values_at(data: Any, field: str, types: Sequence[JsonType]) -> list[tuple[FieldPath, Any]]:
    """The text and the numbers in a field, such as "lines[].price". One not of `types` is another rule's fault."""
    found: list[tuple[FieldPath, Any]] = [((), data)]
    for step in re.findall(r"\[\]|[^.\[]+", field):
        if step == "[]":
            found = [((*at, n), item) for at, each in found if isinstance(each, list) for n, item in enumerate(each)]
        else:
            found = [((*at, step), each[step]) for at, each in found if isinstance(each, dict) and step in each]
    if types:
        found = [(at, each) for at, each in found if _TYPE_NAMES.get(type(each), set()) & {*types}]
    if any(isinstance(value, dict | list) for _, value in found):
        found = [each for at, value in found for each in everything_in(value, at)]
    values = [(at, value) for at, value in found if type(value) in (str, int, float)]
    if not values:
        raise NotApplicable
    return values


def field_length(
    reply: Reply,
    *,
    field: str,
    unit: Literal["word", "sentence"] = "word",
    least: int = 0,
    most: int | None = None,
    find: DataFinder = find_json,
    types: Sequence[JsonType] = (),
) -> Iterator[Violation]:
    """A field has so many words or sentences. In a list, each item does."""
    for path, value in values_at(data_of(reply, find), field, types):
        count = len((words_in if unit == "word" else sentences_in)(str(value)))
        if count < least or (most is not None and count > most):
            bound, limit = ("at least", least) if count < least else ("at most", most)
            expected = f"{'exactly' if least == most else bound} {limit} {unit}{'' if limit == 1 else 's'}"
            yield Violation(path_name(path), expected, str(count))


def _amounts_in(text: str) -> set[float]:
    amounts: set[float] = set()
    for match in _AMOUNT.finditer(text):
        readings = {float(match[0])} if match[0].isdigit() else _readings_of(match[0])
        amounts |= readings
        if scale := _SCALE.match(text, match.end()):
            amounts |= {round(each * _SCALES[scale[1][0].lower()], 9) for each in readings}
    return amounts


def _readings_of(figure: str) -> set[float]:
    """Every way to read it: "1.250" may be a thousand and more, and "2 500" may be two numbers."""
    digits = re.sub(r"[^\d.,]", "", figure)
    readings = set()
    for point, comma in (".,", ",."):
        whole, _, fraction = digits.partition(point)
        if re.fullmatch(r"\d+|\d{1,3}([.,]\d{2,3})*[.,]\d{3}", whole) and re.fullmatch(r"\d*", fraction):
            readings.add(float(f"{whole.replace(comma, '')}.{fraction}"))
    if digits != figure or not readings:
        readings |= {float(part) for part in re.findall(r"\d+", figure)}
        readings |= {float(part) for part in re.findall(r"\d+\.\d+", figure.replace(",", "."))}
    return readings


def _plain_text(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_PLAIN_MARKS)).split())


def _given(reply: Reply) -> tuple[list[str], set[float]]:
    """The text of each message that the model was given, and the amounts in them. Each message is read once."""
    done, texts, amounts = reply.past.get(_given, (0, [], set()))
    for message in reply.history[done:]:
        if message.get("role") != "assistant" and (text := _plain_text(text_of(message))):
            texts.append(text)
            amounts |= _amounts_in(text_of(message))
    reply.past[_given] = (len(reply.history), texts, amounts)
    return texts, amounts


def _is_given(value: str | float, given: list[str], amounts: set[float], exact: bool) -> bool:
    texts = map(str.casefold, reversed(given))
    if isinstance(value, str) and exact:
        return any(_has_whole(text, _plain_text(value), _MID_CODE) for text in reversed(given))
    if isinstance(value, str):
        wanted = _plain_text(value.casefold())
        figure = re.fullmatch(r"[-$€£¥ ]*(\d+[.,][\d.,]{0,30})", wanted)
        is_amount = bool(figure and _amounts_in(figure[1]) & amounts)
        return is_amount or any(_has_whole(text, wanted, _MID_WORD) for text in texts)
    return abs(value) in amounts or _is_spelt(value, "\n".join(texts))


def _is_spelt(value: float, text: str) -> bool:
    spelt = _SPELT_NUMBERS.split()
    if value in range(len(spelt)) and re.search(rf"\b({spelt[int(value)]})\b", text):
        return True
    count = rf"\b(a|\d+|\w+ty|hundred|{'|'.join(spelt)})[ -]"
    hints = {f"{count}hundred|[十百]": 20 <= value < 10_000, f"{count}thousand|[千万]": value >= 1000}
    hints |= {r"\bdozen": value in range(6, 241, 6), rf"\b{_TENS[int(value) // 10 % 10 - 2]}ty": 20 <= value < 100}
    hints |= {rf"\b({words})\b": value == number for number, words in _MAYBE_NUMBERS.items()}
    if any(could and re.search(hint, text) for hint, could in hints.items()):
        raise CannotJudge("the input may spell out this number")
    return False


def _has_whole(text: str, wanted: str, joined: re.Pattern[str]) -> bool:
    """ "INV-98" is in neither "INV-9870" nor "INV-98-2". `joined` matches across an edge that is no edge."""
    start = -1
    while wanted and (start := text.find(wanted, start + 1)) >= 0:
        end = start + len(wanted)
        across = (joined.match(text, at) for at in (start - 2, start - 1, end - 1) if at >= 0)
        if not any(each and each.end() > (start if each.start() < start else end) for each in across):
            return True
    return False


def field_from_input(
    reply: Reply,
    *,
    field: str,
    exact: bool = False,
    besides: Sequence[str | float | bool] = (),
    find: DataFinder = find_json,
    types: Sequence[JsonType] = (),
) -> Iterator[Violation]:
    """A field's value is in the input: a number however it is written, and text in any case unless `exact`."""
    values = values_at(data_of(reply, find), field, types)
    texts, amounts = _given(reply)
    if not texts:
        raise CannotJudge("no input was given")
    for path, value in values:
        if value not in ("", *besides) and not _is_given(value, texts, amounts, exact):
            yield Violation(path_name(path), "a value found in the input", show_json(value))


def no_filler_values(
    reply: Reply, *, values: Sequence[str | None], instead: str = "a real value", find: DataFinder = find_json
) -> Iterator[Violation]:
    """No value, at any depth, is a stand-in such as "N/A", an empty string or null."""
    banned = {each and each.casefold() for each in values}
    for path, value in everything_in(data_of(reply, find)):
        if (value is None or isinstance(value, str)) and (value and value.strip().casefold()) in banned:
            yield Violation(path_name(path) or "reply", instead, show_json(value))
