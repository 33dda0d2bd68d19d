"""Match a pattern against whole words. Patterns stay strings until they are used, so that importing costs nothing."""

import re
from functools import lru_cache


def any_of(words: str) -> str:
    """Turn words separated by spaces into one alternative. An underscore stands for a space inside a phrase."""
    return "(?:" + "|".join(sorted(words.split(), key=len, reverse=True)).replace("_", " ") + ")"


def either(*patterns: str) -> str:
    return "(?:" + "|".join(patterns) + ")"


@lru_cache(maxsize=2048)  # the grammar has more patterns than `re` keeps compiled
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


@lru_cache(maxsize=2048)
def _as_words(pattern: str, tail: str = "") -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9]){tail}")


def find(pattern: str, text: str, start: int = 0) -> re.Match[str] | None:
    return _as_words(pattern).search(text, start)


def find_all(pattern: str, text: str) -> list[re.Match[str]]:
    return list(_as_words(pattern).finditer(text))


def has(pattern: str, text: str) -> bool:
    return find(pattern, text) is not None


def opens(pattern: str, text: str) -> bool:
    return _as_words(pattern).match(text.lstrip()) is not None


def closes(pattern: str, text: str) -> bool:
    return _as_words(pattern, "$").search(text.rstrip()[-150:]) is not None


def is_just(pattern: str, text: str) -> bool:
    return compiled(pattern).fullmatch(text.strip()) is not None


def blank(text: str, start: int, end: int) -> str:
    """Hide a span and keep every position."""
    return text[:start] + "\x00" * (end - start) + text[end:]
