"""The caps on a loop, and the two ways in which it ends."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from prompt2loop.arguments import require_whole_number
from prompt2loop.records import Attempt, InputError, Message, Usage


@dataclass(frozen=True)
class Budget:
    """Whichever cap trips first ends the loop. Tokens and dollars are summed over all attempts; None lifts a cap."""

    attempts: int = 4
    tokens: int | None = None
    dollars: float | None = None
    seconds: float | None = 120

    def __post_init__(self) -> None:
        require_whole_number("A budget's attempts", self.attempts)
        for name in ("tokens", "dollars", "seconds"):
            cap = getattr(self, name)
            if cap is not None and not (isinstance(cap, int | float) and cap >= 0):
                raise InputError(f"A budget's {name} must be a number of at least 0, or None for no cap, not {cap!r}.")


DEFAULT_BUDGET = Budget()


class StopReason(StrEnum):
    ATTEMPTS = "attempts"
    TOKENS = "tokens"
    DOLLARS = "dollars"
    SECONDS = "seconds"
    STUCK = "stuck"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    PROVIDER = "provider"
    CHECKER = "checker"


@dataclass(frozen=True)
class LoopResult:
    """An output that passed the checker, after any repair. `usage` includes the attempts that failed."""

    output: str
    attempts: list[Attempt]
    usage: Usage

    @property
    def tool_calls(self) -> tuple[Message, ...]:
        return self.attempts[-1].tool_calls


class LoopFailed(Exception):
    """No output passed. `error` is the last real error: what the checker found, or what broke."""

    def __init__(
        self, reason: str, error: str, attempts: list[Attempt], usage: Usage | None = None, why: str = ""
    ) -> None:
        self.reason = StopReason(reason)
        self.error = error
        self.attempts = attempts
        self.usage = usage or sum((attempt.usage for attempt in attempts), Usage())
        self.why = why
        count = f"{len(attempts)} attempt{'' if len(attempts) == 1 else 's'}"
        details = "\nLast error: ".join(dict.fromkeys(text for text in (why, error) if text))
        super().__init__(f"Stopped after {count} ({self.reason}): {details}")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.reason, self.error, self.attempts, self.usage, self.why)
