"""How often a real agent breaks the rules of its own system prompt, in tau-bench's logs."""

import argparse
from collections import Counter
from pathlib import Path

from prompt2loop import compile_checker, read_logs
from prompt2loop.logs import turns


def report(data: Path) -> list[str]:
    runs = list(read_logs(sorted((data / "logs" / "tau-bench").glob("*.json"))))
    checker = compile_checker(runs[0].system)
    in_turns: Counter[str] = Counter()
    in_runs: Counter[str] = Counter()
    for run in runs:
        broken = [{each.check for each in checker(output, given).violations} for output, given in turns(run)]
        in_turns.update(name for names in broken for name in names)
        in_runs.update(set().union(*broken))
    return [
        f"{spec.description}: broken in {in_turns[spec.name]} turns of {in_runs[spec.name]} runs, out of {len(runs)}"
        for spec in checker.specs
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder that holds logs/tau-bench/")
    print("\n".join(report(parser.parse_args().data)))


if __name__ == "__main__":
    main()
