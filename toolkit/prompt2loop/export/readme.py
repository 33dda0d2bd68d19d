"""The export's README: what is checked, on what evidence, and the lines to paste."""

import re
import shlex
from collections.abc import Collection, Iterable

from prompt2loop.export.contents import Contents, Target
from prompt2loop.export.filling import code_span
from prompt2loop.logs import placeholders
from prompt2loop.masking import MASK
from prompt2loop.tokens import estimate_tokens

_FILES = {
    "checker.py": "The checks, each beside the rule that it enforces. Edit it freely.",
    "test_checker.py": "The checker's tests. Run them with `pytest`.",
    "loop.py": "A bounded loop: call the model, repair, check, feed back, stop.",
    "lean_prompt.md": "The prompt to send with the loop.",
    "schema.json": "The JSON Schema that `checker.py` enforces, for a provider's structured output.",
    "decisions.toml": "What was decided about each rule. An audit can load it again.",
}
_USE = """## Use it

From this folder, or with it on the import path:

```python
from pathlib import Path

from checker import check
from loop import Budget, run_loop


def answer(model, question):
    \"\"\"`model` takes a list of chat messages and returns the reply's text. Raises LoopFailed past the budget.\"\"\"
    prompt = Path("lean_prompt.md").read_text(encoding="utf-8")
    return run_loop(model, prompt, question, check, Budget(attempts=4)).output
```

`check(reply, input=question)` alone gives a verdict with `passed` and `feedback`. From a shell,
`python checker.py [--input FILE] < reply.txt` exits 0, or prints the feedback and exits 1.
"""


def write_readme(contents: Contents, files: Collection[str], targets: Iterable[Target]) -> str:
    table = "".join(f"| `{name}` | {purpose} |\n" for name, purpose in _FILES.items() if name in files)
    sections = [
        f"# Checks for a prompt\n\n{_needs(contents)}\n\n| File | Holds |\n| --- | --- |\n{table}",
        _USE + _to_fill(contents) + _masked(contents),
        _evidence(contents),
        _checks(contents),
        *(f"## {target.title}\n\n{target.instructions(contents)}" for target in targets),
    ]
    return "\n".join(sections)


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
    return f"This folder needs Python 3.11 or later, and {code_span(install)}."


def _evidence(contents: Contents) -> str:
    lines = [re.sub(r"[<\[\\`*|]", r"\\\g<0>", " ".join(line.split())) for line in contents.evidence]
    if lean_prompt := contents.lean_prompt or contents.prompt:
        size = f"about {estimate_tokens(lean_prompt):,} tokens"
        size += f", where the original has about {estimate_tokens(contents.prompt):,}" if contents.prompt else ""
        status = "**measured**: a model was run with it and these checks"
        if not contents.measured:
            status = "**not measured**: no model was run with it and these checks, so try it before you rely on it"
        lines.insert(0, f"`lean_prompt.md` ({size}) is {status}.")
    failing = sum(bool(example.breaks) for example in contents.examples)
    if contents.examples:
        lines.append(
            f"The tests hold logged outputs: {len(contents.examples) - failing} that pass and {failing} that fail."
        )
    else:
        lines.append("The tests hold no logged outputs, so they show only that the checker runs.")
    return "## Evidence\n\n" + "".join(f"- {line}\n" for line in lines)


def _checks(contents: Contents) -> str:
    def listed(*, written: bool) -> str:
        checks = (check for check in contents.checker.checks if (check.name not in contents.unwritten) == written)
        return "".join(f"- {code_span(rule)}\n" for rule in dict.fromkeys(check.rule for check in checks))

    text = "## Rules that are checked\n\nA reply that passes obeys these checks. It may still be wrong.\n\n"
    text += listed(written=True) or "No rule has a check yet.\n"
    if empty := listed(written=False):
        text += f"\nThese fail nothing until you fill in their functions in `checker.py`:\n\n{empty}"
    return text
