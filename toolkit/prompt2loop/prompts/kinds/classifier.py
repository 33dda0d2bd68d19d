"""Decide each rule's kind from its form, its checks and its wording, and correct it with what a backtest shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from prompt2loop.prompts.kinds.filler import only_urges
from prompt2loop.prompts.kinds.safety import guards_against_harm
from prompt2loop.prompts.kinds.weighing import Weighing, among_neighbours, read_cues
from prompt2loop.prompts.material import end_of_handover
from prompt2loop.prompts.mood import is_directive, is_imperative
from prompt2loop.prompts.phrasing import Phrasing, gist, read_phrasing
from prompt2loop.records import CheckSpec, Kind, Rule

# A label with less confidence than this deserves a second opinion.
UNSURE_BELOW = 0.6

_FIELDS_REASON = "It names the fields to produce, which the model could not guess."
_WHOLE_FORMS = {
    "example": "It is an example, which shows what words could not.",
    "code": "It is a block of code or data, which the model could not guess.",
    "table": "It is a table of facts, which the model could not guess.",
    "variable": "It is a template variable, where your program puts its data.",
}
_FIELDS = "keys|fields|properties|columns|attributes"
_NAMES_FIELDS = re.compile(
    rf"\b(?:{_FIELDS})\b(?: \w+){{0,3}}:?\s*[`\"']?[\w-]+[`\"']?(?: ?\([^()]{{0,60}}\))?(?:,| and )"
    rf"|\b(?:these|following|this) (?:\w+ ){{0,2}}(?:{_FIELDS}|schema|structure|shape)\b"
    r"|\b(?:with|has|have|contains?|containing|includes?) (?:the |an? )?(?:key |field )?"
    r"[`\"]\w+[`\"](?:,| and| key| field)"
    r"|\{\s*\"\w+\"\s*:.{1,200},\s*\"\w+\"\s*:|字段[:：]|以下字段",
    re.IGNORECASE,
)
_ABOUT_OUTPUT = re.compile(r"(?i)\b(?:json|yaml|csv|object|return|output|respon\w+|reply|extract)\b|字段")
_SETS_A_TASK = re.compile(
    r"(?:please )?(?:(?:summari[sz]e|translate|classify|categori[sz]e|rewrite|convert|proofread) (?:the|this|each)\b"
    r"|(?:write|draft|compose|create|generate|tell) (?:me )?an? (?:[\w-]+ ){1,4}(?:about|for|to|on)\b"
    r"|(?:extract|describe|explain|answer|list|turn|review|read|identify)\b.{0,80}?"
    r"\b(?:the following|below|(?:this|the|each|every) (?:text|article|email|document|ticket|review|transcript))\b)"
    r"(?!.*\bsection)",
    re.IGNORECASE,
)

_ENOUGH_CHANCES = 10
_UNSURE = 0.5


def classify(rules: Sequence[Rule], checks: Iterable[CheckSpec]) -> list[Rule]:
    """The rules with kind, checkable, reason, confidence and safety filled in."""
    checks_of: defaultdict[str, list[CheckSpec]] = defaultdict(list)
    for spec in checks:
        for rule_id in spec.rules:
            checks_of[rule_id].append(spec)
    gists = [gist(rule.statement or rule.text) for rule in rules]
    first_order = next((rule for rule, text in zip(rules, gists, strict=True) if is_imperative(text)), None)
    tallies = [read_cues(rule, text, checked=bool(checks_of[rule.id])) for rule, text in zip(rules, gists, strict=True)]
    classified = []
    for rule, text, tally in zip(rules, gists, among_neighbours(rules, tallies), strict=True):
        own = checks_of[rule.id]
        may_be_task = rule is first_order and (len(rules) > 1 or not own)
        rule = replace(rule, safety=rule.form not in _WHOLE_FORMS and guards_against_harm(text))
        if reason := _why_it_must_stay(rule, text, may_be_task=may_be_task):
            checkable = bool(own) or reason is _FIELDS_REASON
            rule = replace(rule, kind=Kind.CONTEXT, checkable=checkable, reason=reason, confidence=0.95)
        elif not own and only_urges(text):
            reason = "It only urges: it tells nothing, and nothing could check it."
            rule = replace(rule, kind=Kind.FILLER, checkable=False, reason=reason, confidence=0.9)
        else:
            rule = _by_its_cues(rule, text, tally, own)
        classified.append(rule)
    return classified


def _why_it_must_stay(rule: Rule, text: str, *, may_be_task: bool) -> str:
    if rule.form == "example" and end_of_handover(rule.lead_in):
        return "It is the text to work on, so its words are no orders."
    if rule.form in _WHOLE_FORMS:
        return _WHOLE_FORMS[rule.form]
    if _ABOUT_OUTPUT.search(text) and _NAMES_FIELDS.search(text) and read_phrasing(text)[0] is not Phrasing.BAN:
        return _FIELDS_REASON
    return "It sets the task, which only the prompt can tell." if may_be_task and _SETS_A_TASK.match(text) else ""


def _by_its_cues(rule: Rule, text: str, tally: Weighing, checks: list[CheckSpec]) -> Rule:
    kind, chance = max(tally.chances().items(), key=lambda each: each[1])  # a tie goes to the earlier question
    if checks and kind is Kind.FEEDBACK:
        reason = f"Code can pass or fail it: {'; '.join(dict.fromkeys(spec.description for spec in checks[:3]))}."
    else:
        reason = tally.reason_for(kind)
    checkable = bool(checks) or kind is Kind.FEEDBACK or (kind is Kind.CONTEXT and tally.is_policy and _binds(text))
    if rule.safety and checkable:
        reason += " It guards against harm that a retry cannot undo, so it stays in the prompt."
    return replace(rule, kind=kind, checkable=checkable, reason=reason, confidence=round(min(chance, 0.95), 2))


def _binds(text: str) -> bool:
    return is_directive(text) or bool(re.search(r"(?i)\b(?:if|only|cannot|can't|not)\b", text))


def weigh_evidence(rule: Rule, *, breaches: int, chances: int) -> Rule:
    """The rule, given that its confirmed checks judged `chances` logged runs, and `breaches` of those broke it."""
    if chances <= 0:
        return rule
    if breaches >= chances >= _ENOUGH_CHANCES and rule.kind is not Kind.CONTEXT:
        reason = f"{rule.reason} Every one of {chances:,} runs breaks it: see whether its check reads it rightly."
        return replace(rule, reason=reason, confidence=min(rule.confidence, _UNSURE))
    broken = f"The prompt says it and the model still broke it in {breaches:,} of {chances:,} runs"
    unbroken = f"No logged run breaks it, of {chances:,} tested."
    if rule.kind is Kind.CONTEXT and (rule.checkable or rule.confidence >= _UNSURE):
        seen = f"{broken}, so it needs a check as well." if breaches else unbroken
        return replace(rule, checkable=True, reason=f"{rule.reason} {seen}")
    why = rule.reason if rule.kind is Kind.FEEDBACK else "Its check shows that code can pass or fail it."
    return replace(
        rule,
        kind=Kind.FEEDBACK,
        checkable=True,
        reason=f"{broken}, and code can tell when." if breaches else f"{why} {unbroken}",
        confidence=min(max(rule.confidence, round(1 - 0.3 / (1 + breaches), 2)), 0.99),
    )
