"""The code in a model's reply."""

import ast
import re
import textwrap
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from prompt2loop.agents.commands.tampering import is_test
from prompt2loop.checks.reading.fences import Fence, fences_in, whole_fence
from prompt2loop.loop.embedded import after_reasoning, final_channel

_DEFINES = re.compile(r"^(?:async |export |pub |public )*(?:def|class|fn|func|function)\b ?(\w*)", re.MULTILINE)
_MOST_INNER_FENCES = 10
_NEWER = re.compile(
    r"\b(?:fixed|corrected|revised|updated|(?:final|new|correct) (?:code|version)|after(?=\W{0,4}$))\b", re.I
)
_OLDER = re.compile(
    r"\b(?:original|previous|old|buggy|the (?:bug|problem|error) (?:is|was)|before(?=\W{0,4}$))\b", re.I
)
_NOT_THE_FILE = {"bash", "sh", "shell", "console", "text", "output", "plaintext", "pycon", "diff"}
_TAGS = {
    "py": ("python", "python3"),
    "js": ("javascript",),
    "ts": ("typescript",),
    "rs": ("rust",),
    "rb": ("ruby",),
    "sh": ("bash", "shell"),
    "cpp": ("c++",),
    "cs": ("csharp", "c#"),
    "yml": ("yaml",),
    "md": ("markdown",),
}


class _Listing(NamedTuple):
    tag: str
    code: str
    lead: str  # the line of prose that introduces it


def code_in(reply: str, file_name: str) -> str:
    """The reply itself, or the block that is most likely the file: in its language, with definitions, and longest."""
    text = reply if _is_python(reply) else after_reasoning(final_channel(reply))
    suffix = PurePath(file_name).suffix.lower().lstrip(".")
    tags = (suffix, *_TAGS.get(suffix, ()))
    fences = fences_in(text)
    if not any(_opens_a_block(text, fence) for fence in fences) or (suffix == "py" and _is_python(text)):
        return text
    if suffix in ("md", "rst", "txt"):  # a document has fences of its own
        opening, rest = fences[0], text[fences[0].offset :].rstrip()
        mark = text[opening.span[0]]
        is_wrapped = not text[: opening.span[0]].strip() and opening.tag in tags and rest.endswith(mark * 3)
        return rest.rstrip(mark) if is_wrapped else text
    blocks = list(_blocks(text, fences, is_python=suffix == "py"))
    if not blocks:
        return "" if whole_fence(text) else text

    def likelihood(block: _Listing) -> tuple[bool, bool, bool, bool, int]:
        is_possible = block.tag in tags or block.tag not in _NOT_THE_FILE
        is_companion = _tests_or_uses(block.code, file_name)
        defines = bool(_DEFINES.search(block.code))
        return is_possible, block.tag in (*tags, ""), not is_companion, defines, len(block.code)

    best = max(blocks, key=likelihood)
    for later in blocks[blocks.index(best) + 1 :]:
        if likelihood(later)[:-1] == likelihood(best)[:-1] and _replaces(later, best):
            best = later
    return best.code


def _opens_a_block(text: str, fence: Fence) -> bool:
    """Amid a line, a mark is more likely in a comment or a string of the code."""
    before = text[max(0, fence.span[0] - 40) : fence.span[0]].rpartition("\n")[2]
    return before.rstrip().endswith(":") and bool(fence.tag) if before.strip() else len(before) <= 8


def _blocks(text: str, fences: list[Fence], *, is_python: bool) -> Iterator[_Listing]:
    position = 0
    for number, fence in enumerate(fences, 1):
        start = fence.offset
        if start < position or not fence.text.strip():
            continue
        end = start + len(fence.text)
        if is_python and any(fence.text.count(quotes) % 2 for quotes in ('"""', "'''")):
            # The fence that seems to close it may be in a docstring.
            later = fences[number : number + _MOST_INNER_FENCES]
            ends = (edge for each in later for edge in (each.span[0], each.offset + len(each.text)))
            end = next((at for at in ends if _is_python(textwrap.dedent(text[start:at]))), end)
        code = textwrap.dedent(text[start:end])
        prose = [line for line in text[position : fence.span[0]].splitlines() if line.strip("`~ \t")]
        yield _Listing(fence.tag, code, prose[-1] if prose else "")
        position = end


def _tests_or_uses(code: str, file_name: str) -> bool:
    """Whether this is code that a model adds beside the file: its own tests, or an example that imports it."""
    stem = re.escape(PurePath(file_name).stem)
    if re.search(
        rf"^(?:from|import) {stem}\b(?!\.)|(?:require\(|from )['\"]\.\.?/{stem}(?:\.\w+)?['\"]", code, re.MULTILINE
    ):
        return True
    names = _DEFINES.findall(code)
    return bool(names) and not is_test(file_name) and all(re.match("test_|[Tt]est[A-Z]", name) for name in names)


def _replaces(later: _Listing, earlier: _Listing) -> bool:
    """A model quotes the faulty code and then mends it. A mere excerpt of its answer replaces nothing."""
    names = set(_DEFINES.findall(earlier.code))
    is_called_newer = _NEWER.search(later.lead) or (_OLDER.search(earlier.lead) and not _NEWER.search(earlier.lead))
    return bool(names and is_called_newer) and names <= set(_DEFINES.findall(later.code))


def _is_python(text: str) -> bool:
    """A fence in a docstring is part of the code."""
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
