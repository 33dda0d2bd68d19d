"""All that follows from a prompt's text alone."""

import hashlib
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from prompt2loop.authors.wording import Plan, find_conflicts, plan_checks
from prompt2loop.authors.wording.actions.commands import CommandOffer, offer_commands
from prompt2loop.checks.form import fields_of, restored
from prompt2loop.diagnose import RuleIndex
from prompt2loop.prompts import split
from prompt2loop.prompts.kinds import classify
from prompt2loop.prompts.quotes import Quotes
from prompt2loop.records import CheckSpec, Declined
from prompt2loop.tokens import estimate_tokens


class CompiledPrompt:
    """`reading` is what the wording reader once made of this text. It stands, however the reader has changed since."""

    def __init__(self, text: str, reading: dict[str, Any] | None = None) -> None:
        self.text = text
        rules = split(text) if text else []
        self.quotes = Quotes(text, rules)
        self.tokens = {rule.id: estimate_tokens(rule.text) for rule in rules}
        if reading is None:
            self.plan = plan_checks(rules)
        else:
            checks = [self._still_tied(restored(each)) for each in reading["checks"]]
            self.plan = Plan(checks, [Declined(**each) for each in reading["declined"]])
        self.rules = classify(rules, self.plan.checks)
        self.conflicts = find_conflicts(self.rules, self.plan)
        self.declined = {each.rule: each.reason for each in self.plan.declined}

    @property
    def reading(self) -> dict[str, Any]:
        return {
            "checks": [fields_of(spec) | {"rules": spec.rules} for spec in self.plan.checks],
            "declined": [asdict(each) for each in self.plan.declined],
        }

    @cached_property
    def index(self) -> RuleIndex:
        return RuleIndex(self.rules)

    @cached_property
    def offers(self) -> dict[str, CommandOffer]:
        """For the rules that a command decides, such as "the tests must pass"."""
        return {offer.rule.id: offer for offer in offer_commands(self.rules)}

    def _still_tied(self, spec: CheckSpec) -> CheckSpec:
        """A later release may split the text otherwise."""
        if self.tokens.keys() >= set(spec.rules):
            return spec
        untied = replace(spec, rules=(), covers="part")
        return self.quotes.tied(untied) or untied


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
