"""A bounded sample of failed and good runs, read once for all candidates. Its sets of runs number the sample alone."""

import random
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from statistics import quantiles
from typing import TypeVar

from prompt2loop.checks.names import words
from prompt2loop.checks.runtime import text_of
from prompt2loop.logs import turns
from prompt2loop.records import Rule, Run
from prompt2loop.runs.ledger import Ledger
from prompt2loop.runs.sets import RunSet, select, set_where, spread, union

Key = TypeVar("Key", bound=Hashable)

FEWEST_TASKS = 5  # in which a piece of logged text must stand before a check may hold it
_MOST_BAD, _MOST_GOOD = 200, 400
_MOST_CHARACTERS, _MOST_TURNS = 400_000, 3000  # these bound the time that learning takes
_FOLDS, _LENGTH_BANDS = 5, 6
# Words that open a sentence, and so may never be seen in lower case.
_OPENERS = (
    "i i'm i'll i'd i've here here's certainly sure sorry okay absolutely unfortunately sadly however note please"
)


@dataclass
class Turn:
    """What the model wrote in a turn that calls no tool."""

    run: RunSet
    text: str
    request: str

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @cached_property
    def lower_request(self) -> str:
        return self.request.lower()


class RunSample:
    def __init__(self, ledger: Ledger, bad: RunSet, good: RunSet, rules: Sequence[Rule], prompt: str) -> None:
        self.rules, self.prompt = rules, prompt
        chosen = _choose(ledger, bad, good)
        self.runs = [run for _, run in chosen]
        self.bad = set_where(bool(bad >> position & 1) for position, _ in chosen)
        self.good = (1 << len(chosen)) - 1 & ~self.bad
        self._tasks = [ledger.task_key[position] or (position,) for position, _ in chosen]
        self.turns = [turn for number, run in enumerate(self.runs) for turn in _written(1 << number, run)]
        self.uses_tools = any(message.get("tool_calls") for run in self.runs for message in run.messages)
        self.is_dialogue = self.uses_tools or len(self.turns) > 1.5 * len(self.runs)

    def where(self, flags: Iterable[object]) -> RunSet:
        """The runs in which some turn has its flag set."""
        return union(turn.run for turn in compress(self.turns, flags))

    def by_value(self, values: Iterable[Iterable[Key]]) -> dict[Key, RunSet]:
        """The runs that hold each value, given the values of each turn."""
        return runs_by_value((turn.run, value) for turn, own in zip(self.turns, values, strict=True) for value in own)

    def tasks_in(self, runs: RunSet) -> int:
        return len(set(select(self._tasks, runs)))

    def is_common(self, runs: RunSet) -> bool:
        return runs.bit_count() >= FEWEST_TASKS and self.tasks_in(runs) >= FEWEST_TASKS

    @cached_property
    def folds(self) -> list[RunSet]:
        """The runs of one task stay together, or a check could score by knowing the input."""
        order = dict.fromkeys([*select(self._tasks, self.bad), *self._tasks])
        fold = {task: number % _FOLDS for number, task in enumerate(order)}
        return [set_where(fold[task] == number for task in self._tasks) for number in range(_FOLDS)]

    @cached_property
    def length_bands(self) -> list[RunSet]:
        """Runs in which the model wrote about as much."""
        lengths = [_length_of(run) for run in self.runs]
        cuts = quantiles(lengths, n=_LENGTH_BANDS)
        return [set_where(bisect(cuts, length) == band for length in lengths) for band in range(_LENGTH_BANDS)]

    def in_prompt(self, text: str) -> bool:
        return text.lower() in self._lower_prompt and bool(
            re.search(rf"(?<!\w){re.escape(text.lower())}(?!\w)", self._lower_prompt)
        )

    def is_ordinary(self, text: str) -> bool:
        """Whether a check may hold this text: the prompt has it, or none of its words could be a name or a number."""
        return self.in_prompt(text) or (
            bool(re.fullmatch(r"(?:[^\W\d_]|['’ _-]){1,40}", text))
            and self._ordinary_words.issuperset(re.findall(r"[^\s_-]+", text.lower().replace("’", "'")))
        )

    @cached_property
    def _lower_prompt(self) -> str:
        return self.prompt.lower()

    @cached_property
    def _ordinary_words(self) -> set[str]:
        """Those written in lower case, outside addresses and ids, more often than with a capital in mid-sentence."""
        written = "\n".join(turn.text for turn in self.turns).replace("’", "'")
        balance: dict[str, int] = defaultdict(int)
        for word in re.findall(r"(?<![\w@./'-])[^\W\d_][\w']*+(?![@/-]|\.\w)", written):
            balance[word] += word.islower()
        for word in re.findall(r"(?<=[a-z,] )[A-Z][a-z']++", written):
            balance[word.lower()] -= 1
        in_prompt = re.findall(r"[^\W\d_][\w']*", self._lower_prompt)
        return {*_OPENERS.split(), *in_prompt, *(word for word, count in balance.items() if count > 0)}


def runs_by_value(found: Iterable[tuple[RunSet, Key]]) -> dict[Key, RunSet]:
    runs_with: dict[Key, RunSet] = defaultdict(int)
    for run, value in found:
        runs_with[value] |= run
    return runs_with


def _choose(ledger: Ledger, bad: RunSet, good: RunSet) -> list[tuple[int, Run]]:
    """Runs from across the logs, with as much room for the failed as for the good."""
    chosen = []
    for runs, most in ((bad, _MOST_BAD), (good, _MOST_GOOD)):
        positions = spread(runs, most)
        random.Random(0).shuffle(positions)
        characters = turns_taken = 0
        for start in range(0, len(positions), 10):
            if characters > _MOST_CHARACTERS / 2 or turns_taken > _MOST_TURNS / 2:
                break
            for position, run in ledger.read(positions[start : start + 10]):
                characters += _length_of(run) + len(run.input) // 4
                turns_taken += ledger.turns[position]
                chosen += [(position, run)] * (ledger.turns[position] <= _MOST_TURNS / 10)
    return [(position, run) for position, run in chosen if _length_of(run) < _MOST_CHARACTERS / 10]


def _length_of(run: Run) -> int:
    own = (message for message in run.messages[run.history :] if message.get("role") == "assistant")
    return sum(len(text_of(each)) + 100 * len(each.get("tool_calls") or ()) for each in own) or len(run.output)


def _written(bit: RunSet, run: Run) -> Iterable[Turn]:
    for output, given in turns(run):
        if isinstance(output, str):
            said = [given] if isinstance(given, str) else (text_of(m) for m in given[::-1] if m.get("role") == "user")
            yield Turn(bit, output, next(filter(None, said), ""))
