"""Read rules that leave the reply only a few forms: one of some answers, or a bare number."""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.authors.wording.text.constraint import Constraint, Scope
from prompt2loop.authors.wording.text.mention import Naming
from prompt2loop.authors.wording.text.scope import find_scope
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.checks.builtin.phrases import either_phrase, number_only, one_of_answers, required_phrase
from prompt2loop.prompts.grammar import LITERAL, Clause
from prompt2loop.prompts.grammar.matching import any_of, compiled, either, find, has, is_just, opens
from prompt2loop.prompts.grammar.vocabulary import MODAL

_ANSWER = any_of("repl(?:y|ies) responses? answers? outputs? verdicts? labels?")
_DEFINES = rf"(?:the )?(?:only )?(?:valid|allowed|possible|permitted|accept\w+) {_ANSWER}(?: are)?|expects"
_ANSWERS_WITH = either(
    rf"{_ANSWER} (?:{MODAL}|is|are)(?: (?:always|only|ever|be|contain|include|consist of)\b)*",
    any_of("reply respond answer output return say print give write emit choose pick select send") + "(?: back| me)?",
    _DEFINES,
)
_ONLY = any_of("""
    with using only just exactly strictly either simply nothing_but a_(?:single|simple|plain|bare) an?(?=_) in from
    the_(?:words?|letter|label) one_(?:word|letter|label) word label letter
""")
_FROM_A_LIST = rf"(?: (?:one|any)(?: \w+)? (?:of|from)| from)(?: \w+){{0,5}}?(?= ?:| {LITERAL}| \w+(?:,|/| or )| ?\[)"
_CHOICES = (
    rf"\b{_ANSWERS_WITH}(?: {_ONLY}\b)*(?P<list>{_FROM_A_LIST})?(?: only)?(?P<colon> ?[:(-](?: ?\()?|(?<=letter),)? ?"
)
_CHOICES += r"(?:(?:exactly )?one of:? |either )?"
_OFFERS = rf"^(?:choose|pick|select) from (?:the following|these)(?: \w+)?: \(?(?={LITERAL})"
_CLASSIFIES = (
    r"\b(?:(?:classify|label|categori[sz]e|tag|rate|mark|grade|pick|choose)\b[^:]{0,50}?(?: as| into|:)"
    r"|(?:output|return|reply with) [^:]{0,30}(?:label|category|word|name)[^:]{0,20}:)(?: either| one of[\w ]*:?)? "
)
_ENDS_CHOICES = (
    r" (?:only|and not\w*|nothing else|in (?:lower|upper|all|cap)\w*|with no|without|depending|based|according)\b"
    r"|, no|, and say nothing|$"
)
_NOTHING_ELSE = either(
    r"nothing (?:else|more|but)|no (?:other|extra|additional) (?:text|words|output)|no explanations?",
    r"(?:only|just) (?:with )?(?:the|that|a single|one) (?:\w+ )?(?:label|category|word|class|name)",
    r"(?:label|category|word|name) (?:only|alone)",
)
_MORE_FOLLOWS = r"then|followed by|explain|explanation|justif\w+|reason(?:s|ing)?|why|first|start|begin|think"
_NUMBER = (
    rf"(?:{_ANSWERS_WITH}(?: (?:with|only|just|nothing but|as))*|^just|^only) (?:(?:an?|the|one|single|bare|final) )*"
    r"(?:(?P<whole>integer|whole number|digit)|number|numeric (?:value|answer|score|result))(?! of)"
)


