"""How fast logs are read, against a bare `json.loads` pass over the same synthetic calls.

python -m tests.benchmarks.reading [--calls 100000] [--data DIR]
"""

import argparse
import csv
import gzip
import json
import random
import tempfile
import time
from pathlib import Path

import psutil

from prompt2loop.logs import read_logs
from prompt2loop.records import InputError

WORDS = ["order", "refund", "parcel", "the", "was", "sent", "to", "your", "address", "on", "Monday", "please", "wait"]


def synthetic_calls(count):
    """Calls of about 2 KB, with a system prompt, a verdict, usage and a time."""
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS, k=110)) for _ in range(500)]
    for number in range(count):
        yield {
            "timestamp": f"2025-03-01T10:{number % 60:02}:00Z",
            "system": texts[0],
            "input": f"{number}: {chance.choice(texts)}",
            "output": chance.choice(texts),
            "passed": number % 5 > 0,
            "prompt_tokens": 300,
            "completion_tokens": 150,
            "cost": 0.002,
        }


def write_logs(folder, count):
    with (folder / "calls.jsonl").open("w") as lines, (folder / "calls.json").open("w") as array:
        for number, call in enumerate(synthetic_calls(count)):
            lines.write(json.dumps(call) + "\n")
            array.write(("," if number else "[") + json.dumps(call))
        array.write("]")
    with (folder / "calls.csv").open("w", newline="") as table:
        writer = csv.DictWriter(table, next(synthetic_calls(1)))
        writer.writeheader()
        writer.writerows(synthetic_calls(count))
    with (folder / "calls.jsonl").open("rb") as lines, gzip.open(folder / "calls.jsonl.gz", "wb", 1) as packed:
        packed.writelines(lines)
    with (folder / "chat.jsonl").open("w") as lines:
        for call in synthetic_calls(count):
            messages = [
                {"role": "system", "content": call.pop("system")},
                {"role": "user", "content": call.pop("input")},
            ]
            lines.write(json.dumps(call | {"messages": messages}) + "\n")


def measure_speed(count):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_logs(folder, count)
        start = time.process_time()
        with (folder / "calls.jsonl").open() as lines:
            for line in lines:
                json.loads(line)
        bare = time.process_time() - start
        print(f"{count:,} calls; a bare json.loads pass takes {bare:.2f} s of CPU")
        for path in sorted(folder.iterdir()):
            memory = []
            start = time.process_time()
            for number, _ in enumerate(read_logs(path)):
                if number % 5000 == 0:
                    memory.append(psutil.Process().memory_info().rss)
            seconds = time.process_time() - start
            print(f"{path.name:15} {number + 1:,} runs {seconds / bare:5.1f}x {max(memory) / 1e6:4.0f} MB")


def list_real_logs(folder):
    for path in sorted(path for path in folder.rglob("*.*") if path.is_file()):
        logs = read_logs(path)
        try:
            verdicts = [run.passed for run in logs]
        except InputError as refusal:
            print(f"{path.name}: refused. {refusal}")
        else:
            file = logs.files[0]
            print(
                f"{path.name}: {file.format}, {file.runs} runs, {verdicts.count(False)} failed, {file.skipped} skipped"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=100_000)
    parser.add_argument("--data", type=Path, help="list what is read from each file under DIR/logs instead")
    arguments = parser.parse_args()
    if arguments.data:
        list_real_logs(arguments.data / "logs")
    else:
        measure_speed(arguments.calls)
