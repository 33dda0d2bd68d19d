"""How an audit's time and memory grow with the logs, and how long a click takes on a large audit.

    python -m tests.benchmarks.scale [--calls 100000] [--profile]

The log is synthetic. Times are CPU seconds, and each audit runs in a process of its own so that its memory is its own.
"""

import argparse
import cProfile
import json
import pstats
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import prompt2loop as p2l

BANNED = """synergy leverage delve tapestry unfortunately honestly basically obviously guarantee lawsuit cheap
    competitor whatever""".split()  # noqa: SIM905
RULES = [
    "Use at most 150 words.",
    "Use at least 20 words.",
    "Write at most 14 sentences.",
    "Keep the reply under 1200 characters.",
    "Write at most 4 paragraphs.",
    'Start the reply with "Hello".',
    'End the reply with "The Harbour team".',
    'Always include the word "order".',
    "Do not use emoji.",
    "Do not use Markdown.",
    "Do not include URLs.",
    "Never include email addresses.",
    "Never include phone numbers.",
    "Do not use exclamation marks.",
    "Do not use semicolons.",
    "Do not use bullet points.",
    'Never say "as an AI".',
    *(f'Never use the word "{word}".' for word in BANNED),
]
PROMPT = "You answer the customers of Harbour, a shop for sailing gear.\n\n" + "".join(f"- {rule}\n" for rule in RULES)
WORDS = """the a your our we will have has been is was to for with and of on in parcel rope sail jacket refund courier
    depot label size colour week morning address payment invoice return exchange arrived sent packed checked""".split()  # noqa: SIM905
SLIPS = [" Unfortunately it is late.", " Great news!", " See https://example.com/help.", " **Please note** this."]


def write_log(path, calls):
    """Calls of about 2 KB, half of it the system prompt. One in ten breaks a rule and one in a hundred is a 429."""
    chance = random.Random(0)
    sentences = [" ".join(chance.choices(WORDS, k=11)).capitalize() + "." for _ in range(5000)]
    with path.open("w") as file:
        for number in range(calls):
            luck = chance.random()
            body = " ".join(chance.choices(sentences, k=8)) + (chance.choice(SLIPS) if luck < 0.1 else "")
            record = {
                "system": PROMPT,
                "input": f"Order {number // 2}. " + " ".join(random.Random(number // 2).choices(sentences, k=4)),
                "output": f"Hello,\n\nAbout your order {number // 2}. {body}\n\nThe Harbour team",
                "passed": 0.1 <= luck < 0.99,
                "error": None,
                "prompt_tokens": 330,
                "completion_tokens": chance.randint(100, 140),
                "timestamp": 1_760_000_000 + number * 10,
            }
            if luck >= 0.99:
                record |= {"output": "", "error": f"Error code: 429 - retry in {number % 60}s", "completion_tokens": 0}
            file.write(json.dumps(record) + "\n")


def seconds_for(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def bare_pass(path):
    with path.open() as file:
        for line in file:
            json.loads(line)


def audit_once(log):
    audit = p2l.Audit.from_text(PROMPT, db=log.with_suffix(".db"))
    seconds = seconds_for(lambda: (audit.load_logs(log), audit.failures, audit.logs))
    backtest = audit.backtest()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return seconds, sum(row.seconds for row in backtest) * audit.logs.read, len(backtest), peak


def clicks(log):
    """Each click is a change and then the reads that draw the step again."""
    facts = "".join(f"- Shelf {number} of the depot holds item K{number * 7}.\n" for number in range(499 - len(RULES)))
    p2l.Audit(db=log.with_suffix(".db")).set_prompt(PROMPT + "\n## Stock\n\n" + facts)
    opened = []
    times = {"reopen the file": seconds_for(lambda: opened.append(p2l.Audit(db=log.with_suffix(".db"))))}
    audit = opened[0]

    def redraw():
        return audit.rules, audit.rule_stats(), audit.checks, audit.failures, audit.logs

    times["first draw"] = seconds_for(redraw)
    for name, click in {
        "relabel a rule": lambda: audit.relabel(audit.rules[1], "judgement"),
        "pin a rule": lambda: audit.pin(audit.rules[2]),
        "switch a check off": lambda: audit.enable(audit.failures[0].checks[0], False),
        "undo": audit.undo,
        "set a cost": lambda: audit.set_cost(audit.failures[1], 2),
        "relabel a run": lambda: audit.relabel_run(audit.failures[0].examples[0], True),
        "examples of a failure": lambda: audit.failures[2].examples,
        "last page of runs": lambda: audit.runs(offset=audit.logs.read - 20),
    }.items():
        times[name] = seconds_for(lambda click=click: (click(), redraw()))
    return len(audit.rules), times


def in_own_process(function, *arguments):
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--calls", type=int, default=100_000)
    parser.add_argument("--profile", action="store_true", help="print where the time goes, and nothing else")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        totals = []
        for calls in [options.calls] if options.profile else [options.calls // 10, options.calls]:
            log = Path(folder, f"{calls}.jsonl")
            write_log(log, calls)
            if options.profile:
                p2l.Audit.from_text(PROMPT)
                profile = cProfile.Profile(time.thread_time)
                profile.runcall(audit_once, log)
                pstats.Stats(profile).sort_stats("cumulative").print_stats(70)
                return
            bare = min(seconds_for(lambda log=log: bare_pass(log)) for _ in range(3))
            seconds, in_checks, checks, peak = in_own_process(audit_once, log)
            totals.append(seconds)
            sizes = log.stat().st_size, log.with_suffix(".db").stat().st_size
            print(
                f"{calls:,} calls of {sizes[0] // calls:,} bytes, {checks} checks: {seconds:.1f} s, "
                f"{seconds / bare:.0f} times a bare json.loads pass ({bare:.2f} s); {in_checks:.1f} s in checks; "
                f"peak {peak:.0f} MB; audit file {sizes[1] / 2**20:.0f} MB of the log's {sizes[0] / 2**20:.0f} MB"
            )
        print(f"Ten times the calls take {totals[1] / totals[0]:.1f} times as long.")
        rules, times = in_own_process(clicks, log)
        print(f"With {rules} rules and {options.calls:,} runs:")
        for name, seconds in times.items():
            print(f"  {name:24}{seconds * 1000:6.0f} ms")


if __name__ == "__main__":
    main()
