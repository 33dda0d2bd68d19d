"""Checks from the wording of plain rules, with no model.

`prompts.grammar` cuts each rule into clauses, and `plan.py` gives them to three families, each with a `reader.py`:
`actions/` for code, commands and tools, `structured/` for JSON, YAML, XML and CSV, and `text/` for the rest.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import permutations
from typing import Any

from prompt2loop.authors.wording.plan import Plan, plan_checks
from prompt2loop.authors.wording.structured.reader import schema_checks
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.source import write_source
from prompt2loop.prompts import split
from prompt2loop.prompts.conflicts import clashing_checks, conflicts_among
from prompt2loop.prompts.kinds import classify
from prompt2loop.records import CheckSpec, Conflict, Declined, InputError, Relation, Rule

__all__ = ["Plan", "checks_from_sentence", "compile_checker", "find_conflicts", "plan_checks", "split_rules"]


def split_rules(text: str) -> list[Rule]:
    """Split a prompt's text into rules, each with its kind and the reason for it."""
    if not isinstance(text, str):
        raise InputError(f"split_rules takes the prompt's text, not {type(text).__name__}. Read the file first.")
    rules = split(text)
    return classify(rules, plan_checks(rules).checks)


def find_conflicts(rules: Iterable[Rule], plan: Plan | None = None) -> list[Conflict]:
    """The pairs of rules that cannot both hold, then each repeat with the rule that first said it."""
    rules = list(rules)
    if not all(isinstance(rule, Rule) for rule in rules):
        raise InputError("find_conflicts takes rules, not text. Call it as find_conflicts(split_rules(text)).")
    return conflicts_among(rules, (plan or plan_checks(rules)).checks)


def compile_checker(text: str, *, schema: Mapping[str, Any] | type | None = None) -> Checker:
    """Compile one rule or a whole prompt. `schema`, a JSON Schema or a Pydantic model, outranks the text.

    Rules that contradict each other get no check. The checker's `declined` names them, and the rules too unclear
    to check, each with the reason.
    """
    if not isinstance(text, str):
        raise InputError(f"compile_checker takes the prompt's text, not {type(text).__name__}. Read the file first.")
    rules = split(text)
    plan = plan_checks(rules)
    given = [] if schema is None else schema_checks(schema)
    reasons = _contradicted(rules, plan)
    for first, second, why in clashing_checks([*given, *plan.checks]):
        other = "another rule" if first.rules else "the schema"
        reasons = dict.fromkeys((*first.rules, *second.rules), f"it contradicts {other}: {why}") | reasons
    checks = given + [spec for spec in plan.checks if reasons.keys().isdisjoint(spec.rules)]
    declined = plan.declined + [Declined(rule.id, reasons[rule.id]) for rule in rules if rule.id in reasons]
    return Checker(write_source(checks), checks, declined)


def checks_from_sentence(sentence: str) -> list[CheckSpec]:
    """The checks of a plain rule that is not in the prompt."""
    specs = plan_checks(split(sentence)).checks
    return [replace(spec, rules=(), rule="", statement=spec.quote, name=f"proposed_{spec.name}") for spec in specs]


def _contradicted(rules: list[Rule], plan: Plan) -> dict[str, str]:
    """Why each rule must go unchecked. A rule that has no check, such as "be concise", cannot block a reply."""
    checked = {rule for spec in plan.checks for rule in spec.rules}
    reasons: dict[str, str] = {}
    for conflict in find_conflicts(rules, plan):
        if conflict.relation == Relation.CONTRADICTION and checked >= {rule.id for rule in conflict.rules}:
            for rule, other in permutations(conflict.rules, 2):
                reasons.setdefault(rule.id, f"it contradicts the rule on line {other.line}: remove one of the two")
    return reasons
