"""Conflicts that the planned checks prove."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from prompt2loop.compiler.structured import clashes
from prompt2loop.records import CheckSpec


def clashing_checks(checks: Sequence[CheckSpec]) -> Iterator[tuple[str, str, str]]:
    """The ids of two rules whose checks no reply could pass together, and why."""
    for first, second, why in clashes(checks):
        if first.rules and second.rules:
            yield first.rules[0], second.rules[0], why


def requirements(checks: Sequence[CheckSpec]) -> dict[str, frozenset[str]]:
    """All that each rule requires, in a form that compares. A rule that asks for more than is checked is left out."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for spec in checks:
        for rule in spec.rules:
            found[rule].add(f"{spec.function.__name__} {json.dumps(spec.arguments, sort_keys=True, default=str)}")
    partial = {rule for spec in checks if not spec.whole for rule in spec.rules}
    return {rule: frozenset(required) for rule, required in found.items() if rule not in partial}
