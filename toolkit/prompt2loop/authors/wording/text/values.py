"""The words and phrases that a clause spells out, with or without quotation marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prompt2loop.prompts.grammar import LITERAL, NUMBER, Clause
from prompt2loop.prompts.grammar.matching import any_of, compiled, either, find, has, is_just, opens
from prompt2loop.prompts.grammar.vocabulary import FINITE, MODAL

# Nouns that announce a value: the "phrase" of `the phrase "at once"`.
NAMING = any_of("""
    (?:key_?|buzz|filler_)?words? code_?name phrases? terms? strings? tokens? expressions? markers? text lines?
    sentences? disclaimer disclosure signature tag(?:line)? hashtag placeholder prefix suffix greeting question footer
    label name slogan sign-?off notice statement warning code symbol characters? emoji openers? fillers? variable link
    url address items ticket_tag
""")
_COMMA = r"(?:,? (?:and/or|and|or|nor) |, ?| ?/ ?|; )"
_QUOTED_RUN = rf"\[?{LITERAL}(?:(?:{_COMMA}| )(?:the {NAMING} )?{LITERAL})*"
_WORDS = r"(?:(?:key ?|buzz)?words?|phrases?|terms?)"
_NAMED = (
    r"(?i)\b"
    + either(
        r"(?:the|these|following|banned|forbidden|prohibited|required) (?:exact |following |filler )*"
        rf"(?:{_WORDS}|code ?name|name(?= (?-i:[A-Z]))|items(?=:))(?:(?: [a-z ]{{1,50}})?:| -)?",
        rf"{_WORDS}(?<=s)(?:,? like|,? such as|(?: to avoid| are banned| are forbidden)?:)|keywords?:?",
    )
    + rf" (?!{LITERAL}|\[)"
)
_NO_VALUE = any_of("""
    of in on at to for with from by that which counts? limit length order you they i we it the a an and or above below
    before after used as if when not only throughout anywhere
""")
_ENDS_LIST = any_of("""
    in at for to anywhere throughout somewhere ever when if appears? occurs? shows? exactly more less fewer no is are
    does do
""")
_NAME = r"[A-Z][\w&+-]*(?:\.\w+)*(?: [A-Z][\w&+-]*){0,3}"
_MENTIONS = any_of("mention(?:ing)? say(?:ing)? nam(?:e|ing) bring(?:ing)?_up mentions?_of refer(?:ring|ences?)?_to")
_PROPER_NAMES = (
    rf"(?i:\b{_MENTIONS} (?:(?:our |the |any )?(?:competitors?|rivals?|brands?|names?)(?: like| such as|,|:"
    r"| by name)? \(?)?)"
    rf"(?P<names>{_NAME}(?:{_COMMA}{_NAME})*)(?=$|[,.)]| (?:in|by|at|anywhere|ever|under|or any|to|even|somewhere)\b)"
)
_EITHER_TOKEN = r"\b(?:with|be)(?: either)? (?P<names>[A-Z_]{2,20}(?:, [A-Z_]{2,20}){0,9},? or [A-Z_]{2,20})\b"
# Text that can only be meant as it stands, even without quotation marks.
_TOKEN = (
    r"\b(?:with|include|contain|append|add|put|be|say|write|print|token|marker|(?:hash)?tag|code|line|link|url"
    r"|address):? "
    + "(?P<token>"
    + either(
        r"#[A-Za-z]\w+|</\w+>(?= at)|https?://\S+\w|[\w.+-]+@[\w.-]+\w",
        r"[A-Z][A-Z0-9_;-]{2,}(?<!;):?|(?:--|—) ?[A-Z]\w+(?: [A-Z]\w+){0,3}(?=$)|[A-Z][a-z]+[:,]?(?=$)",
        r"[^\w\s\ue000-\uf8ff(]{1,6}(?:[A-Z]+[^\w\s]{1,6})?",
    )
    + r")(?=$|[,.]| (?:in|into|on|at|to|and|so|as|followed|somewhere)\b)"
)
_FORMAT_NAMES = (
    r"I|JSON|YAML|XML|CSV|HTML|SQL|URLS?|PII|ASCII|Markdown|CAPS|Python|English|French|Spanish|German|Chinese|Japanese"
)


class Values(NamedTuple):
    texts: list[str]
    start: int
    end: int
    quote: str = ""  # '"', "`", or nothing


def spelt_out(clause: Clause) -> list[Values]:
    taken: list[Values] = []
    for values in (*_quoted(clause), *_named(clause), *_capitalised(clause)):
        if values.texts and not any(other.start < values.end and values.start < other.end for other in taken):
            taken.append(values)
    return taken


def _quoted(clause: Clause) -> Iterator[Values]:
    for run in compiled(_QUOTED_RUN).finditer(clause.words):
        literals = clause.literals(*run.span())
        # American punctuation puts the list's own commas inside the quotation marks.
        texts = [each.text.strip().removesuffix("," if len(literals) > 1 else "") for each in literals]
        yield Values([text for text in texts if text], *run.span(), literals[0].quote)


def _named(clause: Clause) -> Iterator[Values]:
    for lead in compiled(_NAMED).finditer(clause.cased):
        is_listed = lead[0].endswith((": ", "- "))
        if not is_listed and opens(f"{_NO_VALUE}|{MODAL}|{FINITE}(?!,)", clause.words[lead.end() :]):
            continue
        ends = re.compile(r"[.;(]|$").search(clause.words, lead.end())
        word = None if is_listed else find(f"(?<= )(?:{_ENDS_LIST}|{NUMBER}|{MODAL})", clause.words, lead.end() + 1)
        end = min(stop.start() for stop in (ends, word) if stop)
        longest = 5 if is_listed or has("phrases?", lead[0]) else 2 if has("like|such", lead[0]) else 1
        texts = clause.values(lead.end(), end, longest=longest)
        end = len(clause.words[:end].rstrip())
        yield Values([text for text in texts if not is_just("etc|so on|similar", text)], lead.end(), end)


def _capitalised(clause: Clause) -> Iterator[Values]:
    if not re.search("[a-z]{2}", clause.cased):
        return
    patterns = (_PROPER_NAMES, _EITHER_TOKEN)
    for match in (match for pattern in patterns for match in compiled(pattern).finditer(clause.cased)):
        names = re.split(_COMMA, match["names"])
        if not any(is_just(_FORMAT_NAMES, name) for name in names):
            yield Values(names, *match.span("names"))
    for match in compiled(_TOKEN).finditer(clause.cased):
        if not is_just(_FORMAT_NAMES, match["token"]):
            yield Values([match["token"].rstrip(",")], *match.span("token"))
