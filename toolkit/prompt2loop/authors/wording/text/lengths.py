"""Read counts of words, characters, sentences, lines, bullets and paragraphs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from prompt2loop.authors.wording.text.constraint import Constraint, Scope, bounds
from prompt2loop.authors.wording.text.coverage import content_words
from prompt2loop.authors.wording.text.mention import TIMES, Naming
from prompt2loop.authors.wording.text.scope import about_another, find_scope
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.checks.builtin import lengths
from prompt2loop.checks.builtin.markup import markdown_element
from prompt2loop.checks.builtin.occurrences import amount_of
from prompt2loop.prompts.grammar import Clause, Quantity
from prompt2loop.prompts.grammar.matching import any_of, closes, compiled, either, find, has, opens
from prompt2loop.prompts.grammar.vocabulary import ENDS, MODAL, OUTPUT, REPLY, STARTS

_ADJECTIVE = any_of("""
    short brief complete full concise clear simple plain single total english tight crisp punchy small long key main
    different separate distinct quick compact markdown numbered top-level friendly declarative unbroken whole detailed
""")
_UNITS = {
    "word": r"words?|wds",
    "character": r"char(?:acter)?s?|letters",
    "sentence": r"sentences?",
    "line": r"lines?|liners?",
    "bullet": r"bullet(?:ed)?(?:[- ]?(?:point|item))?s?|(?:list )?items?|points|steps|takeaways",
    "paragraph": r"para(?:graph)?s?|block(?= of text|$)",
}
_COUNTERS: dict[str, Callable[..., Any]] = {
    "word": lengths.word_count,
    "character": lengths.character_count,
    "sentence": lengths.sentence_count,
    "line": lengths.line_count,
    "bullet": lengths.bullet_count,
    "paragraph": lengths.paragraph_count,
}
_UNIT = rf"(?:{_ADJECTIVE},? )*" + either(*(f"(?P<{unit}>{name})" for unit, name in _UNITS.items())) + r"\b"
_ANY_UNIT = either(*_UNITS.values())
_PLURAL = "bullets|words|sentences|lines|paragraphs|characters"
# The unit before its number: "word count", "number of lines", "Bullets: four".
_MEASURE = either(
    r"number of (?P<plural>\w+)(?! (?:that are )?(?:in|with) (?:all[ -])?(?:cap|upper))",
    r"(?P<singular>\w+)[- ](?:count|limit|cap|budget|max(?:imum)?)",
    rf"(?:max(?:imum)?|min(?:imum)?|limit|cap|keep)(?: the)? (?P<object>{_PLURAL})",
    rf"^(?P<label>{_PLURAL})(?=:)",
)
_POINTS_AT_TEXT = "the|these|those|following|first|last|next|top|every|other|previous|same|after|(?<!followed )by"
# Verbs whose count is of what is read or fetched, or of one piece of the reply.
_OTHER_WORK = either(
    any_of("""
        quot(?:e|ing) change edit modify view wait cite excerpt indent skip leave repeat reproduce delete remove add
        append plus then highlight bold italici[sz]e underline capitali[sz]e call search fetch buy order book recommend
        spend devote dedicate acknowledge greet restate
    """),
    r"(?<!not )read|(?:^|not |never )copy",
    r"separated? \w+|which (?:is|has)|(?:stanzas|verses|sections?|parts) (?:of|with)",
    rf"(?:{STARTS}|{ENDS}|follow\w*|precede\w*)(?: \w+){{0,3}} (?:with|by)",
)
_NARROWED = either(
    r"(?:that|which) (?:are|start|begin|end|rhyme)|(?:start|beginn|end)ing with(?= the letter)|in (?:bold|italics?)",
    r"of(?! text| substance| content| prose| plain| output| no | at | up to| under| max| \d)",
    r"from(?! you)|at a time|in a row|before|after|between|(?:be )?(?:in|with) (?:all )?cap\w*",
)
_EACH = r"(?:\w+ )?(?:per|(?:for|on|about|in) (?:each|every)|each(?! \w+ed\b))\b"
_SEQUEL = r"then|followed by|after that|plus|below it|and (?:an?|\d+|two|three|four|five)|first|postscript|asterisks"
_LOOSER = (
    r"(?:longer|go over|exceed|more detail|as (?:long|much|many)|any length|elaborate|expand|(?:length|word) limit)\b"
)
# Beyond this, "in 200 words" is a target that nobody expects to be hit exactly.
_MOST_EXACT_WORDS = 12


def read_lengths(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    for quantity in clause.quantities:
        count = Naming(clause, quantity.start, quantity.end)
        required = clause.required(quantity)
        if count.follows("highlight|italici[sz]e"):
            continue  # these words are counted as highlights
        if required is None or count.is_example or count.follows(_POINTS_AT_TEXT) or (quantity.low or 0) < 0:
            continue
        if unit := _unit_of(count, required):
            yield from _read_length(count, required, unit, setting)
        elif setting.sections and not quantity.plain:
            yield from _read_items_of_section(count, quantity, setting)


def first_count(clause: Clause) -> str:
    """The words of the first bound on a length, whatever it is the length of."""
    counts = (each for each in clause.quantities if not each.plain and compiled(_UNIT).match(each.noun))
    return next((clause.words[each.start : each.end].strip() for each in counts), "")


def _unit_of(count: Naming, quantity: Quantity) -> str:
    clause = count.clause
    if named := compiled(_UNIT).match(quantity.noun):
        is_other_noun = opens("breaks?|items?|numbers?|keys?", quantity.noun[named.end() :])
        # "Three steps" and "five items" may be things in the world, or be written as prose.
        is_vague = named["bullet"] and quantity.low is not None and not has(r"bullet\w*|lists?|numbered", clause.words)
        is_cast = named["character"] and max(filter(None, quantity.counts), default=0) < 10  # people in a story
        return "" if is_other_noun or is_vague or is_cast else named.lastgroup or ""
    if quantity.noun:  # "name 5 breeds as bullet points"
        is_listed = has(r"(?:as|in|using|with) (?:an? )?(?:markdown )?(?:bullet\w*|numbered)", count.after)
        return "bullet" if is_listed and quantity.noun.endswith("s") and not opens(TIMES, quantity.noun) else ""
    if measure := find(_MEASURE, clause.words[: count.end]):
        named = compiled(_UNIT).fullmatch(measure[measure.lastgroup or 0])
    # The second bound of "at least 2 sentences and no more than 5" borrows the unit of the first.
    others = [other for other in clause.quantities if other.start != quantity.start]
    if not named and len(others) == 1 and not quantity.plain and not count.before.endswith("("):
        named = compiled(_UNIT).match(others[0].noun)
    return (named.lastgroup or "") if named else ""


def _read_length(count: Naming, quantity: Quantity, unit: str, setting: Surroundings) -> Iterator[Constraint]:
    if quantity.plain and unit in ("word", "character") and quantity.high != 1 and has("only", count.clause.words):
        quantity = replace(quantity, low=None, plain=False)
    least, most = quantity.counts
    if quantity.high == 0:
        return
    scope = _scope(count, quantity, setting)
    if unit == "character" and not scope.arguments and has(r"wrap\w* (?:\w+ )?at", count.clause.words):
        scope = replace(scope, part="each line")
    scope = replace(scope, doubt=scope.doubt or _doubt(count, quantity, unit, scope, setting))
    arguments = bounds(least, most) | ({"blocks": True} if unit == "paragraph" and setting.counts_blocks else {})
    topic = rf"{_LOOSER}|\d+ {unit}s" if most is not None else r"shorter\b|one[- ](?:word|liner?)\b"
    # In "three rhyming lines" or "five bullets summarising it" the count is not all that is asked.
    whole = not content_words(compiled(rf"^(?:total |single )?{_ANY_UNIT}\b").sub("", quantity.noun))
    said, asks = amount_of(unit, least, most), bool(least and least > 1)
    yield Constraint(_COUNTERS[unit], arguments, said, count.span, scope, topic=topic, asks=asks, whole=whole)
    if unit == "bullet" and least and not scope.doubt and re.search(r"markdown|\* ", count.clause.text.lower()):
        arguments = {"elements": ["Markdown bullet"], "least": 1}
        yield Constraint(markdown_element, arguments, "bullets in Markdown", count.span, scope, "markdown_bullets")


def _scope(count: Naming, quantity: Quantity, setting: Surroundings) -> Scope:
    measure = None if quantity.noun else find(_MEASURE, count.clause.words[: count.end])
    if measure is None:
        return find_scope(count, setting, places=False)
    measured = Naming(count.clause, *measure.span())
    scope = find_scope(measured, setting, places=False)
    owner = re.match(r" (?:of|in|for|per) (.*?)(?: (?:is|must|should|has|to|at)\b|:|$)", measured.after)
    if owner and not scope.arguments and not setting.is_reply(owner[1]):
        return Scope(doubt=about_another(count.clause, owner[1]))
    return scope


def _doubt(count: Naming, quantity: Quantity, unit: str, scope: Scope, setting: Surroundings) -> str:
    is_long = unit == "character" or (unit == "word" and (quantity.high or 0) > _MOST_EXACT_WORDS)
    if quantity.approximate or (quantity.plain and is_long):
        return "it gives a target, not a limit"
    if scope.part == f"each {unit}" or (not scope.part and _is_for_each(count, setting)):
        return "it counts for each of several things, which a check cannot tell apart"
    if count.words.split()[0] in count.clause.subject and has(MODAL, count.after) and not count.is_forbidden:
        return "its count says which pieces it is about, and limits nothing"
    if scope.section:
        return ""
    if _is_piece(count, quantity, unit) or (
        quantity.plain and unit != "bullet" and not scope.part and _has_sequel(count, setting)
    ):
        return "it counts a piece of the reply, or something else"
    names_reply = has(rf"(?:your|entire|whole|each|every|the|all) (?:\w+ )?{REPLY}|^{REPLY}", count.clause.words)
    if setting.has_parts and not scope.part and not names_reply:
        return "the reply has several parts, and it does not say which one it counts"
    return ""


def _is_for_each(count: Naming, setting: Surroundings) -> bool:
    if each := compiled(_EACH).match(count.after.lstrip()):
        thing = re.split(r"[,;]| (?:and|max|at)\b", each.string[each.end() :])[0].strip()
        is_each_reply = has(OUTPUT, count.before) and len(count.clause.quantities) == 1  # "tweets of 20 words each"
        return not (setting.is_reply(thing) if thing else is_each_reply)
    each = find(r"(?:each|every) (?:the )?(?!\w+ed\b)(\w+)", count.before.rpartition(" and ")[2])
    return bool(each) and not setting.is_reply(each[1] if each else "")


def _is_piece(count: Naming, quantity: Quantity, unit: str) -> bool:
    if unit == "bullet" and (
        count.follows("(?<!section )with|then|add|by") or count.precedes("of (?!the |your |each )[a-z]+$")
    ):
        return False  # whatever else there is, the bullets can be counted
    own_verb = re.split(r" and (?=$|is |ha(?:s|ve)|contain|use|keep)", count.before)[-1][-60:]
    is_narrowed = count.precedes(_NARROWED) and not closes(rf"\w+ {OUTPUT}", quantity.noun)
    # "Include one sentence", "a 5 line network" and "give me 10 words that rhyme" do not measure the reply.
    is_thing = count.follows(r"includ\w+(?: an?)?|(?:of|about|for|on|with) an?") or count.precedes("that|which|for")
    return has(_OTHER_WORK, own_verb) or is_narrowed or (quantity.plain and unit != "bullet" and is_thing)


def _has_sequel(count: Naming, setting: Surroundings) -> bool:
    """Whether more is asked for than what is counted: "one line, then three bullets"."""
    orders = [each for each in setting.neighbours(count.clause) if not each.doubt and not each.negated]
    lists = (
        has(r"bullet\w*|list|table|^(?:explain|give|offer) the", each.words)
        for each in orders
        if each is not count.clause
    )
    return (
        any(lists)
        or any(has(_SEQUEL, each.words) for each in orders)
        or has("then", setting.rule_of(count.clause).text.lower())
    )


def _read_items_of_section(count: Naming, quantity: Quantity, setting: Surroundings) -> Iterator[Constraint]:
    """Read "at least 5 RISKS", or "5 to 10 of the risks into a section called RISKS", where sections are lists."""
    scope = Scope(section=find_scope(count, setting, places=False).section)
    is_counted = quantity.noun.startswith(scope.section.lower()) or count.precedes("of")
    if not scope.section or not is_counted or count.clause.negated or not setting.says(r"bullet\w*"):
        return
    # "If there are fewer, give them all" lifts the lower bound, here or for every section.
    cases = [*setting.neighbours(count.clause), *(each for each in setting.clauses if has("a section", each.condition))]
    may_run_short = any(has("less|fewer|not|no", each.condition) for each in cases)
    least, most = (None, quantity.counts[1]) if may_run_short else quantity.counts
    if least or most:
        description = amount_of("bullet", least, most)
        yield Constraint(lengths.bullet_count, bounds(least, most), description, count.span, scope, whole=False)
