"""A small audit and scripted models, whose behaviour depends on what the request says."""

import json

import prompt2loop as p2l

PROMPT = """\
You sort support tickets for a software company.
Return a JSON object with the keys ticket and team.

- `ticket` must be an integer.
- Do not use any emojis.
- Never say "as an AI".
- Do not add any extra keys.
- Please be very careful, since this matters a great deal to everyone here.
- Take a deep breath and double-check your work before you answer.
"""
NEEDED = "`ticket` must be an integer."


def tickets(count=30, graded=True):
    return [
        {"input": f"Ticket {number}: cannot sign in", "output": "{}"}
        | ({"expected": json.dumps({"ticket": number, "team": "accounts"})} if graded else {})
        for number in range(100, 100 + count)
    ]


def audit_of(count=30, graded=True, prompt=PROMPT, db=None):
    return p2l.Audit.from_text(prompt, tickets(count, graded), db=db)


def number_in(messages):
    return int(messages[1]["content"].split()[1].rstrip(":"))


def everything_said(messages):
    return "\n".join(message["content"] for message in messages)


def obedient(messages):
    return json.dumps({"ticket": number_in(messages), "team": "accounts"})


def needs_the_rule(messages):
    """Writes the ticket as text unless it has been told otherwise, in the prompt or in feedback."""
    if "integer" in everything_said(messages):
        return obedient(messages)
    return json.dumps({"ticket": f"no. {number_in(messages)}", "team": "accounts"})


def needs_the_filler(messages):
    """Passes every check without the filler, but is then wrong."""
    careful = "very careful" in messages[0]["content"]
    return json.dumps({"ticket": number_in(messages), "team": "accounts" if careful else "billing"})
