"""What a prompt's rules ask of the reply's fields, and where in the reply each field lies."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from prompt2loop.checks.builtin.json_shape import fits_schema
from prompt2loop.checks.schemas import child, leaf, parent_of
from prompt2loop.prompts.grammar import Clause
from prompt2loop.records import Declined, Rule

_OF_EACH = re.compile(r"\b(?:each|every|per|objects|items|entries|elements)\b")
_EACH_THING = re.compile(r"\b(?:each|every) (?:of the )?(\w+)")
_WHOLE_REPLY = re.compile(r"json|repl|respons|output|answer")


@dataclass(frozen=True)
class Ask:
    """JSON Schema keywords, or the arguments of a check function where a schema cannot say it."""

    arguments: Mapping[str, Any]
    function: Callable[..., Any] = fits_schema
    below: str = ""  # "[]" if it is asked of each item
    implies: str = ""  # the type that it takes for granted, as a range does a number

    @property
    def keywords(self) -> Mapping[str, Any]:
        return self.arguments if self.function is fits_schema else {}


@dataclass(frozen=True)
class Need:
    rule: Rule
    field: str  # a path, such as "lines[].price"
    ask: Ask
    guessed: bool = False  # read from an example, so a rule that states something else outranks it
    whole: bool = False


@dataclass(frozen=True)
class Keys:
    """A rule names keys of one object."""

    rule: Rule
    parent: str
    required: tuple[str, ...]
    closed: bool = False  # it allows no others
    listed: bool = True  # it sets out the object's keys, and does not just insist on one


@dataclass
class Shape:
    """What the prompt's sketches and sentences say of the reply, each on its own. `combine` makes checks of it."""

    needs: list[Need] = field(default_factory=list)
    keys: list[Keys] = field(default_factory=list)
    closing: list[tuple[Rule, bool]] = field(default_factory=list)  # rules against other keys, and if that is all
    allowed: list[tuple[str, Any]] = field(default_factory=list)  # (field, a value that it may take in some case)
    optional: set[str] = field(default_factory=set)
    declined: list[Declined] = field(default_factory=list)
    sketched: list[str] = field(default_factory=list)  # the fields that a schema or an example shows
    samples: list[tuple[str, str]] = field(default_factory=list)  # (field, a value that the prompt holds up as good)
    has_alternative: bool = False  # some replies have other keys altogether, such as {"error": ...}
    null_line: int = 0  # where null was last asked for

    def copy(self) -> "Shape":
        return Shape(**{name: copy(value) for name, value in vars(self).items()})


@dataclass
class Catalog:
    paths: dict[str, None] = field(default_factory=dict)  # in order
    lists: set[str] = field(default_factory=set)  # the paths that hold lists; "" if the reply is one
    objects: set[str] = field(default_factory=set)  # the paths said to hold an object, or a list of them
    sketched: frozenset[str] = frozenset()  # the paths that a schema or an example shows

    @property
    def root(self) -> str:
        """The object that holds the fields: the reply, or each of its items."""
        return "[]" if "" in self.lists else ""

    @property
    def names(self) -> set[str]:
        return {leaf(path) for path in self.paths}

    def add(self, path: str) -> None:
        self.paths[path] = None
        if outer := parent_of(path).removesuffix("[]"):
            self.add(outer)

    def keys_of(self, parent: str) -> list[str]:
        return [leaf(path) for path in self.paths if parent_of(path) == parent and not path.endswith("]")]

    def inside(self, path: str) -> str:
        """The object that holds the keys of a field."""
        return f"{path}[]" if path in self.lists else path

    def place(self, name: str, clause: Clause, position: int = 0) -> str | None:
        """The path that a name stands for, or None if it could be one of several."""
        paths = [path for path in self.paths if f".{path.replace('[]', '')}".endswith(f".{name}") or path == name]
        if len(paths) > 1:
            text = clause.text.lower()
            paths = [path for path in paths if (outer := leaf(parent_of(path))) and outer.rstrip("s") in text]
            return paths[0] if len(paths) == 1 else None
        if paths:
            return paths[0]
        owner = self.owner(clause, [], position) or self.root
        return child(self.root if leaf(owner.removesuffix("[]")) == name else owner, name)  # no list lies in itself

    def owner(self, clause: Clause, mentioned: list[str], position: int) -> str | None:
        """The object whose keys the clause lists at `position`, or None if there is no telling."""
        before = clause.words[:position]
        if mentioned:
            path = mentioned[-1].removesuffix("[]")
            return f"{path}[]" if _OF_EACH.search(before) else self.inside(path)
        each = _EACH_THING.search(before)
        if not each or self.root:
            return self.root
        if _WHOLE_REPLY.match(each[1]) or each[1] == "time":
            return ""
        return f"{min(self.lists).removesuffix('[]')}[]" if len(self.lists) == 1 else None
