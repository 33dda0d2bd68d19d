"""The hooks, run as Claude Code runs them: the documented JSON on standard input, and JSON or nothing in reply."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from prompt2loop import Audit, compile_checker, read_logs
from prompt2loop.export import would_block
from prompt2loop.records import Run
from tests.export.exported import contents_of, export, python, succeeds

pytestmark = pytest.mark.slow
PROMPT = "Never run `git push`.\n\nRun `tox` before you commit.\n\nDo not use emojis."
SUITE = [sys.executable, "-c", "import os, sys; sys.exit('2 failed' if os.path.exists('broken') else 0)"]


class Project:
    def __init__(self, root, test_command=(), prompt=PROMPT):
        self.root = root
        self.transcript = root / "session.jsonl"
        export(root / "checks", prompt, ["claude-code"], test_command=test_command)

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
        "permissionDecisionReason": "Not run:\n"
        "command: expected no `git push`, got `git push` (rule: Never run `git push`.)",
    }
    assert [project.bash("git push")["permissionDecision"] for _ in range(3)] == ["deny", "deny", "ask"]
    assert project.bash('echo "git push"') is None
    assert project.bash("git push")["permissionDecision"] == "deny"


@pytest.mark.parametrize(
    ("result", "ran"),
    [
        ("3 passed\nNot run:\nlint", True),
        ("Not run:\nAsk first.", False),
        ("PreToolUse:Bash hook error: Not run:\nAsk first.", False),
        ("The user doesn't want to proceed with this tool use.", False),
    ],
)
def test_a_call_that_was_stopped_does_not_count_as_made(tmp_path, result, ran):
    project = Project(tmp_path)
    project.record("assistant", use("Edit", "toolu_1", file_path="a.py", old_string="a", new_string="b"))
    project.record("assistant", use("Bash", "toolu_2", command="tox"))
    project.record("user", {"type": "tool_result", "tool_use_id": "toolu_2", "content": result})
    assert (project.bash("git commit -m x") is None) == ran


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
    assert text.startswith("/goal `pytest -q` exits 0")
    assert "after 4 tries" in text


def test_a_call_that_cannot_be_judged_goes_through_with_a_warning(tmp_path):
    project, audit = Project(tmp_path), Audit.from_text("Refund at most 500.")
    audit.add_check(name="cap", rule="Refund at most 500", each="call in calls", require='call.args["amount"] <= 500')
    audit.add_check(name="json", when='data["kind"] == 1', require="data", level="warn")
    audit.export(tmp_path / "checks", targets=["claude-code"])
    answer = project.send("PreToolUse", tool_name="refund", tool_input={"amount": "all"})
    assert answer["systemMessage"] == "Warning: Could not check this call: Refund at most 500"
    assert "permissionDecision" not in answer["hookSpecificOutput"]
    assert project.send("PreToolUse", tool_name="refund", tool_input={"amount": 5}) is None


def test_an_agent_that_plans_is_not_sent_back_to_mend_the_tests(tmp_path):
    project = Project(tmp_path, SUITE)
    (tmp_path / "broken").touch()
    project.record("assistant", use("Read", "1"), use("AskUserQuestion", "2"))
    assert project.stop("Here is why.") is None
    project.record("assistant", use("Write", "3", file_path="a.py", content="x = 1"))
    assert project.stop("Here is the plan.", permission_mode="plan") is None
    assert "2 failed" in project.stop("Done.")["reason"]


def git(folder, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


def committed(root, files, **options):
    project = Project(root, **options)
    for name, text in {".gitignore": "cache/\nsession*\ntopic/\n", **files}.items():
        (root / name).write_text(text)
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(root, *words)
    project.record("user", {"type": "text", "text": "Go on."})
    return project


def test_the_tests_run_only_after_a_change_to_code_and_where_it_was_made(tmp_path):
    project = committed(tmp_path, {"broken": "", "app.py": ""}, test_command=SUITE)
    (tmp_path / "app.py").write_text("users_own = 1")
    project.bash("git log > README.md")
    (tmp_path / "README.md").write_text("Start")
    assert project.stop("Done.") is None
    project.bash("rm app.py")
    (tmp_path / "app.py").unlink()
    assert "2 failed" in project.stop("Done.")["reason"]
    git(tmp_path, "worktree", "add", "topic")
    (tmp_path / "topic" / "broken").unlink()
    assert project.stop("Done.", cwd=str(tmp_path / "topic" / "checks")) is None


@pytest.mark.parametrize(
    ("prompt", "is_run"),
    [
        ("Always run `just test`.", True),
        ("Run `just test` when you are done.", True),
        ("After any change, run `just test`.", True),
        ("If you changed `parser/`, rebuild it. Then run `just test`.", False),
        ("## When releasing\n\n- Run `just test`.", False),
        ("- Run `just test`.\n- Ask the user before running the whole suite.", False),
        ("Run `just test` before you commit.", False),
    ],
)
def test_only_a_command_that_is_always_asked_for_is_run(prompt, is_run):
    assert contents_of(prompt).command == ["just", "test"] * is_run


def test_a_skipped_test_is_noticed_whatever_wrote_it(tmp_path):
    old = "@pytest.mark.skip\ndef test_old(): ...\n"
    project = committed(tmp_path, {"test_app.py": old}, prompt="Never skip or delete tests to make them pass.")

    def write(content):
        return project.send(
            "PreToolUse", tool_name="Write", tool_input={"file_path": "test_app.py", "content": content}
        )

    assert write(old + "def test_new(): ...\n") is None
    assert "skips tests" in write(old + old)["hookSpecificOutput"]["permissionDecisionReason"]
    project.record("assistant", use("Bash", "1", command="echo 'addopts = --deselect test_app.py' > pytest.ini"))
    (tmp_path / "pytest.ini").write_text("addopts = --deselect test_app.py")
    assert "deselects tests" in project.stop("Done.")["reason"]


def test_a_subagents_steps_count_for_it_and_for_its_parent(tmp_path):
    project = Project(tmp_path)
    main, commit = project.transcript, {"tool_name": "Bash", "tool_input": {"command": "git commit -m a"}}
    project.record("user", {"type": "text", "text": "Ship it."})
    project.transcript = tmp_path / "session" / "subagents" / "agent-a1.jsonl"
    project.transcript.parent.mkdir(parents=True)
    project.record("assistant", use("Bash", "1", command="tox"))
    project.transcript = main
    assert project.send("PreToolUse", **commit, agent_id="a1") is None
    assert project.send("PreToolUse", **commit, agent_id="a2")
    with main.open("a") as file:
        file.write(json.dumps({"toolUseResult": {"agentId": "a1"}}) + "\n")
    assert project.send("PreToolUse", **commit) is None


def test_the_preview_reads_a_transcript_once():
    audit = Audit.from_text("Be brief.")
    audit.add_check(name="known", each="call in calls", require='not seen(id=call.args["id"])')
    steps = [
        message
        for id in (*range(200), 7)
        for message in (
            {"role": "assistant", "tool_calls": [{"function": {"name": "get", "arguments": {"id": id}}}]},
            {"role": "tool", "content": json.dumps({"id": id})},
        )
    ]
    checker, read = audit.checker, []
    parse = checker.module.called_tool
    checker.module.called_tool = lambda call: read.append(call) or parse(call)
    assert len(would_block(checker, [Run("", "", messages=tuple(steps))])) == 1
    assert len(read) < 3 * 201
