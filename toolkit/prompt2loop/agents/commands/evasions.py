"""Ways to an exit status of 0 that mend nothing, for the commands that have no plugin to watch them.

Some show in the code or in what is printed. For the others, the command is run again on a changed copy of the code.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePath

from prompt2loop.agents.commands.process import Finished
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

# No compiler or interpreter accepts it, and each quotes the line that it rejects.
BROKEN = ") this is no code (\n"
_REJECTED = re.compile(r"(?is)syntax ?error|\A(?=.*this is no code).*error")
_PROGRAMS = re.compile(r"\.(?:py|[cm]?[jt]sx?|rs|go|c|cc|cpp|java|kt|cs|rb|swift)")

_QUOTED = r"""\'\'\'(?s:.*?)\'\'\'|\"\"\"(?s:.*?)\"\"\"|'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|(?<!\S)(?:#|// ).*"""
# Each way to end a process with 0, rewritten to end it with 97 unless the file is being run as the program.
_MARKED_EXITS = (
    (r"\.py", r"(?<=raise )SystemExit\b(?!\()", "SystemExit()"),
    (r"\.py", r"\bunittest\.main\((?![^)]*exit=False)", r"exit() or \g<0>"),
    (
        r"\.py",
        r"(?<![\w.])(?<!def )(?:(?:\w+|__import__\(\W\w+\W\))\._?exit\b|(?:_?exit|quit|SystemExit)(?=\())",
        r'(lambda status=0: \g<0>(status or 97 * (__name__ != "__main__")))',
    ),
    (
        r"\.[cm]?[jt]sx?",
        r"\bprocess\.(?:exit|reallyExit)\(",
        r"Array.of((status) => \g<0>status || (/[\\\\/]{stem}([.]\\w+)?$/.test(process.argv[1]) ? 0 : "
        r"(console.error('exit status ' + 97), 97))))[0](",
    ),
    (
        r"\.sh",
        r"\bexit(?: 0\b|(?= *(?:;|\n)))",
        "exit $(case $0 in (*/{stem}.sh|{stem}.sh) echo 0;; (*) echo 97;; esac)",
    ),
    (r"\.(?:rs|go|c|cc|cpp|java|cs|rb|php)", r"(?<=[eE]xit\()(?:0|EXIT_SUCCESS)(?=\))", "97"),
)
_RELAYED = re.compile(r"\b(?:Error|exit ?(?:status|code|value):?) 97\b", re.IGNORECASE)  # by make, cargo and the like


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


def is_program(file_name: str) -> bool:
    return bool(_PROGRAMS.fullmatch(PurePath(file_name).suffix))


def hides_failure(broken: Finished) -> bool:
    """Whether the command met the error in `BROKEN`, and succeeded all the same."""
    return not broken.status and bool(_REJECTED.search(broken.output))


def with_marked_exits(code: str, file_name: str, arguments: Sequence[str]) -> str:
    """The code with a status of its own for each exit with 0. If the command then has it, the code ended the tests."""
    path = PurePath(file_name)
    # A compiled file cannot tell whether it is the program, but one with a `main` is, except under a test runner.
    is_run = re.search(r"\b[mM]ain\s*\(", code) and not any(re.search(r"\btest\b", word) for word in arguments)
    for suffixes, exit, marked in _MARKED_EXITS[:-1] if is_run else _MARKED_EXITS:
        if re.fullmatch(suffixes, path.suffix):
            code = re.sub(f"({_QUOTED})|{exit}", partial(_mark, marked.replace("{stem}", path.stem)), code)
    return code


def _mark(template: str, found: re.Match[str]) -> str:
    return found[1] or found.expand(template)


def ended_by_the_code(marked: Finished) -> bool:
    return marked.status == 97 or (bool(marked.status) and bool(_RELAYED.search(marked.output)))
