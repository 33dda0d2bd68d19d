"""The checker as Claude Code hooks. PreToolUse judges each tool call; Stop judges the final message and the tests.

The event comes as JSON on standard input. On a pass nothing is printed: "allow" would skip the permission prompt.
"""

import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from checker import check

TEST_COMMAND: list[str] = []
TEST_SECONDS = 300
MOST_BLOCKS = 3  # in a row, so that a check that is wrong cannot hold the agent for ever
READING_TOOLS = {"Read", "Grep", "Glob", "LS", "NotebookRead", "WebFetch", "WebSearch", "ToolSearch"}
PLANNING_TOOLS = {
    "AskUserQuestion",
    "EnterPlanMode",
    "ExitPlanMode",
    "TodoWrite",
    "TaskCreate",
    "TaskUpdate",
    "TaskList",
}

Message = dict[str, Any]


def pre_tool_use(event: dict[str, Any]) -> dict[str, Any] | None:
    problems = broken_rules(tool_turn(event["tool_name"], event["tool_input"]), transcript(event))
    blocks = count_block(event, blocked=bool(problems))
    if not problems:
        return None
    # Letting a banned call through would defeat the rule, so at the limit the user decides.
    decision = "deny" if blocks <= MOST_BLOCKS else "ask"
    answer = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": problems}
    return {"hookSpecificOutput": answer}


def stop(event: dict[str, Any]) -> dict[str, Any] | None:
    history = transcript(event)
    written = (
        history.pop()["content"] if history and history[-1]["role"] == "assistant" and history[-1]["content"] else ""
    )
    message = event.get("last_assistant_message") or written
    problems = [broken_rules(message, history) if message else "", failed_tests(event, history)]
    reason = "\n\n".join(filter(None, problems))
    blocks = count_block(event, blocked=bool(reason))
    if not reason:
        return None
    if blocks <= MOST_BLOCKS:
        return {"decision": "block", "reason": reason}
    count_block(event, blocked=False)
    return {"systemMessage": f"The agent has stopped, although its checks still fail:\n{reason}"}


def broken_rules(output: str | Message, history: list[Message]) -> str:
    violations = check(output, history).violations
    # A tool call comes without text, so what would be said of any empty reply is not the call's fault.
    seen = (
        {each.message for each in check("", history).violations} if violations and isinstance(output, dict) else set()
    )
    lines = []
    for violation in violations:
        if violation.message not in seen:
            seen.add(violation.message)
            lines.append(f"{violation.message} (rule: {violation.rule})")
    return "\n".join(lines)


def failed_tests(event: dict[str, Any], history: list[Message]) -> str:
    """The end of the test command's output if it fails. An agent that only reads or plans is not held to it."""
    tools = {call["function"]["name"] for message in history for call in message.get("tool_calls", ())}
    has_changed_nothing = history and tools <= READING_TOOLS | PLANNING_TOOLS
    if not TEST_COMMAND or has_changed_nothing or event.get("permission_mode") == "plan":
        return ""
    folder = os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd")
    with tempfile.TemporaryFile() as log:  # not a pipe, which a server left running by the tests would hold open
        try:
            process = subprocess.Popen(
                TEST_COMMAND, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        except OSError as error:
            sys.exit(f"Cannot run {TEST_COMMAND[0]}: {error.strerror}. Correct TEST_COMMAND in {__file__}.")
        try:
            outcome = "failed" if process.wait(TEST_SECONDS) else ""
        except subprocess.TimeoutExpired:
            end_process_tree(process)
            outcome = f"did not finish in {TEST_SECONDS} seconds"
        log.seek(max(0, log.seek(0, os.SEEK_END) - 2000))
        return outcome and f"`{' '.join(TEST_COMMAND)}` {outcome}:\n{log.read().decode(errors='replace').strip()}"


def end_process_tree(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def count_block(event: dict[str, Any], *, blocked: bool) -> int:
    """Return how many times in a row this hook has now blocked in this session."""
    key = hashlib.sha256(f"{event.get('session_id')} {event['hook_event_name']} {__file__}".encode()).hexdigest()
    try:
        counter = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "checker-hooks" / key[:32]
        if not blocked:
            counter.unlink(missing_ok=True)
            return 0
        counter.parent.mkdir(parents=True, exist_ok=True)
        with counter.open("ab") as tally:
            tally.write(b".")
        return counter.stat().st_size
    except (OSError, RuntimeError):  # with nowhere to count, Claude Code's own flag allows one block
        return MOST_BLOCKS + 1 if event.get("stop_hook_active") else 1


def tool_turn(name: str, arguments: Any) -> Message:
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "content": "", "tool_calls": [{"type": "function", "function": function}]}


def transcript(event: dict[str, Any]) -> list[Message]:
    """The session before this event, as chat messages. Empty if it cannot be read."""
    try:
        lines = Path(event.get("transcript_path") or "").expanduser().read_bytes().splitlines()
    except OSError:
        return []
    messages = []
    for role, block in (each for line in lines for each in content_blocks(line)):
        if block.get("type") == "tool_use":
            if "tool_use_id" in event and block.get("id") == event["tool_use_id"]:
                break
            messages.append(tool_turn(block.get("name", ""), block.get("input")))
        elif block.get("type") == "tool_result":
            messages.append({"role": "tool", "content": block.get("content") or ""})
        elif block.get("type") == "text":
            messages.append({"role": role, "content": block.get("text", "")})
    return messages


def content_blocks(line: bytes) -> list[tuple[str, dict[str, Any]]]:
    try:
        message = json.loads(line)["message"]
        role, content = message["role"], message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        return [(role, block) for block in blocks if isinstance(block, dict)]
    except (ValueError, KeyError, TypeError):  # bookkeeping, or a line that is still being written
        return []


def main() -> None:
    event = json.loads(sys.stdin.buffer.read())
    hook = {"PreToolUse": pre_tool_use, "Stop": stop}.get(event.get("hook_event_name"))
    if hook and (answer := hook(event)):
        print(json.dumps(answer))


if __name__ == "__main__":
    main()
