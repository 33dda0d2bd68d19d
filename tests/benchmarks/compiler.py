"""Every figure about the compiler, with no model: kinds, IFEval, everyday wording, conflicts, coverage and speed."""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

from prompt2loop import Audit, compile_checker
from prompt2loop.authors.wording import plan_checks
from prompt2loop.decoding import read_text
from prompt2loop.prompts import read_prompt, split
from prompt2loop.prompts.kinds import classify
from tests.benchmarks import conflicts, ifeval, kinds, wording

SAMPLES = Path(__file__).parents[2] / "sample_prompts"
RULES = 500


def prompt_files(data: Path) -> list[Path]:
    return sorted(path for path in (data / "prompts").glob("*/*") if path.suffix)


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / max(whole, 1):.0%})"


def coverage(data: Path) -> Iterator[str]:
    """Twice: by our own idea of what is checkable, which flatters us, and by the labels."""
    checkable = checked = 0
    for path in prompt_files(data):
        rules = split(read_prompt(path))
        plan = plan_checks(rules)
        rules = classify(rules, plan.checks)
        with_check = {rule for spec in plan.checks for rule in spec.rules}
        checkable += sum(rule.checkable for rule in rules)
        checked += sum(rule.checkable and rule.id in with_check for rule in rules)
    yield f"Coverage, rules in prompts/ that we call checkable: {share(checked, checkable)} get a check"

    labels = [label for label in kinds.read_labels(data) if label.checkable]
    lines = {file: checked_lines(file) for file in {label.file for label in labels}}
    found = sum(label.line in lines[label.file] for label in labels)
    yield f"Coverage, lines labelled checkable: {share(found, len(labels))} get a check"


def checked_lines(file: Path) -> set[int]:
    rules = split(read_text(file))
    with_check = {rule for spec in plan_checks(rules).checks for rule in spec.rules}
    spans = [range(rule.line, rule.line + rule.text.count("\n") + 1) for rule in rules if rule.id in with_check]
    return {line for span in spans for line in span}


def long_prompt(data: Path) -> str:
    """Real rules, as many from each prompt as it takes."""
    prompts = [
        [rule.statement for rule in split(read_prompt(path)) if rule.form == "item"] for path in prompt_files(data)
    ]
    in_turn = [rules[place] for place in range(RULES) for rules in prompts if place < len(rules)]
    return "".join(f"- {statement}\n" for statement in list(dict.fromkeys(in_turn))[:RULES])


def audit_time(data: Path) -> str:
    text = long_prompt(data)
    started = time.process_time()
    audit = Audit.from_text(text, db=":memory:")
    found = f"{len(audit.rules)} rules, {len(audit.conflicts)} conflicts, {len(audit.checker)} checks"
    return f"Audit of a long prompt ({found}): {time.process_time() - started:.2f} s of CPU"


def checking_time() -> str:
    checker = compile_checker(read_prompt(SAMPLES / "invoices" / "prompt.md"))
    tasks = [json.loads(line) for line in read_text(SAMPLES / "invoices" / "tasks.jsonl").splitlines()]
    replies = [(json.dumps(task["expected"]), task["input"]) for task in tasks] * 50
    checker(*replies[0])  # imports jsonschema
    started = time.process_time()
    passed = sum(checker(*reply).passed for reply in replies)
    each = (time.process_time() - started) / len(replies)
    passing = share(passed, len(replies))
    return f"Invoice checker, {len(checker)} checks: {each * 1e6:.0f} µs of CPU a reply; {passing} pass"


def report(data: Path) -> Iterator[str]:
    speed = [audit_time(data), checking_time()]  # first, while no rule has been parsed and cached
    yield from kinds.report(data)
    yield from ifeval.report(data)
    yield from wording.report(data)
    yield from conflicts.report(data)
    yield from coverage(data)
    yield from speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds prompts/, labels/ and ifeval/")
    data = parser.parse_args().data
    if missing := [name for name in ("prompts", "labels", "ifeval") if not (data / name).is_dir()]:
        parser.error(f"{data} has no folder {missing[0]}/")
    for line in report(data):
        print(line, flush=True)


if __name__ == "__main__":
    main()
