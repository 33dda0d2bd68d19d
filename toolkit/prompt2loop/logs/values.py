"""Numbers, times, verdicts and errors, as logs and spreadsheets spell them."""

import math
import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from prompt2loop.logs.jsontext import as_text, first, unpacked

_BLANKS = frozenset(["", "-", "--", "—", "–", "n/a", "na", "#n/a", "nan", "nat", "<na>", "null", "none", "nil", "\\n"])
_NO_ERRORS = _BLANKS | {"false", "0", "0.0", "no", "ok", "{}", "[]", "no error", "no errors", "success", "undefined"}
_PASSES = (
    "true, t, yes, y, 1, 1.0, 1,0, pass, passed, passing, p, ok, okay, success, successful, succeeded, correct, right, "
    "accurate, acceptable, satisfactory, compliant, helpful, "
    "good, valid, accepted, approved, resolved, solved, match, positive, up, thumbs up, like, liked, "
    "wahr, vrai, verdadero, verdadeiro, vero, waar, ja, oui, si, sí, sim, bestanden, 通过, 成功, 正确, 合格, 是, "
    "✓, ✔, ✅, ☑, 👍"
)
_FAILS = (
    "false, f, no, n, 0, 0.0, 0,0, -1, fail, failed, failing, failure, ko, nok, error, errored, err, "
    "exception, timeout, timed out, unsuccessful, incorrect, wrong, bad, invalid, rejected, unresolved, unsolved, "
    "inaccurate, unacceptable, unsatisfactory, noncompliant, unhelpful, "
    "mismatch, no match, rate limited, negative, down, thumbs down, dislike, disliked, "
    "falsch, faux, falso, onwaar, nein, non, não, nee, nicht bestanden, 失败, 失敗, 不通过, 未通过, 错误, "
    "不合格, 否, ✗, ✘, ✖, ❌, 👎"
)
_VERDICTS = dict.fromkeys(_PASSES.split(", "), True) | dict.fromkeys(_FAILS.split(", "), False)
# "Correct Answer" and "the test did not pass" say no more than their verdict.
_SUBJECT = re.compile(
    r"\b(?:the|an?(?= )|is|was|did|does|answer|response|reply|output|result|prediction|solution|test|check|case)\b"
    r"|[.!*]+$"
)
_NEGATION = re.compile(r"(?:not|non|isn't|didn't|doesn't|no(?= (?:error|failure)))[ -]")
_VERDICT_AND_REASON = re.compile(
    r"\W{0,4}(?:(pass(?:ed)?|correct)|fail(?:ed|ure)?|error|incorrect|wrong)(?:\W*$|\s*[:(\]–—-])"
)
_NUMBER = re.compile(r"(?:[$€£]|US\$|USD)?([-+]?)\$?([\d.,]*\d[.,]?(?:e[-+]?\d+)?)([$€£%]|[a-z]{1,7})?", re.IGNORECASE)
_FRACTION = re.compile(r"(\d{1,3}(?:\.\d{1,3})?) ?(?:/|(?:out )?of) ?([1-9]\d{0,2})")
_GROUPING = re.compile(r"[\s'’_]")
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_UNITS = {"%": 0.01, "ms": 0.001, "min": 60.0, "k": 1000.0}
_PLAIN_UNITS = frozenset(["", "$", "€", "£", "usd", "s", "sec", "secs", "seconds", "tokens"])
_NUMERIC_DATE = re.compile(r"(\d{1,4})([./-])(\d{1,2})\2(\d{1,4})\b,?\s*(.*)")
_RESPONSE_ID = re.compile(
    r"(?:(?:chat)?cmpl|msg|resp|req|gen|run)[-_][\w-]{8,}|[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}"
)
_SPREADSHEET_EPOCH = 25_569  # 1970-01-01, in days since 1900


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) < 12 and value.strip().lower() in _BLANKS
    return value is None or value != value


def is_response_id(value: Any) -> bool:
    """Whether an `id` was made up for one call. A row's number or a test's name comes again in other logs."""
    return isinstance(value, str) and bool(_RESPONSE_ID.fullmatch(value))


