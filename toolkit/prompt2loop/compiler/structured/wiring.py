"""How checks on structured data appear in a generated module: one SCHEMA, and a line for each rule's part of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from inspect import signature
from itertools import combinations
from typing import Any

from prompt2loop.checks.json_shape import Shape, fits_schema
from prompt2loop.checks.json_text import json_wrapping, valid_json
from prompt2loop.checks.yaml_text import find_yaml, valid_yaml
from prompt2loop.compiler.literals import Call, Name
from prompt2loop.compiler.structured.schemas import Schema, merge_schemas, requirements, why_impossible
from prompt2loop.records import CheckSpec


@dataclass
class Wiring:
    checks: list[CheckSpec]
    constants: list[tuple[str, Any]] = field(default_factory=list)  # ("NAME = ", value)
    calls: dict[str, Call] = field(default_factory=dict)  # by check name: stands in for the check's own function
    arguments: dict[str, dict[str, Name]] = field(default_factory=dict)  # by check name: added to its literals
    needs: list[Any] = field(default_factory=list)  # what the constants and calls use


def clashes(checks: Sequence[CheckSpec]) -> list[tuple[CheckSpec, CheckSpec, str]]:
    """The pairs of checks on structured data that no reply could pass together, each with the reason."""
    found = []
    shaped = [spec for spec in checks if spec.function is fits_schema]
    if why_impossible(spec.arguments["schema"] for spec in shaped):
        for first, second in combinations(shaped, 2):
            if why := why_impossible([first.arguments["schema"], second.arguments["schema"]]):
                found.append((first, second, why))
    for first, second in combinations([spec for spec in checks if spec.function in (valid_json, json_wrapping)], 2):
        if {first.arguments.get("fence", "never"), second.arguments.get("fence", "never")} == {"never", "required"}:
            found.append((first, second, "the JSON cannot be both in a code fence and bare"))
    return found


def wire(checks: Sequence[CheckSpec]) -> Wiring:
    """Of two checks that clash, the later stays out of SCHEMA, so that some reply can always fit it."""
    later = {second.name for _, second, _ in clashes(checks)}
    wiring = Wiring(list(checks))
    functions = {spec.function for spec in wiring.checks}
    find = {"find": Name("find_yaml")} if valid_yaml in functions and valid_json not in functions else {}
    if find:
        wiring.needs.append(find_yaml)

    shaped = [spec for spec in wiring.checks if spec.function is fits_schema]
    if shaped:
        schema = merge_schemas(spec.arguments["schema"] for spec in shaped if spec.name not in later)
        wiring.constants += [
            ("SCHEMA: dict[str, Any] = ", schema),
            ("SHAPE = ", Call("Shape", (Name("SCHEMA"),), find)),
        ]
        wiring.needs.append(Shape)
        wiring.calls = {spec.name: _claim(spec, schema, spec.name in later) for spec in shaped}

    offered = find or ({"schema": Name("SCHEMA")} if shaped else {})
    for spec in wiring.checks:
        if offered and spec.function is not fits_schema:
            wanted = signature(spec.function).parameters.keys() - spec.arguments.keys()
            wiring.arguments[spec.name] = {name: value for name, value in offered.items() if name in wanted}
    return wiring


def _claim(spec: CheckSpec, merged: Schema, clashing: bool) -> Call:
    asked = list(requirements(spec.arguments["schema"]))
    fields = list(dict.fromkeys(name for name, _, _ in asked))
    keywords = list(dict.fromkeys(keyword for _, keyword, _ in asked))
    if not clashing:
        if keywords == ["required"]:
            return Call("SHAPE.keys", tuple(fields))
        if len(fields) != 1 or {"$ref", "$defs", "allOf", "anyOf", "oneOf", "required"} & set(keywords):
            return Call("SHAPE.rest")
        standing = list(requirements(merged))
        if all(each in standing for each in asked):
            return Call("SHAPE.field", (fields[0], *keywords))
        further = next((value for name, keyword, value in standing if (name, keyword) == (fields[0], "allOf")), [])
        for index, part in enumerate(further):
            if [(fields[0], *rest) for _, *rest in requirements(part)] == asked:
                return Call("SHAPE.field", (fields[0], f"allOf/{index}"))
    # The schema holds another rule's limit. Claiming its errors would blame this rule for replies that keep to it.
    return Call("SHAPE.apart", (spec.arguments["schema"],))
