"""Give a prompt's rules to each family of readers, and settle which family speaks for which rule."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from prompt2loop.authors.wording.actions.reader import read_actions
from prompt2loop.authors.wording.structured.reader import leaves_room, read_structure
from prompt2loop.authors.wording.text.reader import read_text_rules
from prompt2loop.checks.builtin.json_text import valid_json
from prompt2loop.checks.builtin.yaml_text import valid_yaml
from prompt2loop.checks.functions import reads_data
from prompt2loop.checks.schemas import merge_schemas, requirements, type_names
from prompt2loop.prompts import leans_among
from prompt2loop.prompts.grammar import Mood, Parsed, parse, parse_rules, parse_text
from prompt2loop.prompts.grammar.matching import has
from prompt2loop.records import CheckSpec, Declined, Rule

Reader = Callable[[Parsed], Iterable[CheckSpec | Declined]]

# Narrowest first. A later reader would take "never run `git push`" for a field, and "`summary` is at most 20 words"
# for the whole reply. The second item says whether what a reader made of a rule leaves room for more.
_FAMILIES: list[tuple[Reader, Callable[[CheckSpec | Declined], bool]]] = [
    (read_actions, lambda found: isinstance(found, Declined)),
    (read_structure, leaves_room),
    (read_text_rules, lambda found: True),
]
# "To avoid fines" gives a reason, and "must avoid" or "avoid at all costs" leaves no choice.
_SOFTENS = r"(?:(?<!to )|(?<=s to ))avoid(?:s|ed|ing)?|prefer\w*|try (?:not )?to"
_INSISTS = (
    r"(?:must|always|strictly|absolutely) (?:\w+ )?avoid\w*|at (?:all|any) costs?|avoid.* (?:entirely|altogether)"
)


@dataclass(frozen=True)
class Plan:
    checks: list[CheckSpec] = field(default_factory=list)  # named, in the prompt's order
    declined: list[Declined] = field(default_factory=list)  # one for each rule that looked checkable and has no check


def plan_checks(rules: Sequence[Rule]) -> Plan:
    checks, declined = _read(parse_rules(rules))
    limited = _not_for_every_reply(rules)
    lost = [(rule, limited[why]) for spec in checks for why in spec.rules if why in limited for rule in spec.rules]
    declined |= {rule: Declined(rule, reason) for rule, reason in lost}
    checks = [spec for spec in checks if limited.keys().isdisjoint(spec.rules)]
    place = {rule.id: index for index, rule in enumerate(rules)}
    checks.sort(key=lambda spec: min((place.get(rule, len(place)) for rule in spec.rules), default=len(place)))
    checked = {rule for spec in checks for rule in spec.rules}
    unchecked = [declined[rule.id] for rule in rules if rule.id in declined and rule.id not in checked]
    formats = {spec.builtin for spec in checks}
    if valid_yaml in formats and valid_json not in formats:
        checks = [replace(spec, reads="yaml") if reads_data(spec) else spec for spec in checks]
    schema = merge_schemas(spec.schema for spec in checks if spec.schema)
    types = {name: type_names(value) for name, keyword, value in requirements(schema) if keyword == "type"}
    checks = [
        replace(spec, args={**spec.args, "types": typed}) if (typed := types.get(spec.args.get("field", "."))) else spec
        for spec in checks
    ]
    soft = {rule.id for rule in rules if rule.id in checked and _is_soft(rule)}
    checks = [replace(spec, level="warn", covers="part") if soft >= set(spec.rules) else spec for spec in checks]
    in_part = {rule for spec in checks if not spec.whole for rule in spec.rules}
    checks = [spec if in_part.isdisjoint(spec.rules) else replace(spec, covers="part") for spec in checks]
    return Plan(_named(checks), unchecked)


def _is_soft(rule: Rule) -> bool:
    """Whether it leaves the model a choice, so that its checks may only warn."""
    orders = [each.words for each in (*parse_text(rule.lead_in)[-1:], *parse(rule)) if each.mood != Mood.REASON]
    return any(has(_SOFTENS, words) and not has(_INSISTS, words) for words in orders)


def _not_for_every_reply(rules: Sequence[Rule]) -> dict[str, str]:
    reasons = {rule.id: f"it holds only in a template's branch, {rule.condition}" for rule in rules if rule.condition}
    for lean in leans_among(rules):
        if lean.is_exception:
            reasons.setdefault(lean.on.id, f"line {lean.rule.line} makes an exception to it")
            reasons.setdefault(lean.rule.id, f"it is an exception to line {lean.on.line}")
    return reasons


def _read(parsed: Parsed) -> tuple[list[CheckSpec], dict[str, Declined]]:
    checks: list[CheckSpec] = []
    declined: dict[str, Declined] = {}
    taken: set[str] = set()
    for read, has_room in _FAMILIES:
        found = [each for each in read(parsed) if taken.isdisjoint(_rule_ids(each))]
        in_part = {each.rule for each in found if isinstance(each, Declined)}
        for each in found:
            if isinstance(each, Declined):
                declined.setdefault(each.rule, each)
            else:
                checks.append(each if in_part.isdisjoint(each.rules) else replace(each, covers="part"))
            if not has_room(each):
                taken.update(_rule_ids(each))
    return checks, declined


def _named(checks: Iterable[CheckSpec]) -> list[CheckSpec]:
    """Name checks for what they do and the rule that they come from, so that a name survives edits elsewhere."""
    named: dict[str, CheckSpec] = {}
    for spec in checks:
        stem = f"{spec.name}_{hashlib.sha256(ascii(spec.rules).encode()).hexdigest()[:4]}"
        name, count = stem, 1
        while name in named:
            count += 1
            name = f"{stem}_{count}"
        named[name] = replace(spec, name=name)
    return list(named.values())


def _rule_ids(found: CheckSpec | Declined) -> tuple[str, ...]:
    return (found.rule,) if isinstance(found, Declined) else found.rules
