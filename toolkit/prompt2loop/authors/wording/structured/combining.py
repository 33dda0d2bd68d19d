"""Let a prompt's rules qualify each other: "null if missing" on one line changes what "a number" means on another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from prompt2loop.authors.wording.structured.absence import EVERY_FIELD
from prompt2loop.authors.wording.structured.shape import Ask, Catalog, Need, Shape
from prompt2loop.authors.wording.structured.specs import field_check, no_other_keys_check, required_keys_check
from prompt2loop.checks.builtin.json_fields import field_from_input, field_length, no_filler_values
from prompt2loop.checks.builtin.json_shape import fits_schema
from prompt2loop.checks.builtin.json_text import show_json
from prompt2loop.checks.runtime import Reply
from prompt2loop.checks.schemas import child, type_names, why_impossible
from prompt2loop.records import CheckSpec, Declined

Allowed = Mapping[str, list[Any]]  # by field, the values that some rule lets it take
Stated = Mapping[str, list[Mapping[str, Any]]]  # by field, the keywords that rules state outright

_OF_ONE_VALUE = {"enum", "format", "pattern", "minLength", "maxLength", "minimum", "maximum"}
_OTHER_REPLIES = "some replies may have other keys altogether"


def combine(shape: Shape, catalog: Catalog) -> Iterator[CheckSpec | Declined]:
    yield from shape.declined
    yield from _required_keys(shape, catalog)
    yield from _other_keys(shape, catalog)
    needs = [_placed(need, catalog.lists) for need in shape.needs]
    yield from _value_checks(_with_implied_types([*needs, *_containers(shape, needs)]), shape)


def _required_keys(shape: Shape, catalog: Catalog) -> Iterator[CheckSpec | Declined]:
    for each in shape.keys if EVERY_FIELD not in shape.optional else ():
        names = [name for name in each.required if child(each.parent, name) not in shape.optional]
        if names and shape.has_alternative and each.parent == catalog.root:
            yield Declined(each.rule.id, _OTHER_REPLIES)
        elif names:
            yield required_keys_check(each.rule, each.parent, names)


def _other_keys(shape: Shape, catalog: Catalog) -> Iterator[CheckSpec | Declined]:
    closing = {rule: (catalog.root, whole) for rule, whole in shape.closing}
    closing |= {each.rule: (each.parent, False) for each in shape.keys if each.closed}
    listed = {each.parent for each in shape.keys if each.listed}
    listed |= {need.field for need in shape.needs if "properties" in need.ask.keywords}
    for rule, (parent, whole) in closing.items():
        names = catalog.keys_of(parent)
        if shape.has_alternative or not names or parent not in listed:
            yield Declined(rule.id, _OTHER_REPLIES if shape.has_alternative else "the prompt does not list the keys")
        else:
            corrected = [name.rstrip(":") for name in names if name.endswith(":")]
            yield no_other_keys_check(rule, parent, names + corrected, whole=whole)


def _placed(need: Need, lists: set[str]) -> Need:
    """What is asked of one value is asked of each item, if the field is a list."""
    keywords = need.ask.keywords
    of_items = need.field and need.field in lists and _OF_ONE_VALUE & keywords.keys() and "minItems" not in keywords
    below = need.ask.below or ("[]" if of_items else "")
    return replace(need, field=need.field + below, ask=replace(need.ask, below=""))


def _containers(shape: Shape, needs: Sequence[Need]) -> Iterator[Need]:
    """Only an object can lack a key, so a rule that names keys also asks for an object."""
    typed = {need.field for need in needs if "type" in need.ask.keywords}
    for each in shape.keys:
        for path, kind in {each.parent.removesuffix("[]"): "array", each.parent: "object"}.items():
            if path not in typed:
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


def _value_checks(needs: list[Need], shape: Shape) -> Iterator[CheckSpec | Declined]:
    stated: Stated = defaultdict(list)
    for need in (need for need in needs if not need.guessed):
        stated[need.field].append(need.ask.keywords)
    rough = [(need.rule, need.ask) for need in needs if _is_broken_by_example(need, shape)]
    seen = set()
    by_field: dict[str, list[Any]] = defaultdict(list)
    for path, value in shape.allowed:
        by_field[path].append(value)
    for need in needs:
        # Many rules say "the JSON object" in passing, and one check of that is enough.
        is_top_level = not need.field and need.ask.keywords.keys() == {"type"}
        identity = ("" if is_top_level else need.rule.id, need.field, repr(need.ask.arguments), need.ask.function)
        if identity in seen or (need.guessed and _is_overruled(need, stated[need.field])):
            continue
        seen.add(identity)
        if (need.rule, need.ask) in rough:
            yield Declined(need.rule.id, "the prompt's own examples do not keep to it")
        elif isinstance(arguments := _relaxed(need, by_field, stated), str):
            yield Declined(need.rule.id, arguments)
        else:
            yield field_check(replace(need, ask=replace(need.ask, arguments=arguments)))


def _is_overruled(guess: Need, stated: list[Mapping[str, Any]]) -> bool:
    if guess.ask.function is field_from_input:
        return any({"enum", "format"} & keywords.keys() for keywords in stated)
    if guess.ask.keywords.keys() == {"type"} and any("type" in keywords for keywords in stated):
        return True
    return bool(stated and guess.ask.keywords and why_impossible([guess.ask.keywords, *stated]))


def _is_broken_by_example(need: Need, shape: Shape) -> bool:
    """A length that the prompt's own examples ignore is a rough guide. A few words may be a mere placeholder."""
    if need.ask.function is not field_length:
        return False
    samples = [text for path, text in shape.samples if path == need.field and len(text.split()) >= 5]
    return bool(samples) and any(field_length(Reply(show_json(samples)), field="", **need.ask.arguments))


