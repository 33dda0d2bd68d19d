"""Which capitalised words are names. Inside a sentence the capital shows it, and elsewhere a dictionary is asked."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, Literal

Place = Literal["heading", "fact", "other"]

# Words that are capitalised for stress or by their place in a sentence.
_PLAIN_WORDS = """
a about after all also always an and any are as at avoid be because before both but by can critical do does don each
every exactly for from have here however if important in is it its may most must never no not note of on once only or
otherwise our should since so some such that the their then there these they this those to unless use very we what
when where which while will with without would you your
"""
PLAIN = frozenset(_PLAIN_WORDS.split())

_CAPITALISED = re.compile(r"\b[A-ZÀ-ÖØ-ÞА-Я][^\W\d_]+")
_IN_A_SENTENCE = re.compile(r"[\w,;(] ?[*(]{0,2}$")
_TITLE = re.compile(r"[\W\d]{0,9}[A-Z][\w-]+,? (?:and |& )?[A-Z][\w-]*(?:,? (?:[A-Z][\w-]*|[a-z]{1,4}|&))*[*_]{0,2}")
# What follows a verb or an adverb, and seldom a name.
_AFTER_NO_NAME = re.compile(r", [a-z]| (?:an?|the|this|that|your?|we|it|to|all|any|each)\b")


def names_in(text: str, lower_case: Collection[str], place: Place) -> Iterator[str]:
    """`lower_case` holds the words that the prompt also writes without a capital, which are taken for no name."""
    title, heading = _TITLE.match(text), place == "heading"
    stands_alone = title and (text.startswith(":", title.end()) or (heading and title.end() == len(text)))
    title_ends = title.end() if title and stands_alone else 0  # of a heading or a label in Title Case
    for found in _CAPITALISED.finditer(text):
        word = found[0]
        if word.lower() in PLAIN or word.lower() in lower_case:
            continue
        if heading and text.isupper():
            is_a_name = _is_proper(word)
        elif word.isupper():
            is_a_name = not (heading and title_ends and _is_ordinary(word))
        elif _IN_A_SENTENCE.search(text[max(0, found.start() - 4) : found.start()]):
            is_a_name = found.start() >= title_ends or not _is_ordinary(word)
        elif place == "fact" and not word.endswith(("ing", "ly")):  # "Stripe takes payments", but not "Given a text"
            is_a_name = not (_AFTER_NO_NAME.match(text, found.end()) and _is_ordinary(word))
        else:
            is_a_name = _is_proper(word) or bool(found.start() and text[found.end() :] in ("", "."))  # "Tool: Poetry"
        if is_a_name:
            yield word


def _is_proper(word: str) -> bool:
    """Known only with a capital, as "Norway" is. An unknown word may be of another language."""
    return bool(_dictionary().lookup(word) and not _dictionary().lookup(word.lower()))


def _is_ordinary(word: str) -> bool:
    """Known only without one, unlike "Mark"."""
    return bool(_dictionary().lookup(word.lower()) and not _dictionary().dic.homonyms(word))


@cache
def _dictionary() -> Any:
    from spylls.hunspell import Dictionary

    return Dictionary.from_files("en_US")
