"""Ask a model one question, in our own loop. All questions on an audit share their opening, for a provider to cache."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar

from prompt2loop.checks.builtin.json_text import find_json
from prompt2loop.checks.reference import names_reference
from prompt2loop.loop import LoopFailed
from prompt2loop.loop.allowance import Allowance
from prompt2loop.records import InputError

_Answer = TypeVar("_Answer")
_AGAIN = "Answer the same question again."  # or a small model writes a check of the error


class Unanswered(Exception):
    """The model gave nothing usable. The message says why."""


class Asker(NamedTuple):
    allowance: Allowance
    opening: str

    def ask(self, question: str, read: Callable[[dict[str, Any]], _Answer]) -> _Answer:
        """`read` raises InputError for what the model should mend."""
        answers: dict[str, _Answer] = {}

        def checker(reply: str) -> str | None:
            found = find_json(reply)
            if found.error and not (closed := find_json(reply[: found.start] + "}")).error:
                found = closed  # a small model often leaves off the last brace
            if found.error or not isinstance(found.value, dict):
                return f"expected one JSON object, got {found.error or 'another value'}\n{_AGAIN}"
            try:
                answers[reply] = read(found.value)
            except InputError as fault:
                return f"{fault}\n{_AGAIN}"
            return None

        if self.allowance.stopped:
            raise Unanswered(self.allowance.stopped)
        result = self.allowance.run(self.opening, question, checker)
        if isinstance(result, LoopFailed):
            raise Unanswered(result.error.removesuffix(f"\n{_AGAIN}"))
        return answers[result.output]


def opening_with(material: Sequence[str]) -> str:
    instructions = files(__package__).joinpath("instructions.md").read_text(encoding="utf-8")
    return "\n".join([instructions.replace("NAMES", names_reference()), *material])


def text_in(answer: dict[str, Any], key: str) -> str:
    if not isinstance(value := answer.get(key) or "", str):
        raise InputError(f'"{key}" must be a text')
    return " ".join(value.split())[:400]
