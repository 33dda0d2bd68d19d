"""Whether checks cover all that a rule asks. A rule that they do not cover has to stay in the prompt."""

import re
from collections.abc import Sequence

from prompt2loop.authors.wording.text.constraint import Constraint
from prompt2loop.authors.wording.text.scope import PART
from prompt2loop.prompts.grammar import LITERAL, Clause, Mood
from prompt2loop.prompts.grammar.matching import blank, compiled, either, has
from prompt2loop.prompts.grammar.vocabulary import (
    BARS,
    DETERMINER,
    ENDS,
    IDLE,
    MODAL,
    OUTPUT,
    PUTS,
    REPLY,
    STARTS,
    VERB,
)

_ACCOUNTED_FOR = rf"\b{either(PART, PUTS, BARS, DETERMINER, IDLE, OUTPUT, STARTS, ENDS)}\b"
_SAYS_NOTHING = rf"\b{either(BARS, DETERMINER, IDLE, REPLY)}\b"
# A remark in brackets gives a reason, and an example or an "even if" adds nothing.
_ADDS_NOTHING = either(
    rf"\((?!(?:{VERB}|do|never|no|only|and|or|but)\b|[^()]*(?:\d|\b{MODAL}\b))(?:[^() ]+ ){{4}}[^()]*\)",
    r"\b(?:such as|e\.g|for example|no matter|regardless|even if)\b(?:(?! and |;).)*",
)
NAMES_THE_REPLY = rf"(?:your|final|every|each) (?:\w+ )?{REPLY}(?<!message)(?<!text)"


def content_words(words: str) -> list[str]:
    """The words, numbers and quotations that say something which no reader's grammar accounts for."""
    return re.findall(rf"[^\W_]+|{LITERAL}", compiled(_ACCOUNTED_FOR).sub(" ", words))


def is_aside(clause: Clause, clauses: Sequence[Clause]) -> bool:
    """Whether the clause only explains its rule, as in "no emojis, this is a bank"."""
    adds = has("and|but", clause.joint) or clause.literals() or has(f"{NAMES_THE_REPLY}|^{REPLY}", clause.subject)
    is_reason = clause.mood == Mood.REASON and not has(MODAL, clause.words)
    return is_reason or (clause.mood == Mood.STATEMENT and len(clauses) > 1 and not adds)


def is_covered(clause: Clause, found: Sequence[Constraint]) -> bool:
    words = re.sub(_ADDS_NOTHING, lambda aside: " " * len(aside[0]), clause.words)
    for each in found:
        words = words if each.explains else blank(words, *each.span)
    for each in found:
        words = re.sub(rf"(?<!\w)(?:{each.explains})(?!\w)", "\x00", words) if each.explains else words
        words = words.replace(each.scope.section.lower(), " ") if each.scope.section else words
    # Verbs and names of the reply add nothing beside a check's own words. Apart they do: "no links or names".
    apart = [piece for piece in re.split(r"[,/]|\b(?:and|n?or)\b", words) if "\x00" not in piece]
    says_more = any(re.search(r"\w", compiled(_SAYS_NOTHING).sub("", piece)) for piece in apart)
    is_task = has(rf"an? (?!{REPLY}){OUTPUT}", words)
    return all(each.whole for each in found) and not (content_words(words) or says_more or is_task)
