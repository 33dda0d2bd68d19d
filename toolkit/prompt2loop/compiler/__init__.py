"""From rules to checks, and from checks to source."""

from collections.abc import Mapping
from typing import Any

from prompt2loop.compiler.checker import Checker, Outcome
from prompt2loop.compiler.conflicts import find_conflicts
from prompt2loop.compiler.kinds import classify, weigh_evidence
from prompt2loop.compiler.plan import Plan, name_checks, plan_checks
from prompt2loop.compiler.source import Stub, write_source
from prompt2loop.compiler.structured import clashes, schema_checks
from prompt2loop.prompts import split
from prompt2loop.records import Declined, InputError, Rule

__all__ = [
    "Checker",
    "Outcome",
    "Plan",
    "Stub",
    "classify",
    "compile_checker",
    "find_conflicts",
    "name_checks",
    "plan_checks",
    "split_rules",
    "weigh_evidence",
    "write_source",
]


def split_rules(text: str) -> list[Rule]:
    """Split a prompt's text into rules, each with its kind and the reason for it."""
    if not isinstance(text, str):
        raise InputError(f"split_rules takes the prompt's text, not {type(text).__name__}. Read the file first.")
    rules = split(text)
    return classify(rules, plan_checks(rules))


def compile_checker(text: str, *, schema: Mapping[str, Any] | type | None = None) -> Checker:
    """Compile one rule or a whole prompt. `schema`, a JSON Schema or a Pydantic model, outranks the text.

    Rules that contradict each other get no check. The checker's `declined` names them, and the rules too unclear
    to check, each with the reason.
    """
    if not isinstance(text, str):
        raise InputError(f"compile_checker takes the prompt's text, not {type(text).__name__}. Read the file first.")
    plan = plan_checks(split(text))
    given = [] if schema is None else schema_checks(schema)
    reasons = {
        rule: f"it contradicts {'another rule' if first.rules else 'the schema'}: {why}"
        for first, second, why in clashes([*given, *plan.checks])
        for rule in (*first.rules, *second.rules)
    }
    checks = given + [spec for spec in plan.checks if reasons.keys().isdisjoint(spec.rules)]
    declined = plan.declined + [Declined(rule, reason) for rule, reason in reasons.items()]
    return Checker(write_source(checks), checks, declined)
