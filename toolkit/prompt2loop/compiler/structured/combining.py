"""Let a prompt's rules qualify each other, and turn what is left into checks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from prompt2loop.checks import json_fields
from prompt2loop.checks.json_shape import expected_by, fits_schema
from prompt2loop.checks.json_text import show_json
from prompt2loop.checks.runtime import Reply
from prompt2loop.compiler.structured.absence import EVERY_FIELD
from prompt2loop.compiler.structured.examples import Examples
from prompt2loop.compiler.structured.fields import Findings
from prompt2loop.compiler.structured.needs import Ask, Keys, Need
from prompt2loop.compiler.structured.schemas import NOTES, at_field, child, type_names, type_of, why_impossible
from prompt2loop.records import CheckSpec, Declined, Rule

_OF_ONE_VALUE = {"enum", "const", "format", "pattern", "minLength", "maxLength", "minimum", "maximum"}
_WHOLE_REPLY = (json_fields.no_filler_values, json_fields.key_style, json_fields.no_nesting)


def combine(found: Findings, examples: Examples) -> Iterator[CheckSpec | Declined]:
    yield from found.declined
    keys = [*examples.keys, *found.keys]
    allowed = [*examples.allowed, *found.absence.allowed]
    needs = [_placed(need, found.catalog.lists) for need in [*found.needs, *examples.needs, *found.absence.needs]]
    needs = _with_implied_types([*needs, *_containers(keys, needs)])
    stated = [need for need in needs if not need.guessed]
    rough = [(need.rule, need.ask) for need in needs if _broken_by_example(need, examples)]
    seen = set()
    specs: list[CheckSpec | Declined] = list(_key_checks(keys, found, examples))
    for need in needs:
        if need.guessed and _is_overruled(need, stated):
            continue
        if need.ask.function is json_fields.field_length and (need.rule, need.ask) in rough:
            specs.append(Declined(need.rule.id, "the prompt's own examples do not keep to it"))
            continue
        relaxed = _relaxed(need, allowed, stated)
        if isinstance(relaxed, Declined):
            specs.append(relaxed)
        elif relaxed.ask.arguments or relaxed.ask.function is not fits_schema:
            # Many rules say "the JSON object" in passing, and one check of that is enough.
            is_root = not need.field and need.ask.keywords.keys() == {"type"}
            identity = ("" if is_root else need.rule.id, need.field, repr(relaxed.ask))
            specs += [] if identity in seen else [_spec(relaxed)]
            seen.add(identity)
    yield from specs


def _placed(need: Need, lists: set[str]) -> Need:
    """What is asked of one value is asked of each item, if the field is a list."""
    ask = need.ask
    of_items = (
        need.field in lists and need.field and _OF_ONE_VALUE & ask.keywords.keys() and "minItems" not in ask.keywords
    )
    below = ask.below or ("[]" if of_items else "")
    return replace(need, field=need.field + below, ask=replace(ask, below=""))


def _containers(keys: Sequence[Keys], needs: Sequence[Need]) -> Iterator[Need]:
    """Only an object can lack a key, so a rule that names keys also asks for an object."""
    typed = {need.field for need in needs if "type" in need.ask.keywords}
    for each in keys:
        for path, kind in ((each.parent.removesuffix("[]"), "array"), (each.parent, "object")):
            if path not in typed and (kind == "object" or path != each.parent):
                typed.add(path)
                yield Need(each.rule, path, Ask({"type": kind}))


def _with_implied_types(needs: list[Need]) -> list[Need]:
    typed = {need.field for need in needs if "type" in need.ask.keywords and not need.guessed}
    return [
        replace(need, ask=replace(need.ask, arguments={"type": need.ask.implies, **need.ask.keywords}))
        if need.ask.implies and need.field not in typed
        else need
        for need in needs
    ]


def _is_overruled(guess: Need, stated: Sequence[Need]) -> bool:
    same = [need.ask.keywords for need in stated if need.field == guess.field]
    if guess.ask.function is json_fields.field_from_input:
        return any({"enum", "format", "const"} & keywords.keys() for keywords in same)
    if guess.ask.keywords.keys() == {"type"} and any("type" in keywords for keywords in same):
        return bool(guess.field) or any(keywords.get("type") != guess.ask.keywords["type"] for keywords in same)
    return bool(same and guess.ask.keywords and why_impossible([guess.ask.keywords, *same]))


def _broken_by_example(need: Need, examples: Examples) -> bool:
    """A limit that the prompt's own examples ignore is a rough guide."""
    if need.ask.function is json_fields.field_length:
        for path, sample in examples.samples:
            is_real = path == need.field and len(sample.split()) >= 5
            if is_real and any(need.ask.function(Reply(show_json([sample])), field="", **need.ask.arguments)):
                return True
    return False


