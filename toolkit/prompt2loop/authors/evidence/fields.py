"""The shape of good replies that are JSON: their keys, types, choices and ranges, and values taken from the input."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from prompt2loop.authors.evidence.candidates import Candidate, Family, among, closed_set, limits, whole
from prompt2loop.authors.evidence.sample import RunSample, Turn, runs_by_value
from prompt2loop.checks.builtin.json_text import find_json, valid_json
from prompt2loop.checks.literals import verbatim, write_text
from prompt2loop.checks.runtime import Reply
from prompt2loop.runs.sets import RunSet, union
from prompt2loop.wording import clip, listed

_Path = tuple[str | None, ...]  # None stands for each item of a list
_Found = list[tuple[Turn, Any]]
_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}
_FORMATS = {
    "a date such as 2031-12-25": r"^\d{4}-\d\d-\d\d$",
    "digits only": r"^\d+$",
    "in capitals": r"^[^a-z]*$",
    "in lower case": r"^[^A-Z]*$",
    "filled in": r"\S",
}
_MOST_PATHS, _DEEPEST, _MOST_ITEMS = 40, 4, 200


def field_families(sample: RunSample) -> Iterator[Family]:
    parsed = [(turn, read.value) for turn in sample.turns if not (read := find_json(turn.text)).error]
    parsed = [(turn, value) for turn, value in parsed if isinstance(value, dict | list)]
    if 2 * (union(turn.run for turn, _ in parsed) & sample.good).bit_count() <= sample.good.bit_count():
        return
    yield among("json", _formats(sample), "shape")
    values: dict[_Path, _Found] = defaultdict(list)
    for turn, value in parsed:
        for path, part in _parts((), value):
            values[path].append((turn, part))
    usual = [path for path, found in values.items() if _may_name(sample, path, found)][:_MOST_PATHS]
    candidates: dict[str, list[Candidate]] = defaultdict(list)
    for path in usual:
        found = values[path]
        keys = [each[-1] for each in usual if each[:-1] == path and each and each[-1]]
        candidates["keys"] += _keys(path, found, keys)
        candidates["type"] += _types(path, found)
        candidates["range"] += _bounds(sample, path, found)
        if strings := [(turn, value) for turn, value in found if isinstance(value, str)]:
            runs_with = runs_by_value((turn.run, value) for turn, value in strings)
            yield closed_set("choices", sample, runs_with, partial(_one_of, path, len(strings) < len(found)))
            for what, source in _FORMATS.items():
                rejects = union(runs for value, runs in runs_with.items() if not re.search(source, value))
                candidates["format"].append(_schema(path, {"pattern": source}, f"is {what}", rejects))
            candidates["source"] += _grounded(path, strings)
    yield from (among(name, own, "shape") for name, own in candidates.items())


def _formats(sample: RunSample) -> Iterator[Candidate]:
    for description, args in (
        ("valid JSON", {"fence": "allowed", "prose": True}),
        ("valid JSON, with no text around it", {"fence": "allowed"}),
        ("valid JSON and nothing else", {}),
    ):
        rejects = sample.where(any(valid_json(Reply(turn.text), **args)) for turn in sample.turns)
        fields = {"description": description, "builtin": "valid_json", "args": args, "passes": ["{}"], "fails": ["{"]}
        stated = [r"\b(?:return|respond|reply|answer|output)\b.{0,30}\bjson\b", *[r"\bonly\b"] * ("prose" not in args)]
        yield Candidate(rejects, fields, stated=stated)


def _parts(path: _Path, value: Any) -> Iterator[tuple[_Path, Any]]:
    yield path, value
    if len(path) < _DEEPEST and isinstance(value, dict | list):
        steps = value.items() if isinstance(value, dict) else ((None, item) for item in value[:_MOST_ITEMS])
        for step, part in steps:
            yield from _parts((*path, step), part)


def _may_name(sample: RunSample, path: _Path, found: _Found) -> bool:
    """Keys that few runs have may be data, such as the names of people."""
    runs = union(turn.run for turn, _ in found)
    are_plain = all(
        sample.in_prompt(key) or re.fullmatch(r"[a-z][A-Za-z_]{0,39}", key) for key in path if key is not None
    )
    return are_plain and "" not in path and 4 * runs.bit_count() > len(sample.runs) and sample.is_common(runs)


def _keys(path: _Path, found: _Found, keys: list[str]) -> Iterator[Candidate]:
    objects = [(turn, value) for turn, value in found if isinstance(value, dict)]
    usual = [key for key in keys if 3 * sum(key in value for _, value in objects) > 2 * len(objects)]
    for needed in (*([key] for key in usual), *[usual] * (len(usual) > 1)):
        rejects = union(turn.run for turn, value in objects if not value.keys() >= set(needed))
        what = f"has {listed([f'`{key}`' for key in needed], 'and')}"
        yield _schema(path, {"required": needed}, what, rejects, needed)
    if keys:
        rejects = union(turn.run for turn, value in objects if value.keys() - set(keys))
        schema = {"properties": {key: {} for key in keys}, "additionalProperties": False}
        yield _schema(path, schema, f"has no keys but {clip(', '.join(keys), 60)}", rejects, keys)


def _types(path: _Path, found: _Found) -> Iterator[Candidate]:
    runs_with = runs_by_value((turn.run, _TYPES.get(type(value), "null")) for turn, value in found)
    for name in sorted(runs_with.keys() - {"null"}):
        for allowed in ([name, "null"], [name])["null" not in runs_with :]:
            rejects = union(runs for other, runs in runs_with.items() if other not in allowed)
            what = f"is {'an' if name[0] in 'ao' else 'a'} {' or '.join(allowed)}"
            yield _schema(path, {"type": allowed if allowed[1:] else name}, what, rejects)


def _bounds(sample: RunSample, path: _Path, found: _Found) -> Iterator[Candidate]:
    for types, size, keywords, wording in (
        ((int, float), lambda value: value, ("maximum", "minimum"), "is at {} {:,}"),
        ((list,), len, ("maxItems", "minItems"), "has a length of at {} {:,}"),
        ((str,), len, ("maxLength",), "has at {} {:,} characters"),
    ):
        runs_with = runs_by_value((turn.run, size(value)) for turn, value in found if type(value) in types)
        for keyword, side in zip(keywords, ("most", "least"), strict=False):
            for limit, rejects in limits(sample, runs_with, side == "most"):
                yield _schema(path, {keyword: limit}, wording.format(side, limit), rejects)


def _grounded(path: _Path, strings: _Found) -> Iterator[Candidate]:
    keys = ["".join(f"[{write_text(key)}]" for key in part if key) for part in _split(path)]
    if path and len(keys) <= 2 and all(turn.request for turn, _ in strings):
        name = _name_of(path)
        fields = {
            "description": f"{name} is taken from the input",
            "each": f"item in data{keys[0]}" if keys[1:] else "",
            "let": {"value": f"item{keys[1]}" if keys[1:] else f"data{keys[0]}"},
            "when": "value == str(value)",
            "require": "value.lower() in request.lower()",
            "say": f"{verbatim(name)} must be copied from the input, which does not have “{{value}}”.",
        }
        rejects = union(turn.run for turn, value in strings if value.lower() not in turn.lower_request)
        yield Candidate(rejects, fields, [key for key in path if key])


def _split(path: _Path) -> list[_Path]:
    return [path] if None not in path else [path[: path.index(None)], *_split(path[path.index(None) + 1 :])]


def _one_of(path: _Path, has_other_types: bool, allowed: list[str]) -> Mapping[str, Any]:
    schema = {"if": {"type": "string"}, "then": {"enum": allowed}} if has_other_types else {"enum": allowed}
    return _schema(path, schema, f"is one of {clip(', '.join(allowed), 60)}", 0).fields


def _schema(path: _Path, schema: Any, what: str, rejects: RunSet, keys: list[str] | None = None) -> Candidate:
    """It has no `say`, since a schema's own messages name the field and what it got."""
    for step in reversed(path):
        schema = {"items": schema} if step is None else {"properties": {step: schema}}
    stated = [*map(whole, keys), r"\b(?:keys?|fields?)\b"] if keys and "has no" not in what else []
    fields = {"description": f"{_name_of(path)} {what}", "schema": schema}
    return Candidate(rejects, fields, [*filter(None, path), *(keys or ())], stated)


def _name_of(path: _Path) -> str:
    return f"`{''.join('[]' if step is None else f'.{step}' for step in path).lstrip('.')}`" if path else "the JSON"
