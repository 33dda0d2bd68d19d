"""Put a name in the place of a pronoun: "pandas is slow, so do not import it" says "do not import pandas"."""

import re
from dataclasses import replace

from prompt2loop.compiler.grammar import Clause, parse_text

_PRONOUN = re.compile(
    r"(?:(?:please|so|just|you|must|should|may|can|do|not|never|ever|even|try|to|always|stop|avoid) )+"
    r"[a-z-]+(?: or [a-z-]+)? (?:from )?(?P<pronoun>it|them|those|these|either|one)(?![\w'])"
)
_NOT_A_THING = re.compile(r"(?:it|they|we|i|you|this|that|there)\b|(?:the|our|your) \w+$")


def resolve_pronoun(clause: Clause, earlier: Clause | None) -> Clause:
    match = _PRONOUN.match(clause.words)
    if not match or earlier is None or not (thing := _antecedent(earlier)):
        return clause
    start, end = match.span("pronoun")
    resolved = parse_text(f"{clause.restore(clause.cased[:start])}{thing}{clause.restore(clause.cased[end:])}")
    if len(resolved) != 1:
        return clause
    return replace(resolved[0], condition=clause.condition, exception=clause.exception, mood=clause.mood)


def _antecedent(earlier: Clause) -> str:
    start = earlier.words.find(earlier.subject)
    if earlier.subject and start >= 0 and not _NOT_A_THING.match(earlier.subject):
        return earlier.restore(earlier.cased[start : start + len(earlier.subject)])
    if dotted := re.match(r"\w+[._][\w.]*\w(?:\(\))?", earlier.cased):
        return dotted[0]
    literals = earlier.literals()
    return literals[0].raw if len(literals) == 1 else ""
