"""What a rule asks for, without its shouting and its excuse, and whether it states, obliges, orders or bans.

The same words mean different kinds in each phrasing.
"""

import re
from enum import Flag, auto

from prompt2loop.prompts.mood import is_directive, is_imperative
from prompt2loop.prompts.sentences import mask_enclosed

_LONGEST = 600  # what a rule asks is plain by then, and patterns cost more on longer text
_SHOUT = re.compile(
    r"(?:[^\w`\"'“{\[<(.$#/@-]{0,6}"
    r"(?:(?:very |extremely |most )?important(?:ly)?|critical|crucial|urgent|warning|caution|note|n\.?b|again"
    r"|once again|remember|reminder|attention|finally|also|rule \d{1,3}|i repeat|重要|注意)"
    r"\W{0,2}[:,!：—-]\W{0,3}?\s*){1,3}",
    re.IGNORECASE,
)
_EXCUSE = re.compile(
    r",? (?:because|since|so that|as (?:it|this|they|we|our))\b|, (?:so|as|otherwise|or else)\b|，因为"
    r"|(?:[,;]| [—–-]|—) ?(?:it|they|this|that|we|nobody|users|customers|\w+ ones|(?:the|our|an?) [\w-]+(?: [\w-]+)?)"
    r"(?:['’](?:s|re|ll)| (?:\w+s|\w+ed|are|will|can|cannot|can't|won't|went|took|broke|hate|find|look|need|do|don't))"
    r"\b",
    re.IGNORECASE,
)


class Phrasing(Flag):
    FACT = auto()  # "The ledger is rebuilt at night."
    PHRASE = auto()  # "Short, plain sentences"
    DUTY = auto()  # "Totals must be positive."
    ORDER = auto()  # "Round the total."
    BAN = auto()  # "Never round."


_LABEL = re.compile(r"\W{0,2}([^:：.,`_]{1,45})(?::\W{0,2}\s|：)(?=\S)")
_NAMES_A_MANNER = re.compile(r"(?i)tone|style|voice|format")
_CASE = re.compile(
    r"(?i)(?:(?:if|when|whenever|before|after|once|for|in|while|unless|to|at|by|as|given|from|based|however|otherwise"
    r"|instead)\b[^,]{0,200}|\w+ly|second|third|fourth|fifth), (?:then |just )?"
)
_BANS = re.compile(
    r"(?i)(?:never|do not|don't|no|avoid|stop)\b|不|避免|.*(?:\b(?:must|should)(?: not| never|n't)|不要|禁止|不得)"
)
_ORDERS_IN_CHINESE = re.compile("请|确保|保持|使用|始终|尽量|务必")
_TELLS = re.compile(r"(?i)(?:assume|note that|remember that|keep in mind that|be aware)\b|`[^`]+`(?::| [-–—] )")
_REQUIRES = re.compile(r"(?i)\b(?:required|needs|forbidden|prohibited|mandatory)\b|^(?:you )?only |应|请|需要")
_STATES = re.compile(
    r"(?i)(?:the|an?|this|that|these|those|it|there|we|our|you|your|they|i|each|every|all|some|most)\b|[`\[\"{]"
    r"|(?:(?!(?:that|which|if|when|where|what|how|why|whether|you|it|they|so|unless|as)\b)\S+ ){1,6}"
    r"(?:is|are|has|have|was|will|would|can|cannot|could|may|means)\b"
    r"|\S+(?<!ate|ize|ise|ify) \w+[^s\W]s (?!(?:and|or|for|in|with|to|into|\w+ly)\b)\S"
)
_NO_VERB = re.compile(
    r"(?i)[\W\d]|(?:any|one|if|for|in|on|wh\w+|how|\w*[^s\W]s|\w{3,}(?:ing|ed|ion|ity|al|ment))\b|\S+$|\w*[^a-z\s]"
    r"|\w{3,}(?:ive|ary|ic|ous|able|ful|ness|nce)\b|\S+ (?:of|for|via|or|\w+ing for)\b"
    r"|(?-i:[A-Z][a-z]*[A-Z]+[a-z]|\w+ [A-Z]\w+ [A-Z])"
)


def read_phrasing(text: str) -> tuple[Phrasing, str]:
    """The phrasing of the main clause, and the text without a label such as "Security:"."""
    label = _LABEL.match(text)
    if not label or is_directive(label[1]):
        return _phrasing(text), text
    text = text[label.end() :]
    phrasing = _phrasing(text)
    defines = phrasing is Phrasing.PHRASE and not _NAMES_A_MANNER.search(label[1])
    return Phrasing.FACT if defines else phrasing, text


def _phrasing(text: str) -> Phrasing:
    case = _CASE.match(mask_enclosed(text))
    main = text[case.end() :] if case else text
    if _TELLS.match(main):
        return Phrasing.DUTY if is_directive(main[6:]) else Phrasing.FACT
    if _BANS.match(main):
        return Phrasing.BAN
    if is_imperative(main) or _ORDERS_IN_CHINESE.match(main) or (case and is_imperative(main.partition(", ")[2])):
        return Phrasing.ORDER
    if is_directive(main) or _REQUIRES.search(main):
        return Phrasing.DUTY
    return Phrasing.FACT if _STATES.match(main) else Phrasing.PHRASE if _NO_VERB.match(main) else Phrasing.ORDER


def gist(statement: str) -> str:
    text = " ".join(statement[:_LONGEST].replace("’", "'").split())
    if (shout := _SHOUT.match(text)) and text[shout.end() :].strip():
        text = text[shout.end() :].lstrip()
    for excuse in _EXCUSE.finditer(mask_enclosed(text)):
        before, after = text[: excuse.start()], text[excuse.end() :]
        conditional = re.match(r"(?i)(?:if|when|once|after|before|for|in)\b", before) and "," not in before
        if len(before.split()) > 1 and not conditional and (is_directive(before) or not is_directive(after)):
            orders_more = re.search(r"\b(?:must|should|always)\b", after)
            return text if orders_more else before
    return text
