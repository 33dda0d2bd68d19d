"""What an audit tells about its rules, checks and logs."""

from dataclasses import dataclass, field
from typing import Literal

from prompt2loop.records import Rule, Run
from prompt2loop.tables import Table


@dataclass(frozen=True)
class RuleStats:
    """One rule's evidence and the user's decisions on it. Breaches and chances count turns of the model."""

    rule: Rule
    tokens: int  # estimated
    status: Literal["broken", "never broken", "never tested"]
    breaches: int = 0
    chances: int = 0
    runs: int = 0  # runs with a breach
    checks: tuple[str, ...] = ()
    declined: str = ""  # why it has no check, if it looked checkable
    pinned: bool = False
    relabelled: bool = False
    overruled: bool = False  # it lost a conflict


@dataclass(frozen=True)
class CheckState:
    """A check that the audit knows, whether or not it is in the checker."""

    name: str
    description: str
    quote: str  # the rule that it enforces
    rules: tuple[Rule, ...]
    origin: Literal["rule", "data", "stub", "user"]
    enabled: bool
    note: str = ""  # why it is off, or how a check proposed from data scored


@dataclass(frozen=True)
class ImportedFile:
    name: str
    format: str
    runs: int
    skipped: int = 0
    problems: tuple[str, ...] = ()  # where the first skipped records are, and what is wrong with them
    columns: tuple[str, ...] = ()  # a table's column names
    mapping: dict[str, str] = field(default_factory=dict)  # role -> column
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class LoggedPrompt:
    """A version of the system prompt that the logs hold."""

    text: str
    runs: int


@dataclass(frozen=True)
class LogSummary:
    summary: str = "No logs are loaded."
    files: Table[ImportedFile] = field(default_factory=Table)
    read: int = 0
    skipped: int = 0
    passed: int = 0
    failed: int = 0
    unlabelled: int = 0
    failure_rate: float | None = None  # None where the logs cannot support one
    tasks: int = 0
    always_fail: int = 0  # tasks that were tried more than once and never passed
    sometimes_fail: int = 0  # tasks that both passed and failed
    prompt_versions: Table[LoggedPrompt] = field(default_factory=Table)  # most used first
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class LoggedRun:
    id: int
    passed: bool | None  # the user's label if there is one, else the log's
    relabelled: bool
    run: Run
