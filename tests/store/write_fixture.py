"""Write an audit file of the current format, with something in every part. Run it once for each new format:

python -m tests.store.write_fixture
"""

import os
import tempfile
from pathlib import Path

from prompt2loop.models import Completion
from prompt2loop.records import Run, Usage
from prompt2loop.store import Store
from prompt2loop.store.migrations import FORMAT
from tests.audit.shop import GOOD, LONG, PROMPT, ROWS, audit_of, failure, rule


def main():
    path = Path(__file__).with_name(f"format-{FORMAT}.sqlite")
    if path.exists():
        raise SystemExit(f"{path.name} exists. It stands for the files that users have, so it is never written again.")
    audit = audit_of([{**each, "cost": 0.01} for each in ROWS], db=path)
    audit.set_prompt(PROMPT + "\nThe shop is in Ghent.\n")
    question = {"role": "user", "content": "Ready?"}
    for attempt, output in enumerate([LONG, GOOD], 1):
        messages = (question, {"role": "assistant", "content": output})
        audit.record(Run("Ready?", output, output == GOOD, messages=messages, history=1, trial="t", attempt=attempt))
    audit.relabel(rule(audit, "friendly"), "filler")
    audit.pin(rule(audit, "cheap"))
    audit.relabel_run(audit.runs()[0], False)
    audit.set_cost(failure(audit, "Unexplained"), 25)
    audit.scaffold(failure(audit, "Unexplained"))
    audit.edit_checker(
        audit.checker_source + '\nCHECKS.append(Check("own", "No.", lambda r: "rust" * ("rust" in r.text)))\n'
    )
    audit.shrink(lambda messages: GOOD, limit=3, search=0)
    audit.close()
    store = Store(path)
    store.replies("scripted").put("key", Completion(GOOD, usage=Usage(3, 4)))
    store.file.query("VACUUM")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["PROMPT2LOOP_CONFIG"]:
        main()