def read_answers(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    alone = setting.says(_NOTHING_ELSE)
    orders = (each for each in setting.neighbours(clause) if not (each.doubt or each.subject))
    has_more = not alone and any(has(_MORE_FOLLOWS, each.words) and not each.negated for each in orders)
    if setting.has_parts:
        return
    lead, number = compiled(_CHOICES).search(clause.words), find(_NUMBER, clause.words)
    if setting.is_short and (offer := compiled(_OFFERS).search(clause.words)) and not alone:
        yield from _read_choices(Naming(clause, *offer.span()), setting, is_listed=True, is_part=True)
    elif has_more:  # "think it over, then answer A or B": the answer is in the reply, and is not all of it
        if lead and lead["list"] and clause.literals(lead.end()):
            yield from _read_choices(Naming(clause, *lead.span()), setting, is_listed=True, is_part=True)
    elif number and not clause.forbids(number.end() - 1):
        if alone or has("only|just|single|bare|must be", clause.words):
            yield _read_number(Naming(clause, *number.span()), bool(number["whole"]), setting)
    elif alone and (classifies := compiled(_CLASSIFIES).search(clause.words)):
        yield from _read_choices(Naming(clause, *classifies.span()), setting, is_listed=True)
    elif lead:
        is_listed = bool(lead["list"] or lead["colon"]) or has("are", lead[0])
        yield from _read_choices(Naming(clause, *lead.span()), setting, is_listed=is_listed)


def _read_number(mention: Naming, is_whole: bool, setting: Surroundings) -> Constraint:
    arguments: dict[str, Any] = {"whole": True} if is_whole else {}
    description = "only a whole number" if is_whole else "only a number"
    for each in mention.clause.quantities:
        if each.start >= mention.start and each.low is not None and each.high is not None and each.low < each.high:
            arguments |= {"least": each.low, "most": each.high}
            description += f" from {each.low} to {each.high}"
            mention = mention.through(each.start, each.end)
    scope = find_scope(mention, setting, places=False).whole_reply()
    return Constraint(number_only, arguments, description, mention.span, scope, asks=True)


def _read_choices(
    lead: Naming, setting: Surroundings, *, is_listed: bool, is_part: bool = False
) -> Iterator[Constraint]:
    clause = lead.clause
    listing = re.split(_ENDS_CHOICES, lead.after)[0]
    answers = _choices(lead, listing, is_listed) if listing else setting.lines_after(clause)
    if len(answers) < 2 or clause.forbids(lead.end) or has("json|yaml|markdown|english", " ".join(answers).lower()):
        return
    answers = list(dict.fromkeys([*answers, *setting.fixed_replies]))
    mention = lead.through(lead.start, lead.end + len(listing))
    is_defined = opens(_DEFINES, lead.words) or is_just(rf"your (?:entire |whole |only )?{_ANSWER}", clause.subject)
    scope = Scope() if is_defined else find_scope(mention, setting, places=False)
    # A whole sentence to choose from may stand inside a longer reply.
    is_strict = setting.says(_NOTHING_ELSE) or has("only|just|single|one word|nothing but", clause.words)
    is_part = is_part or has("contain|include", lead.words)
    if is_part or (not is_strict and all(len(answer.split()) > 2 for answer in answers)):
        answers = [answer.rstrip(".") or answer for answer in answers]
        yield Constraint(
            required_phrase, {"any_of": answers}, f"includes {either_phrase(answers)}", mention.span, scope
        )
        return
    by_case = has(r"\w*case(?![- ]insensitive)|capitals|caps", clause.words) or all(each.isupper() for each in answers)
    arguments = {"answers": answers, **({"match_case": True} if by_case else {})}
    yield Constraint(one_of_answers, arguments, f"only {either_phrase(answers)}", mention.span, scope)


def _choices(lead: Naming, listing: str, is_listed: bool) -> list[str]:
    if re.match("(?:in|the|your|to|as|all|each|every|questions?) ", listing) or not (
        is_listed or re.search(" or |/", listing)
    ):
        return []
    answers = lead.clause.values(lead.end, lead.end + len(listing), longest=4 if is_listed else 1)
    if opens(rf"\[?{LITERAL}", listing):
        return answers
    if len(answers) != len(re.split(", (?:or |and )?| (?:or|and) | ?[/|] ?", listing.strip("[]() ,"))):
        return []
    # "Answer briefly or politely" has the same shape as "answer yes or no".
    are_labels = is_just("(?i)yes|true|pass", answers[0]) or all(map(str.isupper, answers)) or has("either", lead.words)
    return answers if is_listed or are_labels else []
