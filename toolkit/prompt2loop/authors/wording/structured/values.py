"""Read all that a phrase asks of a value: its type, choices, limits, layout, presence and source."""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.structured.choices import read_choice
from prompt2loop.authors.wording.structured.limits import read_limits
from prompt2loop.authors.wording.structured.phrase import Phrase
from prompt2loop.authors.wording.structured.shape import Ask
from prompt2loop.authors.wording.structured.types import read_types
from prompt2loop.checks.builtin.json_fields import field_from_input
from prompt2loop.checks.builtin.json_shape import is_date_layout

_SOURCE = (
    r"(?:the|a|their|this|that|your) (?:[\w'-]+ ){0,2}?(?:input|source|text|e-?mail|document|message|passage|context"
    r"|transcript|ticket|article|invoice|receipt|review|page|original|conversation|resume|cv|contract|post|note|request"
    r"|query|question|report|letter|listing|abstract|paper|log|file)s?\b"
)
_VERBATIM = (
    r"\bverbatim|word[- ]for[- ]word|character[- ]for[- ]character"
    r"|\b(?:exact|direct|literal) (?:quot|substring|span|excerpt)"
    r"|^cop(?:y|ied) (?:the )?§+ exactly|\bsubstring of|\bexactly as (?:it|they|written|printed|shown in|given|in)\b"
    rf"|\b(?:cop(?:y|ied)|quoted?|lifted)\b.{{0,40}} from {_SOURCE}"
)
_GROUNDED = (
    rf"\b(?:appears?|occurs?|be (?:found|present|stated|mentioned)|shows? up|exists?|(?:comes?|taken)(?: \w+)?) "
    rf"(?:\w+ )?(?:in|from) {_SOURCE}|\b(?:must|has to|have to|should) be in {_SOURCE}"
)
_COMPOSED = re.compile(r"summar|descri|reason|answer|explan|rational|title|date|time|note|comment|fact|categor|label")

_DATE_LAYOUT = re.compile(
    r"(?<![\w-])(?:yyyy|yy|mm|dd|hh)(?:[-/.: T]?(?:yyyy|yy|mm|dd|hh|ss))+(?:Z\b)?(?![\w+±]|\.s)", re.IGNORECASE
)
_SETS_ASIDE = r"(?i),? \(?(?:not|never|instead of|rather than|e\.g\.)(?! (?:anything|be)\b) "
_CURRENCIES = """
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF
    CHE CHF CHW CLF CLP CNY COP COU CRC CUC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD
    GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP
    LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN
    PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD SSP STN SVC SYP SZL THB TJS
    TMT TND TOP TRY TTD TWD TZS UAH UGX USD USN UYI UYU UYW UZS VED VES VND VUV WST XAD XAF XAG XAU XBA XBB XBC XBD
    XCD XCG XDR XOF XPD XPF XPT XSU XTS XUA XXX YER ZAR ZMW ZWG ZWL
"""
# What a rule says, the pattern for it, and how feedback names it.
_CODES = [
    (r"iso[- ]?4217", f"^({'|'.join(_CURRENCIES.split())})$", "a three-letter currency code in capitals"),
    (r"iso[- ]?639-1", r"^[a-z]{2}$", "a two-letter language code in lower case"),
    (r"alpha-?2", r"^[A-Z]{2}$", "a two-letter country code in capitals"),
    (r"alpha-?3", r"^[A-Z]{3}$", "a three-letter country code in capitals"),
]
_CASES = [
    (r"lower[- ]?cased?", r"^[^A-Z]*$", "lower case"),
    (r"upper[- ]?cased?|all[- ]caps|capitals|capital letters", r"^[^a-z]*$", "upper case"),
]


def read_value(phrase: Phrase, *, is_list: bool = False) -> list[Ask]:
    """`is_list` says that the field is known to be a list, so that "at most 5" is no maximum of a number."""
    asks = list(read_types(phrase))
    is_list = is_list or any(ask.keywords.get("type") == "array" for ask in asks)
    choice = read_choice(phrase)
    forms = [choice] if choice else list(_read_layout(phrase))
    limits = list(read_limits(phrase, is_list=is_list))
    # The numbers in "one of 1, 2 or 3" and "a three-letter code" have been read already.
    if choice or any(
        re.search(r"\{|\|[A-Z]{3}\|", ask.keywords.get("pattern", "")) or "format" in ask.keywords for ask in forms
    ):
        limits = [ask for ask in limits if is_list and ask.implies == "array"]
    asks += [ask for ask in forms if ask not in asks]
    return [*asks, *limits, *_read_presence(phrase, is_list), *_read_source(phrase)]


