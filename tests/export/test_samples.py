"""Each sample's export, judged as a team would judge it: in a Python without prompt2loop."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import prompt2loop as p2l
from prompt2loop.export import TARGETS
from prompt2loop.logs import turns
from prompt2loop.samples import SAMPLES
from tests.export.exported import load, python, succeeds

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
OUR_RULES = ["--config", ROOT / "pyproject.toml", "--config", "src=['.']", "--extend-select", "BLE001,ASYNC251"]
VERDICTS = """
import json, sys
from checker import check
print(json.dumps([check(output, given).feedback for output, given in json.load(sys.stdin)]))
"""


@pytest.fixture(scope="module", params=SAMPLES)
def exported(request, tmp_path_factory):
    audit, folder = p2l.sample(request.param, db=":memory:"), tmp_path_factory.mktemp(request.param)
    audit.export(folder, targets=TARGETS, test_command="tox")
    return request.param, audit, folder


def test_it_passes_its_own_tests(exported):
    _, _, folder = exported
    assert "ModuleNotFoundError" in python(folder, "-c", "import prompt2loop.records").stderr
    assert "Untested" not in (folder / "README.md").read_text(encoding="utf-8")
    assert load(folder / "checker.py").CHECKS and load(folder / "loop.py").run_loop
    succeeds(python(folder, "-m", "pytest", "-q"))


@pytest.mark.parametrize("rules", [["--isolated"], OUR_RULES], ids=["default rules", "our rules"])
def test_it_passes_ruff(exported, rules):
    command = [sys.executable, "-m", "ruff", "check", "--no-cache", *rules]
    succeeds(subprocess.run(command, cwd=exported[2], capture_output=True, text=True))


def test_it_is_formatted(exported):
    command = [sys.executable, "-m", "ruff", "format", "--no-cache", "--diff", "--line-length=120", "--exclude", "*.md"]
    succeeds(subprocess.run(command, cwd=exported[2], capture_output=True, text=True))


def test_it_passes_mypy(exported, tmp_path_factory):
    _, _, folder = exported
    # The validators are the same for every sample, and are checked where their libraries are.
    files = [path.name for path in folder.glob("*.py") if not path.name.endswith("_validator.py")]
    cache = tmp_path_factory.getbasetemp() / "mypy-cache"
    succeeds(python(folder, "-m", "mypy", "--strict", "--cache-dir", cache, *files))


def test_it_gives_the_notebooks_verdict_on_every_logged_output(exported):
    name, audit, folder = exported
    sample = ROOT / "sample_prompts" / name
    logs = p2l.read_logs([path for path in (*sample.glob("[cr]*s.jsonl"), sample / "transcripts") if path.exists()])
    logged = [(output, given[:]) for run in logs for output, given in turns(run)]
    feedback = json.loads(succeeds(python(folder, "-c", VERDICTS, input=json.dumps(logged))))
    assert feedback == [audit.checker(output, given).feedback for output, given in logged]
    assert any(feedback)
    assert (folder / "checker.py").read_text(encoding="utf-8") == audit.checker.source


def test_another_process_exports_the_same_bytes(exported, tmp_path):
    name, _, folder = exported
    script = f"import prompt2loop as p2l; audit = p2l.sample({name!r}, db=':memory:')"
    script += f"; audit.export('.', targets={list(TARGETS)}, test_command='tox')"
    succeeds(subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True))
    written = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert written == {name: (folder / name).read_bytes() for name in written}


def test_an_audit_loads_the_exported_decisions(exported):
    name, audit, folder = exported
    fresh = p2l.Audit(ROOT / "sample_prompts" / name / "prompt.md", db=":memory:")
    fresh.load_decisions(folder / "decisions.toml")
    assert winners(fresh) == winners(audit)


def test_an_audit_loads_the_exported_checks(exported):
    name, audit, folder = exported
    fresh = p2l.Audit(ROOT / "sample_prompts" / name / "prompt.md", db=":memory:")
    fresh.load_decisions(folder / "decisions.toml")
    loaded = fresh.load_checks(folder / "checks.toml")
    assert [check.spec for check in loaded if check.enabled] == list(audit.checker.specs)


REFUNDS = """
def turn(name, amount=0):
    return {"tool_calls": [{"id": "1", "name": name, "input": {"order_id": "A", "amount": amount}}]}

def answered(said, result):
    return [{"role": "assistant", **said}, {"role": "tool", "tool_call_id": "1", "content": result}]

history = [{"role": "user", "content": "Refund A."}, *answered(turn("get_order"), '{"paid": 100, "final_sale": false}')]
replies, sent = iter([turn("refund", 400), turn("refund", 60), turn("refund", "$9")]), []
model = lambda messages: sent.append(messages) or next(replies)
print(next_turn(model, history)[1][0]["input"]["amount"], sent[1][-1]["role"], sent[1][-1]["content"])
next_turn(model, history)
"""


def test_the_readmes_lines_send_a_breaking_call_back_and_return_none_that_is_unjudged(tmp_path):
    p2l.sample("support-agent", db=":memory:").export(tmp_path)
    example = (tmp_path / "README.md").read_text(encoding="utf-8").split("```python\n")[1].split("```")[0]
    done = python(tmp_path, "-c", example + REFUNDS)
    assert done.stdout == "60 tool Not run:\nThe customer paid 100, so refund no more than that in all.\n"
    assert "A check could not judge these calls" in done.stderr


def test_with_hooks_the_lean_prompt_keeps_the_rules_that_no_hook_can_enforce(tmp_path):
    audit = p2l.sample("support-agent", db=":memory:")
    alone, hooked = ({f.name: f.text for f in audit.preview_export(tmp_path, targets=t)} for t in ([], ["Claude_Code"]))
    for rule in ("Make one tool call at a time.", "Do not write to the customer in the same turn"):
        assert rule not in alone["lean_prompt.md"]
        assert rule in hooked["lean_prompt.md"]
    assert "claude_loop.txt" not in hooked
    assert "16 by no_text_beside_a_call" in alone["README.md"].replace("\\", "")


def winners(audit):
    return {winner.id for conflict in audit.conflicts if (winner := audit.winner(conflict))}


def test_every_check_that_could_be_exported_passes_ruffs_default_rules():
    # Without its configuration, ruff cannot know which imports are the package's own.
    command = [
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--no-cache",
        "--isolated",
        "--target-version=py311",
        "--ignore=I",
        "--exclude=checker.py",  # it runs a checker, and is no part of one
    ]
    succeeds(subprocess.run([*command, ROOT / "toolkit/prompt2loop/checks"], capture_output=True, text=True))
