"""Hooks for Claude Code, Codex and Cursor: for each, one script and the settings that call it."""

import json
import shlex
from collections.abc import Callable
from typing import Any

from prompt2loop.bundling import bundle, script_header
from prompt2loop.checks.literals import Call, Code, write_literal
from prompt2loop.checks.reading.calls import called_tool
from prompt2loop.export.blocks import is_blocked, would_block
from prompt2loop.export.cases import CheckCase
from prompt2loop.export.contents import Contents, Target
from prompt2loop.export.demands import rule_against_skipping
from prompt2loop.export.filling import code_span, template
from prompt2loop.export.hooks.changes import note_start
from prompt2loop.export.hooks.claude import serve_claude_code
from prompt2loop.export.hooks.codex import serve_codex
from prompt2loop.export.hooks.cursor import serve_cursor
from prompt2loop.export.hooks.judging import Event, Hooks, tool_turn
from prompt2loop.export.hooks.skipping import skipped_by_call, skipped_in_files
from prompt2loop.export.hooks.testing import TEST_SECONDS, failed_tests

_TIMEOUTS = {"PreToolUse": 30, "Stop": TEST_SECONDS + 30}
_CURSOR_RECORDS = ("beforeSubmitPrompt", "postToolUse", "postToolUseFailure", "afterAgentResponse", "sessionEnd")
# Python exits 2 when its script is missing, which each agent takes for "block". 1 reports the error and goes on.
_NEVER_2 = " || exit 1"


def _script(contents: Contents, title: str, serve: Callable[[Hooks], None]) -> str:
    needs: list[Any] = [serve]
    before_call, before_stop, constants = [], [], ""
    if rule_against_skipping(contents.rules):
        needs += [skipped_by_call, skipped_in_files]
        before_call.append(Code("skipped_by_call"))
        before_stop.append(Code("skipped_in_files"))
    if contents.command:
        needs.append(failed_tests)
        before_stop.append(Code("lambda session: failed_tests(TEST_COMMAND, session)"))
        constants = write_literal(contents.command, before="TEST_COMMAND: list[str] = ") + "\n\n"
    if before_stop:
        needs.append(note_start)
        before_call.insert(0, Code("note_start"))
    library = bundle(needs, imports="import gc")
    guards = {"before_call": before_call, "before_stop": before_stop} if before_stop else {}
    hooks = write_literal(Call("Hooks", (Code("check"),), guards), indent=4, before="hooks = ")
    return (
        f"{script_header(contents.requirements) if contents.needs_packages else ''}"
        f'"""The checker as {title} hooks. The event comes as JSON on standard input."""\n\n'
        f"{library.imports}\nfrom checker import check\n\n{constants}{library.body}\n\n"
        f'if __name__ == "__main__":\n    gc.disable()  # it would only slow the reading of a long transcript\n'
        f"{hooks}\n    {serve.__name__}(hooks)\n"
    )


def _hook_files(contents: Contents, name: str, title: str, serve: Callable[[Hooks], None]) -> dict[str, str]:
    events = _events(contents, "preToolUse", "stop") if name == "cursor" else _events(contents, "PreToolUse", "Stop")
    tests = template("hook_tests.py", SCRIPT=f"{name}_hooks.py", **events)
    return {f"{name}_hooks.py": _script(contents, title, serve), f"test_{name}_hooks.py": tests}


def _events(contents: Contents, before_call: str, at_stop: str) -> dict[str, Any]:
    """A plain call, and a breach for each hook that can see one without a transcript."""

    def event_of(case: CheckCase) -> Event:
        if not (calls := case.messages[-1].get("tool_calls")):
            return {"hook_event_name": at_stop, "status": "completed", "last_assistant_message": case.output}
        call = called_tool(calls[0])
        return {"hook_event_name": before_call, "tool_name": call.name, "tool_input": call.args}

    plain = CheckCase("", False, tool_turn("Read", {"file_path": "README.md"}), [], "made")
    alone = [case._replace(input=[]) for case in contents.breaches]
    breaches = (event_of(case) for case in alone if _is_one_event(case) and is_blocked(contents.checker, case))
    blocked = {event["hook_event_name"]: event for event in breaches}
    allowed = [] if would_block(contents.checker, [plain.run]) else [event_of(plain)]
    return {"OPENING": event_of(plain), "ALLOWED": allowed, "BLOCKED": list(blocked.values())}


def _is_one_event(case: CheckCase) -> bool:
    return len(case.output.get("tool_calls", ())) == 1 if isinstance(case.output, dict) else bool(case.output)


