"""Read counts of words, characters, sentences, lines, bullets and paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from prompt2loop.checks.lengths import divided_parts, length_in
from prompt2loop.checks.markup import markdown_element
from prompt2loop.checks.occurrences import amount_of
from prompt2loop.compiler.grammar import Clause, Quantity
from prompt2loop.compiler.grammar.vocabulary import OUTPUT, any_of
from prompt2loop.compiler.text.dividers import divider_of
from prompt2loop.compiler.text.finding import Finding, Scope
from prompt2loop.compiler.text.occurrence import bounds
from prompt2loop.compiler.text.scope import find_scope
from prompt2loop.compiler.text.setting import Setting
from prompt2loop.compiler.text.wording import REPLY

_ADJECTIVE = any_of("""
    short brief complete full concise clear simple plain single total english tight crisp punchy small long key main
    different separate distinct quick compact markdown numbered top-level friendly declarative well-formed unbroken whole
""")
_UNITS = {
    "word": r"words?|wds",
    "character": r"char(?:acter)?s?|letters|columns|cols",
    "sentence": r"sentences?",
    "line": r"lines?|liners?",
    "bullet": r"bullet(?:ed)?(?:[- ]?(?:point|item))?s?|(?:list )?items?|points|steps|takeaways",
    "paragraph": r"para(?:graph)?s?|block(?= of text|$)",
}
_UNIT = re.compile(
    rf"(?:{_ADJECTIVE},? )*(?:" + "|".join(f"(?P<{unit}>{name})" for unit, name in _UNITS.items()) + r")\b"
)
_MEASURE = re.compile(
    r"\b(?:number of (?P<plural>\w+)(?! (?:that are )?(?:in|with) (?:all[ -])?(?:cap|upper))|(?P<singular>\w+)[- ](?:count|limit|cap|budget|max(?:imum)?)"
    r"|(?:max(?:imum)?|min(?:imum)?|limit|cap|keep)(?: the)? (?P<object>bullets|words|sentences|lines|paragraphs|characters)"
    r"|^(?P<label>bullets|words|sentences|lines|paragraphs|characters)(?=:))\b"
)
_DIVIDED = re.compile(
    rf"(?:{_ADJECTIVE} )*(?:sections?|parts?|paragraphs?|versions?|scenes?|stanzas?|options?|critiques?|variants?|alternatives?|{OUTPUT})\b"
)
_POINTS_AT_TEXT = re.compile(
    r"\b(?:the|these|those|following|first|last|next|top|every|other|previous|same|after|by|than the) $"
)
_OTHER_WORK = re.compile(
    r"\b(?:(?<!not )read|quot(?:e|ing)|(?<![a-z] )copy|(?<=not )copy|(?<=never )copy|change|edit|modify|view|wait|cite|excerpt|indent|skip|leave|repeat|reproduce|delete"
    r"|remove|(?:start|begin|open|end|close|finish|conclude|lead|follow|precede)\w*(?: \w+){0,3} (?:with|by)|add|append|plus|then"
    r"|highlight|bold|italici[sz]e|underline|capitali[sz]e|separated? \w+|call|search|fetch|buy|order|book|recommend)\b"
)
_NARROWED = re.compile(
    r" (?:of (?!text|prose|plain|output|\x00|no |at |up to|under|max|\d)|from (?!you)|at a time|in a row|before|after|between|(?:be )?(?:in|with) (?:all )?cap)"
)
_SEQUEL = re.compile(
    r"\b(?:then|followed by|after that|plus|below it|underneath)\b|\band (?:an? |\d|two|three|four|five)"
)
_LOOSER = r"\b(?:longer|go over|exceed|more detail|as long as|any length|elaborate|expand|(?:length|word) limit)\b"
# Beyond this, "in 200 words" is a target that nobody expects to be hit exactly.
_MOST_EXACT_WORDS = 12


def read_lengths(clause: Clause, setting: Setting) -> Iterator[Finding]:
    for quantity in clause.quantities:
        if clause.illustrates(quantity.start) or _POINTS_AT_TEXT.search(clause.words[: quantity.start]):
            continue
        if divided := _read_divided(clause, quantity, setting):
            yield divided
        elif unit := _unit_of(clause, quantity, setting):
            yield from _read_length(clause, quantity, unit, setting)
        elif setting.sections and not quantity.plain:
            yield from _read_items_of_section(clause, quantity, setting)


def _read_items_of_section(clause: Clause, quantity: Quantity, setting: Setting) -> Iterator[Finding]:
    """ "At least 5 RISKS", or "5 to 10 of the risks into a section called RISKS", where sections are lists."""
    scope = find_scope(clause, (quantity.start, quantity.start), setting, places=False)
    is_counted = quantity.noun.startswith(scope.section.lower()) or clause.words.startswith(" of ", quantity.end)
    if not scope.section or not is_counted or clause.negated or not setting.says(r"\bbullet"):
        return
    least, most = quantity.counts
    may_run_short = any(re.search(r"less|fewer|not |\bno ", other.condition) for other in setting.clauses)
    if may_run_short and most is None:
        return
    least = None if may_run_short else least
    arguments = {"unit": "bullet", **bounds(least, most)}
    span = quantity.start, quantity.end
    yield Finding(length_in, arguments, amount_of("bullet", least, most), span, scope, "bullet_count", whole=False)


def _unit_of(clause: Clause, quantity: Quantity, setting: Setting) -> str:
    if match := _UNIT.match(quantity.noun):
        if re.match(r" (?:breaks?|items?|numbers?|keys?)\b", quantity.noun[match.end() :]):
            return ""
        # "Three steps" and "five items" may be things in the world, or be written as prose.
        is_vague = match.lastgroup == "bullet" and not re.search(r"bullet|\blists?\b|numbered", clause.words)
        required = clause.required(quantity)
        if is_vague and (required is None or required.low is not None):
            return ""
        if match[0].endswith(("columns", "cols")) and not re.search(r"\b(?:wrap|lines?|wide)\b", clause.words):
            return ""
        return match.lastgroup or ""
    if quantity.noun:
        is_listed = re.search(
            r"\b(?:as|in|using|with) (?:an? )?(?:markdown )?(?:bullet|numbered)", clause.words[quantity.end :]
        )
        is_listed = is_listed or (
            setting.is_short
            and re.match(r"(?:name|list|give(?: me)?|suggest|provide) $", clause.words[: quantity.start])
            and setting.says(r"^use (?:markdown )?bullet points")
        )
        return "bullet" if is_listed and quantity.noun.endswith("s") and not quantity.noun.startswith("time") else ""
    measure = _MEASURE.search(clause.words[: quantity.end])
    unit = measure and _UNIT.fullmatch(measure[measure.lastgroup or 0])
    if unit:
        return unit.lastgroup or ""
    # The second bound of "at least 2 sentences and no more than 5" borrows the unit of the first.
    others = [_UNIT.match(other.noun) for other in clause.quantities if other is not quantity]
    is_paired = len(others) == 1 and not quantity.plain and not re.search(r"\($", clause.words[: quantity.start])
    return (others[0].lastgroup or "") if is_paired and others[0] else ""


def _read_divided(clause: Clause, quantity: Quantity, setting: Setting) -> Finding | None:
    divider = (
        _DIVIDED.match(quantity.noun)
        and not _OTHER_WORK.search(clause.words[: quantity.start].replace("separate", ""))
        and divider_of(setting)
    )
    required = clause.required(quantity)
    if (
        not divider
        or not required
        or (required.high or 2) < 2
        or re.search("highlight|italic", clause.words[: quantity.end])
    ):
        return None
    least, most = required.counts
    description = f'{amount_of("part", least, most)} separated by "{divider}"'
    following = re.compile(r" and (?!\w+ (?:them|each))|$").search(clause.words, quantity.end)
    span = quantity.start, following.start() if following else quantity.end
    return Finding(divided_parts, {"divider": divider, **bounds(least, most)}, description, span, asks=True)


def _read_length(clause: Clause, quantity: Quantity, unit: str, setting: Setting) -> Iterator[Finding]:
    required = clause.required(quantity)
    if required is None or (quantity.low or 0) < 0 or quantity.high == 0:
        return
    span = quantity.start, quantity.end
    counted = setting.paragraph if unit == "paragraph" else unit
    if not quantity.noun and (measure := _MEASURE.search(clause.words[: quantity.end])):
        scope = _scope_of_measure(clause, measure, setting)
    else:
        scope = find_scope(clause, span, setting, places=False)
    if scope.part == f"each {unit}":
        scope = Scope(doubt=f"it sets the number of {unit}s for each item")
    least, most = required.counts
    if (
        quantity.plain
        and re.search(r"\bonly\b|\benough\b", clause.words)
        and unit in ("word", "character")
        and most != 1
    ):
        least, quantity = None, replace(quantity, plain=False)
    doubt = scope.doubt or _doubt(clause, quantity, unit, scope, setting)
    yield Finding(
        length_in,
        {"unit": counted, **bounds(least, most)},
        amount_of(unit, least, most),
        span,
        replace(scope, doubt=doubt),
        name=f"{unit}_count",
        topic=rf"{_LOOSER}|\d+ {unit}s" if most is not None else r"\bshorter\b|\bone[- ](?:word|liner?)\b",
        asks=bool(least and least > 1),
    )
    if unit == "bullet" and least and not doubt and re.search(r"markdown|\* ", clause.text.lower()):
        arguments = {"elements": ["Markdown bullet"], "least": 1}
        yield Finding(
            markdown_element, arguments, "bullets written as Markdown", span, scope, "markdown_bullets", asks=True
        )


def _scope_of_measure(clause: Clause, measure: re.Match[str], setting: Setting) -> Scope:
    owner = re.match(r" (?:of|in|for|per) (.*?)(?: (?:is|must|should|has|to|at)\b|:|$)", clause.words[measure.end() :])
    scope = find_scope(clause, measure.span(), setting, places=False)
    if owner and not scope.arguments and not setting.is_reply(owner[1]):
        return Scope(doubt=f'it is about "{owner[1]}", which may not be the whole reply')
    return scope


def _doubt(clause: Clause, quantity: Quantity, unit: str, scope: Scope, setting: Setting) -> str:
    before, after = clause.words[: quantity.start], clause.words[quantity.end :]
    is_long = unit == "character" or (unit == "word" and (quantity.high or 0) > _MOST_EXACT_WORDS)
    if quantity.approximate or (quantity.plain and is_long):
        return "it gives a target, not a limit"
    each = re.match(
        r" (?:\w+ )?(?:per|for each|for every|on each|about each|in each|each(?! \w+ed\b))\b ?(.*)", after
    ) or re.search(r"\b(?:each|every) (?:the )?(\w+)", before)
    if (
        each
        and not scope.part
        and not (each[1] and setting.is_reply(re.split(r"[,;]| (?:and|max|at)\b", each[1])[0]))
        and not (not each[1] and re.search(OUTPUT, before) and len(clause.quantities) == 1)
    ):
        return "it counts for each of several things, which a check cannot tell apart"
    if scope.section:
        return ""
    names_reply = re.search(rf"\b(?:your|entire|whole|each|every|the|all) (?:\w+ )?{REPLY}\b|^{REPLY}", clause.words)
    is_piece = (
        _OTHER_WORK.search(re.split(r" and (?=$|have|contain|use|keep)", before)[-1][-60:])
        or (_NARROWED.match(after) and not re.search(rf" {OUTPUT}$", quantity.noun))
        or (re.search(r"\binclud\w+ (?:an? )?$", before) and unit != "bullet" and quantity.plain)
    )
    if is_piece and not (unit == "bullet" and re.search(r"(?:with|then|add|by) $", before)):
        return "it counts a piece of the reply, or something else"
    if not scope.part and not names_reply and (setting.sections or setting.is_for_agent or setting.wants_data):
        return "the reply has several parts, and it does not say which one it counts"
    same_sentence = [each for each in setting.neighbours(clause) if each.sentence == clause.sentence]
    has_sequel = any(
        _SEQUEL.search(each.words)
        or (
            each is not clause
            and re.search("bullet|list|table", each.words)
            and not each.negated
            and each.subject == ""
        )
        for each in same_sentence
    )
    if quantity.plain and unit != "bullet" and not scope.part and (has_sequel or re.search(r"\bfirst\b", clause.words)):
        return "it counts a piece of the reply, or something else"
    return ""