def _read_presence(phrase: Phrase, is_list: bool) -> Iterator[Ask]:
    words = phrase.words
    empty = re.search(r"\b(non-?)?(?:empty|blank)\b", words)
    if empty and (empty[1] or phrase.forbids(empty.start())):
        of_items = is_list and re.match(r" (?:strings|items|entries|values)", words[empty.end() :])
        is_list = is_list or bool(re.match(" (?:list|array)", words[empty.end() :]))
        may_be_list = {"minItems": 1} if phrase.is_plural and not is_list else {}
        yield Ask({"minItems": 1} if is_list and not of_items else {"minLength": 1} | may_be_list)
    null = re.search(r"\b(non-?)?null(?:able)?\b", words)
    if null and (null[1] or phrase.forbids(null.start())):
        yield Ask({"not": {"type": "null"}})


def _read_source(phrase: Phrase) -> Iterator[Ask]:
    is_taken = phrase.wants(_VERBATIM) or (phrase.wants(_GROUNDED) and not _COMPOSED.search(phrase.name.lower()))
    if is_taken and not re.search(r"\bor (?:be )?(?:\w+ed|a close)\b", phrase.words):
        is_exact = re.search(r"\b(?:exact|verbatim|literal|word.for.word|character.for)", phrase.words)
        yield Ask({"exact": True} if is_exact else {}, field_from_input)


def _date_format(text: str) -> str:
    """The format for the one date or time layout in the text: "date" for YYYY-MM-DD, or the layout itself."""
    layouts = {match[0].upper() for match in _DATE_LAYOUT.finditer(text)}
    if len(layouts) != 1:
        return ""
    layout = re.sub(r"(HH:?)MM", r"\1mm", layouts.pop()).replace("SS", "ss").replace("MM:ss", "mm:ss")
    if re.search(r"(?i)\b[ap]m\b|offset|zone", text) or "MMM" in layout or not is_date_layout(layout):
        return ""
    return "date" if layout == "YYYY-MM-DD" else layout


def _read_layout(phrase: Phrase) -> Iterator[Ask]:
    if name := _format(phrase):
        yield Ask({"format": name}, implies="string")
    elif pattern := _given_pattern(phrase):
        yield Ask({"pattern": pattern}, implies="string")
    elif codes := _named_patterns(phrase, _CODES):
        yield Ask(codes[0], implies="string")
    elif not re.search(r"\b(?:first|start|begin|prefix|followed)", phrase.words):
        cases = _named_patterns(phrase, _CASES)
        if len(cases) == 1:
            yield Ask(cases[0])  # a letter case alone says nothing of the type


def _named_patterns(phrase: Phrase, table: list[tuple[str, str, str]]) -> list[dict[str, str]]:
    return [{"pattern": pattern, "x-expected": expected} for said, pattern, expected in table if phrase.wants(said)]


def _format(phrase: Phrase) -> str:
    if _DATE_LAYOUT.search(phrase.text):
        wanted, *_ = re.split(_SETS_ASIDE, phrase.text)
        return "" if phrase.clause.negated else _date_format(wanted)
    if not phrase.wants(r"\biso[- ]?8601|\brfc ?3339|\biso[- ](?:date|format|time)") or "duration" in phrase.words:
        return ""
    about = f"{phrase.words} {phrase.name.lower()}"
    return "date-time" if re.search(r"time|_at$|utc", about) else "date" if re.search("date|day|_on$", about) else ""


def _given_pattern(phrase: Phrase) -> str:
    text = phrase.text
    match = re.search(
        r"(?i:regex\w*|regular expression|pattern|match(?:es)?):? [`\"'/]([^`\"']+)[`\"'/]|(\^\S+\$)", text
    )
    pattern = (match[1] or match[2]) if match else ""
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError):
        return ""
    if not re.search(r"[\\\[^]", pattern) or phrase.clause.negated:
        return ""
    return pattern if pattern.startswith("^") or pattern.endswith("$") else f"^(?:{pattern})$"
