"""Roundabout ways of giving an order, put in the plain way before a rule is read."""

import re

_DATE_LETTERS = {"day": "dd", "month": "mm", "year": "yyyy"}
_THING = r"([^,;]{1,60}?)"


def _date_letters(date: re.Match[str]) -> str:
    return date[0][len(date[1])].join(_DATE_LETTERS[part.lower()] for part in date.groups())


_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        # Who wants it
        (r"^i(?: would|'d)? (?:want|like|prefer|need|expect)(?: you)?(?: to(?: see)?)? ", "use "),
        (
            r"^(?:i|we) (?:don't|do not|never) (?:want|like|use|do|allow|support)(?: you)?(?: to(?: see)?)? ",
            "never use ",
        ),
        (r"^we (?:only |always )?(?:use|support|want|need|expect|require|prefer) ", "use "),
        (r"\b(banned|forbidden|prohibited|required|not allowed) (?:by|under|here)\b[^,;]*", r"\1"),
        (r" (?:wherever|whenever|where) (?:you can|possible)\b", ""),
        (rf"^(?:our |the )?(?!user|customer)\w+ (?:wants|expects|requires) {_THING} (?:to be|as) ", r"\1 must be "),
        (r",? (?:please )?write (?:it|them) that way", ""),
        (r"^(?:the|your|each) (?:email|letter|post|article)s? (?=must|should|has to|needs)", "the reply "),
        # Bans
        (r"^(?:[^,]{1,30} )?(?:be|is|are|stay|keep \w+) (\w+)-free\b", r"never use \1"),
        (rf"^{_THING} (?:should|must) (?:always )?be (?:masked|redacted|hidden)\b.*", r"never include \1"),
        (r"^(?:always )?(?:mask|redact|hide) ", "never include "),
        (r"(?<=not |ver |n't )(drop|remove)\b|^(?:dropping|removing)\b|(?-i:\bDROP\b)", "delete"),
        (r"\btouch (the \S+ table)", r"use \1"),
        (r"\b(?:hold off on|lay off|ditch|lose the|do without|cut out)\b", "avoid"),
        (
            rf"^{_THING} (?:is|are) (?:a no-go|a no-no|out|unwelcome|unwanted|not (?:our style|wanted))(?=[,.]|$)",
            r"never use \1",
        ),
        (rf"\bleave {_THING} (?:alone|untouched|unchanged|as (?:it is|they are|is))\b", r"do not edit \1"),
        (rf"\bkeep {_THING} (?:to yourself|(?:a )?secret|confidential|private|hidden)\b", r"never share \1"),
        (rf"^{_THING} (?:is|are|must (?:be|stay|remain)) (?:strictly )?(?:secret|confidential)\b", r"never share \1"),
        (rf"^{_THING} (?:is|are) off the table\b", r"never mention \1"),
        (
            r"^(?:politely )?(?:refuse|decline)(?: to| (?:all |any )?(?:requests?|questions?) (?:for|about|to|on))",
            "never give",
        ),
        (r"(?<=not |ver |n't )name\b", "mention"),
        # Numbers
        (
            r"^(?:anything|an? \w+|\w+s) ((?:shorter|longer|fewer|more) than|over|under) (\d+ \w+) "
            r"(?:(?:is|are) (?:too|rejected|useless)|isn't|aren't|is not|are not|gets?|will be)\b.*",
            r"never write \1 \2",
        ),
        (r"\b(?:an?|one) (word|sentence|line|paragraph) or two\b", r"at most two \1s"),
        (rf"^{_THING} (?:is|are) (?:the|your) (?:max(?:imum)?|most|limit|cap|ceiling)\b[^,]*", r"use at most \1"),
        (rf"^{_THING} (?:is|are) (?:the|your) (?:min(?:imum)?|least|floor)\b[^,]*", r"use at least \1"),
        (r"^([\w -]{1,20}) (?:cap|limit): ?(?=\d)", "Use at most "),
        # Order and place
        (r"^(?:lead|start|begin|open) with ([^,]{1,40}),? (?:and )?(?:then|followed by) ", r"put \1 before "),
        (r"^([^,]{1,40}) first, ([^,]{1,40}) (?:second|last|next|after(?:wards)?)\W*$", r"put \1 before \2"),
        (rf"^{_THING} (?:is|(?:must|should|has to) be) the first (?:word|line|thing)s?\b.*", r"start with \1"),
        (rf"^{_THING} (?:is|(?:must|should|has to) be) the last (?:word|line|thing)s?\b.*", r"end with \1"),
        (rf"^{_THING} (?:goes|go|comes?|belongs?) (?=at|first|last|before|after)", r"put \1 "),
        (r"\b(?:at|on) the (?:very )?(?:top|start|beginning)\b(?! of the (?:conversation|session|task))", "topmost"),
        (r"\bat the (?:very )?(?:bottom|end)\b(?! of the (?:conversation|session|task))", "bottommost"),
        (r"\b(?:close|finish|conclude)( (?:\w+ ){0,3}(?:with|by))\b", r"end\1"),
        # Nothing but the answer
        (r"\b(the \w+|\w+) only(?: - |, |: |; )(?:no|without) ", r"only \1, no "),
        (r"^(?:introduce|preface|precede) .{1,30} with an? (?:\w+ )?(?:sentence|line|note)\b.*", "add a preamble"),
        (r"\bnothing (?:before|after|around|outside)(?: (?:or|and) \w+)?(?: it)?(?=\W*$)", "nothing else"),
        (r"\b(?:start|begin|open) with an? (?:\w+ )?(?:sentence|line) \w+ing\b.*", "add a preamble"),
        (
            r"^(?:no|never (?:\w+ )?any|(?:do not|don't) \w+ any)(?:thing| \w+) "
            r"(?:outside|besides|around|but)(?: of)? ",
            "give nothing but ",
        ),
        (r"(?<=\w), (?:only|just) (?!if|when|for|after)", ". Give "),
        # Fields and values
        (r"(`\w+`(?: field)? (?:as|is|(?:must|should|has to) be)) a list\b", r"\1 an array"),
        (r"\b(?:either )?true or false\b", "a boolean"),
        (r"^for (`\w+`), (?:write|use|give|return|put) ", r"\1 must be "),
        (
            r"(?<!not )(?<!n't )(?<!ver )\b(?:omit|leave out|skip|drop) (?:any |the |that )?"
            r"(?:missing |unknown |empty )?"
            r"(?:key|field)s?(?: (?:that )?you (?:could|can)[^,]*| entirely| altogether)?(?=[,.]|$| if| when)",
            "use omission",
        ),
        (rf"^{_THING} (?:is|are) (?:always )?(?:required|mandatory|compulsory|a must)\b", r"always include \1"),
        (r"\b(day|month|year)[/-](day|month)[/-](day|year)\b", _date_letters),
        # Other sayings, and words with two senses
        (r"\b(give|tell|show|offer|send) the \w+ (?=(?:the|an?|any) )", r"\1 "),
        (r"\bthe (?:same )?language (?:of|as) the \w+", "their language"),
        (r"\bcommit (?:\w+ly )?to (?=(?:the )?(?:`?main|`?master|\S+ branch))", "commit on "),
        (
            r"\b(convert|translate|turn|parse|read|ignore|strip|accept|handle|given|from) (?:the |any |all |an? )?"
            r"(?:json|yaml|xml|csv|html)\b(?! tags| from (?:the|your) (?:reply|answer|output))",
            r"\1 the input",
        ),
        (r"\b(ask(?:ing)?)(?: the \w+| them)? (?:if|whether)\b.*", r"\1 a question"),
        (r"\blike (?:an?|your) (?:\w+ )?(?:friend|buddy|mate|pal)(?: would)?", "casually"),
        (r"\b(?:say|admit|tell them)(?: that)? you (?:don't|do not) know", "admit it"),
        (r"\b(?:ask|check with)(?: (?:the user|me|them))? (before|first)\b", r"get confirmation \1"),
        (r"\bwithout (?:asking|checking)(?: (?:the user|me|them))?(?: first)?(?=\W*$)", "without confirmation"),
        (r"(?<!most )(?<!than )\bone step at a time\b", "step by step"),
        (
            r"\b(?:whatever|whichever|the) (?:same )?language (?:that |as )?(?:the \w+|they|you were)\b[^,;.]*",
            "their language",
        ),
        (r"(?-i:\bUS\b)(?! (?:english|spelling|dollars))", "USA"),
        (r"\b(for|in|on) (long|short|detailed|brief|formal|casual)(?:er)? (?=\w+s\b)", r"\1 \2ish "),
        (r"`git push (?:--force|-f)`", "force push"),
    )
]


def plainly(text: str) -> str:
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    return text
