"""Things of which a reply can have only one: an amount, a language, a format, an opening."""

import math
import re
from dataclasses import dataclass

from prompt2loop.prompts.conflicts.terms import QUOTED, hide_quotations, quotations_in, stem
from prompt2loop.prompts.grammar.quantities import find_quantities


@dataclass(frozen=True)
class Setting:
    name: str  # "language", or the unit of an amount
    values: frozenset[str] = frozenset()  # any one of these will do
    least: float = -math.inf
    most: float = math.inf

    def excludes(self, other: "Setting") -> bool:
        if self.values or other.values:
            alike = (a in b or b in a if self.name in _EDGES else a == b for a in self.values for b in other.values)
            return bool(self.values and other.values) and not any(alike)
        return self.least > other.most or other.least > self.most


_CHOICES = {
    "language": (
        "(?<!plain )(?<!simple )english",
        "(?:mirror |match )?(?:the )?(?:user|customer)'s language|(?:same|whatever) language.*",
        *("spanish", "french", "german", "italian", "portuguese", "dutch", "swedish", "danish", "norwegian", "polish"),
        *("russian", "greek", "turkish", "arabic", "hebrew", "hindi", "thai", "japanese", "chinese", "korean"),
    ),
    "spelling": ("(?:british|uk) (?:english|spelling)", "(?:american|us) (?:english|spelling|way)"),
    "format": ("json(?: object| array)?", "yaml", "xml", "csv", "html", "markdown(?! table)", "plain ?text"),
    "date format": (
        r"yyyy-mm-dd|iso[ -]?8601|iso(?= date| format)|\d{4}-\d\d-\d\d",
        r"dd/mm/yyyy|day/month/year|day first|(?:1[3-9]|[23]\d)/\d\d/\d{4}",
        r"mm/dd/yyyy|month/day/year|month first|\d\d/(?:1[3-9]|[23]\d)/\d{4}",
        r"dd\.mm\.yyyy",
        "dd-mm-yyyy",
        "unix (?:timestamps?|epoch)",
    ),
    "dialect": ("postgres(?:ql)?", "mysql", "sqlite", "bigquery(?: sql)?", "snowflake(?: sql)?"),
    "clock": ("24-hour(?: clock)?", r"12-hour(?: clock)?|am/pm|\d:\d\d ?[ap]m"),
    "time zone": ("utc", "local time"),
    "type": (
        "(?:one )?(?:comma-separated )?strings?(?! use)",
        "true or false|booleans?",
        "(?<=a )(?:plain |json )?number(?! of)|numeric|integers?|floats?",
        r"(?:json )?arrays?(?: of \w+)?|list of (?:strings|numbers|objects)",
    ),
    "presence": ("required|mandatory|must (?:always )?(?:have|be present)|always include(?= (?:the )?`)", "optional"),
    "stand-in": ("null", "empty string", '"n/a"', '"unknown"', "omit"),
    "case": (
        "lower[ -]?case",
        "upper[ -]?case|(?:all )?caps|capital(?:s| letters)",
        *("title case", "sentence case", "snake_case", "camelcase", "pascalcase", "kebab-case"),
    ),
    "length": (
        "short(?: and to the point)?|brief|concise|terse|succinct",
        "detailed|in (?:great |full )?(?:detail|depth)|in-depth|at length|verbose|wordy|thorough|exhaustive"
        "|(?:long,? (?:and )?)?comprehensive",
    ),
    "tone": ("formal(?:ly| language)?|professional", "casual|informal|chatty"),
    "person": ("first[ -]person", "second[ -]person", "third[ -]person"),
    "tense": ("past tense", "present tense|imperative(?: mood)?"),
    "voice": ("active voice", "passive voice"),
    "layout": ("bullet(?: point|ed list)?s?", "numbered(?: lists?)?", "prose"),
    "place": (
        "at the (?:very )?(?:top|start|beginning)|(?:comes?|goes|go|be) first|lead with",
        "at the (?:very )?(?:end|bottom)|(?:comes?|goes|go|be) last",
    ),
    "direction": ("ascending|(?:old|low)est(?= first| to)", "descending|(?:new|high)est(?= first| to)"),
    "indentation": ("tabs", r"(?:\w+ )?spaces"),
    "spacing": ("pretty-print(?:ed)?", "minif(?:y|ied)"),
    "quotes": ("single quotes", "double quotes"),
    "numerals": ("digits|numerals", "spell(?:ed)? out"),
    "units": ("metric(?: system)?|celsius|kilomet(?:re|er)s|grams", "imperial|fahrenheit|miles|ounces"),
    "currency": ("euros|eur", "dollars|usd", "pounds|gbp"),
    "paths": ("absolute(?: paths?)?", "relative(?: paths?)?"),
    "pace": ("in parallel|simultaneously|at once", "one (?:tool call )?at a time|sequentially"),
}
_A_STRING = _CHOICES["type"][0]
_VALUES = [(name, value) for name, values in _CHOICES.items() for value in values]
_VALUE = re.compile(rf"(?<![\w`-])(?:{'|'.join(f'({value})' for _, value in _VALUES)})(?![\w`-])")
_PART_OF_A_CHOICE = (
    "json|syntax|spell|sound|register|voice|indent|name|list|order(?:ed)?|sort(?:ed)?|too|first"
    "|to (?:new|old|high|low)est"
)
_OF_THE_REPLY = re.compile(r"(?:always )?(?:respond|reply|answer|output|return) (?:only )?(?:in|as|with) ")
_EDGES = {
    "opening": re.compile(r"\b(?:start|begin|open)s?\b[\w ]{0,30}? with|\bfirst (?:word|line)"),
    "ending": re.compile(r"\b(?:end|finish|close|sign)s?\b[\w ]{0,30}?(?: with|(?= \"))|\blast (?:word|line)"),
}
_ONE_OF = re.compile(r"\b(?:one of|only be|either):? (?!the\b)((?:[^,]{1,30}, )*[^,]{1,60})$")

