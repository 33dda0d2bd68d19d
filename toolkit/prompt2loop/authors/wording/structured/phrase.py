"""The part of a clause that speaks of one field."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from prompt2loop.prompts.grammar import LITERAL, Clause, Quantity

FIELD = "§"  # stands for each character of the field's name, so that `invoice_number` is not read as "number"

_SEPARATOR = r" ?(?:, ?(?:and |or )?|[|/、]| (?:and|or) ) ?"
_QUOTED_LIST = re.compile(rf"{LITERAL}(?:{_SEPARATOR}(?:{LITERAL}|null\b))*", re.IGNORECASE)
_BEFORE_LIST = re.compile(r"^(?:[ :–—=(\[{]|-(?!\d))+")
_AFTER_LIST = re.compile(
    r"[;()\]}—–]| - |[.!?](?: |$)|, (?:and )?(?:nothing|no|not|never|all|which|whichever)\b| and (?:nothing|no)\b"
    r"|,? (?:not|only|exactly|based|depending|according|as|for|with|without|please|spel\w+|written|lower-?case"
    r"|in (?:lower|upper|cap|all|th)\w*)\b"
)


def scalar(text: str) -> Any:
    """The JSON value that bare text spells, or else the text."""
    if re.fullmatch(r"-?(?:0|[1-9]\d{0,15})(?:\.\d{1,15})?|true|false|null", text.lower()):
        return json.loads(text.lower())
    return None if text == "None" else text


@dataclass(frozen=True)
class Phrase:
    clause: Clause
    name: str  # of the field
    start: int
    end: int
    hidden: Sequence[tuple[int, int]] = ()  # where the clause names fields

    @cached_property
    def words(self) -> str:
        """The clause's words at their own positions, blank before the phrase."""
        words = self.clause.words[: self.end]
        for start, end in self.hidden:
            words = words[:start] + FIELD * len(words[start:end]) + words[end:]
        return " " * self.start + words[self.start :]

    @cached_property
    def text(self) -> str:
        """As it was written, with its quotations, and without the field's name."""
        pairs = zip(self.words, self.clause.cased, strict=False)
        return self.clause.restore("".join(FIELD if word == FIELD else cased for word, cased in pairs)[self.start :])

    @property
    def quantities(self) -> list[Quantity]:
        return [
            each
            for each in self.clause.quantities
            if self.start <= each.start < self.end
            and self.words[each.start] != FIELD
            and not re.search(r"(?:iso|rfc|utf|alpha|step|version|v|base)[- ]?$", self.words[: each.start])
            and not re.match(r"(?:exactly |only )?one(?: of| from|$)", self.words[each.start : each.start + 16])
        ]

    @property
    def is_plural(self) -> bool:
        return bool(re.search(r"(?<![sui])s$|list$", self.name.lower()))

    def forbids(self, position: int) -> bool:
        return self.clause.forbids(position)

    def wants(self, pattern: str) -> bool:
        """Whether the phrase names this, and does not rule it out."""
        match = re.search(pattern, self.words)
        return match is not None and not self.forbids(match.start())

    def illustrates(self, position: int) -> bool:
        return self.clause.illustrates(position)

    def is_about_items(self, position: int) -> bool:
        """As in "each entry of `tags` is a string"."""
        return bool(re.search(rf"\b(?:each|every|all)(?: the)? \w+ (?:in|of) (?:the )?{FIELD}", self.words[:position]))

    def list_at(self, position: int) -> tuple[list[str], bool]:
        """The values listed from `position` on, and whether they are quoted text. Half a list is no list."""
        if _BEFORE_LIST.sub("", self.words[position:]).startswith((FIELD, f", {FIELD}")):
            return [], False
        rest = _BEFORE_LIST.sub("", self.clause.cased[position : self.end])
        rest = re.sub(r" ?\([^()]*\)", "", rest)  # a gloss is no value: "a" (the first), "b" (the second)
        if not (quoted := _QUOTED_LIST.match(rest)):
            return [self.clause.literals_or_text(each) for each in _bare_values(rest)], False
        values = [self.clause.literals_or_text(each) for each in re.findall(rf"{LITERAL}|null", quoted[0])]
        if any(each.quote != "`" for each in self.clause.literals(position, self.end)[: len(values)]):
            return values, True
        return [each.strip("\"'") for each in values], any(isinstance(scalar(each), str) for each in values)


def _bare_values(text: str) -> list[str]:
    listed = re.sub(r"(?i)\b(n)/(a)\b", "\\1\0\\2", _AFTER_LIST.split(text)[0])  # the slash of N/A separates nothing
    parts = re.split(f"({_SEPARATOR})", listed)
    values = []
    for index in range(0, len(parts), 2):
        if not 0 < len(parts[index].split()) <= 3:
            return []
        values.append(parts[index].strip().replace("\0", "/"))
        is_last = index and re.search("and|or", parts[index - 1]) and parts[index + 1 : index + 2] != [" or "]
        if is_last:
            break
    return values
