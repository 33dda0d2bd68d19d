"""Read rules that divide a reply into parts: named sections, numbered ones, or a mark such as `***`."""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.text.constraint import Constraint, Scope, expressed
from prompt2loop.authors.wording.text.mention import Naming
from prompt2loop.authors.wording.text.scope import find_scope
from prompt2loop.authors.wording.text.setting import Surroundings, sections_named
from prompt2loop.checks.builtin.layout import has_sections
from prompt2loop.checks.builtin.occurrences import amount_of
from prompt2loop.checks.builtin.phrases import required_phrase
from prompt2loop.prompts.grammar import LITERAL, Clause, Quantity
from prompt2loop.prompts.grammar.matching import any_of, closes, compiled, either, find, has, is_just, opens
from prompt2loop.prompts.grammar.vocabulary import OUTPUT

_HEADING = any_of("sections? headings? headers? subheadings? h[1-3]s (?:section_)?labels")
_ANNOUNCED = (
    rf"(?i:\b(?:{_HEADING}|(?:labell?ed|titled|headed) parts|parts(?= ?:| labell?ed| titled"
    rf"| headed))(?:,? \(?in (?:\w+ ){{0,3}}order\)?,?)?"
    r"(?: (?:are|must be|should be|called|named|titled|labell?ed|headed|exactly|only))*)"
    rf"(?: ?[:(—–-] ?|,? (?={LITERAL}|[A-Z#]))"
)
_NAME = rf"(?:{LITERAL}|(?:#+ )?[A-Z][\w&/';-]*(?: (?!(?:and|or|then|in|{_HEADING})\b)[\w&/'-]+){{0,3}}:?)"
_NEXT = r"(?:,? (?:and then|and finally|and|then|followed by) |, |; | ?(?:/|->|→|>) ?)(?:an? )?"
_SEVERAL = rf"{_NAME}(?:{_NEXT}{_NAME})+"
_BEFORE_HEADING = rf"(?<=[a-z] )(?:(?:an?|the) )?({_NAME}(?:{_NEXT}{_NAME})*) {_HEADING}\b"
_NO_NAME = r"(?i)markdown|html|h\d|#+|atx|bold|title case"
_INCLUDES = any_of("include have has contains? add with needs? use be put into under no omit skip forget")
_NUMBERED = r"""\b(?:with|as|by|like|e\.g\.):? ["'“]?([A-Z][A-Za-z]+) (?:X|N|1|#|\{\w+\})(?!\w)"""
_MARKS = r"(?:mark|label|start|begin|head|note)\w*"

_SEPARATES = r"(?:separat|seperat|divid|delimit|split)\w*|between"
_SYMBOLS = {"asterisk": "*", "star": "*", "dash": "-", "hyphen": "-", "equal": "="}
_PADDING = ' \r\n"'
_MEASURES = any_of("second minute hour day night week month year page star")
_PARTS = either(OUTPUT, any_of("sections? parts? versions? scenes? stanzas? verses? options? variants? alternatives?"))


