"""From a rule's words to concepts, so that "never swear" and "no profanity" compare equal."""

import re
from functools import cache, lru_cache
from importlib.resources import files

_WORD = re.compile(r"[^\W一-鿿]+(?:\.\w+)*|[一-鿿*]")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|(?<![su])(?<!si)(?<!lia)(?<!thi)s)$")
_DATE_FORMAT = re.compile(
    r"\b(?:yyyy|yy|mm|dd)(?:[-/. ](?:yyyy|yy|mmm?|dd)){2}\b|\biso[ -]?8601\b|\biso (?=format|date)"
)
_SAMPLE_DATE = re.compile(r"\b(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?:t[\d:.]{5,15}z?)?\b")
_TAG = re.compile(r"</?(\w{1,40})>")
_IRREGULAR = {
    "using": "use",
    "used": "use",
    "came": "come",
    "gave": "give",
    "sent": "send",
    "told": "tell",
    "ran": "run",
    "doing": "do",
    "goes": "go",
    "being": "be",
    "shown": "show",
}


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    if "_" in word or len(word) < 4:
        return word
    word = re.sub(r"ie[sd]$", "y", word)
    word = re.sub(r"(?<=\w{3})is(e|es|ed|ing)$", r"iz\1", word)
    word = _SUFFIX.sub("", re.sub(r"ings$", "ing", word))
    return re.sub(r"([b-df-hj-np-tv-z])\1$", r"\1", word.removesuffix("e") if len(word) > 3 else word)


@cache
def _thesaurus() -> tuple[dict[tuple[str, ...], str], dict[str, str]]:
    """Phrases by their stems, and as written, which tells "formatting" from "format"."""
    text = files(__package__).joinpath("thesaurus.txt").read_text(encoding="utf-8")
    stemmed: dict[tuple[str, ...], str] = {}
    exact: dict[str, str] = {}
    for line in text.replace("\n  ", " ").splitlines():
        if line and not line.startswith("#"):
            concept, _, phrases = line.partition(": ")
            for phrase in phrases.split(", "):
                # What is "not provided" is missing, but "do not provide" is a ban.
                if not (phrase.startswith("not ") and phrase.endswith("ed")):
                    stemmed.setdefault(tuple(map(_stem, phrase.split())), concept)
                exact.setdefault(phrase, concept)
    return stemmed, exact


@cache
def _longest_phrases() -> dict[str, int]:
    """The length of the longest phrase that each stem opens."""
    return {phrase[0]: len(phrase) for phrase in sorted(_thesaurus()[0], key=len)}


def concepts_in(text: str) -> list[str]:
    """The concepts of lower-case text, in order. A word that the thesaurus lacks is its own concept."""
    return list(_concepts_in(text))


@lru_cache(maxsize=8192)  # a clause is read for its topic, its scope and its case
def _concepts_in(text: str) -> tuple[str, ...]:
    text = _SAMPLE_DATE.sub(_date_format, text)
    found = [
        f"date format={'YYYY-MM-DD' if match.startswith('iso') else match.upper()}"
        for match in _DATE_FORMAT.findall(text)
    ]
    found += [f'"<{name}>"' for name in _TAG.findall(text)]
    text = _TAG.sub(" ", text)
    stemmed, exact = _thesaurus()
    longest = _longest_phrases()
    words = _WORD.findall(re.sub(r"n['’]t\b|['’](?:s|re|ve|ll)\b", "", _DATE_FORMAT.sub(" ", text)))
    stems = [_stem(word) for word in words]
    index = 0
    while index < len(words):
        size = min(longest.get(stems[index], 1), len(words) - index) + 1
        concept = ""
        while not concept and size > 1:
            size -= 1
            span = slice(index, index + size)
            unknown = stems[index] if size == 1 else ""
            concept = exact.get(" ".join(words[span])) or stemmed.get(tuple(stems[span]), unknown)
        if concept != "_":
            found.append(concept)
        elif size == 1 and _narrows_a_noun(words, index):
            found.append(words[index])
        index += size
    return tuple(found)


def _narrows_a_noun(words: list[str], index: int) -> bool:
    """Whether a word that is empty elsewhere tells one thing from another here: "used items", "user files"."""
    if not 0 <= index < len(words) - 1 or _thesaurus()[0].get((_stem(words[index + 1]),)) == "_":
        return False
    if words[index].endswith("ed"):
        return index > 0 and words[index - 1] in ("for", "of", "on", "with", "any", "all")
    return words[index] in ("user", "customer", "other") and not {"the", "a", "every", "each"} & set(words[:index][-1:])


def _date_format(date: re.Match[str]) -> str:
    """The format that a sample date shows, if it can be read only one way."""
    if len(date[1]) == 4:
        return date[2].join(("yyyy", "mm", "dd"))
    if len(date[4]) == 4 and max(int(date[1]), int(date[3])) > 12:
        return date[2].join(("dd", "mm", "yyyy") if int(date[1]) > 12 else ("mm", "dd", "yyyy"))
    return date[0]


@cache
def _known() -> frozenset[str]:
    return frozenset(concept.lstrip("-") for concept in _thesaurus()[1].values())


def is_known(concept: str) -> bool:
    """Whether it is one of the things that rules are commonly about, or is spelt out exactly."""
    return concept.lstrip("-") in _known() or is_setting(concept) or is_literal(concept)


def is_setting(concept: str) -> bool:
    return "=" in concept and not concept.startswith('"')


def is_part(concept: str) -> bool:
    """Whether it names a part of the work, such as the title or a field."""
    return concept.startswith("@")


def is_literal(concept: str) -> bool:
    return concept.startswith('"')
