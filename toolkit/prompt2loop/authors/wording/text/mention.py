"""A place where a clause names a thing, and what the words around it ask: never, so often, at the end."""

import re
from dataclasses import dataclass

from prompt2loop.prompts.grammar import LITERAL, Clause, Quantity
from prompt2loop.prompts.grammar.matching import any_of, blank, closes, find, find_all, has, is_just, opens
from prompt2loop.prompts.grammar.vocabulary import (
    AFTER_NAME,
    BARS,
    DETERMINER,
    DETERMINERS,
    ENDS,
    MODAL,
    PUTS,
    STARTS,
)

_COMPOSES = any_of("""
    start begin open end reply respond answer wrap enclose surround speak talk shout pad fill decorate pepper structure
    bother format apologi[sz]e
""")
# The thing is one of a list, or follows a preposition, so the verb that governs it stands further back.
_AWAY_FROM_VERB = rf"(?:[,/(:]|\b(?:or|and|nor|like|such as|including|e\.g\.?|i\.e\.?|with|in|as)){DETERMINERS} ?$"
_NEGATED_VERB = r"(?:not|never)(?: ever)?(?: to)?(?= )|(?:avoid|stop|from|without)(?= \w+ing\b)"
_INCLUDES = any_of("""
    includ(?:e|es|ing) contains? add append insert ha(?:ve|s) uses? using mention(?:s|ing)? say put provide give
    features? carr(?:y|ies) name state reference needs? wants requires? with as (?:^|always_)work(?:_in)? weave(?:_in)?
    slip incorporate attach be ask omit forget skip drop leave_(?:out|off) without
""")
IS_REQUIRED = r"(?:is|are) (?:\w+ly |always )?(?:required|mandatory|compulsory|obligatory|non-?negotiable|a must)"
_APPEARS = (
    rf"(?:\([^()]*\) )?(?:\w+ )?(?:{IS_REQUIRED}|appears?|shows up|goes|(?:is|are) (?:included|present|in (?:it|your))"
    rf"|{MODAL} (?:always )?(?:appear|occur|show up|feature"
    r"|be (?:included|present|used|mentioned|there|[io]n(?! \w*case))))"
)
_EDGE_VERB = (
    rf"(?:(?P<start>{STARTS})|(?P<end>{ENDS}))(?: [^ ,;:]+){{0,6}}? "
    r"(?:with|by (?:saying|writing|asking)|(?<=ed )by|on|in(?= an? ))"
)
_EDGE_WORD = r"(?:(?P<start>leading|prepend)|(?P<end>trailing|final|closing|append))(?: the \w+| an?)?(?= $)"
_EDGE_NOUN = (
    r"(?:(?:at|to|on|onto|as) the |^|(?<=the )|(?<=your ))(?:very )?"
    r"(?:(?P<start>start|beginning|(?:top|front)(?! \d| (?:three|five|ten|page|door)\b)"
    r"|(?:first|opening) (?:words?|token|thing|characters?))"
    r"|(?P<end>end|bottom|(?:last|final|closing) (?:words?|token|thing|characters?)))(?! users?| with)"
)
TIMES = r"(?:\w+ )?(?:times?|occurrences?|instances?)"


@dataclass(frozen=True)
class Naming:
    clause: Clause
    start: int
    end: int

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def words(self) -> str:
        return self.clause.words[self.start : self.end]

    @property
    def before(self) -> str:
        return self.clause.words[: self.start]

    @property
    def after(self) -> str:
        return self.clause.words[self.end :]

    @property
    def is_forbidden(self) -> bool:
        return self.clause.forbids(self.start)

    @property
    def is_example(self) -> bool:
        return self.clause.illustrates(self.start)

    @property
    def is_topic(self) -> bool:
        return self.clause.topic[0] <= self.start < self.clause.topic[1]

    @property
    def is_whole_name(self) -> bool:
        """False where the next word makes it the name of something else or of a few: "link text", "links to rivals"."""
        return self.words.endswith("-free") or not re.match(r" ?[a-z]", self.after) or opens(AFTER_NAME, self.after)

    @property
    def is_put_in_reply(self) -> bool:
        """Whether its verb puts it in the reply, as "share links" does and "click links" does not."""
        if not re.search(_AWAY_FROM_VERB, self.before[-100:]):
            opens_clause = is_just(rf"(?:{DETERMINER}\b ?)*", self.before)
            asks = "|ask(?:ing)?" if has("questions?", self.words) else ""
            return opens_clause or self.follows(rf"(?:{PUTS}|{BARS}{asks}){DETERMINERS}")
        negations = find_all(_NEGATED_VERB, self.before)
        return not negations or opens(rf"in|as|{PUTS}|{_COMPOSES}\w*", self.before[negations[-1].end() :])

    @property
    def is_asked_for(self) -> bool:
        is_included = self.follows(rf"{_INCLUDES}:?{DETERMINERS}(?: {LITERAL}(?:-style)?)?")
        return is_included or self.precedes(_APPEARS)

    @property
    def edge(self) -> str:
        """Either "start" or "end" if the clause puts the thing there, else nothing."""
        verbs = find_all(_EDGE_VERB, self.before)
        if verbs and len(re.split(",| or ", self.before[verbs[-1].end() :])[0].split()) <= 6:
            return verbs[-1].lastgroup or ""
        words = blank(self.clause.words, *self.clause.topic)  # "a poem about the end of summer" names no place
        before, after = words[: self.start], words[self.end :]
        named = find(_EDGE_WORD, before) or find(_EDGE_NOUN, before) or find(_EDGE_NOUN, after[:40])
        return (named.lastgroup or "") if named else ""

    @property
    def quantity(self) -> Quantity | None:
        """The count that belongs to it: "two emoji", "emoji at most twice", "limit emoji to 2"."""
        counts = [each for each in self.clause.quantities if not self.clause.illustrates(each.start)]
        leading = [each for each in counts if self._is_noun_of(each)]
        following = [each for each in counts if each.start >= self.end and self._is_counted_by(each)]
        around = [each for each in counts if each.start < self.start and self.end < each.end and not each.noun]
        return next(iter(leading or following or around), None)

    def follows(self, pattern: str) -> bool:
        return closes(pattern, self.before)

    def precedes(self, pattern: str) -> bool:
        return opens(pattern, self.after)

    def through(self, start: int, end: int) -> "Naming":
        """The mention, widened to cover that span too."""
        return Naming(self.clause, min(self.start, start), max(self.end, end))

    def _is_noun_of(self, quantity: Quantity) -> bool:
        is_beside = quantity.start <= self.start and not self.clause.words[quantity.end : self.start].strip(" -")
        return is_beside and bool(quantity.noun) and not opens(TIMES, quantity.noun)

    def _is_counted_by(self, quantity: Quantity) -> bool:
        between = self.clause.words[self.end : quantity.start]
        if opens(TIMES, quantity.noun):
            return len(between.split()) <= 12
        if opens("of (?:them|these|those)", self.clause.words[quantity.end :]):
            return not quantity.noun and len(between.split()) <= 6
        if quantity.noun and not opens("such", quantity.noun):
            return False
        is_measured = self.follows(r"(?:number|count|frequency) of(?: \w+){0,2}")
        return is_measured or (not quantity.plain and is_just(r"(?:to|at|:|are|is|,|\()? ?(?:to|but)?", between))


def mentions(pattern: str, clause: Clause) -> list[Naming]:
    return [Naming(clause, *match.span()) for match in find_all(pattern, clause.words)]
