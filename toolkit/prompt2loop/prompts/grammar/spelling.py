"""Text as the grammar reads it: one mark for each quotation, and one spelling for what people write in many ways.

The marks keep the "never" or the comma inside a quotation from being grammar.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from prompt2loop.prompts.grammar.matching import compiled

# The marks are private-use characters: the n-th literal of a rule is U+E000 + n.
_FIRST_MARK = 0xE000
_MOST_MARKS = 0x1900
LITERAL = "[\ue000-\uf8ff]"

_QUOTED = re.compile(
    r"""(?<!`)`(?P<backtick>[^`\n]{1,300})`(?!`)
    | (?<![^\s(\[:])(?:”|“(?![^“”]{0,2000}”)|"(?![^"“]{0,300}“))  # editors curl one mark of a pair, or the wrong way
        (?P<mismatched>[^\s"“”][^"“”\n]{0,300})(?<![\s(\[])["“”](?![0-9A-Za-z])
    | (?<![0-9A-Za-z])"(?P<double>[^"]{0,2000})"
    | “(?P<curly>[^“”]{0,2000})”
    | „(?P<low>[^“”]{1,300})[“”]
    | «\ ?(?P<guillemet>[^«»]{1,300}?)\ ?»
    | [「『](?P<corner>[^」』]{1,300})[」』]
    | (?<![0-9A-Za-z])['‘](?P<single>(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300})['’](?![0-9A-Za-z])
    | (?P<bare>\{\{[^{}\n]{1,80}\}\} | <<[^<>\n]{1,80}>> | \[\[[^\[\]\n]{1,80}\]\]
        | \#!/[\w/]{1,40}(?:(?<=/env)\ \w{1,20})?
        | %%?\w{2,40}%%? | \$?\{\w{1,40}\} | (?<![\w\]])\[[\w^][\w :/-]{0,40}\](?!\() )""",
    re.VERBOSE,
)
_QUOTES = {"backtick": "`", "bare": ""}

_SPELLINGS = [
    (r"’", "'"),
    (r"(?<![\w*])(\*\*|__)(?=[^\W_]|[\ue000-\uf8ff])([^*\n]{1,300}?)(?<=\S)\1(?![\w*])(?<![a-z]__)", r"\2"),
    (r"(?<![\w*])\*(not|never|only|must|always|exactly|no|all|any|every)\*", r"\1"),
    (
        r"\bunder no circumstances,? (?:should|must|may) (?!you )((?:\S+ ){1,4}?)(appear|be|contain|include|exceed)\b",
        r"\1must not \2",
    ),
    (r"\b(?:under no circumstances|at no (?:point|time)),?(?: (?:should|must|may) you)?", "never"),
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|should|must|would|could|need|has|have)n'?t\b", r"\1 not"),
    (r"\b(it|that|there|here|what)'s\b", r"\1 is"),
    (r"\b(you|we|they)'re\b", r"\1 are"),
    (r"\b(you|we|they|it|i)'ll\b", r"\1 will"),
    (r"\b(you|we|they|i)'d\b", r"\1 would"),
    (r"\b(you|we|they|i)'ve\b", r"\1 have"),
    (r"\b(?:pls|plz)\b", "please"),
    (r"\bw/o\b", "without"),
    (r"\byou are (not|never) (?:allowed |permitted )?to\b", r"you must \1"),
    (r"\b(?:not|never)( \w+(?: in| with)?) any(?:thing| language) (?:other than|but|except|besides)\b", r"only\1"),
    (r"^it is (?:strictly )?(?:forbidden|prohibited|not (?:allowed|permitted)) to\b", "Never"),
    (r"\ba (word|character|sentence|line) count of (\d+)\b(?! \w)", r"\2 \1s"),
    (r"\b(first|last) (thing|words?|characters?|line) (?:that )?you (?:write|say|output)\b", r"\1 \2 of your reply"),
    (r",? (?:ok|okay|got it|understood|right|thanks)\?$", "."),
    (r"\bhalf a dozen\b", "six"),
    (r"\bdo only\b", "only"),
    (r"\b(more|less|fewer|longer|shorter) (?:then|that)(?= \d)", r"\1 than"),
    (r"\b(than|exceed|most|to) a (?=(?:sentence|paragraph|line)(?:$|[,.;]))", r"\1 one "),
    (r"\ba (sentence|paragraph|line|word) or two\b", r"one or two \1s"),
    (r"\b(bulleted|numbered),? (or|and|nor) (bulleted|numbered) lists\b", r"\1 lists \2 \3 lists"),
    (r"(?<!comma)(?<!colon)(?<!mark), (?:period|full stop)(?=[.!]?$)", ""),
    (r" & ", " and "),
    (r"\b(max|min|approx|chars|incl|excl)\.(?= ?(?:\d|of\b|length\b))", r"\1"),
    (r"[^\S\n]+", " "),
]


class Quoted(NamedTuple):
    text: str  # without its quotation marks
    quote: str  # '"' for quotation marks of any shape, "`", or "" for a bare token such as {{name}}
    raw: str  # as the rule has it


def mask(text: str) -> tuple[str, tuple[Quoted, ...]]:
    """Return the text with a mark in place of each literal, and the literals."""
    literals: list[Quoted] = []

    def hide(match: re.Match[str]) -> str:
        if len(literals) == _MOST_MARKS:
            return " "
        group = match.lastgroup or ""
        literals.append(Quoted(match[group], _QUOTES.get(group, '"'), match[0]))
        return chr(_FIRST_MARK + len(literals) - 1)

    return _QUOTED.sub(hide, re.sub(LITERAL, " ", text)), tuple(literals)


def literals_in(masked: str, literals: Sequence[Quoted]) -> list[Quoted]:
    return [literals[ord(mark) - _FIRST_MARK] for mark in re.findall(LITERAL, masked)]


def unmask(masked: str, literals: Sequence[Quoted]) -> str:
    return re.sub(LITERAL, lambda mark: literals[ord(mark[0]) - _FIRST_MARK].raw, masked)


def respell(masked: str) -> str:
    for pattern, replacement in _SPELLINGS:
        masked = compiled(f"(?i){pattern}").sub(replacement, masked)
    return masked.strip()


def lower(text: str) -> str:
    """Lower the case and keep every position, which `str.lower` does not for a few letters such as İ."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(letter.lower()[0] for letter in text)
