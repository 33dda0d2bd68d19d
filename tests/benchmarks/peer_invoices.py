"""The invoice sample on a real model: one short prompt and the same constraints for every library."""

import inspect
import json
import re
from contextvars import ContextVar
from datetime import date
from pathlib import Path
from unittest.mock import patch

from pydantic import BaseModel, ConfigDict, Field, field_validator

import prompt2loop as p2l
from prompt2loop.answers import wrong_fields
from tests.benchmarks.peer_clients import ATTEMPTS, Instructor, PydanticAI

TASKS = Path(__file__).parents[2] / "sample_prompts" / "invoices" / "tasks.jsonl"
SETTINGS = {"temperature": 0.3, "max_tokens": 200}
PROMPT = """You read supplier emails for the accounts team of Tidewell Foods and extract the invoice as JSON.
Return a JSON object with the keys vendor, invoice_number, total, currency and due_date.
The vendor is the company that sent the invoice. The total is the amount due, including tax."""
RULES = """Return a JSON object with the keys vendor, invoice_number, total, currency and due_date.
- Respond with valid JSON only.
- Do not add any extra keys.
- `vendor` must be a string.
- `vendor` must not be empty.
- `invoice_number` must be a string.
- `invoice_number` must not be empty.
- `total` must be a number, not a string.
- `total` must be greater than 0.
- `currency` must be a three-letter ISO 4217 code.
- `due_date` must be in YYYY-MM-DD format.
- `vendor` must be copied exactly from the email.
- `invoice_number` must be copied exactly from the email.
- `total` must appear in the email."""
# The modes with "schema" or "native" have the server constrain decoding to the schema. The first four run by default.
MODES = (
    "prompt2loop/restate",
    "prompt2loop/reply",
    "instructor/JSON",
    "pydantic-ai/prompted",
    "instructor/JSON_SCHEMA",
    "pydantic-ai/native",
    "prompt2loop/restate+schema",
    "instructor/MD_JSON",
    "instructor/TOOLS",
    "pydantic-ai/tool",
)

email = ContextVar("email")


class Invoice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    vendor: str = Field(min_length=1)
    invoice_number: str = Field(min_length=1)
    total: float = Field(gt=0)
    currency: str = Field(pattern="^[A-Z]{3}$", description="A three-letter ISO 4217 code")
    due_date: date

    @field_validator("vendor", "invoice_number")
    @classmethod
    def copied_from_the_email(cls, value):
        if value not in email.get():
            raise ValueError("must be copied exactly from the email")
        return value

    @field_validator("total")
    @classmethod
    def appears_in_the_email(cls, value):
        if value not in [float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*(?:\.\d+)?", email.get())]:
            raise ValueError("must appear in the email")
        return value


def run_ours(api_base, model, mode, inputs):
    """Yields, for each input, the output or None, the tokens and the calls."""
    chat = p2l.Model(f"openai/{model}", api_base=api_base, api_key="none", **SETTINGS)
    checker = p2l.compile_checker(RULES)
    feedback, _, constrained = mode.partition("+")
    schema = {"type": "json_schema", "json_schema": {"name": "invoice", "schema": Invoice.model_json_schema()}}
    settings = {"response_format": schema} if constrained else {}
    budget = p2l.Budget(attempts=ATTEMPTS, seconds=None)
    for input in inputs:
        try:
            result = p2l.run_loop(chat, PROMPT, input, checker, budget, feedback=feedback, settings=settings)
            yield result.output, result.usage.tokens, len(result.attempts)
        except p2l.LoopFailed as failure:
            if failure.reason in ("provider", "checker"):
                raise
            yield None, failure.usage.tokens, len(failure.attempts)


def run_peer(peer, inputs):
    holder, name = peer.client_call
    real, spent = getattr(holder, name), []

    def count(response):
        spent.append(response.usage.total_tokens)
        return response

    async def count_later(pending):
        return count(await pending)

    def counted(**options):
        response = real(**options)
        return count_later(response) if inspect.isawaitable(response) else count(response)

    with patch.object(holder, name, counted):
        for input in inputs:
            spent.clear()
            email.set(input)
            try:
                output = peer(PROMPT, input).model_dump_json()
            except Exception:  # each has its own ways to give up
                if not spent:  # the server refused the request, which says nothing about the model
                    raise
                output = None
            yield output, sum(spent), len(spent)


def compare_on_invoices(api_base, model, count, modes):
    tasks = [json.loads(line) for line in TASKS.read_text(encoding="utf-8").splitlines()[:count]]
    inputs = [task["input"] for task in tasks]
    print(f"| Library | Mode | Passed of {len(tasks)} | Right | Calls | Tokens | Tokens for a right answer |")
    print("| --- " * 7 + "|", flush=True)
    for library, _, mode in (name.partition("/") for name in modes):
        if library == "prompt2loop":
            outcomes = run_ours(api_base, model, mode, inputs)
        else:
            make = Instructor if library == "instructor" else PydanticAI
            outcomes = run_peer(make(api_base, model, Invoice, mode, 600, SETTINGS), inputs)
        outputs, tokens, calls = zip(*outcomes, strict=True)
        passed = [(output, task) for output, task in zip(outputs, tasks, strict=True) if output is not None]
        right = sum(wrong_fields(output, json.dumps(task["expected"])) == [] for output, task in passed)
        each = f"{sum(tokens) / right:,.0f}" if right else "none"
        print(f"| {library} | {mode} | {len(passed)} | {right} | {sum(calls)} | {sum(tokens):,} | {each} |", flush=True)
