"""The part of a clause that speaks of one field."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from prompt2loop.compiler.grammar import LITERAL, Clause, Quantity

FIELD = "§"  # stands for each character of the field's name, so that `invoice_number` is not read as "number"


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

    def illustrates(self, position: int) -> bool:
        return self.clause.illustrates(position)

    def is_about_items(self, position: int) -> bool:
        """As in "each entry of `tags` is a string"."""
        return bool(re.search(rf"\b(?:each|every|all)(?: the)? \w+ (?:in|of) (?:the )?{FIELD}", self.words[:position]))

    def list_at(self, position: int) -> tuple[list[str], bool]:
        """The values listed from `position` on, and whether they are in quotation marks."""
        # A gloss is no value: "a" (the first), "b" (the second).
        rest = self.clause.cased[position : self.end].lstrip(" :-–—=([{")
        rest = re.sub(r" ?\([^()]*\)", "", rest)
        if re.match(r"\d", rest) and self.clause.cased[position : self.end].lstrip(" :").startswith("-" + rest[0]):
            rest = f"-{rest}"
        separator = r" ?(?:, ?(?:and |or )?|[|/、]| (?:and|or) ) ?"
        if quoted := re.match(rf"{LITERAL}(?:(?:{separator}){LITERAL}|{separator}null\b)*", rest, re.IGNORECASE):
            if self.words[position:].lstrip(" :-–—=([{").startswith(FIELD):
                return [], False
            values = [self.clause.literals_or_text(each) for each in re.findall(rf"{LITERAL}|null", quoted[0])]
            is_code = all(each.quote == "`" for each in self.clause.literals(position, self.end)[: len(values)])
            if is_code and all(not isinstance(scalar(each), str) for each in values):
                return values, False
            return [each.strip("\"'") if is_code else each for each in values], True
        values = []
        listed = re.split(
            r"[;()\]}—–]| - |[.!?](?: |$)|,? (?:and )?(?:nothing|no other|not|never|only|in lower)\b", rest
        )
        parts = re.split(f"({separator})", re.sub(r"(?i)\bn/a\b", lambda na: na[0].replace("/", "\0"), listed[0]))
        for index in range(0, len(parts), 2):
            if not 0 < len(parts[index].split()) <= 3:
                return ([], False) if index and re.search("and|or", parts[index - 1]) else (values, False)
            values.append(self.clause.literals_or_text(parts[index].strip().replace("\0", "/")))
            if index and re.search("and|or", parts[index - 1]) and parts[index + 1 : index + 2] != [" or "]:
                break
        return values, False
