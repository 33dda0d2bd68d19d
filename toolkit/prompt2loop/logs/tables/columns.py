"""A sample of a table's columns, and the roles that their names and values allow."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from prompt2loop.logs.calls.messages import is_conversation
from prompt2loop.logs.jsontext import as_object, unpacked
from prompt2loop.logs.logfile import Fields
from prompt2loop.logs.tables.names import ranks_of, words_of
from prompt2loop.logs.values import is_blank, is_response_id, read_fraction, read_number, read_verdict, verdict_words

Sample = Mapping[str, list[Any]]  # each column's values, without the blank ones

_CONTENT_ROLES = ("messages", "output", "input", "expected", "tool_calls", "usage", "error")
_DEEPEST = 3
_MOST_COLUMNS = 1000
CLEAR_VERDICTS = frozenset(["pass", "passed", "fail", "failed", "success", "failure", "correct", "incorrect", "wrong"])
MARKS = {"ok", "nok", "not ok", "ko", *"✓✔✅✗✘✖❌"}


def sample_columns(rows: list[Fields]) -> dict[str, list[Any]]:
    """The fields of nested objects are columns too, named by their paths."""
    sample: dict[str, list[Any]] = {}
    for row in rows:
        for name, value in _flattened(row, ""):
            if name in sample or len(sample) < _MOST_COLUMNS:
                sample.setdefault(name, []).extend([] if is_blank(value) else [value])
    return sample


def _flattened(fields: Fields, path: str) -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        yield path + key, value
        if path.count(".") < _DEEPEST - 1:
            yield from _flattened(as_object(value), f"{path}{key}.")


def cell(row: Fields, column: str) -> Any:
    if column in row:
        return row[column]
    for key in row:
        if column.startswith(f"{key}."):
            return cell(as_object(row[key]), column[len(key) + 1 :])
    return None


def is_status_code(value: Any) -> bool:
    return len(text := str(value).removesuffix(".0")) == 3 and text.isdecimal() and "100" <= text < "600"


def mostly(test: Callable[[Any], object], values: list[Any], share: float = 0.5) -> bool:
    return sum(bool(test(value)) for value in values) >= share * len(values)


def is_verdict(value: Any) -> bool:
    return read_verdict(value) is not None


def is_number(value: Any) -> bool:
    return read_number(value) is not None


def spelled(value: Any) -> str:
    return verdict_words(str(value)[:40])


def is_clear_verdict(value: Any) -> bool:
    return spelled(value).removeprefix("not ") in CLEAR_VERDICTS


def fits(role: str, column: str, values: list[Any]) -> bool:
    """Whether the values bear out what the name suggests."""
    name = (words_of(column.partition(" (")[0]) or words_of(column))[-1]
    if not values and name in ("passed", "pass", "success", "correct", "verdict", "failed", "score"):
        return role != "output"  # the rows that were judged may all be further down
    match role:
        case "messages":
            return bool(values) and mostly(lambda value: is_conversation(unpacked(value)), values)
        case "passed" if name in ("label", "result", "feedback", "grade"):  # a classifier's "yes" is no verdict
            clear = any(is_clear_verdict(value) or isinstance(value, bool) for value in values)
            rated = name in ("feedback", "grade") and {read_number(value) for value in values} == {1} and not clear
            return bool(values) and mostly(is_verdict, values, 0.9) and (clear or name != "label") and not rated
        case "passed" if name in ("match", "correctness") and mostly(is_number, values):
            return False  # a score, which may be anywhere between 0 and 1
        case "expected" if name == "label":
            return not fits("passed", column, values)
        case "passed":
            return bool(values) and mostly(lambda value: is_verdict(value) or is_status_code(value), values)
        case "failed":
            flags = name not in ("error", "failure") or all(len(str(value)) <= 5 for value in values)
            return bool(values) and flags and mostly(is_verdict, values, 0.9)
        case "output" if name == "result":
            return not values or not mostly(lambda each: is_clear_verdict(each) or spelled(each) in MARKS, values, 0.9)
        case "input" if name in ("user", "email"):  # as often an id or an address
            return any(" " in str(value).strip() for value in values)
        case "system" if name == "instructions":
            return all(isinstance(value, str) for value in values)
        case "usage":
            return bool(values) and mostly(as_object, values)
        case "seconds" if name == "time":
            return bool(values) and mostly(lambda value: 0 <= (read_number(value) or -1) < 30_000, values)
        case "score":
            return bool(values) and mostly(lambda value: is_number(value) or read_fraction(value), values)
        case "cost" | "seconds" | "attempt" | "prompt_tokens" | "completion_tokens" | "cached_tokens" | "total_tokens":
            return mostly(is_number, values)
        case "request_id" if name in ("id", "uuid") and words_of(column)[-2:-1] not in (["request"], ["req"]):
            # `run_id` may name a whole experiment, and `id` a row or a test.
            named = len(words_of(column.rpartition(".")[2])) > 1 and "run" not in words_of(column)
            is_distinct = 2 * len(set(map(str, values))) > len(values)
            return is_distinct and (named or ("." not in column and mostly(is_response_id, values)))
        case "model" | "task" | "trial" | "reason" | "request_id":
            return not any(isinstance(value, dict | list) for value in values)
    return True


def candidates_for(role: str, sample: Sample, mapping: Mapping[str, str]) -> list[str]:
    named = [column for column in sample if role in ranks_of(column) and is_free(column, mapping)]
    fitting = [column for column in named if fits(role, column, sample[column])]
    return sorted(fitting, key=lambda column: (not sample[column], ranks_of(column)[role]))


def is_free(column: str, mapping: Mapping[str, str]) -> bool:
    """A field inside the model's reply says nothing about the run, even if it is called "status" or "cost"."""
    inside = any(column.startswith(f"{mapping[role]}.") for role in _CONTENT_ROLES if mapping.get(role))
    return not inside and column not in mapping.values()


def how_to(role: str, column: str) -> str:
    return f"To change that, set columns={{{role!r}: {column!r}}}."
