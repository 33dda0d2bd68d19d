"""Run the checker over logs, and exit 1 if too many outputs break a rule. Exit 2 if a log cannot be read.

A log is JSON Lines or CSV, with an output in each record, or `messages`, in which each turn of the model is judged.
"""

import argparse
import contextlib
import csv
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checker import CHECKS, check

OUTPUT_FIELDS = ("output", "response", "completion", "reply", "answer")
INPUT_FIELDS = ("input", "messages", "question", "prompt")


def records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record, with its line."""
    with path.open(encoding="utf-8-sig", newline="") as lines:
        if path.suffix.lower() in (".csv", ".tsv"):
            csv.field_size_limit(2**31 - 1)
            rows = csv.DictReader(lines, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
            yield from ((rows.line_num, row) for row in rows)
            return
        for number, line in enumerate(lines, start=1):
            try:
                record = json.loads(line)
            except ValueError:
                record = None
            if isinstance(record, dict):
                yield number, record
            elif line.strip():
                raise ValueError(f"line {number} is not a JSON object")


def find(record: dict[str, Any], fields: tuple[str, ...]) -> Any:
    """The first of these fields that the record has. A field may be a path, such as `choices.0.message`."""
    for field in fields:
        value: Any = record
        for key in field.lower().split("."):
            items = enumerate(value) if isinstance(value, list) else value.items() if isinstance(value, dict) else ()
            value = next((item for name, item in items if str(name).lower() == key), None)
        if value is not None:
            return value
    return None


def unwrapped(output: Any) -> Any:
    """The reply in a provider's response, which a table's cell may hold as text. None for a provider's error."""
    response = output
    if isinstance(output, str) and output.startswith("{"):
        with contextlib.suppress(ValueError, RecursionError):
            response = json.loads(output)
    if not isinstance(response, dict):
        return output
    if response.get("role") == "assistant":
        return response
    if isinstance(message := find(response, ("choices.0.message",)), dict):
        return message
    if response.get("object") == "response":
        items = response.get("output") or []
        parts = [part for item in items if item.get("type") == "message" for part in item["content"]]
        calls = [{"function": item} for item in items if item.get("type") == "function_call"]
        text = "".join(part.get("text", "") for part in parts)
        return {"role": "assistant", "content": text, "tool_calls": calls} if parts or calls else None
    return None if response.get("type") == "error" and isinstance(response.get("error"), dict) else output


def turns(record: dict[str, Any], options: argparse.Namespace) -> list[tuple[Any, Any]]:
    """Each output of the record with its input, as `check` takes them."""
    output = find(record, (options.output,) if options.output else OUTPUT_FIELDS)
    given: Any = find(record, (options.input,) if options.input else INPUT_FIELDS) or ""
    if output is None and not options.output and is_chat(chat := find(record, ("messages",)) or given):
        own = [(each, chat[:at]) for at, each in enumerate(chat) if each["role"] == "assistant"]
        return [] if chat[-1]["role"] == "user" else own  # a request, whose reply is elsewhere
    output = unwrapped(record if record.get("object") == "response" and not options.output else output)
    if output == "" and record.get("error"):  # a call that failed leaves an empty cell
        output = None
    if not isinstance(output, str | None) and not (isinstance(output, dict) and output.get("role") == "assistant"):
        output = json.dumps(output, ensure_ascii=False)
    if record.get("tool_calls") and isinstance(record["tool_calls"], list):
        output = {"role": "assistant", "content": output, "tool_calls": record["tool_calls"]}
    if not is_chat(given) and not isinstance(given, str):
        given = json.dumps(given, ensure_ascii=False)
    return [] if output is None else [(output, given)]


def is_chat(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(each, dict) and "role" in each for each in value)


def judge(path: Path, options: argparse.Namespace, totals: Counter[str], remarks: Counter[str]) -> None:
    for line, record in records(path):
        verdicts = [check(output, given) for output, given in turns(record, options)]
        violations = [violation for verdict in verdicts for violation in verdict.violations]
        unjudged = [each for verdict in verdicts for each in verdict.unjudged]
        if not verdicts:
            totals["without an output"] += 1
        elif violations:
            totals["failed"] += 1
            if totals["failed"] <= 10:
                print(f"{path}, line {line}: {violations[0].message!a}")
        elif unjudged:
            totals["not judged" if len(unjudged) == len(verdicts) * len(CHECKS) else "not fully judged"] += 1
        else:
            totals["passed"] += 1
        remarks.update(dict.fromkeys((f"break {violation.rule!a}" for violation in violations), 1))
        if not violations:
            remarks.update(
                dict.fromkeys((f"cannot be judged on {each.rule!a}: {each.reason!a}" for each in unjudged), 1)
            )


def rate(text: str) -> float:
    value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 <= value <= 1:
        raise argparse.ArgumentTypeError("give a share from 0 to 1, such as 0.05 or 5%")
    return value


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--max-failure-rate", type=rate, default=0.0, help="such as 0.05; by default 0")
    parser.add_argument("--output", metavar="FIELD", help="where a record has the output, such as choices.0.message")
    parser.add_argument("--input", metavar="FIELD", help="where a record has what the model was given")
    options = parser.parse_args()
    totals: Counter[str] = Counter()
    remarks: Counter[str] = Counter()
    for path in options.logs:
        try:
            judge(path, options, totals, remarks)
        except (OSError, ValueError, csv.Error) as error:
            parser.error(f"cannot read {path}: {error}")
    if totals.total() == totals["without an output"]:
        parser.error("the logs hold no outputs: name their field with --output")
    for remark, count in remarks.most_common():
        print(f"{count:>6} {remark}")
    outputs = totals.total() - totals["without an output"] - totals["not judged"]
    if not outputs:
        parser.error("no check could judge any output: name the input's field with --input, or write the checks")
    share = totals["failed"] / outputs
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(totals.items())))
    print(f"{share:.1%} of {outputs} outputs failed; the limit is {options.max_failure_rate:.1%}.")
    return 1 if share > options.max_failure_rate else 0


if __name__ == "__main__":
    sys.exit(main())
