"""The export's README: what is checked, on what evidence, and the lines to paste."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterable

from prompt2loop.export.cases import CaseOrigin
from prompt2loop.export.contents import Contents, Target
from prompt2loop.export.filling import code_span
from prompt2loop.logs import placeholders
from prompt2loop.masking import MASK
from prompt2loop.shrink.steps import Arm
from prompt2loop.tokens import estimate_tokens
from prompt2loop.wording import clip

_FILES = {
    "checker.py": "The checks, each under the rule that it enforces, and then the code that they call.",
    "test_checker.py": "Tests of the checker and the loop. Run them with `pytest`.",
    "loop.py": "A bounded loop: call the model, repair, check, feed back, stop.",
    "lean_prompt.md": "The prompt without the rules that the checks enforce. Send it only where they run.",
    "schema.json": "The JSON Schema that `checker.py` enforces, for a provider's structured output.",
    "checks.toml": "The same checks as data. prompt2loop reads it with `--checks`, to backtest or export them again.",
    "decisions.toml": "What was decided about each rule. prompt2loop reads it with `--decisions`.",
}
_ORIGIN = "prompt2loop wrote it, in ruff's format at 120 columns. A later export keeps any file that you have changed."
_CASE_ORIGINS: dict[CaseOrigin, str] = {
    "example": "from the checks' own examples",
    "made": "made up from the checks",
    "logged": "from the logs, with only keys and contact details masked",
}
_USE = """## Use it

Run these examples from this folder, or with it on the import path.
"""
_USE_WITH_TEXT = """
```python
import warnings
from pathlib import Path

from checker import check
from loop import Budget, run_loop


def answer(model, question):
    \"\"\"`model` takes a list of chat messages and returns the reply's text. Raises LoopFailed past the budget.\"\"\"
    prompt = Path("lean_prompt.md").read_text(encoding="utf-8")
    result = run_loop(model, prompt, question, check, RETRIES)
    for each in result.attempts[-1].verdict.unjudged:  # no failure, and no pass either: decide what it means for you
        warnings.warn(f"Not checked: {each.rule} ({each.reason})", stacklevel=2)
    return result.output
```

`check(reply, input=question)` alone gives a verdict with `passed` and `feedback`. From a shell,
`python checker.py [--input FILE] < reply.txt` exits 0, or prints the feedback and exits 1.
"""
_USE_WITH_TOOLS = """
### With tool calls

Ask for each of your agent's turns through the loop, and run only the calls that it returns:

```python
from pathlib import Path

from checker import check
from loop import Budget, run_loop


def next_turn(model, history):
    \"\"\"`model` takes chat messages and returns the assistant's message, as a dict with any `tool_calls`.\"\"\"
    prompt = Path("lean_prompt.md").read_text(encoding="utf-8")
    result = run_loop(model, prompt, history, check, RETRIES)
    if result.tool_calls and (unjudged := result.attempts[-1].verdict.unjudged):
        raise ValueError(f"A check could not judge these calls, so they may not be safe to run: {unjudged}")
    return result.output, result.tool_calls
```

