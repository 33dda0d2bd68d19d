"""Shorthand for the tests of logs. Every log in them is made up."""

import csv
import io
import json

from prompt2loop.logs import read_log_bytes


def read(content, name="calls", **options):
    """The runs of a log given as bytes, text or a JSON value, and what was learnt about the file."""
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    logs = read_log_bytes(content.encode() if isinstance(content, str) else content, name, **options)
    return list(logs), logs.files[0]


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **dialect)
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(json.dumps(cell) if isinstance(cell, dict | list) else cell for cell in row.values())
    return text.getvalue()


def say(role, content, **more):
    return {"role": role, "content": content, **more}


def call(call_id, name, **arguments):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def completion(text, prompt_tokens=30, completion_tokens=4):
    return {
        "object": "chat.completion",
        "model": "gpt-test",
        "choices": [{"index": 0, "message": say("assistant", text), "finish_reason": "stop"}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens},
    }


def gist(run):
    return run.system, run.input, run.output, run.passed


OPENING = [say("system", "Be brief."), say("user", "Tide?")]
