"""Reduce a rule to stances: what it asks for or forbids, of which part, and in which case."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from prompt2loop.compiler.conflicts.concepts import concepts_in, is_literal, is_part, is_setting
from prompt2loop.compiler.grammar import LITERAL, Clause, Mood, Quantity, parse
from prompt2loop.prompts.gist import gist
from prompt2loop.prompts.mood import opens_with_verb
from prompt2loop.records import Rule

Concepts = frozenset[str]


class Force(Enum):
    REQUIRED = auto()
    FORBIDDEN = auto()
    PERMITTED = auto()


@dataclass(frozen=True)
class Bound:
    unit: str
    low: float
    high: float


@dataclass(frozen=True)
class Stance:
    force: Force
    topic: Concepts  # every concept, those of `scope` included
    scope: Concepts = frozenset()  # the part or field that it is about; none for the whole reply
    case: Concepts = frozenset()  # "for beginners", "in emails"
    condition: Concepts = frozenset()
    bound: Bound | None = None
    verb: str = ""  # what it orders done, if that is more than to say or include something
    absolute: bool = False  # "always", "never": it leaves no room for a special case
    fact: bool = False


LENGTH_UNITS = ("character", "word", "sentence", "paragraph")
_UNIT = re.compile(
    r"\b(char|word|sentence|paragraph|line|token|decimal|space|hour|day|week|month|minute)(?:acter)?s?\b"
)
_CONTRAST = re.compile(
    r",? (?:rather than|instead of|but not|and not|without)\b|, (?:not|never|no)\b| (?:and|but) (?:no|never)\b"
)
_ALTERNATIVE = re.compile(r",? (?:or|nor|and) |, ")
_EVEN_IF = re.compile(
    r",? ?\b(?:even (?:if|when|for|though)|no matter|regardless|whatever (?:language )?the|however)\b[^,]*"
)
_ILLUSTRATION = re.compile(r"\([^()]*\)|,? \b(?:e\.g|for example|such as)\b.*")
_ABSOLUTE = re.compile(r"\b(?:always|never|ever|under (?:no|any) circumstances|no matter|regardless|at all times)\b")
_CASE = re.compile(r"\b(?:for|with|to|in|on) (?!the point)([^,]*?)(?= (?:for|with|to|in|on|must|should)\b|,|$)")
_EACH = re.compile(r"\b(?:each|every|per|a(?= \w+$)) (bullet|item|sentence|paragraph|line|step|section|point)\b")
_PLURAL_PART = re.compile(
    r"^(?:keep |all |the |your |make |limit )*(bullet|item|sentence|paragraph|line|step|section)(?: point)?s\b"
)
_FIELD = re.compile(
    rf"\b([a-z]+_\w+)\b|\b(?:the )?(\w+) (?:field|key|section|column|property)\b|^(?:\w+ )?(?:the )?({LITERAL}) (?!$)"
)
_EDGE = re.compile(rf"\b(?:(start|begin|open|lead)|end|finish|close|conclude|sign)\w*\b.{{0,50}}?({LITERAL})")
_OWN_NAME = re.compile(
    r"\b(?:your name is|you are called|(?:call|introduce) yourself(?: as)?|refer to yourself as) (\w+)"
)
_SAYS = re.compile(r"\b(?:the )?(?:words?|phrases?|terms?|expressions?|commands?)\b")


def read_stances(rule: Rule) -> list[Stance]:
    clauses = parse(replace(rule, statement=gist(rule.statement or rule.text)))
    telling = [clause for clause in clauses if clause.mood not in (Mood.REASON, Mood.QUESTION)]
    # Beside an order, a plain statement is the reason for it.
    orders = [clause for clause in telling if clause.mood is not Mood.STATEMENT]
    stances = [stance for clause in orders or telling for stance in _read_clause(clause)]
    section = frozenset(filter(is_part, concepts_in(rule.headings[-1].lower()))) if rule.headings else frozenset()
    return list(dict.fromkeys(_within(section, stance) for stance in stances if stance.topic or stance.bound))


def _within(section: Concepts, stance: Stance) -> Stance:
    """Under "Commit messages", "at most 72 characters" is not about the reply."""
    measures = stance.bound or any(map(is_setting, stance.topic))
    return replace(stance, scope=section) if measures and not stance.scope else stance


def _read_clause(clause: Clause) -> Iterator[Stance]:
    words, condition = _without_condition(clause)
    frame = Stance(
        Force.PERMITTED if clause.mood is Mood.PERMISSION else Force.REQUIRED,
        frozenset(),
        condition=condition | ({"input"} if clause.about_input and clause.mood is Mood.STATEMENT else set()),
        absolute=bool(_ABSOLUTE.search(clause.words)),
        fact=clause.mood is Mood.STATEMENT,
    )
    bounded = [quantity for quantity in clause.quantities if _is_bound(quantity, words)]
    if bounded:
        yield from _read_bounds(clause, words, bounded, frame)
        return
    cuts = [match.start() for match in _CONTRAST.finditer(words)]
    if "prefer" in words or "favo" in words:
        words = words.replace(" over ", ", not ")
        cuts = [match.start() for match in _CONTRAST.finditer(words)]
    scope = _scope(clause, words[: cuts[0]] if cuts else words)
    for start, end in zip([0, *cuts], [*cuts, len(words)], strict=True):
        if start == 0:
            forbidden = clause.forbids(len(words[:end].rstrip()) - 1) or clause.forbids(0)
        else:
            forbidden = not (words[start:].startswith(" without") and clause.forbids(start))
        if forbidden and frame.force is Force.PERMITTED and start == 0:
            continue  # "no need to" asks nothing
        force = Force.FORBIDDEN if forbidden else frame.force
        yield from _read_segment(clause, words[start:end], replace(frame, force=force, scope=scope))


def _without_condition(clause: Clause) -> tuple[str, Concepts]:
    """The clause with its qualifiers blanked out, so that positions hold, and the concepts of those qualifiers."""

    def blank(match: re.Match[str]) -> str:
        return " " * len(match[0])

    conceded = " ".join(_EVEN_IF.findall(clause.words))
    words = _ILLUSTRATION.sub(blank, _EVEN_IF.sub(blank, clause.words))
    condition: set[str] = set()
    for phrase, mark in ((clause.condition.lower(), ""), (clause.exception.lower(), "unless")):
        if phrase and phrase not in conceded:
            found = concepts_in(phrase)
            negated = re.search(r"\b(?:not|no)\b", phrase) and not {"unsure", "missing", "unclear"} & set(found)
            condition |= {*found, mark, "not" if negated else ""} - {""}
            words = re.sub(re.escape(phrase) + ",?", blank, words)
    return words, frozenset(condition)


def _concepts(clause: Clause, words: str) -> list[str]:
    found = []
    for piece in re.split(f"({LITERAL})", _SAYS.sub("", words) if re.search(LITERAL, words) else words):
        if not re.fullmatch(LITERAL, piece):
            found += concepts_in(piece)
            continue
        literal = clause.literals_or_text(piece).lower().strip(" ,.!:/()")
        inner = concepts_in(literal)
        # `git push` and git push are one command, but "as an AI" is only those words.
        is_phrase = not inner or (" " in literal and len(inner) < len(literal.split()))
        found += [f'"{literal}"'] if is_phrase else inner
    return found


def _scope(clause: Clause, words: str) -> Concepts:
    scope = {concept for concept in _concepts(clause, words) if is_part(concept)}
    for field in _FIELD.finditer(words.strip()):
        if field[0] not in ("snake_case", "the json key"):
            scope.update(_concepts(clause, field[field.lastindex or 0]))
    if each := _EACH.search(words) or _PLURAL_PART.match(words.strip()):
        scope.add(f"each {each[1]}")
    else:
        scope.update(_concepts(clause, clause.subject))
    return frozenset(concept for concept in scope if not is_setting(concept) and concept != "extra")


def _read_segment(clause: Clause, words: str, frame: Stance) -> Iterator[Stance]:
    if edge := _EDGE.search(words):
        value = clause.literals_or_text(edge[2]).strip(" ,.!:").lower()
        yield replace(frame, topic=frozenset({f"{'opening' if edge[1] else 'ending'}={value}"}))
        return
    if name := _OWN_NAME.search(words):
        yield replace(frame, topic=frozenset({f"name={name[1]}"}), scope=frozenset(), fact=False)
        return
    first = words.split()[0] if words.split() else ""
    opening = words.strip().removeprefix(first).strip() if first in ("always", "please") else words.strip()
    verb = "".join(concepts_in(opening.split()[0])) if opening and opens_with_verb(opening) else ""
    case = frozenset(c for phrase in _CASE.findall(words) for c in _concepts(clause, phrase) if not is_setting(c))
    frame = replace(frame, verb=verb, case=case)
    for concepts in _alternatives(clause, words, frame.force):
        denied = {concept for concept in concepts if concept.startswith("-")}
        if denied:
            flipped = Force.REQUIRED if frame.force is Force.FORBIDDEN else Force.FORBIDDEN
            yield from (replace(frame, force=flipped, topic=frozenset({concept[1:]})) for concept in denied)
        else:
            yield replace(frame, topic=frozenset(concepts))


def _alternatives(clause: Clause, words: str, force: Force) -> Iterator[list[str]]:
    """ "No emoji or hashtags" is two bans. "JSON or YAML" requires neither, so it stays as one."""
    pieces = [concepts for piece in _ALTERNATIVE.split(words) if (concepts := _concepts(clause, piece))]
    simple = all(len(piece) == 1 for piece in pieces[:-1]) and all(len(piece) <= 2 for piece in pieces[-1:])
    if force is not Force.FORBIDDEN and " or " in words and len(pieces) > 1:
        yield ["either " + "/".join(sorted(c.replace("=", " ") for piece in pieces for c in piece))]
    elif simple and not (pieces and opens_with_verb(pieces[0][0]) and len(pieces[-1]) > 1):
        yield from pieces
    else:
        yield [concept for piece in pieces for concept in piece]


def _is_bound(quantity: Quantity, words: str) -> bool:
    text = words[quantity.start : quantity.end]
    if not text.strip() or re.search(r"\b(?:iso|pep|rfc|python|utf)[ -]?$", words[: quantity.start]):
        return False
    if any(map(is_setting, concepts_in(words[quantity.start : quantity.end + 16])[:1])):
        return False
    return not (quantity.plain and quantity.low == 1 and not _UNIT.search(quantity.noun) and "only" not in words)


def _read_bounds(clause: Clause, words: str, quantities: list[Quantity], frame: Stance) -> Iterator[Stance]:
    rest = words
    for quantity in quantities:
        rest = rest[: quantity.start] + " " * (quantity.end - quantity.start) + rest[quantity.end :]
    rest = re.sub(r"\b(?:long|length|limit\w*|cap\w*|max\w*|min(?:imum)?|exceed|short|brief|at a time)\b", " ", rest)
    for quantity in quantities:
        required = clause.required(quantity)
        if required is None:
            continue
        bound = _bound(required, words)
        topic = frozenset(_concepts(clause, rest))
        scope = _scope(clause, rest)
        if bound.unit in LENGTH_UNITS and (opening := re.match(r" *(?:keep|limit|make) (.*?)(?:  | to\b|$)", rest)):
            scope |= {
                c for c in _concepts(clause, opening[1]) if not is_setting(c) and not any("each" in s for s in scope)
            }
        case = frozenset(c for phrase in _CASE.findall(rest) for c in _concepts(clause, phrase) if not is_literal(c))
        yield replace(frame, force=Force.REQUIRED, topic=topic, scope=scope, case=case, bound=bound)


def _bound(quantity: Quantity, words: str) -> Bound:
    low = -math.inf if quantity.low is None else quantity.low
    high = math.inf if quantity.high is None else quantity.high
    if quantity.strict:
        low, high = (
            math.nextafter(low, math.inf) if low > -math.inf else low,
            math.nextafter(high, -math.inf) if high < math.inf else high,
        )
    if quantity.approximate:
        low, high = low * 0.8, high * 1.2
    if unit := _UNIT.search(quantity.noun):
        return Bound("character" if unit[1] == "char" else unit[1], low, high)
    if re.search(r"[$€£]", words[quantity.start : quantity.end]) or re.match("dollar|euro|pound", quantity.noun):
        return Bound("money", low, high)
    named = concepts_in(quantity.noun)
    return Bound("%" if quantity.noun == "%" else named[-1] if named else "", low, high)