def _relaxed(need: Need, allowed: Sequence[tuple[str, Any]], stated: Sequence[Need]) -> Need | Declined:
    """Make room for the values that other rules allow, such as null for what is missing."""
    ask = need.ask
    arguments = dict(ask.arguments)
    is_field = bool(need.field) and not need.field.endswith("[]")
    values = [value for path, value in allowed if path == need.field or (path == EVERY_FIELD and is_field)]
    if ask.function is json_fields.no_filler_values:
        offered = [value for path, value in allowed if path != EVERY_FIELD or need.guessed]
        offered += [value for other in stated for value in other.ask.keywords.get("enum", ())]
        spared = {str(value).lower() if value is not None else None for value in offered}
        arguments["values"] = [each for each in arguments["values"] if (each and each.lower()) not in spared]
        if (EVERY_FIELD, None) in allowed and None not in arguments["values"]:
            arguments["instead"] = "null or a real value"
        if not arguments["values"]:
            return Declined(need.rule.id, "another rule allows these values")
    elif ask.function is json_fields.field_from_input and (besides := [each for each in values if each is not None]):
        arguments["besides"] = list(dict.fromkeys(besides))
    elif ask.function is json_fields.field_length and any(values):
        arguments.pop("least", None)
    elif ask.keywords and need.field:
        refuses_null = any(
            other.field == need.field and other.ask.keywords.get("not") == {"type": "null"} for other in stated
        )
        for value in values:
            if not (value is None and refuses_null) and not _admit(arguments, value):
                return Declined(need.rule.id, f"another rule lets `{need.field}` be {show_json(value)}")
    return replace(need, ask=replace(ask, arguments=arguments))


def _admit(keywords: dict[str, Any], value: Any) -> bool:
    """Widen the keywords so that they pass the value, and say whether that could be done."""
    if "const" in keywords and keywords["const"] != value:
        keywords["enum"] = [keywords.pop("const")]
    if "enum" in keywords and value not in keywords["enum"]:
        keywords["enum"] = [*keywords["enum"], value]
    if value is None and "type" in keywords:
        keywords["type"] = list(dict.fromkeys([*type_names(keywords["type"]), "null"]))
    if value is None or keywords.keys() == {"enum"}:
        return True
    if type_of(value) in ("string", "integer", "number", "boolean"):
        return not any(fits_schema(Reply(show_json([value])), schema={"items": keywords}))
    return True


def _key_checks(keys: Sequence[Keys], found: Findings, examples: Examples) -> Iterator[CheckSpec | Declined]:
    optional = found.absence.optional
    closing = [(each.rule, each.parent, False) for each in keys if each.closed]
    closing += [
        (rule, found.catalog.root, whole)
        for rule, whole in found.closing
        if not any(rule is each[0] for each in closing)
    ]
    unsure = "some replies may have other keys altogether" if examples.has_alternative else ""
    for each in keys:
        required = [name for name in each.required if not {EVERY_FIELD, child(each.parent, name)} & optional]
        if ignored := [name for name in required if child(each.parent, name) in examples.left_out]:
            yield Declined(each.rule.id, f"the prompt's own examples leave out `{ignored[0]}`")
            required = [name for name in required if name not in ignored]
        if required and unsure and each.parent == found.catalog.root:
            yield Declined(each.rule.id, unsure)
        elif required:
            listed = ", ".join(required)
            description = f"{_label(each.parent)}the key{'s' * (len(required) > 1)} {listed}"
            quote = _quote(each.rule, each.parent, f"Include {description.rpartition(': ')[2]}")
            schema = at_field(each.parent, {"required": required})
            yield CheckSpec(
                fits_schema, {"schema": schema}, (each.rule.id,), quote, description, False, "required_keys"
            )
    for rule, parent, whole in closing:
        names = found.catalog.keys_of(parent)
        is_listed = any(each.parent == parent and each.listed for each in keys) or any(
            "properties" in each.ask.keywords for each in examples.needs
        )
        if unsure or not names or not is_listed:
            yield Declined(rule.id, unsure or "the prompt does not list the keys")
            continue
        names += [name.rstrip(":") for name in names if name.endswith(":")]
        schema = at_field(parent, {"properties": {name: {} for name in names}, "additionalProperties": False})
        description = f"{_label(parent)}no keys but {', '.join(names)}"
        yield CheckSpec(
            fits_schema, {"schema": schema}, (rule.id,), rule.statement, description, whole, "no_other_keys"
        )


