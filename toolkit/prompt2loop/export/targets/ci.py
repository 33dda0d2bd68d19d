"""A CI step that runs the checker over a log, and fails above a failure rate."""

import json
import shlex

from prompt2loop.export.contents import Contents
from prompt2loop.export.filling import template


def files(contents: Contents) -> dict[str, str]:
    install = shlex.join(["pip", "install", "pytest", *contents.requirements])
    workflow = template("github_workflow.yml").replace("pip install pytest", json.dumps(install))
    written = {"check_log.py": template("check_log.py"), "github_workflow.yml": workflow}
    verdicts = [(case, contents.checker(case.output, case.input)) for case in contents.cases if case.output]
    bad = [case for case, verdict in verdicts if not verdict.passed]
    good = [case for case, verdict in verdicts if verdict.passed and not verdict.unjudged]
    if bad:
        records = [{"input": case.input, "output": case.output} for case in (bad[0], *good[:1])]
        written["test_check_log.py"] = template("check_log_tests.py", RECORDS=records)
    return written


def instructions(contents: Contents) -> str:
    return """This exits 1 if more than 5% of the outputs in a JSON Lines or CSV log break a rule,
and 2 if it cannot read the log or judge most of it. It looks for the fields `output` and `input`, or the like; name
yours with `--output` and `--input`.

```sh
python check_log.py calls.jsonl --max-failure-rate 0.05
```

For GitHub Actions, copy `github_workflow.yml` into `.github/workflows/` and correct its two paths.
"""
