"""What holds in an agent's good runs: the order of its calls, their arguments, and what was looked up before them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from prompt2loop.authors.evidence.candidates import Candidate, Family, among, limits
from prompt2loop.authors.evidence.sample import RunSample, runs_by_value
from prompt2loop.checks.literals import verbatim, write_text
from prompt2loop.checks.reading.calls import CalledTool, calls, earlier, unread
from prompt2loop.checks.runtime import text_of
from prompt2loop.logs import replies
from prompt2loop.runs.sets import RunSet, union

_NAME = re.compile(r"[A-Za-z][\w.-]{0,63}")
_FIELD = re.compile(r"[a-z][A-Za-z_]{0,39}")  # any other key of a result may be someone's name or id
_MOST_TOOLS, _MOST_FIELDS, _LONGEST_VALUE = 30, 40, 80
_TURNS = {
    "one tool call at a time": ("len(calls) == 1", "Make one tool call at a time."),
    "no text beside a tool call": ("not text.strip()", "Either call a tool or write to the user, not both at once."),
    "no call that was made before": (
        "all(call not in earlier for call in calls)",
        "This very call was made before. Use its result, or change the call.",
    ),
}


class _Call(NamedTuple):
    run: RunSet
    name: str
    args: dict[str, Any]
    answered: dict[str, Any]  # the last result of each tool before it
    times: int  # that its tool was called in earlier turns
    unseen: set[str]  # its arguments whose value neither the user nor a result gave


def tool_families(sample: RunSample) -> Iterator[Family]:
    if not sample.uses_tools:
        return
    by_turn: dict[str, RunSet] = defaultdict(int)
    made: dict[str, list[_Call]] = defaultdict(list)
    for call in _calls(sample, by_turn):
        made[call.name].append(call)
    turns = [
        Candidate(by_turn[what], {"description": what, "when": "calls", "require": require, "say": say})
        for what, (require, say) in _TURNS.items()
    ]
    tools = [name for name, own in made.items() if _NAME.fullmatch(name) and _is_known(sample, own)][:_MOST_TOOLS]
    kinds: dict[str, list[Candidate]] = defaultdict(list, turn=turns)
    for tool in tools:
        own = made[tool]
        for first in (each for each in tools if each != tool):
            rejects = union(call.run for call in own if first not in call.answered)
            require, say = f"results({write_text(first)})", f"Call {first} before {tool}."
            kinds["order"].append(_about(tool, f"comes after {first}", rejects, require, say, first))
            kinds["state"] += _states(sample, tool, first, own)
        for limit, rejects in limits(sample, runs_by_value((call.run, call.times + 1) for call in own), most=True):
            require = f"sum(each.name == call.name for each in earlier) < {limit}"
            what = f"is called at most {'once' if limit == 1 else f'{limit} times'}"
            if limit > 0:
                kinds["repeats"].append(_about(tool, what, rejects, require, f"In one conversation, {tool} {what}."))
        for key in filter(_NAME.fullmatch, dict.fromkeys(key for call in own for key in call.args)):
            if _is_known(sample, given := [call for call in own if key in call.args]):
                kinds["source"].append(_source(tool, key, given))
                kinds["range"] += _ranges(sample, tool, key, given)
    for name, candidates in kinds.items():
        yield among(name, candidates)._replace(judges_calls=True)


def _calls(sample: RunSample, by_turn: dict[str, RunSet]) -> Iterator[_Call]:
    for number, run in enumerate(sample.runs):
        known, answered, times = "", dict[str, Any](), Counter[str]()
        for reply in replies(run):
            before, own = earlier(reply), calls(reply)
            known += "".join(f"{text_of(m)}\n" for m in unread(reply, "said", reply.history) if m.get("role") == "user")
            for call in unread(reply, "results", reply.past["answered"]):
                known, answered = f"{known}{call.result}\n", answered | {call.name: call.result}
            times.update(call.name for call in unread(reply, "times", before))
            breaks = (len(own) > 1, own and reply.text.strip(), any(call in before for call in own))
            for what, is_broken in zip(_TURNS, breaks, strict=True):
                by_turn[what] |= bool(is_broken) << number
            for call in own:
                yield _Call(1 << number, call.name, dict(call.args), answered, times[call.name], _unseen(call, known))


def _unseen(call: CalledTool, known: str) -> set[str]:
    return {key for key, value in call.args.items() if str(value) not in known}


def _is_known(sample: RunSample, made: list[_Call]) -> bool:
    """Good runs must show how it is used, or any check would only ban it."""
    runs = union(call.run for call in made)
    return sample.is_common(runs) and sample.tasks_in(runs & sample.good) >= 3


def _source(tool: str, key: str, made: list[_Call]) -> Candidate:
    is_short = all(isinstance(call.args[key], str) and len(call.args[key]) <= _LONGEST_VALUE for call in made)
    value = f"str(call.args[{write_text(key)}])"
    return _about(
        tool,
        f"takes its `{key}` from the user or an earlier result",
        union(call.run for call in made if key in call.unseen) * is_short,
        f"any({value} in str(each.result) for each in earlier) or {value} in user_said",
        f"Neither the user nor a tool has given the {key} {{{value}}}. Look it up, or ask.",
        key=key,
    )


def _ranges(sample: RunSample, tool: str, key: str, made: list[_Call]) -> Iterator[Candidate]:
    value = f"call.args[{write_text(key)}]"
    numbers = [(call.run, call.args[key]) for call in made if _is_number(call.args[key])]
    lengths = [(call.run, len(call.args[key])) for call in made if isinstance(call.args[key], list)]
    for found, expression, noun in ((numbers, value, f"`{key}`"), (lengths, f"len({value})", f"a count of `{key}`")):
        for side, sign in (("most", "<="), ("least", ">=")) if len(found) == len(made) else ():
            for limit, rejects in limits(sample, runs_by_value(found), side == "most"):
                what = f"takes {noun} of at {side} {limit:,}"
                say = f"{tool} {what}, and this call has {{{expression}}}."
                yield _about(tool, what, rejects, f"{expression} {sign} {limit}", say, key=key)


def _states(sample: RunSample, tool: str, first: str, made: list[_Call]) -> Iterator[Candidate]:
    """What the last result of another tool must show: no value that rules the call out, and room for its amounts."""
    runs_with: dict[tuple[str, str | bool], RunSet] = defaultdict(int)
    beyond: dict[tuple[str, str], RunSet] = defaultdict(int)
    for call in made:
        result = call.answered.get(first)
        amounts = [(key, value) for key, value in call.args.items() if _is_number(value) and _NAME.fullmatch(key)]
        for field, value in list(result.items())[:_MOST_FIELDS] if isinstance(result, dict) else ():
            if isinstance(value, str | bool):
                runs_with[field, value] |= call.run
            for key, amount in amounts if _is_number(value) else ():
                beyond[field, key] |= call.run * (amount > value)
    for (field, value), rejects in runs_with.items():
        is_ordinary = isinstance(value, bool) or sample.is_ordinary(value)
        if _FIELD.fullmatch(field) and sample.is_common(rejects) and is_ordinary:
            shown, held = (write_text(value), [field, value]) if isinstance(value, str) else (str(value), [field])
            what, require = f"is not called when {first} shows `{field}` as {shown}", f"found[{write_text(field)}]"
            found = _about(tool, what, rejects, f"{require} != {shown}", verbatim(f"{tool} {what}."), first)
            yield _with_result(found, first, held)
    for (field, key), rejects in beyond.items():
        if _FIELD.fullmatch(field) and sample.tasks_in(rejects) > 2:
            what, most = f"takes `{key}` of at most the `{field}` that {first} shows", f"found[{write_text(field)}]"
            require, say = f"call.args[{write_text(key)}] <= {most}", f"{tool} {what}: {{{most}}}."
            yield _with_result(_about(tool, what, rejects, require, say, first), first, [key, field])


def _with_result(candidate: Candidate, tool: str, held: list[str]) -> Candidate:
    """The candidate, with `found` standing for the tool's last result."""
    looked_up = {"let": {"found": f"results({write_text(tool)})[-1]"}, "when": f"results({write_text(tool)})"}
    return Candidate(candidate.rejects, {**candidate.fields, **looked_up}, [*candidate.holds, *held])


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _about(tool: str, what: str, rejects: RunSet, require: str, say: str, other: str = "", key: str = "") -> Candidate:
    fields = {"description": f"{tool} {what}", "each": f"call in called({write_text(tool)})", "require": require}
    fields |= {"say": say, "when": f"{write_text(key)} in call.args" if key else ""}
    return Candidate(rejects, fields, [tool, *filter(None, (other, key))])
