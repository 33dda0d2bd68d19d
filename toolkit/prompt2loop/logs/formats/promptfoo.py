"""promptfoo's results, as JSON or JSON Lines."""

import re

from prompt2loop.logs.calls.exchange import finish_reason, read_exchange
from prompt2loop.logs.calls.messages import read_tool_calls
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.jsontext import as_list, as_object, as_text, dig, first
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading
from prompt2loop.logs.templates import template_values
from prompt2loop.logs.values import error_text, read_number, read_verdict
from prompt2loop.records import Run

_FILE_NAME = re.compile(r"^\S+\.\w{1,5}: ")  # the label of a prompt that came from a file starts with its name


def recognises(record: Fields) -> bool:
    marks = ("vars", "testCase", "gradingResult", "namedScores")
    return "success" in record and isinstance(record.get("prompt"), dict) and any(key in record for key in marks)


def read(record: Fields, reading: Reading) -> Run:
    prompt, response = record["prompt"], as_object(record.get("response"))
    output = response.get("output")
    passed = read_verdict(record["success"])
    error = error_text(first(record, "error") or response.get("error") or dig(record, "gradingResult", "reason"))
    if output is None and passed is not False:
        raise BrokenRecord("it has no output")
    variables = as_object(first(record, "vars") or dig(record, "testCase", "vars"))
    exchange = read_exchange(first(prompt, "raw") or variables, None if output is None else as_text(output))
    if isinstance(output, list) and (calls := [call for call in output if dig(call, "function", "name")]):
        exchange.written = [{"role": "assistant", "content": "", "tool_calls": read_tool_calls(calls)}]
    template = _FILE_NAME.sub("", as_text(first(prompt, "label", "display")))
    if template_values(template, as_text(prompt.get("raw"))) and len(exchange.given) == 1 and template[:1] not in "[{":
        exchange.add_system(template)
    provider = record.get("provider")
    counts = as_object(response.get("tokenUsage"))
    milliseconds = read_number(record.get("latencyMs"))
    return exchange.run(
        passed=passed,
        error=None if passed else error,
        expected=_expected(record),
        model=_model(as_text(provider.get("id") if isinstance(provider, dict) else provider)),
        usage=read_usage(counts, first(record, "cost") or response.get("cost")),
        request_id=as_text(record.get("id")),
        seconds=None if milliseconds is None else milliseconds / 1000,
        finish_reason=finish_reason(response.get("finishReason")),
    )


def _model(provider: str) -> str:
    """ "openai:chat:gpt-4o" is "openai/gpt-4o" to everyone else."""
    vendor, colon, name = provider.partition(":")
    if not colon or name.startswith("//"):
        return provider
    return f"{vendor}/{re.sub(r'^(?:chat|completion|responses|messages):', '', name)}"


def _expected(record: Fields) -> str | None:
    assertions = map(as_object, as_list(dig(record, "testCase", "assert")))
    return next((as_text(check.get("value")) for check in assertions if check.get("type") == "equals"), None)
