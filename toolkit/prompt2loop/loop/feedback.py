"""Every word that a loop itself says to a model. Recordings are keyed by request, so a change here outdates them."""

from collections.abc import Sequence

from prompt2loop.records import Attempt, Message, Verdict

_MOST_VIOLATIONS = 20
_LONGEST_MESSAGE = 2400  # room for a test run's output, which arrives already cut to about 2,000 characters
_LONGEST_REPLAY = 8000


def next_request(way: str, messages: Sequence[Message], attempts: Sequence[Attempt]) -> tuple[list[Message], str]:
    """The messages after a failed attempt, and the feedback in them. They build on the original messages each time."""
    if way == "reply":
        feedback = describe_violations(attempts[-1].verdict)
        return [*messages, *_replay(attempts[-1], feedback)], feedback
    if way == "restate":
        feedback = _restate(attempts)
        return _after_input(messages, feedback), feedback
    return list(messages), ""


def describe_violations(verdict: Verdict) -> str:
    lines = _capped([violation.message for violation in verdict.violations])
    return "\n".join(["Fix these errors and reply again in full:", *lines])


def describe_rejected_call(verdict: Verdict) -> str:
    return "\n".join(["Not run:", *_capped([violation.message for violation in verdict.violations])])


def clip_middle(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"


def _restate(attempts: Sequence[Attempt]) -> str:
    broken: dict[str, str] = {}  # by message, so that a rule which the prompt says twice is restated once
    for attempt in attempts:
        for violation in attempt.verdict.violations:
            broken.setdefault(violation.message, violation.rule or violation.message)
    # A small model echoes or discusses a longer introduction, and takes bare sentences for a part of the input.
    return "\n- ".join(["Rules:", *_capped(list(broken.values()))])


def _replay(attempt: Attempt, feedback: str) -> list[Message]:
    text = clip_middle(attempt.output, _LONGEST_REPLAY)
    if not attempt.tool_calls:
        # Some providers reject an empty assistant message.
        said = text if text.strip() else "(empty)"
        return [{"role": "assistant", "content": said}, {"role": "user", "content": feedback}]
    # Providers reject a tool call that has no result.
    results = [{"role": "tool", "tool_call_id": call.get("id"), "content": "Not run."} for call in attempt.tool_calls]
    results[-1]["content"] = f"Not run. {feedback}"
    return [{"role": "assistant", "content": text or None, "tool_calls": list(attempt.tool_calls)}, *results]


def _after_input(messages: Sequence[Message], text: str) -> list[Message]:
    *earlier, last = messages
    if last["role"] != "user":
        return [*messages, {"role": "user", "content": text}]
    content = last.get("content") or ""
    longer = f"{content}\n\n{text}" if isinstance(content, str) else [*content, {"type": "text", "text": text}]
    return [*earlier, {**last, "content": longer}]


def _capped(lines: Sequence[str]) -> list[str]:
    unique = list(dict.fromkeys(lines))
    shown = [clip_middle(line, _LONGEST_MESSAGE) for line in unique[:_MOST_VIOLATIONS]]
    return shown if len(unique) == len(shown) else [*shown, f"and {len(unique) - len(shown):,} more"]
