"""Audit each public log in a data folder against its own system prompt, and print the failures that are found.

python -m tests.benchmarks.diagnosis --data DIR
"""

import argparse
from pathlib import Path

import prompt2loop as p2l


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="a folder with one folder of logs a tool under logs/")
    for folder in sorted((parser.parse_args().data / "logs").glob("*/")):
        audit = p2l.Audit(logs=folder, db=":memory:")
        print(f"{folder.name}: {audit.logs.summary}")
        for failure in audit.failures:
            seen = f"{failure.occurrences} times, in {failure.count} runs and {failure.in_passed} passed ones"
            print(f"  {failure.diagnosis:16}  {failure.title[:90]} ({seen})")


if __name__ == "__main__":
    main()
