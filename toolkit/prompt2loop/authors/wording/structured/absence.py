"""What a prompt says to do when there is no value: write null, write a stand-in, or leave the key out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from prompt2loop.authors.wording.structured.phrase import scalar
from prompt2loop.authors.wording.structured.shape import Ask, Need, Shape
from prompt2loop.checks.builtin.json_fields import no_filler_values
from prompt2loop.checks.schemas import leaf
from prompt2loop.prompts.grammar import LITERAL, Clause, Mood, parse_text
from prompt2loop.records import Rule

EVERY_FIELD = "*"

_STAND_INS = ("", "N/A", "null", "unknown", "not available", "not found", "not provided", "not specified")
_MISSING = re.compile(
    r"\b(?:missing|absent|unknown|unavailable|unclear|unsure|unspecified|empty|blank|lacks?|no value|none|nothing"
    r"|there (?:is|are) no|not (?:be )?(?:\w+ )?(?:found|find|present|given|stated|mentioned|available|known|know"
    r"|provided|there|specified|in the|appl\w+|determin\w+|say|tell|sure|listed|appear|have))\b|缺失|没有"
)
_FALLBACK = re.compile(
    r"(?:,? \(?or|[,;] (?:else|otherwise)|[,;]| \() ?(?:else |use |set it to )?"
    rf"(?:null|{LITERAL}|an? empty \w+|empty|0|-1) (?:if|when|where|for)\b.*"
    r"| \(or null\)|,? or null\b| ?\| ?null"
)
_IF_PRESENT = re.compile(
    r"(?i)\(?\b(?:if|when|where)(?: \S+)?(?: is)? (?:present|given|provided|set|included|available|known|not null|any)"
    r"\b\)?,? ?|(?<=[(,] )optional\b,? ?|(?<=[(:])\s?optional\b,? ?|,? optional(?=\))|\boptional (?=\w)"
)
_ASKS_FOR_KEY = re.compile(r"\b(?:include|add|provide|return|set|must have)\b")
_INLINE_EXAMPLE = re.compile(rf"\[?\{{+ ?{LITERAL} ?:.*[}}\]]")
_PLACE = re.compile(
    r"(?:only )?(?:for|in) (?:the |each |every )?(?:`[^`]+`|\"[^\"]+\"|\w+_\w+|\w+ (?:field|key)\b"
    r"|(?:\w+ )?(?:json|objects?)\b)"
)
_OPTIONAL = re.compile(
    r"\boptional|\bomit|\b(?:leave|left)\b.{0,25}\b(?:out|off)\b|\b(?:drop|skip|exclude)\b|not required"
    r"|only (?:include|present|if|when)|\bif (?:any|present|available)"
)
_BEFORE_ORDER = re.compile(r",|\b(?:then|found|find|stated|given|present|mentioned|known?|available|should|must)\b")
_DENIAL = r"\b(?:not|never|no|avoid|without|instead of|rather than)\b"
_ANY_FIELD = re.compile(r"\b(?:fields?|keys?|values?|data|information|info|anything|something|json|nulls?)\b")
_VALUE = re.compile(
    rf"{LITERAL}|\bnull(?:s|able)?\b|\bn/a\b|\btbd\b|\b(?:empty|blank)(?: strings?\b|(?= ?$|,| if| when| or))"
    r"|(?:(?<=to )|(?<=use )|(?<=or )|(?<=write )|(?<=put ))(?:-?\d+\b(?![.\d-])|(?:unknown|other|none)\b)"
)


def main_part(clause: Clause) -> Clause:
    """The clause without "or null if unknown" and "if present", which do not weaken what it asks of a real value."""
    if _PLACE.match(clause.condition):  # "for the `size` field" says where, not when
        clause = replace(clause, condition="")
    fallback = _FALLBACK.search(clause.words)
    kept = clause.cased[: fallback.start()] + clause.cased[fallback.end() :] if fallback else clause.cased
    kept = _INLINE_EXAMPLE.sub("this", kept)
    if not _ASKS_FOR_KEY.search(kept.lower()):
        kept = _IF_PRESENT.sub("", kept).strip()
    if kept == clause.cased:
        return clause
    text = clause.restore(kept)
    parts = parse_text(text + ")" * (text.count("(") - text.count(")")))
    if len(parts) != 1:
        return clause
    inherited = clause.condition if clause.condition.lower() not in clause.text.lower() else ""
    return replace(parts[0], condition=parts[0].condition or inherited)


def read_absence(shape: Shape, rule: Rule, clause: Clause, paths: Sequence[str], names: Sequence[str]) -> None:
    """`paths` are the fields that the clause is about, and `names` are what it calls them."""
    words = clause.words
    is_general, is_missing = _ANY_FIELD.search(words), _MISSING.search(words)
    # "If `a` is 4, `b` must be true" lets `b` be true, and says nothing of what `a` may be.
    said = clause.text.lower().replace(clause.condition.lower(), "")
    after_condition = [path for path in paths if leaf(path).lower() in said]
    if paths and not after_condition and re.search(r'["`] (?:must|should|has to|needs)\b', said):
        return
    subjects = after_condition or list(paths) or ([EVERY_FIELD] if is_general or is_missing else [])
    if _makes_optional(clause, is_named=bool(paths)):
        shape.optional.update(subjects)
    values = [(at, value) for at, value in _values_in(clause) if value not in names]
    banned = [value for at, value in values if _is_ruled_out(clause, at)]
    offered = [value for at, value in values if not _is_ruled_out(clause, at) and not clause.illustrates(at)]
    is_case = clause.doubt or is_missing or "default" in words
    for value in offered:
        if value is None or (is_case and (paths or (is_missing and _is_fallback(value)))):
            shape.allowed += [(subject, value) for subject in subjects]
    goes_on = shape.null_line == rule.line  # 'Use null. Never "N/A".'
    is_binding = clause.mood != Mood.PREFERENCE and not clause.exception and (is_missing or not clause.condition)
    if not paths and is_binding and (is_general or goes_on):
        shape.needs += _stand_ins(rule, clause, banned, offered, goes_on=goes_on)
        shape.null_line = rule.line if None in offered else shape.null_line


def read_gloss(shape: Shape, path: str, text: str) -> None:
    """Read what a list of keys says of one: "fax (optional)", "age (integer or null)"."""
    if re.search(r"(?i)optional|\bif\b", text):
        shape.optional.add(path)
    if re.search(r"(?i)(?<!never )(?<!not )(?<!non-)\bnull", text):
        shape.allowed.append((path, None))


def _makes_optional(clause: Clause, *, is_named: bool) -> bool:
    words = clause.words
    if is_named and clause.condition and re.search(r"\b(?:include|add|provide|present)\b", words):
        return True
    said = _OPTIONAL.search(words)
    if not said or re.search(rf"{_DENIAL}[^,;]{{0,25}}$", words[: said.start()].replace(clause.condition, "")):
        return False
    return is_named or bool(re.search(r"\b(?:fields?|keys?)\b|\bomit it", words))


def _stand_ins(rule: Rule, clause: Clause, banned: list[Any], offered: list[Any], *, goes_on: bool) -> list[Need]:
    words = clause.words
    values = [each for each in banned if each is None or (isinstance(each, str) and len(each) < 25)]
    if "placeholder" in words and clause.negated:
        values += filter(None, _STAND_INS)
    is_of_values = goes_on or re.search(r"\b(?:values?|nulls?|json|fields?)\b", words)
    if values and is_of_values and (None in offered or any(map(_is_stand_in, values))):
        return [Need(rule, "", Ask({"values": list(dict.fromkeys(values))}, no_filler_values), whole=not offered)]
    if offered == [None] and _MISSING.search(words) and clause.mood != Mood.PERMISSION:
        return [Need(rule, "", Ask({"values": list(_STAND_INS)}, no_filler_values), guessed=True)]
    return []


def _is_stand_in(value: str | None) -> bool:
    return value is None or value.lower() in (*map(str.lower, _STAND_INS), "none", "tbd", "-", "na", "?", "nil")


def _is_fallback(value: Any) -> bool:
    """Whether a value could be meant for any field that is missing."""
    return not isinstance(value, str) or _is_stand_in(value) or bool(re.match(r"(?i)no|un|missing|\W*$", value))


def _is_ruled_out(clause: Clause, position: int) -> bool:
    """The "not" in "if it is not stated use null" belongs to the condition."""
    before = clause.words[:position]
    if re.search(r"\b(?:use|write|put|be|is|to|gets?|return|becomes?|as) (?:json |a |the value )?$", before):
        order = _BEFORE_ORDER.split(before)[-1]
        if not re.search(_DENIAL, order):
            return False
    return clause.forbids(position)


def _values_in(clause: Clause) -> Iterator[tuple[int, Any]]:
    """The values that a clause names outside its condition, each with its position."""
    condition = re.sub(r"`[^`]*`|\"[^\"]*\"", LITERAL[1], clause.condition.lower())
    start = re.sub(LITERAL, LITERAL[1], clause.words).find(condition) if condition else -1
    has_own_end = clause.words[start + len(condition) :][:1] in (",", ";", ":") or start > 0
    for match in _VALUE.finditer(clause.words):
        if not (start >= 0 and has_own_end and start <= match.start() < start + len(condition)):
            yield match.start(), _value_of(clause, match)


def _value_of(clause: Clause, match: re.Match[str]) -> Any:
    if quoted := clause.literals(*match.span()):
        text, quote, _ = quoted[0]
        return text if quote != "`" else text.strip("\"'") if text[0] in "\"'" else scalar(text)
    if match[0].startswith(("empty", "blank")):
        return ""
    return None if match[0].startswith("null") else scalar(clause.cased[match.start() : match.end()])