def _relaxed(need: Need, allowed: Allowed, stated: Stated) -> dict[str, Any] | str:
    """The arguments, with room for what other rules allow; or why there can be none."""
    function, arguments = need.ask.function, dict(need.ask.arguments)
    if function is no_filler_values:
        return _without_allowed_values(need, allowed, stated)
    is_field = bool(need.field) and not need.field.endswith("[]")
    values = allowed[need.field] + allowed[EVERY_FIELD] * is_field
    if function is field_from_input and (besides := [value for value in values if value is not None]):
        arguments["besides"] = list(dict.fromkeys(besides))
    for value in values:
        is_too_short = function is field_length and "least" in arguments and value is not None
        if is_too_short or (function is fits_schema and need.field and not _admit(arguments, value)):
            return f"another rule lets `{need.field}` be {show_json(value)}"
    return arguments


def _without_allowed_values(need: Need, allowed: Allowed, stated: Stated) -> dict[str, Any] | str:
    offered = [value for path, each in allowed.items() if path != EVERY_FIELD or need.guessed for value in each]
    offered += [value for each in stated.values() for keywords in each for value in keywords.get("enum", ())]
    spared = {None if value is None else str(value).lower() for value in offered}
    values = [each for each in need.ask.arguments["values"] if (each and each.lower()) not in spared]
    instead = {"instead": "null or a real value"} if None in allowed[EVERY_FIELD] and None not in values else {}
    return {"values": values, **instead} if values else "another rule allows these values"


def _admit(keywords: dict[str, Any], value: Any) -> bool:
    """Widen the keywords so that they pass the value, and say whether that could be done."""
    if "enum" in keywords and value not in keywords["enum"]:
        keywords["enum"] = [*keywords["enum"], value]
    if value is None and "type" in keywords:
        keywords["type"] = list(dict.fromkeys([*type_names(keywords["type"]), "null"]))
    is_refused = "format" in keywords or "not" in keywords or why_impossible([keywords, {"const": value}])
    return value is None or not is_refused
