"""Reduce a rule to what each of its clauses demands or bans, of what, and in which case."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from prompt2loop.prompts.conflicts.settings import Setting, take_amount, take_choices
from prompt2loop.prompts.conflicts.terms import hide_quotations, stem, terms_in
from prompt2loop.prompts.mood import is_directive, is_imperative, opens_with_verb
from prompt2loop.prompts.phrasing import Phrasing, gist, read_phrasing
from prompt2loop.prompts.sentences import mask_enclosed
from prompt2loop.records import Rule

_CASE = re.compile(r"^(?:if|when|whenever|for|in|on|once|while)\b([^,]+), |,? \b(?:if|when|whenever|once|while)\b(.+)")
_ASIDE = re.compile(
    r" ?\(x+\W?\)|,? (?:e\.g\.|such as|for example|so that|so (?:people|we|i|it|they|you|users?|the \w+) can).*"
    r"|, (?:as in|like|i|we|our|it|they|this|these|people|nobody|users|legal)\b.*|^(?:for \w+ reasons|please),? "
    r"|,? (?:under any circ|no matter|regardless|whatsoever|whatever (?:the|they)).*|^whatever [^,]+, "
    r"| to (?:keep|save|match|avoid|make|help|ensure|improve|prevent|sound|be useful)\b.*|,? for \w+(?:ity|acy)$"
)
_REWRITES = {
    r"^((?:before|after) [^,]+), (.+)": r"\2 \1",
    r"^(?:keep )?(.+?) (?:is |are )?(?:confidential|secret)$": r"never reveal \1",
    r"^(?:never|do not|don't) (?:forget(?: to)?|omit|leave out|skip) ": "always ",
    r"\bprior to\b": "before",
    r"\btops? out at\b": "at most",
    r"\b(\w+)-free\b": r"no \1",
    r"\bleave (?:the )?(\S+)(?: key| field)? out\b(?=.* (?:if|when) )|\bleave out\b(?=.* (?:if|when) )": r"omit \1",
    r"^omit (?!.* (?:if|when) )": "never include ",
    r"^((?:never|do not|don't) .+) with no ": r"\1 without ",
    r"^never (?:reply|respond|answer) in any(?:thing| language) (?:but|other than)": "always reply in",
    r"^for (`\w+`),? (.+)": r"\2 for \1",
    r",? no more(?: and|,) no (?:fewer|less)": "",
}
_MORE_THAN_AN_EXCUSE = re.compile(r'[,;\d`"]|\bso\b|^(?:and|or|then|not?|with)\b')

Terms = frozenset[str]


class Force(Enum):
    BAN = auto()
    DEMAND = auto()
    FACT = auto()
    LEAVE = auto()  # "you may"
    LOOSE = auto()  # "prefer", "unless", a double negative: it can be repeated, but nothing contradicts it


@dataclass(frozen=True)
class Claim:
    force: Force
    text: str
    terms: Terms
    case: Terms = frozenset()  # the terms of its "if" or "when"
    verb: str = ""  # the term that it opens with, if it is an order
    settings: tuple[tuple[Setting, Terms], ...] = ()  # each with the terms of what it is set for
    sequence: tuple[Terms, Terms] | None = None  # what comes before what
    is_absolute: bool = False  # "always", "never", "every": it covers any special case
    is_implied: bool = False  # "only the label" bans an explanation


_LONGEST = 240
_MISSING = stem("missing")
_CLAUSE = re.compile(
    r"(?:,|(?<!\w) ?[-–—]|:) (?:and |but )?"
    r"(?=(?:no|not|never|don't|do not|nothing|skip|keep|write|be|use|get|just)\b(?! \w+ than))"
    r"|; |,? so | (?=instead of|rather than|with no\b)"
)
_NEGATION = re.compile(
    r"\b(?:under no circumstances|never|not|no|none|nothing(?! but)|cannot|(?:do|does|ca|wo|must|should|is|are)n't"
    r"|avoid(?:ed)?|stop(?! at)|skip|drop(?= the| `)|exclude|refuse|ignore|hold off|forbidden|banned|prohibited"
    r"|off[ -]limits|refrain from|(?:steer clear|stay away) (?:of|from)|instead of|rather than|(?:left|kept) out"
    r"|(?:leave|keep)(?= (?:\S+ ){0,3}(?:out|off|alone|untouched|to yourself)\b))\b"
    r"(?: (?:be )?(?:allowed|permitted|authori[sz]ed))?"
)
_WITHOUT = re.compile(r" (?:without|until) ")
_LOOSE = re.compile(
    r"\b(?:unless|except|prefer\w*|try to|usually|generally|consider|sparingly|(?<!as )possible|otherwise"
    r"|only (?:if|when)|(?:if|when) (?:\w+ ){0,3}(?:asks?|asked|requested)(?: for|,|$)"
    r"|^nothing|inputs?|source (?:documents?|text)|you(?:'re| are) given|the user's message)"
)
_MAY = re.compile(r"\b(?:may|can|feel free|fine)\b(?! only)")
_ABSOLUTE = re.compile(r"\b(?:one of|only|always|never|every\w*|all|any|ever|each)\b")
_OBLIGES = re.compile(r"\b(?:must|should|needs?|ha(?:s|ve) to|required)\b")
_SEQUENCE = re.compile(
    r"(.+?) (before|after|precedes?|follows|above|below|ahead of|first,?(?: and| then)?|then) "
    r"(.+?)(?: (?:last|second|after(?:wards| it)?))?"
)
_PRONOUN = re.compile(r"\b(?:it|them|one|any|some)(?= out$| off$|$)")
# What a rule bans without naming it.
_IMPLIED_BANS = {
    r"\b(?:output|return|reply|respond|answer|give)(?: with| in)? (?:only|just|nothing but) (?!in |from |que|one )"
    r"|^(?:output|return|reply|respond|give)\b.{0,30} (?:only|alone)\b(?! one)|^only (?:output|return)"
    r"|^just (?:give )?the|nothing (?:else|before|more)|no (?:other |extra )?text (?:before|outside)": "explain greet",
    r"plain text only|^(?:\w+ ){0,3}plain text$"
    r"|(?:\bno|not|n't|never|avoid) (?:use )?(?:any )?markdown(?: in \w+ (?:output|repl\w+))?$": (
        "markdown bold italic table heading bullet fence"
    ),
    r"\bread-only\b|\bonly (?:\w+ )?(?:select|read)\b": "update delete insert",
    r"\b(?:no|never use|n't use) lists\b": "bullet numbered",
}


def claims_of(rule: Rule, before: str) -> list[Claim]:
    """`before` is the sentence before it on its line, for which "it" may stand."""
    statement = rule.statement or rule.text
    if rule.form not in ("sentence", "item") or len(statement) > _LONGEST or statement.endswith((":", "：", "?")):
        return []
    text = gist(statement).rstrip(".! ").lower()
    is_loose = bool(_LOOSE.search(mask_enclosed(text)))
    text, case = _without_its_case(_plainly(text))
    if before and _PRONOUN.search(text) and not terms_in(_NEGATION.sub("", text)):
        text = f"{before.lower().rstrip('.!')}; {text}"
    elif before and re.search(r"\b(?:it|them|they|this|these)\b", text):
        case |= {rule.id}
    claims = [claim for claim in (*_clauses(text), *_implied(text)) if claim.terms or claim.settings]
    return [_in_case(replace(claim, force=Force.LOOSE) if is_loose else claim, case) for claim in claims]


def _plainly(text: str) -> str:
    """Without its asides and excuses, and with a few roundabout forms put plainly."""
    for aside in reversed(list(_ASIDE.finditer(mask_enclosed(text)))):
        if not _CASE.fullmatch(text[: aside.start() + 2]):  # "If it rains, we close" has no aside
            text = text[: aside.start()] + text[aside.end() :]
    order, _, excuse = mask_enclosed(text).partition(", ")
    may_excuse = excuse.count(" ") > 1 and not _MORE_THAN_AN_EXCUSE.search(excuse) and not _CASE.match(text)
    if may_excuse and (is_directive(order) or re.search(r"\d", order)) and read_phrasing(excuse)[0] is Phrasing.FACT:
        text = text[: len(order)]
    for pattern, plain in _REWRITES.items():
        text = re.sub(pattern, plain, text)
    return text


def _without_its_case(text: str) -> tuple[str, Terms]:
    found = _CASE.search(mask_enclosed(text))
    if not found:
        return text, frozenset()
    case = terms_in(text[slice(*found.span(found.lastindex or 0))].replace("n't", " not"))
    return text[: found.start()] + text[found.end() :], frozenset(case or ["then"])


def _in_case(claim: Claim, case: Terms) -> Claim:
    """The case of "if `fax` is missing, use null" is the subject of "use null for a missing `fax`"."""
    stand_ins = [(each, (of | case) - {_MISSING}) for each, of in claim.settings if each.name == "stand-in"]
    if stand_ins and _MISSING in claim.terms | case:
        return replace(claim, settings=tuple(stand_ins), verb="")
    return replace(claim, case=case)


def _clauses(text: str) -> Iterator[Claim]:
    joints = list(_CLAUSE.finditer(mask_enclosed(text)))
    before, about = "", ""
    for start, joint in zip([0, *(joint.end() for joint in joints)], [*joints, None], strict=True):
        clause = text[start : joint.start() if joint else None]
        is_reason = bool(joint and joint[0].endswith(("so ", "; ", "- ")) and not _is_order(clause))
        if (named := terms_in(before)) and _PRONOUN.search(clause):  # "Tables break the app, so avoid them."
            yield from _claims(_PRONOUN.sub(named[0], clause))
            yield from (replace(each, is_implied=True) for each in _claims(_PRONOUN.sub(named[-1], clause)))
        elif not is_reason:
            yield from _claims(f"{about} {clause}".strip())
        before = clause
        # In "Summaries must be prose, not bullets", the ban is on the summary's bullets only.
        if not is_reason and not is_imperative(clause) and not _NEGATION.search(clause):
            about = " ".join(terms_in(clause)[:1])


def _is_order(clause: str) -> bool:
    return is_directive(clause) or bool(_OBLIGES.search(clause) or re.search(r"\d", clause) or _NEGATION.match(clause))


def _claims(text: str) -> Iterator[Claim]:
    hidden = hide_quotations(text)
    negations = list(_NEGATION.finditer(hidden))
    if len(negations) > 1:
        yield Claim(Force.LOOSE, text, frozenset(terms_in(text)))
    elif without := _WITHOUT.search(hidden):
        act, need = text[: without.start()], text[without.end() :]
        if negations:  # "Never pay without asking" is "ask before paying".
            yield _claim(f"always {need} before {_NEGATION.sub('', act)}", negated=False)
        else:
            yield _claim(act, negated=False)
            yield replace(_claim(f"{act} {need}", negated=True), settings=())
    elif negations:
        subject, rest = text[: negations[0].start()], text[negations[0].end() :]
        claim = _claim(f"{subject} {rest}".strip(), negated=True)
        yield replace(claim, verb="") if terms_in(subject) else claim
        if len(things := re.split(",? or |, ", rest)) > 1 and all(len(terms_in(each)) == 1 for each in things):
            yield from (replace(_claim(each, negated=True), is_implied=True) for each in things if not subject)
    else:
        yield _claim(text, negated=False)


def _claim(text: str, *, negated: bool) -> Claim:
    hidden = hide_quotations(text)
    amount = take_amount(text, negated=negated)
    choices = take_choices(text, negated=negated)
    is_order = negated or is_directive(text) or (text.count(" ") > 1 and read_phrasing(text)[0] is Phrasing.ORDER)
    if negated and not amount and not choices:
        force = Force.BAN
    elif not amount and not negated and _MAY.search(hidden):
        force = Force.LEAVE
    else:
        force = Force.DEMAND if is_order or _OBLIGES.search(hidden) or hidden.startswith("every ") else Force.FACT
    opening = text.removeprefix("always ")
    verb = opening.partition(" ")[0] if opens_with_verb(opening) and is_imperative(opening) else ""
    return Claim(
        force,
        text,
        frozenset(terms_in(text)),
        verb="".join(terms_in(verb)),
        settings=tuple((setting, frozenset(terms_in(rest))) for setting, rest in (*amount, *choices)),
        sequence=_sequence(text) if not amount else None,
        is_absolute=negated or bool(_ABSOLUTE.search(hidden)),
    )


def _sequence(text: str) -> tuple[Terms, Terms] | None:
    if not (found := _SEQUENCE.fullmatch(text)):
        return None
    first, second = (frozenset(terms_in(re.sub(r"\b(?:sections?|listed|then)\b", "", found[n]))) for n in (1, 3))
    if not (first and second):
        return None
    return (second, first) if found[2] in ("after", "follows", "below") else (first, second)


def _implied(text: str) -> Iterator[Claim]:
    asked = terms_in(_NEGATION.split(text)[0])
    for pattern, words in _IMPLIED_BANS.items():
        for word in words.split() if re.search(pattern, text) else ():
            if (term := stem(word)) not in asked:
                yield Claim(Force.BAN, word, frozenset([term]), is_absolute=True, is_implied=True)
    names = frozenset(re.findall(r"`([^`]+)`", text))
    if names and re.search(r"\b(?:only|no (?:other|extra))\b(?!.*(?: for |updat|edit|modif))", text):
        sort = re.search(r"\b(table|tool)s?\b", text)
        if sort or (len(names) > 1 and re.search(r"\b(?:json|keys|fields|output)\b", text)):
            closed = Setting("names", names), frozenset([sort[1] if sort else "(?:key|field)"])
            yield Claim(Force.DEMAND, text, frozenset(), settings=(closed,), is_implied=True)
