"""Read rules on CSV and TSV."""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.authors.wording.emitting import check_of
from prompt2loop.authors.wording.structured.coverage import is_covered
from prompt2loop.authors.wording.structured.formats import Formats
from prompt2loop.checks.builtin.csv_text import csv_header, valid_csv
from prompt2loop.prompts.grammar import Clause, Parsed
from prompt2loop.records import CheckSpec

_DELIMITERS = {";": "semi-?colon", "\t": "tab", "|": "pipe"}
_COLUMNS = re.compile(
    r"\b(?:columns?|headed by|headers?(?: row| line)?|first (?:row|line))(?: names| of (?:the"
    r"|your) [ct]sv)?(?:,? (?:are|is|must|should|has to|be"
    r"|read|first|row|exactly|named|called|in (?:this|that) order|of|with|the header))*[:,]? \(?"
)
# What may follow the names, and is none of them.
_REMARK = re.compile(
    r"(?:,| -)? in (?:that|this) order\b|, (?:with (?:a|the) header|header (?:row )?(?:included|first))"
)


def read_tables(parsed: Parsed, formats: Formats) -> Iterator[CheckSpec]:
    name = next((name for name in ("csv", "tsv") if formats.certain(name)), "")
    if not name and not (len(parsed) <= 3 and {"csv", "tsv"} & formats.mentioned and not formats.unsure):
        return
    clauses = [(rule, clause) for rule, each in parsed for clause in each if not clause.doubt]
    demands = [clause for _, clause in formats.demands.get(name, ())]
    delimiter = (
        "\t" if "tsv" in formats.mentioned else next(filter(None, (_delimiter(each) for _, each in clauses)), ",")
    )
    shared: dict[str, Any] = {} if delimiter == "," else {"delimiter": delimiter}
    said = [
        each.forbids(match.start())
        for _, each in clauses
        if (match := re.search("header|headed by|first (?:row|line)", each.words))
    ]
    has_header = bool(said) and not any(said)
    for rule, clause in clauses:
        names = _column_names(clause, delimiter)
        count = len(names) or _column_count(clause)
        if clause in demands or count:
            description = f"valid CSV with {count} columns" if count else "valid CSV"
            arguments = shared | ({"columns": count} if count else {})
            yield check_of(rule, valid_csv, arguments, description, is_covered(clause) and not names)
        if names and has_header:
            yield check_of(rule, csv_header, {"names": names, **shared}, f"the header {delimiter.join(names)}", False)


def _delimiter(clause: Clause) -> str:
    if not re.search("separat|delimit", clause.words):
        return ""
    for mark, word in _DELIMITERS.items():
        match = re.search(rf"\b{word}s?\b", clause.words)
        is_named = (match and not clause.forbids(match.start())) or mark in [each.text for each in clause.literals()]
        if is_named and not re.search(r"\b(?:within|inside|multiple|several)\b", clause.words):
            return mark
    return ""


def _column_count(clause: Clause) -> int:
    for quantity in clause.quantities:
        least, most = quantity.counts
        if re.search(r"\b(?:columns?|fields)\b", quantity.noun) and least == most and not clause.negated:
            return least or 0
    return 0


def _column_names(clause: Clause, delimiter: str) -> list[str]:
    for anchor in _COLUMNS.finditer(clause.words):
        if clause.forbids(anchor.start()) or re.search(r"at least|(?<!header )includ|\betc\b|\bor\b", clause.words):
            continue
        remark = _REMARK.search(clause.words, anchor.end())
        end = remark.start() if remark else None
        rest = clause.cased[anchor.end() : end]
        names = clause.values(anchor.end(), end) if delimiter not in rest or delimiter == "," else rest.split(delimiter)
        names = [name.strip() for each in names for name in each.split(delimiter)]
        names = [
            re.sub(r" (?:in|only|exactly)\b.*", "", name) for name in names if not re.match("in (?:that|this)", name)
        ]
        is_complete = not re.search(r"\(", rest) and len(names) > rest.count(",") - bool(re.search(", in th", rest))
        if (
            len(names) > 1
            and is_complete
            and not any(re.match(r"(?:the|an?|one|no|each|then|per|in|on|for|every) ", name) for name in names)
        ):
            return names
    return []
