"""A turn as text in which each field, tool and argument carries the expression that a check reads it by."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from prompt2loop.backtest.examples import quoted_by
from prompt2loop.checks import agent_names
from prompt2loop.checks.builtin.json_text import find_json
from prompt2loop.checks.checker import Outcome
from prompt2loop.checks.expressions import parse
from prompt2loop.checks.reading.calls import CalledTool, calls, earlier
from prompt2loop.checks.runtime import Reply, text_of
from prompt2loop.records import CheckSpec, Span
from prompt2loop.wording import clip

_EARLIER_CALLS, _MOST_CALLS = 3, 8
_ITEMS, _KEYS, _DEPTH, _CHARACTERS = 4, 40, 5, 3000


class Snip(NamedTuple):
    text: str
    name: str = ""  # the expression for it
    each: str = ""  # the loop over it, or the one that its name needs
    is_value: bool = False  # its expression is a literal
    offends: bool = False


class TurnPart(NamedTuple):
    title: Snip
    pieces: list[Snip]


def literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def lookup_of(call: CalledTool, by: CalledTool | None, item: str) -> str:
    """The results of an earlier call. An id that a later call shares picks the right one out of several."""
    shared = [key for key, value in call.args.items() if by and key.isidentifier() and by.args.get(key) == value]
    chosen = "".join(f", {key}={item}.args[{literal(key)}]" for key in shared if re.search(r"(?:\b|_)id$|Id$", key))
    return f"results({literal(call.name)}{chosen})"


class TurnNames:
    """Names follow the draft's own `each` and `let`. `memo` is of the reply that the draft judged."""

    def __init__(
        self,
        reply: Reply,
        fields: Mapping[str, Any],
        spec: CheckSpec | None,
        outcome: Outcome | None,
        memo: Mapping[object, Any],
    ) -> None:
        self._reply, self._spec = reply, spec
        loop = re.match(r"\s*(?:for )?(\w+)\s+in\b(.*)", str(fields.get("each") or ""), re.DOTALL)
        self._item, self._items = (loop[1], loop[2]) if loop else ("", "")
        self._violations = outcome.violations if outcome else ()
        self._used = [(call.name, call.args, call.result) for call in memo.get("consulted", ()) if call]
        self._offenders = memo.get("offenders", ())
        self._read = {_path(f"data {each.where}") for each in self._violations if each.where}
        if spec and spec.require and self._violations:
            self._read |= _fields_read(spec)

    def before(self) -> Iterator[TurnPart]:
        """The results that the check used, the request, and then the latest results."""
        made = list(enumerate(earlier(self._reply)))[::-1]
        used = [(at, call) for at, call in made if (call.name, call.args, call.result) in self._used][:_EARLIER_CALLS]
        yield from (self._earlier(at, call, is_used=True) for at, call in used)
        if said := [text_of(each) for each in self._reply.history if each.get("role") == "user" and text_of(each)]:
            yield TurnPart(Snip("request", "request"), _text(said[-1]))
        others = [(at, call) for at, call in made if at not in dict(used)]
        latest = {call.name: (at, call) for at, call in reversed(others)}  # so that every tool shows its names
        for at, call in sorted(dict([*others[:_EARLIER_CALLS], *latest.values()]).items(), reverse=True)[:_MOST_CALLS]:
            yield self._earlier(at, call, is_used=False)

    def own(self) -> Iterator[TurnPart]:
        text, found = self._reply.text, find_json(self._reply.text)
        is_data = isinstance(found.value, dict | list)
        span = next((each.span for each in self._violations if each.span), None) or self._span_in(text)
        data = list(self._value(found.value, "data")) if is_data else []
        is_only_data = is_data and text.strip()[0] in "{[" and text.strip()[-1] in "}]"
        if (text or not calls(self._reply)) and (not is_only_data or (span and not any(each.offends for each in data))):
            yield TurnPart(Snip("text", "text", offends=("text",) in self._read and not span), _text(text, span))
        if is_data:
            yield TurnPart(Snip("data", "data"), data)
        for call in calls(self._reply):
            offends = any((call.name, call.args) == _identity(each) for each in self._offenders)
            tool = f"called({literal(call.name)})"
            each = f"call in {tool}"
            name = self._name_of(call)
            pieces = list(self._value(call.args, f"{name}.args", each, offends=offends or not self._item))
            is_at_fault = offends and not any(piece.offends for piece in pieces)
            yield TurnPart(Snip(call.name, tool, each, offends=is_at_fault), pieces)
        yield from self._effects("command", "commands", agent_names.commands(self._reply), "line")
        yield from self._effects("edit", "edits", agent_names.edits(self._reply), "path", "added")

    def _span_in(self, text: str) -> Span | None:
        """Of the words that the check bans, or that its message quotes."""
        quotes = (part.strip('"`') for each in self._violations for part in (each.got, each.where) if each.expected)
        found = (re.search(re.escape(each), text) for each in quotes if each and each not in ("reply", "command"))
        banned = quoted_by(self._spec, text) if self._spec and self._violations else None
        return banned or next((each.span() for each in found if each), None)

    def _earlier(self, at: int, call: CalledTool, *, is_used: bool) -> TurnPart:
        name = self._result(call, earlier(self._reply)[at + 1 :], is_used)
        given = Snip(f"given {clip(json.dumps(call.args, ensure_ascii=False), 120)}\n")
        title = Snip(call.name, f"results({literal(call.name)})")
        return TurnPart(title, [given, *self._value(call.result, name, offends=is_used)])

    def _name_of(self, call: CalledTool) -> str:
        if not self._item or self._items.strip() in ("calls", "called()") or call.name in _path(self._items):
            return self._item or "call"
        same = [each for each in calls(self._reply) if each.name == call.name]
        return f"called({literal(call.name)})[{same.index(call)}]"

    def _result(self, call: CalledTool, later: list[CalledTool], is_used: bool) -> str:
        for name, value in self._spec.let.items() if self._spec and is_used else ():
            if re.fullmatch(rf"results\(.{re.escape(call.name)}\b.*\)\[-1\]", value.strip()):
                return name
        judged = next((each for each in calls(self._reply) if self._name_of(each) == self._item), None)
        lookup = lookup_of(call, judged, self._item)
        newer = sum(lookup in (f"results({literal(each.name)})", lookup_of(each, judged, self._item)) for each in later)
        return f"{lookup}[{-1 - newer}]"

    def _effects(self, item: str, name: str, found: list[Any], *parts: str) -> Iterator[TurnPart]:
        each, item = f"{item} in {name}", self._item if self._items.strip() == name else item
        pieces = []
        for effect in found[:_KEYS]:
            for part in parts:
                value = getattr(effect, part)
                span = self._span_in(value)
                if any(getattr(other, part, None) == value for other in self._offenders) and part != "added":
                    span = span or (0, len(value))
                if value:
                    pieces += [Snip(part, f"{item}.{part}", each), Snip(": "), *_text(value, span), Snip("\n")]
        if pieces:
            yield TurnPart(Snip(name, name, each), pieces[:-1])

    def _value(self, value: Any, name: str, each: str = "", depth: int = 0, offends: bool = True) -> Iterator[Snip]:
        """As JSON, with the parts that `require` reads marked."""
        is_read = offends and _path(name) in self._read
        if not isinstance(value, dict | list) or not value or depth > _DEPTH:
            shown = json.dumps(value, ensure_ascii=False)
            yield Snip(clip(shown, 300), literal(value) * (len(shown) < 80), is_value=True, offends=is_read)
            return
        entries = list(islice(value.items(), _KEYS) if isinstance(value, dict) else enumerate(value))
        is_looped = isinstance(value, list) and _path(self._items) == _path(name)
        if isinstance(value, list):
            entries = [(at, item) for at, item in entries if at < _ITEMS or item in self._offenders[:1]]
        is_flat = not any(isinstance(item, dict | list) and item for _, item in entries)
        gap = "" if is_flat and (not depth or len(str(value)) < 60) else "\n" + "  " * (depth + 1)
        yield Snip("{" if isinstance(value, dict) else "[", offends=is_read and not depth)
        for number, (key, item) in enumerate(entries):
            inner = self._item if is_looped else f"{name}[{literal(key)}]"
            yield Snip(f"{', ' * bool(number)}{gap}")
            if isinstance(value, dict):
                loop = each or (f"item in {inner}" if isinstance(item, list) else "")
                yield from (Snip(str(key), inner, loop, offends=offends and _path(inner) in self._read), Snip(": "))
            yield from self._value(item, inner, each, depth + 1, offends and (not is_looped or item in self._offenders))
        more = f", … {len(value) - len(entries):,} more" * (len(value) > len(entries))
        yield Snip(f"{more}{gap[:-2]}{'}' if isinstance(value, dict) else ']'}")


