"""Numbers, in digits or words, with the bounds around them: "no more than twelve words", "3-5 bullets", "300+"."""

import re
from dataclasses import dataclass, replace

from prompt2loop.prompts.grammar.matching import any_of, closes, compiled, either, has, opens

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_VALUES |= {"single": 1, "once": 1, "twice": 2, "thrice": 3}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}

_BELOW_100 = rf"(?:{any_of(_TENS)}(?:[- ]{any_of(_SMALL)})?|{any_of(_SMALL)})"
_SPELLED = either(
    rf"(?:(?:a|{_BELOW_100}) )?(?:{'|'.join(_SCALES)})(?: {_BELOW_100} hundred)?(?: (?:and )?{_BELOW_100})?",
    rf"(?:a |one )?single|{_BELOW_100}|once|twice|thrice",
)
_DIGITS = r"(?:(?<![\w)-])-)?(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:\.\d{1,15})?(?:k\b)?"
NUMBER = rf"(?:(?<![\w.]){_DIGITS}(?!\d|st\b|nd\b|rd\b|th\b)|\b(?>{_SPELLED}\b))"

_RANGE_START = either(
    rf"\bbetween [$€£]?(?P<from>{NUMBER})(?: [a-z]+)? and ",
    rf"(?P<first>{NUMBER})(?: ?(?:[-–—~]|\.\.) ?| (?:to|through|thru|or) )",
)
_COUNT = rf"{_RANGE_START}?[$€£]?(?P<number>{NUMBER})(?P<plus>\+)?"
_FILLER = (
    r"(?: ?(?:a total of|(?:word|character) count|length|a|an|the|of|is|are|be|at|to|:|=|just|only|about|around"
    r"|roughly|[$€£])){0,6} ?$"
)
_MORE = any_of("more longer greater higher larger bigger wider")
_LESS = any_of("less fewer shorter lower smaller")
_NOT = r"\b(?:no|not|never|nothing|none) (?:any )?"
_ONE_WORD = r"(?: (?!for\b|per\b|in\b)[a-z]+)?"
# In order: the first that ends just before the number decides. Each comparison is the one that the count must meet.
_BEFORE = [
    ("<=", rf"{_NOT}(?:{_MORE} than|over|above|beyond|exceeding|to exceed|past)"),
    (">=", rf"{_NOT}(?:{_LESS} than|under|below)"),
    ("<=", rf"{_LESS} than or equal to|\b(?:at|equal to) or (?:below|under)|<=|≤"),
    ("<=", r"\bat (?:the )?(?:very )?most|\bup ?to|\bwithin|\binside"),
    (">=", rf"{_MORE} than or equal to|\b(?:at|equal to) or (?:above|over)|>=|≥|\bat ?(?:the )?(?:very )?least"),
    ("<=", rf"\b(?:max(?:imum)?|limit(?:ed|s)?|cap(?:ped|s)?|ceiling|budget|stop(?= at)){_ONE_WORD}"),
    (">=", rf"\b(?:min(?:imum)?|floor){_ONE_WORD}"),
    ("<", rf"\b{_LESS}(?: [a-z]+)? than|\b(?:under|below|short of)|(?<![<\w])<"),
    (">", rf"\b{_MORE}(?: [a-z]+)? than|\b(?:over|above|beyond|past|exceed(?:s|ing)?|in excess of)|(?<![->=\w])>"),
    ("==", r"\b(?:exactly|precisely|exact)"),
]
_AFTER = [
    ("==", r"exactly|precisely|on the dot|no more,? (?:and )?no (?:less|fewer)"),
    ("<=", rf"or (?:{_LESS}|under|below)|at (?:the )?(?:very |absolute )?(?:most|outside)"),
    ("<=", r"(?:at )?(?:the )?max(?:imum)?\b|tops\b|(?:hard |upper )?(?:limit|cap|ceiling|budget)\b"),
    ("<=", r"(?:and )?no (?:more|longer)(?! than)|(?:and )?not (?:one|a \w+) more"),
    (">=", rf"or (?:{_MORE}|over|above)|and up\b|at (?:the )?(?:very )?least|(?:at )?(?:a )?min(?:imum)?\b|plus$"),
]
_NOT_NOUN = any_of("""
    a an the and or but of in on at to for per with without from by as than that which is are be must should max maximum
    min minimum tops limit cap each long only exactly no not so if when unless because about apiece total
""")
_NOUN = rf"%|(?:[ -]?(?!{_NOT_NOUN}\b)[a-z][a-z'/]*(?:,(?= [a-z]+ [a-z]+s\b)(?<!s,))?){{0,4}}"
_BETWEEN = r"(?: (?:long|each|apiece|(?:in )?total|in length|overall|of text|(?:per|a|in each|for each) [a-z]+))*[ ,(]*"
_ROUGHLY = any_of("about around roughly approx(?:imately)? circa nearly close_to some say maybe ~")
_OR_SO = r"[-,]? ?(?:ish|or so|give or take|or thereabouts|more or less|roughly)"
# Words that make a bare number a bound, wherever in the clause they stand.
_CEILING = either(
    any_of("limit(?:ed|s)? cap(?:ped|s)? max(?:imum)? ceiling budget restrict(?:ed)? confine fits? upper_bound"),
    r"(?:is|are) (?:enough|plenty)|(?:room|space) for|the most(?= you| we| i | allowed|$)",
    r"(?<!sure )(?<!that )you (?:only )?(?:get|have)",
    r"wrap\w* (?:\w+ ){0,3}at|(?:keep|hold|cut|trim|boil|condense)\b[^,;]{0,40}? to",
)
_ONE_IS_NO_COUNT = r"no|each|every|any|this|that|the|which|(?:max(?:imum)?|min(?:imum)?|limit|cap) (?:for|in)"
_FLOOR = r"min(?:imum)?|floor|lower bound|the least(?= you| we| i |$)"


