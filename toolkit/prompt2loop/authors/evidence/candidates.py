"""A check that might be learned, with the runs that it would reject, and the ways to make several of a kind."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, Literal, NamedTuple

from prompt2loop.authors.evidence.sample import RunSample
from prompt2loop.checks.expressions import LONGEST
from prompt2loop.checks.literals import write_text
from prompt2loop.records import Rule
from prompt2loop.runs.sets import RunSet, union

Sort = Literal["length", "mark", "wording", "shape"]  # from the worst reason to the best

_STEPS = (10, 12, 15, 20, 25, 30, 40, 50, 60, 80)
_ROUND_NUMBERS = [*range(10), *(step * 10**power for power in range(5) for step in _STEPS)]
_CONDITIONAL = re.compile(r"\b(?:if|when|whenever|unless|except|otherwise|may|for example|e\.g)\b", re.IGNORECASE)
_MOST_CHOICES = 60
_TERM = r"[^\W_][\w$/&+-]*(?: [\w/&+-]+){0,2}"


class Candidate(NamedTuple):
    rejects: RunSet
    fields: Mapping[str, Any]  # of the check form
    holds: Sequence[str] = ()  # the texts in it that came from the logs or the prompt
    stated: Sequence[str] = ()  # patterns that a rule which says the same would all match


class Family(NamedTuple):
    """Candidates of which at most one is chosen at a time. It counts as one test of significance."""

    name: str  # goes into the check's name, so it holds nothing from the logs
    fit: Callable[[RunSet], Sequence[Candidate]]  # given good runs to go by; the more preferred first
    sort: Sort = "mark"
    judges_calls: bool = False


def among(name: str, candidates: Iterable[Candidate], sort: Sort = "mark") -> Family:
    """Of candidates that reject the same runs, the first."""
    distinct: dict[RunSet, Candidate] = {}
    for each in candidates:
        if each.rejects.bit_count() > 2:
            distinct.setdefault(each.rejects, each)
    return Family(name, lambda good: list(distinct.values()), sort)


def limits(sample: RunSample, runs_with: Mapping[float, RunSet], most: bool) -> Iterator[tuple[int, RunSet]]:
    """Round limits with the runs beyond each, the widest first. A number of the prompt's is preferred to its equals."""
    stated = {int(number) for number in re.findall(r"\b\d{1,6}\b", sample.prompt)[:100]}
    values, beyond, found = sorted(runs_with, reverse=not most), 0, []
    for limit in sorted({*_ROUND_NUMBERS, *stated}, reverse=most):
        while values and (values[-1] > limit if most else values[-1] < limit):
            beyond |= runs_with[values.pop()]
        found.append((limit, beyond))
    for runs, same in groupby(found, key=lambda each: each[1]):
        equals = [limit for limit, _ in same]
        if runs:
            yield next((limit for limit in equals if limit in stated), equals[len(equals) // 2]), runs


def closed_set(
    name: str, sample: RunSample, runs_with: Mapping[str, RunSet], make: Callable[[list[str]], Mapping[str, Any]]
) -> Family:
    """The values that good runs keep to, with those that the prompt lists beside them, which the logs may yet lack."""
    usable = [
        value
        for value, runs in runs_with.items()
        if 0 < len(value) <= 40 and (sample.in_prompt(value) or (sample.is_common(runs) and sample.is_ordinary(value)))
    ]
    answers = set(_answers_in(sample.prompt))

    def fit(good: RunSet) -> list[Candidate]:
        seen = {value for value in usable if runs_with[value] & good}
        if not seen or (union(map(runs_with.__getitem__, seen)) & good).bit_count() < 0.9 * good.bit_count():
            return []
        lower = {value.lower() for value in seen}
        lists = [terms for terms in _lists_in(sample.prompt) if len(lower & {*map(str.lower, terms)}) > 1]
        listed = {term for terms in lists for term in terms} | answers
        # The replies' own case, where they keep to one.
        case = str.lower if all(map(str.islower, seen)) else str.upper if all(map(str.isupper, seen)) else str
        sets = [listed] * bool(lists) + [seen | {case(term) for term in listed} | answers]
        return [
            Candidate(
                union(runs for value, runs in runs_with.items() if value not in allowed),
                make(sorted(allowed)),
                sorted(allowed),
                [whole(value) for value in sorted(seen, key=lambda each: -runs_with[each].bit_count())[:3]],
            )
            for allowed in sets
            if 1 < len(allowed) <= _MOST_CHOICES and len(texts(allowed)) < LONGEST - 200
        ]

    return Family(name, fit, "shape")


def stating(candidate: Candidate, rules: Sequence[Rule]) -> Rule | None:
    """The one rule that says what the candidate requires. A rule with a condition says less."""
    found = [
        rule
        for rule in rules
        if candidate.stated and all(re.search(each, rule.statement or rule.text, re.I) for each in candidate.stated)
    ]
    is_sure = len(found) == 1 and found[0].form != "example" and not found[0].condition
    return found[0] if is_sure and not _CONDITIONAL.search(found[0].statement or found[0].text) else None


def banning(words: str) -> list[str]:
    """What a rule that bans these words matches."""
    return [
        rf"\b(?:no|never|without|avoid|do not|don['’]t)(?: (?:use|using|add|include|write|say|any|the))* \W?(?:{words})"
    ]


def whole(text: str) -> str:
    return rf"(?<!\w){re.escape(text)}(?!\w)"


def texts(values: Iterable[str]) -> str:
    return f"[{', '.join(map(write_text, values))}]"


@lru_cache(maxsize=1)
def _lists_in(prompt: str) -> list[list[str]]:
    return [terms for terms in _runs_of_terms(prompt) if len(terms) > 1]


def _runs_of_terms(prompt: str) -> Iterator[list[str]]:
    yield re.findall(r"(?<![\w$])[A-Z][A-Z\d_$-]+(?=:)", prompt)
    yield re.findall(rf"(?m)^[ \t]*(?:[-*•]|\d+[.)])[ \t]+[\W_]{{0,3}}({_TERM})[*`\"”']*[ \t]*(?:[:(–—-]|\r?$)", prompt)
    for line in prompt.splitlines():
        yield re.findall(rf"(?<!\w)[\"“'`]({_TERM})[\"”'`]", line)
        for run in re.findall(r"[^.:;()\[\]{}<>]+", line[:2000]):
            parts = re.split(r"\s*(?:,\s*(?:or |and )?|\||/| or | and )\s*", run.strip())
            # The first and the last item run on into the sentence.
            ends = [(parts[0].split() or [""])[-1], (parts[-1].split() or [""])[0]]
            yield [*(part for part in parts if re.fullmatch(_TERM, part)), *filter(str.isalpha, ends)]


def _answers_in(prompt: str) -> list[str]:
    """What the prompt says to answer in some case, such as "Unknown"."""
    verb = r"\b(?i:return|answer|say|output|reply|respond|use)(?: with)?\s+"
    return [
        quoted or bare for quoted, bare in re.findall(rf"{verb}(?:[\"“'`]({_TERM})[\"”'`]|([A-Z][\w/]*)\.)", prompt)
    ]
