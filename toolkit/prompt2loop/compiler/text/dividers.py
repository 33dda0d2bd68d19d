"""The mark that a prompt wants between the parts of a reply."""

import re

from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.text.setting import Setting

_SEPARATES = re.compile(r"\b(?:separat|seperat|divid|delimit|split|between)")
_RULE_OF_MARKS = re.compile(r"([*=~#_+-])\1{2,}")
_MARKS = {"asterisk": "*", "dash": "-", "hyphen": "-", "equal": "="}


def divider_in(clause: Clause) -> str:
    if not _SEPARATES.search(clause.words) or clause.negated:
        return ""
    if marks := _RULE_OF_MARKS.search(clause.text):
        return marks[0]
    for quantity in clause.quantities:
        for name, mark in _MARKS.items():
            if quantity.noun.startswith(name) and 3 <= (quantity.low or 0) <= 20:
                return mark * int(quantity.low or 0)
    named = re.search(rf"\b(?:with|by|using)(?: \w+){{0,3}}:? ({LITERAL})", clause.words)
    text = clause.literals_or_text(named[1]) if named else ""
    return text if len(text.strip()) > 1 and "\\n" not in text else ""


def divider_of(setting: Setting) -> str:
    dividers = set(filter(None, map(divider_in, setting.orders))) if setting.is_short else set()
    return dividers.pop() if len(dividers) == 1 else ""
