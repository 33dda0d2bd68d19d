"""What a prompt says to do when there is no value: write null, write a stand-in, or leave the key out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from prompt2loop.checks.json_fields import no_filler_values
from prompt2loop.compiler.grammar import LITERAL, Clause, Mood, parse_text
from prompt2loop.compiler.structured.needs import Ask, Need
from prompt2loop.compiler.structured.phrase import scalar
from prompt2loop.records import Rule

EVERY_FIELD = "*"

_MISSING = re.compile(
    r"\b(?:missing|absent|unknown|unavailable|unclear|unsure|unspecified|empty|blank|lacks?|no value|none|nothing"
    r"|there (?:is|are) no|not (?:be )?(?:\w+ )?(?:found|find|present|given|stated|mentioned|available|known|know|provided|there"
    r"|specified|in the|appl\w+|determin\w+|say|tell|sure|listed|appear|have))\b|缺失|没有"
)
_FALLBACK = re.compile(
    rf"(?:,? \(?or|[,;] (?:else|otherwise)|[,;]| \() ?(?:else |use |set it to )?(?:null|{LITERAL}|an? empty \w+|empty|0|-1)"
    r" (?:if|when|where|for)\b.*|,? \(?or null\b\)?| ?\| ?null"
)
_IF_PRESENT = re.compile(
    r"(?i)\(?\b(?:if|when|where)(?: \S+)?(?: is)? (?:present|given|provided|set|included|available|known|not null|any)\b\)?,? ?"
    r"|(?<=[(,] )optional\b,? ?|(?<=[(:])\s?optional\b,? ?|,? optional(?=\))|\boptional (?=\w)"
)
_OPTIONAL = re.compile(
    r"\boptional|\bomit|\b(?:leave|left)\b.{0,25}\b(?:out|off)\b|\b(?:drop|skip|exclude)\b|not required|only (?:include|present|if|when)|\bif (?:any|present|available)"
)
_PLACE = re.compile(
    r"(?:for|in) (?:the |each |every )?(?:`[^`]+`|\"[^\"]+\"|\w+_\w+|\w+ (?:field|key)\b|(?:\w+ )?(?:json|objects?)\b)"
)
_STAND_INS = ("", "N/A", "null", "unknown", "not available", "not found", "not provided", "not specified")


def main_part(clause: Clause) -> Clause:
    """The clause without "or null if unknown" and "if present", which do not weaken what it asks of a real value."""
    if _PLACE.match(clause.condition):
        clause = replace(clause, condition="")
    fallback = _FALLBACK.search(clause.words)
    kept = clause.cased[: fallback.start()] if fallback else clause.cased
    kept = re.sub(rf"\[?\{{+ ?{LITERAL} ?:.*[}}\]]", "this", kept)  # an example, which has a reader of its own
    kept = (
        _IF_PRESENT.sub("", kept).strip()
        if not re.search(r"(?i)\b(?:include|add|return|set|must have)\b", kept)
        else kept
    )
    if kept == clause.cased:
        return clause
    text = clause.restore(kept)
    parts = parse_text(text + ")" * (text.count("(") - text.count(")")))
    if len(parts) != 1:
        return clause
    inherited = clause.condition if clause.condition.lower() not in clause.text.lower() else ""
    return replace(parts[0], condition=parts[0].condition or inherited)


@dataclass
class Absence:
    allowed: list[tuple[str, Any]] = field(default_factory=list)  # (field, a value that it may take in some case)
    optional: set[str] = field(default_factory=set)
    needs: list[Need] = field(default_factory=list)
    _line: int = 0  # where null was last asked for

    def read(self, rule: Rule, clause: Clause, paths: Sequence[str], names: Sequence[str]) -> None:
        """`paths` are the fields that the clause is about, and `names` are what it calls them."""
        words = clause.words
        is_general = re.search(
            r"\b(?:fields?|keys?|values?|data|information|info|anything|something|json|null)\b", words
        )
        subjects = list(paths) or ([EVERY_FIELD] if is_general or _MISSING.search(words) else [])
        optional = _OPTIONAL.search(words)
        is_denied = optional and re.search(
            r"\b(?:not|never|instead of|rather than|no)\b[^,;]{0,25}$",
            words[: optional.start()].replace(clause.condition, ""),
        )
        if optional and not is_denied and (paths or re.search(r"\b(?:fields?|keys?)\b|\bomit it", words)):
            self.optional.update(subjects)
        if paths and clause.condition and re.search(r"\b(?:include|add|provide|present)\b", words):
            self.optional.update(paths)

        values = [(at, value) for at, value in _values_in(clause) if value not in names]
        condition = words.find(clause.condition.lower()) if clause.condition else -1
        outcome = [
            (at, value) for at, value in values if not (0 <= condition <= at < condition + len(clause.condition))
        ]
        banned = [value for at, value in outcome if _is_ruled_out(clause, at)]
        offered = [value for at, value in outcome if not _is_ruled_out(clause, at) and not clause.illustrates(at)]
        is_case = clause.doubt or _MISSING.search(words) or re.search(r"\bdefault", words)
        for value in offered:
            if value is None or (is_case and (paths or (_MISSING.search(words) and _is_fallback(value)))):
                self.allowed += [(subject, value) for subject in subjects]
        goes_on = self._line == rule.line and bool(banned)  # 'Use null. Never "N/A".'
        if not paths and (is_general or goes_on) and clause.mood != Mood.PREFERENCE and not clause.exception:
            self._read_stand_ins(rule, clause, banned, offered, goes_on)
            self._line = rule.line if None in offered else self._line

    def read_gloss(self, path: str, text: str) -> None:
        """Read what a list of keys says of one: "fax (optional)", "age (integer or null)"."""
        if re.search(r"(?i)optional|\bif\b", text):
            self.optional.add(path)
        if re.search(r"(?i)(?<!never )(?<!not )(?<!non-)\bnull", text):
            self.allowed.append((path, None))

    def _read_stand_ins(self, rule: Rule, clause: Clause, banned: list[Any], offered: list[Any], goes_on: bool) -> None:
        words = clause.words
        if clause.condition and not _MISSING.search(words):
            return
        is_about_values = re.search(r"\b(?:values?|null|nulls|json|fields?)\b", words) and not re.search(
            r"\bkeys? (?:named|called)", words
        )
        values = [each for each in banned if each is None or (isinstance(each, str) and len(each) < 25)]
        if re.search(r"placeholder", words) and clause.negated:
            values += [each for each in _STAND_INS if each]
        if values and (is_about_values or goes_on) and (None in offered or any(_is_stand_in(each) for each in values)):
            self.needs.append(
                Need(rule, "", Ask({"values": list(dict.fromkeys(values))}, no_filler_values), whole=not offered)
            )
        elif None in offered and _MISSING.search(words) and clause.mood != Mood.PERMISSION and len(offered) == 1:
            self.needs.append(Need(rule, "", Ask({"values": list(_STAND_INS)}, no_filler_values), guessed=True))


def _is_fallback(value: Any) -> bool:
    """Whether a value could be meant for any field that is missing."""
    return not isinstance(value, str) or _is_stand_in(value) or bool(re.match(r"(?i)no|un|missing|\W*$", value))


def _is_stand_in(value: str | None) -> bool:
    return value is None or value.lower() in (*map(str.lower, _STAND_INS), "none", "tbd", "-", "na", "?", "nil")


def _is_ruled_out(clause: Clause, position: int) -> bool:
    """A "not" in "if it is not stated, use null" belongs to the condition."""
    before = clause.words[:position]
    if re.search(r"\b(?:use|write|put|be|is|to|gets?|return|becomes?|as) (?:json |a |the value )?$", before):
        verb = re.split(r",|\bthen\b|(?:found?|stated|given|present|mentioned|know|known|available)\b", before)[-1]
        if not re.search(r"\b(?:not|never|no|avoid|without|instead of|rather than)\b", verb):
            return False
    return clause.forbids(position)


def _values_in(clause: Clause) -> list[tuple[int, Any]]:
    found: list[tuple[int, Any]] = []
    bare = r"\bnull(?:s|able)?\b|\bn/a\b|\btbd\b|\b(?:empty|blank) strings?\b|\b(?:empty|blank)(?= ?$|,| if| when| or)|(?:(?<=to )|(?<=use )|(?<=or ))-?\d+\b(?![.\d-])"
    for match in re.finditer(
        f"{LITERAL}|{bare}|(?:(?<=to )|(?<=use )|(?<=write )|(?<=put ))(?:unknown|other|none)\\b", clause.words
    ):
        if quoted := clause.literals(*match.span()):
            text = quoted[0].text
            found.append(
                (
                    match.start(),
                    (scalar(text) if text[:1] not in "\"'" else text.strip("\"'")) if quoted[0].quote == "`" else text,
                )
            )
        elif match[0].startswith(("empty", "blank")):
            found.append((match.start(), ""))
        else:
            found.append(
                (
                    match.start(),
                    None if match[0].startswith("null") else scalar(clause.cased[match.start() : match.end()]),
                )
            )
    return found
