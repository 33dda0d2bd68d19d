"""Repair the values that a JSON Schema shows to have one meaning: a number in quotes, the case of an enum."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from prompt2loop.loop.embedded import JSON_STRING, sole_json_span

SubSchema = Mapping[str, Any]

_JSON_TOKEN = re.compile(rf"{JSON_STRING}|[{{}}\[\],]", re.DOTALL)
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|BRL|MXN)"
_AMOUNT = re.compile(rf"(-?)(?:{_CURRENCY}\s?)?(-?)(\d(?:[\d.,' \u00a0\u202f]{{0,40}}\d)?)(?:\s?{_CURRENCY})?")
# Ways to write a number: the mark between thousands, and the decimal mark.
_NOTATIONS = ((",", "."), (".", ","), (" ", "."), (" ", ","), ("'", "."))
_EXPONENT = re.compile(r"-?[1-9](?:\.[0-9]{1,20})?[eE][+-]?[0-9]{1,2}")


def repair_values(text: str, schemas: Sequence[SubSchema]) -> tuple[str, tuple[str, ...]]:
    """Rewrite strings in place, so that the rest of the text keeps its layout and its numbers keep their digits."""
    if not schemas or (span := sole_json_span(text, schemas)) is None:
        return text, ()
    pieces, repairs, position = [], [], 0
    for path, token in _string_values(text, *span):
        string = json.loads(token[0])
        fixes = {fix for schema in schemas if (fix := _fix_string(string, _schemas_at(path, schema)))}
        if len(fixes) == 1:
            literal, name = fixes.pop()
            pieces += [text[position : token.start()], literal]
            repairs.append(name)
            position = token.end()
    return "".join([*pieces, text[position:]]), tuple(dict.fromkeys(repairs))


def plain_number(text: str) -> str | None:
    """The JSON number that a text such as "$1,094.00" means, or None if it has no meaning or two, as "1,234" has."""
    if _EXPONENT.fullmatch(text):
        return text
    amount = _AMOUNT.fullmatch(text.strip())
    if amount is None or (amount[1] and amount[2]):
        return None
    digits = re.sub(r"\s", " ", amount[3])
    readings = set()
    for thousands, decimal in _NOTATIONS:
        grouped = rf"[1-9]\d{{0,2}}(?:{re.escape(thousands)}\d{{3}})+"
        if number := re.fullmatch(rf"(0|[1-9]\d*|{grouped})(?:{re.escape(decimal)}(\d+))?", digits, re.ASCII):
            readings.add(number[1].replace(thousands, "") + (f".{number[2]}" if number[2] else ""))
    return amount[1] + amount[2] + readings.pop() if len(readings) == 1 else None


def _string_values(text: str, start: int, end: int) -> Iterator[tuple[list[Any], re.Match[str]]]:
    """Each string that is not a key, with its path."""
    path: list[Any] = []  # an index, a key, or None while an object's next key is awaited
    for token in _JSON_TOKEN.finditer(text, start, end):
        if token[0] in ("{", "["):
            path.append(None if token[0] == "{" else 0)
        elif token[0] in ("}", "]"):
            path.pop()
        elif token[0] == ",":
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
        elif path[-1] is None:
            path[-1] = json.loads(token[0])
        else:
            yield path, token


def _fix_string(string: str, schemas: Sequence[SubSchema]) -> tuple[str, str] | None:
    options = [option for schema in schemas for option in schema.get("enum", ())]
    options += [schema["const"] for schema in schemas if "const" in schema]
    if string in options:
        return None
    same_word = {option for option in options if isinstance(option, str) and option.casefold() == string.casefold()}
    if len(same_word) == 1:
        return json.dumps(same_word.pop(), ensure_ascii=False), "enum case"
    types = {name for schema in schemas for name in _type_names(schema)}
    wants_number = types & {"number", "integer"} or any(type(option) in (int, float) for option in options)
    if wants_number and "string" not in types and (number := plain_number(string)):
        if "number" not in types and "integer" in types:
            number = re.sub(r"\.0+$", "", number)
        return number, "number in quotes"
    return None


def _type_names(schema: SubSchema) -> Sequence[str]:
    names = schema.get("type", ())
    return [names] if isinstance(names, str) else names


def _schemas_at(path: Sequence[str | int], root: SubSchema) -> list[SubSchema]:
    """Every schema that may apply to the value at this path."""
    schemas = _with_branches([root], root)
    for step in path:
        schemas = _with_branches([_child_schema(schema, step) for schema in schemas], root)
    return schemas


def _child_schema(schema: SubSchema, step: str | int) -> Any:
    if isinstance(step, str):
        return schema.get("properties", {}).get(step, schema.get("additionalProperties"))
    leading = schema.get("prefixItems", ())
    return leading[step] if step < len(leading) else schema.get("items")


def _with_branches(pending: list[Any], root: SubSchema) -> list[SubSchema]:
    found: dict[int, SubSchema] = {}
    while pending:
        schema = pending.pop()
        if not isinstance(schema, dict) or id(schema) in found:
            continue
        found[id(schema)] = schema
        pending += [*schema.get("allOf", ()), *schema.get("anyOf", ()), *schema.get("oneOf", ())]
        if schema.get("$ref", "").startswith("#"):
            target: Any = root
            for name in schema["$ref"].split("/")[1:]:
                target = target.get(name) if isinstance(target, dict) else None
            pending.append(target)
    return list(found.values())
