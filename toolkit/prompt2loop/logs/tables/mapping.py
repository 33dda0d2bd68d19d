"""Decide which column has which role, from the names and a sample of the values, and say where that was a guess."""

from collections.abc import Callable, Mapping
from typing import Any

from prompt2loop.logs.calls.exchange import read_exchange
from prompt2loop.logs.calls.scores import Threshold
from prompt2loop.logs.jsontext import as_list, as_object, as_text
from prompt2loop.logs.logfile import Reading
from prompt2loop.logs.tables.columns import Sample, candidates_for, fits, how_to, is_free
from prompt2loop.logs.tables.judging import VERDICT_ROLES, find_verdicts
from prompt2loop.logs.tables.names import GUESSED, ROLES, ranks_of, words_of

ENVELOPES = ("choices", "candidates")  # a provider's response whose fields are the row's own

_WORTH_A_NOTE = ("output", "input", "passed", "failed", "score", "cost", "expected")
_DOUBTFUL = (("expected", ["answer"]), ("expected", ["label"]), ("passed", ["status"]), ("cost", ["price"]))

_OF_THE_CALL = ("input", "messages", "passed", "usage", "model", "cost", "prompt_tokens", "total_tokens", "seconds")


def _named(sample: Sample, role: str, given: str) -> str | None:
    """The table's own spelling of a column that the user named."""
    name = Threshold.parse(given).name if role == "score" and given not in sample else given
    if name in sample or not name:
        return name
    return next((column for column in sample if words_of(column) == words_of(name)), None)


def chosen_columns(sample: Sample, reading: Reading) -> dict[str, str]:
    """The user's choices, spelled as the table spells them. An empty one says that no column has that role."""
    if reading.recall:
        recalled = reading.recall(reading.file)
        still_there = all(_named(sample, role, given) is not None for role, given in recalled.items())
        reading.file.chosen = dict(recalled) if still_there else {}
    chosen = {}
    for role, given in reading.columns.items():
        if (column := _named(sample, role, given)) is None:
            name = Threshold.parse(given).name
            raise reading.unmapped(f"{reading.file.name} has no column `{name}`. Its columns are {listed(sample)}.")
        chosen[role] = column
    return chosen


def listed(sample: Sample) -> str:
    names = list(sample)
    return ", ".join(f"`{name[:60]}`" for name in names[:30]) + (", …" if len(names) > 30 else "")


def map_columns(sample: Sample, chosen: Mapping[str, str], note: Callable[[str], None]) -> dict[str, str]:
    mapping = dict(chosen)
    if any(map(chosen.get, VERDICT_ROLES)):
        mapping = dict.fromkeys(VERDICT_ROLES, "") | mapping
    for role in ROLES:
        if role not in mapping and (candidates := candidates_for(role, sample, mapping)):
            mapping[role] = _innermost(role, candidates, sample)
    _prefer_whole_output(sample, mapping, chosen, note)
    if "output" not in mapping and (envelope := next((name for name in ENVELOPES if _has_choices(sample, name)), None)):
        mapping["output"] = envelope
    letters = {name.lower(): name for name in sample if is_free(name, mapping)}
    if letters.keys() >= {"q", "a"} and not mapping.keys() & {"input", "output"}:
        mapping |= {"input": letters["q"], "output": letters["a"]}
    if "messages" not in mapping and "output" not in mapping:
        mapping["messages"] = next((name for name in sample if fits("messages", "messages", sample[name])), "")
    _find_system_prompt(sample, mapping, note)
    find_verdicts(sample, mapping, chosen, note)
    if "task" not in chosen and _is_category(sample, mapping):
        mapping["task"] = ""
    evaluation = mapping.get("expected") or mapping.get("trial")
    if evaluation and "request_id" not in chosen and len(words_of(mapping.get("request_id", ""))) == 1:
        mapping["request_id"] = ""  # the test's own, which comes again each time that it is run
    _note_doubts(sample, mapping, chosen, note)
    return {role: column for role, column in mapping.items() if column}


def _has_choices(sample: Sample, name: str) -> bool:
    return any(
        as_object(choice).keys() & {"message", "content"}
        for value in sample.get(name, ())[:5]
        for choice in as_list(value)
    )


