"""Run checks over a batch of runs, and count what each made of them."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import islice
from time import thread_time
from typing import Any

from prompt2loop.backtest.probes import OutsideChecker, Probe
from prompt2loop.checks.checker import Checker
from prompt2loop.logs import replies
from prompt2loop.records import Run
from prompt2loop.runs.sets import RunSet, pack, select, set_of, unpack
from prompt2loop.runs.symptoms import is_outage

_SETS = ("broken", "judged", "unjudged", "crashed")
_SUMS = ("covered", "breaches", "chances", "undecided", "calls", "seconds")
_VAGUE_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a again an answer bad check correct error fail failed failure format good incorrect invalid is it not ok "
        "output please problem reply response result right something the this try valid validation was went wrong",
    )
)


@dataclass
class Tally:
    """What one check made of the first `covered` runs. Sets are of runs; counts are of the model's turns."""

    covered: int = 0
    broken: RunSet = 0
    judged: RunSet = 0
    unjudged: RunSet = 0  # it could judge no turn that it applied to
    crashed: RunSet = 0
    breaches: int = 0
    chances: int = 0
    undecided: int = 0
    calls: int = 0
    seconds: float = 0.0
    crash: str = ""
    why_unjudged: str = ""
    timed_out: bool = False  # and so it was given no more runs
    repeatable: bool = True
    specific: bool = True

    def extend(self, later: "Tally") -> None:
        """Add the tally of the runs that come next."""
        for name in _SETS:
            if runs := getattr(later, name):
                setattr(self, name, getattr(self, name) | runs << self.covered)
        for name in _SUMS:
            setattr(self, name, getattr(self, name) + getattr(later, name))
        self.crash = self.crash or later.crash
        self.why_unjudged = self.why_unjudged or later.why_unjudged
        self.timed_out |= later.timed_out
        self.repeatable &= later.repeatable
        self.specific &= later.specific

    def placed(self, positions: Sequence[int]) -> "Tally":
        """For the tally of a sample: the same, with each run at its place in the logs."""
        sets: dict[str, Any] = {name: set_of(select(positions, getattr(self, name))) for name in _SETS}
        return replace(self, **sets)

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), **{name: pack(getattr(self, name)) for name in _SETS}}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Tally":
        return cls(**{**saved, **{name: unpack(saved[name]) for name in _SETS}})


def tally_batch(
    work: Sequence[tuple[str | OutsideChecker, Sequence[int]]],
    runs: Sequence[Run],
    retests: int,
    given_up: Collection[int] = (),
) -> list[Tally]:
    """One tally for each check in `work`, which pairs a checker's source with positions in its CHECKS.

    This is what an executor's workers run, so it takes and returns only what can be pickled.
    """
    counts: list[_Count] = []
    for source, indexes in work:
        module = (_checker(source) if isinstance(source, str) else source).module
        own = [_Count(module, module.CHECKS[index], retests) for index in indexes]
        for number, count in enumerate(own, len(counts)):
            count.tally.timed_out = number in given_up
        # Each run's first turn, then each one's second: a turn takes over what the one before it has read.
        going = {position: replies(run, module.Reply) for position, run in enumerate(runs) if not is_outage(run)}
        while turns := {position: turn for position, rest in going.items() if (turn := next(rest, None))}:
            going = {position: going[position] for position in turns}
            for count in own:
                count.add(turns)
        counts += own
    return [count.finished(len(runs)) for count in counts]


def tally_probes(probes: Sequence[Probe], runs: Sequence[Run], retests: int) -> list[Tally]:
    """Of checks of one checker."""
    return tally_batch([(probes[0].code, [probe.position for probe in probes])], runs, retests)


@lru_cache(maxsize=64)
def _checker(source: str) -> Checker:
    return Checker(source)


class _Count:
    """One check's tally while it is being made."""

    def __init__(self, module: Any, check: Any, retests: int) -> None:
        self.module, self.check, self.retests = module, check, retests
        self.tally = Tally()
        self.positions: dict[str, list[int]] = defaultdict(list)

    def add(self, turns: dict[int, Any]) -> None:
        """This loop is where an audit spends its time."""
        tally, function = self.tally, self.check.function
        judged, broken = [], []
        started = thread_time()
        for position, reply in turns.items() if not tally.timed_out else ():
            try:
                for _ in function(reply) or ():
                    broken.append(position)
                    break
                judged.append(position)
            except self.module.NotApplicable:
                continue
            except (self.module.CannotJudge, *self.check.excused) as why:
                self.positions["unjudged"].append(position)
                is_error = isinstance(why, self.check.excused)
                tally.why_unjudged = (
                    tally.why_unjudged or (f"{type(why).__name__}: {why}" if is_error else str(why))[:200]
                )
                if isinstance(why, TimeoutError):
                    tally.timed_out = True
                    break
            except (Exception, SystemExit) as error:
                self.positions["crashed"].append(position)
                tally.crash = tally.crash or f"{type(error).__name__}: {error}"[:200]
        tally.seconds += thread_time() - started
        tally.calls += len(turns)
        again = {
            *islice(judged, max(0, self.retests - len(self.positions["judged"]))),
            *islice(broken, max(0, self.retests - len(self.positions["broken"]))),
        }
        for position in again:
            messages = self._messages(turns[position])
            tally.repeatable &= bool(messages) == (position in broken)
            tally.specific &= all(map(_is_specific, messages))
        self.positions["judged"] += judged
        self.positions["broken"] += broken

    def finished(self, covered: int) -> Tally:
        tally = self.tally
        for name in _SETS:
            setattr(tally, name, set_of(self.positions[name]))
        tally.unjudged &= ~tally.judged
        tally.breaches, tally.chances, tally.undecided = (len(self.positions[name]) for name in _SETS[:3])
        tally.covered = covered
        return tally

    def _messages(self, reply: Any) -> list[str]:
        fresh = copy(reply)
        fresh.memo = {}
        try:
            return [violation.message for violation in self.check.violations(fresh)]
        except (Exception, SystemExit):  # it judged this reply a moment ago, so that counts as another verdict
            return []


def _is_specific(message: str) -> bool:
    """Whether a message says more than that something is wrong."""
    return not set(re.findall(r"\w+", message.lower())) <= _VAGUE_WORDS