def _label(path: str) -> str:
    return f"{path}: " if path else ""


def _quote(rule: Rule, path: str, summary: str) -> str:
    """A check's rule is said to the model when it is broken, so it must be short and name its field."""
    leaf = path.rpartition(".")[2].removesuffix("[]")
    if rule.form not in ("sentence", "item"):
        return f"`{path}`: {summary[0].lower()}{summary[1:]}." if path else f"{summary[0].upper()}{summary[1:]}."
    spoken = re.sub("[_-]", " ", rule.statement.lower())
    return rule.statement if re.sub("[_-]", " ", leaf.lower()).rstrip("s") in spoken else f"`{path}`: {rule.statement}"


def _spec(need: Need) -> CheckSpec:
    ask = need.ask
    if ask.function is fits_schema:
        arguments: dict[str, Any] = {"schema": at_field(need.field, ask.keywords)}
        topic, summary = _describe_keywords(ask.keywords)
    else:
        arguments = dict(ask.arguments) if ask.function in _WHOLE_REPLY else {"field": need.field, **ask.arguments}
        topic, summary = ask.function.__name__.removeprefix("field_"), _describe_function(ask)
    name = re.sub(r"[^a-z0-9]+", "_", f"{need.field[-30:] or 'json'}_{topic}".lower()).strip("_")
    quote = _quote(need.rule, need.field, f"Must be {summary}" if topic != "schema" else "Keep to the schema")
    return CheckSpec(ask.function, arguments, (need.rule.id,), quote, _label(need.field) + summary, need.whole, name)


def _describe_keywords(keywords: Any) -> tuple[str, str]:
    if {"properties", "$schema", "$ref", "items"} & keywords.keys():
        return "schema", "fits the schema in the prompt"
    if keywords == {"not": {}}:
        return "absent", "left out"
    if "additionalProperties" in keywords:
        return "values", "every value a string"
    asked = [keyword for keyword in keywords if keyword not in NOTES]
    topics = {"min": "range", "max": "range", "exc": "range", "not": "value", "con": "value"}
    topic = "length" if re.search("Length|Items|Properties", asked[-1]) else topics.get(asked[-1][:3], asked[-1])
    return topic, ", ".join(dict.fromkeys(expected_by(keyword, keywords) for keyword in asked))


def _describe_function(ask: Ask) -> str:
    given = ask.arguments
    if ask.function is json_fields.field_length:
        limits = [f"at {name} {given[name]}" for name in ("least", "most") if name in given]
        limits = [f"exactly {given['most']}"] if given.get("least") == given.get("most") else limits
        return f"{' and '.join(limits)} {given.get('unit', 'word')}{'s' * (given.get('most') != 1)}"
    return {
        json_fields.field_from_input: "taken from the input",
        json_fields.field_decimals: f"at most {given.get('most')} decimal places",
        json_fields.field_unique: "no value twice",
        json_fields.no_filler_values: f"no value among {show_json(given.get('values'))}",
        json_fields.key_style: f"keys in {given.get('style')}",
        json_fields.no_nesting: "no nested objects",
    }[ask.function]
