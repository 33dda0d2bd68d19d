"""Compare an output with a task's expected answer, as far as code can."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# A longer answer can be put in other words and still be right.
_LONGEST_EXACT_ANSWER = 6
_MISSING = object()
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,30})(?:\.\d{1,30})?(?!\d)")
_AMOUNT = re.compile(rf"[$€£¥]?\s?({_NUMBER.pattern})\s?[%€]?")
_CODE = re.compile(r"\s*(?:select\s.{1,2000}\sfrom\s|with\s\w+\sas\b|def\s\w+\(|```)", re.IGNORECASE | re.DOTALL)
# A reply that only lists candidates, such as "billing, bug or other", gives no answer.
_CHOICE = r"[\w.$%-]{1,30}(?: [\w.$%-]{1,30}){0,2}"
_CHOICES = re.compile(rf"{_CHOICE}(?:, {_CHOICE}){{0,20}},? or {_CHOICE}\??", re.IGNORECASE)
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_]+[+#]{0,2}")


class Mismatch(NamedTuple):
    field: str  # "total", "items[].price"; empty if the answer as a whole is wrong
    expected: str
    got: str


def wrong_fields(output: str, expected: str) -> list[Mismatch] | None:
    """Where `output` differs from `expected`: an empty list if it is right, None if code cannot tell.

    JSON is compared field by field, and a short answer may stand inside a longer reply. Letter case, punctuation and
    the way a number is written do not count. Sentences and code that differ may still mean the same.
    """
    if output.strip() == expected.strip():
        return []
    wanted = _json_in(expected) if expected.lstrip().startswith(("{", "[")) else None
    if wanted is None:
        return _compare_text(output, expected)
    given = _json_in(output)
    if type(given) is not type(wanted):
        return [Mismatch("", expected, output)]
    differences = list(_compare_values("", given, wanted))
    return [found for found in differences if found] or (None if differences else [])


def mentions(text: str, answer: str) -> bool:
    """Whether `text` states `answer`, as whole words or as the same number."""
    number = _as_number(answer)
    if number is not None:
        return any(math.isclose(float(found.replace(",", "")), number) for found in _NUMBER.findall(text))
    words = _words(answer)
    if not words:
        return answer.strip() in text
    return bool(re.search(rf"(?<! not)(?<! no)(?<! non) {re.escape(words)} ", f" {_words(text)} "))


def _compare_text(output: str, expected: str) -> list[Mismatch] | None:
    if _is_free_text(expected):
        return [] if output.lower().strip("; \n").split() == expected.lower().strip("; \n").split() else None
    hedges = _CHOICES.fullmatch(output.strip()) and "or" not in _words(expected).split()
    return [] if mentions(output, expected) and not hedges else [Mismatch("", expected, output)]


def _compare_values(path: str, given: Any, wanted: Any) -> Iterator[Mismatch | None]:
    """Yield each difference, and None for each that may be only one of wording."""
    if isinstance(wanted, dict) and isinstance(given, dict):
        for key, value in wanted.items():
            yield from _compare_values(f"{path}.{key}" if path else key, given.get(key, _MISSING), value)
    elif isinstance(wanted, list) and isinstance(given, list) and len(wanted) == len(given):
        if sorted(map(_shown, given)) != sorted(map(_shown, wanted)):
            for given_item, wanted_item in zip(given, wanted, strict=True):
                yield from _compare_values(f"{path}[]", given_item, wanted_item)
    elif not _same(given, wanted):
        reworded = isinstance(wanted, str) and isinstance(given, str) and given.strip() and _is_free_text(wanted)
        yield None if reworded else Mismatch(path, _shown(wanted), _shown(given))


def _same(given: Any, wanted: Any) -> bool:
    if wanted is None or given is None or given is _MISSING:
        return wanted is None and (given is None or given is _MISSING)
    given_text, wanted_text = _shown(given), _shown(wanted)
    if given_text == wanted_text:
        return True
    given_number, wanted_number = _as_number(given_text), _as_number(wanted_text)
    if given_number is not None and wanted_number is not None:
        both_text = isinstance(given, str) and isinstance(wanted, str)
        is_code = both_text and wanted.isdigit()  # "0042" is not the order number "42"
        return not is_code and math.isclose(given_number, wanted_number, rel_tol=1e-12)
    return _words(given_text) == _words(wanted_text) != ""


def _json_in(text: str) -> Any:
    """The JSON object or array that `text` holds, bare or among other text; else None."""
    for opening, closing in sorted((("{", "}"), ("[", "]")), key=lambda pair: text.find(pair[0]) % (len(text) + 1)):
        try:
            return json.loads(text[text.index(opening) : text.rindex(closing) + 1])
        except (ValueError, RecursionError):
            continue
    return None


def _as_number(text: str) -> float | None:
    found = _AMOUNT.fullmatch(text.strip())
    return float(found[1].replace(",", "")) if found else None


def _is_free_text(text: str) -> bool:
    return len(_WORD.findall(text)) > _LONGEST_EXACT_ANSWER or bool(_CODE.match(text))


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


def _shown(value: Any) -> str:
    if value is _MISSING:
        return "nothing"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)
