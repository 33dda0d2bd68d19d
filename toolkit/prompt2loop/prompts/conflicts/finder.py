"""Find the rules of a prompt that contradict or repeat each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from prompt2loop.prompts.conflicts.by_checks import clashing_checks, requirements
from prompt2loop.prompts.conflicts.by_wording import (
    are_about_other_things,
    are_other_aspects,
    keys_held,
    keys_sought,
    meaning_of,
    why_they_clash,
)
from prompt2loop.prompts.conflicts.claims import Claim, Force, claims_of
from prompt2loop.prompts.leaning import leans_among
from prompt2loop.prompts.phrasing import gist
from prompt2loop.records import CheckSpec, Conflict, Relation, Rule

Pair = tuple[int, int]  # the places of two rules, the earlier first
Claims = Sequence[list[Claim]]  # those of each rule

# A hundred rules against a hundred others are two hundred things to mend, not ten thousand.
_MOST_PER_RULE = 5
_MOST_RIVALS = 100
_GENERAL_WORD = re.compile(
    r"and|the|of|a|for|&|-|rules|guidelines|instructions|format(?:ting)?|style|output|response|final|requirements"
    r"|constraints"
)
_ON_ANY_MATTER = re.compile(
    r"(?i)\b(?:general|important|additional|more|other|extra|added|new|reminders|notes|updates?)\b"
)


def conflicts_among(rules: Sequence[Rule], checks: Sequence[CheckSpec]) -> list[Conflict]:
    """The pairs of rules that cannot both hold, then each repeat with the rule that first said it."""
    claims = [
        claims_of(rule, before.text if before and before.line == rule.line else "")
        for before, rule in zip([None, *rules], rules, strict=False)
    ]
    excepted = {rule.id for lean in leans_among(rules) if lean.is_exception for rule in (lean.rule, lean.on)}
    clashes: dict[Pair, str] = {}
    count: Counter[int] = Counter()
    for places, why in (*_by_checks(rules, claims, checks), *_by_wording(rules, claims)):
        first, second = pair = min(places), max(places)
        is_new = first != second and pair not in clashes and min(count[first], count[second]) < _MOST_PER_RULE
        one, other = rules[first], rules[second]
        if is_new and excepted.isdisjoint((one.id, other.id)) and not _are_for_other_cases(one, other):
            clashes[pair] = why
            count.update(pair)
    repeats = {pair: why for pair, why in _repeats(rules, claims, checks) if pair not in clashes}
    return [
        Conflict(relation, (rules[first], rules[second]), f"{why[0].upper()}{why[1:]}.")
        for relation, pairs in ((Relation.CONTRADICTION, dict(sorted(clashes.items()))), (Relation.DUPLICATE, repeats))
        for (first, second), why in pairs.items()
    ]


def _by_checks(rules: Sequence[Rule], claims: Claims, checks: Sequence[CheckSpec]) -> Iterator[tuple[Pair, str]]:
    place = {rule.id: index for index, rule in enumerate(rules)}
    for one, other, why in clashing_checks([spec for spec in checks if spec.rules and spec.rules[0] in place]):
        first, second = place[one.rules[0]], place[other.rules[0]]
        # A schema names its field. Another check may have lost the part or case that its rule is about.
        if one.schema or not are_about_other_things(claims[first], claims[second]):
            yield (first, second), why


def _by_wording(rules: Sequence[Rule], claims: Claims) -> Iterator[tuple[Pair, str]]:
    """A claim meets only the claims that share its rarest key, so that most pairs are never compared."""
    placed = [(index, claim) for index, own in enumerate(claims) for claim in own if claim.force is not Force.LOOSE]
    holders: defaultdict[Hashable, list[tuple[int, Claim]]] = defaultdict(list)
    for index, claim in placed:
        if claim.force is not Force.BAN:
            for key in keys_held(claim):
                holders[key].append((index, claim))
    for index, claim in placed:
        for keys in keys_sought(claim):
            for other, rival in min((holders[key] for key in keys), key=len)[:_MOST_RIVALS]:
                strictly = _are_far_apart(rules[index].headings, rules[other].headings)
                if other != index and (why := why_they_clash(claim, rival, strictly=strictly)):
                    yield (index, other), why


def _repeats(rules: Sequence[Rule], claims: Claims, checks: Sequence[CheckSpec]) -> Iterator[tuple[Pair, str]]:
    required = requirements(checks)
    said: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index, rule in enumerate(rules):
        if rule.form not in ("sentence", "item") or rule.text.endswith((":", "：")):
            continue
        statement = rule.statement or rule.text
        # Only a rule's opening has a gist, and two long rules may differ after it.
        words = gist(statement) if len(statement) < 400 else statement
        particulars = frozenset(re.findall(r"\([^()]*[`\d][^()]*\)", words))  # claims leave asides out
        ways = {
            "they have the same words": (words.casefold().rstrip(".!。"), rule.lead_in),
            "they make the same check": required.get(rule.id),
            "they say the same in other words": (meaning := meaning_of(claims[index])) and (meaning, particulars),
        }
        keys = {(key, rule.condition): why for why, key in ways.items() if key}
        earlier = ((first, why) for key, why in keys.items() for first in said[key][:_MOST_RIVALS])
        repeated = (
            (first, why)
            for first, why in earlier
            if not _are_for_other_cases(rules[first], rule) and not are_other_aspects(claims[first], claims[index])
        )
        first, why = next(repeated, (index, ""))
        if why:
            yield (first, index), why
        for key in keys:  # a repeat's wording leads later repeats to the first saying
            if first not in said[key][-1:]:
                said[key].append(first)


def _are_for_other_cases(one: Rule, other: Rule) -> bool:
    """Whether they stand in other branches, under other lead-ins, or under headings like "Score 1" and "Score 5"."""
    if one.condition != other.condition:
        return True
    if one.lead_in != other.lead_in and all(
        rule.form == "item" and len(rule.lead_in.split()) > 3 for rule in (one, other)
    ):
        return True
    ours, theirs = _matter(one.headings), _matter(other.headings)
    return bool(ours & theirs and ours - theirs and theirs - ours)


def _are_far_apart(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    ours, theirs = _matter(first), _matter(second)
    return bool(ours and theirs) and ours.isdisjoint(theirs)


@lru_cache(maxsize=1024)
def _matter(headings: tuple[str, ...]) -> frozenset[str]:
    """The words of the nearest heading that say what its section is about."""
    words = headings[-1].lower().split() if headings and not _ON_ANY_MATTER.search(headings[-1]) else []
    return frozenset(word for word in words if not _GENERAL_WORD.fullmatch(word))
