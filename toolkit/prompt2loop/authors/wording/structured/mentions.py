"""Find where a clause names a field. A name in backticks is easy; "total" and "the total" may be about anything."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from prompt2loop.authors.wording.structured.types import ANY_TYPE
from prompt2loop.prompts.grammar import LITERAL, Clause
from prompt2loop.prompts.grammar.matching import any_of
from prompt2loop.prompts.grammar.vocabulary import MODAL, OPENER, OUTPUT, VERB

KEY_WORD = r"(?:keys?|fields?|propert(?:y|ies)|attributes?)"
_NAME = r"[A-Za-z_][\w-]{0,60}(?:(?:\[\])?\.[A-Za-z_][\w-]{0,60}){0,5}(?:\[\])?"
_TOKEN = re.compile(rf"{LITERAL}|(?<![\w.<'/-]){_NAME}")
_NO_NAME = re.compile(
    any_of("""
        a an the this that these those it its each every all any no not other others extra additional new same
        following above below json yaml xml csv one two three four five six seven eight nine ten both and or of in with
        as such which required optional mandatory missing empty null none true false unknown unexpected top-level
        nested single only exactly given listed specified your their you we they i there what whose more some another
        own first last everything nothing anything duplicate be is are must should has have use add include set to for
        if when where snake.case camelcase pascalcase kebab-case keys? fields? values? e i.e e.g etc please always never
        also just undefined nan blank unused further made-up invented whatever so but then do extras names
        containing holding having including called named like matching describing representing
    """)
    + rf"|{ANY_TYPE}|json\..*"
)
_BEFORE_SUBJECT = re.compile(
    r"(?:[a-z]+: )?(?:(?:in|for|inside) (?:the|your) (?:\w+ ){0,2}(?:json|output|object|response|reply|yaml),? )?"
    r"(?:(?:and|also|always|please|never|do not|make sure|ensure|that|if|when) )*"
    r"(?:(?:the|each|every|your|both|all) )?(?:(?:json(?:'s)?|value of(?: the)?|\w+'s) )?"
)
_AFTER_SUBJECT = re.compile(
    rf"(?: (?:values?|in the json))? ?(?:[:(=—–∈]|- |(?:{MODAL}|is|are|can|may|will|always|never|only|takes|holds|goes"
    r"|ranges|stays|gets)\b)"
)
_BEFORE_OBJECT = re.compile(
    r"\b(?:set|keep|format|limit|cap|make|round|copy|leave|omit|return|give|write|express|put|for|values? of)"
    r" (?:the |each |every )?$"
)
_BEFORE_VALUE = re.compile(
    r"\b(?:be|is|are|to|as|not|than|like|string|word|value|use|either|write|say|with|by|match\w*|regex|pattern) $"
)
_IN_LIST_OF_VALUES = re.compile(rf"(?:{LITERAL},?(?: or| and)?|one of|[:|/(]) ?$")
_JOINS_NAMES = re.compile(r",? and (?:the )?|, | or | nor ")


class FieldName(NamedTuple):
    name: str
    start: int
    end: int
    sure: bool = True  # written as code, called a field, or declared elsewhere

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


def name_at(clause: Clause, start: int, end: int) -> tuple[str, str]:
    """The name, or "" if it can be none, and the quotation mark around it."""
    if quoted := clause.literals(start, end):
        text, quote = quoted[0].text.strip("\"'"), quoted[0].quote
        is_name = quote and (re.fullmatch(_NAME, text) or re.fullmatch(r"[^\W\d][\w -]{0,40}", text))
        is_value = text.lower() in ("null", "none", "true", "false") or re.search("YY|HH", text)
        return text if is_name and not is_value else "", quote
    text = clause.cased[start:end]
    return "" if _NO_NAME.fullmatch(text.lower()) or re.search("YY|HH", text) else text, ""


def looks_like_code(name: str) -> bool:
    return bool(re.search(r"[a-z0-9]_[a-z0-9]|^[a-z]{2,}[A-Z][a-z]", name))


def find_mentions(clause: Clause, known: Collection[str]) -> list[FieldName]:
    """`known` holds the names that the prompt has declared, which count without marks and as "due date"."""
    spoken = {_spoken(name): name for name in known}
    lead = _BEFORE_SUBJECT.match(clause.words)
    found: list[FieldName] = []
    for token in _TOKEN.finditer(clause.words):
        start, end = token.span()
        if found and start < found[-1].end:
            continue
        name, quote = name_at(clause, start, end)
        if not quote and name not in known:
            words = re.match(r"(\w+(?: \w+)?)(?: \w+)?", clause.words[start:])
            said = next((each for each in (words[0], words[1]) if each in spoken), "") if words else ""
            name, end = (spoken[said], start + len(said)) if said else (spoken.get(_spoken(name), name), end)
        if name and not clause.illustrates(start):
            is_first = start in (0, lead.end() if lead else 0)
            word = _Word(clause.words[:start], name, clause.words[end:], quote, is_first, found[-1].end if found else 0)
            if (sure := word.is_field(name in known)) is not None:
                is_plain = not quote and (not sure or (start == 0 and name not in known))  # it opens the sentence
                found.append(FieldName(name.lower() if is_plain and name.istitle() else name, start, end, sure))
    return found


def _spoken(name: str) -> str:
    return re.sub("[_-]", " ", name.lower())


@dataclass(frozen=True)
class _Word:
    """A word that might be a name, in its place."""

    before: str
    name: str
    after: str
    quote: str
    is_first: bool  # it stands where the subject does
    previous_end: int  # of the last name in the clause; 0 if this is the first

    def is_field(self, is_known: bool) -> bool | None:
        """True if it surely is, False if it may be, None if it is not."""
        is_code = self.quote == "`" or (not self.quote and looks_like_code(self.name))
        is_joined = bool(self.previous_end and _JOINS_NAMES.fullmatch(self.before[self.previous_end :]))
        is_subject = self.is_first and bool(_AFTER_SUBJECT.match(self.after))
        is_subject = is_subject and not re.match(rf"{VERB} (?:only|always|never)\b", f"{self.name.lower()}{self.after}")
        is_object = bool(_BEFORE_OBJECT.search(self.before)) and not self.previous_end
        if self._is_called_a_field(is_known) or (is_code and (is_joined or not self._is_value())):
            return True
        if is_known:
            follows_and = bool(re.search(r"(?:,|\band)(?: the)? $", self.before) and _AFTER_SUBJECT.match(self.after))
            opens_list = self.is_first and _JOINS_NAMES.match(self.after)
            return True if is_subject or is_joined or opens_list or is_object or follows_and else None
        is_subject = is_subject or (self.is_first and bool(self.quote and _JOINS_NAMES.match(self.after)))
        if self.quote and (is_subject or is_joined or is_object):
            return "json" in self.before + self.after or " value" in self.before[-12:] + self.after[:6]
        if is_subject and not self.quote and not self.name.isupper() and not re.fullmatch(OPENER, self.name.lower()):
            is_reply = re.fullmatch(OUTPUT, self.name.lower())
            is_general = self.name.istitle() or self.before == "all "  # "Dates in the JSON ..."
            is_a_kind = is_general and bool(re.search("[^sui]s$", self.name))
            if "json" in self.before or (self.after.startswith(" in the json") and not is_a_kind):
                return True
            return None if is_reply or is_a_kind else False
        return None

    def _is_called_a_field(self, is_known: bool) -> bool:
        is_marked = bool(self.quote or is_known or looks_like_code(self.name))
        if re.match(rf" {KEY_WORD}\b(?! (?:called|named|{LITERAL}))", self.after):
            is_one = re.search(r"\b(?:the|an?|your|json|json's) $|^$", self.before) and not re.match(
                r" \w+s\b", self.after
            )
            return is_marked or bool(is_one)
        if re.match(r" (?:array|list|value|string|object|number)\b", self.after) and self.quote:
            return True
        called = re.search(rf"\b{KEY_WORD}( called| named)? $", self.before)
        is_of_json = re.search(rf"\bjson {KEY_WORD} $", self.before) and re.match(rf" (?:to|is|{MODAL})\b", self.after)
        return bool(called and (is_marked or called[1] or is_of_json))

    def _is_value(self) -> bool:
        if self.previous_end:
            between = self.before[self.previous_end :]
            is_listed = re.search(r"(?:[:(]|\b(?:of|be|is|are|either|from|to))[\w ,/|-]*(?:,|\bor|\band) $", between)
            if is_listed and not _AFTER_SUBJECT.match(self.after.split("(")[0]) and not self.after.startswith(" as "):
                return True
            return bool(_BEFORE_VALUE.search(self.before) or _IN_LIST_OF_VALUES.search(self.before))
        return bool(re.search(r"\b(?:be|is|are|not|than|like|(?:start|begin|end)s? with) $", self.before))
