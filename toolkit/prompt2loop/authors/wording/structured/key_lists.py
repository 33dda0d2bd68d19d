"""Read rules on the reply's keys and its top level.

Such are "with the keys a, b and c", "each item needs `sku`", "no `notes` field", "no other keys" and "a JSON array".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prompt2loop.authors.wording.structured.coverage import is_covered
from prompt2loop.authors.wording.structured.mentions import KEY_WORD, FieldName, looks_like_code, name_at
from prompt2loop.authors.wording.structured.phrase import Phrase
from prompt2loop.authors.wording.structured.shape import Ask, Catalog, Need
from prompt2loop.authors.wording.structured.types import ADJECTIVES, ANY_TYPE
from prompt2loop.authors.wording.structured.values import read_value
from prompt2loop.prompts.grammar import LITERAL, Clause
from prompt2loop.records import Rule

_ANCHOR = re.compile(
    rf"(?P<named>\b{KEY_WORD}(?: (?:named|called|are|is|must be|should be|only|exactly|allowed|required|compulsory"
    r"|mandatory|needed|expected|in this order"
    r"|and no \w+|and nothing else|(?:of|in) (?:the|your) \w+(?: object| output| reply| response)?|present|i need"
    r"|we need"
    r"|besides|other than|except|beyond|to include|to return|\([\w ,]{1,40}\)(?=:))(?!\w))*"
    r"(?: ?[:,(—–-])? ?|字段[:：]?)"
    r"|\b(?:with|has|have|contains?|containing|holding|includes?|including|needs?|carr(?:y|ies)|requires?|add|json:"
    r"|extract"
    r"|defines?|declares?|exposes?|(?<=json should )hold|(?<=json must )hold|(?<=json )holds"
    r"|i need|we need|forget|omit|leave out|no|return|gets?)(?: (?:exactly|only|just|both|at least|always)\b)*:? "
)
_ITEM = re.compile(
    rf"(?P<lead>(?:the |an? )?(?:{ADJECTIVES}{ANY_TYPE} |top-level )?(?:{KEY_WORD} )?(?:(?:called|named) )?)"
    rf"(?P<name>{LITERAL}|[a-z_][a-z0-9_-]{{0,60}})(?P<kind> (?:{KEY_WORD}|{ANY_TYPE})\b)?"
    r"(?P<gloss> ?\((?:[^()]|\([^()]*\))*\))?"
    r"(?P<tail> (?:as|set to|to(?= (?:the|your) )|which|that|holding|containing|with|from|between|of|for|in"
    r"|under)\b(?:[^,;(]|\([^()]*\))*?"
    rf"(?=,|;|$| and (?:an? |the )?(?:{LITERAL}|\w+_\w+|\w+ (?:as|\())))?"
)
_SEPARATOR = re.compile(r",? (?:and|plus|&|\+) |[,;] ?|、|和| ?/ ?")
_MAY_FOLLOW = re.compile(r"$| ?\W(?!\w)| only\b| and ")
_NAMES_ONE_KEY = re.compile(rf"called|named|:|(?:one|single|the) key|{KEY_WORD}$")
_OBJECT = re.compile(r"json|yaml|object")
_NOT_OF_KEYS = re.compile(
    r"\b(?:values?|one of|start\w*|begin\w*|end\w*|prefix\w*|table|database|forms?|(?:fill|pad)\w* .* with)\b"
)
_ONLY = re.compile(
    rf"\b(?:exactly|only|just|precisely|sole(?:ly)?|single|nothing but)\b(?: (?!json\b)[\w-]+){{0,4}} {KEY_WORD}"
    rf"|{KEY_WORD} only\b|\b(?:exactly|only|just) (?:has |have |contains? |includes? )?(?={LITERAL})"
    r"|\b(?:with|has|have|contains?) (?:exactly|only|just)\b|\bonly (?:has|have|contains?)\b"
)
_NO_MORE = re.compile(r"\bno (?:others?|more|extras?)\b|\bnothing (?:else|more|beyond|besides)\b|^ only\b")
_GOES_ON = re.compile(
    r"(?:,? (?:and|plus) |, )(?!no\b|not|never|in\b|that|all\b|each|both|with|exactly|please|so\b|as\b|and )\w"
)
_ALL_BUT = re.compile(r"other than|besides|beyond|except|apart from")

_TOP_LEVEL = re.compile(r"\b(?:top[- ]level|root|outermost)\b[^,]*? (?:be|is) an? (?:json )?(object|array|list)")
_IN_PASSING = re.compile(
    r"\b(?:json|yaml)[- ](object|array|list|dict\w*|mapping)\b|\b(array|list) of json"
    r"|\b(object|array|list) (?:of \w+ )?(?:in|as) json|json(对象|数组)"
)
_OTHER_KEYS = re.compile(
    r"\b(?:extra|additional|other|new|more|further|unknown|unexpected|unlisted|made-up|own|invent\w*|add\w*(?: any)?)"
    rf" (?:[\w-]+ )?{KEY_WORD}|\b(?:invent|add|no|any|make up) (?:any )?(?:others|extras)\b"
    rf"|{KEY_WORD} (?:beyond|other than|besides|outside|except|(?:that|which) (?:is|are) not)"
)
_THESE_KEYS = re.compile(
    rf"\b(?:exactly|only|just|stick to)\b(?: \w+)? (?:these|those|the)(?: \w+)? {KEY_WORD}"
    rf"|\b(?:these|those|listed)(?: \w+)? {KEY_WORD} (?:only|and no)"
)


class KeyList(NamedTuple):
    clause: Clause
    start: int  # of the words that introduce it
    mentions: list[FieldName]
    spans: list[tuple[int, int]]  # of each key with what is said of it

    @property
    def lead(self) -> str:
        return self.clause.words[: self.mentions[0].start]

    @property
    def says_keys(self) -> bool:
        return bool(re.search(r"\b(?:keys?|fields?|properties)\b|字段", self.clause.words[: self.spans[-1][1]]))

    @property
    def is_banned(self) -> bool:
        is_limit = _ALL_BUT.search(self.lead) or _NO_MORE.search(self.lead)
        return self.clause.forbids(self.mentions[0].start) and not is_limit

    @property
    def is_closed(self) -> bool:
        """Whether it allows no other keys."""
        words = self.clause.words
        if _ALL_BUT.search(self.lead):
            return self.clause.forbids(self.mentions[0].start)
        after = words[self.spans[-1][1] :]
        is_last_word = _NO_MORE.search(after) and (self.says_keys or re.search(KEY_WORD, after))
        return bool(_ONLY.search(words) or is_last_word) and "at least" not in words

    @property
    def is_cut_short(self) -> bool:
        """Whether the list goes on with something that was not read as a key, and that may be one."""
        return bool(_GOES_ON.match(self.clause.words, self.spans[-1][1]))

    @property
    def is_required(self) -> bool:
        return not _ALL_BUT.search(self.lead) and not re.search(r"\b(?:allowed|permitted|may|can)\b", self.clause.words)

    @property
    def is_in_the_json(self) -> bool:
        return bool(re.search(r" in (?:the|your) json$", self.clause.words[: self.spans[-1][1]]))

    def names_keys(self, catalog: Catalog, *, after_field: bool, is_structured: bool) -> bool:
        """Whether these are keys of the reply. "Include `a` and `b`" may as well be about words or imports."""
        if _NOT_OF_KEYS.search(self.lead):
            return False
        if after_field:  # "`tags` must contain `a`" is about values
            return bool(re.search(r"object|keys|fields|properties|\b(?:each|every|has|have|with|needs?)\b", self.lead))
        known = [each.name in catalog.names for each in self.mentions]
        code = [looks_like_code(each.name) or name_at(self.clause, *each.span)[1] == "`" for each in self.mentions]
        if all(known) or (is_structured and all(code)):
            return True
        is_adjective = self.lead.endswith(" key ") and not self.clause.literals()  # "the key takeaway"
        if (catalog.sketched or (is_adjective and not is_structured)) and not any(known + code):
            return False
        is_sure = all(each.sure for each in self.mentions)
        if is_structured and self.is_in_the_json:
            return True
        is_of_each = (is_sure or catalog.lists) and is_structured and re.search(r"\b(?:each|every) \w+", self.lead)
        return bool(_OBJECT.search(self.lead) or is_of_each or (self.says_keys and is_sure))


def find_key_lists(clause: Clause, position: int = 0) -> Iterator[KeyList]:
    while anchor := _ANCHOR.search(clause.words, position):
        found = KeyList(clause, anchor.start(), [], [])
        for mention, span in _items(clause, anchor):
            found.mentions.append(mention)
            found.spans.append(span)
        position = found.spans[-1][1] if found.spans else anchor.end()
        if found.mentions and not _is_chance_word(found) and not re.match(r",? or\b", clause.words[position:]):
            yield found


def _items(clause: Clause, anchor: re.Match[str]) -> Iterator[tuple[FieldName, tuple[int, int]]]:
    position, is_named = anchor.end(), bool(anchor["named"])
    is_of_each = re.match(r"(?:each|every) (?:item|object|entry|element|record)", clause.words)
    while item := _ITEM.match(clause.words, position):
        name, quote = name_at(clause, *item.span("name"))
        separator = _SEPARATOR.match(clause.words, item.end())
        is_named = is_named or bool(re.search(KEY_WORD, item["lead"]))
        is_marked = bool(quote or looks_like_code(name) or re.search(KEY_WORD, item["kind"] or ""))
        stands_alone = separator or _MAY_FOLLOW.match(clause.words, item.end())
        is_prose = (
            not (is_named or is_of_each)
            and not item["kind"]
            and (item["lead"] in ("a ", "an ", "the ") or _is_prose(item["tail"]))
        )
        if not name or not (is_marked or (stands_alone and not is_prose)):
            return
        yield FieldName(name, *item.span("name"), sure=is_marked or is_named or bool(item["gloss"])), item.span()
        if not separator:
            return
        position = separator.end()


def _is_prose(tail: str | None) -> bool:
    return bool(tail and not re.search(rf"json$|as (?:an? )?{ANY_TYPE}", tail))


def _is_chance_word(found: KeyList) -> bool:
    """One bare word after "field" or "with" is more often prose than a key."""
    first = found.mentions[0]
    if len(found.mentions) > 1 or looks_like_code(first.name) or name_at(found.clause, *first.span)[1]:
        return False
    return not _NAMES_ONE_KEY.search(found.clause.words[max(found.start - 8, 0) : found.spans[0][1]].rstrip())


def read_top_level(rule: Rule, clause: Clause, *, is_demand: bool) -> list[Need]:
    """`is_demand` says that the rule asks for JSON, so that "a JSON array" is the reply and no field of it."""
    match = _TOP_LEVEL.search(clause.words) or (_IN_PASSING.search(clause.words) if is_demand else None)
    if not match or clause.doubt or clause.forbids(match.start()) or re.search(LITERAL, clause.words[: match.start()]):
        return []
    start = match.start(match.lastindex or 0)
    if re.match("array|list|数组", clause.words[start:]):
        rest = re.split(rf"\b(?:with(?! (?:exactly|at|no))|each|where|having)\b|{LITERAL}", clause.words[start:])[0]
        counted = re.search(r"(?:items|objects|entries|strings) in an? (?:json )?$", clause.words[:start])
        asks = read_value(Phrase(clause, "items", 0 if counted else start, start + len(rest)), is_list=True)
        more = [ask for ask in asks if ask.keywords and (ask.below or "type" not in ask.keywords)]
        asks = [Ask({"type": "array"}), *more]
    elif re.search(r"\b(?:each|every|per)\b", clause.words[: match.end() + 5]):
        return []
    else:
        asks = [Ask({"type": "object"})]
    return [Need(rule, "", ask, whole=is_covered(clause)) for ask in asks]


def forbids_other_keys(clause: Clause) -> bool:
    if other := _OTHER_KEYS.search(clause.words):
        return (clause.forbids(other.end() - 1) or "reject" in clause.words) and not clause.condition
    return bool(_THESE_KEYS.search(clause.words)) and not clause.doubt and not clause.negated
