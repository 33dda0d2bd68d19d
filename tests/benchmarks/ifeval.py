"""How many of IFEval's failing replies a checker compiled from the prompt catches, and how many good ones it rejects.

The readers were developed with these prompts in view, so expect less on others.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from prompt2loop import compile_checker


class Judged(NamedTuple):
    prompt: str
    broken: list[str]  # the instructions that IFEval's evaluator says were not followed
    feedback: str  # ours; empty if the reply passed


def judge(data: Path) -> Iterator[Judged]:
    checker_for = cache(compile_checker)
    for line in (data / "ifeval" / "verdicts.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        broken = [name for name, followed in zip(row["instructions"], row["followed"], strict=True) if not followed]
        verdict = checker_for(row["prompt"])(row["response"], input=row["prompt"])
        yield Judged(row["prompt"], broken, verdict.feedback)


def share_rejected(replies: list[Judged]) -> str:
    rejected = sum(bool(reply.feedback) for reply in replies)
    return f"{rejected} of {len(replies)} ({rejected / max(len(replies), 1):.1%})"


def report(data: Path) -> list[str]:
    replies = list(judge(data))
    caught = share_rejected([reply for reply in replies if reply.broken])
    rejected = share_rejected([reply for reply in replies if not reply.broken])
    return [f"IFEval: failing replies caught {caught}; passing replies rejected {rejected}"]


def disagreements(data: Path) -> Iterator[str]:
    wrong = [reply for reply in judge(data) if bool(reply.broken) != bool(reply.feedback)]
    cases = Counter((reply.prompt, reply.feedback[:150] or f"missed {', '.join(reply.broken)}") for reply in wrong)
    for (prompt, outcome), count in cases.items():
        yield f"{count} x {outcome}\n    {prompt[-300:]!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ifeval/verdicts.jsonl")
    parser.add_argument("--show", action="store_true", help="list the disagreements with IFEval's verdicts")
    options = parser.parse_args()
    print(*(disagreements(options.data) if options.show else ()), *report(options.data), sep="\n")


if __name__ == "__main__":
    main()
