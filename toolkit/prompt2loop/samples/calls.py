"""Write a sample's logs: its tasks under the original prompt, one attempt each, as a model really answered them."""

import asyncio
import json
from pathlib import Path
from typing import Any

from prompt2loop.loop import wait
from prompt2loop.loop.attempts import opening_messages
from prompt2loop.models import ChatModel, Recorded, Replies, Request
from prompt2loop.samples.catalogue import Sample
from prompt2loop.shrink import Task

# Two trials of each task show which inputs fail only sometimes. The first is also a study's first attempt.
_TRIALS = 2


def write_logs(sample: Sample, live: ChatModel | None, replies: Replies, path: Path, concurrency: int) -> None:
    prompt, tasks = sample.prompt, sample.tasks()

    async def call(task: Task, trial: int, slots: asyncio.Semaphore) -> dict[str, Any]:
        model = Recorded(replies, live, trial)
        async with slots:
            reply = await model.complete(Request(opening_messages(prompt, task.input), settings=task.settings))
        row: dict[str, Any] = {"model": model.name, "input": task.input, "output": reply.text}
        if sample.mark and task.expected:
            error = sample.mark(reply.text, task.expected)
            row |= {"expected": task.expected, "passed": error is None, "error": error}
        return row | {
            "prompt_tokens": reply.usage.prompt_tokens,
            "completion_tokens": reply.usage.completion_tokens,
            "temperature": task.settings["temperature"],
            "finish_reason": reply.finish_reason,
        }

    async def call_all() -> list[dict[str, Any]]:
        slots = asyncio.Semaphore(concurrency)
        return await asyncio.gather(*(call(task, trial, slots) for trial in range(_TRIALS) for task in tasks))

    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in wait(call_all())]
    path.write_text("".join(lines), encoding="utf-8", newline="\n")