@dataclass(frozen=True)
class Quantity:
    """A number as the clause bounds it. "Under 5" has `high` 5 and is `strict`; a plain "5" has both ends at 5."""

    low: float | None
    high: float | None
    noun: str  # the few words after the number: "short bullet points"
    start: int  # with the words that bound it, in the clause's `words`
    end: int
    strict: bool = False  # the bound itself is excluded
    plain: bool = False  # nothing bounds the number, not even "exactly"
    approximate: bool = False

    @property
    def counts(self) -> tuple[int | None, int | None]:
        """The least and the most that a count of whole things may be."""
        low = None if self.low is None else int(self.low) + self.strict
        high = None if self.high is None else int(self.high) - self.strict
        return low, high

    def opposite(self) -> "Quantity | None":
        """What is left when this is forbidden, if that is one range: "never more than 4" leaves "at most 4"."""
        if self.low is not None and self.high is not None:
            return None
        return replace(self, low=self.high, high=self.low, strict=not self.strict)


def _number_value(text: str) -> float:
    """The value of text that matches `NUMBER`: an int unless it has a fraction."""
    text = text.lower()
    if text[0] == "-" or text[0].isdigit():
        value = float(text.replace(",", "").removesuffix("k")) * (1000 if text.endswith("k") else 1)
        return int(value) if value.is_integer() else value
    total = current = 0
    for word in re.split("[- ]", text.removeprefix("one ") if text.endswith("single") else text):
        if word in _SCALES:
            current = (current or 1) * _SCALES[word]
            if current >= 1000:
                total, current = total + current, 0
        else:
            current += _VALUES.get(word, 0)
    return total + current


def find_quantities(words: str) -> list[Quantity]:
    found: list[Quantity] = []
    for match in compiled(_COUNT).finditer(words):
        if not (match[0] == "one" and closes(_ONE_IS_NO_COUNT, words[: match.start()])):
            found.append(_bounded(words, match, found[-1].end if found else 0))
    # "One" is little more than an article: in "fit in one SMS (160 characters)" the limit is the other number.
    if found and found[-1].plain and all(each.plain and each.high == 1 for each in found[:-1]):
        found[-1] = _bounded_from_afar(words, found[-1])
    return found


def _bounded(words: str, match: re.Match[str], earliest: int) -> Quantity:
    before = words[max(earliest, match.start() - 60) : match.start()]
    comparison, length = _comparison_before(before)
    noun, end = _noun_at(words, match.end())
    approximate = closes(_ROUGHLY, before) or opens(_OR_SO, words[end:]) or words.startswith("ish", match.end())
    if not comparison:
        comparison, end = _comparison_after(words, end)
        if not noun:  # "5 or fewer words"
            noun, end = _noun_at(words, end)
    if match["number"] in ("once", "twice", "thrice"):
        noun = "times"
    comparison = ">=" if match["plus"] else comparison
    most = _number_value(match["number"])
    least = min(most, _number_value(match["from"] or match["first"] or match["number"]))
    return Quantity(
        low=None if comparison in ("<", "<=") else most if comparison == ">" else least,
        high=None if comparison in (">", ">=") else most,
        noun=noun,
        start=match.start() - length,
        end=end,
        strict=comparison in ("<", ">"),
        plain=not comparison and least == most,
        approximate=approximate,
    )


def _noun_at(words: str, start: int) -> tuple[str, int]:
    noun = compiled(_NOUN).match(words, start)
    return (noun[0].strip(" -"), noun.end()) if noun else ("", start)


def _comparison_before(before: str) -> tuple[str, int]:
    for comparison, pattern in _BEFORE:
        if match := compiled(f"(?:{pattern}){_FILLER}").search(before):
            return comparison, len(match[0])
    return "", 0


def _comparison_after(words: str, end: int) -> tuple[str, int]:
    for comparison, pattern in _AFTER:
        # In "2 sentences, at most 50 words" the bound belongs to the next number.
        if match := compiled(rf"{_BETWEEN}(?:{pattern})(?![a-z]*:? (?:of )?{NUMBER})").match(words, end):
            return comparison, match.end()
    return "", end


def _bounded_from_afar(words: str, quantity: Quantity) -> Quantity:
    """Read "limit each reply to 50 words", where the bound is not beside the number."""
    is_ceiling, is_floor = has(_CEILING, words), has(_FLOOR, words)
    if is_ceiling == is_floor:
        return quantity
    return replace(quantity, low=None, plain=False) if is_ceiling else replace(quantity, high=None, plain=False)
