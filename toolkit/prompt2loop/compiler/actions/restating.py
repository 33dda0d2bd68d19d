"""Restate clauses so that each stands alone: "pandas is slow: do not import it" says "do not import pandas"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from prompt2loop.compiler.actions.names import find_names
from prompt2loop.compiler.actions.topic import Topic
from prompt2loop.compiler.grammar import Clause, Mood, parse_text

_NEW_ORDER = re.compile(r"(?::|, but) (?=(?:do not|never|always|use|query|put) )")
_PRONOUN = re.compile(
    r"(?:(?:please|so|just|you|your|the|code|must|should|may|can|do|not|never|ever|even|try|to|always|stop|avoid) )+"
    r"[a-z-]+(?: or [a-z-]+)? (?:from )?(?P<pronoun>it|them|those|these|either|one)(?![\w'])"
)
_NO_THING = re.compile(r"(?:it|they|we|i|you|this|that|there)\b|(?:the|our|your) \w+$")
_OBLIGATION = re.compile(r"\b(?:can not|must|needs?|forbidden|banned|not allowed)\b")


def restate(clauses: Sequence[Clause], earlier: Clause | None, topic: Topic) -> list[Clause]:
    """`earlier` is the clause before these on their line, if there is one."""
    restated: list[Clause] = []
    for clause in (part for whole in clauses for part in _parts(whole)):
        # What follows "so" may be the rule itself: "we type-check, so every function needs hints".
        if clause.mood == Mood.REASON and _OBLIGATION.search(clause.words):
            clause = replace(clause, mood=Mood.ORDER)
        restated.append(_without_pronoun(clause, restated[-1] if restated else earlier, topic))
    return restated


def _parts(clause: Clause) -> Iterator[Clause]:
    joint = _NEW_ORDER.search(clause.words)
    if not joint or clause.mood not in (Mood.STATEMENT, Mood.PERMISSION) or clause.condition:
        yield clause
        return
    for masked in (clause.cased[: joint.start()], clause.cased[joint.end() :]):
        yield from (replace(part, exception=clause.exception) for part in parse_text(clause.restore(masked)))


def _without_pronoun(clause: Clause, earlier: Clause | None, topic: Topic) -> Clause:
    match = _PRONOUN.match(clause.words)
    if not match or earlier is None or not (thing := _antecedent(earlier, topic)):
        return clause
    start, end = match.span("pronoun")
    resolved = parse_text(clause.restore(clause.cased[:start]) + thing + clause.restore(clause.cased[end:]))
    if len(resolved) != 1:
        return clause
    return replace(resolved[0], condition=clause.condition, exception=clause.exception, mood=clause.mood)


def _antecedent(earlier: Clause, topic: Topic) -> str:
    named = find_names(earlier, topic)
    if len(named) == 1 and not named[0].noun:
        return earlier.restore(earlier.cased[slice(*named[0].span)])
    start = earlier.words.find(earlier.subject)
    if earlier.subject and start >= 0 and not _NO_THING.match(earlier.subject):
        return earlier.restore(earlier.cased[start : start + len(earlier.subject)])
    literals = earlier.literals()
    return literals[0].raw if len(literals) == 1 else ""
