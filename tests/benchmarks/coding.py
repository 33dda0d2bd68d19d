"""A real model in a loop with pytest as its checker, on small synthetic coding tasks.

    python -m tests.benchmarks.coding --model NAME [--api-base URL] [--attempts 3] [--record FILE]

The model's code runs on this machine, with no sandbox. Both ways of retrying share each task's first reply.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from pathlib import Path

import prompt2loop as p2l
from prompt2loop.models import Recorded, Recording
from tests.benchmarks.coding_tasks import TASKS, CodingTask

PROMPT = "You write Python. Reply with one function in a code block, and nothing else."
COMMAND = ["pytest", "-q", "--tb=short"]
NO_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
WAYS = {"reply": "pytest's output fed back", "blind": "blind retry"}


def checker_for(task: CodingTask, cases: dict[str, object], folder: Path):
    workspace = Path(tempfile.mkdtemp(dir=folder))
    (workspace / "test_solution.py").write_text(task.tests(cases), encoding="utf-8")
    return p2l.command_checker(COMMAND, workspace=workspace, write_to="solution.py", env=NO_PLUGINS, memory_mb=500)


async def solve(task: CodingTask, model, options: argparse.Namespace, folder: Path) -> dict[str, tuple]:
    """For each way of retrying: the attempts, why the loop gave up, and whether the held-out tests pass too."""
    checker, held_out = (checker_for(task, cases, folder) for cases in (task.tested, task.held_out))
    budget = p2l.Budget(attempts=options.attempts, seconds=options.seconds)
    outcomes, right = {}, {}
    for way in WAYS:
        try:
            result = await p2l.arun_loop(model, PROMPT, task.request, checker, budget, feedback=way)
        except p2l.LoopFailed as failure:
            outcomes[way] = failure.attempts, str(failure.reason), False
        else:
            if result.output not in right:
                right[result.output] = (await asyncio.to_thread(held_out, result.output)).passed
            outcomes[way] = result.attempts, "", right[result.output]
    return outcomes


def report(results: list[dict[str, tuple]]) -> list[str]:
    lines = ["| After a failure | Pass | Also pass held-out tests | Attempts | Tokens | Gave up |", "| --- " * 6 + "|"]
    firsts = [
        (attempts[:1], "" if attempts and attempts[0].passed else "failed", right and len(attempts) == 1)
        for attempts, _, right in (each["reply"] for each in results)
    ]
    rows = {"nothing (one attempt)": firsts} | {title: [each[way] for each in results] for way, title in WAYS.items()}
    for title, outcomes in rows.items():
        attempts = [attempt for each, _, _ in outcomes for attempt in each]
        reasons = Counter(reason for _, reason, _ in outcomes if reason)
        cells = [
            title,
            f"{len(outcomes) - reasons.total()} of {len(outcomes)}",
            sum(right for _, _, right in outcomes),
            len(attempts),
            f"{sum(attempt.usage.tokens for attempt in attempts):,}",
            ", ".join(f"{count} {reason}" for reason, count in reasons.most_common()),
        ]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return lines


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", required=True, help="a litellm name")
    parser.add_argument("--api-base", help="the address of a local server, which is sent a dummy key")
    parser.add_argument("--attempts", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=2400, help="for each loop, with its wait for the server")
    parser.add_argument("--record", type=Path, help="keep the replies in this file, and resume from it")
    options = parser.parse_args()
    server = {"api_base": options.api_base, "api_key": "none"} if options.api_base else {}
    live = p2l.Model(options.model, temperature=0.3, max_tokens=256, timeout=options.seconds, **server)
    live.prepare()
    with tempfile.TemporaryDirectory() as name:
        model = Recorded(Recording(options.record or Path(name, "replies.jsonl"), options.model), live)
        results = await asyncio.gather(*(solve(task, model, options, Path(name)) for task in TASKS))
    print(f"{options.model}, {len(TASKS)} synthetic tasks, at most {options.attempts} attempts\n")
    print("\n".join(report(results)))


if __name__ == "__main__":
    asyncio.run(main())
