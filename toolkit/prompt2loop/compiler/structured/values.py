"""Read what a phrase asks of a value: its type, allowed values, range, length and source.

Descriptions are full of type words and numbers ("the invoice number", "the 3 parties"), so each pattern here needs
the grammar of a requirement around it.
"""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.checks.json_fields import field_decimals, field_from_input, field_length, field_unique
from prompt2loop.compiler.grammar import LITERAL, Quantity
from prompt2loop.compiler.structured.needs import Ask
from prompt2loop.compiler.structured.phrase import FIELD, Phrase, scalar
from prompt2loop.compiler.structured.strings import read_layout

TYPE_WORDS = {
    "integer": r"int(?:eger|32|64)?s?|whole[- ]numbers?",
    "number": r"numbers?|numeric(?:al)?|floats?|floating[- ]point|decimals?(?! p)|doubles?(?![- ]q)",
    "boolean": r"bool(?:ean)?s?|true(?: ?/ ?| or | ?\| ?)false",
    "string": r"str(?:ing)?s?|(?:free|plain)[- ]text",
    "array": r"arrays?|lists?",
    "object": r"objects?|dict(?:ionar(?:y|ies))?s?|map(?:ping)?",
}
_TYPE = "|".join(f"(?P<{name}>{pattern})" for name, pattern in TYPE_WORDS.items())
ANY_TYPE = f"(?:{'|'.join(TYPE_WORDS.values())})"
ADJECTIVES = (
    r"(?:(?:an?|one|real|actual|plain|bare|raw|proper|valid|json|yaml|single|simple|native|literal|true|unquoted|quoted"
    r"|always|only|strictly|just|either|non-?empty|non-?negative|positive|negative|short|flat|nested|unique|distinct"
    r"|optional|required|nullable|lower-?case|upper-?case|iso|\w+-(?:digit|letter|character|word)),? ){0,6}"
)
_TYPED = re.compile(
    rf"(?:\b(?:be|is|are|as|to|type|holds?|contains?|takes?|gets?|stays?|remains?|being|with|use|want|expects?|needs?"
    rf"|include|add|return|give|put|always|only|and)\b:? |{FIELD} |[:=(,>—–-] ?|^ *){ADJECTIVES}(?:{_TYPE})\b"
    rf"(?:[ -](?:value|type|number|field|key|literal|flag)s?\b)?(?P<each>\[\])?"
    rf"(?= ?(?:$|[^\w ]|{FIELD}|\d|{LITERAL})| (?:of|from|between|in|or|and|with|that|which|for|not|only|on|under|over"
    r"|above|below|greater|less|no|at|up|called|named|containing|\w+ing|even|rather|instead|never|like|such|without"
    r"|equal|rounded|within|whose|please|too|every|each|if|when|as|max|score|rating)\b)"
)
_ITEM_TYPE = re.compile(rf"(?:[\[<]| of | containing )(?:[\w-]+ ){{0,4}}?(?:{_TYPE})\b(?! [a-z]+s\b)")
_CHOICE = re.compile(
    r"\b(?:(?P<many>(?:any|one or more|a subset|some) of|drawn from|only (?:contain|include|hold)|(?:contain|include) only)"
    r"|one (?:of|from|out of)|(?:choose|chosen|pick(?:ed)?|select(?:ed)?) (?:from|between|among)|(?:limited|restricted) to"
    r"|(?:allowed|valid|possible|permitted|accepted|acceptable|legal|supported|only) (?:\w+ )?(?:values?|options?|choices?)"
    rf"(?: (?:for|of) (?:the )?{FIELD}+(?: field)?)?(?: are| is)?|(?:options|choices|values)(?: are|:)|enum|either|among"
    r"|(?:anything|nothing) (?:other than|but|except)|(?:comes?|be) from(?= (?:th\w+ \w+)?:))"
    r"(?: (?:the following|these|this|the|exactly|only|\d+|two|three|four|five|six))*"
    r"(?: (?:exact )?(?:values|options|strings|labels|list|set|codes|categories|words|choices))?(?: only)?"
    rf"|(?P<weak>\b(?:be|is|are|as|to|with|use|takes?|accepts?|in|gets?|equals?)\b(?: (?:only|always|exactly|just|set to))*"
    rf"|[:=(—–]|(?<= )-|{FIELD}+)(?: the (?:exact |literal )?(?:strings?|values?|words?))?"
)
_OPEN_ENDED = re.compile(
    r"\betc\b|\.\.\.|…|so on|(?:or|and) (?:any|some)(?:thing)?\b|or similar|among others|or other \w"
)
_NOT_A_CHOICE = re.compile(
    rf"{ANY_TYPE}|empty|blank|absent|missing|omitted|present|more|less|fewer|higher|lower|above|below|greater|not|the"
    r"|an?|it|required|optional|upper-?case|lower-?case|so|[^\w]*"
)
_SOURCE = (
    r"(?:the|a|their|this|that|your) (?:[\w'-]+ ){0,2}?(?:input|source|text|e-?mail|document|message|passage|context"
    r"|transcript|ticket|article|invoice|receipt|review|page|original|conversation|resume|cv|contract|post|note|request"
    r"|query|question|report|letter|listing|abstract|paper|log|file)s?\b"
)
_VERBATIM = re.compile(
    r"\bverbatim|word[- ]for[- ]word|character[- ]for[- ]character|\b(?:exact|direct|literal) (?:quot|substring|span|excerpt)"
    rf"|\bsubstring of|\bexactly as (?:it|they|written|printed|shown in|given|in)\b|\b(?:cop(?:y|ied)|quoted?|lifted)\b.{{0,40}} from {_SOURCE}"
)
_GROUNDED = re.compile(
    rf"\b(?:appears?|occurs?|be (?:found|present|stated|mentioned)|shows? up|exists?|(?:comes?|taken)(?: \w+)?) "
    rf"(?:\w+ )?(?:in|from) {_SOURCE}|\b(?:must|has to|have to|should) be in {_SOURCE}"
)
_COMPOSED = re.compile(r"summar|descri|reason|answer|explan|rational|title|date|time|note|comment|fact|categor|label")
_ITEMS = r"\b(?:items?|entr(?:y|ies)|elements?|strings?|values?|objects?|results?|things?)\b"


