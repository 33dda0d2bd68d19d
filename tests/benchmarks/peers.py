"""Run the loop beside instructor and pydantic-ai, which are not dependencies of prompt2loop.

pip install instructor "pydantic-ai-slim[openai]"
python -m tests.benchmarks.peers                   # against a scripted server on loopback
python -m tests.benchmarks.peers --api-base URL    # the invoice sample, against a real OpenAI-compatible server
"""

import argparse
import asyncio
import itertools
import json
import logging
import multiprocessing
import os
import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from datetime import date
from importlib.metadata import version
from typing import Literal
from unittest.mock import patch

import httpx
from pydantic import BaseModel, Field, ValidationError

import prompt2loop as p2l
from prompt2loop.models.waiting import on_events, shared_events
from tests.benchmarks.peer_clients import ATTEMPTS, Instructor, PydanticAI
from tests.benchmarks.peer_invoices import MODES, compare_on_invoices
from tests.loopback import Loopback, Step

PROMPT = "Extract the invoice as JSON."
EMAIL = "Invoice A-17 from Brightwater Supplies: 3 items, $1,250.50, due on 3 March 2026."
GOOD = {
    "vendor": "Brightwater Supplies",
    "invoice_number": "A-17",
    "items": 3,
    "total": 1250.5,
    "currency": "USD",
    "due_date": "2026-03-03",
}
FOUR_ERRORS = {"invoice_number": "A-17", "items": 3, "total": "about 1250", "currency": "dollars"}
FOUR_ERRORS |= {"due_date": "next Tuesday"}
BAD_THEN_GOOD = (json.dumps(FOUR_ERRORS), json.dumps(GOOD))
ROUNDS = 15


class Invoice(BaseModel):
    vendor: str
    invoice_number: str
    items: int
    total: float = Field(gt=0)
    currency: Literal["USD", "EUR", "GBP"]
    due_date: date


def same_validation_as_the_peers(output):
    try:
        Invoice.model_validate_json(output)
    except ValidationError as error:
        return [f"{problem['loc']}: {problem['msg']}" for problem in error.errors()]
    return None


class Ours:
    def __init__(self, api_base, seconds=120, checker=None):
        self.model = p2l.Model("openai/scripted", api_base=api_base, api_key="none")
        self.model.prepare()
        self.checker = checker or p2l.compile_checker("Respond with valid JSON only.", schema=Invoice)
        self.budget = p2l.Budget(attempts=ATTEMPTS, seconds=seconds)
        self.client_call = (sys.modules["litellm"], "acompletion")

    def __call__(self, prompt, input):
        return p2l.run_loop(self.model, prompt, input, self.checker, self.budget)


CONTENDERS = {
    "prompt2loop": Ours,
    "instructor": lambda api_base, seconds=120: Instructor(api_base, "scripted", Invoice, "JSON", seconds),
    "pydantic-ai": lambda api_base, seconds=120: PydanticAI(api_base, "scripted", Invoice, "prompted", seconds),
}


def feedback_tokens(make):
    with Loopback(*BAD_THEN_GOOD) as server:
        make(server.api_base)(PROMPT, EMAIL)
    # litellm ships this tokenizer, cl100k_base.
    return len(sys.modules["litellm"].encode(text=server.requests[1]["messages"][-1]["content"]))


def calls_on_a_repeated_error(make):
    with Loopback(BAD_THEN_GOOD[0]) as server, suppress(Exception):
        make(server.api_base)(PROMPT, EMAIL)
    return len(server.requests)


def seconds_on_a_trickle(make):
    def run():
        with suppress(Exception):
            contender(PROMPT, EMAIL)

    with Loopback(Step(BAD_THEN_GOOD[1], trickle=0.1)) as server:
        contender = make(server.api_base, seconds=1)
        thread, started = threading.Thread(target=run, daemon=True), time.monotonic()
        thread.start()
        thread.join(5)
        return "over 5" if thread.is_alive() else f"{time.monotonic() - started:.1f}"


def import_seconds(statement):
    code = f"import time; start = time.process_time(); {statement}; print(time.process_time() - start)"
    environment = os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    return min(float(subprocess.check_output([sys.executable, "-c", code], env=environment)) for _ in range(3))


def milliseconds_per_attempt(loops, repeats):
    """CPU time of all threads. The loops, of two attempts each, take turns, so that load weighs on them alike."""
    samples = {name: [] for name in loops}
    for _ in range(ROUNDS + 1):
        for name, loop in loops.items():
            started = time.process_time()
            loop(repeats)
            samples[name].append((time.process_time() - started) * 1000 / (2 * repeats))
    return {name: statistics.median(times[1:]) for name, times in samples.items()}  # the first round warms up


def repeated(function, *arguments):
    def loop(repeats):
        for _ in range(repeats):
            function(*arguments)

    return loop


