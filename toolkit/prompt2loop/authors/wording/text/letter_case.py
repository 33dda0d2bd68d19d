"""Read rules about upper case, lower case and title case."""

from collections.abc import Iterator

from prompt2loop.authors.wording.text.constraint import Constraint, Scope
from prompt2loop.authors.wording.text.mention import TIMES, Naming, mentions
from prompt2loop.authors.wording.text.scope import find_scope
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.checks.builtin.characters import letter_case, shouting
from prompt2loop.prompts.grammar import LITERAL, Clause
from prompt2loop.prompts.grammar.matching import either, has, opens

_UPPER = r"caps(?! at| out| lock)|capitals|capital(?:i[sz]ed)? letters?|upper[- ]?cased?s?|capitali[sz]ations?"
_LOWER = r"(?:lower[- ]?|small[- ])cased?s?|small letters"
_TITLE = r"title[- ]cased?"
_CASE = (
    rf"(?:all[- ]|block |full |entirely )?(?:{_UPPER}|{_LOWER}|{_TITLE})(?: letters?| characters| text)?"
    r"(?! (?:words?|names?|keys?|keywords|headings?|tags?|labels?|hex|identifiers))"
)
_EVERY_LETTER = either(
    r"(?:every|each|all|no)(?: of)?(?: the)?(?: single)? letters?\b.*\b(?:be|is|are) capitali[sz]ed",
    r"capitali[sz]e (?:everything|anything|(?:all|every|any)(?: the)? letters?)",
)


def read_letter_case(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for mention in mentions(_EVERY_LETTER, clause):
        if not (mention.is_forbidden and has("every\\w*|all", mention.words)):
            is_lower = mention.is_forbidden or opens("no", mention.words)
            yield _all_in("lower case" if is_lower else "upper case", mention, Scope())
    for mention in mentions(_CASE, clause):
        is_told_of = mention.is_topic and not mention.follows("in")
        if not (mention.is_example or is_told_of or _is_for_some_words(mention)):
            yield from _read_case(mention, setting)


def _is_for_some_words(mention: Naming) -> bool:
    is_every_word = has("(?:every|each|all|single|no|all the) words?", mention.before)
    is_of_words = mention.follows(r"(?:words?|phrases?) (?:\w+ ){0,3}(?:with|in)") and not is_every_word
    is_counted = any(opens(TIMES, quantity.noun) for quantity in mention.clause.quantities) and "cap" in mention.words
    is_emphasis = mention.precedes(r"(?:to|for) (?:highlight|emphasi|stress|make|mark)\w*")
    is_of_some = mention.follows(rf"some|(?:people|they|whom?|users?|customers?|{LITERAL})(?: \w+){{0,2}} in")
    return is_of_words or is_counted or is_emphasis or is_of_some


def _read_case(mention: Naming, setting: Surroundings) -> Iterator[Constraint]:
    scope, is_upper = find_scope(mention, setting), has(_UPPER, mention.words)
    is_said_of_reply = mention.follows("everything|entirely|it|are|all|written") or setting.is_reply(mention.before)
    if mention.follows(r"(?:start|begin)s?\b.* with an?") or not (mention.is_put_in_reply or is_said_of_reply):
        return
    if not mention.is_forbidden:
        if not has("capitali[sz]ations?", mention.words):
            case = "upper case" if is_upper else "title case" if has(_TITLE, mention.words) else "lower case"
            yield _all_in(case, mention, scope)
    elif is_upper and (has("all|block|full|caps", mention.words) or mention.follows("in")):
        yield Constraint(shouting, {"most": 0}, "no text in capitals", mention.span, scope, name="no_shouting")
    elif not has(_TITLE, mention.words) and not opens("all", mention.words):
        yield _all_in("lower case" if is_upper else "upper case", mention, scope)


def _all_in(case: str, mention: Naming, scope: Scope) -> Constraint:
    return Constraint(letter_case, {"case": case}, f"all in {case}", mention.span, scope, topic=_CASE)