def read_value(phrase: Phrase, *, is_list: bool = False) -> list[Ask]:
    """`is_list` says that the field is known to be a list, so that "at most 5" is no maximum of a number."""
    types = list(_read_types(phrase))
    is_list = is_list or any(ask.keywords.get("type") == "array" for ask in types)
    if choices := list(_read_choices(phrase)):
        counts = [ask for ask in _read_quantities(phrase, is_list) if {"minItems", "maxItems"} & ask.keywords.keys()]
        return [*types, *choices, *counts, *_read_presence(phrase, is_list)]
    asks = [*types, *read_layout(phrase)]
    counted = any("{" in ask.keywords.get("pattern", "") or "format" in ask.keywords for ask in asks)
    asks += [] if counted and not is_list else _read_quantities(phrase, is_list)
    return [*asks, *_read_sign(phrase), *_read_presence(phrase, is_list), *_read_source(phrase)]


def _type_in(match: re.Match[str]) -> str:
    return next(name for name in TYPE_WORDS if match[name])


def _read_types(phrase: Phrase) -> Iterator[Ask]:
    words = phrase.words
    refused = []
    for match in _TYPED.finditer(words):
        name = _type_in(match)
        rest = words[match.end() :]
        is_noun = re.match(
            r"[:,(—–-]|and|with|to|for| *$", words[match.start() : match.start(name)].strip()[-4:] or " "
        )
        if phrase.illustrates(match.start(name)) or (
            rest.startswith(" of") and name not in ("array", "object", "string")
        ):
            continue
        if is_noun and name == "array" and rest.startswith((" the", " all", " each", " every")):
            continue
        if phrase.forbids(match.start(name)):
            refused.append(name)
            continue
        name = "string" if re.match(r" (?:as|in) (?:a )?(?:strings?|quotes)", rest) else name
        if match["each"]:
            yield from (Ask({"type": "array"}), Ask({"type": name}, below="[]"))
        elif other := re.match(rf" ?(?:or|/|\|) ?{ADJECTIVES}(?:{_TYPE})\b", rest):
            yield Ask({"type": list(dict.fromkeys([name, _type_in(other)]))})
        elif not re.match(rf",? or (?!null|none|nothing|not\b|{LITERAL}|else|an? empty|empty)", rest):
            yield Ask({"type": name}, below="[]" if phrase.is_about_items(match.start(name)) else "")
            if name == "array" and (item := _ITEM_TYPE.match(rest)) and " or " not in rest[: item.end() + 4]:
                yield Ask({"type": _type_in(item)}, below="[]")
        return
    if refused:
        yield Ask({"not": {"type": refused[0]}})
    elif (quotes := re.search(r"\bquot(?:es|ed?)\b(?! from)", words)) and re.search(
        r"around|in quotes|be quoted", words
    ):
        if phrase.forbids(quotes.start()):
            yield Ask({"not": {"type": "string"}})