def _identity(item: Any) -> tuple[Any, Any]:
    """The checker has its own copy of the class of a call."""
    return getattr(item, "name", None), getattr(item, "args", None)


def _text(text: str, span: Span | None = None) -> list[Snip]:
    start, end = span or (0, 0)
    first = max(0, start - _CHARACTERS // 3)
    last = first + _CHARACTERS
    return [
        Snip("… " * bool(first) + text[first:start]),
        Snip(text[start : min(end, last)], offends=True),
        Snip(text[end:last] + " …" * (len(text) > last)),
    ]


def _path(expression: str) -> tuple[str, ...]:
    """The same for each way of writing one field."""
    return tuple(re.findall(r"\w+", expression.replace(".get(", "[")))


def _fields_read(spec: CheckSpec) -> set[tuple[str, ...]]:
    """The longest chains of keys in `require` or, if it has none, in the `let` values that it names."""
    named = [text for name, text in spec.let.items() if name in _path(spec.require) and "[" not in spec.require]
    trees = map(parse, [spec.require, *named])
    nodes = [node for tree in trees for node in ast.walk(tree)]
    gets = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "get"]
    chains = [*gets, *(node for node in nodes if isinstance(node, ast.Subscript | ast.Name))]
    lookups = [node for node in nodes if isinstance(node, ast.keyword)]
    skipped = {id(each) for node in lookups for each in ast.walk(node)}
    paths = {_path(ast.unparse(node)) for node in chains if id(node) not in skipped}
    return {path for path in paths if not any(other[: len(path)] == path != other for other in paths)}