_OF_A_UNIT = re.compile(r"^(?:short|full|complete|business|bullet(?= p)) ")
_MEASURES = re.compile(
    r"\b(?:long|length|total|roughly|around|about|only|just|aim|round|places|top|run|no|hard|fit|list|most|max\w*"
    r"|min(?:imum)?|limit\w*|cap(?:ped)?|ceiling|under|below|over|above)\b"
)
_MAIN_VERB = re.compile(r"\b(?:is|are|gets?|needs?|must)\b")
_HAIR = 1e-6
_UNITS = {"char": "character", "point": "bullet"}


def take_amount(text: str, *, negated: bool) -> list[tuple[Setting, str]]:
    """The amount in a clause that has just one, with the rest of the clause. "Never more than 5" is "at most 5"."""
    text = text.replace("whole numbers", "0 decimal places")
    hidden = _VALUE.sub(lambda found: re.sub(r"\d|^one", lambda n: "_" * len(n[0]), found[0]), hide_quotations(text))
    amounts = find_quantities(hidden)
    if len(amounts) != 1 or _ONE_OF.search(text) or re.search(r"\b(?:the|a) one\b", text):
        return []
    (stated,) = amounts
    if stated.strict and _MAIN_VERB.search(hidden, stated.start):
        return []  # "Refunds over $50 need approval" selects, and sets no limit
    amount = stated if not negated else stated.opposite() if stated.strict else None
    if amount is None:
        return []
    least = -math.inf if amount.low is None else amount.low + _HAIR * amount.strict
    most = math.inf if amount.high is None else amount.high - _HAIR * amount.strict
    money = re.search("[$€£]", text[stated.start : stated.end])
    unit, _, more = ("", "", stated.noun) if money else _OF_A_UNIT.sub("", stated.noun).partition(" ")
    unit = money[0] if money else unit.rstrip(",").removesuffix("s")
    rest = _MEASURES.sub(" ", f"{text[: stated.start]} {more} {text[stated.end :]}")
    return [(Setting(stem(_UNITS.get(unit, unit)), least=least, most=most), rest)]


def take_choices(text: str, *, negated: bool) -> list[tuple[Setting, str]]:
    """Each choice that a clause makes, with the rest of the clause. To ban one of two values is to choose the other."""
    if negated:
        found = _VALUE.search(text)
        name, value = _chosen(found) if found else ("", "")
        if name not in ("length", "tone", "voice"):
            return []
        return [(Setting(name, frozenset(_CHOICES[name]) - {value}), _without(name, text))]
    for name, edge in _EDGES.items():
        if (found := edge.search(text)) and (quoted := quotations_in(text)):
            return [(Setting(name, frozenset(quoted)), QUOTED.sub("", text.replace(found[0], "")))]
    if listed := _ONE_OF.search(text):
        values = frozenset(re.findall(r"[\w/-]+(?: (?!or\b)[\w/-]+)*", re.sub(r"\bor\b", ",", listed[1])))
        return [(Setting("value", values), text[: listed.start()])]
    chosen: dict[str, set[str]] = {}
    for found in _VALUE.finditer(text):
        name, value = _chosen(found)
        chosen.setdefault(name, set()).add(value)
    choices = [(Setting(name, frozenset(values)), _without(name, text)) for name, values in chosen.items()]
    if "`" in text and (quoted := quotations_in(re.sub("`[^`]*`", "", text))):  # a field, and its value
        rest = re.sub(r'"[^"]*"', "", text)
        choices += [(Setting("value", frozenset(quoted)), rest), (Setting("type", frozenset([_A_STRING])), rest)]
    return choices


def _without(name: str, text: str) -> str:
    if name == "spacing" or (name == "format" and _OF_THE_REPLY.match(text)):
        return ""  # what follows describes the reply
    rest = _VALUE.sub(lambda found: "" if _chosen(found)[0] == name else found[0], text)
    return re.sub(rf"\b(?:{name}|{_PART_OF_A_CHOICE})\b", "", rest)


def _chosen(found: re.Match[str]) -> tuple[str, str]:
    return _VALUES[(found.lastindex or 1) - 1]