def read_sections(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    names, mention = _names(clause, setting)
    is_other = has(r"http|request|csv|column|table|api|auth\w*", clause.words)
    is_read = mention.follows(r"(?:see|read|consult|refer|look|check|from)(?: \w+){0,3}")
    if not names or setting.wants_data or mention.is_example or is_other or is_read:
        return
    scope = find_scope(mention, setting, places=False)
    # "Postmortems have these sections, in this order" prescribes; "the contract has these sections" describes.
    prescribes = has("order|always|must|first|^every|^each", clause.words) and not opens("the|our", clause.subject)
    scope = Scope(doubt="" if (prescribes and setting.is_short) or not clause.subject else scope.doubt)
    listed = ", ".join(names)
    if not mention.is_forbidden:
        orders = [each.words for each in setting.neighbours(clause) if not each.doubt and "any order" not in each.words]
        ordered = len(names) > 1 and bool(re.search(r"order\b|sequence|\bthen\b|followed by|->|→", " ".join(orders)))
        arguments = {"names": names, **({"ordered": True} if ordered else {})}
        description = f"the section{'s' * (len(names) > 1)} {listed}{', in that order' * ordered}"
        topic = r"(?:omit|skip|leave out|drop)\b.*\bsection"
        whole = bool(mention.after) or not mention.words.endswith((":", ": "))  # the items of a list may say more
        yield Constraint(has_sections, arguments, description, mention.span, scope, topic=topic, asks=True, whole=whole)


def _names(clause: Clause, setting: Surroundings) -> tuple[list[str], Naming]:
    lead = compiled(_ANNOUNCED).search(clause.cased)
    if lead and not clause.cased[lead.end() :].strip():
        return _names_in_lines(setting.lines_after(clause)), Naming(clause, *lead.span())
    if lead and (run := compiled(f"{_SEVERAL}|{LITERAL}").match(clause.cased, lead.end())):
        return _split(clause, run[0]), Naming(clause, lead.start(), run.end())
    if named := list(sections_named(clause)):
        return [name for name, _ in named], Naming(clause, named[0][1][0], named[-1][1][1])
    if headings := _quoted_headings(clause):
        return headings, Naming(clause, len(re.split(LITERAL, clause.words)[0]), len(clause.words))
    runs = list(compiled(_BEFORE_HEADING).finditer(clause.cased))
    if runs and Naming(clause, *runs[0].span()).follows(_INCLUDES):
        if has("or|not|no|but", clause.words[runs[0].end() : runs[-1].end()]):
            del runs[1:]
        names = [name for each in runs for name in _split(clause, each[1]) if not is_just(_NO_NAME, name)]
        return names, Naming(clause, runs[0].start(), runs[-1].end())
    return [], Naming(clause, 0, 0)


def _names_in_lines(lines: list[str]) -> list[str]:
    names = [re.split(r":| [-–—] | \(", line.replace("**", ""))[0].strip('"` ') for line in lines]
    return names if len(names) > 1 and all(0 < len(name.split()) <= 4 and name[-1] != "." for name in names) else []


def _quoted_headings(clause: Clause) -> list[str]:
    """The clause's quotations, if all are headings by their form ("## Risks") or are given as labels."""
    texts = [literal.text for literal in clause.literals()]
    are_labels = has("^(?:label|head|title)|labels|headings", clause.words) and all(
        text.endswith(":") for text in texts
    )
    are_headings = are_labels or all(re.match(r"#{1,4} \w", text) for text in texts)
    return texts if are_headings and not has(r"start\w*|begin\w*|open\w*|ends?|or", clause.words) else []


def _split(clause: Clause, run: str) -> list[str]:
    return [name for piece in re.split(_NEXT, run) if (name := clause.literals_or_text(piece).strip().rstrip(":,."))]


def read_numbered_sections(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    marks_each = has(rf"{_MARKS}\b.*\b(?:each|every)|(?:each|every|sections|parts)\b.*\b{_MARKS}", clause.words)
    label = compiled(_NUMBERED).search(clause.text) if marks_each and not clause.negated else None
    if label is None:
        return
    parts = rf"sections|parts|paragraphs|{label[1].lower()}s?"
    others = (other for other in setting.orders if "highlight" not in other.words)
    counts = {each.counts[0] for other in others for each in other.quantities if opens(parts, each.noun)}
    least = (counts.pop() if len(counts) == 1 else None) or 1
    description = f'{amount_of("section", least, None)} marked "{label[1]}" and a number'
    require = rf'len(set(find(r"(?i)(?:(?<![a-z])|\\n){label[1]} ?(\d+|[IVX]+\b)", text))) >= {least}'
    yield expressed("numbered_sections", require, description, clause.span, whole=False)


def read_dividers(clause: Clause, setting: Surroundings) -> Iterator[Constraint]:
    dividers = set(filter(None, map(_divider_in, setting.orders))) if setting.is_short else set()
    if len(dividers) != 1:
        return
    divider = dividers.pop()
    counts = [each for each in clause.quantities if _counts_parts(clause, each)]
    for quantity in counts[:1]:
        least, most = quantity.counts
        description = f'{amount_of("part", least, most)} separated by "{divider}"'
        following = find(r"and(?! \w+ (?:them|each))", clause.words, quantity.end)
        span = quantity.start, following.start() if following else len(clause.words)
        # A divider may open or close the reply, but two in a row leave an empty part.
        count = f"len(text.strip({divider[0] + _PADDING!r}).split({divider!r}))"
        require = f"{count} == {most}" if least == most else f"{least or 0} <= {count}" + f" <= {most}" * bool(most)
        yield expressed("divided_parts", require, description, span, whole=False)
    is_counted = any(_counts_parts(other, each) for other in setting.orders for each in other.quantities)
    if _divider_in(clause) and not is_counted and not has("multiple|several|more than one|any", clause.words):
        description = f'parts separated by "{divider}"'
        yield Constraint(required_phrase, {"any_of": [divider]}, description, clause.span, name="divider", whole=False)


def _counts_parts(clause: Clause, quantity: Quantity) -> bool:
    before = clause.words[: quantity.start]
    if (quantity.high or 2) < 2 or clause.forbids(quantity.start) or clause.illustrates(quantity.start):
        return False
    if has(r"highlight\w*|italic\w*|bold", clause.words[: quantity.end]) or closes(
        "first|last|following|each .*", before
    ):
        return False
    # In "a 3 day itinerary" and "two 5-minute speeches" the number measures one part.
    if quantity.plain and (closes("an?", before) or opens(_MEASURES, quantity.noun)):
        return opens("part|section|paragraph|stanza|verse|scene", quantity.noun)
    # "Two different critiques, separated by ..." needs no known noun.
    is_divided = opens(r"different|distinct", quantity.noun) or find(r"separated", quantity.noun)
    is_unit = has(r"words?|sentences?|lines?|bullets?|placeholders?|times|\w*sks?|dashes|hyphens", quantity.noun)
    return not is_unit and bool(has(_PARTS, quantity.noun) or is_divided)


def _divider_in(clause: Clause) -> str:
    separates = find(_SEPARATES, clause.words)
    if separates is None or clause.forbids(separates.start()):
        return ""
    dividers = [marks[0] for marks in re.finditer(r"([*=~#_+-])\1{2,19}", clause.text)][:1]
    for quantity in clause.quantities:
        mark = next((mark for name, mark in _SYMBOLS.items() if quantity.noun.startswith(name)), "")
        if mark and 3 <= (quantity.low or 0) <= 20:
            dividers.append(mark * int(quantity.low or 0))
    # Where the marks shown and their stated number differ, the shorter divider is part of both.
    return min((each for each in dividers if each[0] == dividers[0][0]), key=len, default="")
