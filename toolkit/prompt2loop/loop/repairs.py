"""Fix in code what has exactly one meaning. A repair stands only if the checker then finds less to object to."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from prompt2loop.loop.deadline import finish
from prompt2loop.loop.embedded import drop_trailing_commas, is_json, sole_json_span
from prompt2loop.loop.values import repair_values
from prompt2loop.loop.verdicts import MeteredCheck, as_verdict
from prompt2loop.records import Verdict

_REASONING_TAG = re.compile(r"<(/?)(think|thinking|thought|reasoning|scratchpad)>", re.IGNORECASE)
_TAG_IN_A_SENTENCE = re.compile(r""" </\w+>(?: [a-z]|[.,])|([`'"])</\w+>\1""")
_OPENING_FENCE = re.compile(r"(`{3,}|~{3,})[ \t]*[\w+#.-]{0,30}[ \t]*\r?\n")
_FENCE_BEFORE = re.compile(r"```\w{0,30}\s*+\Z")
_WRAPPER_WORDS = re.compile(r"fence|code block|```|<(?:think|thought|reasoning|scratchpad)", re.IGNORECASE)
# How a user's own checker says that it could not parse JSON: in its words, or in those of the json module.
_WANTS_JSON = re.compile(r"json|Expecting (?:value|property name|')|Extra data|trailing comma", re.IGNORECASE)


class Repaired(NamedTuple):
    output: str
    verdict: Verdict
    repairs: tuple[str, ...]


def repair(text: str, check: Callable[[str], Any]) -> Repaired:
    """Check a text and, if it fails, repair what can be. A text that passes is never touched."""

    async def verdict_of(output: Any) -> Verdict:
        return as_verdict(check(output))

    return finish(check_and_repair(text, verdict_of))


async def check_and_repair(text: str, check: MeteredCheck) -> Repaired:
    best = Repaired(text, await check(text), ())
    if best.verdict.passed:
        return best
    for output, repairs in _unwrap(text, best.verdict):
        verdict = await check(output)
        if _is_better(verdict, best.verdict):
            best = Repaired(output, verdict, repairs)
        if verdict.passed:
            return best
    output, repairs = repair_values(best.output, _schemas(best.verdict))
    if repairs and _is_better(verdict := await check(output), best.verdict):
        return Repaired(output, verdict, best.repairs + repairs)
    return best


def _unwrap(text: str, verdict: Verdict) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The text with one more layer taken off each time, and the names of the repairs so far."""
    repairs: tuple[str, ...] = ()
    if is_json(text) or (answer := _after_reasoning(text)) is None:
        return
    if answer != text:
        text, repairs = answer, ("reasoning block",)
        yield text, repairs
    span = sole_json_span(text, _schemas(verdict))
    before, value, after = (text[: span[0]], text[span[0] : span[1]], text[span[1] :]) if span else ("", "", "")
    if (mended := drop_trailing_commas(value)) != value:
        text, repairs = before + mended + after, (*repairs, "trailing comma")
        yield text, repairs
    if (inside := _inside_fence(text)) is not None:
        text, repairs = inside, (*repairs, "code fence")
        yield text, repairs
    if mended and mended != text.strip() and _wants_json(verdict, mended, text):
        yield mended, (*repairs, "text around JSON")
        if (fence := _FENCE_BEFORE.search(before)) and after.lstrip().startswith("```"):  # a rule may ask for it
            yield f"{fence[0]}{mended}\n```", (*repairs, "text around JSON")


def _wants_json(verdict: Verdict, value: str, text: str) -> bool:
    """Cutting prose down to the JSON in it would pass a limit on words, so something must show that JSON is wanted."""
    if any(violation.check for violation in verdict.violations):
        return bool(_schemas(verdict))
    # A user's own function says what it likes.
    is_mostly_object = value.startswith("{") and 2 * len(value) > len(text)
    return bool(is_mostly_object or _schemas(verdict) or _WANTS_JSON.search(verdict.feedback))


def _after_reasoning(text: str) -> str | None:
    """The text after a leading block of reasoning, or None if there is reasoning and no answer."""
    tags = list(_REASONING_TAG.finditer(text))
    if not tags:
        return text
    first = tags[0]
    is_opened = not first[1]
    if is_opened and text[: first.start()].strip():
        return text
    closing = next((tag for tag in tags if tag[1] and tag[2].lower() == first[2].lower()), None)
    if closing is None:
        return None
    # Some chat templates put the opening tag in the prompt. But a lone closing tag may also be quoted in the answer.
    if not is_opened and _TAG_IN_A_SENTENCE.match(text, max(0, closing.start() - 1)):
        return text
    if not is_opened and (span := sole_json_span(text, [])) and span[0] < closing.start() < span[1]:
        return text
    return text[closing.end() :].strip() or None


def _inside_fence(text: str) -> str | None:
    text = text.strip()
    opening = _OPENING_FENCE.match(text)
    if opening is None or not text.endswith(opening[1]):
        return None
    inside = text[opening.end() : -len(opening[1])]
    if any(line.lstrip().startswith(opening[1]) for line in inside.splitlines()):  # two blocks are two candidates
        return None
    return inside.strip("\r\n").rstrip() or None


def _schemas(verdict: Verdict) -> list[Mapping[str, Any]]:
    """A checker shows its JSON Schema only on its violations. An empty one means any JSON."""
    by_identity = {id(found.schema): found.schema for found in verdict.violations if found.schema is not None}
    return list(by_identity.values())


def _is_better(new: Verdict, old: Verdict) -> bool:
    """Whether a complaint is gone. There may be more of them, since a reply that parses at last shows its faults."""
    now, before = _complaints(new), _complaints(old)
    if any(_WRAPPER_WORDS.search(wanted) for _, _, wanted in now - before):  # a rule asks for what was taken off
        return False
    return bool(before - now)


def _complaints(verdict: Verdict) -> set[tuple[str, str, str]]:
    return {(found.check, found.where, found.expected or found.got) for found in verdict.violations}
