"""What a rule asks for or forbids, of which part, and in which case."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

Concepts = frozenset[str]

LENGTH_UNITS = ("character", "word", "sentence", "paragraph")  # smallest first


class Force(Enum):
    REQUIRED = auto()
    FORBIDDEN = auto()
    PERMITTED = auto()


@dataclass(frozen=True)
class Bound:
    unit: str
    low: float
    high: float


@dataclass(frozen=True)
class Names:
    kind: str  # "key", "table", "value of status"
    members: frozenset[str]
    closed: bool = False  # no other of the kind is allowed
    any_of: bool = False  # one of them will do


@dataclass(frozen=True)
class Stance:
    force: Force
    topic: Concepts  # every concept, those of `scope` and `case` included
    scope: Concepts = frozenset()  # the part or field that it is about; none for the whole reply
    case: Concepts = frozenset()  # "for beginners", "in emails"
    condition: Concepts = frozenset()
    bound: Bound | None = None
    names: Names | None = None
    owner: str = ""  # "the customer's address" is not "our address"
    verb: str = ""  # what it orders done, if that is more than to say or include something
    deed: Literal["", "say", "use"] = ""  # one may have to use a thing and never mention it
    absolute: bool = False  # "always", "never": it leaves no room for a special case
    fact: bool = False  # it describes, and orders nothing
    aside: bool = False  # the "not B" of "A, not B", which bans B only as a stand-in for A
    beside: Concepts = frozenset()  # the A of such an aside
    implied: bool = False  # it follows from the rule, so it can contradict another but is no part of a repeat
