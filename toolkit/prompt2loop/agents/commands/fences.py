"""The code in a model's reply."""

import ast
import re
import textwrap
from pathlib import PurePath

from prompt2loop.checks.snippets import fenced_snippets

_OPENS_A_BLOCK = re.compile(r"^[ \t]{0,8}(?:```|~~~)|: ?```\w{1,20}\r?$", re.MULTILINE)
_LEADING_THOUGHT = re.compile(r"\A\s*<(think|thinking)>.*?</\1>\s*", re.DOTALL)
_DEFINES = re.compile(r"^(?:async |export |pub |public )*(?:def|class|fn|func|function)\b", re.MULTILINE)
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


def code_in(reply: str, file_name: str) -> str:
    """The reply itself, or the block that is most likely the file: in its language, with definitions, and longest."""
    text = _LEADING_THOUGHT.sub("", reply)
    suffix = PurePath(file_name).suffix.lower().lstrip(".")
    tags = (suffix, *_TAGS.get(suffix, ()))
    if not _OPENS_A_BLOCK.search(text) or (suffix == "py" and _is_python(text)):
        return text
    if suffix in ("md", "rst", "txt"):  # a document has fences of its own
        first, _, rest = text.strip().partition("\n")
        is_wrapped = first.startswith("```") and first.strip("`\r ") in tags and rest.endswith("```")
        return rest.rstrip("`") if is_wrapped else text
    blocks = [(block.tag, textwrap.dedent(block.text)) for block in fenced_snippets(text) if block.text.strip()]

    def likelihood(block: tuple[str, str]) -> tuple[bool, bool, bool, int]:
        tag, code = block
        return tag in tags or tag not in _NOT_THE_FILE, tag in (*tags, ""), bool(_DEFINES.search(code)), len(code)

    return max(blocks, key=likelihood)[1] if blocks else text


def _is_python(text: str) -> bool:
    """A fence in a docstring is part of the code."""
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
