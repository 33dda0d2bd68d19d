"""Make a command's output fit to feed back: the same for the same error, short, and with the error in it."""

import re
from pathlib import Path

from prompt2loop.masking import environment_secrets, mask_secrets

_LONGEST_LINE = 300
_GAP = "[…]"
_LAST_LINES = 3
_NEAR = 3  # lines on each side of an error that are shown with it

_DURATION = r"(?:\d{1,3}m[ ]?)?\d{1,9}(?:[.,]\d{1,9})?[ ]?(?:[mµun]?s|secs?|seconds?|milliseconds|minutes?)\b"
_COLOUR = re.compile(r"\x1b\[[\d;?]{0,30}[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f]")
_ADDRESS = re.compile(r"(?<=\bat )0x[\da-fA-F]{6,16}\b|(?<=\+)0x[\da-f]{1,16}\b|(?<=\bid=')\d{9,16}")
_RANDOM_NAME = re.compile(r"(?<=<tmp>[/\\])(?:tmp[\w.]{6,12}|go-build\d{1,12}|cc\w{6}\b)")
# The frames of pytest's own import of a test file, which fill the report of a syntax error.
_PLUMBING = re.compile(
    r"^(?:\S{0,300}[/\\](?:_pytest[/\\]\S{1,40}|importlib[/\\]__init__\.py|python[\d.]{1,6}/ast\.py)"
    r"|<frozen importlib\S{1,40}):\d{1,6}: in \S{1,80}\n(?: {4}.*\n){0,4}",
    re.MULTILINE,
)
# pytest shortens long values in the middle, which can leave a part of the temporary folder's name.
_CUT_NAME = re.compile(r"(?<=prompt2loop-)\w{1,8}(?=\.\.\.)|(?<=\.\.\.)\w{1,8}(?=[/\\](?:workspace|pytest-of-))")
_RULER = re.compile(r"([=_!-])\1{3,}+|(?:_ ){4,}+")
_TIMINGS = re.compile(
    rf"""[ ](?:in|took|after)[ ]{_DURATION}(?:[ ]\(\d:\d\d:\d\d\))?
    | [ ]?[(\[]{_DURATION}[)\]]
    | (?<=\t){_DURATION}$
    | ^\d{{1,6}}\.\d\ds[ ](?:call|setup|teardown)[ ].*
    | ^\W{{0,8}}(?:(?:total[ ]|elapsed[ ])?time|duration(?:_ms)?|elapsed|start[ ]at|real|user|sys)[:\s]{{1,20}}\d.*
    | \b\d{{4}}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{{1,9}})?Z?[ ]?
    | ^\[?\d\d:\d\d:\d\d(?:[.,]\d{{1,9}})?\]?[ ]
    | (?<=seed)[=: ]{{1,2}}\d{{1,20}} | (?<=\bpid)[=: ]{{1,2}}\d{{1,9}}""",
    re.VERBOSE | re.IGNORECASE,
)
# Here "in 5 seconds" or a date is a value under test.
_COMPARES = re.compile(r"^[E>+-] |assert|expected|received|\b(?:got|want|left|right)\b", re.IGNORECASE)
_SURE_ERROR = re.compile(
    r"^E {3}|^> {3}|^FAIL|^ERROR\b|^[\w.]{0,80}(?:Error|Exception)\b|\berror(?:\[\w{1,9}\]| \w{1,9})?:|\bpanic"
)
_LIKELY_ERROR = re.compile(r"error|fail|fatal|exception|assert|traceback|:\d{1,6}:\d{1,4}", re.IGNORECASE)


def steady(output: str, copy: Path, temporary: Path) -> str:
    """Without secrets, and without what changes from one run to the next."""
    text = mask_secrets(_PLUMBING.sub("", _COLOUR.sub("", output)), environment_secrets())
    for path, name in ((f"{copy}/", ""), (f"{copy}\\", ""), (str(copy), "."), (str(temporary), "<tmp>")):
        text = text.replace(path, name)
    text = _CUT_NAME.sub("", text).replace(temporary.name.rpartition("-")[2], "")
    lines = text.split("\n")
    cleaned = {line: _steady_line(line.rstrip().rpartition("\r")[2]) for line in set(lines)}  # floods repeat lines
    return "\n".join(cleaned[line] for line in lines if cleaned[line])


def _steady_line(line: str) -> str:
    if len(line) > 4 * _LONGEST_LINE:
        line = line[: 2 * _LONGEST_LINE] + line[-2 * _LONGEST_LINE :]
    line = _RANDOM_NAME.sub("…", _ADDRESS.sub("…", line))
    if not _COMPARES.search(line):
        line = _RULER.sub(lambda ruler: ruler[0][0] * 3, _TIMINGS.sub("", line))
        line = re.sub(r" {2,}+(?=\[ {0,2}\d{1,3}%\]$)", " ", line)
    return (line if len(line) <= _LONGEST_LINE else f"{line[:200]} … {line[-95:]}").rstrip()


def shorten(text: str, limit: int) -> str:
    """Keep the last lines, then the first errors with the lines around them. A later error often follows from those."""
    if len(text) <= limit:
        return text
    lines = text.split("\n")
    kept: set[int] = set()
    room = limit - len(_GAP) - 1
    for at in _by_importance(lines):
        if at in kept or not 0 <= at < len(lines):
            continue
        gaps = 1 - (at - 1 in kept or at == 0) - (at + 1 in kept or at == len(lines) - 1)
        room -= len(lines[at]) + 1 + gaps * (len(_GAP) + 1)
        if room < 0:
            break
        kept.add(at)
    shown = [line if at in kept else _GAP for at, line in enumerate(lines) if at in kept or at == 0 or at - 1 in kept]
    return "\n".join(shown)


def _by_importance(lines: list[str]) -> list[int]:
    end = len(lines) - 1
    order = list(range(end, end - _LAST_LINES, -1))
    for pattern in (_SURE_ERROR, _LIKELY_ERROR):
        errors = {line: at for at, line in reversed(list(enumerate(lines))) if pattern.search(line)}
        for at in sorted(errors.values()):
            order += sorted(range(at - _NEAR, at + _NEAR + 1), key=lambda near: abs(near - at))
    return [*order, *range(end, -1, -1)]