A call that breaks a rule goes back to the model with the reason, and past the budget `LoopFailed` is raised. To judge a
turn yourself, call `check(turn, input=history)`. Start the result of a call that you refuse with the line `Not run:`,
so that later checks know that it was not made.
"""


def write_readme(contents: Contents, files: Collection[str], targets: Iterable[Target]) -> str:
    table = "".join(f"| `{name}` | {purpose} |\n" for name, purpose in _FILES.items() if name in files)
    sections = [
        f"# Checks for a prompt\n\n{_needs(contents)}\n{_ORIGIN}\n\n| File | Holds |\n| --- | --- |\n{table}",
        _use(contents),
        _evidence(contents),
        _checks(contents),
        *(f"## {target.title}\n\n{target.instructions(contents)}" for target in targets),
    ]
    return "\n".join(sections)


def _use(contents: Contents) -> str:
    has_calls = any(case.messages[-1].get("tool_calls") for case in contents.cases)
    examples = (_USE_WITH_TEXT * contents.judges_text, _USE_WITH_TOOLS * has_calls)
    with_text, with_tools = (example.replace("RETRIES", _retries(contents.measured)) for example in examples)
    return _USE + with_text + _to_fill(contents) + _masked(contents) + with_tools


def _retries(measured: Arm | None) -> str:
    """The loop's last arguments. A study's figures hold only for the way of retrying that it recommends."""
    if measured is None:
        return "Budget(attempts=4)"
    feedback = f', feedback="{measured.feedback}"' * (measured.attempts > 1)
    return f"Budget(attempts={measured.attempts}){feedback}" + ", repair=False" * (not measured.repair)


def _to_fill(contents: Contents) -> str:
    if not (found := placeholders(contents.lean_prompt or contents.prompt)):
        return ""
    names = ", ".join(map(code_span, found[:10])) + ", …" * (len(found) > 10)
    return f"\nThe prompt holds {names}. Nothing in this folder fills in a template, so do that before you send it.\n"


def _masked(contents: Contents) -> str:
    if MASK not in (contents.lean_prompt or contents.prompt):
        return ""
    return f"\nWhere the prompt says `{MASK}`, the original has what looks like a key, which is never exported.\n"


def _needs(contents: Contents) -> str:
    if not contents.requirements:
        return "This folder needs Python 3.11 or later, and nothing else."
    install = shlex.join(["pip", "install", *contents.requirements])
    if not contents.needs_packages:
        return f"This folder needs Python 3.11 or later. {code_span(install)} adds a time limit to its searches."
    return f"This folder needs Python 3.11 or later, and {code_span(install)}."


def _evidence(contents: Contents) -> str:
    lines = [
        re.sub(r"[<\[\\`*|]", r"\\\g<0>", " ".join(line.split())) for line in (*contents.evidence, *contents.notes)
    ]
    if lean_prompt := contents.lean_prompt or contents.prompt:
        size = f"about {estimate_tokens(lean_prompt):,} tokens"
        size += f", where the original has about {estimate_tokens(contents.prompt):,}" if contents.prompt else ""
        status = "**measured**: a model was run with it and these checks"
        if not contents.measured:
            status = "**not measured**: no model was run with it and these checks, so try it before you rely on it"
        lines.insert(0, f"`lean_prompt.md` ({size}) is {status}.")
    origins = Counter(case.origin for case in contents.cases)
    if counts := [f"{origins[origin]:,} {words}" for origin, words in _CASE_ORIGINS.items() if origins[origin]]:
        lines.append(f"Test cases: {'; '.join(counts)}.")
    if contents.untested:
        names = ", ".join(map(code_span, contents.untested))
        lines.append(f"**Untested**, since no case was found that fails them: {names}. Add one to `test_checker.py`.")
    return "## Evidence\n\n" + "".join(f"- {line}\n" for line in lines)


def _checks(contents: Contents) -> str:
    specs = {spec.name: spec for spec in contents.checker.specs}
    described = {name: spec.description for name, spec in specs.items()}
    said = {rule.id: rule.statement or rule.text for rule in contents.rules}
    groups: dict[str, dict[str, None]] = {"whole": {}, "part": {}, "warn": {}, "empty": {}}
    for check in contents.checker.checks:
        ids = specs[check.name].rules if check.name in specs else ()
        for id, rule in [(id, said[id]) for id in ids if id in said] or [
            ("", check.rule or described.get(check.name) or check.name)
        ]:
            group = "whole" if id in contents.whole else "warn" if check.level == "warn" else "part"
            groups["empty" if check.name in contents.unwritten else group][rule] = None
    leads = {
        "whole": "A reply that passes, with nothing `unjudged`, obeys these rules. It may be wrong in other ways.",
        "part": "These have a check, but passing it does not show that the whole rule is kept:",
        "warn": "These only give a warning, which fails nothing:",
        "empty": "These fail nothing until you fill in their functions in `checker.py`:",
    }
    parts = [
        f"{leads[group]}\n\n" + "".join(f"- {code_span(rule)}\n" for rule in rules)
        for group, rules in groups.items()
        if rules
    ]
    if lost := [code_span(clip(said[id], 100)) for id in said if id in contents.overruled]:
        parts.append(
            "These lost a contradiction, and no check enforces them:\n\n" + "".join(f"- {each}\n" for each in lost)
        )
    checked = {*contents.overruled, *(id for spec in specs.values() for id in spec.rules)}
    if left := [
        code_span(clip(said[rule.id], 100)) for rule in contents.rules if rule.checkable and rule.id not in checked
    ]:
        more = [f"and {len(left) - 20:,} more"] * (len(left) > 20)
        parts.append(
            "Code could check these, but nothing here does:\n\n" + "".join(f"- {each}\n" for each in left[:20] + more)
        )
    whole = parts.pop(0) if groups["whole"] else "No rule is wholly checked.\n"
    return (
        f"## Rules that are checked\n\n{whole}"
        + ("\n## Rules that are not wholly checked\n\n" if parts else "")
        + "\n".join(parts)
    )
