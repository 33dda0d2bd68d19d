"""Read bans, requirements and counts of the things in `THINGS`."""

import re
from collections.abc import Iterator
from typing import Any

from prompt2loop.checks import characters, manners, markup
from prompt2loop.checks.occurrences import amount_of
from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.text.finding import Finding, Scope
from prompt2loop.compiler.text.occurrence import bounds, edge, is_asked_for, is_governed, quantity_of
from prompt2loop.compiler.text.scope import find_scope
from prompt2loop.compiler.text.setting import Setting
from prompt2loop.compiler.text.things import THINGS, Thing
from prompt2loop.compiler.text.wording import AFTER_NAME

_THING = (
    r"(?<![\w-])(?:"
    + "|".join(f"(?P<t{index}>{thing.pattern})" for index, thing in enumerate(THINGS))
    + r")(?:-free)?(?![\w'-])"
)
_CODE_IN_FENCE = (
    r"\b(?:wrap|put|enclose|surround|place) (?:the|your) (?:\w+ )?(?:query|sql|code|script|command|json) \w+ (?:an? )?$"
)
_AS_A_FORM = re.compile(
    r"\b(?:answer|reply|respond|write|format|present|give|put|list|summari[sz]e|wrap|return|output|go(?:es)?|be)\b[^,]{0,30} (?:in|inside|using|into) (?:an? |one )?$"
)
_BRACKETS = {"square": r"square|\[", "curly": r"curly|braces|\{", "angle": r"angle|angular|<"}


def read_mentions(clause: Clause, setting: Setting) -> Iterator[Finding]:
    matches = list(re.finditer(_THING, clause.words))
    for match in matches:
        thing = THINGS[int((match.lastgroup or "t0")[1:])]
        if _describes_another(clause, match, matches):
            continue
        occurs, span = _occurs(clause, match, thing, setting)
        arguments = _arguments(clause, thing, occurs, setting)
        if occurs and arguments is not None:
            yield _finding(clause, match, thing, {**arguments, **occurs}, span, setting)


def _describes_another(clause: Clause, match: re.Match[str], matches: list[re.Match[str]]) -> bool:
    """Whether it is the form of a thing named before it, as in "placeholders in square brackets"."""
    before = clause.words[: match.start()]
    if match[0].endswith("spaces") and re.search(r"\bchar", clause.words):  # "280 characters, including spaces"
        return True
    is_form = re.search(r"\b(?:in|inside|with|by|between|using|as|into) (?:an? |double |single )?$", before)
    return bool(is_form) and (
        match is not matches[0]
        or (
            bool(re.search(rf"{LITERAL}|\b(?:wrap|enclos|surround|separat)", before))
            and "code" not in match[0]
            and "fence" not in match[0]
        )
    )


def _occurs(
    clause: Clause, match: re.Match[str], thing: Thing, setting: Setting
) -> tuple[dict[str, Any], tuple[int, int]]:
    start, end = span = match.span()
    at = edge(clause, start, end)
    place = {"at": at} if at else {}
    is_question = thing.noun == "question"
    if (
        is_question
        and not at
        and not re.search(
            r"\b(?:ask|asking|no)\b[^,]{0,25}$|follow.up|per (?:turn|reply|message)", clause.words[:start]
        )
        and " per " not in clause.words
    ):
        return {}, span
    if quantity := quantity_of(clause, start, end):
        span = min(start, quantity.start), max(end, quantity.end)
        required = clause.required(quantity)
        if clause.forbids(start) and quantity.plain and quantity.high in (0, 1):  # "not a single emoji"
            return ({"most": 0} if is_governed(clause, quantity.start) else {}), span
        if required is None or quantity.approximate or thing.noun == "bullet point":
            return {}, span
        least, most = required.counts
        if at or (
            quantity.plain
            and re.search(r"\b(?:include|add)\b", clause.words)
            and thing.noun not in ("hashtag", "emoji|emoji")
        ):
            return (
                place | {"least": 1}
                if at and least == 1
                else bounds(least, None if quantity.plain and not at else most)
            ), span
        if quantity.plain and (is_question or re.search(r"\bonly\b", clause.words)):
            least = None
        return (bounds(least, most) if thing.can_be_asked or not quantity.plain or not least else {}), span
    if clause.forbids(start):
        if (
            match[0] in clause.subject
            and clause.subject.startswith("no ")
            and not re.search(r"\b(?:appear|occur|show|allowed|permitted|be (?:used|in|present|added))", clause.words)
        ):
            return {}, span  # "no bullet may run over a line" is about each bullet
        is_verb = re.match(r"apologi[sz]|say|tell|bold(?:ing)?$|nest|link$|.*-free", match[0])
        return (place | {"most": 0} if is_verb or at or is_governed(clause, start) else {}), span
    if clause.illustrates(start) or re.search(r"\b(?:or|either)\b", clause.words):
        return {}, span
    if at and (
        thing.function is characters.punctuation or thing.noun in ("emoji|emoji", "heading", "citation", "greeting")
    ):
        return place | {"least": 1}, span
    if thing.function is manners.apologies and setting.is_short and (at or is_asked_for(clause, start, end)):
        return {"least": 1}, (start, len(clause.words))
    is_firm = setting.is_short or re.search(r"\b(?:always|every|must|each)\b", clause.words)
    if (
        thing.can_be_asked
        and is_firm
        and (
            at
            or is_asked_for(clause, start, end)
            or _AS_A_FORM.search(clause.words[:start])
            or " only" in clause.words[end:][:6]
        )
    ):
        return {"least": 1}, span
    return {}, span


