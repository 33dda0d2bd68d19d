"""Put the noun back in place of a pronoun: "Tables don't render, so never use them"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from prompt2loop.compiler.grammar import LITERAL, Clause, Mood, parse_text
from prompt2loop.compiler.grammar.vocabulary import MODAL, OPENER, OUTPUT
from prompt2loop.compiler.text.things import THINGS

_ORDER_WITH_PRONOUN = re.compile(
    rf"(?:(?:{OPENER}|(?:you|(?:the|your|every) {OUTPUT}) (?:{MODAL}|can)|do not|not|never|ever|make sure to|remember to),? )*"
    r"(?:(?:use|using|include|including|add|say|saying|write|mention|send|output|share|put|do|doing|avoid|stop|skip|drop|omit"
    r"|leave|keep|remove|strip|cut|ditch|forget|produce|emit|print|give|no more of|none of|zero of|end with|start with) )+"
    r"(?P<pronoun>(?:any|either|all|both) of (?:them|those|these)|(?:that|this|those|these) (?:word|phrase|term)s?"
    r"|it|them|both|those|these|that|this|one|any|either)"
    r"(?: (?:out|off|in|at all|ever|again|anywhere|please|entirely|altogether|every time|(?:in|from|out of) \w+ \w+))*"
)
_KEEPS_TO_IT = re.compile(
    rf"(?:{OPENER},? )*(?:(?:stay|keep it|keep|fit|be|come in) (?:inside|within|under|below|to) (?:that|it|this|the limit)(?: limit)?"
    r"|(?:do not|never) (?:exceed|go over|go past|go beyond|go longer|(?:write|use|send|give) (?:any )?more(?: than)?)(?: (?:that|it|this))?(?: limit)?"
    r"|(?:that|this) is (?:the|your|our|a) (?:hard )?(?:limit|cap|max|maximum|ceiling|budget)|(?:make it|it must|it has to) fit)"
)
_NOUN = rf"(?:{'|'.join(thing.pattern for thing in THINGS)}|markdown|all[- ]caps|[#=*~-]{{3,}}|{LITERAL})"
_NOUNS = re.compile(
    rf"(?<![\w-])(?:the (?:word|phrase|term)s? )?{_NOUN}(?:(?:,? (?:and|or) |, | (?=cit)){_NOUN})*(?![\w-])"
)


def with_antecedent(clause: Clause, earlier: Sequence[Clause]) -> Clause:
    """The clause as it reads with the noun, if the clauses just before it offer exactly one."""
    if order := _ORDER_WITH_PRONOUN.fullmatch(clause.words):
        noun = _last_noun(earlier)
        if order["pronoun"] in ("it", "one") and not clause.negated and re.search(", | or ", noun):
            return clause
        start, end = order.span("pronoun")
        text = noun and clause.restore(clause.cased[:start]) + noun + clause.restore(clause.cased[end:])
    elif re.fullmatch(
        rf"(?:{OPENER},? )*(?:stop|do not|no|never|quit it|cut it out|no more)(?: please)?", clause.words
    ):
        noun = _last_noun(earlier)
        text = noun and f"Never use {noun}"
    elif re.fullmatch(
        r"(?:that|this|those|these) (?:word|phrase|term)s? (?:\w+ not be used|(?:is|are) (?:banned|forbidden|out))",
        clause.words,
    ):
        noun = _last_noun(earlier)
        text = noun and f"Never say {noun}"
    elif clause.subject and re.match(MODAL, clause.words):  # "links are a risk and must be left out"
        noun = _last_noun(earlier[-1:]) if earlier and _NOUNS.fullmatch(clause.subject) else ""
        text = noun and f"{noun} {clause.text}"
    elif _KEEPS_TO_IT.fullmatch(clause.words):
        counts = [
            each
            for other in earlier[-1:]
            for each in other.quantities
            if re.match(r"word|char|line|sentence|bullet|para", each.noun)
        ]
        text = f"Use at most {counts[-1].high or counts[-1].low} {counts[-1].noun.split()[0]}" if counts else ""
    else:
        return clause
    for resolved in parse_text(text)[:1]:
        mood = Mood.ORDER if clause.mood in (Mood.REASON, Mood.STATEMENT) else clause.mood
        return replace(
            resolved, mood=mood, condition=clause.condition, exception=clause.exception, sentence=clause.sentence
        )
    return clause


def _last_noun(earlier: Sequence[Clause]) -> str:
    for clause in reversed(earlier[-2:]):
        if nouns := list(_NOUNS.finditer(clause.words)):
            # What a clause opens with is what it is about: "Asterisks show up as bullets".
            is_clear = len(nouns) == 1 or nouns[0].start() == 0
            return clause.restore(clause.cased[slice(*nouns[0].span())]) if is_clear else ""
    return ""
