"""What a clause says of a thing that it names: never, at least once, so many times, at the start or at the end."""

import re
from dataclasses import replace
from typing import Any

from prompt2loop.compiler.grammar import LITERAL, Clause, Quantity
from prompt2loop.compiler.grammar.vocabulary import MODAL
from prompt2loop.compiler.text.wording import BARS, DETERMINER, EDGE_END, EDGE_START, PUTS

_TIMES = re.compile(r"(?:\w+ )?(?:times?|occurrences?|instances?)\b")
_DETERMINERS = rf"(?:{DETERMINER} )*$"
_GOVERNOR = re.compile(
    rf"(?:^|[:(,] ?|\b(?:{PUTS}|{BARS}|with|in|as|using|render|support|handle|parse|pronounce|read|chokes? on|rejects?) ){_DETERMINERS}"
)
_IN_A_LIST = re.compile(rf"(?:,|/| or| and| nor|\b(?:like|such as|including|e\.g\.?,?|i\.e\.?,?)|\() ?{_DETERMINERS}")
_NEGATED_VERB = re.compile(
    r"\b(?:(?:not|never)(?: ever)?(?: to)? (?P<verb>.*)|(?:avoid|stop|from|without) (?P<gerund>\w+ing\b.*))"
)
_INCLUDES = re.compile(
    r"\b(?:includ(?:e|es|ing)|contains?|add|append|insert|ha(?:ve|s)|uses?|mention(?:s|ing)?|say|put|provide|give|features?|carry|needs?"
    rf"|requires?|with|as|(?:^|always )work(?: in)?|weave(?: in)?|slip|incorporate|attach|be|omit|forget|skip|drop|leave (?:out|off)|without|ask):? {_DETERMINERS}"
)
_APPEARS = re.compile(
    rf" (?:\w+ )?(?:{MODAL} (?:always )?(?:appear|occur|show up|feature|be (?:included|present|used|mentioned|in|there))"
    r"|(?:is|are) (?:\w+ly |always )?(?:required|mandatory|compulsory)|appears?|goes)\b"
)
_EDGE_VERB = re.compile(
    rf"\b(?:(?P<start>{EDGE_START})|(?P<end>{EDGE_END}))\b(?: [^ ,;:]+){{0,6}}? (?:with|by (?:saying|writing|asking)|(?<=ed )by|on|in(?= an? ))\b"
)
_EDGE_NOUN = re.compile(
    r"\b(?:(?:at|to|on|onto|as) the (?:very )?|(?:^|(?<=the )|(?<=your ))(?:very )?)"
    r"(?:(?P<start>start|beginning|top|front|first (?:words?|thing|characters?))"
    r"|(?P<end>end|bottom|(?:last|final) (?:words?|thing|characters?|line(?<=on the last line)|line(?<=as the last line)|line(?<=the final line))))\b(?! users?| with)"
)


def is_governed(clause: Clause, start: int) -> bool:
    """Whether the verb before a thing puts it in the reply, as "share links" does and "click links" does not."""
    before = clause.words[:start]
    is_beside_verb = not _IN_A_LIST.search(before) and not before.endswith(": ")
    if is_beside_verb and not re.search(rf"\b(?:with|in|as) {_DETERMINERS}", before):
        return bool(_GOVERNOR.search(before))
    verbs = list(_NEGATED_VERB.finditer(before))
    verb = verbs and (verbs[-1]["verb"] or verbs[-1]["gerund"])
    return not verb or bool(
        re.match(
            rf"{PUTS}\b|(?:start|begin|open|end|reply|respond|answer|wrap|enclose|surround|speak|talk|shout|pad|fill|decorate|pepper|structure|bother|format|render|support|handle|apologi)",
            verb,
        )
    )


def is_asked_for(clause: Clause, start: int, end: int) -> bool:
    before = re.sub(rf"{LITERAL}(?:-style)? $", "", clause.words[:start])  # "a [1]-style citation"
    is_kept = re.search(r"\b(?:keep|leave) (?:the )?$", before) and re.match(r" (?:in|intact)\b", clause.words[end:])
    appears = _APPEARS.match(re.sub(r"^ \([^()]*\)", "", clause.words[end:]))
    return bool(_INCLUDES.search(before) or appears or is_kept)


def edge(clause: Clause, start: int, end: int) -> str:
    """ "start" or "end" if the clause puts the thing there, else ""."""
    verbs = list(_EDGE_VERB.finditer(clause.words, 0, start))
    if verbs and len(re.split(r",| or ", clause.words[verbs[-1].end() : start])[0].split()) <= 6:
        return verbs[-1].lastgroup or ""
    if adjective := re.search(
        r"\b(?:(?P<start>leading|prepend)|(?P<end>trailing|final|closing|append)) (?:the \w+ |an? )?$",
        clause.words[:start],
    ):
        return adjective.lastgroup or ""
    noun = _EDGE_NOUN.search(clause.words[:start]) or _EDGE_NOUN.search(clause.words[: end + 40], end)
    return (noun.lastgroup or "") if noun else ""


def quantity_of(clause: Clause, start: int, end: int) -> Quantity | None:
    """The count that belongs to a thing: "two emoji", "emoji at most twice", "limit emoji to 2"."""
    counts = [each for each in clause.quantities if not clause.illustrates(each.start)]
    leading = [each for each in counts if each.start <= start and not clause.words[each.end : start].strip(" -")]
    leading = [each for each in leading if each.noun and not _TIMES.match(each.noun)]
    following = [each for each in counts if each.start >= end and _counts_what_precedes(clause, start, end, each)]
    preceding = [each for each in counts if each.end <= start and _TIMES.match(each.noun)]
    quantity = next(iter(leading or following or preceding[-1:]), None)
    return quantity and _with_other_bound(clause, quantity)


def _counts_what_precedes(clause: Clause, start: int, end: int, quantity: Quantity) -> bool:
    between = clause.words[end : quantity.start]
    if _TIMES.match(quantity.noun):
        return len(between.split()) <= 12
    if quantity.noun and not quantity.noun.startswith("such"):
        return False
    if re.search(r"\b(?:number|count|frequency) of (?:\w+ ){0,2}$", clause.words[:start]):
        return True
    return not quantity.plain and bool(re.fullmatch(r" ?(?:to|at|:|are|is|,|\()? ?(?:to |but )?", between))


def _with_other_bound(clause: Clause, quantity: Quantity) -> Quantity:
    """Join "at least 3 times" and "but no more than 8"."""
    for other in clause.quantities:
        is_next = other.start > quantity.end and re.fullmatch(
            r",? (?:and|but)? ?", clause.words[quantity.end : other.start]
        )
        if is_next and quantity.high is None and other.low is None and other.noun in ("", "times", quantity.noun):
            return replace(quantity, low=quantity.counts[0], high=other.counts[1], strict=False, end=other.end)
    return quantity


def bounds(least: int | None, most: int | None) -> dict[str, Any]:
    return {name: value for name, value in (("least", least or None), ("most", most)) if value is not None}