def _arguments(clause: Clause, thing: Thing, occurs: dict[str, Any], setting: Setting) -> dict[str, Any] | None:
    """The thing's own arguments, or None if the clause leaves its form open."""
    text = clause.text.lower()
    if thing.function is markup.placeholders:
        named = [kind for kind, pattern in _BRACKETS.items() if re.search(pattern, text)] or ["square"] * (
            "bracket" in text
        )
        if occurs.get("most") != 0:
            named = named or ["square"] * (setting.is_short and setting.says(r"square brackets"))
            return (
                {"brackets": named}
                if named and not re.search(rf"{LITERAL} place|the place\w+ {LITERAL}", clause.words)
                else None
            )
        return {"brackets": named if re.search("bracket|braces", text) else list(_BRACKETS)}
    if thing.function is markup.citations:
        style = citation_style(text) or ("numbered" if occurs.get("most") == 0 else "")
        return {"style": style} if style else None
    if thing.arguments.get("mark") == "dash" and occurs.get("at") == "start":
        return {"mark": "hyphen"}
    if thing.noun == "italic phrase" and "least" in occurs:
        return {"elements": ["italic phrase", "highlighted phrase"]} if "*" in text else thing.arguments
    if thing.arguments.get("mark") == "punctuation mark" and occurs.get("at") == "end":
        return {"mark": "closing punctuation mark"}
    return thing.arguments


def citation_style(text: str) -> str:
    if re.search(r"\[\^?(?:\d+|n|#|number)\]", text) or re.search(
        r"number.*bracket|bracket.*number|numbered citation", text
    ):
        return "numbered"
    if re.search(r"\(\w+(?: et al\.?)?,? (?:year|\d{4})\)|author[- ](?:year|date)|\bapa\b", text):
        return "author and year"
    return "bracketed" if re.search(r"square bracket|\[[^\]]+\]", text) else ""


def _finding(
    clause: Clause,
    match: re.Match[str],
    thing: Thing,
    arguments: dict[str, Any],
    span: tuple[int, int],
    setting: Setting,
) -> Finding:
    asks = "least" in arguments
    scope = find_scope(clause, span, setting)
    is_all_code = setting.is_short and re.match(
        r"(?:all |the |your |any )?code (?:\w+ ){1,4}(?:an? )?$", clause.words[: span[0]]
    )
    if thing.noun == "code block" and (is_all_code or re.search(_CODE_IN_FENCE, clause.words[: span[0]])):
        scope, span = Scope(), (0, span[1])
    form = re.compile(
        r" (?:(?:which|that) (?:should|must) be |that are )?(?:represented |wrapped |written )?(?:in|by|with) (?:\w+ ){0,2}(?:brackets|braces|markdown)"
    )
    described = form.match(clause.words, span[1])
    is_open = described or AFTER_NAME.match(clause.words, match.end()) or span[1] > match.end()
    is_aimed = (
        asks
        and re.compile(r" (?:to (?!\w+ (?:the )?(?:\w+ )?(?:code|commands?|snippets?))|with|that|about|of)\b").match(
            clause.words, match.end()
        )
        and thing.noun in ("link", "table", "citation", "hashtag")
    )
    is_open = is_open or re.match(
        r" to (?:keep|make|help|invite|encourage|anything|anywhere|any )", clause.words[match.end() :]
    )
    if not is_open and not is_aimed and not scope.doubt:
        scope = Scope(doubt=f'it is about only some of them ("{clause.restore(clause.cased[match.start() :])[:50]}")')
    if asks and scope.part == "each bullet" and thing.noun in ("numbered item", "bullet point", "list"):
        scope = Scope(doubt="" if setting.is_short else "it holds only for a reply that has such items")
    at = f" at the {arguments['at']}" if "at" in arguments else ""
    stem = re.sub(r"\W+", "_", thing.noun.partition("|")[0].lower()).strip("_")
    return Finding(
        thing.function,
        arguments,
        amount_of(thing.noun, arguments.get("least"), arguments.get("most")) + at,
        (span[0], described.end() if described else span[1]),
        scope,
        name=f"no_{stem}" if arguments.get("most") == 0 else f"{stem}_count",
        topic=thing.pattern,
        asks=asks,
        whole=thing.whole,
    )
