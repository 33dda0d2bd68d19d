"""A clause as the readers of this folder see it, and what they hand back."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from prompt2loop.authors.wording.actions.names import NameList, Sort, find_names
from prompt2loop.authors.wording.actions.reach import rules_out
from prompt2loop.authors.wording.actions.topic import Topic
from prompt2loop.prompts.grammar import LITERAL, Clause, Mood, Quantity
from prompt2loop.records import Span

_INSISTS = r"every|each|all|always|needs?|requires?|required|mandatory|only|your"


@dataclass(frozen=True)
class Demand:
    """A check that a clause asks for, unless the words around `span` turn out to narrow it."""

    test: Callable[..., Any] | str  # a built-in check, or the name of one that `arguments` says in expressions
    description: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    span: Span | None = None  # None if the reader has accounted for the whole clause
    allow: str = ""  # words that may stand around `span` without narrowing it
    scope: str = ""  # a pattern for a condition that the check itself tests
    covers_exception: bool = False
    whole: bool = True
    sort: Sort = ""  # what it judges


@dataclass(frozen=True)
class Wording:
    """Patterns match whole words in any case, whether or not parts of them are in quotes: "bare `except:`"."""

    clause: Clause
    rule: Sequence[Clause]  # this clause and its siblings
    topic: Topic

    @property
    def words(self) -> str:
        return self.clause.words

    @cached_property
    def names(self) -> list[NameList]:
        return find_names(self.clause, self.topic)

    @cached_property
    def rule_text(self) -> str:
        return "; ".join(clause.text for clause in self.rule)

    @cached_property
    def _opened(self) -> tuple[str, list[int]]:
        """The clause with each literal's text in its place, and for each character its position in `words`."""
        pieces = re.split(f"({LITERAL})", self.clause.cased)
        places: list[int] = []
        text, position = "", 0
        for index, piece in enumerate(pieces):
            shown = self.clause.literals_or_text(piece)[:60] if index % 2 else piece
            places += [position] * len(shown) if index % 2 else range(position, position + len(piece))
            text, position = text + shown, position + len(piece)
        return text, places

    @property
    def demands(self) -> bool:
        """Whether the clause orders, or says what code is like in a way that amounts to an order."""
        return self.clause.mood != Mood.STATEMENT or bool(self.says(_INSISTS)) or self.rules_out(0)

    def named(self, sort: Sort) -> list[NameList]:
        return [names for names in self.names if names.sort == sort]

    def rules_out(self, position: int) -> bool:
        return rules_out(self.clause, position)

    def spans(self, pattern: str) -> Iterator[Span]:
        text, places = self._opened
        for match in _compiled(pattern).finditer(text):
            yield places[match.start()], places[match.end() - 1] + 1

    def says(self, pattern: str) -> Span | None:
        return next(self.spans(pattern), None)

    def bans(self, pattern: str) -> Span | None:
        return next((span for span in self.spans(pattern) if self.rules_out(span[0])), None)

    def wants(self, pattern: str) -> Span | None:
        return next((span for span in self.spans(pattern) if not self.rules_out(span[0])), None)

    def rule_says(self, pattern: str) -> bool:
        return bool(_compiled(pattern).search(self.rule_text))

    def most(self, quantity: Quantity) -> int | None:
        """The upper limit that a number sets, if it sets one firmly."""
        bound = self.clause.required(quantity)
        return bound.counts[1] if bound and not bound.approximate else None

    def written(self, span: Span) -> str:
        return self.clause.restore(self.clause.cased[span[0] : span[1]])


Reader = Callable[[Wording], Iterator[Demand]]


@lru_cache(maxsize=512)  # there are more patterns in the compiler than `re` keeps
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])", re.IGNORECASE)


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def given(**arguments: Any) -> dict[str, Any]:
    """The arguments that have a value, so that a check's line in the source shows no defaults."""
    return {name: value for name, value in arguments.items() if value}
