"""One requirement of a rule, as the grammar reads it."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from prompt2loop.prompts.grammar import polarity
from prompt2loop.prompts.grammar.matching import any_of, blank, closes, find_all, has
from prompt2loop.prompts.grammar.quantities import Quantity
from prompt2loop.prompts.grammar.spelling import LITERAL, Quoted, literals_in, unmask

_RESEMBLES = any_of("would exactly i we sounds? looks? feels? reads? acts? talks? speaks? writes? written it")
_EXAMPLE = r"e\.g\.?|eg|for (?:example|instance)|such as|like|examples?:"
_AFTER_EXAMPLE = (
    r",? (?:and|but) (?:no|at|exactly|in|with|less|fewer|more)\b|, (?:with|using|in|without|at (?:least|most))\b"
)
_SEPARATOR = re.compile(r" ?(?:, ?(?:and |or |nor )?|[|/、]| (?:and/or|and|or|nor) ) ?")


class Mood(StrEnum):
    ORDER = "order"  # an imperative, a "must", or a fragment such as "No emojis"
    STATEMENT = "statement"  # "Replies are in French": a requirement only if its subject is the output
    REASON = "reason"  # what follows "because" or "so that"
    QUESTION = "question"
    PERMISSION = "permission"  # "you may", "is fine", "no need to", "we no longer require"
    PREFERENCE = "preference"  # "prefer", "ideally", "where possible"


@dataclass(frozen=True)
class Clause:
    """Match patterns against `words`. Positions are the same in `words` and `cased`.

    In both, contractions are spelt out ("do not", "can not") and each quotation is one mark, which `LITERAL` matches.
    """

    words: str  # lower case
    cased: str
    quoted: tuple[Quoted, ...]  # every literal of the rule; `literals()` gives those of this clause
    quantities: tuple[Quantity, ...]
    mood: Mood
    subject: str = ""  # "each bullet"; empty for an imperative; carried over to "... and must not ..."
    condition: str = ""  # its own, its sentence's, its lead-in's or its heading's: "if the user is angry"
    exception: str = ""  # "except for code"
    about_input: bool = False  # it speaks of what the model is given, or of the people who write to it
    is_premise: bool = False  # "so ..." follows it, as it does in "links look like spam, so leave them out"
    sentence: int = 0  # which sentence of the rule it belongs to
    joint: str = ""  # what joins it to the clause before: ", and"
    topic: tuple[int, int] = (0, 0)  # the span that says what to write about, where no word is a rule

    @cached_property
    def text(self) -> str:
        return self.restore(self.cased)

    @property
    def span(self) -> tuple[int, int]:
        return 0, len(self.words)

    @property
    def doubt(self) -> str:
        """Why a check of this clause could reject a good reply, or "" if it binds every reply."""
        if self.mood == Mood.PERMISSION:
            return "it permits something and requires nothing"
        if self.about_input:
            return "it is about the input or the user, not the reply"
        if self.condition:
            return f"it holds only under a condition ({self.condition})"
        if self.exception:
            return f"it has an exception ({self.exception})"
        if self.mood == Mood.PREFERENCE:
            return "it is a preference, not a requirement"
        if self.mood in (Mood.REASON, Mood.QUESTION):
            return f"it is a {self.mood}, not a requirement"
        return ""

    @property
    def negated(self) -> bool:
        """Whether the clause as a whole forbids. Where it may do both ("use A, not B"), ask `forbids`."""
        main = re.split(r"[,(]| without | instead of | rather than ", self.words)[0]
        return self.forbids(len(main)) or self.forbids(0)

    def forbids(self, position: int) -> bool:
        """Whether what is named at `position` is ruled out: "never use X", "X is banned", but not "never omit X"."""
        return polarity.forbids(blank(self.words, *self.topic), position, self.quantities)

    def required(self, quantity: Quantity) -> Quantity | None:
        """The bound that must hold once negation is applied, or None if that is no single range."""
        # "At most" and "at least" already say which way the bound goes, whatever else the clause forbids.
        is_settled = has(
            r"at most|at least|max|maximum|minimum|tops|no \w+ than", self.words[quantity.start : quantity.end]
        )
        if is_settled or not self.forbids(quantity.start):
            return quantity
        # "Never under 50 words" sets a minimum. "Do not limit it to 50 words" sets none.
        is_limit = quantity.low is None and not quantity.strict
        return (
            None if is_limit and not has(r"or \w+", self.words[quantity.start : quantity.end]) else quantity.opposite()
        )

    def illustrates(self, position: int) -> bool:
        """Whether `position` lies in an example: after "e.g.", "such as" or "like"."""
        for example in reversed(find_all(_EXAMPLE, self.words[:position])):
            if example[0] != "like" or not closes(_RESEMBLES, self.words[: example.start()]):
                between = self.words[example.end() : position]
                is_over = re.search(_AFTER_EXAMPLE, self.words[example.end() : position + 9])
                return between.count(")") <= between.count("(") and not is_over
        return False

    def literals(self, start: int = 0, end: int | None = None) -> list[Quoted]:
        return literals_in(self.words[start:end], self.quoted)

    def restore(self, masked: str) -> str:
        """Put the quotations back into a piece of `words` or `cased`."""
        return unmask(masked, self.quoted)

    def values(self, start: int, end: int | None = None, *, longest: int = 3) -> list[str]:
        """The list that begins at `start`, quoted or not: `"a", "b" or "c"`, `low / high`, `[x, y]`.

        It ends at the first thing that is no value. A value without quotes has at most `longest` words.
        """
        rest = self.cased[start:end].lstrip(" :-–—=([{")
        if quoted := re.match(rf"{LITERAL}(?:(?:{_SEPARATOR.pattern}| ){LITERAL})*", rest, re.IGNORECASE):
            return [literal.text for literal in literals_in(quoted[0], self.quoted)]
        rest = re.split(r"[;()\]}—–]| - |[.!?](?: |$)", rest)[0]
        values = []
        for item in _SEPARATOR.split(rest):
            if not item.strip() or len(item.split()) > longest:
                break
            values.append(self.literals_or_text(item.strip()))
        return values

    def literals_or_text(self, masked: str) -> str:
        """The text of a value: what is inside the quotation marks if it is one quotation, else the piece itself."""
        return literals_in(masked, self.quoted)[0].text if re.fullmatch(LITERAL, masked) else self.restore(masked)
