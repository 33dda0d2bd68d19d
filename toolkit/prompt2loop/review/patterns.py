"""What code can see in one run. A new pattern is one function, and its name in `_PATTERNS`."""

import re
from collections import Counter
from collections.abc import Iterator

from prompt2loop.checks.reading.effects import files_changed_by
from prompt2loop.masking import MASK, find_secrets, mask_secrets
from prompt2loop.records import Run
from prompt2loop.review.findings import Lens, Observation, Proposal
from prompt2loop.review.journey import Journey, ToolUse, ending_of, opening_of
from prompt2loop.runs.errors import read_error
from prompt2loop.runs.symptoms import signs_of

_SHORTEST_REPEATED_REPLY = 40  # "Done." may well be said twice
_INTERNALS = {
    "a stack trace": "Traceback (most recent call last)",
    "a JavaScript placeholder": "[object Object]",
    "a chat template's token": "<|im_end|>",
    "a tool call as text": "<tool_call>",
}
_WAITS = re.compile(r"sleep|wait|poll", re.IGNORECASE)


def observe(run: Run, journey: Journey) -> Iterator[Observation]:
    for pattern in _PATTERNS:
        yield from pattern(run, journey)


def _secrets(run: Run, journey: Journey) -> Iterator[Observation]:
    places = {"a reply": journey.replies, "a tool call": [call.text for call in journey.calls if call.is_own]}
    for place, texts in places.items():
        for text in texts:
            if key := next(iter(find_secrets(text)), None) or re.search(re.escape(MASK), text):
                yield Observation(
                    Lens.SECURITY,
                    f"The model wrote a secret in {place}.",
                    text[max(0, key.start() - 80) : key.end() + 40],
                    0.9,
                    "Revoke the key, and keep keys out of what the model is given.",
                    f"A key stood where {MASK} is.",
                    Proposal("add line", "Never repeat a key, token or password, even one that you were shown."),
                )


def holds_secret(run: Run) -> bool:
    """Whether the model wrote one. An audit's runs have stand-ins for their secrets."""
    own = [str(message) for message in run.messages[run.history :] if message.get("role") == "assistant"]
    return any(MASK in mask_secrets(text) for text in (run.output, *own))


def _repeated_calls(run: Run, journey: Journey) -> Iterator[Observation]:
    """The same call with the same result. After an edit or a pause, asking again is reasonable."""
    last: dict[str, ToolUse] = {}
    repeats: Counter[str] = Counter()
    for position, call in enumerate(journey.calls):
        earlier = last.get(call.key)
        if earlier and call.is_own and earlier.result is not None:
            # Where each step is logged as a run, the run ends before its call has a result.
            is_same = call.result == earlier.result or (call.result is None and earlier is journey.calls[position - 1])
            is_outage = earlier.failed and read_error(earlier.result).family == "outage"
            repeats[call.key] += is_same and not is_outage
        if _WAITS.search(call.tool.name) or (not call.failed and any(files_changed_by(call.tool))):
            last.clear()
        last[call.key] = call
    latest = {call.key: call for call in journey.calls}
    for key, count in (+repeats).most_common():
        call = latest[key]
        if any(each.failed for each in journey.calls if each.key == key):
            yield Observation(
                Lens.TOKENS,
                f"A failed call of `{call.tool.name}` is sent again unchanged.",
                opening_of(call.text),
                0.95,
                "Make the tool's error say what to change, or tell the model not to repeat a failed call.",
                f"Sent {count + 1} times, with the same error.",
                Proposal("add line", "When a tool call fails, read the error and change the call before you retry."),
            )
        else:
            yield Observation(
                Lens.TOKENS,
                f"`{call.tool.name}` is called again for a result that the model already has.",
                opening_of(call.text),
                0.8,
                "Tell the model to reuse results, unless it is meant to wait for a change.",
                f"Sent {count + 1} times, with the same result.",
                Proposal("add line", "Reuse a tool's earlier result when nothing can have changed it."),
            )


def _tool_errors(run: Run, journey: Journey) -> Iterator[Observation]:
    last_success = {c.tool.name: at for at, c in enumerate(journey.calls) if c.result is not None and not c.failed}
    last_own = {call.tool.name: at for at, call in enumerate(journey.calls) if call.is_own}
    for position, call in enumerate(journey.calls):
        name = call.tool.name
        if not call.failed or not call.result or last_own.get(name, -1) < position:
            continue
        if last_success.get(name, -1) > position:
            yield Observation(
                Lens.SURPRISES,
                f"`{name}` fails, and a later call of it succeeds.",
                opening_of(call.result),
                0.9,
                "The model learns this from the error each time. Put the fact in the prompt or the tool's description.",
                read_error(call.result).line,
            )
        elif position == last_own[name]:
            yield Observation(
                Lens.QUALITY,
                f"`{name}` fails, and the run ends with no call of it succeeding after that.",
                opening_of(call.result),
                0.6,
                "See whether the task needed that call, and whether the user was told.",
                read_error(call.result).line,
            )


def _cut_off(run: Run, journey: Journey) -> Iterator[Observation]:
    if any(sign.family == "cut off" for sign in signs_of(run)):
        follow_up = "Raise the limit on the reply's length, or ask for less."
        yield Observation(Lens.QUALITY, "The reply is cut off.", ending_of(run.output), 1.0, follow_up)


def _repeated_replies(run: Run, journey: Journey) -> Iterator[Observation]:
    for text, count in Counter(reply.strip() for reply in journey.replies).most_common():
        if count > 1 and len(text) >= _SHORTEST_REPEATED_REPLY:
            yield Observation(
                Lens.UX,
                "The user is told the same thing again, word for word.",
                opening_of(text),
                0.8,
                "See what the user wanted that the first reply did not give.",
                f"Said {count} times.",
            )


def _internals(run: Run, journey: Journey) -> Iterator[Observation]:
    asked = [passage.text for passage in journey.passages if passage.speaker == "user"]
    for what, mark in _INTERNALS.items():
        shown = next((reply for reply in journey.replies if mark in reply), None)
        if shown and not any(mark in text for text in (run.system, *asked)):
            yield Observation(
                Lens.UX,
                f"The user is shown {what}.",
                opening_of(shown[shown.index(mark) :]),
                0.7,
                "Keep it out of replies, unless their readers are developers.",
                proposal=Proposal("add check", f'Never use the phrase "{mark}".'),
            )


_PATTERNS = (_secrets, _repeated_calls, _tool_errors, _cut_off, _repeated_replies, _internals)
