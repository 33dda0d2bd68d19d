"""Cut a rule into sentences, and a sentence into clauses."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prompt2loop.compiler.grammar.literals import LITERAL, Quoted, literals_in
from prompt2loop.compiler.grammar.spelling import lower
from prompt2loop.compiler.grammar.vocabulary import FINITE, MODAL, OPENER, VERB

_SENTENCE_END = re.compile(rf"[.!?]{{1,5}}\)? |\n+|(?<={LITERAL}) (?=[A-Z][a-z])")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|eg|ie|vs|mr|mrs|ms|dr|approx|p\.s|u\.s|cf)|^\d+)$", re.IGNORECASE)

# A verb that is followed by a list's comma is a noun: "name, address and link".
_ORDER = rf"(?:{OPENER} )*(?:{VERB} (?!(?:and|or|of|is|are)\b)|do not\b|never (?:ever )?{VERB}\b|make sure\b|{MODAL}\b)"
_NOUN_PHRASE = r"(?:(?!(?:and|or|but|that|which|who|if|when|unless|not|no|to)\b)[^ ,;:()]+ ){1,6}?"
_PRONOUN = r"(?:it|they|we|i|you|he|she|this|that|there|these|those|nobody|everyone|everything|anything)"
_STATEMENT = rf"(?:{_PRONOUN} (?!(?:and|or|one)\b)[a-z]|{_NOUN_PHRASE}(?:{MODAL}|{FINITE})\b)"
# After a pause, a noun and a bare verb start a remark: "..., the backticks end up in the log".
_REMARK = rf"(?:(?:the|our|my) (?:\w+ ){{1,2}}(?:{VERB}s?|\w+ed) |\w+s (?:{VERB}|\w+ed) (?!and\b|or\b))"
_CONDITION = r"(?:if|when|whenever)\b[^,]{1,120}, "
_JOINT = re.compile(
    r"(?P<reason>,? (?:because|since(?! \d| the last| your last)|so that(?! is\b| (?:word|phrase|term))|so as to|in order to|or else"
    r"|as(?= (?:it|they|we|this|these) )) )"
    r"|(?P<so>,? (?:so|therefore|hence|which means) (?!far|on\b|much|many|long))"
    r"|(?P<stop>; )"
    r"|(?P<colon>: )"
    r"|(?P<pause> -{1,3} | ?[—–] (?!\d)|—|, (?!and |but |then ))"
    r"|(?P<and>,? (?:and then|and|(?<!othing )(?<!ything )but|then) )"
    r"|(?P<otherwise> (?:or|otherwise) (?=(?:the|it|our|we|they) (?:\w+ ){0,3}(?:will|can|does|is|breaks|fails|gets|crashes|rejects)\b))"
)


class Piece(NamedTuple):
    cased: str
    joint: str  # the words before it, such as ", and"; empty for the first of a sentence
    is_reason: bool


def split_sentences(masked: str, literals: Sequence[Quoted]) -> Iterator[str]:
    start = 0
    for end in _SENTENCE_END.finditer(masked):
        before = masked[start : end.start()]
        if end[0] == " " and not literals_in(before[-1:], literals)[0].text.endswith((".", "!", "?")):
            continue
        if end[0].startswith(".") and _ABBREVIATION.search(before[-12:]):
            continue
        if end[0].startswith("\n") and before.rstrip().endswith(":"):
            continue
        if sentence := masked[start : end.end()].strip():
            yield sentence
        start = end.end()
    if sentence := masked[start:].strip():
        yield sentence


def split_clauses(sentence: str) -> Iterator[Piece]:
    words = lower(sentence)
    start, joint, is_reason = 0, "", False
    for match in _JOINT.finditer(words):
        before, after = words[start : match.start()], words[match.end() : match.end() + 200]
        if before.count("(") > before.count(")") or not before or not _starts_clause(match, before, after):
            continue
        yield Piece(sentence[start : match.start()], joint, is_reason)
        start, joint = match.end(), match[0].strip()
        is_reason = _gives_reason(match, before, after) or (is_reason and not re.match(_ORDER, after))
    yield Piece(sentence[start:], joint, is_reason)


def _starts_clause(joint: re.Match[str], before: str, after: str) -> bool:
    if joint.lastgroup in ("reason", "so", "stop", "otherwise"):
        return True
    if joint.lastgroup == "colon":  # "Nobody reads essays: answer in one line", but not "Never do this: add links"
        return bool(
            re.match(_STATEMENT, before) and not re.match(_ORDER, before) and re.match(_ORDER, after)
        ) and not re.search(rf"\b(?:{MODAL}|following|these|this|of|are|is)$", before)
    if _is_only_a_lead(before):
        return False
    if re.match(_ORDER, after):
        # In "never apologise, use emojis or add links" the negation reaches every verb.
        is_series = (
            joint[0] == ", " and re.search(rf"\b(?:or|nor) {VERB}\b", after) and re.search(r"\b(?:not|never)\b", before)
        )
        return not is_series
    if (
        re.match(r"(?:no|never) ", after)
        and joint[0] == ", "
        and re.match(_STATEMENT, before)
        and not re.match(_ORDER, before)
    ):
        return not re.search(MODAL, before)
    if re.match(_CONDITION, after) or (joint[0].endswith("but ") and re.match(r"(?:can|may|feel free) ", after)):
        return True
    if joint.lastgroup == "and":
        after = after.removeprefix("that ") if re.search(r"\b(?:sure|ensure)\b", before) else after
        has_verb = re.search(rf"\b(?:{MODAL}|{VERB}|{FINITE})\b", before)
        is_own = joint[0].startswith(",") or re.match(rf"{_PRONOUN} |(?:the|your|each|every|no|all|for) ", after)
        return bool(has_verb and is_own and re.match(_STATEMENT, after))
    # In "commas, dashes and colons are banned" the list is the subject.
    is_subject = not re.search(rf"\b(?:{MODAL}|{VERB}|{FINITE}|no|only|max|zero|never)\b|\d", before)
    return bool(re.match(f"{_STATEMENT}|{_REMARK}", after)) and not (is_subject and re.search(r"\b(?:and|or)\b", after))


def _is_only_a_lead(before: str) -> bool:
    """Whether the words so far only set the scene: "in your reply", "if it is late", "please"."""
    lead = rf"(?:{OPENER}[,:]? )*(?:if|when|whenever|unless|for|in|at|on|under|as|before|after|once|while|to|with|during)\b[^,]*"
    return bool(re.fullmatch(rf"{lead}|(?:{OPENER}[,:]? ?)+", before)) and not re.search(r"\d", before[:14])


def _gives_reason(joint: re.Match[str], before: str, after: str) -> bool:
    # After an order, "so" gives its purpose. After a fact, it gives what follows from the fact.
    is_fact = re.match(f"{_STATEMENT}|{_REMARK}", before) and not re.match(rf"{_ORDER}|no |.*\b{MODAL}", before)
    if joint.lastgroup == "so" and is_fact and not re.search(r"\b(?:will|would)\b", after):
        return False
    if joint.lastgroup == "so":
        is_fragment = re.match(r"(?:no|zero|only|max|at|under|nothing|plain|\d+)\b", after) or after.endswith("only")
        is_to_you = re.match(r"(?:you|we) (?:can not|can only|must|need|have)", after)
        return not (
            re.match(_ORDER, after)
            or is_fragment
            or is_to_you
            or re.match(rf"{_NOUN_PHRASE}{MODAL}\b(?<!can not)", after)
        )
    if joint.lastgroup == "reason":
        return not ("so that" in joint[0] and re.search(r"\b(?:should|must)\b", after))
    return joint.lastgroup == "otherwise"
