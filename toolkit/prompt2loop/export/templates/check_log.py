"""Run the checker over logs, and exit 1 if too many outputs break a rule. Exit 2 if a log cannot be read.

A log is JSON Lines or CSV, with an output in each record, or `messages`, in which each turn of the model is judged.
Nothing is guessed: a log that could be read in two ways is refused.
"""

import argparse
import contextlib
import csv
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checker import CHECKS, check

OUTPUT_FIELDS = ("output", "response", "completion", "reply", "answer")
INPUT_FIELDS = ("input", "messages", "user_input", "user_message", "question", "query", "prompt")
LIKE_AN_OUTPUT = re.compile(
    r"(?i)(?!expected|reference|gold).*(outputs?|response|completion|reply|answer|pred\w*|actual|result|generat\w+|bot"
    r"|assistant|content)(.?(text|message))?"
)
# The keys by which a provider's response, or a framework's, is told from a structured reply.
WRAPPERS = {"choices", "candidates", "generations", "content", "message", "messages", "output", "body", "kwargs"}
_UNDECIDED = "may or may not break a rule"


def records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record, with its line."""
    with path.open(encoding="utf-8-sig", newline="") as lines:
        if path.suffix.lower() in (".csv", ".tsv"):
            csv.field_size_limit(2**31 - 1)
            rows = csv.reader(lines, delimiter="\t" if path.suffix.lower() == ".tsv" else ",", strict=True)
            header = [name.strip() for name in next(rows, [])]
            for row in rows:
                if not "".join(row).strip() or row == header:
                    continue
                if len(row) != len(header) or len(set(header)) < len(header):
                    raise ValueError(f"line {rows.line_num} does not have one cell for each name of the header")
                yield rows.line_num, {name: parsed(cell) for name, cell in zip(header, row, strict=True)}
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


def find(record: Any, fields: tuple[str, ...]) -> Any:
    """The first of these fields that the record has. A field may be a path, such as `choices.0.message`."""
    for field in fields:
        value: Any = record
        for key in field.lower().split("."):
            items = enumerate(value) if isinstance(value, list) else value.items() if isinstance(value, dict) else ()
            value = next((item for name, item in items if str(name).lower() == key), None)
        if value is not None:
            return value
    return None


def parsed(cell: Any) -> Any:
    """A conversation or a provider's response, where a log holds one as text."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(cell)
            if is_chat(value) or find(value, ("role", "object", "choices.0.message", "candidates.0.content")):
                return value
    return cell


def reply_in(output: Any) -> Any:
    """As `check` takes it. None for a provider's error."""
    if output is None or isinstance(output, str):
        return output
    if find(output, ("type",)) == "error" and isinstance(output.get("error"), dict):
        return None
    if find(output, ("object",)) == "response":
        items = output.get("output") or []
        parts = [part for item in items if item.get("type") == "message" for part in item["content"]]
        calls = [{"function": item} for item in items if item.get("type") == "function_call"]
        return {"role": "assistant", "content": parts, "tool_calls": calls} if parts or calls else None
    message = find(output, ("choices.0.message",)) or output
    if find(message, ("role",)) == "assistant":
        return plain(message)
    if find(output, (*WRAPPERS, "parts", "0.role", "0.type", "0.text", "0.message")) is not None:
        raise ValueError("its output is wrapped in a way that this script does not know: name the text with --output")
    return json.dumps(output, ensure_ascii=False)


def plain(message: dict[str, Any]) -> dict[str, Any]:
    blocks = message.get("content") if isinstance(message.get("content"), list) else []
    kinds = {find(block, ("type",)) for block in blocks or ()}
    if message.get("parts") or message.get("function_call") or kinds & {"tool_use", "tool_result"}:
        raise ValueError("its messages are not in OpenAI's form")
    return message


def output_of(record: dict[str, Any]) -> Any:
    field = next((name for name in OUTPUT_FIELDS if find(record, (name,)) is not None), "")
    rivals = [name for name, value in record.items() if LIKE_AN_OUTPUT.fullmatch(name) and value]
    if field != "output" and len(rivals) > 1:
        raise ValueError(f"its output could be {' or '.join(rivals)}: name it with --output")
    return record if record.get("object") == "response" else find(record, (field,))


def turns(record: dict[str, Any], options: argparse.Namespace) -> list[tuple[Any, Any]]:
    """Each output of the record with its input, as `check` takes them. None, if the call failed."""
    output = parsed(find(record, (options.output,)) if options.output else output_of(record))
    given: Any = parsed(find(record, (options.input,) if options.input else INPUT_FIELDS) or "")
    chat = parsed(find(record, ("messages",))) or given
    if output is None and not options.output and is_chat(chat) and chat[-1]["role"] != "user":
        chat = [plain(message) for message in chat]
        return [(each, chat[:at]) for at, each in enumerate(chat) if each["role"] == "assistant"]
    if calls := record.get("tool_calls"):
        calls = json.loads(calls) if isinstance(calls, str) else calls
        output = {"role": "assistant", "content": output, "tool_calls": calls}
    if not output and find(record, ("error", "error_message", "exception")):
        return []
    if output is None:
        raise ValueError("it has neither an output nor an error: name the output's field with --output")
    if not is_chat(given) and not isinstance(given, str):
        given = json.dumps(given, ensure_ascii=False)
    return [] if (reply := reply_in(output)) is None else [(reply, given)]


def is_chat(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(each, dict) and "role" in each for each in value)


def judge(path: Path, options: argparse.Namespace, totals: Counter[str], remarks: Counter[str], seen: set[int]) -> None:
    written = {each.name for each in CHECKS if each.excused and each.level == "fail"}  # no stub, and no mere warning
    for line, record in records(path):
        if find(record, ("request_id", "id")):  # overlapping exports repeat a call
            if (call := hash(json.dumps(record))) in seen:
                continue
            seen.add(call)
        try:
            found = turns(record, options)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"line {line}: {error}") from None
        verdicts = [check(output, given) for output, given in found]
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
        if not violations and any(each.check in written for each in unjudged):
            remarks[_UNDECIDED] += 1
        remarks.update(dict.fromkeys((f"break {violation.rule or violation.check!a}" for violation in violations), 1))
        remarks.update({f"get a warning on {each.rule!a}": 1 for verdict in verdicts for each in verdict.warnings})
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
    seen: set[int] = set()
    for path in options.logs:
        try:
            judge(path, options, totals, remarks, seen)
        except (OSError, ValueError, csv.Error) as error:
            parser.error(f"cannot read {path}: {error}")
    if totals.total() == totals["without an output"]:
        parser.error("the logs hold no outputs: name their field with --output")
    for remark, count in remarks.most_common():
        print(f"{count:>6} {remark}")
    outputs = totals.total() - totals["without an output"] - totals["not judged"]
    if not outputs:
        parser.error("no check could judge any output: name the input's field with --input, or write the checks")
    if 2 * remarks[_UNDECIDED] > outputs:
        parser.error("most outputs cannot be judged on every rule: if they lack their input, name it with --input")
    share = totals["failed"] / outputs
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(totals.items())))
    print(f"{share:.1%} of {outputs} outputs failed; the limit is {options.max_failure_rate:.1%}.")
    return 1 if share > options.max_failure_rate else 0


if __name__ == "__main__":
    sys.exit(main())
