"""Whether a clause asks for a thing or forbids it."""

import re
from collections.abc import Sequence

from prompt2loop.prompts.grammar.matching import any_of, closes, compiled, either, find, find_all, has, opens
from prompt2loop.prompts.grammar.quantities import Quantity

_DENIES = any_of("""
    not never no nor neither none nothing zero nobody instead_of rather_than
    forbid(?:den|s)? prohibit(?:ed|s)? ban(?:ned|s)? disallow(?:ed|s)? blacklist(?:ed)? blocklist(?:ed)? off[-_]limits
""")
# These forbid on their own, and cancel a denial before them: "never omit the footer" asks for the footer.
_REMOVES = either(
    any_of("""
        without avoid(?:s|ing)? refrain(?:ing)? omit(?:s|ting)? skip(?:s|ping)? drop(?:s|ping)? exclud(?:e|es|ing)
        forget remov(?:e|es|ing) strip(?:s|ping)? redact(?:s|ing)? quit ditch leav(?:e|ing)_(?:out|off) cut_out keep_out
        free_(?:of|from) devoid_of steer_clear stay_away get_rid fail_to neglect_to lacks? lacking
        eliminate suppress abstain mask scrub resist
    """),
    r"stop(?! (?:at|after|when|once|with))|(?:lose|cut)(?= the)|^lose",
    r"(?:leave|keep|cut|take)(?= [^,;:]{1,50}? (?:out|off)\b(?! of \d))",
)
_NEGATION = rf"(?<![-_])(?:{_DENIES}|(?P<removes>{_REMOVES}))(?![-_])"
_IDIOM = either(
    r"no (?:matter|exceptions?|excuses?|less|fewer)|no more,? (?:and )?no (?:less|fewer)|no(?=,)",
    r"not (?:only|just)|without (?:exception|fail)|nothing (?:but|except|other than|else)|zero padd\w+|stop words?",
)
# A negation reaches no further than these.
_TURN = (
    r"\bbut\b|, (?:with|using) |\band (?:in|with|at|under|keep|use|make)\b"
    r"|(?:[,:(—–]| -) ?(?:just|only|always|instead|rather)\b|: (?:it|they|every \w+|each \w+) (?:is|must|should)\b"
)

_IS = r"(?:is|are|be|remains?) (?:(?:\w+ly|all|both|also|always|hereby|just) )*"
_RULED_OUT = any_of("""
    banned forbidden prohibited disallowed off[-_]limits off-brand unacceptable out$ a_no-?(?:no|go) unwelcome
    (?:to_be_)?avoided omitted excluded removed left_out stripped redacted too_(?:long|short|many|much|few)
""")
_APPEAR = either(
    any_of("appear occur show come_up feature turn_up belong reach end_up go_in"),
    "be "
    + any_of("used included mentioned named present shown said written added given shared output in sent the_first"),
)
# What is said of a thing, after it, to forbid it. What is said to come of it ("links crash the app") is only a fact.
_VERDICT = either(
    _IS + _RULED_OUT,
    rf"{_IS}(?:not|never) " + any_of("to_be ever allowed permitted ok okay acceptable welcome wanted appropriate used"),
    rf"(?:must|should|shall|may|can|do|does) (?:not|never) (?:ever )?{_APPEAR}",
    r"never (?:appears?|occurs?|belongs?)|(?:has|have) no place|not (?:allowed|permitted)|(?:stays?|be kept) out",
    r"(?<=: )(?:banned|forbidden|no$|never$|none$)",
)


def forbids(words: str, position: int, quantities: Sequence[Quantity]) -> bool:
    """Whether the thing that the clause names at `position` is ruled out."""
    negations = [
        negation
        for negation in find_all(_NEGATION, words)
        if negation.start() < position and _reaches(words, negation, position, quantities)
    ]
    if not negations:
        return _is_condemned(words, position)
    if negations[0][0] == "without" and closes(f"{_VERDICT}|invalid|incomplete", words[: negations[0].start()]):
        return False  # "replies are invalid without the footer" asks for the footer
    denied, last = False, 0
    for negation in negations:
        is_one_phrase = not re.search("[,;:]| (?:and|or) ", words[last : negation.start()])
        cancels = negation["removes"] or closes("(?:that|which) (?:do|does|is|are|has)", words[: negation.start()])
        denied, last = not (denied and cancels and is_one_phrase), negation.start()
    return denied


def _reaches(words: str, negation: re.Match[str], position: int, quantities: Sequence[Quantity]) -> bool:
    is_bound = any(each.start <= negation.start() < each.end for each in quantities) and negation[0] != "zero"
    if is_bound or opens(_IDIOM, words[negation.start() :]) or words.endswith("or not", 0, negation.end()):
        return False
    between = words[negation.end() : position]
    if "," in between and opens(r"(?:if|when|whenever|unless)\b[^,]*$", words[: negation.start()]):
        return False
    if negation[0] in ("instead of", "rather than") and re.search(r"[:;]|, (?:which|\w+ \w+ \w+)", between):
        return False
    # In "no fluff, under 50 words" the count stands on its own.
    is_apart = re.search(r"[,:(]| and ", re.sub(r"^,[^,]*,", "", between)) and not between.endswith(" or ")
    if is_apart and any(each.start == position for each in quantities):
        return False
    return between.count(")") <= between.count("(") and not compiled(_TURN).search(between)


def _is_condemned(words: str, position: int) -> bool:
    """Whether the clause forbids by what it says of the thing: "emojis are banned"."""
    if opens(r"[\w-]+-free", words[position:]) or has(_VERDICT, words[:position].rpartition(": ")[0]):
        return True
    if (verdict := find(_VERDICT, words, position)) is None:
        return False
    between = words[position : verdict.start()]
    # "The footer must not be omitted" asks for the footer.
    return "(" not in between.rpartition(")")[2] and not closes("(?:not|never)(?: ever)?", between)
