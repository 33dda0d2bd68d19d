"""Read a prompt's rules on structured replies."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from prompt2loop.authors.wording.structured.combining import combine
from prompt2loop.authors.wording.structured.coverage import is_accounted_for, is_covered
from prompt2loop.authors.wording.structured.examples import read_examples
from prompt2loop.authors.wording.structured.fields import SHORT, read_fields
from prompt2loop.authors.wording.structured.formats import Formats, find_formats
from prompt2loop.authors.wording.structured.shape import Shape
from prompt2loop.authors.wording.structured.tables import read_tables
from prompt2loop.authors.wording.structured.tags import read_tags
from prompt2loop.authors.wording.structured.wrapping import read_wrapping
from prompt2loop.checks.builtin.csv_text import valid_csv
from prompt2loop.checks.builtin.json_text import valid_json
from prompt2loop.checks.builtin.xml_text import has_tags, valid_xml
from prompt2loop.checks.builtin.yaml_text import valid_yaml
from prompt2loop.checks.given_schemas import usable_schema
from prompt2loop.prompts.grammar import Mood, Parsed
from prompt2loop.records import CheckSpec, Declined


def read_structure(parsed: Parsed) -> Iterator[CheckSpec | Declined]:
    formats = find_formats(parsed)
    on_fields = _read_fields(parsed, formats)
    has_fields = any(isinstance(each, CheckSpec) for each in on_fields)
    found = [*read_wrapping(parsed, formats, has_fields=has_fields), *on_fields]
    found += [*read_tags(parsed, formats), *read_tables(parsed, formats)]
    yield from _settle_wholeness(found, parsed)


def leaves_room(found: CheckSpec | Declined) -> bool:
    """Whether other readers may still find something in the rule: "Reply in JSON, without emojis"."""
    formats = (valid_json, valid_yaml, valid_csv, valid_xml, has_tags)
    return isinstance(found, CheckSpec) and not found.whole and found.builtin in formats


def schema_checks(schema: Mapping[str, Any] | type) -> list[CheckSpec]:
    """The checks for a schema that the user gives outright: a JSON Schema, or a Pydantic model."""
    quote = "Reply with JSON that fits the schema."
    return [
        CheckSpec(name="valid_json", statement=quote, description="valid JSON and nothing else", builtin=valid_json),
        CheckSpec(name="fits_schema", statement=quote, description="fits the schema", schema=usable_schema(schema)),
    ]


def _read_fields(parsed: Parsed, formats: Formats) -> list[CheckSpec | Declined]:
    rules = [rule for rule, _ in parsed]
    is_demanded = bool({"json", "yaml"} & formats.demands.keys())
    if formats.demands and not is_demanded:
        return []
    examples = read_examples(rules) if is_demanded or len(rules) <= 12 else Shape()
    if examples.sketched and not is_demanded and not formats.doubts:
        _demand_by_example(parsed, formats, examples)
    found = list(combine(*read_fields(parsed, formats, examples)))
    # Guides to a code base are full of `names` and types, and none of them is a field of the reply.
    checked = {each.rules for each in found if isinstance(each, CheckSpec)}
    return found if formats.demands or len(rules) <= SHORT or 6 * len(checked) >= len(rules) else []


def _demand_by_example(parsed: Parsed, formats: Formats, examples: Shape) -> None:
    """A rule such as "reply like this: {...}" asks for JSON without the word."""
    shown = examples.keys[-1].rule if examples.keys else None
    for rule, clauses in parsed:
        introduces = shown and 0 <= shown.line - rule.line <= 3 and clauses and not clauses[0].doubt
        if introduces and re.search(r"\b(?:respond|reply|answer|output|return|format)", clauses[0].words):
            formats.demands["json"] = [(rule, clauses[0])]


def _settle_wholeness(found: list[CheckSpec | Declined], parsed: Parsed) -> Iterator[CheckSpec | Declined]:
    """A check can replace its rule only if no order in the rule goes unchecked."""
    said: dict[str, list[str]] = {}
    in_part = set()
    for spec in (each for each in found if isinstance(each, CheckSpec)):
        said.setdefault(spec.rules[0], []).append(spec.description)
        in_part |= set() if spec.whole else set(spec.rules)
    for rule, clauses in parsed:
        orders = [clause for clause in clauses if clause.mood not in (Mood.REASON, Mood.STATEMENT)]
        if rule.id in said and (
            any(clause.doubt or not is_covered(clause, said[rule.id]) for clause in orders)
            or not all(is_accounted_for(clause, said[rule.id]) for clause in [*clauses[:1], *orders])
        ):
            in_part.add(rule.id)
    for each in found:
        yield replace(each, covers="part") if isinstance(each, CheckSpec) and each.rules[0] in in_part else each
