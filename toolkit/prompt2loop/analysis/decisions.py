"""What the user has decided, and its diffable text form."""

import json
import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import tomli_w

from prompt2loop.checks.form import check_from, fields_of
from prompt2loop.prompts.quotes import Quotes
from prompt2loop.records import CheckSpec, Conflict, InputError, Kind, Rule
from prompt2loop.store.migrations import from_sentences, renamed_switches

UNCHECKED_KINDS = (Kind.JUDGEMENT, Kind.FILLER)

_FORMAT = 2
_HEADER = """\
# Decisions on a prompt's rules. Load them with audit.load_decisions(path).
# `suggested` is prompt2loop's own reading of a rule. Set `kind` to overrule it, and `pinned` to keep it in the prompt.

"""


@dataclass(frozen=True)
class Decisions:
    """JSON values only. Rules go by id, so a decision outlasts edits to the rest of the prompt."""

    kinds: dict[str, str] = field(default_factory=dict)
    pinned: dict[str, bool] = field(default_factory=dict)
    winners: dict[str, str] = field(default_factory=dict)  # by `conflict_key`
    contradictions: dict[str, str] = field(default_factory=dict)  # of meaning: the reason, by `conflict_key`
    checks: dict[str, bool] = field(default_factory=dict)
    costs: dict[str, float] = field(default_factory=dict)  # dollars, by failure id
    runs: dict[str, bool] = field(default_factory=dict)  # passed, by the run's key
    written: dict[str, dict[str, Any]] = field(default_factory=dict)  # checks by name: see `written_entry`
    stubs: dict[str, dict[str, Any]] = field(default_factory=dict)  # rule, rules and failure, by name

    def changed(self, table: str, values: Mapping[str, Any]) -> "Decisions":
        """A copy with these values in one table. None takes a decision back."""
        merged = {**getattr(self, table), **values}
        return replace(self, **{table: {key: value for key, value in merged.items() if value is not None}})


def written_entry(
    spec: CheckSpec, origin: str, note: str = "", failure: str = "", sentence: str = ""
) -> dict[str, Any]:
    """A check that the prompt's wording did not give. `sentence` is any plain rule that it was compiled from."""
    return {"check": fields_of(spec), "origin": origin, "note": note, "failure": failure, "sentence": sentence}


def conflict_key(conflict: Conflict) -> str:
    return " ".join(sorted(rule.id for rule in conflict.rules))


def parse_kind(kind: object) -> Kind:
    try:
        return Kind(str(kind).strip().lower().removeprefix("missing ").replace("judgment", "judgement"))
    except ValueError:
        raise InputError(f"{kind!r} is not a kind of rule. Use one of: {', '.join(Kind)}.") from None


def parse_cost(dollars: object) -> float:
    if isinstance(dollars, bool) or not isinstance(dollars, int | float) or not 0 <= dollars < math.inf:
        raise InputError(f"A failure's cost is a number of dollars, 0 or more, and not {dollars!r}.")
    return float(dollars)


def to_toml(decisions: Decisions, rules: Sequence[Rule]) -> str:
    """`rules` are as the classifier reads them, before any decision."""
    known = {rule.id for rule in rules}
    document = {
        "format": _FORMAT,
        "rules": {rule.id: _rule_entry(rule, decisions) for rule in rules},
        "conflicts": [
            {"rules": key.split(), "winner": winner}
            for key, winner in sorted(decisions.winners.items())
            if known.issuperset(key.split())
        ],
        **{
            table: dict(sorted(getattr(decisions, table).items()))
            for table in ("contradictions", "checks", "costs", "runs")
        },
        # Checks that a person or a model wrote belong in a checks file. JSON, since TOML has no null.
        "proposed": {
            name: {key: json.dumps(value) if key == "check" else value for key, value in entry.items() if value}
            for name, entry in decisions.written.items()
            if entry["origin"] == "data"
        },
        # Format 1 kept examples from the logs with a stub, which this file is not the place for.
        "stubs": {
            name: {key: value for key, value in stub.items() if key != "examples"}
            for name, stub in decisions.stubs.items()
        },
    }
    return _HEADER + tomli_w.dumps({key: value for key, value in document.items() if value})


def from_toml(text: str, name: str, rules: Sequence[Rule], prompt: str = "") -> tuple[Decisions, list[str]]:
    """The decisions, and the texts of decided rules that the prompt no longer has."""
    try:
        return _read(tomllib.loads(text), rules, Quotes(prompt, rules))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}. Correct it, or save the decisions again.") from None


def rules_in(text: str, name: str) -> list[str]:
    """The texts of the rules that a file of decisions lists."""
    from_toml(text, name, [])
    document = tomllib.loads(text)
    return [*document.get("kinds", {}), *(entry.get("text", key) for key, entry in document.get("rules", {}).items())]


