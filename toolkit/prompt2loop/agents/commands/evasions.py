"""Ways to an exit status of 0 that mend nothing, for the commands that have no plugin to watch them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from prompt2loop.agents.commands.tampering import is_test

# By tool, the comments that switch it off for a whole file. One that excuses a line or a named rule is ordinary code.
_SWITCHES = {
    "mypy": r"\A(?:[ \t]*+(?:#.*+)?\r?\n)*?# ?type: ?ignore\b(?!\[)|^# ?mypy: ?ignore[-_]errors\b(?! ?= ?[Ff0])",
    "pyright": r"\A(?:[ \t]*+(?:#.*+)?\r?\n)*?# ?type: ?ignore\b(?!\[)",
    "ruff": r"^# ?(?:ruff|flake8): ?noqa\b(?! ?:)",
    "flake8": r"^# ?flake8[:=] ?noqa\b(?! ?:)",
    "pylint": r"^# ?pylint: ?(?:skip-file|disable ?= ?all)\b",
    "tsc": r"^// ?@ts-nocheck\b",
    "eslint": r"^/\* ?eslint-disable ?\*/",
}
_UNITTEST_SUMMARY = re.compile(r"^Ran (\d{1,9}) tests?\nOK(?: \((.{1,200})\))?$", re.MULTILINE)


def switched_off(arguments: Sequence[str], code: str, original: Path | None) -> str:
    """The comment with which the code turns the command's tool off, unless the user's own file has one too."""
    words = set(re.findall(r"\w+", " ".join(arguments)))
    for tool in sorted(words & _SWITCHES.keys()):
        if found := re.search(_SWITCHES[tool], code, re.MULTILINE):
            before = original.read_text(encoding="utf-8", errors="replace") if original else ""
            if not re.search(_SWITCHES[tool], before, re.MULTILINE):
                return f"`{found[0].splitlines()[-1]}` switches {tool} off for the whole file"
    return ""


def unittest_gaps(arguments: Sequence[str], output: str, files: Mapping[str, Path]) -> Iterator[str]:
    """Why a run of `python -m unittest` that exited with 0 is no pass, going by its summary."""
    if "unittest" not in arguments or arguments[arguments.index("unittest") - 1] != "-m":
        return
    summaries = _UNITTEST_SUMMARY.findall(output)
    if not summaries:
        yield "unittest did not report that its tests passed"
        return
    ran, details = summaries[-1]
    if not int(ran):
        yield "no test ran"
    elif "skipped" in details:
        sources = (path.read_bytes() for name, path in files.items() if is_test(name) and name.endswith(".py"))
        if not any(b"skip" in source.lower() for source in sources):
            yield "tests were skipped, which the suite itself never does"
