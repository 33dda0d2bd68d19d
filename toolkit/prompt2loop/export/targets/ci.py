"""A CI step that runs the checker over a log, and fails above a failure rate."""

import json
import shlex

from prompt2loop.export.contents import Contents
from prompt2loop.export.filling import template


def files(contents: Contents) -> dict[str, str]:
    install = shlex.join(["pip", "install", "pytest", *contents.requirements])
    workflow = template("github_workflow.yml").replace("pip install pytest", json.dumps(install))
    written = {"check_log.py": template("check_log.py"), "github_workflow.yml": workflow}
    if case := min(contents.breaches, key=lambda case: (not case.output, len(str(case))), default=None):
        written["test_check_log.py"] = template(
            "check_log_tests.py", RECORD={"input": case.input, "output": case.output}
        )
    return written


def instructions(contents: Contents) -> str:
    return """This exits 1 if more than 5% of the outputs in a JSON Lines or CSV log break a rule,
and 2 if it cannot read the log.

```sh
python check_log.py calls.jsonl --max-failure-rate 0.05
```

For GitHub Actions, copy `github_workflow.yml` into `.github/workflows/` and correct its two paths.
"""
