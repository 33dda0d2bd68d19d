"""What each run would waste by failing: dollars where logged or priced, else tokens, else one run."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from operator import floordiv
from statistics import median

from prompt2loop.models import price_of
from prompt2loop.records import Usage
from prompt2loop.runs.ledger import Ledger
from prompt2loop.runs.sets import RunSet, Weights, by_overlap, members, set_where, union
from prompt2loop.wording import counted

_PARTS = 10**9  # amounts are whole numbers of these parts of a dollar or a token
_LARGEST = 2**63
# Below this share of the runs that have a reply, a unit would rank by what happens to be logged.
_ENOUGH = 0.5


class Basis(StrEnum):
    """The unit of a cost."""

    DOLLARS = "dollars"
    TOKENS = "tokens"
    COUNT = "count"

    def amount(self, cost: float) -> str:
        """A cost with its unit."""
        if self is Basis.DOLLARS:
            return f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${cost:.6f}".rstrip("0").ljust(5, "0")
        return counted(round(cost), "token" if self is Basis.TOKENS else "run")


@dataclass(frozen=True)
class Costs:
    basis: Basis
    amounts: Sequence[int]
    turns: Sequence[int]
    priced: RunSet = 0
    estimated: RunSet = 0
    long: RunSet = 0  # runs of several turns

    def share(self, sets: Sequence[RunSet], failed: RunSet) -> list[float]:
        """The cost of each set. A run that is in several gives each an equal part, so that costs add up."""
        if self.basis is Basis.COUNT:
            return [runs.bit_count() for runs in sets]
        parts = [1] * len(self.amounts)
        for overlap, runs in enumerate(by_overlap(sets)[1:], 2):
            for position in members(runs):
                parts[position] = overlap
        # An agent that stumbled, and is not known to have failed, lost a turn and not the whole run.
        for position in members(union(sets) & self.long & ~failed):
            parts[position] = max(parts[position], self.turns[position])
        weights = Weights(list(map(floordiv, self.amounts, parts)))
        return [weights.total(runs) / _PARTS for runs in sets]

    def source(self, runs: RunSet) -> str:
        if self.basis is Basis.COUNT:
            return "counted in the logs"
        source = "logged"
        if runs & self.priced:
            source = "logged, or priced from logged tokens" if runs & ~self.priced else "priced from logged tokens"
        guessed = (runs & self.estimated).bit_count()
        return f"{source}; estimated for {guessed:,} of {runs.bit_count():,} runs" if guessed else source


def costs_of(ledger: Ledger) -> Costs:
    tokens = [
        None if given is None else given + (made or 0) or None
        for given, made in zip(ledger.prompt_tokens, ledger.completion_tokens, strict=True)
    ]
    dollars = _dollars(ledger, tokens)
    replied = [bool(turns or used) for turns, used in zip(ledger.turns, tokens, strict=True)]
    units: list[tuple[Basis, Sequence[float | None]]] = [(Basis.DOLLARS, dollars), (Basis.TOKENS, tokens)]
    for basis, amounts in units:
        known = [amount for amount in amounts if amount is not None]
        if any(known) and len(known) >= _ENOUGH * sum(replied):
            filled = _fill_gaps(amounts, tokens, replied, median(known))
            guessed = set_where(old is None and new > 0 for old, new in zip(amounts, filled, strict=True))
            logged = set_where(amount is not None for amount in ledger.dollars)
            return Costs(
                basis,
                [round(min(amount * _PARTS, _LARGEST)) if amount > 0 else 0 for amount in filled],
                ledger.turns,
                priced=set_where(map(bool, dollars)) & ~logged if basis is Basis.DOLLARS else 0,
                estimated=guessed | set_where(map(bool, ledger.estimated)),
                long=set_where(turns > 1 for turns in ledger.turns),
            )
    return Costs(Basis.COUNT, [1] * len(ledger), ledger.turns)


def _dollars(ledger: Ledger, tokens: Sequence[int | None]) -> list[float | None]:
    dollars = list(ledger.dollars)
    unpriced = [position for position, amount in enumerate(dollars) if amount is None and tokens[position]]
    prices = {model: price_of(model) for model in {ledger.model[position] for position in unpriced} if model}
    for position in unpriced:
        if price := prices.get(ledger.model[position]):
            counts = (ledger.prompt_tokens, ledger.completion_tokens, ledger.cached_tokens)
            given, made, cached = (column[position] or 0 for column in counts)
            dollars[position] = price.of(Usage(given, made, cached))
    return dollars


def _fill_gaps(
    amounts: Sequence[float | None], tokens: Sequence[int | None], replied: Sequence[bool], usual: float
) -> list[float]:
    """A run without a figure gets its tokens at the others' mean price, or else the usual figure, if it has a reply."""
    both = [(amount, used) for amount, used in zip(amounts, tokens, strict=True) if amount is not None and used]
    rate = sum(amount for amount, _ in both) / sum(used for _, used in both) if both else 0
    return [
        amount if amount is not None else used * rate if used and rate else usual * has_reply
        for amount, used, has_reply in zip(amounts, tokens, replied, strict=True)
    ]
