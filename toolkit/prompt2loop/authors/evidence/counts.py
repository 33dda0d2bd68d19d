"""Limits on what can be counted in a reply: its parts, its marks, and what it holds that the input does not."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

from prompt2loop.authors.evidence.candidates import Candidate, Family, among, banning, limits
from prompt2loop.authors.evidence.sample import RunSample, Turn
from prompt2loop.checks.literals import write_text
from prompt2loop.checks.names import bullets, lines

_LONGEST_EXAMPLE, _LONGEST_INPUT = 200, 20_000


class _Countable(NamedTuple):
    name: str
    noun: str  # with "(s)" where the plural has one
    expression: str
    of: Callable[[Turn], float]  # the same in Python, as thousands of candidates cannot each be compiled
    specimen: str = ""  # a text that counts for one
    highest: int = 10**6  # past this, a limit would be no reason that anyone could give
    named: str = ""  # how a prompt speaks of it
    has_floor: bool = True


def _mark(
    name: str, noun: str, source: str, specimen: str, highest: int, named: str = "", floor: bool = True
) -> _Countable:
    search = regex.compile(source).findall
    expression = f"len(find({write_text(source)}, text))"
    return _Countable(name, noun, expression, lambda turn: len(search(turn.text)), specimen, highest, named, floor)


def _new_words(turn: Turn) -> int:
    return sum(word.lower() not in turn.lower_request for word in turn.words)


def _dropped(turn: Turn) -> float:
    given, text = set(regex.findall(r"\w{4,}", turn.lower_request)), turn.text.lower()
    return 100 * sum(word not in text for word in given) / max(len(given), 1)


_NEW_WORDS = "sum(word.lower() not in request.lower() for word in words(text))"
_NUMBER = r"\d[\d,.]*\d"
_LENGTHS = (
    _Countable("words", "word(s)", "len(words(text))", lambda turn: len(turn.words), "word ", named="word"),
    _Countable(
        "characters", "character(s)", "len(text.strip())", lambda turn: len(turn.text.strip()), named="character"
    ),
)
_MEASURES = (
    _mark("code_fences", "code block(s)", r"(?s)```.*?(?:```|\Z)", "```\nx\n```\n", 2, "code (?:fence|block)|markdown"),
    _mark("headings", "Markdown heading(s)", r"(?m)^#{1,6} ", "# Title\n", 6, "head(?:ing|er)|markdown"),
    _mark("bold", "bold passage(s)", r"\*\*[^*\n]+\*\*", "**bold** ", 6, "bold|markdown"),
    _mark("markdown", "Markdown mark(s)", r"(?m)\*\*|```|^#{1,6} |^ *[-*] ", "", 0, "markdown", False),
    _Countable(
        "bullets", "list item(s)", "len(bullets(text))", lambda t: len(bullets(t.text)), "- item\n", 20, "bullet"
    ),
    _mark("numbering", "numbered line(s)", r"(?m)^\W{0,4}\d+[.)] ", "1. item\n", 12, "numbered|numbering"),
    _mark("paragraphs", "blank line(s) between paragraphs", r"\S[ \t\r]*\n[ \t\r]*\n\s*(?=\S)", "", 20, "blank line"),
    _Countable("lines", "line(s)", "len(lines(text))", lambda turn: len(lines(turn.text)), "line\n", 100, "line"),
    _mark("sentences", "full sentence(s)", r'[^\W\d][.!?]+["”)]?(?:\s|$)|[。！？]', "It is so. ", 20, "sentence"),
    _mark("labels", "labelled line(s)", r"(?m)^\W{0,6}\w[\w ]{0,30}\**:", "Label: x\n", 12),
    _mark("tags", "tag(s) in angle brackets", r"</?[^\W\d][^<>\n]{0,60}>", "<b> ", 20, "html|xml|tags"),
    _mark("brackets", "passage(s) in square brackets", r"\[[^\[\]\n]*\]", "[x] ", 3, "placeholder"),
    _mark("braces", "opening brace(s)", r"\{", "{ ", 3),
    _mark("asides", "aside(s) in parentheses", r"\([^()]+\)", "(aside) ", 3, "parenthes"),
    _mark("quotations", "quotation(s)", r'["“][^"“”]+["”]', '"quoted" ', 3, "quot"),
    _mark("questions", "question(s)", r"[?？](?!\w)", "Why? ", 3, "question"),
    _mark("exclamations", "exclamation mark(s)", r"[!！]", "Oh! ", 3, "exclamation"),
    _mark("colons", "colon(s)", r"[:：](?![/\d])", "so: ", 3, "colon"),
    _mark("commas", "comma(s)", r"[,，]", "so, ", 10, "comma"),
    _mark("digits", "number(s)", r"\d+", "7 ", 3, "number|digit"),
    _mark("links", "link(s)", r"https?://", "https://example.com ", 2, "link|url"),
    _mark("emoji", "emoji", r"[\U0001F300-\U0001FAFF\u2600-\u27BF]", "🙂", 3, "emoji"),
    _mark("scripts", "letter(s) outside the Latin alphabet", r"[^\W\d_a-zA-Z\u00AA-\u024F]", "я", 0),
    _mark("first_person", "use(s) of “I”", r"\bI\b", "I ", 0, "first.person", False),
    _mark("second_person", "use(s) of “you”", r"\b[Yy]our?\b", "you ", 0, "second.person", False),
    _Countable(
        "repeats",
        "repeated line(s)",
        "len(lines(text)) - len(set(lines(text)))",
        lambda turn: len(found := lines(turn.text)) - len(set(found)),
        highest=3,
        has_floor=False,
    ),
    _Countable(
        "line_length",
        "word(s) in the longest line",
        "max([0, *[len(line.split()) for line in lines(text)]])",
        lambda turn: max([0, *(len(line.split()) for line in turn.text.split("\n"))]),
        highest=40,
        has_floor=False,
    ),
)
_AGAINST_THE_INPUT = (
    _Countable("new_words", "word(s) that the input lacks", _NEW_WORDS, _new_words, has_floor=False),
    _Countable(
        "new_share",
        "% of words that the input lacks",
        f"100 * {_NEW_WORDS} / max(len(words(text)), 1)",
        lambda turn: 100 * _new_words(turn) / max(len(turn.words), 1),
        highest=99,
    ),
    _Countable(
        "dropped_share",
        "% of the input's longer words left out",
        r'100 * sum(word not in text.lower() for word in set(find(r"\w{4,}", request.lower())))'
        r' / max(len(set(find(r"\w{4,}", request.lower()))), 1)',
        _dropped,
        highest=99,
        has_floor=False,
    ),
    _Countable(
        "new_numbers",
        "number(s) that the input lacks",
        f"sum(number not in request for number in find({write_text(_NUMBER)}, text))",
        lambda turn: sum(number not in turn.request for number in regex.findall(_NUMBER, turn.text)),
        highest=0,
        has_floor=False,
    ),
    _Countable(
        "length_ratio",
        "% of the input's length",
        "100 * len(text) / len(request)",
        lambda turn: 100 * len(turn.text) / len(turn.request),
        highest=1000,
    ),
)


def count_families(sample: RunSample) -> Iterator[Family]:
    has_input = all(0 < len(turn.request) <= _LONGEST_INPUT for turn in sample.turns)
    for measure in (*_MEASURES, *_LENGTHS, *_AGAINST_THE_INPUT * has_input):
        runs_with = sample.by_value([measure.of(turn)] for turn in sample.turns)
        for most in (True, False)[: 1 + measure.has_floor]:
            highest = measure.highest if most else max(measure.highest, 1)
            found = [(limit, runs) for limit, runs in limits(sample, runs_with, most) if limit <= highest]
            candidates = (_limited(measure, limit, most, runs) for limit, runs in found)
            yield among(measure.name, candidates, "length" if measure in _LENGTHS else "mark")


def _limited(measure: _Countable, limit: int, most: bool, rejects: int) -> Candidate:
    noun = measure.noun.replace("(s)", "" if limit == 1 else "s")
    amount = f"{limit:,}{noun}" if noun.startswith("%") else f"{limit:,} {noun}"
    is_ban = limit == 0 and not noun.startswith("%")
    description = f"no {noun}" if is_ban else f"at {'most' if most else 'least'} {amount}"
    fields: dict[str, object] = {
        "description": description,
        "let": {"count": measure.expression},
        "require": f"count {'==' if is_ban else '<=' if most else '>='} {limit}",
        "say": f"The reply must have {description}. It has {{round(count)}}{'%' * noun.startswith('%')}.",
    }
    if measure.specimen and len(measure.specimen) * limit <= _LONGEST_EXAMPLE:
        fields["passes"], fields["fails"] = ([measure.specimen * n] for n in (limit, limit + (1 if most else -1)))
    cue = "at most|no more than|up to|maximum of|exceed" if most else "at least|minimum of"
    stated = banning(measure.named) if is_ban else [rf"\b(?:{cue}) {limit} (?:{measure.named})"]
    return Candidate(rejects, fields, stated=stated if measure.named else ())
