"""What a reader makes of a clause."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from prompt2loop.checks.literals import verbatim

# A turn that only calls a tool is not yet the reply.
_IS_WRITTEN = "text.strip() or not calls"


@dataclass(frozen=True)
class Scope:
    """The part of the reply that a requirement holds for; by default, all of it."""

    part: str = ""  # as `in_parts` takes it: "each bullet", "paragraph 2"
    section: str = ""
    doubt: str = ""  # set if the clause speaks of something that a check cannot find

    @property
    def arguments(self) -> dict[str, str]:
        return {name: value for name, value in (("part", self.part), ("section", self.section)) if value}

    @property
    def description(self) -> str:
        places = [self.part if self.part.startswith("each") or self.part[-1:].isdigit() else f"the {self.part}"]
        places = places * bool(self.part) + [f"the {self.section} section"] * bool(self.section)
        return f" in {' of '.join(places)}" if places else ""

    def whole_reply(self) -> "Scope":
        """For a check that can look only at the whole reply."""
        return Scope(doubt=self.doubt or (f"it holds only{self.description}" if self.arguments else ""))


@dataclass(frozen=True)
class Constraint:
    function: Callable[..., Any] | None  # a built-in check. Without one, `arguments` are fields of the check form
    arguments: dict[str, Any]
    description: str
    span: tuple[int, int]  # the words of the clause that it accounts for
    scope: Scope = field(default_factory=Scope)
    name: str = ""
    topic: str = ""  # a pattern for the same subject, to notice a rule elsewhere that makes an exception
    asks: bool = False  # it wants something to be there, where others only limit or forbid
    whole: bool = True
    explains: str = ""  # a pattern for the words, in or around its span, that it covers. Without one, its whole span


def expressed(name: str, require: str, description: str, span: tuple[int, int], **others: Any) -> Constraint:
    """A constraint that one expression says."""
    fields = {"when": _IS_WRITTEN, "require": require, "say": f"reply: expected {verbatim(description)}"}
    return Constraint(None, fields, description, span, name=name, **{"asks": True, **others})


def bounds(least: int | None, most: int | None) -> dict[str, Any]:
    """The arguments for a count, without those that bound nothing."""
    return {name: value for name, value in (("least", least or None), ("most", most)) if value is not None}