@lru_cache(maxsize=1024)
def verdict_words(text: str) -> str:
    """A verdict in lower case, without what it is said of."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", text).lower().replace("\ufe0f", "")
    words = " ".join(_SUBJECT.sub("", spaced).split())
    return words.strip("✓✔✅✗✘✖❌👍👎 ") or words


def read_verdict(value: Any) -> bool | None:
    if value is None or value is True or value is False:
        return value
    spelled = verdict_words(str(value)[:40])
    negation = _NEGATION.match(spelled)
    if (verdict := _VERDICTS.get(spelled[negation.end() :] if negation else spelled)) is not None:
        return verdict != bool(negation)
    match = _VERDICT_AND_REASON.match(spelled)
    return bool(match[1]) if match else None


def error_text(value: Any) -> str | None:
    """The text of an error, which may be logged as an object with a code, a type and a message."""
    if not value or (isinstance(value, str) and value.strip().lower() in _NO_ERRORS):
        return None
    inner = unpacked(value)
    if isinstance(inner, list):
        return "\n".join(filter(None, map(error_text, inner))) or None
    if not isinstance(inner, dict):
        return as_text(value).strip()
    if isinstance(inner.get("error"), dict):
        return error_text(inner["error"])
    message = first(inner, "message", "error_message", "msg", "detail", "error")
    if message is None:
        return as_text(inner) if any(inner.values()) else None
    labels = [first(inner, "status_code", "status", "error_code"), first(inner, "code", "type", "error_class", "name")]
    return ": ".join(as_text(part) for part in [*labels, message] if part)


def decimal_mark(value: Any) -> str | None:
    """The decimal mark that a number's spelling proves, if it proves one. "1,234" proves nothing."""
    match = _NUMBER.fullmatch(_GROUPING.sub("", value)) if isinstance(value, str) else None
    marks = [mark for mark in match[2] if mark in ".,"] if match else []
    if not match or not marks or _EITHER_MARK.fullmatch(match[2]):
        return None
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    return marks[-1]


def read_number(value: Any, mark: str = ".") -> float | None:
    """`mark` is the decimal mark to assume where the spelling allows either; "" if the number must be whole."""
    if isinstance(value, str):
        value = _spelled_number(value, mark)
    return float(value) if isinstance(value, int | float) and abs(value) < 1e300 else None


def _spelled_number(text: str, mark: str) -> float | None:
    if mark == "." or text.isdecimal():
        try:
            return float(text)
        except ValueError:
            pass
    match = _NUMBER.fullmatch(_GROUPING.sub("", normalize("NFKC", text).replace("−", "-"))) if len(text) < 40 else None
    if not match:
        return None
    sign, digits, unit = match[1], match[2], (match[3] or "").lower()
    if unit not in _UNITS and unit not in _PLAIN_UNITS:
        return None
    mark = decimal_mark(text) or mark
    plain = "".join("." if char == mark else char for char in digits if char == mark or char not in ".,")
    try:
        return float(sign + plain) * _UNITS.get(unit, 1)
    except ValueError:
        return None


def read_fraction(value: Any) -> tuple[float, float] | None:
    """The points and the most that could be had, in a score such as "7/10" or "4 out of 5"."""
    match = _FRACTION.fullmatch(value.strip()) if isinstance(value, str) else None
    return (float(match[1]), float(match[2])) if match else None


def read_count(value: Any) -> int | None:
    number = value if type(value) is int else read_number(value, "")
    return round(number) if number is not None and 0 <= number < 1e15 else None


def date_order(value: Any) -> bool | None:
    """Whether a date such as 13/02/2025 proves that the day comes first (True) or second (False)."""
    match = _NUMERIC_DATE.match(value.strip()) if isinstance(value, str) else None
    if not match or len(match[1]) == 4:
        return None
    return True if int(match[1]) > 12 or match[2] == "." else False if int(match[3]) > 12 else None


def read_time(value: Any, day_first: bool | None = None) -> float | None:
    """Seconds since the epoch. A time without a zone is taken as UTC."""
    if isinstance(value, str):
        text = value.strip().strip('"').removesuffix(" UTC")
        value = _written_time(text, day_first) or read_number(text)
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.replace(tzinfo=UTC)).timestamp()
    if not isinstance(value, int | float) or not math.isfinite(value):
        return None
    if 30_000 < value < 80_000:
        return round((value - _SPREADSHEET_EPOCH) * 86_400, 3)
    scale = next((scale for scale in (1, 1e3, 1e6, 1e9) if 1e8 < value / scale < 1e11), None)
    return value / scale if scale else None


def _written_time(text: str, day_first: bool | None) -> datetime | None:
    if text.isdecimal() and len(text) != 8:
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    match = _NUMERIC_DATE.match(text)  # 13.02.2025 would also pass for a number with its digits grouped
    if not 6 <= len(text) <= 60 or (not match and read_number(text) is not None):
        return None
    from dateutil import parser

    if match and len(match[1]) < 4:
        day_first = day_first if date_order(text) is None else date_order(text)
        if day_first is None and int(match[1]) != int(match[3]):
            return None
    else:
        day_first = False
    try:
        moment = parser.parse(text, dayfirst=bool(day_first), default=datetime.min, tzinfos=_offset)
    except (ValueError, OverflowError):
        return None
    return moment if moment.year > 1970 else None


def _offset(_name: str | None, offset: int | None) -> int:
    return offset or 0


def elapsed(start: float | None, end: float | None) -> float | None:
    return round(end - start, 6) if start is not None and end is not None and end >= start else None
