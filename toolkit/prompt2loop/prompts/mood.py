"""Whether a stretch of text gives an order. Splitting and classifying both turn on it."""

import re

# Verbs that open instructions. Those that open a statement as nouns just as often ("Order", "Test", "State") count
# only before a word that no noun could take.
_VERBS = """
    accept acknowledge act adapt add address adhere adjust adopt aim allow analyse analyze answer apologise apologize
    append apply argue ask assess assign assume attach avoid be begin blame bold break bring build calculate capitalise
    capitalize catch choose cite clarify classify collect combine compare compose compute conclude confirm consider
    consult contain continue convert copy cover create deceive decide decline define delete deny derive describe detect
    determine disclose discuss do double-check drop edit eliminate embed emit emphasise emphasize employ enable enclose
    encourage end enforce ensure escalate evaluate examine exceed exclude execute expand explain expose express extract
    favor favour fetch fill find finish fix focus follow gather generate get give go greet guess handle help highlight
    identify ignore implement improve include indent indicate infer inform insert inspect install introduce invent
    invoke justify keep lead leave let leverage lie limit look maintain make maximise maximize mention minimise minimize
    mirror mislead modify move normalise normalize obtain offer omit optimise optimize organise organize output parse
    pay perform pick prefer prefix prepare prepend present preserve pretend prevent print prioritise prioritize proceed
    produce promise proofread propose provide put raise read recommend redact reduce refactor refer refrain refuse
    reject rely remain remember remind remove rename repeat rephrase replace reply require resolve respect respond
    restate restrict retain return reuse reveal rewrite run save say see select send separate set share show simplify
    skip sort sound speak specify speculate spell split start stay stick stop strip strive submit suggest summarise
    summarize surround swear take talk teach tell thank think translate treat trim try understand use utilise utilize
    validate verify wait warn wrap write
"""
_NOUNS_TOO = """
    attempt call cancel cap change check close comment commit count design display document flag force format group
    import label link list log mark match merge name note number open order place plan point push query quote rank rate
    reason record reference refund report request review round score search sign state store structure support tag test
    track transfer update work
"""
VERBS = frozenset(_VERBS.split())
VERBS_OR_NOUNS = frozenset(_NOUNS_TOO.split())

_AFTER_A_VERB = re.compile(
    r"(?:the|a|an|all|any|each|every|your|it|them|this|that|these|those|only|off|out|up|with|for|to|in|as|on|at"
    r"|whether|what|how|if|exactly|no|one|two|three|five|\d+|\w+ly)$"
)
_AFTER_A_NOUN = frozenset({"is", "are", "was", "has", "of", "must", "should", "will", "can", "may", "cannot"})
_ADVERBS = frozenset({"please", "also", "just", "then", "first", "next", "now", "and", "but", "so", "again"})
_ORDERS = frozenset({"never", "always", "don't", "dont", "no", "must"})
_WORD = re.compile(r"[\w'-]+:?")
_MODAL = re.compile(
    r"\b(?:must(?:n't)?|should(?:n't)?|shall|ha(?:ve|s) to|needs? to|may not|are (?:not )?to|not allowed)\b"
    r"|必须|不要|不得|禁止|务必|应该|请勿|切勿|严禁|不能",
    re.IGNORECASE,
)


def is_imperative(text: str) -> bool:
    """Whether the text opens as a command: "Keep it short", "Never guess", "Please also cite"."""
    words = _WORD.findall(text[:120].lower().replace("’", "'").replace("_", " " if text.startswith("_") else "_"))
    while words and words[0] not in VERBS and (words[0] in _ADVERBS or words[0].endswith("ly")):
        words.pop(0)
    if not words:
        return False
    first, second = words[0], words[1] if len(words) > 1 else ""
    if first in _ORDERS:
        return True
    if first in VERBS_OR_NOUNS:
        return bool(_AFTER_A_VERB.match(second))
    return first in VERBS and (first == "do" or second not in _AFTER_A_NOUN)


def is_directive(text: str) -> bool:
    """Whether the text is a command, or says what must be."""
    return is_imperative(text) or bool(_MODAL.search(text))


def opens_with_verb(text: str) -> bool:
    first, _, rest = text.lower().partition(" ")
    return first.rstrip(".,") in VERBS or (first in VERBS_OR_NOUNS and bool(rest))
