"""Run the checker over logs, and exit 1 if too many outputs break a rule. Exit 2 if a log cannot be read.

A log is JSON Lines or CSV, with an output in each record, or `messages` that end in the model's reply.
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

from checker import check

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


def exchange(record: dict[str, Any], options: argparse.Namespace) -> tuple[Any, Any]:
    """The output and the input, as `check` takes them. The output is None if the record has none."""
    output = find(record, (options.output,) if options.output else OUTPUT_FIELDS)
    given: Any = find(record, (options.input,) if options.input else INPUT_FIELDS) or ""
    is_chat = isinstance(given, list) and all(isinstance(each, dict) and "role" in each for each in given)
    if output is None and not options.output and is_chat and given[-1]["role"] == "assistant":
        return given[-1], given[:-1]
    output = unwrapped(record if record.get("object") == "response" and not options.output else output)
    if output == "" and record.get("error"):  # a call that failed leaves an empty cell
        output = None
    if not isinstance(output, str | None) and not (isinstance(output, dict) and output.get("role") == "assistant"):
        output = json.dumps(output, ensure_ascii=False)
    if record.get("tool_calls") and isinstance(record["tool_calls"], list):
        output = {"role": "assistant", "content": output, "tool_calls": record["tool_calls"]}
    return output, given if is_chat or isinstance(given, str) else json.dumps(given, ensure_ascii=False)


def judge(path: Path, options: argparse.Namespace, totals: Counter[str], broken: Counter[str]) -> None:
    for line, record in records(path):
        output, given = exchange(record, options)
        if output is None:
            totals["without an output"] += 1
            continue
        verdict = check(output, given)
        totals["failed" if not verdict.passed else "not fully judged" if verdict.unjudged else "passed"] += 1
        broken.update(dict.fromkeys((violation.rule for violation in verdict.violations), 1))
        if not verdict.passed and totals["failed"] <= 10:
            print(f"{path}, line {line}: {verdict.violations[0].message!a}")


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
    broken: Counter[str] = Counter()
    for path in options.logs:
        try:
            judge(path, options, totals, broken)
        except (OSError, ValueError, csv.Error) as error:
            parser.error(f"cannot read {path}: {error}")
    outputs = totals.total() - totals["without an output"]
    if not outputs:
        parser.error("the logs hold no outputs: name their field with --output")
    for rule, count in broken.most_common():
        print(f"{count:>6} break {rule!a}")
    share = totals["failed"] / outputs
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(totals.items())))
    print(f"{share:.1%} of {outputs} outputs failed; the limit is {options.max_failure_rate:.1%}.")
    return 1 if share > options.max_failure_rate else 0


if __name__ == "__main__":
    sys.exit(main())
