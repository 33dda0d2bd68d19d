"""What a run shows of its own trouble, with no check: errors, tool errors, wrong answers and cut-off replies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from prompt2loop.answers import mentions, wrong_fields
from prompt2loop.checks.runtime import text_of
from prompt2loop.masking import MASK
from prompt2loop.records import CUT_BY_EXPORT, Message, Run
from prompt2loop.runs.errors import SLOT, fill_slots, read_error
from prompt2loop.runs.keys import tools_called, tools_offered
from prompt2loop.runs.sets import RunSet, pack, set_of, unpack

Family = Literal["outage", "unknown name", "error", "cut off", "refused", "empty", "wrong answer", "other"]

_CUT_OFF = {"length", "max_tokens", "max_output_tokens", "model_length"}
_REFUSED = {"content_filter", "refusal", "safety"}
_FILTERED = re.compile(r"content.?(?:filter|policy|management policy)|ResponsibleAIPolicy", re.IGNORECASE)
_TOOL_ERROR = re.compile(
    r"""\s{0,20}(?:<tool_use_error>|Traceback\ \(most
    |(?:\w{1,20}\ ){0,2}[\w.]{0,60}(?:error|exception)(?:\ ?[:(!]|\ (?:executing|calling|while))
    |fatal:|failed\ to\b|\{\s{0,20}["']error["']\s?:\s?(?:["'][^"']|\{\s{0,20}["']))""",
    re.IGNORECASE | re.VERBOSE,
)
_STATUS_LINE = re.compile(r"(?:HTTP )?[45]\d\d(?: [A-Z][a-z]+){2,3}\s*$|Error code: \d|\[ERROR\]")
_ABSENT_ANSWERS_KEPT = 10
_MOST_ERROR_GROUPS = 100


class Sign(NamedTuple):
    """One occurrence of a symptom."""

    family: Family
    pattern: str
    in_tool: bool
    text: str  # the error or the reply
    mark: str  # the part of `text` to point at
    message: str
    parts: tuple[str, ...] = ()
    position: int | None = None  # of a tool's result, among the run's messages

    @property
    def key(self) -> str:
        return f"{'tool ' if self.in_tool else ''}{self.family}: {self.pattern}"


@dataclass
class Symptom:
    """The occurrences of one kind of sign."""

    family: Family
    pattern: str
    in_tool: bool = False
    parts: list[str] = field(default_factory=list)  # what stood in each slot every time, or SLOT if that varied
    sample: str = ""
    occurrences: int = 0
    runs: RunSet = 0
    absent: int = 0  # wrong answers whose right value was nowhere in what the model was given
    absent_answers: list[str] = field(default_factory=list)

    @property
    def wording(self) -> str:
        return fill_slots(self.pattern, self.parts)


@dataclass
class Symptoms:
    """The symptoms of the first `covered` runs."""

    covered: int = 0
    groups: dict[str, Symptom] = field(default_factory=dict)
    right: RunSet = 0  # runs that gave their expected answer
    masked: RunSet = 0  # runs whose output has lost a secret, shape and all
    tools: set[str] = field(default_factory=set)  # that any run calls
    offered: set[str] = field(default_factory=set)  # that any run's request lists
    # Positions wait here until `settle`, since adding them one at a time would copy a whole set each time.
    _new: dict[str, list[int]] = field(default_factory=dict)

    def add(self, first: int, runs: Sequence[Run]) -> None:
        fresh = [(position, run) for position, run in enumerate(runs, first) if position >= self.covered]
        for position, run in fresh:
            for sign in signs_of(run):
                self._count(sign, position, run)
            if run.messages or run.settings:
                self.tools.update(tools_called(run))
                self.offered.update(tools_offered(run))
        self.right |= set_of(at for at, run in fresh if run.expected and wrong_fields(run.output, run.expected) == [])
        self.masked |= set_of(at for at, run in fresh if _is_masked(run))
        self.covered = max(self.covered, first + len(runs))

    def settle(self, costs: Sequence[int]) -> None:
        """Finish a pass. Past a number of new kinds of error that anyone would read, the cheapest become one group."""
        fresh = [key for key in self._new if not self.groups[key].runs and self.groups[key].family != "outage"]
        fresh.sort(key=lambda key: (sum(costs[each] for each in self._new[key]), len(self._new[key])), reverse=True)
        established = len(self.groups) - len(fresh)
        for key in fresh[max(_MOST_ERROR_GROUPS - established, _MOST_ERROR_GROUPS // 10) :]:
            self.groups.setdefault("other", Symptom("other", "")).occurrences += self.groups.pop(key).occurrences
            self._new.setdefault("other", []).extend(self._new.pop(key))
        for key, positions in self._new.items():
            self.groups[key].runs |= set_of(positions)
        self._new = {}

    def to_json(self) -> dict[str, Any]:
        groups = {key: {**asdict(group), "runs": pack(group.runs)} for key, group in self.groups.items()}
        return {
            "covered": self.covered,
            "right": pack(self.right),
            "masked": pack(self.masked),
            "groups": groups,
            "tools": sorted(self.tools),
            "offered": sorted(self.offered),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Symptoms":
        groups = {key: Symptom(**{**group, "runs": unpack(group["runs"])}) for key, group in saved["groups"].items()}
        right, masked = unpack(saved["right"]), unpack(saved["masked"])
        return cls(saved["covered"], groups, right, masked, set(saved["tools"]), set(saved["offered"]))

    def _count(self, sign: Sign, position: int, run: Run) -> None:
        key = sign.key
        if key not in self.groups:
            self.groups[key] = Symptom(sign.family, sign.pattern, sign.in_tool, list(sign.parts), sign.message)
        group = self.groups[key]
        group.occurrences += 1
        self._new.setdefault(key, []).append(position)
        if sign.family != "wrong answer":
            group.parts = [kept if kept == part else SLOT for kept, part in zip(group.parts, sign.parts, strict=False)]
        elif not mentions("\n".join([run.system, run.input, *map(_given_text, run.messages)]), sign.parts[0]):
            group.absent += 1
            if len(group.absent_answers) < _ABSENT_ANSWERS_KEPT and sign.parts[0] not in group.absent_answers:
                group.absent_answers.append(sign.parts[0])


def signs_of(run: Run) -> Iterator[Sign]:
    error = _error_of(run)
    if error and not run.output and _FILTERED.search(error[:1000]):
        yield Sign("refused", "", False, error, "", "the provider's filter refused the request")
    elif error:
        yield _error_sign(error, in_tool=False)
    if run.messages:
        yield from (_error_sign(text, in_tool=True)._replace(position=at) for at, text in _tool_errors(run))
    ending = run.finish_reason.lower()
    if ending == CUT_BY_EXPORT:
        yield Sign("outage", CUT_BY_EXPORT, False, run.output, run.output[-30:], "the log has no more of this output")
    elif ending in _CUT_OFF:
        yield Sign("cut off", "", False, run.output, run.output[-30:], "the reply reached its length limit here")
    elif ending in _REFUSED:
        yield Sign("refused", "", False, run.output, "", f"the provider ended the reply with {ending!r}")
    elif not run.output.strip():
        if not run.error and not run.messages:
            yield Sign("empty", "", False, "", "", "the reply is empty")
    elif run.expected and error == run.error:
        for name, expected, got in wrong_fields(run.output, run.expected) or ():
            message = f"{name or 'reply'}: expected {expected[:120]}, got {got[:120]}"
            yield Sign("wrong answer", name, False, run.output, got, message, (expected[:120],))


def is_outage(run: Run) -> bool:
    """Whether the model's work is missing, for a reason that is not the model's."""
    error = _error_of(run)
    return run.finish_reason == CUT_BY_EXPORT or (error is not None and read_error(error).family == "outage")


def _is_masked(run: Run) -> bool:
    return MASK in run.output or any(MASK in str(turn["tool_calls"]) for turn in run.messages if "tool_calls" in turn)


def _error_of(run: Run) -> str | None:
    """Scripts often catch a provider's exception and log its text where the reply would be."""
    if run.error or run.passed or not (_TOOL_ERROR.match(run.output) or _STATUS_LINE.match(run.output)):
        return run.error
    return run.output if read_error(run.output).family == "outage" else run.error


def _error_sign(message: str, *, in_tool: bool) -> Sign:
    kind = read_error(message)
    mark = kind.pattern.partition(" ")[2] if kind.family == "unknown name" else kind.line
    return Sign(kind.family, kind.pattern, in_tool, message, mark, kind.line, kind.parts)


def _tool_errors(run: Run) -> Iterator[tuple[int, str]]:
    # Where each call of an agent is a run, a tool's result first appears at the end of the next call's history.
    start = min(run.history, len(run.messages))
    while start and run.messages[start - 1].get("role") == "tool":
        start -= 1
    for at, message in enumerate(run.messages[start:], start):
        if message.get("role") == "tool":
            text = text_of(message)
            if message.get("is_error") or _TOOL_ERROR.match(text):
                yield at, text


def _given_text(message: Message) -> str:
    return "" if message.get("role") == "assistant" else text_of(message)
