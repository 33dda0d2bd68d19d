"""Find the rules of a prompt that contradict or repeat each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from prompt2loop.compiler.conflicts.comparison import contradiction, keys, says_only_a_setting, says_the_same
from prompt2loop.compiler.conflicts.concepts import concepts_in
from prompt2loop.compiler.conflicts.idioms import plainly
from prompt2loop.compiler.conflicts.planned import clashing_checks, requirements
from prompt2loop.compiler.conflicts.reading import read_stances
from prompt2loop.compiler.conflicts.stance import Stance
from prompt2loop.compiler.plan import Plan, plan_checks
from prompt2loop.prompts.gist import gist
from prompt2loop.records import Conflict, InputError, Relation, Rule

Pair = tuple[int, int]

# A hundred rules against a hundred others are two hundred things to mend, not ten thousand.
_MOST_PER_RULE = 5


def find_conflicts(rules: Iterable[Rule], plan: Plan | None = None) -> list[Conflict]:
    """The pairs of rules that cannot both hold, then those that say the same. A repeat is paired with its first saying."""
    rules = list(rules)
    if not all(isinstance(rule, Rule) for rule in rules):
        raise InputError("find_conflicts takes rules, not text. Call it as find_conflicts(split_rules(text)).")
    plan = plan or plan_checks(rules)
    stances = [read_stances(rule) for rule in rules]
    place = {rule.id: index for index, rule in enumerate(rules)}
    clashes = {
        (min(place[first], place[second]), max(place[first], place[second])): why
        for first, second, why in clashing_checks(plan.checks)
        if first != second and first in place and second in place
    }
    repeats = dict(_literal_repeats(rules, plan))
    for first, second in _candidates(stances):
        if (first, second) in clashes or _are_parallel_cases(rules[first], rules[second]):
            continue
        if why := next(filter(None, (contradiction(*pair) for pair in product(stances[first], stances[second]))), ""):
            clashes[first, second] = why
        elif (
            second not in repeats
            and _cover(stances[first], stances[second])
            and _cover(stances[second], stances[first])
            and _leave_little_out(rules[first], rules[second])
        ):
            repeats[second] = first, "they say the same in other words"
    contradictions = [
        Conflict(Relation.CONTRADICTION, (rules[first], rules[second]), _sentence(clashes[first, second]))
        for first, second in _thinned(sorted(clashes))
    ]
    return contradictions + [
        Conflict(Relation.DUPLICATE, (rules[first], rules[second]), _sentence(why))
        for second, (first, why) in sorted(repeats.items())
        if (first, second) not in clashes
    ]


def _sentence(why: str) -> str:
    return f"{why[0].upper()}{why[1:]}."


def _literal_repeats(rules: Sequence[Rule], plan: Plan) -> Iterator[tuple[int, tuple[int, str]]]:
    """Rules with the same words, or with the very same checks."""
    required = requirements(plan.checks)
    firsts: dict[object, int] = {}
    for index, rule in enumerate(rules):
        if rule.form not in ("sentence", "item") or rule.text.endswith((":", "：")):
            continue
        words = gist(rule.statement or rule.text).casefold().rstrip(".!。")
        for key, why in (
            ((words, rule.lead_in), "they have the same words"),
            (required.get(rule.id), "they make the same check"),
        ):
            first = firsts.setdefault(key, index) if key else index
            if first != index and not _are_parallel_cases(rules[first], rule):
                yield index, (first, why)
                break


def _candidates(stances: Sequence[list[Stance]]) -> Iterator[Pair]:
    """The pairs that have a concept in common, each later rule with its earlier ones in order."""
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, own in enumerate(stances):
        found = set().union(*map(keys, own))
        yield from ((earlier, index) for earlier in sorted(set().union(*(holders[key] for key in found))))
        for key in found:
            holders[key].append(index)


def _cover(stances: list[Stance], others: list[Stance]) -> bool:
    """Whether the others say all that these stances do. What "A, not B" says of B adds nothing to A."""
    said = [stance for stance in stances if not stance.implied and not (stance.aside and says_only_a_setting(stance))]
    return bool(said) and all(any(says_the_same(one, other) for other in others if not other.implied) for one in said)


def _leave_little_out(first: Rule, second: Rule) -> bool:
    """Stances skip asides and what the grammar cannot read. A repeat must not differ much even there."""
    ours, theirs = (
        Counter(concepts_in(plainly(gist(rule.statement or rule.text)).lower())) for rule in (first, second)
    )
    paths = [set(re.findall(r"[\w.-]{1,80}/[\w./-]{1,200}", rule.text)) for rule in (first, second)]
    return (ours - theirs).total() + (theirs - ours).total() <= 5 and paths[0] == paths[1]


def _are_parallel_cases(first: Rule, second: Rule) -> bool:
    """Whether they stand under headings such as "Cancel an order" and "Change an order", which are two cases."""
    if first.headings == second.headings or not first.headings or not second.headings:
        return False
    ours, theirs = (rule.headings[-1].lower().split() for rule in (first, second))
    shared = set(ours) & set(theirs) - _GENERAL_HEADINGS
    return (
        bool(shared)
        and bool(set(ours) - set(theirs) - _GENERAL_HEADINGS)
        and bool(set(theirs) - set(ours) - _GENERAL_HEADINGS)
    )


_GENERAL_HEADINGS = frozenset(
    """
    and the of a for & - rules guidelines instructions notes format formatting style output response general important
    additional more other final extra added after new old requirements constraints reminders update updates
    """.split()
)


def _thinned(pairs: list[Pair]) -> Iterator[Pair]:
    seen: Counter[int] = Counter()
    for pair in pairs:
        if min(seen[index] for index in pair) < _MOST_PER_RULE:
            seen.update(pair)
            yield pair
