"""Whether a clause asks for a thing or forbids it."""

import re
from collections.abc import Sequence

from prompt2loop.compiler.grammar.quantities import Quantity
from prompt2loop.compiler.grammar.vocabulary import any_of

_DENIES = any_of("""
    not never no nor neither none nothing zero nobody under_no_circumstances at_no_(?:point|time) instead_of rather_than
    forbid(?:den|s)? prohibit(?:ed|s)? ban(?:ned|s)? disallow(?:ed|s)? blacklist(?:ed)? blocklist(?:ed)? off[-_]limits
    sick_of tired_of hates? enough_with
""")
# These forbid on their own, and cancel a denial before them: "never omit the footer" asks for the footer.
_REMOVES = any_of("""
    without avoid(?:s|ing)? refrain(?:ing)? omit(?:s|ting)? skip(?:s|ping)? drop(?:s|ping)? exclud(?:e|es|ing) forget
    remov(?:e|es|ing) strip(?:s|ping)? redact(?:s|ing)? stop(?!_(?:at|after|when|once|with)) quit ditch lose(?=_the)
    leav(?:e|ing)_(?:out|off) cut(?:_out|(?=_the)) keep_out free_(?:of|from) devoid_of steer_clear stay_away get_rid
    fail_to neglect_to lacks? lacking lay_off scrub eliminate suppress resist abstain spare_(?:me|us) mask
    (?:leave|keep|cut|take)(?=_[^,;:]{1,50}?_(?:out|off)\\b(?!_of_[0-9]))
""")
_NEGATION = re.compile(rf"(?<![\w-])(?:(?P<denies>{_DENIES})|(?P<removes>{_REMOVES}))(?![\w-])")
_IDIOM = re.compile(
    r"no matter|no exceptions?|no excuses?|not only|not just|no more,? (?:and )?no (?:less|fewer)|no (?:less|fewer)\b"
    r"|without (?:exception|fail)|nothing (?:but|except|other than|else)|no,|not(?<=or not)|zero[- ]padd|stop words?"
)
_TURN = re.compile(
    r"\bbut\b|\band (?:in|with|at|under|keep|use|make)\b|[,:(—–] ?(?:just|only|always|instead|rather)\b| - (?:just|only)\b"
)
_ADVERB = r"(?:(?:strictly|absolutely|all|completely|totally|both|also|always|hereby|just|simply|really) )*"
_VERDICT = re.compile(
    rf"(?:\b(?:is|are|be|remains?)|:) {_ADVERB}(?:banned|forbidden|prohibited|disallowed|off[- ]limits|unacceptable|out$"
    r"|out of (?:the question|bounds)|a no-?no|a no-?go|verboten|taboo|unwelcome|avoided|omitted|excluded|removed"
    r"|left out|stripped|redacted|masked|dropped|rejected|absent|unsupported|too (?:long|short|many|much|few)"
    r"|on the (?:ban(?:ned)?|block|black) ?list|to be avoided|(?:no|never|none)$)"
    rf"|\b(?:is|are) {_ADVERB}(?:not|never) (?:to be|ever|allowed|permitted|ok|okay|acceptable|welcome|wanted|supported"
    r"|tolerated|used|an option|appropriate)"
    r"|\b(?:must|should|shall|may|can|will|do|does) (?:not|never) (?:ever )?(?:appear|occur|show|be (?:used|included"
    r"|mentioned|present|shown|said|written|added|given|shared|output|printed|in|found|there)|come up|feature|turn up"
    r"|belong|reach|render|make it|end up|work|go in|get)"
    r"|\bnever (?:appears?|occurs?|shows? up|belongs?)|\b(?:has|have) no place|\b(?:has|have|needs?) to go$"
    r"|\bnot (?:allowed|permitted)|\b(?:stays?|be kept) out\b"
)
_HARM = re.compile(
    r"\b(?:breaks?|crash(?:es)?|chokes?|confuses?|corrupts?|trips? up|mess(?:es)? up|garbles?|wrecks?) (?:the|our|my)\b"
    r"|\b(?:gets?|will be|will get|is|are) (?:\w+ly )?(?:cut|truncated|chopped|clipped|rejected|dropped|discarded|blocked"
    r"|flagged|bounced|mangled|garbled|ignored|skipped|split|thrown (?:away|out))"
    r"|\b(?:feels?|sounds?|looks?|reads? as|comes? across as|seems?|is|are) (?:\w+ )?(?:rude|dismissive|curt|lazy|abrupt|useless"
    r"|unprofessional|spammy|childish|awful|bad|terrible|a waste|a failure|an error)\b|\b(?:is|are) not (?:enough|worth)\b"
    r"|\b(?:will|does|do) not (?:fit|get read)\b|\boverflows?\b"
)


def forbids(words: str, position: int, quantities: Sequence[Quantity]) -> bool:
    """Whether the thing that the clause names at `position` is ruled out."""
    denied, denied_at = False, -1
    for match in _NEGATION.finditer(words):
        if match.start() >= position:
            break
        if _is_inert(words, match, position, quantities):
            continue
        cancels = match["removes"] and denied and not re.search("[,;:]| (?:and|or) ", words[denied_at : match.start()])
        denied, denied_at = not cancels, match.start()
    if denied_at >= 0:
        return denied
    if re.compile(r"[\w-]+-free\b").match(words, position):
        return True
    if _VERDICT.search(words[: max(words.rfind(": ", 0, position), 0)]):  # "these words are banned: ..."
        return True
    verdict = _VERDICT.search(words, position) or _HARM.search(words, position)
    if re.search(r"\b(?:at|after) $", words[:position]):  # "is cut off after 50 words" names the limit itself
        return False
    if not verdict or "(" in words[position : verdict.start()].rpartition(")")[2]:
        return False
    # "The footer must not be omitted" asks for the footer.
    is_double = re.search(r"\b(?:not|never) (?:ever )?$", words[position : verdict.start()])
    return not is_double


def _is_inert(words: str, negation: re.Match[str], position: int, quantities: Sequence[Quantity]) -> bool:
    """Whether a negative word is part of an idiom or a bound, or its reach ends before `position`."""
    if _IDIOM.match(words, negation.start()):
        return True
    if negation[0] != "zero" and any(
        each.start <= negation.start() < each.end and each.start + len(negation[0]) >= negation.end()
        for each in quantities
    ):
        return True
    if negation[0] != "without" and re.search(
        r"\bwho\b(?: \w+){0,5} $", words[: negation.start()]
    ):  # "a story about a man who never..."
        return True
    between = words[negation.end() : position]
    if negation[0] in ("instead of", "rather than") and re.search(r"[:;]|, (?:which|\w+ \w+ \w+)", between):
        return True
    # In "no fluff, under 50 words" the count stands on its own.
    is_count = any(each.start == position for each in quantities)
    if is_count and re.search(r"[,:(]| and ", re.sub(r"^,[^,]*,", "", between)) and not between.endswith(" or "):
        return True
    return between.count(")") > between.count("(") or bool(_TURN.search(between))
