"""What a review finds in a log with no model.

python -m tests.benchmarks.review LOG
"""

import argparse
import time

import prompt2loop as p2l


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", help="a file or folder of logs")
    audit = p2l.Audit(logs=parser.parse_args().log, db=":memory:")
    started = time.process_time()
    findings = audit.review()
    print(f"{findings!r}\n\n{time.process_time() - started:.2f} CPU seconds")
    for finding in findings:
        print(f"\n{finding.observation} Runs: {', '.join(map(str, finding.runs))}")
        print("\n".join(f"  {example.source}: {example.message[:120]}" for example in finding.examples))


if __name__ == "__main__":
    main()
