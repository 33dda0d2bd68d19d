"""Rules that a command decides: "the code must compile", "run `pytest -q` before you finish".

Their checkers are offered as text, and nothing here runs one.
"""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from prompt2loop.agents.commands.shell import command_words
from prompt2loop.authors.wording.actions.lexicon import VERIFIERS, word_set
from prompt2loop.authors.wording.actions.names import find_names
from prompt2loop.authors.wording.actions.topic import topic_of
from prompt2loop.prompts.grammar import LITERAL, Clause, Mood, parse
from prompt2loop.records import Rule

Purpose = Literal["tests", "types", "lint", "build"]

_PURPOSES: dict[Purpose, str] = {
    "tests": r"\b(?:py)?tests?\b|test suite|\b(?:tox|nox|jest|vitest|rspec|unittest)\b",
    "types": r"type[- ]?check|type errors|\b(?:mypy|pyright|tsc)\b",
    "lint": r"lint|\b(?:ruff|flake8|clippy|black|prettier|gofmt|fmt|formatter|vet)\b",
    "build": r"\bcompil(?:es?|er|ation)\b|\bbuilds?\b",
}
_VERIFYING = VERIFIERS | word_set("test tests check lint build typecheck clippy vet unittest verify")
_VERIFIER = rf"(?:{LITERAL}|pytest|mypy|ruff|tsc|eslint|tests?|suite|build|lint(?:er|ing)?|type[- ]?check\w*|ci)"
_MUST_SUCCEED = re.compile(
    rf"(?<!\w)(?:{_VERIFIER}|code|it|everything|project|changes?|solution|program) "
    r"(?:(?:must|should|has to|have to|needs? to|still|all|always) )*"
    r"(?:pass(?:es)?|compiles?|builds?|type[- ]?checks?|succeeds?|exits? 0"
    r"|(?:be|is|are|stays?) (?:green|clean|passing))\b"
    rf"|\bpass(?:es)? (?:all |the |our |existing |unit )*{_VERIFIER}(?!\w)"
    rf"|\bkeep (?:the )?{_VERIFIER} (?:green|passing)"
)
_MUST_NOT_FAIL = re.compile(
    r"\b(?:break (?:the|any|existing) (?:\w+ )?(?:build|tests)|failing tests|(?:lint|type|compiler?) errors)"
)
_RUNS = re.compile(
    r"\b(?:run|execute|running) (?:the |all |our |your |full |whole |unit |project's )*(?:tests?|suite|lint|type|build)"
)


@dataclass(frozen=True)
class RuleCommand:
    purpose: Purpose
    command: str = ""  # as the rule writes it; empty if it names none

    @property
    def arguments(self) -> list[str]:
        return command_words(self.command)


def command_for(rule: Rule) -> RuleCommand | None:
    """The command whose success the rule asks for, or None if it is another kind of rule."""
    for clause in parse(rule):
        is_occasion = not clause.condition or re.match(
            r"before|after|until|(?:when|once) you (?:are|have)", clause.condition
        )
        binds = clause.mood in (Mood.ORDER, Mood.STATEMENT) and is_occasion and not clause.exception
        if binds and (found := _command_in(clause, rule)):
            return found
    return None


def _command_in(clause: Clause, rule: Rule) -> RuleCommand | None:
    if not any(re.search(pattern, clause.text.lower()) for pattern in (*_PURPOSES.values(), "check|verify")):
        return None
    named = [names for names in find_names(clause, topic_of([rule])) if names.sort == "command"]
    commands = [text for names in named if not clause.forbids(names.span[0]) for text in names.texts]
    # A command with a placeholder cannot be run as it stands.
    commands = [text for text in commands if _verifies(text) and not re.search(r"<\w[^<>]*>|\.\.\.$(?<!/\.\.\.)", text)]
    succeeds, fails = _MUST_SUCCEED.search(clause.words), _MUST_NOT_FAIL.search(clause.words)
    runs = _RUNS.search(clause.words) or (
        commands and re.search(r"\b(?:run|execute|running|verify|check)\b", clause.words)
    )
    is_ordered = clause.mood == Mood.ORDER and any(m and not clause.forbids(m.start()) for m in (succeeds, runs))
    if not (is_ordered or (fails and clause.forbids(fails.start()))):
        return None
    command = " && ".join(commands)
    for text in (command.lower(), clause.text.lower()):
        for purpose, pattern in _PURPOSES.items():
            if re.search(pattern, text):
                return RuleCommand(purpose, command)
    return RuleCommand("tests", command) if command else None


def _verifies(command: str) -> bool:
    return not _VERIFYING.isdisjoint(re.split(r"[\s/:.]+", command))


class _Language(NamedTuple):
    pattern: str
    file: str
    tests: str
    types: str
    lint: str
    build: str


_PYTHON = r"\b[Pp]ython\b|\.py\b|\b(?:pytest|mypy|ruff|pip)\b"
_LANGUAGES = (  # the first is the default
    _Language(_PYTHON, "solution.py", "pytest -q", "mypy .", "ruff check .", "python -m compileall -q ."),
    _Language(r"TypeScript|\.tsx?\b|\btsc\b", "solution.ts", "npm test", "npx tsc --noEmit", "npx eslint .", "npx tsc"),
    _Language(
        r"JavaScript|\.jsx?\b|\bnpm\b", "solution.js", "npm test", "npx tsc", "npx eslint .", "node --check solution.js"
    ),
    _Language(r"\bRust\b|\.rs\b|\bcargo\b", "src/lib.rs", "cargo test", "cargo check", "cargo clippy", "cargo build"),
    _Language(
        r"(?<=\w )Go\b|\b[Gg]olang\b|\.go\b|\bgo (?:test|vet|build)\b",
        *("solution.go", "go test ./...", "go vet ./...", "go vet ./...", "go build ./..."),
    ),
    _Language(r"\bJava\b|\bmvn\b", "Solution.java", "mvn -q test", "mvn -q compile", "mvn -q verify", "mvn -q compile"),
    _Language(r"\bC\+\+|\bg\+\+|\.cpp\b", "solution.cpp", "make test", "make", "make lint", "g++ -c solution.cpp"),
)


@dataclass(frozen=True)
class CommandOffer:
    rule: Rule
    command: tuple[str, ...]
    guessed: bool  # the rule names no command, so this is the usual one for the prompt's language
    source: str  # the call that makes the checker, for the user to read, adapt and run


def offer_commands(rules: Sequence[Rule]) -> Iterator[CommandOffer]:
    wanted = [(rule, found) for rule in rules if rule.form in ("sentence", "item") and (found := command_for(rule))]
    text = "\n".join(rule.text for rule in rules) if wanted else ""
    language = Counter({each: len(re.findall(each.pattern, text)) for each in _LANGUAGES}).most_common(1)[0][0]
    for rule, found in wanted:
        command = found.arguments or shlex.split(getattr(language, found.purpose))
        call = f"p2l.command_checker({command!r}, workspace='.', write_to={language.file!r}, checker=audit.checker)"
        yield CommandOffer(rule, tuple(command), not found.command, call)
