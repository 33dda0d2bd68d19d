"""What a rule asks for, without the shouting before it and the excuse after it."""

import re

from prompt2loop.prompts.mood import is_directive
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
