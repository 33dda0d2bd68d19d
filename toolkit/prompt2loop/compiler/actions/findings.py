"""What the readers of this folder hand back for a clause."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from prompt2loop.compiler.actions.reach import Span, rules_out
from prompt2loop.compiler.grammar import LITERAL, Clause


@dataclass(frozen=True)
class Finding:
    """A check that a clause asks for, unless the words around `span` turn out to narrow it."""

    function: Callable[..., Any]
    description: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    span: Span | None = None  # None if the reader has accounted for the whole clause
    allow: str = ""  # words that may stand around `span` without narrowing it
    scope: str = ""  # a pattern for a condition that the check itself tests
    covers_exception: bool = False
    whole: bool = True


def find_phrases(clause: Clause, pattern: str) -> Iterator[Span]:
    """Where a pattern occurs in the clause, whether or not parts of it are in quotes: "bare `except:`"."""
    opened, places = _opened(clause)
    for match in re.finditer(rf"(?<![\w-])(?:{pattern})(?![\w-])", opened, re.IGNORECASE):
        yield places[match.start()], places[match.end() - 1] + 1


def _opened(clause: Clause) -> tuple[str, list[int]]:
    """The clause with each short literal's text in its place, and for each character its position in `words`."""
    if not re.search(LITERAL, clause.cased):
        return clause.cased, list(range(len(clause.cased)))
    pieces = [clause.literals_or_text(each)[:60] if re.match(LITERAL, each) else each for each in clause.cased]
    return "".join(pieces), [index for index, piece in enumerate(pieces) for _ in piece]


def says(clause: Clause, pattern: str) -> Span | None:
    return next(find_phrases(clause, pattern), None)


def banned(clause: Clause, pattern: str) -> Span | None:
    """Where the clause rules out something that matches the pattern."""
    return next((span for span in find_phrases(clause, pattern) if rules_out(clause, span[0])), None)


def wanted(clause: Clause, pattern: str) -> Span | None:
    """Where the clause names something that matches the pattern, and does not rule it out."""
    return next((span for span in find_phrases(clause, pattern) if not rules_out(clause, span[0])), None)


def listed(names: list[str], joint: str = "or") -> str:
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
