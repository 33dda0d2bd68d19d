"""A small synthetic job for the workbench's tests: a prompt that triages tickets, its logs, and a scripted model."""

import csv
import io
import json

PROMPT = """\
# Ticket triage

You sort support tickets for Brightwater Ferries.
Return a JSON object with the keys team and summary.

- Respond with valid JSON only.
- `team` must be one of billing, boats or website.
- Do not use any emojis.
- Keep the reply under 60 words.
- Write at least 100 words.
- Use a warm, friendly tone.
- Be careful and double-check your work.
"""

RIGHT = json.dumps({"team": "billing", "summary": "Charged twice"})
WRONG_TEAM = json.dumps({"team": "refunds", "summary": "Charged twice"})
WITH_EMOJI = json.dumps({"team": "boats", "summary": "Late again 🚢"}, ensure_ascii=False)


def runs():
    """12 runs: 4 name no real team, 2 hit a rate limit, and 6 passed, one of them with an emoji."""
    outcomes = [(WRONG_TEAM, False, "")] * 4 + [("", False, "429 Too Many Requests")] * 2
    outcomes += [(RIGHT, True, "")] * 5 + [(WITH_EMOJI, True, "")]
    return [
        {"input": f"Booking {number} was charged twice.", "output": output, "passed": passed, "error": error}
        | {"cost": 0.25 if output else 0.01}
        for number, (output, passed, error) in enumerate(outcomes, 1)
    ]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def scripted_reply(request):
    """Names a wrong team for every third booking, until it is told something more than the ticket."""
    ticket = request["messages"][1]["content"]
    told = len(request["messages"]) > 2 or not ticket.endswith("twice.")
    return RIGHT if told or int(ticket.split()[1]) % 3 else WRONG_TEAM
