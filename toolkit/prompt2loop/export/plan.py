"""The text of every file of an export. The same contents always give the same text."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from prompt2loop.bundling import bundle
from prompt2loop.checks.literals import Call, Code, write_literal
from prompt2loop.checks.reading.calls import called_tool
from prompt2loop.export.contents import Contents
from prompt2loop.export.filling import template
from prompt2loop.export.readme import write_readme
from prompt2loop.export.targets import TARGETS
from prompt2loop.loop import Budget, LoopFailed
from prompt2loop.loop.standalone import run_loop
from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.records import InputError

_LOOP_DOCSTRING = '''"""Call a model until its reply passes a checker, within a budget. See run_loop, at the end.

    result = run_loop(model, prompt, input, check, Budget(attempts=4))  # result.output, or raises LoopFailed

`model` is any function from a list of chat messages to the reply: its text, or a message with `tool_calls`.
"""

# Errors of any kind are carried from the model's thread to the caller's.
# ruff: noqa: BLE001
'''
_CALL = """def call(name: str, arguments: Any) -> dict[str, Any]:
    return {"role": "assistant", "tool_calls": [{"function": {"name": name, "arguments": arguments}}]}
"""


def plan_export(contents: Contents, targets: Iterable[str] | str = ()) -> dict[str, str]:
    """File names and their text, for the checker, its companions and each of `targets`."""
    chosen = [TARGETS[name] for name in target_names(targets)]
    secrets = environment_secrets()
    if mask_secrets(contents.checker.source, secrets) != contents.checker.source:
        raise InputError("The checker holds what looks like an API key. Remove it from the source, then export again.")
    files = {"checker.py": contents.checker.source, "test_checker.py": _tests(contents), "loop.py": _loop()}
    files["lean_prompt.md"] = contents.lean_prompt or contents.prompt
    if contents.checker.schema:
        files["schema.json"] = json.dumps(contents.checker.schema, indent=2, ensure_ascii=False) + "\n"
    if contents.checks:
        files["checks.toml"] = contents.checks
    if contents.decisions:
        files["decisions.toml"] = contents.decisions
    for target in chosen:
        files |= target.files(contents)
    files["README.md"] = write_readme(contents, files, chosen)
    # Half of a surrogate pair, which a log cut short may hold, cannot be written as UTF-8.
    return {
        name: mask_secrets(text, secrets).encode(errors="backslashreplace").decode() for name, text in files.items()
    }


def target_names(names: Iterable[str] | str) -> list[str]:
    wanted = {name.strip().lower().replace("_", "-") for name in ([names] if isinstance(names, str) else names)}
    if unknown := sorted(wanted - set(TARGETS)):
        raise InputError(f"There is no export target {unknown[0]!r}. Choose from: {', '.join(TARGETS)}.")
    return [name for name in TARGETS if name in wanted]


def _tests(contents: Contents) -> str:
    cases, levels = [], {check.name: check.level for check in contents.checker.checks}
    for case in contents.cases:
        keywords = {"input": _shortened(case.input), "warns" if levels[case.check] == "warn" else "fails": case.fails}
        cases.append(Call("Case", (case.check, _shortened(case.output)), {k: v for k, v in keywords.items() if v}))
    text = template("checker_tests.py", CASES=cases)
    return text.replace("\nCASES:", f"\n{_CALL}\n\nCASES:", 1) if re.search(r"[ \[=]call\(", text) else text


def _shortened(output: Any) -> Any:
    """A made reply of 500 words reads better as `"word " * 500`, and a bare tool call as `call(name, arguments)`."""
    match output:
        case [{"role": "user", "content": str(text)}]:
            return _shortened(text)
        case list():
            return list(map(_shortened, output))
        case {"tool_calls": [only], **rest} if not (rest.get("content") or only.get("id")):
            return Call("call", (called_tool(only).name, called_tool(only).args))
    repeated = re.fullmatch(r"(?s)(.{1,20}?)\1{7,}", output) if isinstance(output, str) else None
    return Code(f"{write_literal(repeated[1])} * {len(output) // len(repeated[1])}") if repeated else output


@cache
def _loop() -> str:
    library = bundle([run_loop, Budget, LoopFailed])
    gap = "\n\n" if library.body.startswith(("def ", "class ", "@")) else "\n"
    return f"{_LOOP_DOCSTRING}\n{library.imports}{gap}{library.body}"
