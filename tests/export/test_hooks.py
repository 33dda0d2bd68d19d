"""The hooks, run as Claude Code runs them: the documented JSON on standard input, and JSON or nothing in reply."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from prompt2loop import compile_checker, read_logs
from prompt2loop.export import would_block
from tests.export.exported import export, python, succeeds

PROMPT = "Never run `git push`.\n\nRun `tox` before you commit.\n\nDo not use emojis."
SUITE = [sys.executable, "-c", "import os, sys; sys.exit('2 failed' if os.path.exists('broken') else 0)"]


class Project:
    def __init__(self, root, test_command=()):
        self.root = root
        self.transcript = root / "session.jsonl"
        export(root / "checks", PROMPT, ["claude-code"], test_command=test_command)

    def record(self, role, *blocks):
        line = {"type": role, "sessionId": "s", "message": {"role": role, "content": list(blocks)}}
        with self.transcript.open("a") as file:
            file.write(json.dumps(line) + "\n")

    def event(self, name, **fields):
        common = {"session_id": "s", "transcript_path": str(self.transcript), "cwd": str(self.root)}
        return json.dumps({**common, "permission_mode": "default", "hook_event_name": name, **fields})

    def send(self, name, cache="cache", **fields):
        variables = {"XDG_CACHE_HOME": self.root / cache, "CLAUDE_PROJECT_DIR": self.root}
        printed = succeeds(python(self.root, "checks/claude_hooks.py", input=self.event(name, **fields), **variables))
        return json.loads(printed) if printed else None

    def bash(self, command, id="toolu_0"):
        answer = self.send("PreToolUse", tool_name="Bash", tool_input={"command": command}, tool_use_id=id)
        return answer and answer["hookSpecificOutput"]

    def stop(self, message, active=False, **more):
        return self.send("Stop", last_assistant_message=message, stop_hook_active=active, **more)


def use(name, id, **arguments):
    return {"type": "tool_use", "id": id, "name": name, "input": arguments}


def test_a_banned_call_is_denied_until_the_user_is_asked(tmp_path):
    project = Project(tmp_path)
    assert project.bash("git push") == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": "command: expected no `git push`, got `git push` (rule: Never run `git push`.)",
    }
    assert [project.bash("git push")["permissionDecision"] for _ in range(3)] == ["deny", "deny", "ask"]
    assert project.bash('echo "git push"') is None
    assert project.bash("git push")["permissionDecision"] == "deny"


def test_a_check_of_text_denies_no_tool_call(tmp_path):
    project = Project(tmp_path)
    checker = tmp_path / "checks" / "checker.py"
    signed = 'Check("signed", "Sign.", lambda reply: None if "Ada" in reply.text else "unsigned")'
    checker.write_text(f"{checker.read_text()}\nCHECKS.append({signed})\n")
    assert project.bash("ls") is None
    assert project.stop("Done.")["reason"] == "unsigned (rule: Sign.)"


def test_stop_sends_the_agent_back_three_times_at_most(tmp_path):
    project = Project(tmp_path)
    answers = [project.stop("Done 🎉", active=number > 0) for number in range(4)]
    assert [answer.get("decision") for answer in answers] == ["block", "block", "block", None]
    assert "emoji" in answers[0]["reason"]
    assert "still fail" in answers[3]["systemMessage"]
    assert project.stop("Done.") is None


def test_stop_is_bounded_with_nowhere_to_count(tmp_path):
    project = Project(tmp_path)
    (tmp_path / "file").touch()
    assert project.stop("🎉", cache="file")["decision"] == "block"
    assert "decision" not in project.stop("🎉", active=True, cache="file")


def test_the_test_command_holds_an_agent_that_has_edited(tmp_path):
    project = Project(tmp_path, SUITE)
    (tmp_path / "broken").touch()
    project.record("assistant", use("Read", "toolu_1", file_path="a.py"))
    assert project.stop("It reads a file.") is None
    project.record("assistant", use("Write", "toolu_2", file_path="a.py", content="x = 1"))
    assert project.stop("Done.")["reason"].endswith("failed:\n2 failed")
    (tmp_path / "broken").unlink()
    assert project.stop("Done.", active=True) is None


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_tests_that_hang_are_ended_with_their_children(tmp_path):
    project = Project(tmp_path, ["sh", "-c", "sleep 600 & echo $!; wait"])
    hooks = tmp_path / "checks" / "claude_hooks.py"
    hooks.write_text(hooks.read_text().replace("TEST_SECONDS = 300", "TEST_SECONDS = 2"))
    reason = project.stop("Done.")["reason"]
    child = int(reason.rpartition("\n")[2])
    assert "did not finish" in reason
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_the_settings_command_runs_and_a_missing_script_blocks_nothing(tmp_path):
    project = Project(tmp_path / "my project")
    settings = json.loads((project.root / "checks" / "claude_settings.json").read_text())
    (hook,) = settings["hooks"]["PreToolUse"][0]["hooks"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(root):
        event = project.event("PreToolUse", tool_name="Bash", tool_input={"command": "git push"})
        variables = {"PATH": path, "CLAUDE_PROJECT_DIR": str(root), "XDG_CACHE_HOME": str(tmp_path)}
        return subprocess.run(["sh", "-c", hook["command"]], input=event, env=variables, capture_output=True, text=True)

    assert '"deny"' in run(project.root).stdout
    assert run(tmp_path / "elsewhere").returncode == 1
    assert not (project.root / ".claude").exists()


def test_the_preview_is_what_the_hooks_do(tmp_path):
    project = Project(tmp_path)
    project.record("user", {"type": "text", "text": "Ship it."})
    denied = []
    for number, command in enumerate(["git commit -m a", "tox", "git commit -m b", "git push"]):
        id = f"toolu_{number}"
        project.record("assistant", {"type": "text", "text": "Next 🚀"}, use("Bash", id, command=command))
        denied += [command] if project.bash(command, id) else []
        project.record("user", {"type": "tool_result", "tool_use_id": id, "content": "ok"})
    project.record("assistant", {"type": "text", "text": "Shipped 🎉"})
    assert denied == ["git commit -m a", "git push"]
    assert project.send("Stop", stop_hook_active=False)["decision"] == "block"

    blocked = would_block(compile_checker(PROMPT), read_logs(project.transcript))
    assert [(each.hook, each.action) for each in blocked] == [
        *(("PreToolUse", f"Bash {json.dumps({'command': command})}") for command in denied),
        ("Stop", "Shipped 🎉"),
    ]


def test_the_loop_command_is_bounded_and_uses_the_prompts_command(tmp_path):
    export(tmp_path, "Run `pytest -q` before you finish.", ["claude-code"])
    text = (tmp_path / "claude_loop.txt").read_text()
    assert text.startswith("/loop Run `pytest -q`.")
    assert "after 4 tries" in text


def test_an_agent_that_plans_is_not_sent_back_to_mend_the_tests(tmp_path):
    project = Project(tmp_path, SUITE)
    (tmp_path / "broken").touch()
    project.record("assistant", use("Read", "1"), use("AskUserQuestion", "2"))
    assert project.stop("Here is why.") is None
    project.record("assistant", use("Bash", "3", command="ls"))
    assert project.stop("Here is the plan.", permission_mode="plan") is None
    assert "2 failed" in project.stop("Done.")["reason"]
