"""Sets of runs as integers: bit `i` stands for the run at position `i`.

Crossing two sets of 100,000 runs then takes microseconds, which is what lets a click rank every failure again.
"""

import sys
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import compress
from operator import or_
from typing import TypeVar

RunSet = int
T = TypeVar("T")

_DIGIT_FOR_BIT = [bytes(b"01"[byte >> bit & 1] for byte in range(256)) for bit in range(8)]


def set_of(positions: Iterable[int]) -> RunSet:
    positions = list(positions)
    bits = bytearray(max(positions, default=0) // 8 + 1)
    for position in positions:
        bits[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(bits, "little")


def set_where(flags: Iterable[bool]) -> RunSet:
    return _from_digits(bytes(flags).translate(_DIGIT_FOR_BIT[0]))


def union(sets: Iterable[RunSet]) -> RunSet:
    return reduce(or_, sets, 0)


def select(values: Iterable[T], runs: RunSet) -> Iterator[T]:
    """The values, one for each run, of those runs that are in the set."""
    return compress(values, f"{runs:b}".encode()[::-1].replace(b"0", b"\0"))


def members(runs: RunSet) -> Iterator[int]:
    return select(range(runs.bit_length()), runs)


def spread(runs: RunSet, count: int) -> list[int]:
    """Up to `count` members, evenly spaced, so that they do not all come from the start of a log."""
    positions = list(members(runs))
    count = min(count, len(positions))
    return [positions[index * len(positions) // count] for index in range(count)]


def by_overlap(sets: Iterable[RunSet]) -> list[RunSet]:
    """The runs that are in exactly one of the sets, in exactly two, and so on."""
    at_least: list[RunSet] = []
    for runs in sets:
        carried = runs
        for level, reached in enumerate(at_least):
            at_least[level], carried = reached | carried, reached & runs
            if not carried:
                break
        if carried:
            at_least.append(carried)
    return [runs & ~more for runs, more in zip(at_least, [*at_least[1:], 0], strict=False)]


def pack(runs: RunSet) -> str:
    return zlib.compress(runs.to_bytes((runs.bit_length() + 7) // 8, "little"), 1).hex()


def unpack(packed: str) -> RunSet:
    return int.from_bytes(zlib.decompress(bytes.fromhex(packed)), "little")


class Weights:
    """A whole number for each run, kept as one set for each binary digit, so that a sum needs no loop over runs."""

    def __init__(self, values: Sequence[int]) -> None:
        numbers = array("Q", values)
        if sys.byteorder == "big":
            numbers.byteswap()
        data = numbers.tobytes()
        self._digits = [
            _from_digits(data[bit // 8 :: 8].translate(_DIGIT_FOR_BIT[bit % 8]))
            for bit in range(max(values, default=0).bit_length())
        ]

    def total(self, runs: RunSet) -> int:
        return sum((runs & digit).bit_count() << bit for bit, digit in enumerate(self._digits))


def _from_digits(digits: bytes) -> RunSet:
    return int(digits[::-1] or b"0", 2)
