"""Verify what was seen in each run, and merge it across runs."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable

from prompt2loop.backtest import Example
from prompt2loop.records import Run
from prompt2loop.review.findings import Finding, Lens, Observation
from prompt2loop.review.journey import Journey, opening_of

MOST_FOR_A_RUN = 3
_EXAMPLES = 5
_CONTEXT = 400  # characters kept on each side of a quote
_ALIKE = 0.6


class Merger:
    """`earlier` findings lend their wording to a model's new ones, so that a decision outlasts a change of words."""

    def __init__(self, earlier: Iterable[Finding] = ()) -> None:
        self._seen: dict[tuple[Lens, str], list[tuple[Observation, Example]]] = defaultdict(list)
        self._opinions = [(each.lens, each.observation) for each in earlier if each.model]
        self._of_run: dict[int, dict[tuple[Lens, str], Observation]] = defaultdict(dict)

    def of_run(self, run_id: int) -> list[Observation]:
        return list(self._of_run[run_id].values())

    def add(self, run_id: int, run: Run, journey: Journey, observations: Iterable[Observation]) -> None:
        """The only way in, so every finding has a real quote, and no run has more than three."""
        kept = self._of_run[run_id]
        for each in sorted(observations, key=lambda each: (list(Lens).index(each.lens), -each.confidence)):
            if len(kept) < MOST_FOR_A_RUN and (place := journey.locate(each.quote)):
                key = self._key(each)
                if key not in kept:
                    kept[key] = each
                    self._seen[key].append((each, _example(run_id, run, each, *place)))

    def findings(self) -> list[Finding]:
        found = [_finding(lens, title, seen) for (lens, title), seen in self._seen.items()]
        return sorted(found, key=lambda each: (each.lens is not Lens.SECURITY, -each.confidence * len(each.runs)))

    def _key(self, observation: Observation) -> tuple[Lens, str]:
        key = observation.lens, observation.title
        if not observation.model:
            return key
        for lens, title in self._opinions:
            if lens is observation.lens and _are_alike(title, observation.title):
                return lens, title
        self._opinions.append(key)
        return key


def _are_alike(first: str, second: str) -> bool:
    one, other = ({word[:6] for word in re.findall(r"\w{4,}", text.lower())} for text in (first, second))
    return first == second or len(one & other) >= _ALIKE * max(len(one | other), 1)


def _example(run_id: int, run: Run, observation: Observation, text: str, span: tuple[int, int]) -> Example:
    start = max(0, span[0] - _CONTEXT)
    shown = text[start : span[1] + _CONTEXT]
    message = observation.detail or observation.title
    return Example(
        run_id, run.source, opening_of(run.input), shown, (span[0] - start, span[1] - start), message, run.passed
    )


def _finding(lens: Lens, title: str, seen: list[tuple[Observation, Example]]) -> Finding:
    seen = sorted(seen, key=lambda pair: (-pair[0].confidence, pair[1].run))
    best, example = seen[0]
    return Finding(
        id=hashlib.sha256(f"{lens}\n{title}".encode(errors="replace")).hexdigest()[:10],
        lens=lens,
        observation=title,
        evidence=example.text[slice(*example.span or (0, 0))],
        confidence=best.confidence,
        follow_up=best.follow_up,
        runs=tuple(sorted(example.run for _, example in seen)),
        proposal=next((each.proposal for each, _ in seen if each.proposal), None),
        model=best.model,
        examples=tuple(example for _, example in seen[:_EXAMPLES]),
    )
