"""Decide each rule's kind from its form, the checks that it compiles to, and its wording."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from prompt2loop.compiler.kinds.features import features
from prompt2loop.compiler.kinds.model import predict, shipped_weights
from prompt2loop.compiler.kinds.reasons import explain
from prompt2loop.compiler.kinds.safety import guards_against_harm
from prompt2loop.compiler.plan import Plan
from prompt2loop.prompts.gist import gist
from prompt2loop.records import CheckSpec, Kind, Rule

# Calling context removable is the costly mistake, so context wins with less than a majority.
_CONTEXT_SHARE = 0.3
_FILLER_SHARE = 0.6
# How much likelier a rule is to be feedback, or checkable context, once a check compiles from it.
_CHECK_ODDS = 30.0
_TEAM_CHOICE = ("class:business", "cue:contrast", "choice+cue:purpose", "choice+class:technology")

_WHOLE_FORMS = {
    "example": "It is an example, which shows what words could not.",
    "code": "It is a block of code or data, which the model could not guess.",
    "table": "It is a table of facts, which the model could not guess.",
    "variable": "It is a template variable, where your program puts its data.",
}
_NAMES_FIELDS = re.compile(
    r"\b(?:keys|fields|properties|columns|attributes)\b(?: \w+){0,3}:?\s*[`\"']?[\w-]+[`\"']?(?: ?\([^()]{0,60}\))?(?:,| and )"
    r"|\b(?:these|following|this) (?:\w+ ){0,2}(?:keys|fields|properties|columns|attributes|schema|structure|shape)\b"
    r"|\b(?:with|has|have|contains?|containing|includes?) (?:the |an? )?(?:key |field )?[`\"]\w+[`\"](?:,| and| key| field)"
    r"|\{\s*\"\w+\"\s*:.{1,200},\s*\"\w+\"\s*:|字段[:：]|以下字段",
    re.IGNORECASE,
)
_SETS_A_TASK = re.compile(
    r"(?:please )?(?:write|draft|compose|create|generate|summari[sz]e|translate|classify|extract|rewrite|convert|describe"
    r"|explain|answer|list|give|tell|turn|review|read|identify|make)\b.{0,80}?"
    r"\b(?:about|the following|below|(?:this|the|each|every) (?:user|customer|text|article|email|document|ticket|review|question)"
    r"(?:'s|s)?\b(?! in \w+\W*$))",
    re.IGNORECASE,
)
_PARTICULAR = ("cue:code", "cue:path", "cue:address", "cue:identifier", "cue:variable", "cue:count", "class:business")


def classify(rules: Sequence[Rule], plan: Plan) -> list[Rule]:
    """The rules with kind, checkable, reason, confidence and safety filled in."""
    checks: defaultdict[str, list[CheckSpec]] = defaultdict(list)
    for spec in plan.checks:
        for rule_id in spec.rules:
            checks[rule_id].append(spec)
    return [
        _classify(rule, checks[rule.id], opens_prompt=index == 0 and len(rules) > 1) for index, rule in enumerate(rules)
    ]


def _classify(rule: Rule, checks: list[CheckSpec], *, opens_prompt: bool) -> Rule:
    if rule.form in _WHOLE_FORMS:
        return _as_context(rule, _WHOLE_FORMS[rule.form], checkable=bool(checks))
    text = gist(rule.statement or rule.text)
    rule = replace(rule, safety=guards_against_harm(text))
    if _names_fields(text):
        return _as_context(rule, "It names the fields to produce, which the model could not guess.", checkable=True)
    if opens_prompt and _SETS_A_TASK.match(text):
        return _as_context(rule, "It sets the task, which only the prompt can tell.", checkable=bool(checks))

    found = features(rule.statement or rule.text)
    shares = predict(found, shipped_weights())
    if checks:
        is_choice = any(name in found for name in _TEAM_CHOICE)
        shares = _rescale(shares, {"feedback": _CHECK_ODDS, "policy": _CHECK_ODDS / 3 if is_choice else 1.0})
    label, confidence = _decide(shares, particular=any(name in found for name in _PARTICULAR))
    reason = explain(label, text, found)
    if checks and label == "feedback":
        reason = f"Code can pass or fail it: {'; '.join(dict.fromkeys(spec.description for spec in checks[:3]))}."
    if rule.safety and label in ("feedback", "policy"):
        reason += " It guards against harm that a retry cannot undo, so it stays in the prompt."
    return replace(
        rule,
        kind=Kind.CONTEXT if label == "policy" else Kind(label),
        checkable=bool(checks) or label in ("feedback", "policy"),
        reason=reason,
        confidence=round(min(confidence, 0.99), 2),
    )


def _as_context(rule: Rule, reason: str, *, checkable: bool) -> Rule:
    return replace(rule, kind=Kind.CONTEXT, checkable=checkable, reason=reason, confidence=0.95)


def _names_fields(text: str) -> bool:
    about_output = re.search(r"(?i)\b(?:json|yaml|csv|object|return|output|respon\w+|reply|extract)\b|字段", text)
    bans = re.match(r"(?i)(?:never|do not|don't|no)\b", text)
    return bool(about_output and not bans and _NAMES_FIELDS.search(text))


def _rescale(shares: dict[str, float], odds: dict[str, float]) -> dict[str, float]:
    scaled = {label: share * odds.get(label, 1.0) for label, share in shares.items()}
    return {label: share / sum(scaled.values()) for label, share in scaled.items()}


def _decide(shares: dict[str, float], *, particular: bool) -> tuple[str, float]:
    """The label and its probability. Filler is deleted, so it takes a clear lead and no particulars."""
    context = shares["context"] + shares["policy"]
    candidates = ["feedback", "judgement"]
    if shares["filler"] >= _FILLER_SHARE and not particular:
        candidates.append("filler")
    best = max(candidates, key=shares.__getitem__)
    if context >= shares[best] or (best != "judgement" and context >= _CONTEXT_SHARE):
        return max("context", "policy", key=shares.__getitem__), context
    return best, shares[best]