def _rule_entry(rule: Rule, decisions: Decisions) -> dict[str, Any]:
    entry = {
        "text": rule.text,
        "suggested": str(rule.kind),
        "kind": decisions.kinds.get(rule.id),
        "pinned": decisions.pinned.get(rule.id),
    }
    return {key: value for key, value in entry.items() if value is not None}


def _read(document: dict[str, Any], rules: Sequence[Rule], quotes: Quotes) -> tuple[Decisions, list[str]]:
    version = document.get("format", _FORMAT if document.keys() & {"kinds", "rules", "checks"} else None)
    if not isinstance(version, int):
        raise InputError(f"it has no `format = {_FORMAT}` line. Give a file that save_decisions or an export wrote.")
    if version > _FORMAT:
        raise InputError(f"it has format {version}, from a newer prompt2loop. Upgrade to read it.")
    _typed(document, "the file", rules=dict, conflicts=list, format=int, **dict.fromkeys(_TABLES, dict))

    ids = {rule.text: rule.id for rule in reversed(rules)} | {rule.id: rule.id for rule in rules}
    decisions, lost = Decisions(), []
    short = [(key, {"kind": kind}) for key, kind in document.get("kinds", {}).items()]
    for key, entry in [*document.get("rules", {}).items(), *short]:
        _typed(entry, f"[rules.{key}]", text=str, suggested=str, kind=str, pinned=bool)
        kind = str(parse_kind(entry["kind"])) if "kind" in entry else None
        if rule_id := ids.get(key) or ids.get(entry.get("text", "")) or _quoted(key, entry, quotes):
            ids[key] = rule_id
            decisions = decisions.changed("kinds", {rule_id: kind})
            decisions = decisions.changed("pinned", {rule_id: True} if entry.get("pinned") else {})
        elif kind or entry.get("pinned"):
            lost.append(entry.get("text", key))
    for entry in document.get("conflicts", []):
        _typed(entry, "[[conflicts]]", rules=list, winner=str)
        if entry.get("winner") not in entry.get("rules", ()):
            raise InputError("the winner of each conflict must be one of its `rules`.")
        sides = sorted(ids.get(side, side) for side in map(str, entry["rules"]))
        decisions.winners[" ".join(sides)] = ids.get(entry["winner"], entry["winner"])
    for table, holds in (("contradictions", str), ("checks", bool), ("runs", bool)):
        entries = document.get(table, {})
        decisions = decisions.changed(table, _typed(entries, f"[{table}]", **dict.fromkeys(entries, holds)))
    if version == 1:
        decisions = replace(decisions, checks=renamed_switches(decisions.checks))
    decisions.costs.update({key: parse_cost(dollars) for key, dollars in document.get("costs", {}).items()})
    for name, entry in document.get("proposed", {}).items():
        if version == 1:
            about = {"failure": "", "score": "", **_typed(entry, "[proposed]", failure=str, score=str)}
            written, stubs = from_sentences({name: about})
            decisions = decisions.changed("written", written).changed("stubs", stubs)
        else:
            _typed(entry, f"[proposed.{name}]", check=str, origin=str, note=str, failure=str, sentence=str)
            spec = _proposed_check(name, entry.pop("check", ""))
            decisions.written[spec.name] = written_entry(spec, **entry | {"origin": "data"})
    for name, entry in document.get("stubs", {}).items():
        stub = {"rule": name, "failure": "", **_typed(entry, "[stubs]", rule=str, rules=list, failure=str)}
        decisions.stubs[name] = {**stub, "rules": list(map(str, entry.get("rules", ())))}
    return decisions, lost


def _quoted(key: str, entry: dict[str, Any], quotes: Quotes) -> str | None:
    """A person may give only some of a rule's words. In a saved entry, other words mean that the rule has changed."""
    words = entry.get("text", key)
    found = None if "suggested" in entry else quotes.tied(CheckSpec(rule=words))
    if found and len(found.rules) > 1:
        raise InputError(f"{words!r} stands in {len(found.rules)} rules. Give more of one rule's words, or its id.")
    return found.rules[0] if found and found.rules else None


def _proposed_check(name: str, text: str) -> CheckSpec:
    try:
        return check_from(dict(json.loads(text)))
    except (ValueError, TypeError) as error:
        raise InputError(f"`check` in [proposed.{name}] is no valid check: {error}") from None


_TABLES = ("kinds", "contradictions", "checks", "costs", "runs", "proposed", "stubs")
_TYPE_NAMES = {str: "text in quotes", bool: "true or false", list: "a list", dict: "a table", int: "a whole number"}


def _typed(entry: Any, where: str, /, **types: type) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise InputError(f"{where} must be a table.")
    for key, value in entry.items():
        if key not in types:
            raise InputError(f"{where} has `{key}`, which means nothing here. It takes: {', '.join(types)}.")
        if not isinstance(value, types[key]):
            raise InputError(f"`{key}` in {where} must be {_TYPE_NAMES[types[key]]}, and it is {value!r}.")
    return entry