def _read_choices(phrase: Phrase) -> Iterator[Ask]:
    words = phrase.words
    for match in _CHOICE.finditer(words):
        options, quoted = phrase.list_at(match.end())
        if not options or phrase.illustrates(match.end() + 1) or _OPEN_ENDED.search(words, match.end()):
            continue
        values: list[Any] = [scalar(each) if not quoted or each in ("null", "None") else each for each in options]
        named = [each for each in values if each is not None]
        if any(isinstance(each, str) and re.search(r"YY|HH:|^\^|\\[dw]", each) for each in values):
            return
        if {str(each).lower() for each in named} == {"true", "false"} and "string" not in words[: match.end()]:
            if not phrase.forbids(match.end()) and not re.search(r"\bbool|true(?: ?/ ?| or )false", words):
                yield Ask({"type": "boolean"})
            return
        if not quoted and any(_NOT_A_CHOICE.fullmatch(str(each).lower()) for each in named):
            continue
        excepts = re.match("anything|nothing", match[0])
        if phrase.forbids(match.end()) and not excepts:
            if quoted and not re.search(r"\b(?:in|with|as)\b|[:(]", match[0]) and named:
                yield Ask({"not": {"enum": values}})
                return
            continue
        if len(named) == 1 and len(values) == 1:
            is_fixed = re.search(r"\b(?:must|always|should|has to)\b", words) and match["weak"]
            is_last = not words[match.end() :].strip(" .:").count(" ")
            if (
                is_fixed
                and is_last
                and re.match("be|is|to|equal", match[0])
                and (quoted or not isinstance(named[0], str))
            ):
                yield Ask({"const": named[0]})
                return
        elif len(named) > 1 and (quoted or not match["weak"] or _is_plain_choice(words[match.end() :], options)):
            yield Ask({"enum": values}, below="[]" if match["many"] else "")
            return


def _is_plain_choice(rest: str, options: list[str]) -> bool:
    """ "Low, medium or high" is a choice, and "short, clear and polite" is none."""
    rest = re.split(r"[;)]|\. ", rest.lstrip(" :("))[0]
    ends = re.search(rf"(?: or |[/|] ?){re.escape(options[-1].lower())}(?: only)?(?: ?[,(—–-].*)? *$", rest)
    return bool(ends) and all(" " not in each for each in options) and not re.match(r"\d+ or \d+ \w", rest)


def _read_quantities(phrase: Phrase, is_list: bool) -> Iterator[Ask]:
    bounds: dict[str, float] = {}
    for stated in phrase.quantities:
        quantity = phrase.clause.required(stated)
        if re.search(r"(?:outside|out of)(?: the range| of)* $", phrase.words[: stated.start]):
            quantity = stated if phrase.forbids(stated.start) else None
        if not quantity or stated.approximate or phrase.illustrates(stated.start):
            continue
        noun = re.split(r" (?:long|inclusive)", stated.noun)[0]
        after = phrase.words[stated.end :]
        is_named = FIELD in phrase.words[stated.start : stated.end] or re.match(rf" ?{FIELD}", after)
        if re.search(r"\b(?:decimals?|dp)\b", noun):
            yield Ask({"most": int(stated.high or 0)}, field_decimals)
        elif unit := re.search(r"\b(word|sentence|char(?:acter)?|letter)s?\b", noun):
            yield from _length(phrase, quantity, unit[1], is_list or phrase.is_about_items(quantity.start))
        elif (
            re.search(_ITEMS, noun) or (is_list and (noun.endswith("s") or not noun)) or (is_named and phrase.is_plural)
        ):
            if not (quantity.plain and re.match(r" (?:per|for each)\b", after)) and (
                noun or is_named or not _holds_numbers(phrase)
            ):
                yield Ask(_limits(quantity, "minItems", "maxItems"), implies="array")
            elif not noun and not quantity.plain:
                yield Ask(_range(quantity), below="[]")
        elif not quantity.plain and re.fullmatch(
            r"|%|percent|inclusive|scale|range|points?|stars?|\w+ (?:scale|range)", noun
        ):
            bounds |= _range(quantity)
    if bounds and not re.search(
        r"\b(?:where|means?|indicates?|for|counts as)\b.*\d", phrase.words[phrase.quantities[0].end :]
    ):
        yield Ask(bounds, implies="number")
    elif bounds and (first := phrase.quantities[0]).low is not None and first.high is not None and not first.plain:
        yield Ask(_range(first), implies="number")


