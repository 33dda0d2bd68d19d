"""Worked checks to start from, written in the names of one logged turn so that each runs as it stands."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from prompt2loop.audit.drafting.turn_names import literal, lookup_of
from prompt2loop.checks import agent_names
from prompt2loop.checks.builtin.json_text import find_json
from prompt2loop.checks.reading.calls import calls, earlier
from prompt2loop.checks.runtime import Reply

_Points = Iterator[tuple[str, dict[str, str]]]


def starting_points(reply: Reply, rule: str) -> dict[str, dict[str, str]]:
    return dict([*_on_a_repository(reply), *_on_calls(reply, rule), *_on_data(reply, rule), *_on_text(reply)])


def _on_a_repository(reply: Reply) -> _Points:
    if agent_names.commands(reply):
        when = 'command.argv[:2] == ["git", "push"]'
        yield "Ban a flag", {"each": "command in commands", "when": when, "require": '"--force" not in command.argv'}
    if agent_names.edits(reply):
        when, require = 'edit.path.endswith(".py")', '"print(" not in code(edit.added)'
        yield "Ban something in some files", {"each": "edit in edits", "when": when, "require": require}


def _on_calls(reply: Reply, rule: str) -> _Points:
    for call in calls(reply)[:1]:
        each = {"each": f"call in called({literal(call.name)})"}
        for key in _keys(call.args, rule)[:1]:
            yield "Limit an argument", each | {"require": _bound(f"call.args[{literal(key)}]", call.args[key])}
        for before in earlier(reply)[-1:]:
            lookup = lookup_of(before, call, "call")
            yield "One tool before another", each | {"require": lookup}
            for key in _keys(before.result, rule)[:1]:
                require = _bound(f"{lookup}[-1][{literal(key)}]", before.result[key])
                yield "Depend on an earlier result", each | {"require": require}
        yield "Once in a conversation", each | {"require": f"not results({literal(call.name)})"}


def _on_data(reply: Reply, rule: str) -> _Points:
    data = find_json(reply.text).value
    names = {f"data[{literal(key)}]": data[key] for key in _keys(data, rule)}
    if len(names) > 1:
        kind, other, *_ = names  # a rule names its condition first
        yield "If one field, then another", {"when": _bound(kind, names[kind]), "require": _bound(other, names[other])}
    for name, value in list(names.items())[:1]:
        yield "Limit a field", {"require": _bound(name, value)}
        yield "A field comes from the input", {"require": f"str({name}) in request"}


def _on_text(reply: Reply) -> _Points:
    if not calls(reply) and not isinstance(find_json(reply.text).value, dict):
        when = '"refund" in request.lower()'
        yield "If asked this, say that", {"when": when, "require": '"working days" in text.lower()'}
        yield "Ban some words", {"require": r'not matches(r"(?i)\b(sorry|unfortunately)\b", text)'}
        if len(reply.text) < 40:
            yield "One of a list", {"require": f"text.strip() in [{literal(reply.text.strip())}]"}
        else:
            yield "Limit the length", {"require": "len(words(text)) <= 100"}


def _keys(value: Any, rule: str) -> list[str]:
    """Of short values: first those whose key or word the rule names, in its order, and then numbers."""

    def rank(key: str) -> tuple[int, bool]:
        word = rf"|\b{value[key]}\b" if isinstance(value[key], str) and value[key].isalpha() else ""
        found = re.search(rf"(?i)\b{re.escape(key).replace('_', '.')}{word}", rule)
        return found.start() if found else len(rule), type(value[key]) not in (int, float)

    items = value.items() if isinstance(value, Mapping) else ()
    return sorted((key for key, each in items if not isinstance(each, dict | list) and len(str(each)) < 60), key=rank)


def _bound(name: str, value: Any) -> str:
    return f"{name} {'<=' if type(value) in (int, float) else '=='} {literal(value)}"
