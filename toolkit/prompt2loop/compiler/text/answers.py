"""Read rules that leave the reply only a few forms: one of some answers, or a bare number."""

import re
from collections.abc import Iterator

from prompt2loop.checks.phrases import either_phrase, number_only, one_of_answers, required_phrase
from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.grammar.vocabulary import MODAL
from prompt2loop.compiler.text.finding import Finding, Scope
from prompt2loop.compiler.text.scope import find_scope
from prompt2loop.compiler.text.setting import Setting

_ANSWER = r"(?:repl(?:y|ies)|responses?|answers?|outputs?|verdicts?|labels?)"
_ANSWERS_WITH = (
    rf"(?:\b{_ANSWER} (?:{MODAL}|is|are)(?: (?:always|only|ever|be|contain|include|consist of))*"
    r"|\b(?:reply|respond|answer|output|return|expects|say|print|give|write|emit|choose|pick|select|send)(?: back| me)?"
    rf"|\b(?:valid|allowed|possible|permitted|acceptable|accepted) {_ANSWER}(?: are)?)"
)
_ONLY = r"(?: (?:with|using|only|just|exactly|strictly|either|simply|nothing but|a single|a simple|a plain|a bare|an?(?= )|in|from|the words?|the letter|the label|one word|word|label)\b)*"
_CHOICES = re.compile(
    rf"{_ANSWERS_WITH}{_ONLY}(?P<list>(?: (?:one|any)(?: \w+)? (?:of|from)| from)(?: (?:the|these|following|\w+(?=[: ]))){{0,4}}?(?= ?:| {LITERAL}| \w+(?:,|/| or )| ?\[))?(?: only)?(?P<colon> ?[:(-])? ?"
)
_CLASSIFIES = re.compile(
    r"\b(?:classify|label|categori[sz]e|tag|rate|mark|grade)\b[^:]{0,50}?(?: as| into|:)(?: either| one of(?: \w+){0,3}:?)? "
)
_NOTHING_ELSE = re.compile(
    r"\bnothing (?:else|more|but)\b|\bno (?:other|extra|additional) (?:text|words|output)|\bno explanations?\b"
    r"|\b(?:only|just) (?:with )?(?:the|that|a single|one) (?:\w+ )?(?:label|category|word|class|name)\b"
    r"|\b(?:label|category|word|name) (?:only|alone)\b"
)
_MORE_FOLLOWS = re.compile(
    r"\b(?:then|followed by|explain|explanation|justif\w+|reason(?:s|ing)?|why|first|start|begin)\b"
)
_NUMBER = re.compile(
    rf"(?:{_ANSWERS_WITH}(?: (?:with|only|just|nothing but|as))*|^(?:just|only)) (?:(?:an?|the|one|single|bare|plain|final|numeric) )*"
    r"(?P<kind>integer|whole number|number|digit|numeric (?:value|answer|score|result))\b(?! of)"
)


def read_answers(clause: Clause, setting: Setting) -> Iterator[Finding]:
    if setting.wants_data or setting.sections or setting.is_for_agent:
        return
    alone = any(_NOTHING_ELSE.search(each.words) for each in setting.orders)
    has_more = any(
        _MORE_FOLLOWS.search(each.words) and not each.negated
        for each in setting.neighbours(clause)
        if not each.doubt and not each.subject
    )
    if has_more and not alone:
        return
    if (number := _NUMBER.search(clause.words)) and not clause.forbids(number.end() - 1):
        yield from _read_number(clause, number, alone, setting)
    elif lead := _CHOICES.search(clause.words) or (_CLASSIFIES.search(clause.words) if alone else None):
        yield from _read_choices(clause, lead, alone, setting)


def _read_number(clause: Clause, match: re.Match[str], alone: bool, setting: Setting) -> Iterator[Finding]:
    if not (alone or re.search(r"\b(?:only|just|single|bare|must be)\b", clause.words)):
        return
    is_whole = match["kind"] in ("integer", "whole number", "digit")
    arguments: dict[str, float | bool] = {"whole": True} if is_whole else {}
    ranges = [
        each
        for each in clause.quantities
        if each.start >= match.end() and each.low is not None and each.high is not None and each.low < each.high
    ]
    description = "only a whole number" if is_whole else "only a number"
    if ranges:
        arguments |= {"least": ranges[0].low or 0, "most": ranges[0].high or 0}
        description += f" from {ranges[0].low} to {ranges[0].high}"
    span = match.start(), ranges[0].end if ranges else match.end()
    yield Finding(
        number_only,
        arguments,
        description,
        span,
        find_scope(clause, span, setting, places=False).whole_reply(),
        asks=True,
    )


def _read_choices(clause: Clause, lead: re.Match[str], alone: bool, setting: Setting) -> Iterator[Finding]:
    rest = clause.words[lead.end() :]
    is_listed = lead.re is _CLASSIFIES or re.search(r" are\b", lead[0]) or lead["list"] or lead["colon"]
    if clause.forbids(lead.end()) or re.match(r"(?:in|the|your|to|as|all|each|every|questions?) ", rest):
        return
    is_quoted = re.match(rf"\[?{LITERAL}", rest)
    stop = re.compile(
        r" (?:only|and nothing|nothing else|in (?:lower|upper|all|cap)|with no|without|depending|based|according)\b|, (?:no|nothing)\b"
    ).search(clause.words, lead.end())
    end = stop.start() if stop else len(clause.words)
    answers = clause.values(lead.end(), end, longest=4 if is_listed else 1) if rest else setting.lines_after(clause)
    if (
        not is_quoted
        and rest
        and len(answers)
        != len(re.split(r", (?:or |and )?| or | ?[/|] ?", clause.words[lead.end() : end].strip("[]() ,")))
    ):
        return
    is_strict = alone or re.search(r"\b(?:only|just|single|one word|nothing but)\b", clause.words)
    is_choice = is_listed or re.search(r" or |/", rest)
    is_plain = not is_quoted and not is_listed
    if is_plain and not (
        re.fullmatch(r"(?i)yes|true|pass", answers[0] if answers else "")
        or all(answer.isupper() for answer in answers)
        or "either" in lead[0]
    ):
        return
    if len(answers) < 2 or not is_choice or re.search(r"\b(?:json|yaml|markdown|english)\b", " ".join(answers).lower()):
        return
    answers = list(dict.fromkeys([*answers, *setting.fixed_replies]))
    span = lead.start(), end
    is_definition = re.match(r"expects|valid|allowed|possible|permitted|accept", lead[0])
    scope = Scope() if is_definition else find_scope(clause, span, setting, places=False)
    # A whole sentence to choose from may stand inside a longer reply.
    if re.search("contain|include", lead[0]) or (not is_strict and min(len(answer.split()) for answer in answers) > 2):
        answers = [answer.rstrip(".") for answer in answers]
        yield Finding(required_phrase, {"any_of": answers}, f"includes {either_phrase(answers)}", span, scope)
        return
    by_case = re.search(r"case|capitals|caps", clause.words) or all(answer.isupper() for answer in answers)
    arguments = {"answers": answers, **({"match_case": True} if by_case and "insensitive" not in clause.words else {})}
    yield Finding(one_of_answers, arguments, f"only {either_phrase(answers)}", span, scope)
