"""The things that code can find in a text, under the names that rules give them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from prompt2loop.checks.builtin import characters, contacts, markup, phrases
from prompt2loop.prompts.grammar import LITERAL


class Thing(NamedTuple):
    noun: str  # as `amount_of` takes it
    pattern: str
    function: Callable[..., Any]
    arguments: dict[str, Any]
    can_be_asked: bool = False  # "include a table" wants one in every reply; "use commas" does not
    whole: bool = True

    @property
    def name(self) -> str:
        return self.noun.partition("|")[0]


def _element(noun: str, pattern: str, *elements: str, can_be_asked: bool = True) -> Thing:
    pattern = rf"(?:markdown[- ])?(?:{pattern})(?: (?:formatting|format|syntax|markup|form))?"
    return Thing(noun, pattern, markup.markdown_element, {"elements": list(elements or [noun])}, can_be_asked)


def _mark(noun: str, pattern: str = "") -> Thing:
    pattern = rf"(?:{pattern or noun.replace(' ', '[- ]?') + 's?'})(?: (?:characters?|symbols?|signs?))?"
    plural = noun[:-2] + "es" if noun.endswith("is") else noun + "es" if noun.endswith("sh") else noun + "s"
    return Thing(f"{noun}|{plural}", pattern, characters.punctuation, {"mark": noun})


_CAPITALS = (
    r"(?:all[- ])?(?:caps|capitals|capital letters|(?<=all[- ])capital|upper[- ]?case(?: letters)?|capitali[sz]ed)"
)
_CAPITALISED_WORDS = (
    rf"(?:words?|phrases?) (?:(?:that are|written|be|should be) )?(?:(?:fully|entirely|completely) )?(?:with|in) "
    rf"{_CAPITALS}|(?:fully )?{_CAPITALS} words?|words that are (?:fully |entirely |all )capitali[sz]ed"
)
_LINKS = r"(?:web |hyper|clickable )?links?|(?:source )?urls?|web(?:site)? address(?:es)?|websites"
_EMAILS = r"e-?mail address(?:es)?|e-?mails?(?=,| or | and |/)|(?<='s )e-?mails?$|(?<=or )e-?mails?|(?<=and )e-?mails"
_PHONES = r"(?:(?:tele)?phone|mobile|cell|contact) (?:numbers?|nos?|#s?)|phones?(?=,| or | and |/)"
_PLACEHOLDERS = r"(?:bracketed |template )?place-?holders?(?: text)?|template (?:variables|fields)"
_CITATIONS = r"(?:(?:numbered|inline|bracketed|source) )*(?:citations?(?: markers?)?|footnotes?)|bracketed references"
_APOLOGIES = r"apolog(?:y|ies|i[sz](?:e|es|ing)|etic)|say(?:ing)? (?:that )?(?:you are |we are )?sorry"

# Where two patterns match at one place, the earlier wins.
THINGS = [
    Thing(
        "emoji|emoji", r"emoji(?:s|'s)?(?: characters?)?|emoticons?|smileys?(?: faces?)?", characters.emoji, {}, True
    ),
    Thing("word in capitals|words in capitals", _CAPITALISED_WORDS, characters.capitalised_words, {}),
    _element("Markdown link", r"(?<=markdown )links?|markdown links?", can_be_asked=False),
    Thing("link", _LINKS, contacts.links, {}, True),
    Thing("email address|email addresses", _EMAILS, contacts.email_addresses, {}),
    Thing("phone number", _PHONES, contacts.phone_numbers, {}),
    Thing("hashtag", r"hash ?tags?", markup.hashtags, {}, True),
    Thing("placeholder", _PLACEHOLDERS, markup.placeholders, {}, True),
    Thing("citation", _CITATIONS, markup.citations, {}, True, whole=False),
    _element("nested bullet", r"nest(?:ed|ing)? (?:bullet(?: point)?s?|lists?)|sub-?bullets?", can_be_asked=False),
    _element("numbered item", r"(?:numbered|ordered) (?:lists?|steps|items|points)|numbering"),
    _element("bullet point", r"bullet(?:ed|[- ]point(?:ed)?)? lists?|bullet[- ]?points?|bullets?|unordered lists?"),
    _element("list", r"lists|(?<=a )list(?! of)", "bullet point", "numbered item"),
    _element("table", rf"(?<!other )(?<!{LITERAL} )tables?(?! of contents)"),
    _element("heading", r"(?:section |sub-?)?(?:h[1-3](?: title| heading)?|headings?|headers|(?<!with a )header)"),
    _element("code block", r"(?:fenced )?code[- ]?(?:blocks?|fences?)|fenced blocks?|triple[- ]backticks?|fences"),
    _element("code span", r"inline code", can_be_asked=False),
    _element("bold phrase", r"bold(?:ed|face|ing)?(?: (?:text|words?|phrases?|terms?|type))?(?: sections?)?"),
    _element("italic phrase", r"italic(?:s|i[sz]ed)?(?: (?:text|words?|phrases?))?(?: sections?)?"),
    _element("HTML tag", r"html(?: tags?)?", can_be_asked=False),
    _element("LaTeX formula", r"latex", can_be_asked=False),
    Thing("apology|apologies", _APOLOGIES, phrases.apologies, {}),
    Thing("question", r"(?:follow[- ]up )?questions?(?! marks?)", characters.punctuation, {"mark": "question mark"}),
    _mark("exclamation mark", r"exclamation(?:[- ](?:marks?|points?)|s)"),
    _mark("full stop", r"full[- ]stops?|periods?"),
    _mark("semicolon", r"semi-?colons?"),
    _mark("em dash", r"(?:em|long)[- ]?dash(?:es)?"),
    _mark("dash", r"dash(?:es)?(?! off)"),
    _mark("ellipsis", r"ellips[ie]s"),
    _mark("quotation mark", r"(?:double )?(?:quotation|quote) marks?|double quotes?"),
    _mark("parenthesis", r"parenthes[ie]s|parentheticals|round brackets|parens"),
    _mark("square bracket", r"(?:square )?brackets"),
    _mark("line break", r"line[- ]?breaks?|new-?lines?"),
    _mark("blank line", r"(?:blank|empty) lines?"),
    _mark("digit", r"digits|numerals"),
    _mark("non-ASCII character", r"non-?ascii|unicode"),
    _mark("punctuation mark", r"punctuation(?: marks?)?"),
    *map(_mark, ("comma", "question mark", "colon", "hyphen", "asterisk", "backtick")),
]