def _holds_numbers(phrase: Phrase) -> bool:
    return bool(re.search(rf"\b(?:{TYPE_WORDS['integer']}|{TYPE_WORDS['number']}|between|each|every)\b", phrase.words))


def _length(phrase: Phrase, quantity: Quantity, unit: str, is_list: bool) -> Iterator[Ask]:
    least, most = quantity.counts
    if unit.startswith(("char", "letter")):
        below = "[]" if is_list or re.search(rf"{FIELD}.*\beach\b", phrase.words) else ""
        yield Ask(_limits(quantity, "minLength", "maxLength"), below=below)
    elif re.search(rf"{FIELD}.*\beach\b|\b(?:per|apiece)\b", phrase.words) and not is_list:
        return  # a limit on each part of a text, with no telling where the parts end
    elif not quantity.plain or unit == "sentence" or most == 1:  # "a 20-word summary" means about 20
        limits = {"unit": unit if unit != "word" else None, "least": least, "most": most}
        yield Ask({name: value for name, value in limits.items() if value}, field_length)


def _limits(quantity: Quantity, lower: str, upper: str) -> dict[str, int]:
    limits = zip((lower, upper), quantity.counts, strict=True)
    return {keyword: max(limit, 0) for keyword, limit in limits if limit is not None}


def _range(quantity: Quantity) -> dict[str, float]:
    names = ("exclusiveMinimum", "exclusiveMaximum") if quantity.strict else ("minimum", "maximum")
    return {name: end for name, end in zip(names, (quantity.low, quantity.high), strict=True) if end is not None}


def _read_sign(phrase: Phrase) -> Iterator[Ask]:
    if interval := re.search(r"(?:in|range|within) \[(-?[\d.]+), ?(-?[\d.]+)\]", phrase.text):
        yield Ask({"minimum": scalar(interval[1]), "maximum": scalar(interval[2])}, implies="number")
    sign = re.search(
        rf"\b(non-?negative|positive|negative)(?: {ANY_TYPE}| {FIELD}| values?| amounts?| ?$| ?[,)])", phrase.words
    )
    if not sign or re.search(r"\bor\b|/", phrase.words) or re.search("senti|tone|polar|label", phrase.name):
        return
    if (sign[1] == "negative") == phrase.forbids(sign.start()):
        yield Ask({"exclusiveMinimum" if sign[1] == "positive" else "minimum": 0}, implies="number")


def _read_presence(phrase: Phrase, is_list: bool) -> Iterator[Ask]:
    words = phrase.words
    empty = re.search(r"\b(non-?)?(?:empty|blank)\b", words)
    if empty and (empty[1] or phrase.forbids(empty.start())):
        of_items = is_list and re.match(r" (?:strings|items|entries|values)", words[empty.end() :])
        is_list = is_list or bool(re.match(" (?:list|array)", words[empty.end() :]))
        if is_list and not of_items:
            yield Ask({"minItems": 1})
        else:
            yield Ask({"minLength": 1, "minItems": 1} if phrase.is_plural and not is_list else {"minLength": 1})
    null = re.search(r"\b(non-?)?null(?:able)?\b", words)
    if null and (null[1] or phrase.forbids(null.start())):
        yield Ask({"not": {"type": "null"}})
    repeats = re.search(r"\b(?:(unique|distinct|de-?duplicated?)|duplicates?|repeats?|repeated|dupes|twice)\b", words)
    if repeats and bool(repeats[1]) != phrase.forbids(repeats.start()):
        yield Ask({}, field_unique)


def _read_source(phrase: Phrase) -> Iterator[Ask]:
    match = _VERBATIM.search(phrase.words)
    if not match and not _COMPOSED.search(phrase.name.lower()):
        match = _GROUNDED.search(phrase.words)
    if match and not phrase.forbids(match.start()) and not re.search(r"\bor (?:be )?(?:\w+ed|a close)\b", phrase.words):
        yield Ask({}, field_from_input)
