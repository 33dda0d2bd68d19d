"""What the line above a list does to its items, and each item as a sentence that stands alone."""

import re
from enum import Enum, auto
from functools import lru_cache

from prompt2loop.prompts.mood import VERBS, VERBS_OR_NOUNS, is_directive, is_imperative, opens_with_verb


class LeadIn(Enum):
    LABEL = auto()  # "Rules:", "Follow these guidelines:". It says nothing without its items.
    FRAGMENT = auto()  # "Never:", "Your reply must:". Each item finishes it.
    CONDITION = auto()  # "When the user is angry:". It limits each item.
    SENTENCE = auto()  # "Return JSON with these keys:". A rule in its own right.


_LONGEST_TO_FOLD = 200
_FRAGMENT = re.compile(
    r"(?:\b(?:never|always|not|don't|must|should|shall|shouldn't|mustn't|cannot|can't|avoid|will|to|ever)"
    r"|^(?:please )?do|\b(?:ensure|sure)(?: that)?(?: you)?|\brefrain from"
    r"|(?:\bnever|\bnot|n't|\balways|\bmust|\bshould) (?:use|include|contain|mention|say|discuss|add|reveal|be)"
    r"|不要|不得|禁止|必须|请勿|切勿|严禁|避免)$",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"(?:if|when|whenever|before|after|while|unless|once|for|in case|during)\b|如果|当|若", re.I)
_ANNOUNCES = re.compile(
    r"(?:please |always |you (?:must|should) (?:always )?)?"
    r"(?:follow|obey|observe|adhere to|keep in mind|remember|note|here (?:are|is)|below (?:are|is))"
    r"(?: (?:these|the|some|a few|your|all|following|important|additional))*"
    r"(?: (?:rules|guidelines|instructions|steps|constraints|requirements|principles|points))?(?: below)?",
    re.IGNORECASE,
)
_BANS = re.compile(
    r"(?:(?:things|what|you must|you should) )?(?:to |you (?:must|should) )?"
    r"(?:never|do not|don't|don'ts|donts|not to do|never do|not do|avoid|forbidden|prohibited|not allowed)"
    r"(?: (?:actions|behaviou?rs?|(?:do )?(?:any of )?(?:the following|these|this)(?: things)?))?",
    re.IGNORECASE,
)
_PART = re.compile(
    r"\w+ (?:format|instructions|rules|style|guidelines|sections|structure|schema|examples?|requirements|cases)",
    re.IGNORECASE,
)
_ALREADY_NEGATIVE = re.compile(r"(?:never|no|not|do not|don['’]t|avoid)\b", re.IGNORECASE)
_NAMES_VALUES = re.compile(
    r"\b(?:one of|these|following|either|keys|fields|words|phrases|terms|values|sections|headings|columns|labels"
    r"|categories|tags|options|tables|commands)\b",
    re.IGNORECASE,
)
_INNER_MARKER = re.compile(r"\n[ \t]{0,40}[-*+] ")
_EMPHASIS = re.compile(r"(`[^`]{1,300}`)|(?<![\w*\"'/])\*\*(?=[\w`\"])([^*]{1,300})\*\*(?![\w*/])")


def plain(text: str) -> str:
    """One line, without the bold type that shouts at the model."""
    return _EMPHASIS.sub(lambda match: match[1] or match[2], " ".join(_INNER_MARKER.sub(" ", text).split()))


def bare(lead_in: str) -> str:
    return plain(lead_in).strip("*_ ").rstrip(":：*_ ").replace("’", "'")


@lru_cache(maxsize=256)  # asked again for every item of a list
def lead_in_type(lead_in: str) -> LeadIn:
    if len(lead_in) > _LONGEST_TO_FOLD:
        return LeadIn.SENTENCE
    words = bare(lead_in)
    if _BANS.fullmatch(words) or _FRAGMENT.search(words) or _lacks_its_object(words.lower().split()):
        return LeadIn.FRAGMENT
    has_main_clause = "，" in words or len(words.partition(",")[2].split()) > 3 or is_directive(words.partition(",")[2])
    if _CONDITION.match(words) and not has_main_clause and not is_directive(words):
        return LeadIn.CONDITION
    if _ANNOUNCES.fullmatch(words) or names_a_part(words):
        return LeadIn.LABEL
    count = len(words.split()) if words.isascii() else max(len(words.split()), len(words) // 3)
    orders = is_directive(words) and count > 1 and not words.istitle()
    return LeadIn.SENTENCE if count > 4 or orders else LeadIn.LABEL


def _lacks_its_object(words: list[str]) -> bool:
    """Whether it ends where its object should be: "Do not extract:", "Never talk about:", "Include:"."""
    if len(words) > 1 and words[-1] in ("about", "on", "with", "for", "from"):
        words = words[:-1]
    if len(words) == 1:
        return words[0] in ("include", "exclude", "use", "omit", "mention", "prefer", "focus")
    return 1 < len(words) < 6 and words[-1] in VERBS and words[-2] in ("never", "not", "don't", "always")


def names_a_part(words: str) -> bool:
    """Whether it is a title such as "Output format", although its first word could be a verb."""
    return bool(_PART.fullmatch(words))


def heading_bans(heading: str) -> bool:
    """Whether a heading such as "Don'ts" turns the items under it into bans."""
    return bool(_BANS.fullmatch(bare(heading)))


def lists_values(lead_in: str, items: list[str]) -> bool:
    """Whether the items are only the values of one rule: "one of:" above three labels is not three rules."""
    if len(items) < 2 or not _NAMES_VALUES.search(lead_in) or _ANNOUNCES.fullmatch(bare(lead_in)):
        return False
    return all(_is_value(item) for item in items)


def _is_value(item: str) -> bool:
    if len(item) > 2 and item[0] in "\"“'`" and item[-1] in "\"”'`" and item[0] not in item[1:-1]:
        return True
    words = item.split()
    return len(words) <= 3 and len(item) <= 40 and ":" not in item and (len(words) == 1 or not is_imperative(item))


def fold(lead_in: str, item: str) -> str:
    """The item as it reads with its lead-in: "Never:" and "Use emoji" make "Never use emoji"."""
    words, kind = bare(lead_in), lead_in_type(lead_in)
    if kind is LeadIn.CONDITION:
        return f"{words}, {_lower_first(item)}"
    if kind is not LeadIn.FRAGMENT:
        return item
    if _BANS.fullmatch(words):
        if _ALREADY_NEGATIVE.match(item):
            return item
        takes_a_verb = words.lower() in ("never", "do not", "don't") and not re.match(r"\w+(?:s|ing)\b|\W", item)
        if not (opens_with_verb(item) or takes_a_verb):
            return f"Avoid {_lower_first(item)}"
        action = item if item[:2].isupper() else item[0].lower() + item[1:]
        return f"Never {action}" if "never" in words.lower() else f"Do not {action}"
    if words.lower().endswith("do") or (words.lower() == "always" and item.lower().startswith("always")):
        return item
    return f"{words} {_lower_first(item)}" if words[-1].isascii() else words + item


def _lower_first(item: str) -> str:
    first = item.split(" ", 1)[0].lower().rstrip(".,")
    ordinary = is_imperative(item) or first in VERBS_OR_NOUNS or first.endswith("ing") or first in ("the", "a", "an")
    return item[0].lower() + item[1:] if ordinary and not item[:2].isupper() else item
