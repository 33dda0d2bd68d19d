"""Read a value's type. "A number" is one, and "the invoice number" and "a number of things" are not."""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.structured.phrase import FIELD, Phrase
from prompt2loop.authors.wording.structured.shape import Ask
from prompt2loop.prompts.grammar import LITERAL

TYPE_WORDS = {
    "integer": r"int(?:eger|32|64)?s?|whole[- ]numbers?",
    "number": r"numbers?|numeric(?:al)?|floats?|floating[- ]point|decimals?(?! p)|doubles?(?![- ]q)",
    "boolean": r"bool(?:ean)?s?|true(?: ?/ ?| or | ?\| ?)false",
    "string": r"str(?:ing)?s?|(?:free|plain)[- ]text|(?<=as )text",
    "array": r"arrays?|lists?",
    "object": r"objects?|dict(?:ionar(?:y|ies))?s?|map(?:ping)?",
}
ANY_TYPE = f"(?:{'|'.join(TYPE_WORDS.values())})"
ADJECTIVES = (
    r"(?:(?:an?|one|real|actual|plain|bare|raw|proper|valid|json|yaml|single|simple|native|literal|true|unquoted|quoted"
    r"|always|only|strictly|just|either|non-?empty|non-?negative|positive|negative|short|flat|nested|unique|distinct"
    r"|optional|required|nullable|lower-?case|upper-?case|iso|both|all|genuine|\w+-(?:digit|letter|character|word)"
    r"|\d+ ?[-–] ?\d+),? ){0,6}"
)
_NAMED = "|".join(f"(?P<{name}>{pattern})" for name, pattern in TYPE_WORDS.items())
_BEFORE = (
    r"\b(?:be|is|are|as|to|type|holds?|contains?|takes?|gets?|stays?|remains?|being|with|use|wants?|expects?|needs?"
    rf"|include|add|return|give|put|make it|always|only|and)\b:? |{FIELD} (?:(?:field|key|value) (?=an? ))?"
    r"|[:=(,>—–-] ?|^ *"
)
_AFTER = (
    rf" ?(?:$|[^\w ]|\d|{LITERAL})| (?:of|from|between|in|or|and|with|that|which|for|not|only|on|under|over|above"
    r"|below|greater|less|no|at|up|called|named|\w+ing|even|rather|instead|never|like|such|without|equal|rounded"
    r"|within|out|whose|please|too|every|each|if|when|as|max|score|rating|is|must)\b"
)
_TYPED = re.compile(
    rf"(?:{_BEFORE}){ADJECTIVES}(?:{_NAMED})\b(?:[ -](?:value|type|number|field|key|literal|flag)s?\b)?"
    rf"(?={_AFTER})"
)
_OR_SOMETHING = re.compile(rf"\[\]|(?:,? or | ?[/|] ?+)(?!null|none|nothing|not\b|{LITERAL}|else|an? empty|empty)")
_ITEM_TYPE = re.compile(rf"(?:[\[<]| of | containing )(?:[\w-]+ ){{0,4}}?(?:{_NAMED})\b(?! [a-z]+s\b| or )")
_OF_THINGS = r" of (?!seconds|minutes|hours|days|cents|bytes|milli)"
_AS_STRING = re.compile(r" (?:as|in) (?:a )?(?:strings?|quotes)|.*\b(?:as|in|into) (?:one|a single) string")


def read_types(phrase: Phrase) -> Iterator[Ask]:
    for match in _TYPED.finditer(phrase.words):
        name, rest = _type_in(match), phrase.words[match.end() :]
        is_amount = name not in ("array", "object", "string") and re.match(_OF_THINGS, rest)
        if is_amount or phrase.illustrates(match.start(name)) or phrase.forbids(match.start(name)):
            continue
        is_quoted = _AS_STRING.match(rest) or re.search(r"\bquoted ", match[0])
        # "Each entry in the `tags` array" gives the type of the field, and "each entry of `tags` is a string" does not.
        is_of_items = phrase.is_about_items(match.start(name)) and not match[0].startswith(FIELD)
        if not (_OR_SOMETHING.match(rest) or (is_quoted and name != "string")):
            yield Ask({"type": name}, below="[]" if is_of_items else "")
            if name == "array" and (item := _ITEM_TYPE.match(rest)):
                yield Ask({"type": _type_in(item)}, below="[]")
        return


def _type_in(match: re.Match[str]) -> str:
    return next(name for name in TYPE_WORDS if match[name])
