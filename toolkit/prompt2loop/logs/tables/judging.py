"""Find the column that judges the replies, and tell it from one that says only that the call returned."""

from collections.abc import Callable, Mapping

from prompt2loop.logs.calls.scores import Threshold, names_a_score
from prompt2loop.logs.jsontext import as_text
from prompt2loop.logs.tables.columns import (
    CLEAR_VERDICTS,
    MARKS,
    Sample,
    candidates_for,
    how_to,
    is_clear_verdict,
    is_free,
    is_number,
    is_verdict,
    mostly,
    spelled,
)
from prompt2loop.logs.tables.names import words_of
from prompt2loop.logs.values import read_verdict

VERDICT_ROLES = ("passed", "failed", "score")

_JUDGING_LABELS = MARKS | CLEAR_VERDICTS | {"good", "bad", "right", "error", "approved", "accepted", "rejected"}
_JUDGING_LABELS |= {"valid", "invalid", "accurate", "inaccurate", "acceptable", "unacceptable", "helpful", "unhelpful"}
_JUDGING_NAMES = ("label", "result", "grade", "outcome", "review", "rating", "evaluation", "assessment")
_OF_RETURNING = ("success", "successful", "succeeded", "ok", "status", "code", "error", "errored")


def find_verdicts(
    sample: Sample, mapping: dict[str, str], chosen: Mapping[str, str], note: Callable[[str], None]
) -> None:
    """Where no name tells which column holds the verdicts, its values may."""
    if chosen.keys() & VERDICT_ROLES:
        return
    label = mapping.get("passed", "")
    if words_of(label) == ["label"] and "expected" not in mapping and _repeats_labels(label, sample, mapping):
        mapping |= {"passed": "", "expected": label}  # the model is itself a judge
    reasons = sample.get(mapping.get("reason", ""))
    if reasons and "reason" not in chosen and "passed" in mapping and mostly(is_verdict, reasons, 0.9):
        mapping["reason"] = ""
    current = {role: column for role in VERDICT_ROLES if (column := mapping.get(role))}
    doubted = all(tells_of_the_call(role, column, sample) for role, column in current.items())
    if not doubted and not (current.keys() == {"passed"} and never_fails("passed", current["passed"], sample)):
        return
    label = mapping.get("expected", "")
    if doubted and "expected" not in chosen and words_of(label) == ["label"] and _labels_judge(label, sample, mapping):
        mapping |= {"expected": "", "passed": label}
        note(f"`{label}` was read as passed, since the outputs are not its values. {how_to('expected', label)}")
        return
    free = [name for name, values in sample.items() if values and is_free(name, mapping)]
    free = [name for name in free if not (current and tells_of_the_call("passed", name, sample))]
    free = [name for name in free if doubted or (False in map(read_verdict, sample[name]) and _is_judged(name, sample))]
    flags = [name for name in free if mostly(is_verdict, sample[name]) and not mostly(is_number, sample[name])]
    clear = [name for name in candidates_for("passed", sample, mapping) if name in free][:1] if current else []
    clear = clear or [name for name in flags if mostly(is_clear_verdict, sample[name], 0.9)]
    named = [name for name in flags if "".join(words_of(name)[-1:]) in _JUDGING_NAMES]
    clear = clear or [name for name in named if _labels_judge(name, sample, mapping)]
    scores = [name for name in free if names_a_score(name) and mostly(is_number, sample[name])]
    if len(clear) == 1:
        returned = current.get("passed")
        why = "which only its values suggest"
        if returned:
            why = f"since `{returned}` seems to say only that the call returned"
        mapping["passed"] = clear[0]
        note(f"`{clear[0]}` was read as passed, {why}. {how_to('passed', returned or '')}")
    elif flags and not current:
        name = (clear or flags)[0]
        note(
            f"No column was read as a verdict. If `{name}` is one, set columns={{'passed': {name!r}}}, "
            f"or columns={{'failed': {name!r}}}."
        )
    elif scores and not current:
        note(f"`{scores[0]}` may be a score, and was not used as a verdict. {Threshold(scores[0]).how_to(0.5)}")


def _repeats_labels(column: str, sample: Sample, mapping: Mapping[str, str]) -> bool:
    labels = {value for value in map(spelled, sample[column]) if value not in ("true", "false")}
    return mostly(lambda output: spelled(output) in labels, sample.get(mapping.get("output", "")) or [""], 0.9)


def _is_judged(column: str, sample: Sample) -> bool:
    return "correct" in words_of(column) or mostly(is_clear_verdict, sample[column], 0.9)


def never_fails(role: str, column: str, sample: Sample) -> bool:
    values = sample.get(column, [])
    return len(values) > 1 and (role != "passed") not in map(read_verdict, values)


def tells_of_the_call(role: str, column: str, sample: Sample) -> bool:
    """Whether a column may say only that the call returned: it is named so, and fails few rows or none."""
    values = sample.get(column, [])
    if role == "score" or not values or "".join(words_of(column)[-1:]) not in _OF_RETURNING:
        return False
    words = set(map(spelled, values))
    fine = (role == "passed", None)
    return words.isdisjoint(CLEAR_VERDICTS - {"success", "failure", "failed"}) and mostly(
        lambda value: read_verdict(value) in fine, values, 0.8
    )


def _labels_judge(column: str, sample: Sample, mapping: Mapping[str, str]) -> bool:
    """Labels such as "good" and "bad" are a classifier's right answers only if the outputs use those words."""
    labels = set(map(spelled, sample[column]))
    outputs = sample.get(mapping.get("output", ""), [])
    judging = [value for value in sample[column] if spelled(value).removeprefix("not ") in _JUDGING_LABELS]
    if not (judging and outputs and 2 * len(judging) > len(sample[column])):
        return False
    return not mostly(lambda output: labels & set(words_of(as_text(output)[:200])), outputs)