def without_its_client(contender):
    """A loop whose client at once returns the responses that it really gave, so that only the rest is timed."""
    holder, name = contender.client_call
    real, responses = getattr(holder, name), []
    is_async = not isinstance(contender, Instructor)

    async def keep_async(**options):
        responses.append(await real(**options))
        return responses[-1]

    def keep(**options):
        responses.append(real(**options))
        return responses[-1]

    with patch.object(holder, name, keep_async if is_async else keep):
        contender(PROMPT, EMAIL)
    assert len(responses) == 2

    def loop(repeats):
        async def answer(**options):
            return next(canned)

        canned = itertools.cycle(responses)
        with patch.object(holder, name, answer if is_async else lambda **options: next(canned)):
            repeated(contender, PROMPT, EMAIL)(repeats)

    return loop


def bare_clients(api_base):
    request = {"messages": [{"role": "system", "content": PROMPT}, {"role": "user", "content": EMAIL}]}
    http, litellm = httpx.Client(), sys.modules["litellm"]
    sync, asynchronous = (CONTENDERS[name](api_base).client_call[0] for name in ("instructor", "pydantic-ai"))
    event_loop = asyncio.new_event_loop()

    async def calls(count, create, **options):
        for _ in range(count):
            await create(**request, **options)

    def twice(function):
        return lambda repeats: repeated(function)(2 * repeats)

    options = {"model": "openai/scripted", "api_base": api_base, "api_key": "none", "max_retries": 0}
    return {
        "httpx": twice(lambda: http.post(f"{api_base}/chat/completions", json={"model": "scripted", **request}).json()),
        "prompt2loop": lambda repeats: on_events(
            calls(2 * repeats, litellm.acompletion, **options), shared_events("requests")
        ).result(),
        "instructor": twice(lambda: sync.create(model="scripted", **request)),
        "pydantic-ai": lambda repeats: event_loop.run_until_complete(
            calls(2 * repeats, asynchronous.create, model="scripted")
        ),
    }


def serve(connection):
    def bad_until_told(request):
        return BAD_THEN_GOOD[any(message["role"] == "assistant" for message in request["messages"])]

    with Loopback(bad_until_told) as server:
        connection.send(server.api_base)
        connection.recv()


@contextmanager
def server_in_another_process():
    """So that its CPU time is not counted."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=serve, args=(theirs,), daemon=True)
    process.start()
    try:
        yield ours.recv()
    finally:
        ours.send("stop")
        process.join()


def row(title, *cells):
    print(f"| {title} | {' | '.join(map(str, cells))} |", flush=True)


def compare_on_loopback():
    row("", "prompt2loop", f"instructor {version('instructor')}", f"pydantic-ai {version('pydantic-ai-slim')}")
    row(*["---"] * 4)
    row("Feedback on four errors, tokens", *map(feedback_tokens, CONTENDERS.values()))
    row("Calls when the same error repeats", *map(calls_on_a_repeated_error, CONTENDERS.values()))
    with server_in_another_process() as api_base:
        alike = {name: make(api_base) for name, make in CONTENDERS.items()}
        alike["prompt2loop"] = Ours(api_base, checker=same_validation_as_the_peers)
        variants = {"compiled": Ours(api_base), "untimed": Ours(api_base, None, same_validation_as_the_peers)}
        loops = {name: without_its_client(each) for name, each in (alike | variants).items()}
        own = milliseconds_per_attempt(loops, 40)
        row("Own time for an attempt, ms", *(f"{own[name]:.2f}" for name in CONTENDERS))
        row("The same with no time limit, as the peers have none, ms", f"{own['untimed']:.2f}", "", "")
        row("The same with a compiled checker, ms", f"{own['compiled']:.2f}", "", "")
        clients = milliseconds_per_attempt(bare_clients(api_base), 8)
        row("Its bare client, over bare httpx, ms", *(f"{clients[name] - clients['httpx']:.1f}" for name in CONTENDERS))
        whole = milliseconds_per_attempt({name: repeated(each, PROMPT, EMAIL) for name, each in alike.items()}, 8)
        row("A whole attempt, ms", *(f"{whole[name]:.1f}" for name in CONTENDERS))
    modules = ("prompt2loop", "instructor", "pydantic_ai")
    row("`import`, s", *(f"{import_seconds(f'import {name}'):.3f}" for name in modules))
    ready = (
        "from prompt2loop import run_loop; import litellm",
        "import openai; from instructor import from_openai",
        "from pydantic_ai import Agent; import pydantic_ai.models.openai",
    )
    row("`import` with its client, s", *(f"{import_seconds(statement):.1f}" for statement in ready))
    row("A trickled reply under a limit of 1 s, s", *map(seconds_on_a_trickle, CONTENDERS.values()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--api-base", help="run the invoice sample against this server")
    parser.add_argument("--model", default="SmolLM3-3B", help="the model's name on that server")
    parser.add_argument("--tasks", type=int, default=40)
    parser.add_argument("--only", nargs="+", choices=MODES, default=MODES[:4], metavar="MODE", help=", ".join(MODES))
    arguments = parser.parse_args()
    logging.getLogger("instructor").setLevel(logging.CRITICAL)
    if arguments.api_base:
        compare_on_invoices(arguments.api_base, arguments.model, arguments.tasks, arguments.only)
    else:
        compare_on_loopback()


if __name__ == "__main__":
    main()
