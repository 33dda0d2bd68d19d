"""A small synthetic prompt and log that the audit's tests share."""

import json

import prompt2loop as p2l

PROMPT = """You answer questions for the customers of a bicycle shop.

- Use at most 12 words.
- Never use the word "cheap".
- Do not use emoji.
- Be friendly.
- Double-check your work.
"""
GOOD = "Your bicycle is ready for collection today."
LONG = "Your bicycle is ready for collection today and we are open until six in the evening."
CHEAP = "That tyre is cheap."


def row(output=GOOD, passed=True, **fields):
    return {"input": "Is my bicycle ready?", "output": output, "passed": passed, **fields}


def numbered(rows):
    """The rows as different tasks."""
    return [{**each, "input": f"Question {number} about my bicycle"} for number, each in enumerate(rows)]


ROWS = numbered([row()] * 6 + [row(LONG, False)] * 3 + [row(CHEAP, False)])


def write_log(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows), encoding="utf-8")
    return path


def audit_of(rows=ROWS, prompt=PROMPT, **options):
    return p2l.Audit.from_text(prompt, rows, **options)


def rule(audit, words):
    return next(each for each in audit.rules if words in each.text)


def failure(audit, words):
    return next(each for each in audit.failures if words in each.title)


def check(audit, words):
    return next(each for each in audit.checks if words in each.quote)