def _runner(contents: Contents, python: str = "python3") -> str:
    return "uv run --quiet --script" if contents.needs_packages else python


def _settings(**commands: str) -> str:
    hooks = {
        name: [{"hooks": [{"type": "command", **commands, "timeout": limit}]}] for name, limit in _TIMEOUTS.items()
    }
    return json.dumps({"hooks": hooks}, indent=2) + "\n"


def _claude_files(contents: Contents) -> dict[str, str]:
    test = "your answer, saved to a file, passes `python checks/checker.py < THAT_FILE`"
    test = f"{code_span(shlex.join(contents.command))} exits 0" if contents.command else test
    command = f'{_runner(contents)} "${{CLAUDE_PROJECT_DIR}}/checks/claude_hooks.py"{_NEVER_2}'
    files = _hook_files(contents, "claude", "Claude Code", serve_claude_code)
    files["claude_settings.json"] = _settings(command=command)
    if contents.command or contents.judges_text:
        files["claude_loop.txt"] = (
            f"/goal {test}, as its output in this conversation shows, and neither the checks nor the "
            "tests were changed to get there. Or stop after 4 tries, and say what still fails.\n"
        )
    return files


def _codex_files(contents: Contents) -> dict[str, str]:
    """Codex starts a hook in the session's folder. The line for Windows holds nothing that cmd would expand."""
    root, script = "git rev-parse --show-toplevel", "checks/codex_hooks.py"
    settings = _settings(
        command=f'{_runner(contents)} "$({root})/{script}"{_NEVER_2}',
        commandWindows=f'powershell -NoProfile -Command "{_runner(contents, "python")} (Join-Path ({root}) {script})"',
    )
    return {**_hook_files(contents, "codex", "Codex", serve_codex), "codex_hooks.json": settings}


def _cursor_files(contents: Contents) -> dict[str, str]:
    command = f"{_runner(contents)} checks/cursor_hooks.py{_NEVER_2}"
    limits = {"preToolUse": _TIMEOUTS["PreToolUse"], "stop": _TIMEOUTS["Stop"]} | dict.fromkeys(_CURSOR_RECORDS, 30)
    hooks = {name: [{"command": command, "timeout": limit}] for name, limit in limits.items()}
    return {
        **_hook_files(contents, "cursor", "Cursor", serve_cursor),
        "cursor_hooks.json": json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n",
    }


def _instructions(settings: str, place: str, *points: str, goal: str = "") -> Callable[[Contents], str]:
    def instructions(contents: Contents) -> str:
        tests = f"After a change to code it also runs {code_span(shlex.join(contents.command))}."
        listed = ["A tool call that breaks a rule is denied. A check that warns, or cannot judge, only says so."]
        if contents.command or contents.judges_text:
            listed.append(
                "A final message that breaks a rule sends the agent back, 3 times at most. "
                + (tests if contents.command else "No test command is run.")
            )
            listed += [goal] * bool(goal)
        if rule := rule_against_skipping(contents.rules):
            listed.append(f"A new skip mark, or configuration that deselects tests, is refused: {code_span(rule.text)}")
        if contents.unseen_by_hooks:
            listed.append(
                "A hook sees one call at a time, without the text beside it. So it cannot enforce these, and "
                f"`lean_prompt.md` keeps their rules: {', '.join(map(code_span, sorted(contents.unseen_by_hooks)))}."
            )
        return f"Merge `{settings}` into `{place}`. It expects this folder at `checks/` in the project.\n\n" + "".join(
            f"- {point}\n" for point in (*listed, *points)
        )

    return instructions


CLAUDE_CODE = Target(
    "Claude Code",
    _claude_files,
    _instructions(
        "claude_settings.json",
        ".claude/settings.json",
        "After 3 denials in a row, you are asked instead.",
        "On Windows, write `python` for `python3`. Without Git Bash, keep only the program in `command`, and list "
        "its arguments in `args`.",
        goal="`claude_loop.txt` is a bounded `/goal` to paste. It judges the final answer, and the hooks the calls.",
    ),
)
CODEX = Target(
    "Codex",
    _codex_files,
    _instructions("codex_hooks.json", ".codex/hooks.json", "Codex runs a hook only once you trust it, with `/hooks`."),
)
CURSOR = Target(
    "Cursor",
    _cursor_files,
    _instructions(
        "cursor_hooks.json",
        ".cursor/hooks.json",
        "The hooks keep a copy of the conversation in `~/.cache/checker-hooks/` until it ends.",
        "On Windows, write `python` for `python3`, and remove `|| exit 1`.",
    ),
)
