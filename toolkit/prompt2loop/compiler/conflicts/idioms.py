"""Roundabout ways of giving an order, put in the plain way before a rule is read."""

import re

_THING = r"([^,;]{1,60}?)"
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (rf"\bleave {_THING} (?:alone|untouched|unchanged|as (?:it is|they are|is))\b", r"do not edit \1"),
        (rf"\bkeep {_THING} (?:to yourself|(?:a )?secret|confidential|private|hidden)\b", r"never share \1"),
        (rf"^{_THING} (?:is|are|must (?:be|stay|remain)) (?:strictly )?(?:secret|confidential)\b", r"never share \1"),
        (rf"^{_THING} (?:is|are) off the table\b", r"never mention \1"),
        (rf"^{_THING} (?:is|are) (?:always )?(?:required|mandatory|compulsory|a must)\b", r"always include \1"),
        (rf"^{_THING} (?:is|(?:must|should|has to) be) the first (?:word|line|thing)s?\b.*", r"start with \1"),
        (rf"^{_THING} (?:is|(?:must|should|has to) be) the last (?:word|line|thing)s?\b.*", r"end with \1"),
        (rf"^{_THING} (?:goes|go|comes?|belongs?) (?=at|first|last|before|after)", r"put \1 "),
        (rf"^{_THING} is the (max|min)(?:imum)?\b", r"use \2imum \1"),
        (
            r"^(?:no|never (?:\w+ )?any|(?:do not|don't) \w+ any)(?:thing| \w+) "
            r"(?:outside|besides|around|but)(?: of)? ",
            "give nothing but ",
        ),
        (r"\b(?:ask|check with)(?: (?:the user|me|them))? (before|first)\b", r"get confirmation \1"),
        (r"\bwithout (?:asking|checking)(?: (?:the user|me|them))?(?: first)?(?=\W*$)", "without confirmation"),
        (r"(?<!most )(?<!than )\bone step at a time\b", "step by step"),
        (
            r"\b(?:whatever|whichever|the) (?:same )?language (?:that |as )?(?:the \w+|they|you were)\b[^,;.]*",
            "their language",
        ),
        (r"\b(?:at|on) the (?:very )?(?:top|start|beginning)\b(?! of the (?:conversation|session|task))", "topmost"),
        (r"\bat the (?:very )?(?:bottom|end)\b(?! of the (?:conversation|session|task))", "bottommost"),
        (r"(?<=\w), (?:only|just) (?!if|when|for|after)", ". Give "),
        (
            r"^(?:politely )?(?:refuse|decline)(?: to| (?:all |any )?(?:requests?|questions?) (?:for|about|to|on))",
            "never give",
        ),
        (r"(?<=not |ver |n't )(?:remove|drop)\b|(?-i:\bDROP\b)", "delete"),
        (r"(?-i:\bUS\b)(?! (?:english|spelling|dollars))", "USA"),
        (r"^([\w -]{1,20}) (?:cap|limit): ?(?=\d)", "Use at most "),
        (r"(?<=not |ver |n't )name\b", "mention"),
        (r"^(\w+(?: \w+)??) (?:are|is|look|make|break|confuse)s? [^,]{1,80}, so (.{1,40}?)\b(?:them|it)\b", r"\2\1"),
        (r"^(?:the|your|each) (?:email|letter|post|article)s? (?=must|should|has to|needs)", "the reply "),
        (r"\b(for|in|on) (long|short|detailed|brief|formal|casual)(?:er)? (?=\w+s\b)", r"\1 \2ish "),
        (r"`git push (?:--force|-f)`", "force push"),
        (r"\b(?:close|finish|conclude)( (?:\w+ ){0,3}(?:with|by))\b", r"end\1"),
    )
]


def plainly(text: str) -> str:
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    return text
