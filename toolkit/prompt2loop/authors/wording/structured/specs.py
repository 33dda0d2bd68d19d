"""Name and describe the check for what a rule asks of a field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from prompt2loop.authors.wording.emitting import check_of
from prompt2loop.authors.wording.structured.shape import Ask, Need
from prompt2loop.checks.builtin import json_fields
from prompt2loop.checks.builtin.json_shape import expected_by, fits_schema
from prompt2loop.checks.builtin.json_text import show_json
from prompt2loop.checks.schemas import NOTES, at_field, leaf
from prompt2loop.records import CheckSpec, Rule

_LONGEST_QUOTE = 500
# By the first three letters of a keyword.
_TOPICS = dict.fromkeys(("min", "max", "exc"), "range") | {"not": "value"}


def field_check(need: Need) -> CheckSpec:
    ask = need.ask
    arguments: dict[str, Any]
    if ask.function is fits_schema:
        arguments = {"schema": at_field(need.field, ask.keywords)}
        topic, summary = _describe_keywords(ask.keywords)
    else:
        is_of_all = ask.function is json_fields.no_filler_values
        arguments = dict(ask.arguments) if is_of_all else {"field": need.field, **ask.arguments}
        topic, summary = ask.function.__name__.removeprefix("field_"), _describe_function(ask)
    name = re.sub(r"[^a-z0-9]+", "_", f"{need.field[-30:] or 'json'}_{topic}".lower()).strip("_")
    quote = _quote(need.rule, need.field, f"must be {summary}")
    spec = check_of(need.rule, ask.function, arguments, _label(need.field) + summary, need.whole, name, quote)
    # An example gives a check for each of its keys, and they need not each hold all of it.
    return replace(spec, rule=spec.rule[:_LONGEST_QUOTE]) if spec.statement else spec


def required_keys_check(rule: Rule, parent: str, names: Sequence[str]) -> CheckSpec:
    """It never replaces its rule, since the names of the fields must stay in the prompt."""
    summary = f"the key{'s' * (len(names) > 1)} {', '.join(names)}"
    arguments = {"schema": at_field(parent, {"required": list(names)})}
    quote = _quote(rule, parent, f"must have {summary}")
    return check_of(rule, fits_schema, arguments, _label(parent) + summary, False, "required_keys", quote)


def no_other_keys_check(rule: Rule, parent: str, names: Sequence[str], *, whole: bool) -> CheckSpec:
    schema = at_field(parent, {"properties": {name: {} for name in names}, "additionalProperties": False})
    description = f"{_label(parent)}no keys but {', '.join(names)}"
    return check_of(rule, fits_schema, {"schema": schema}, description, whole, "no_other_keys")


def _label(path: str) -> str:
    return f"{path}: " if path else ""


def _quote(rule: Rule, path: str, predicate: str) -> str:
    """A check's rule is said to the model when it is broken, so it must be short and name its field."""
    if rule.form not in ("sentence", "item") or len(rule.statement) > _LONGEST_QUOTE:
        subject = "Each item" if path == "[]" else f"`{path.removeprefix('[].')}`" if path else "The reply"
        return f"{subject} {predicate}."
    name, statement = (re.sub("[_-]", " ", each.lower()) for each in (leaf(path), rule.statement))
    return rule.statement if name.rstrip("s") in statement else f"`{path}`: {rule.statement}"


def _describe_keywords(keywords: Mapping[str, Any]) -> tuple[str, str]:
    """A word for the check's name, and what it requires."""
    if {"properties", "$schema", "$ref", "items"} & keywords.keys():
        return "schema", "as the schema in the prompt says"
    if keywords == {"not": {}}:
        return "absent", "left out"
    asked = [keyword for keyword in keywords if keyword not in NOTES]
    topic = "length" if re.fullmatch("m..(?:Length|Items)", asked[-1]) else _TOPICS.get(asked[-1][:3], asked[-1])
    return topic, ", ".join(dict.fromkeys(expected_by(keyword, keywords) for keyword in asked))


def _describe_function(ask: Ask) -> str:
    given = ask.arguments
    if ask.function is json_fields.field_length:
        limits = " and ".join(f"at {name} {given[name]}" for name in ("least", "most") if name in given)
        limits = f"exactly {given['most']}" if given.get("least", -1) == given.get("most") else limits
        return f"{limits} {given.get('unit', 'word')}{'s' * (given.get('most') != 1)}"
    return f"no value among {show_json(given['values'])}" if "values" in given else "taken from the input"