def _note_doubts(
    sample: Sample, mapping: Mapping[str, str], chosen: Mapping[str, str], note: Callable[[str], None]
) -> None:
    for role in _WORTH_A_NOTE:
        if not (column := mapping.get(role)) or role in chosen:
            continue
        rank = ranks_of(column).get(role, 0)
        rivals = [name for name in candidates_for(role, sample, mapping) if sample[name] and words_of(name) != ["task"]]
        rivals = [name for name in rivals if not column.startswith(f"{name}.")]
        rivals = [name for name in rivals if ranks_of(name)[role] < GUESSED or rank >= GUESSED]
        inner = [f"{column}.{key}" for key in ("text", "content") if f"{column}.{key}" in sample]
        if rivals:
            note(f"`{column}` was read as {role}, but `{rivals[0]}` could be too. {how_to(role, rivals[0])}")
        elif rank >= GUESSED or (role, words_of(column)) in _DOUBTFUL:
            note(f"`{column}` was read as {role}, which its name only suggests. {how_to(role, '')}")
        elif role == "output" and inner and _is_kept_whole(sample[column][0]):
            note(
                f"`{column}` was read as the model's JSON, but `{inner[0]}` could be its text. {how_to(role, inner[0])}"
            )


def _is_kept_whole(output: Any) -> bool:
    return isinstance(output, dict) and read_exchange(None, output).output == as_text(output)


def _is_category(sample: Sample, mapping: Mapping[str, str]) -> bool:
    """A column called `task` is an id if it goes with one input, and says "summarise" or the like if not."""
    if words_of(mapping.get("task", "")) != ["task"]:
        return False
    inputs = sample.get(mapping.get("input") or mapping.get("messages", ""), [])
    return len(set(map(str, sample[mapping["task"]]))) < len(set(map(str, inputs)))


def _innermost(role: str, candidates: list[str], sample: Sample) -> str:
    """`result: {"output": …, "passed": …}` is a group of columns, and not itself the output."""
    best = candidates[0]
    inner = [column for column in candidates if column.startswith(f"{best}.")]
    siblings = [column for column in sample if column.startswith(f"{best}.") and column not in inner]
    grouped = any("passed" in ranks_of(column) and fits("passed", column, sample[column]) for column in siblings)
    return inner[0] if role == "output" and inner and grouped and words_of(best) == ["result"] else best


def _prefer_whole_output(
    sample: Sample, mapping: dict[str, str], chosen: Mapping[str, str], note: Callable[[str], None]
) -> None:
    """A column of JSON replies may have a field called `answer`, which is only a part of the output."""
    column = mapping.get("output", "")
    whole, _, part = column.rpartition(".")
    if "output" in chosen or not sample.get(whole) or words_of(whole) == ["result"] or part == "content":
        return
    if any(name.startswith(f"{whole}.") for role, name in mapping.items() if role in _OF_THE_CALL):
        return  # the object is the record, and not the reply
    if "output" in ranks_of(whole):
        inside = [role for role, name in mapping.items() if name.startswith(f"{whole}.") and role not in chosen]
        mapping |= dict.fromkeys(inside, "") | {"output": whole}
    elif all(isinstance(value, str) for value in sample[whole]):
        note(f"`{column}` was read as output, but all of `{whole}` could be too. {how_to('output', whole)}")


def _find_system_prompt(sample: Sample, mapping: dict[str, str], note: Callable[[str], None]) -> None:
    """Beside a column of inputs, a `prompt` that stays the same is the system prompt."""
    prompts = [column for column in sample if words_of(column) in (["prompt"], ["instruction"], ["prompt", "text"])]
    if "system" in mapping or not prompts or not (values := sample[prompts[0]]):
        return
    column = prompts[0]
    inputs = [name for name in sample if "input" in ranks_of(name) and name != column and is_free(name, mapping)]
    other = mapping.get("input") if mapping.get("input") != column else next(iter(inputs), None)
    if not other or not all(isinstance(value, str) and " " in value for value in values):
        return
    if len(set(values)) * 2 <= len({str(value) for value in sample[other]}):
        mapping |= {"system": column, "input": other}
        note(f"`{column}` repeats while `{other}` varies, so it was read as the system prompt. {how_to('system', '')}")
