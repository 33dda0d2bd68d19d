"""Add up the cues of a rule, and of the rules beside it, to a chance for each kind."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from prompt2loop.prompts.kinds.cues import CUES, Cue
from prompt2loop.prompts.phrasing import Phrasing, read_phrasing
from prompt2loop.prompts.sentences import mask_enclosed
from prompt2loop.records import Kind, Rule

_WORTH_OF_A_CHECK = 4
_WORTH_OF_NEIGHBOURS = 2.2
_REACH = 4  # rules on each side
_LONGEST_SETTING = 120
_ASIDE = re.compile(r" \((?:it|this|an?|the|we|one) [^()\d]{1,200}\)\W?$| \(e\.g\.[^()]{1,200}\)")
_FORBIDS = re.compile(r"(?i)(?:forbidden|prohibited|banned|not allowed)\b")
_QUOTED = re.compile(r'`[^`]+`|"[^"]+"|“[^”]+”')


@dataclass(frozen=True)
class Weighing:
    found: dict[Kind, list[tuple[Cue, list[str]]]]
    scores: dict[Kind, float]
    is_policy: bool
    is_fact: bool

    def chances(self) -> dict[Kind, float]:
        total = sum(map(math.exp, self.scores.values()))
        return {kind: math.exp(score) / total for kind, score in self.scores.items()}

    def reason_for(self, kind: Kind) -> str:
        if not self.found[kind]:
            return "Its own words do not decide, so it goes with the rules beside it."
        cue, matches = max(self.found[kind], key=lambda each: (each[0].explains, each[0].weight))
        return cue.reason.format(", ".join(f"“{match}”" for match in matches))


def read_cues(rule: Rule, gist: str, *, checked: bool) -> Weighing:
    text = _ASIDE.sub("", gist)
    phrasing, words = read_phrasing(text)
    if _FORBIDS.match(text):
        phrasing = Phrasing.BAN
    above = (*rule.headings[-1:], rule.lead_in, text.removesuffix(words))
    texts = {
        "prose": _QUOTED.sub(lambda quoted: mask_enclosed(quoted[0]), words),
        "all": words,
        "label and all": text,
        "setting": " ".join(part[-_LONGEST_SETTING:] for part in dict.fromkeys(each.strip(": ") for each in above)),
    }
    found = {
        kind: [(cue, seen) for cue in cues if phrasing in cue.counts_in and (seen := cue.words_in(texts[cue.reads]))]
        for kind, cues in CUES.items()
    }
    scores = {kind: sum(cue.weight * (1 + len(seen)) / 2 for cue, seen in found[kind]) for kind in CUES}
    is_policy = any(cue.checkable for cue, _ in found[Kind.CONTEXT])
    if checked:
        # A check shows that code can judge it, but policy and a team's choice must still be told.
        scores[Kind.JUDGEMENT] = -math.inf
        scores[Kind.FEEDBACK] += 0 if is_policy else _WORTH_OF_A_CHECK
    return Weighing(found, scores, is_policy, is_fact=phrasing is Phrasing.FACT)


def among_neighbours(rules: Sequence[Rule], tallies: Sequence[Weighing]) -> Iterator[Weighing]:
    """Each tally, drawn towards those near it under the same heading, since authors put like with like."""
    chances = [tally.chances() for tally in tallies]
    for at, (rule, tally) in enumerate(zip(rules, tallies, strict=True)):
        reach = range(max(at - _REACH, 0), min(at + _REACH + 1, len(rules)))
        near = [chances[i] for i in reach if i != at and rules[i].headings == rule.headings and _is_prose(rules[i])]
        pull = {kind: _WORTH_OF_NEIGHBOURS * sum(each[kind] for each in near) / (len(near) + 1) for kind in CUES}
        if tally.is_fact:
            pull[Kind.FEEDBACK] = 0  # feedback may leave the prompt, and a fact must not leave for its company
        yield replace(tally, scores={kind: score + pull[kind] for kind, score in tally.scores.items()})


def _is_prose(rule: Rule) -> bool:
    return rule.form in ("sentence", "item")
