"""How many of IFEval's failing replies a checker compiled from the prompt catches, and how many good ones it rejects.

The readers were developed on one half of the prompts. The other half is only ever scored.
"""

import argparse
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from prompt2loop import compile_checker


class Judged(NamedTuple):
    half: str
    prompt: str
    broken: list[str]  # the instructions that IFEval's evaluator says were not followed
    feedback: str  # ours; empty if the reply passed


def judge(data: Path) -> Iterator[Judged]:
    checker_for = cache(compile_checker)
    for line in (data / "ifeval" / "verdicts.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        half = "held out" if zlib.crc32(row["prompt"].encode()) % 2 else "development"
        broken = [name for name, followed in zip(row["instructions"], row["followed"], strict=True) if not followed]
        verdict = checker_for(row["prompt"])(row["response"], input=row["prompt"])
        yield Judged(half, row["prompt"], broken, verdict.feedback)


def share_rejected(replies: list[Judged]) -> str:
    rejected = sum(bool(reply.feedback) for reply in replies)
    return f"{rejected} of {len(replies)} ({rejected / max(len(replies), 1):.1%})"


def report(data: Path) -> list[str]:
    replies = list(judge(data))
    lines = []
    for half in ("development", "held out", "all"):
        chosen = [reply for reply in replies if half in (reply.half, "all")]
        caught = share_rejected([reply for reply in chosen if reply.broken])
        rejected = share_rejected([reply for reply in chosen if not reply.broken])
        lines.append(f"IFEval, {half}: failing replies caught {caught}; passing replies rejected {rejected}")
    return lines


def disagreements(data: Path) -> Iterator[str]:
    """Only those of the development half, so that the other stays unseen."""
    wrong = [
        reply for reply in judge(data) if reply.half == "development" and bool(reply.broken) != bool(reply.feedback)
    ]
    cases = Counter((reply.prompt, reply.feedback[:150] or f"missed {', '.join(reply.broken)}") for reply in wrong)
    for (prompt, outcome), count in cases.items():
        yield f"{count} x {outcome}\n    {prompt[-300:]!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ifeval/verdicts.jsonl")
    parser.add_argument("--show", action="store_true", help="list the disagreements of the development half")
    options = parser.parse_args()
    print(*(disagreements(options.data) if options.show else ()), *report(options.data), sep="\n")


if __name__ == "__main__":
    main()
