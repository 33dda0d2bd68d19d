"""What a backtest hands back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from prompt2loop.tables import Table

Standing = Literal["confirmed", "untested", "doubted"]


@dataclass(frozen=True)
class Example:
    """A piece of one run that shows a failure. The offending part is `text[span[0]:span[1]]`, where it is known."""

    run: int  # the id that `Audit.relabel_run` takes
    source: str  # "calls.jsonl, line 12"
    input: str
    text: str  # the reply, the tool call or the error
    span: tuple[int, int] | None
    message: str  # what is wrong with it
    passed: bool | None  # the run's label
    evidence: str = ""  # the call that caused an error, or the earlier result that a check used


@dataclass(frozen=True)
class CheckResult:
    """How one check fares on the logs. Counts are of runs."""

    check: str
    rule: str
    status: Standing
    caught: int  # failed runs that it rejects
    rejected: int  # passed runs that it rejects: either the check or the label is wrong
    flagged: int  # runs without a label that it rejects
    judged: int  # runs that it passed or rejected
    unjudged: int  # runs that it could not judge
    crashed: int
    seconds: float  # for one call
    repeatable: bool | None  # whether a second call gave the same verdicts; None if it judged nothing
    specific: bool | None  # whether its messages say what is wrong; None if it rejected nothing
    doubt: str = ""  # why the backtest distrusts it, if it does
    problems: tuple[str, ...] = field(default=(), repr=False)  # the same, one by one
    warns: bool = False
    why_unjudged: str = ""  # for the first turn that it could not judge
    find_examples: Callable[[bool], list[Example]] = field(default=lambda passed: [], repr=False, compare=False)

    @property
    def broken(self) -> int:
        """All the runs that it rejects, whatever their label."""
        return self.caught + self.rejected + self.flagged

    @cached_property
    def caught_examples(self) -> Table[Example]:
        """A few of the runs that it rejects and that did not pass."""
        return Table(self.find_examples(False))

    @cached_property
    def rejected_examples(self) -> Table[Example]:
        """A few of the passed runs that it rejects."""
        return Table(self.find_examples(True))


class Backtest(Table[CheckResult]):
    """One row for each check, and totals for the checker as a whole."""

    def __init__(
        self,
        rows: Iterable[CheckResult] = (),
        *,
        failed: int = 0,
        caught: int = 0,
        passed: int = 0,
        rejected: int = 0,
        unlabelled: int = 0,
        flagged: int = 0,
        masked: int = 0,
    ) -> None:
        super().__init__(rows)
        self.failed, self.caught = failed, caught
        self.passed, self.rejected = passed, rejected
        self.unlabelled, self.flagged = unlabelled, flagged
        self.masked = masked  # runs in which a check cannot see a secret that the model wrote

    @property
    def summary(self) -> str:
        parts = [
            f"{verb} {hits:,} of {total:,} {runs}"
            for verb, hits, total, runs in (
                ("catches", self.caught, self.failed, "failed runs"),
                ("rejects", self.rejected, self.passed, "passed runs"),
                ("flags", self.flagged, self.unlabelled, "runs that have no verdict"),
            )
            if total
        ]
        hidden = f" A secret is masked in {self.masked:,} of the runs, and no check sees it there." * bool(self.masked)
        warnings = " Warnings are not counted." * any(row.warns and row.broken for row in self)
        if not parts:
            return "There are no runs to test the checker on."
        return f"The checker {', '.join(parts)}.{warnings}{hidden}"

    def __repr__(self) -> str:
        width = max((len(row.check) for row in self), default=0)
        heading = f"  {'check':{width}}  status     caught  rejected  flagged  unjudged  ms a call"
        lines = [self.summary, heading] if self else [self.summary]
        for row in self:
            counts = f"{row.caught:6,}  {row.rejected:8,}  {row.flagged:7,}  {row.unjudged:8,}"
            lines.append(
                f"  {row.check:{width}}  {row.status:9}  {counts}  {row.seconds * 1000:9.3f}  {row.doubt}".rstrip()
            )
        return "\n".join(lines)
