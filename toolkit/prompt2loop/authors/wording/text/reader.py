"""Run every reader over every clause, then keep the constraints that bind every reply."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from prompt2loop.authors.wording.emitting import check_of
from prompt2loop.authors.wording.text import formatting, grounding, lengths, phrases, sections, things
from prompt2loop.authors.wording.text.answers import read_answers
from prompt2loop.authors.wording.text.constraint import Constraint
from prompt2loop.authors.wording.text.coverage import is_aside, is_covered
from prompt2loop.authors.wording.text.doubts import doubt_about
from prompt2loop.authors.wording.text.languages import read_language
from prompt2loop.authors.wording.text.letter_case import read_letter_case
from prompt2loop.authors.wording.text.sections import read_dividers
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.checks.reading.prose import UNSPACED_SCRIPTS
from prompt2loop.prompts.grammar import Clause, Mood, Parsed
from prompt2loop.records import CheckSpec, Declined, Rule

# Narrowest first: words that one reader has accounted for are closed to the readers after it.
_READERS: list[Callable[[Clause, Surroundings], Iterator[Constraint]]] = [
    grounding.read_repetition,
    grounding.read_grounding,
    sections.read_numbered_sections,
    formatting.read_dates,
    read_answers,
    sections.read_sections,
    formatting.read_wrapping,
    read_language,
    read_dividers,
    lengths.read_lengths,
    formatting.read_title,
    formatting.read_postscript,
    formatting.read_highlights,
    formatting.read_citing,
    things.read_things,
    read_letter_case,
    formatting.read_markdown,
    phrases.read_letters,
    phrases.read_phrases,
]


def read_text_rules(parsed: Parsed) -> Iterator[CheckSpec | Declined]:
    # Copies, since equal sentences share one parse and `Surroundings` tells clauses apart by identity.
    parsed = [(rule, [replace(each) for each in found]) for rule, found in parsed]
    setting = Surroundings(parsed)
    for rule, clauses in parsed:
        yield from _read_rule(rule, clauses, setting)


def _read_rule(rule: Rule, clauses: Sequence[Clause], setting: Surroundings) -> Iterator[CheckSpec | Declined]:
    kept: dict[str, Constraint] = {}
    doubts: list[str] = []
    whole = True
    for clause in clauses:
        judged = [(found, doubt_about(found, clause, setting)) for found in _read_clause(clause, setting)]
        firm = [found for found, doubt in judged if not doubt]
        for found in firm:
            kept.setdefault(repr((found.function, found.arguments, found.scope)), found)
        if firm or not is_aside(clause, clauses):
            doubts += [doubt for _, doubt in judged if doubt]
            whole = whole and is_covered(clause, firm)
    for found in kept.values():
        test, arguments = found.function or found.name, found.arguments | found.scope.arguments
        yield check_of(rule, test, arguments, found.description + found.scope.description, whole, found.name)
    if reason := next(iter(doubts), "") or (not kept and next(filter(None, map(_why_unread, clauses)), "")):
        yield Declined(rule.id, reason)


def _read_clause(clause: Clause, setting: Surroundings) -> list[Constraint]:
    found: list[Constraint] = []
    for read in () if re.search(f"[{UNSPACED_SCRIPTS}]", clause.words) else _READERS:  # no negation would be seen
        taken = [each.span for each in found]
        found += [new for new in read(clause, setting) if not any(start < new.span[1] <= end for start, end in taken)]
    return found


def _why_unread(clause: Clause) -> str:
    """An order that names something countable, and from which every reader backed off."""
    if clause.mood != Mood.ORDER:
        return ""
    if count := lengths.first_count(clause):
        return clause.doubt or f'it is not clear that "{count}" bounds the reply'
    if thing := things.first_banned(clause):
        return clause.doubt or f'it is not clear that it keeps "{thing}" out of the reply'
    banned = [each for each in phrases.quoted_bans(clause) if not each.startswith("`")]
    return (clause.doubt or f"it is not clear that it bans the words {banned[0][:40]} themselves") if banned else ""
