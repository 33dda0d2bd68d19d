"""Cut a rule into sentences, and a sentence into clauses."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prompt2loop.checks.reading.prose import sentences_in
from prompt2loop.prompts.grammar.matching import any_of, closes, compiled, either, has, is_just, opens
from prompt2loop.prompts.grammar.spelling import LITERAL, Quoted, literals_in, lower
from prompt2loop.prompts.grammar.vocabulary import FINITE, MODAL, OPENER, VERB

# A verb that is followed by a list's "and" is a noun: "name, address and link".
_ORDER = rf"(?:{OPENER} )*" + either(
    rf"{VERB}(?= (?!(?:and|or|of|is|are)\b))", rf"do not|never (?:ever )?{VERB}|make sure|{MODAL}"
)
_NOUN_PHRASE = r"(?:(?!(?:and|or|but|that|which|who|if|when|unless|not|no|to)\b)[^ ,;:()]+ ){1,6}?"
_PRONOUN = any_of("it they we i you he she this that there these those nobody everyone everything anything")
_STATEMENT = rf"{_PRONOUN} (?!(?:and|or|one)\b)[a-z]+|{_NOUN_PHRASE}(?:{MODAL}|{FINITE})"
# After a pause, a noun and any verb start a remark: "..., the backticks end up in the log".
_REMARK = either(
    _STATEMENT, rf"(?:the|our|my) (?:\w+ ){{1,2}}(?:{VERB}s?|\w+ed)(?= )", rf"\w+s (?:{VERB}|\w+ed)(?= (?!and|or))"
)
_SCENE = any_of("if when whenever unless for in at on under as before after once while to with during provided upon")
_FAILS = r"(?:the|it|our|we|they) (?:\w+ ){0,3}(?:will|can|does|is|breaks|fails|gets?|crashes|rejects|loses?)\b"
_JOINT = either(
    r"(?P<reason>,? (?:because|since(?! \d| the last| your last)|so as to|in order to|or else"
    r"|so that(?! (?:is|word|phrase|term)\b)|as(?= (?:it|they|we|this|these) )) )",
    r"(?P<so>,? (?:so|therefore|hence|which means|which is why|(?<=, )meaning) (?!far|on\b|much|many|long))",
    r"(?P<semicolon>; )",
    r"(?P<colon>: )",
    rf"(?P<pause> -{{1,3}} | ?[—–] (?!\d)|—|, (?!and |but |then |or {_FAILS}))",
    r"(?P<and>,? (?:and then|and|(?<!othing )(?<!ything )but|then) )",
    rf"(?P<otherwise>,? or (?={_FAILS}))",
)


class Segment(NamedTuple):
    cased: str
    joint: str  # the words before it, such as ", and"; empty for the first of a sentence
    is_reason: bool


def split_sentences(masked: str, literals: Sequence[Quoted]) -> list[str]:
    """A quotation may hold its sentence's full stop."""

    def close(mark: re.Match[str]) -> str:
        return f"{mark[1]}\n" if literals_in(mark[1], literals)[0].text.endswith((".", "!", "?")) else mark[0]

    text = re.sub(rf"({LITERAL}) (?=[A-Z][a-z])", close, masked)
    text = re.sub(r"(?<=P\.S) (?=[A-Z][a-z]+ )", "\n", text)
    return [sentence.text for sentence in sentences_in(text)]


def split_clauses(sentence: str) -> Iterator[Segment]:
    words = lower(sentence)
    start, joined_by, is_reason = 0, "", False
    for joint in compiled(_JOINT).finditer(words):
        before, after = words[start : joint.start()], words[joint.end() :][:200]
        if before and before.count("(") <= before.count(")") and _starts_clause(joint, before, after):
            yield Segment(sentence[start : joint.start()], joined_by, is_reason)
            start, joined_by = joint.end(), joint[0].strip()
            is_reason = _gives_reason(joint, before, after) or (is_reason and not opens(_ORDER, after))
    yield Segment(sentence[start:], joined_by, is_reason)


def _starts_clause(joint: re.Match[str], before: str, after: str) -> bool:
    if joint.lastgroup in ("reason", "so", "semicolon", "otherwise"):
        return True
    if joint.lastgroup == "colon":  # "Nobody reads essays: answer in one line", but not "Never do this: add links"
        is_order = opens(f"{_ORDER}|no|zero|(?:{LITERAL} |(?:the|your|every|each) {_NOUN_PHRASE}){MODAL}", after)
        is_lead = closes("following|these|this|of|are|is|with|say|like|that", before)
        return is_order and not is_lead and (_is_fact(before) or (has(MODAL, after) and len(before.split()) > 1))
    is_scene = is_just(rf"(?:{OPENER}[,:]? )*{_SCENE}\b[^,]*|(?:{OPENER}[,:]? ?){{1,6}}", before)
    if is_scene or (closes("start|begin|open", before) and opens("end|finish|close", after)):
        return False
    if opens(_ORDER, after):  # in "never apologise, use emojis or add links" the negation reaches every verb
        return not (joint[0] == ", " and has(rf"(?:or|nor) {VERB}", after) and has("not|never", before))
    if opens(r"(?:if|when|whenever)\b[^,]{1,120},", after) or (opens("no|never", after) and _is_fact(before)):
        return True
    if joint[0].endswith("but ") and opens(f"can|may|feel free|{LITERAL} (?:{MODAL}|is|are)", after):
        return True
    has_verb = has(f"{MODAL}|{VERB}|{FINITE}", before)
    if joint.lastgroup == "and":
        has_own_subject = joint[0].startswith(",") or opens(f"{_PRONOUN}|the|your|each|every|no|all|for", after)
        return has_verb and has_own_subject and opens(_STATEMENT, after)
    # In "commas, dashes and colons are banned" the list is the subject.
    return opens(_REMARK, after) and (
        has_verb or has(r"no|only|max|zero|never|\d+", before) or not has("and|or", after)
    )


def _is_fact(words: str) -> bool:
    return opens(_REMARK, words) and not opens(f"{_ORDER}|no", words) and not has(MODAL, words)


def _gives_reason(joint: re.Match[str], before: str, after: str) -> bool:
    if joint.lastgroup != "so":
        return joint.lastgroup in ("reason", "otherwise") and not ("so that" in joint[0] and has("should|must", after))
    # After an order, "so" gives its purpose. After a fact, it gives what follows from the fact.
    another_order = either(
        _ORDER,
        r"no|zero|only|max|at|under|nothing|plain|\d+|.* only$|(?:you|we) (?:can not|can only|must|need|have)",
        rf"{_NOUN_PHRASE}{MODAL}(?<!can not)",
    )
    return not opens(another_order, after) and not (_is_fact(before) and not has("will|would", after))
