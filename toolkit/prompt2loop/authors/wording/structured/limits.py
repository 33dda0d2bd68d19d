"""Read the numbers in a phrase: a range of values, a length or a count of items."""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.structured.phrase import FIELD, Phrase, scalar
from prompt2loop.authors.wording.structured.shape import Ask
from prompt2loop.authors.wording.structured.types import ANY_TYPE, TYPE_WORDS
from prompt2loop.checks.builtin.json_fields import field_length
from prompt2loop.prompts.grammar import Quantity

_END = r"(-?(?:0|[1-9]\d{0,9})(?:\.\d{1,9})?)"  # of a range
_ITEMS = re.compile(r"\b(?:items?|entr(?:y|ies)|elements?|strings?|values?|objects?|results?|things?)\b")
_NO_UNIT = re.compile(r"|%|percent|inclusive|points?|stars?|(?:\w+ )?(?:scale|range|integer|int|float|score|rating)")
_OF_NUMBERS = re.compile(rf"\b(?:{TYPE_WORDS['integer']}|{TYPE_WORDS['number']}|each|every)\b")
_EXPLAINS_SCALE = re.compile(r"\b(?:where|means?|meaning|indicates?|counts as|being|for|is considered)\b")
_SIGN = re.compile(rf"\b(non-?negative|positive|negative)(?: {ANY_TYPE}| {FIELD}| values?| amounts?| or |$| ?[,)])")


def read_limits(phrase: Phrase, *, is_list: bool) -> Iterator[Ask]:
    if re.search(rf"\bwithin {_END} and ", phrase.words):  # the grammar would take the first for a maximum
        return
    ranges = []
    is_list = is_list or any(_ITEMS.search(each.noun) and not each.plain for each in phrase.quantities)
    for stated in phrase.quantities:
        if not (quantity := _binding(phrase, stated)):
            continue
        noun = re.split(r" (?:long|inclusive)", stated.noun)[0]
        if re.search(r"\b(?:decimals?|dp)\b", noun) and stated.low == stated.high:
            continue
        if unit := re.search(r"\b(word|sentence|char(?:acter)?)s?\b", noun):
            yield from _length(phrase, quantity, unit[1], is_list or phrase.is_about_items(stated.start))
        elif _counts_items(phrase, stated, noun, is_list):
            yield Ask(_counted(quantity, "minItems", "maxItems"), implies="array")
        elif not quantity.plain and _NO_UNIT.fullmatch(noun) and "no decimals" not in phrase.words:
            ranges.append(quantity)
    # In "0 to 10, where above 7 means urgent" only the first is a limit.
    if ranges and _EXPLAINS_SCALE.search(phrase.words, ranges[0].end):
        ranges = [each for each in ranges[:1] if each.low is not None and each.high is not None]
    if bounds := _other_bounds(phrase) | {name: end for each in ranges for name, end in _range(each).items()}:
        yield Ask(bounds, below="[]" if is_list else "", implies="number")


def _binding(phrase: Phrase, stated: Quantity) -> Quantity | None:
    is_one_of_two = stated.plain and phrase.words.startswith(" or ", stated.end)  # "a single word or phrase"
    is_a_case = re.search(r"\b(?:even|outside|out of)\b", phrase.words[: stated.start])  # "even with one item"
    if is_one_of_two or is_a_case or stated.approximate or phrase.illustrates(stated.start):
        return None
    return phrase.clause.required(stated)


def _counts_items(phrase: Phrase, stated: Quantity, noun: str, is_list: bool) -> bool:
    after = phrase.words[stated.end :]
    if stated.plain and (
        noun == "string"
        or re.match(r" (?:per|for each)\b|:", after)
        or re.search(r"\b(?:one of|takes) \w* ?$", phrase.words[: stated.start])
    ):
        return False
    names_field = FIELD in phrase.words[stated.start : stated.end] or re.match(rf" ?{FIELD}", after)
    if (
        _ITEMS.search(noun)
        or (names_field and phrase.is_plural)
        or noun.rstrip("s") == phrase.name.lower().rstrip("s") != noun
    ):
        return True
    return is_list and (noun.endswith("s") if noun else not _OF_NUMBERS.search(phrase.words))


def _length(phrase: Phrase, quantity: Quantity, unit: str, is_list: bool) -> Iterator[Ask]:
    least, most = quantity.counts
    of_each = re.search(rf"{FIELD}.*\b(?:each|per|apiece)\b", phrase.words)
    if of_each and not is_list and not re.search(r"\b(?:item|entry|element)\b", phrase.words):
        return  # a limit on each part of a text, with no telling where the parts end
    if unit.startswith("char"):
        yield Ask(_counted(quantity, "minLength", "maxLength"), below="[]" if is_list or of_each else "")
    elif not quantity.plain or unit == "sentence" or most == 1:  # "a 20-word summary" means about 20
        limits = {"unit": unit if unit != "word" else None, "least": least, "most": most}
        yield Ask({name: value for name, value in limits.items() if value}, field_length)


def _counted(quantity: Quantity, lower: str, upper: str) -> dict[str, int]:
    limits = zip((lower, upper), quantity.counts, strict=True)
    return {keyword: max(limit, 0) for keyword, limit in limits if limit is not None}


def _range(quantity: Quantity) -> dict[str, float]:
    names = ("exclusiveMinimum", "exclusiveMaximum") if quantity.strict else ("minimum", "maximum")
    return {name: end for name, end in zip(names, (quantity.low, quantity.high), strict=True) if end is not None}


def _other_bounds(phrase: Phrase) -> dict[str, float]:
    """Bounds that the grammar does not see: "from 1 (worst) to 5", "in [0, 1]", "never negative"."""
    if ends := re.search(rf"(?:from|between) {_END} (?:\([^()]*\) (?:to|and)|up to) {_END}(?! ?\w)", phrase.words):
        return {"minimum": scalar(ends[1]), "maximum": scalar(ends[2])}
    if interval := re.search(r"(?:in|range|within|to|interval) \[(-?\d+(?:\.\d+)?), ?(-?\d+(?:\.\d+)?)\]", phrase.text):
        return {"minimum": float(interval[1]), "maximum": float(interval[2])}
    sign = _SIGN.search(phrase.words)
    if not sign or re.search("senti|tone|polar|label", phrase.name) or re.search(r"\bfor\b|/|neutral", phrase.words):
        return {}
    is_denied = phrase.forbids(sign.start())
    if sign[1] == "negative":
        return {"minimum": 0} if is_denied else {}
    if is_denied or (" or " in phrase.words and "zero" not in phrase.words):
        return {}
    return {"exclusiveMinimum" if sign[1] == "positive" and "zero" not in phrase.words else "minimum": 0}
