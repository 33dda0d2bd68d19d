"""Find where a clause names fields: in a list of keys, in a declaration, or in passing."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.grammar.vocabulary import MODAL, OPENER, OUTPUT, any_of
from prompt2loop.compiler.structured.values import ADJECTIVES, ANY_TYPE

KEY_WORD = r"(?:keys?|fields?|propert(?:y|ies)|attributes?|members?)"
_NAME = r"[A-Za-z_][\w-]{0,60}(?:(?:\[\])?\.[A-Za-z_][\w-]{0,60}){0,5}(?:\[\])?"
_TOKEN = re.compile(rf"{LITERAL}|(?<![\w.<'/-]){_NAME}")
_NO_NAME = re.compile(
    any_of("""
        a an the this that these those it its each every all any no not other others extra additional new same following
        above below json yaml xml csv one two three four five six seven eight nine ten both and or of in with as such which
        required optional mandatory missing empty null none true false unknown unexpected top-level nested single only
        exactly given listed specified your their you we they i there what whose more some another own first last
        everything nothing anything duplicate be is are must should has have use add include set to for if when where
        snake_case camelcase pascalcase kebab-case keys? fields? values? e i.e e.g etc please always never also just
        undefined nan numeric text-only blank unused further made-up invented whatever so but then do
    """)
    + rf"|{ANY_TYPE}"
)
_LIST_ANCHOR = re.compile(
    rf"(?P<named>\b{KEY_WORD}(?: (?:named|called|are|is|must be|should be|only|exactly|allowed|required|in this order"
    r"|and no others|of the \w+|in the \w+|present))*(?: ?[:,(—–-])? ?|字段[:：]?)"
    r"|\b(?:with|has|have|contains?|containing|includes?|including|needs?|carr(?:y|ies)|requires?|add|json:|extract)"
    r"(?: (?:exactly|only|just|both|at least|always))*:? "
)
_ITEM = re.compile(
    rf"(?P<lead>(?:the |an? )?(?:{ADJECTIVES}{ANY_TYPE} )?(?:{KEY_WORD} )?(?:(?:called|named) )?)"
    rf"(?P<name>{LITERAL}|[a-z_][a-z0-9_-]{{0,60}})(?P<kind> (?:{KEY_WORD}|{ANY_TYPE})\b)?"
    r"(?P<gloss> ?\((?:[^()]|\([^()]*\))*\))?"
    r"(?P<tail> (?:as|set to|which|that|holding|containing|with|from|between|of|for|in|under)\b(?:[^,;(]|\([^()]*\))*?"
    rf"(?=,|;|$| and (?:an? |the )?(?:{LITERAL}|\w+_\w+|\w+ (?:as|\())))?"
)
_SEPARATOR = re.compile(r",? (?:and|plus|&) |[,;] ?|、|和| ?/ ?")
_LEAD = (
    r"(?:\w+: )?(?:(?:in|for|inside) (?:the|your) (?:\w+ ){0,2}(?:json|output|object|response|reply|yaml),? )?"
    r"(?:(?:and|also|always|please|never|do not|make sure|ensure|that) )*"
)
_SUBJECT_LEAD = re.compile(rf"{_LEAD}(?:(?:the|each|every|your|both|all) )?(?:(?:json|value of(?: the)?) )?")
_OBJECT_LEAD = re.compile(
    r"\b(?:set|keep|format|limit|cap|make|round|copy|leave|omit|return|give|write|express|put|for|value of) (?:the |each |every )?$"
)
_PREDICATE = re.compile(
    rf"(?: (?:values?|in the json))? ?(?:[:(=—–]|- |(?:{MODAL}|is|are|can|may|will|always|never|only|takes|holds|goes|ranges)\b)"
)
_VALUE_LEAD = re.compile(
    r"\b(?:be|is|are|to|as|not|than|like|string|word|value|use|either|write|say|with|by|e\.g\.,?|match\w*|regex|pattern|format) $"
)


class Mention(NamedTuple):
    name: str
    start: int
    end: int
    sure: bool = True  # written as code, or called a field; a bare word may be about anything


class KeyList(NamedTuple):
    start: int  # of the words that introduce it
    mentions: list[Mention]
    spans: list[tuple[int, int]]  # of each key with what is said of it


def _name_at(clause: Clause, start: int, end: int) -> tuple[str, str]:
    """The name, if that is one, and the quotation mark around it."""
    if quoted := clause.literals(start, end):
        text = quoted[0].text.strip("\"'")
        is_name = re.fullmatch(_NAME, text) or (quoted[0].quote and re.fullmatch(r"[^\W\d][\w -]{0,40}", text))
        is_value = text.lower() in ("null", "none", "true", "false") or re.search("YY|HH", text)
        return (text if is_name and not is_value and quoted[0].quote else ""), quoted[0].quote
    text = clause.cased[start:end]
    return ("" if _NO_NAME.fullmatch(text.lower()) or re.search("YY|HH|^(?i:json)[.]", text) else text), ""


def _looks_like_code(name: str) -> bool:
    return bool(re.search(r"[a-z0-9]_[a-z0-9]|^[a-z]{2,}[A-Z][a-z]", name))


def find_key_lists(clause: Clause) -> Iterator[KeyList]:
    position = 0
    while anchor := _LIST_ANCHOR.search(clause.words, position):
        found = KeyList(anchor.start(), [], [])
        position = end = anchor.end()
        is_named = bool(anchor["named"])
        while item := _ITEM.match(clause.words, position):
            name, quote = _name_at(clause, *item.span("name"))
            is_last = not _SEPARATOR.match(clause.words, item.end())
            is_marked = quote or _looks_like_code(name) or re.search(KEY_WORD, f"{item['lead']}{item['kind']}")
            is_whole = (
                not is_last
                or not re.match(r" ?\w", clause.words[item.end() :])
                or clause.words[item.end() :].startswith((" only", " and "))
            )
            is_prose = not is_named and (item["lead"] in ("a ", "an ", "the ") or item["tail"]) and not item["kind"]
            if not name or not (is_marked or (is_whole and not is_prose)):
                break
            found.mentions.append(Mention(name, *item.span("name"), sure=bool(is_marked or is_named or item["gloss"])))
            found.spans.append(item.span())
            end = item.end()
            if not (separator := _SEPARATOR.match(clause.words, end)):
                break
            position = separator.end()
        position = end
        is_single = len(found.mentions) == 1 and not _name_at(clause, *found.mentions[0][1:3])[1]
        is_doubtful = (
            is_single
            and not _looks_like_code(found.mentions[0].name)
            and not re.search(
                rf"called|named|:|(?:one|single|the) key|{KEY_WORD}$", clause.words[max(anchor.start() - 8, 0) : end]
            )
        )
        if found.mentions and not is_doubtful and not re.match(r",? or\b", clause.words[end:]):
            yield found


def find_mentions(clause: Clause, known: Collection[str], *, is_item: bool = False) -> list[Mention]:
    """`known` holds the names that the prompt has declared. `is_item` says that the clause may declare one."""
    words = clause.words
    lead = _SUBJECT_LEAD.match(words)
    subject_at = lead.end() if lead else 0
    spelt = {re.sub("[_-]", " ", name.lower()): name for name in known}
    found: list[Mention] = []
    for token in _TOKEN.finditer(words):
        start, end = token.span()
        if (found and start < found[-1].end) or clause.illustrates(start):
            continue
        name, quote = _name_at(clause, start, end)
        before = words[:start]
        if not quote and (
            longer := next(
                (each for each in spelt if " " in each and re.match(rf"{re.escape(each)}\b", words[start:])), ""
            )
        ):
            name, end = spelt[longer], start + len(longer)
        elif not quote and name not in known:
            name = spelt.get(re.sub("[_-]", " ", name.lower()), name)
        if not name:
            continue
        after = words[end:]
        is_called = re.match(rf" {KEY_WORD}\b(?! (?:called|named|{LITERAL}))", after) and (
            quote
            or name in known
            or (re.search(r"\b(?:the|an?|your) $|^$", before) and not re.match(r" \w+s\b", after))
        )
        is_called = is_called or (
            re.search(rf"\b{KEY_WORD}(?: called| named)? $", before)
            and (quote or _looks_like_code(name) or re.search("(?:called|named) $", before))
        )
        joined = bool(found and re.fullmatch(r",? and (?:the )?|, | or | nor ", words[found[-1].end : start]))
        is_subject = start in (0, subject_at) and bool(_PREDICATE.match(after) or (is_item and not after))
        is_value = _VALUE_LEAD.search(before) or (
            found and not joined and re.search(rf"(?:{LITERAL},?(?: or| and)?|of|[:|/(]) ?$", before)
        )
        if is_called:
            found.append(Mention(name, start, end))
        elif name in known:
            is_placed = is_subject or joined or _OBJECT_LEAD.search(before) or start == subject_at
            if is_placed or ((quote == "`" or _looks_like_code(name)) and not (found and is_value)):
                found.append(Mention(name, start, end))
        elif quote == "`" or (not quote and _looks_like_code(name)):
            if not is_value or (not found and not re.search(r"\b(?:be|is|are|not|than|like) $", before)):
                found.append(Mention(name, start, end))
        elif quote and (
            is_subject or joined or (not found and re.search(r"\b(?:set|keep|for|make|limit) (?:the )?$", before))
        ):
            found.append(Mention(name, start, end, sure=is_item or "json" in words))
        elif (
            is_subject
            and not re.fullmatch(OPENER, name.lower())
            and not name.isupper()
            and (is_item or not re.fullmatch(OUTPUT, name.lower()) or "json" in words[:start])
        ):
            name = name if is_item or start or not name.istitle() else name.lower()
            found.append(Mention(name, start, end, sure=is_item or "json" in words))
    return found
