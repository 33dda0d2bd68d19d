"""Figures and long texts, as a sentence shows them."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], joint: str = "or") -> str:
    """Such as "a, b or c"."""
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
