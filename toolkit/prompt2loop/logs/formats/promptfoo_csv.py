"""promptfoo's CSV: a row for each test, its variables first, then a group of columns for each prompt and provider."""

import re
from collections.abc import Iterator

from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.templates import fill_template
from prompt2loop.logs.values import read_verdict
from prompt2loop.records import Run

OUTPUT_COLUMN = re.compile(r"\[([^\]\n]{1,200})\] (.+)", re.DOTALL)

_MARKED = re.compile(r"\[(PASS|FAIL|ERROR)\] ?(?:\(\d[^)\n]{0,200}\)\s*)?")
_REASON = re.compile(r"\s*\n(?:Pass|Fail) Reason: ")
_COPY = re.compile(r" \(\d+\)$")


def _groups(row: Fields) -> tuple[Fields, list[Fields]]:
    variables: Fields = {}
    groups: list[Fields] = []
    for column, cell in row.items():
        if match := OUTPUT_COLUMN.fullmatch(column):
            groups.append({"provider": match[1], "label": match[2], "output": str(cell)})
        elif groups:
            groups[-1][_COPY.sub("", column)] = str(cell)
        elif column != "Description":
            variables[column] = str(cell)
    return variables, groups


def recognises(record: Fields) -> bool:
    if not any(column.startswith("[") for column in record):
        return False
    return any("Status" in group or _MARKED.match(group["output"]) for group in _groups(record)[1])


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    for where, row in records:
        variables, groups = _groups(row)
        for group in groups:
            marked = _MARKED.match(group["output"])
            output, *reasons = _REASON.split(group["output"][marked.end() :] if marked else group["output"], maxsplit=1)
            status = marked[1] if marked else group.get("Status", "")
            if not status and not output:
                continue  # this test was not run with this prompt
            passed = read_verdict(status)
            reason = group.get("Grader Reason") or "".join(reasons)
            # Older versions put the complaint in front of a failed output, and the oldest nowhere else.
            complaint, rule, rest = output.partition("\n---\n")
            if rule and marked and passed is False and reason.strip() in ("", complaint.strip()):
                output, reason = rest, complaint
            template = group["label"] if "{{" in group["label"] else ""
            yield Run(
                fill_template(template, variables) if template else "\n".join(variables.values()),
                "" if status == "ERROR" else output,
                passed=passed,
                error=(output if status == "ERROR" and output else reason or None) if passed is False else None,
                system=template,
                model=group["provider"],
                source=reading.locate(where),
            )
