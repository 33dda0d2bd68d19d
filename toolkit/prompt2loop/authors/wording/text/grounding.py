"""Read rules that tie the reply to the input."""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.authors.wording.text.constraint import Constraint
from prompt2loop.authors.wording.text.mention import mentions
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.checks.builtin import grounding
from prompt2loop.prompts.grammar import Clause
from prompt2loop.prompts.grammar.matching import any_of, either, has

_WHOSE = any_of("the your their that this provided given supplied original retrieved attached source user's customer's")
_SOURCE = rf"(?:{_WHOSE} )*" + any_of("""
    inputs? sources? text documents? docs context transcripts? articles? passages? e-?mails? messages? notes? data
    tickets? materials? reports? excerpts? originals? results reviews? notices? letters? records? memos? contracts?
    filings? tables? conversation question what_you_(?:were|are)_given
""")
_VERBATIM = r"verbatim|word[- ](?:for|by)[- ]word"
_TAKEN = r"be|comes?|taken|copied|drawn|pulled|quoted?|exactly|directly|straight|text|only [a-z ]{1,30}"
_APPEARS = any_of("appears? occurs? found present exists? be are is stated given mentioned listed provided")
_FROM_SOURCE = rf"(?:(?:{_TAKEN}|{_VERBATIM}) from|{_APPEARS}(?: (?:{_VERBATIM}|\w+ly|somewhere))* in|match) {_SOURCE}"
_NOT_IN_SOURCE = rf"(?:(?:not|never)(?: \w+){{0,3}} (?:in|from)|(?:absent|missing) from) {_SOURCE}"
_NUMBERS = r"(?<!phone )(?<!order )(?<!page )(?:numbers?|figures?|statistics|stats|amounts?|numeric values?)(?! of)"
_QUOTES = r"quot(?:es?|ations?|ed (?:text|passages?))"
_REQUEST = "(?:request|question|prompt|query)s?"
_REPEATS = (
    rf"(?:repl?eat|restate|echo|copy|parrot)(?:ing)?(?: back)? (?:[\w']+,? ){{0,4}}?(?:{_REQUEST}|(?:sentence|text"
    r"|line|message|instruction)s?)"
)
_UNCHANGED = rf"{_VERBATIM}|exact\w*|(?:without|not|don't) (?:\w+ )?chang\w+|as (?:it )?is|above|below"


def read_grounding(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    words = clause.words
    if setting.is_for_agent or has(r"(?:calculat|comput|deriv|round)\w*|sum", words):
        return
    is_tied = _is_tied(clause)
    is_exact = has(rf"{_VERBATIM}|exact (?:quot|word)\w*", words) and not clause.negated
    is_honest = any(verb.is_forbidden for verb in mentions(r"invent\w*|mak(?:e|ing) up|fabricat\w+", clause))
    source = either(_FROM_SOURCE, _NOT_IN_SOURCE, _VERBATIM)
    if has(_QUOTES, words) and (is_tied or is_honest or is_exact):
        said, explains = "only quotations from the input", either(_QUOTES, source)
        yield Constraint(grounding.quotes_from_input, {}, said, clause.span, whole=setting.is_short, explains=explains)
    if is_tied and has(_NUMBERS, words):  # "don't invent numbers" is not enough, since one may be worked out
        said, explains = "only numbers from the input", either(_NUMBERS, source)
        yield Constraint(grounding.numbers_from_input, {}, said, clause.span, explains=explains)


def _is_tied(clause: Clause) -> bool:
    """Whether the clause says "must come from the input" or "never use what is not in the input"."""
    if absent := mentions(_NOT_IN_SOURCE, clause):
        return has("not|never|no|avoid", absent[0].before)
    return any(not source.is_forbidden for source in mentions(_FROM_SOURCE, clause))


def read_repetition(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for verb in mentions(_REPEATS, clause)[:1]:
        if not (verb.is_forbidden or verb.follows("(?:before|after)(?: you)?")):
            yield from _read_order_to_repeat(clause, setting)


def _read_order_to_repeat(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    rules = [rule for rule, _ in setting.parsed if re.search("(?i)repeat|chang", rule.text)]
    about_it = " ".join(rule.text.lower() for rule in (setting.rule_of(clause), *rules))
    if has(_UNCHANGED, about_it) and has("first|before|begin|beginning|start|then", about_it):
        request = _request_in_prompt(clause, setting)
        arguments: dict[str, Any] = {"request": request} if request else {}
        arguments |= {"bare": True} if has("characters", about_it) else {}
        description = "opens with the request, word for word"
        yield Constraint(grounding.repeats_request, arguments, description, clause.span, asks=True, whole=False)


def _request_in_prompt(clause: Clause, setting: Surroundings) -> str:
    """The request, where it stands in the prompt itself, above or below the order to repeat it."""
    if has("user|customer|their", clause.words) or setting.has_parts:
        return ""
    order, rules = setting.rule_of(clause), [rule for rule, _ in setting.parsed]
    above = [rule for rule in rules if rule.line < order.line]
    below = [rule for rule in rules if rule.line > order.line and "repeat" not in rule.text.lower()]
    earlier = [rule for rule in rules if rule.start < order.start]
    if has("first line", clause.words):
        above = [rule for rule in above if rule.line == rules[0].line]
    chosen = below if has("below|following", clause.words) and below else above or below or earlier
    return " ".join(rule.text for rule in chosen)
