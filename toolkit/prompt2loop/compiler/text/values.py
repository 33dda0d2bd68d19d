"""The words and phrases that a clause spells out, with or without quotation marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prompt2loop.compiler.grammar import LITERAL, NUMBER, Clause
from prompt2loop.compiler.grammar.vocabulary import FINITE, MODAL, any_of

NAMING = (
    r"(?:(?:key ?|buzz|filler )?words?|code ?name|phrases?|terms?|strings?|tokens?|expressions?|markers?|text|lines?|sentences?"
    r"|disclaimer|disclosure|signature|tag(?:line)?|hashtag|placeholder|prefix|suffix|greeting|question|footer|label|name|slogan"
    r"|sign-?off|notice|statement|warning|code|symbol|characters?|emoji|openers?|fillers?|variable|link|url|address|items)"
)
_COMMA = r"(?:,? (?:and/or|and|or|nor) |, ?| ?/ ?|; )"
_QUOTED_RUN = re.compile(rf"{LITERAL}(?:(?:{_COMMA}| )(?:the {NAMING} )?{LITERAL})*")
_NAMED = (
    r"\b(?:(?:the|these|following|banned|forbidden|prohibited|required) (?:exact |following )*"
    r"(?:(?:key ?|buzz)?words?|phrases?|terms?|code ?name|name(?= (?-i:[A-Z]))|items(?=:))(?P<colon>(?: [a-z ]{1,50})?:| -)?"
    r"|(?:(?:key|buzz)?words|phrases|terms)(?:,? (?:like|such as)|(?P<list>(?: to avoid| are (?:banned|forbidden))?:))|keywords?) "
    rf"(?!{LITERAL}|\[)"
)
_NO_VALUE = re.compile(
    any_of("""
        of in on at to for with from by that which count counts limit length order you they i we it the a an and or above
        below before after used as if when not only throughout anywhere
    """)
    + rf"\b|(?:{MODAL}|{FINITE})\b"
)
_ENDS_LIST = re.compile(
    rf" (?:in|at|for|to|anywhere|throughout|somewhere|ever|when|if|appears?|occurs?|shows?|exactly|more|less|twice|once|fewer|no|{NUMBER}|{MODAL}|is|are|does|do)\b|[.;(]"
)
_NAME = r"(?:[A-Z][\w&+-]*(?:\.\w+)*(?: [A-Z][\w&+-]*){0,3})"
_NAMES = re.compile(
    rf"(?i:\b(?:mention(?:ing)?|say(?:ing)?|nam(?:e|ing)|bring(?:ing)? up|mentions? of|refer(?:ring)? to|references? to)) "
    rf"(?:(?i:(?:our |the |any )?(?:competitors?|rivals?|brands?|codename|names?))(?: like| such as|,|:| by name)? \(?)?"
    rf"(?P<names>{_NAME}(?:{_COMMA}{_NAME})*)(?=$|[,.)]| (?:in|by|at|anywhere|ever|under|or any|to|even|somewhere)\b)"
)
_TOKEN = re.compile(
    r"(?:\b(?:with|include|contain|append|add|be|say|write|print|token|marker|tag|hashtag|code|line|link|url|address):? )"
    r"(?P<token>#[A-Za-z]\w+|https?://\S+\w|[\w.+-]+@[\w.-]+\w|[A-Z][A-Z0-9_-]{2,}:?|[A-Z][a-z]+[:,]?(?=$)|[^\w\s\ue000-\uf8ff(]{1,6}(?:[A-Z]+[^\w\s]{1,6})?)"
    r"(?=$|[,.]| (?:in|into|on|at|to|and|so|as|followed|somewhere)\b)"
)
_FORMAT_NAMES = re.compile(
    r"JSON|YAML|XML|CSV|HTML|SQL|URLS?|PII|ASCII|Markdown|CAPS|Python|[A-Z][a-z]+(?:ish|ese|an|ch)"
)


class Values(NamedTuple):
    texts: list[str]
    start: int
    end: int
    either: bool  # joined by "or"
    quote: str  # '"', "`", or "" for none


def spelt_out(clause: Clause) -> Iterator[Values]:
    taken: list[Values] = []
    for values in (*_quoted(clause), *_named(clause), *_capitalised(clause)):
        if values.texts and not any(other.start < values.end and values.start < other.end for other in taken):
            taken.append(values)
            yield values


def _is_either(words: str) -> bool:
    return bool(re.search(r"\bor\b|/", words))


def _quoted(clause: Clause) -> Iterator[Values]:
    for run in _QUOTED_RUN.finditer(clause.words):
        literals = clause.literals(*run.span())
        # American punctuation puts the list's own commas inside the quotation marks.
        texts = [each.text.strip().removesuffix(",") if len(literals) > 1 else each.text.strip() for each in literals]
        start = run.start() - (clause.words[: run.start()].endswith("["))
        yield Values([text for text in texts if text], start, run.end(), _is_either(run[0]), literals[0].quote)


def _named(clause: Clause) -> Iterator[Values]:
    for lead in re.finditer(_NAMED, clause.cased, re.IGNORECASE):
        has_colon = lead["colon"] or lead["list"]
        if not has_colon and _NO_VALUE.match(clause.words, lead.end()):
            continue
        stop = re.compile(r"[.;(]" if has_colon else _ENDS_LIST.pattern).search(clause.words, lead.end())
        end = stop.start() if stop else len(clause.words)
        longest = 5 if has_colon or "phrase" in lead[0] else 2 if "like" in lead[0] or "such" in lead[0] else 1
        texts = [
            text
            for text in clause.values(lead.end(), end, longest=longest)
            if text.lower() not in ("etc", "so on", "similar")
        ]
        yield Values(texts, lead.end(), end, _is_either(clause.words[lead.end() : end]), "")


def _capitalised(clause: Clause) -> Iterator[Values]:
    if not re.search("[a-z]{2}", clause.cased):
        return
    for match in _NAMES.finditer(clause.cased):
        names = re.split(_COMMA, match["names"])
        if not any(_FORMAT_NAMES.fullmatch(name) or name == "I" for name in names):
            yield Values(names, *match.span("names"), _is_either(match["names"]), "")
    for match in _TOKEN.finditer(clause.cased):
        if not _FORMAT_NAMES.fullmatch(match["token"]):
            yield Values([match["token"].rstrip(",")], *match.span("token"), False, "")
