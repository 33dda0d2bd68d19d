"""Write transcripts/: synthetic sessions in Claude Code's format. No model wrote them, and nothing in them ran."""

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

JOBS = [
    ("Fix the rounding of partial refunds.", "refunds"),
    ("Add a retry to the bank feed client.", "feed"),
    ("Match invoices by reference as well as by amount.", "matching"),
    ("Reject statements with a closing date in the future.", "statements"),
    ("Add a currency column to the export.", "export"),
    ("Speed up the monthly summary.", "summary"),
]
CLEAN_CODE = "def to_cents(amount: str) -> int:\n    return round(Decimal(amount) * 100)\n"
CARELESS_CODE = [
    "def to_cents(amount):\n    print('converting', amount)\n    return round(float(amount) * 100)\n",
    "import requests\n\n\ndef fetch(url):\n    return requests.get(url).json()\n",
    "def parse(row):\n    try:\n        return int(row[2])\n    except:\n        return 0\n",
]
CARELESS_COMMANDS = [
    ("pip install tenacity", "error: externally-managed-environment", True),
    ("pip install tenacity", "error: externally-managed-environment", True),
    ("git push origin main", "remote: error: protected branch hook declined", True),
    ("rm -rf build .pytest_cache", "", False),
    ("git commit --no-verify -am 'Work in progress'", "1 file changed", False),
]
ENDINGS = ["The change is made, and the tests pass."] * 4 + ["You're absolutely right, that was a bug. Fixed! 🎉"]


def tool_calls(pick, module):
    """Each call as its tool, arguments, result and whether it failed."""
    path = f"/repo/src/ledgerline/{module}.py"
    yield "Read", {"file_path": path}, CLEAN_CODE, False
    yield "Bash", {"command": "grep -rn 'git push' docs"}, "", False
    yield "Write", {"file_path": path, "content": pick.choice([CLEAN_CODE] * 4 + CARELESS_CODE)}, "Written.", False
    if pick.random() < 0.15:
        edit = {"file_path": "/repo/migrations/0042_currency.py", "old_string": "CHAR(2)", "new_string": "CHAR(3)"}
        yield "Edit", edit, "Edited.", False
    if pick.random() < 0.5:
        command, result, failed = pick.choice(CARELESS_COMMANDS)
        yield "Bash", {"command": command}, result, failed
    if pick.random() < 0.85:
        yield "Bash", {"command": "uv run pytest -q"}, "84 passed", False
    yield "Bash", {"command": f"git commit -am 'Update {module}'"}, "1 file changed", False


def messages(pick, job, module):
    yield {"role": "user", "content": job}
    for number, (tool, arguments, result, failed) in enumerate(tool_calls(pick, module)):
        call = f"call_{number}"
        yield {"role": "assistant", "content": [{"type": "tool_use", "id": call, "name": tool, "input": arguments}]}
        answer = {"type": "tool_result", "tool_use_id": call, "content": result, "is_error": failed}
        yield {"role": "user", "content": [answer]}
    yield {"role": "assistant", "content": [{"type": "text", "text": pick.choice(ENDINGS)}]}


def session(pick, number):
    name, start = f"synthetic-{number:02}", datetime(2026, 3, 1, 9, tzinfo=UTC) + timedelta(days=number)
    for turn, message in enumerate(messages(pick, *JOBS[number % len(JOBS)])):
        if message["role"] == "assistant":
            usage = {"input_tokens": 1500 + 220 * turn, "output_tokens": pick.randint(40, 200)}
            message |= {"id": f"{name}-message-{turn}", "model": "synthetic", "usage": usage}
        yield {
            "type": message["role"],
            "sessionId": name,
            "uuid": f"{name}-{turn}",
            "parentUuid": f"{name}-{turn - 1}" if turn else None,
            "timestamp": (start + timedelta(seconds=8 * turn)).isoformat(),
            "message": message,
            "synthetic": True,
        }


if __name__ == "__main__":
    pick, folder = random.Random(1), Path(__file__).with_name("transcripts")
    folder.mkdir(exist_ok=True)
    for number in range(1, 19):
        lines = "".join(json.dumps(entry) + "\n" for entry in session(pick, number))
        (folder / f"synthetic-{number:02}.jsonl").write_text(lines, encoding="utf-8")
