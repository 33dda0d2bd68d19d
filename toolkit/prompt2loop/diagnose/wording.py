"""Find the rules that an error speaks of, where no check could tie them together."""

import re
from collections import defaultdict
from collections.abc import Sequence

from prompt2loop.prompts.mood import is_directive
from prompt2loop.records import Kind, Rule

_COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about after again agent all also always an and answer any are as assistant at be because been but by can
        cannot could did do does each error exception expected fail failed failure for from got had has have if in
        instead into invalid is it its may model must never no not of on one only or output reply response should so
        than that the their them then there they this to too use used user was were when which will with without would
        wrong you your""",
    )
)
_FORMATS = ("json", "yaml", "xml", "csv")
_PARSE_ERROR = re.compile(r"decode|pars(?:e|ing)|expecting|unexpected (?:token|end)|malformed|invalid|not valid", re.I)
_MOST = 3


class RuleIndex:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = [rule for rule in rules if rule.kind is not Kind.FILLER and rule.form not in ("example", "code")]
        self._can_be_broken = [rule.checkable or is_directive(rule.statement or rule.text) for rule in self._rules]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, rule in enumerate(self._rules):
            for stem in _stems(rule.statement or rule.text):
                self._holding[stem].append(number)

    def stating(self, error: str) -> list[Rule]:
        """The rules that share most of an error's own words, or that ask for the format which failed to parse."""
        stems = _stems(error)
        shared: dict[int, int] = defaultdict(int)
        for stem in stems:
            for number in self._holding.get(stem, ()):
                shared[number] += self._can_be_broken[number]
        best = max(shared.values(), default=0)
        if best >= 2 and best >= len(stems) * 2 / 3:
            return [self._rules[number] for number in sorted(shared) if shared[number] == best][:_MOST]
        formats = [name for name in _FORMATS if name in error.lower()] or ["json"] * ("Expecting " in error)
        if formats and _PARSE_ERROR.search(error):
            return [rule for rule in self.naming(formats[0]) if rule.checkable][:_MOST]
        return []

    def naming(self, name: str) -> list[Rule]:
        """The rules that hold a name, whole."""
        stems = _stems(name)
        numbers = self._holding.get(min(stems), []) if stems else range(len(self._rules))
        whole = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
        return [self._rules[number] for number in numbers if whole.search(self._rules[number].text)]


def _stems(text: str) -> set[str]:
    words = re.findall(r"[\u3400-\u9fff]|[^\W\d_]{2,}", text.lower())
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word) for word in words if word not in _COMMON}
