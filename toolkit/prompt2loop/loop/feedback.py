"""Every word that a loop itself says to a model. Recordings are keyed by request, so a change here outdates them."""

from collections.abc import Iterable, Sequence

from prompt2loop.checks.reading.calls import NOT_RUN
from prompt2loop.records import Attempt, Message, Verdict

_MOST_VIOLATIONS = 20
_LONGEST_MESSAGE = 2400  # room for a test run's output, which arrives already cut to about 2,000 characters
_LONGEST_REPLAY = 8000


def restate(original: Sequence[Message], attempts: Sequence[Attempt]) -> tuple[list[Message], str]:
    """The original messages with each rule broken so far after the input, and what that adds."""
    broken: dict[str, str] = {}  # by message, so that a rule which the prompt says twice is restated once
    for violation in (each for attempt in attempts for each in attempt.verdict.violations):
        broken.setdefault(violation.message, violation.rule or violation.message)
    # A small model echoes or discusses a longer introduction, and takes bare sentences for a part of the input.
    told = "\n- ".join(["Rules:", *_capped(broken.values())])
    *earlier, last = original
    if last["role"] != "user":
        return [*original, {"role": "user", "content": told}], told
    content = last.get("content") or ""
    longer = f"{content}\n\n{told}" if isinstance(content, str) else [*content, {"type": "text", "text": told}]
    return [*earlier, {**last, "content": longer}], told


def reply_to(original: Sequence[Message], attempt: Attempt, turn: Message) -> tuple[list[Message], str]:
    """The original messages, the bad output and its violations; and those violations."""
    if attempt.tool_calls:  # providers reject a call that has no result
        told = describe_rejected_call(attempt.verdict)
        results = [{"role": "tool", "tool_call_id": call.get("id"), "content": told} for call in attempt.tool_calls]
        return [*original, turn, *results], told
    said = clip_middle(attempt.output, _LONGEST_REPLAY) if attempt.output.strip() else "(empty)"
    lines = _capped(violation.message for violation in attempt.verdict.violations)
    told = "\n".join(["Fix these errors and reply again in full:", *lines])
    return [*original, {"role": "assistant", "content": said}, {"role": "user", "content": told}], told


def describe_rejected_call(verdict: Verdict) -> str:
    return NOT_RUN + "\n".join(_capped(violation.message for violation in verdict.violations))


def clip_middle(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"


def _capped(lines: Iterable[str]) -> list[str]:
    unique = list(dict.fromkeys(lines))
    shown = [clip_middle(line, _LONGEST_MESSAGE) for line in unique[:_MOST_VIOLATIONS]]
    return shown if len(unique) == len(shown) else [*shown, f"and {len(unique) - len(shown):,} more"]
