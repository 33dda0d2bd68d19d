"""Roundabout ways of giving an order, put in the plain way before a rule is read."""

import re
from functools import lru_cache

_DATE_LETTERS = {"day": "dd", "month": "mm", "year": "yyyy"}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_FOR = r"(?: (?!for )\w+)?((?: for [^,]*)?)[^,]*"
_THING = r"([^,;]{1,60}?)"


def _date_letters(date: re.Match[str]) -> str:
    return date[0][len(date[1])].join(_DATE_LETTERS[part.lower()] for part in date.groups())


def _date_in_words(date: re.Match[str]) -> str:
    """A date is a sample of a format only in a rule about dates: "the sale ends on 3 May 2025" sets none."""
    if not re.search(r"(?i)\bdates?\b.*(?:\b(?:like|as|example|format)|e\.g|\()", date.string[: date.start()]):
        return date[0]
    return "day then month name" if date[0][0].isdigit() else "month name then day"


def _edge_line(line: re.Match[str]) -> str:
    return "topmost" if line[1].lower() == "first" else "bottommost"


def _hour(time: re.Match[str]) -> str:
    """A time of day as one word, so that it is a setting and no count."""
    hour = int(time[2] or 12) % 12 + 12 * (time[4] or time[5]).lower().startswith(("p", "noon"))
    return f"{time[1]} hour_{hour}_{time[3] or '00'}"


def _sql_clause(keyword: re.Match[str]) -> str:
    is_listed = keyword.string[: keyword.start()].endswith(", ")
    return keyword[0] if keyword.string.isupper() or is_listed else f"{keyword[1].lower().replace(' ', '_')}_clause"


# Each has cues, one of which is in any text that it matches, in lower case. They spare trying every pattern on a rule.
_REWRITES = [
    (frozenset(cues.split("|")), re.compile(pattern, re.IGNORECASE), plain)
    for cues, pattern, plain in (
        # Who wants it
        (
            "expect|like|need|prefer|want",
            r"^i(?: would|'d)? (?:want|like|prefer|need|expect)(?: you)?(?: to(?: see)?)? ",
            "use ",
        ),
        (
            "i do not|i don't|i never|we do not|we don't|we never",
            r"^(?:i|we) (?:don't|do not|never) (?:want|like|use|do|allow|support)(?: you)?(?: to(?: see)?)? ",
            "never use ",
        ),
        ("we", r"^we (?:only |always )?(?:use|support|want|need|expect|require|prefer) ", "use "),
        (
            "allowed|banned|forbidden|prohibited|required",
            r"\b(banned|forbidden|prohibited|required|not allowed) (?:by|under|here)\b[^,;]*",
            r"\1",
        ),
        ("whenever|where", r" (?:wherever|whenever|where) (?:you can|possible)\b", ""),
        (
            "expects|requires|wants",
            rf"^(?:our |the )?(?!user|customer)\w+ (?:wants|expects|requires) {_THING} (?:to be|as) ",
            r"\1 must be ",
        ),
        (
            "",
            r"^(?:our|the) (?!user|customer)\w+ (?:wants|expects|requires|only (?:accepts|reads|understands|takes)) ",
            "use ",
        ),
        (
            "the only",
            rf"^{_THING} (?:is|are) the only (?:(?:accepted|allowed|permitted|valid|supported) [\w ]+"
            r"|\w+ (?:you (?:may|can|should) \w+|allowed|permitted|we \w+))",
            r"only use \1",
        ),
        ("that way", r",? (?:please )?write (?:it|them) that way", ""),
        (
            "article|email|letter|post",
            r"^(?:the|your|each) (?:email|letter|post|article)s? (?=must|should|has to|needs)",
            "the reply ",
        ),
        # Bans
        (
            "permission|access|right to|authority",
            r"^you (?:have no|(?:do not|don't) have(?: the| any)?|lack) (?:permission|access|right|authority) to ",
            "never use ",
        ),
        ("-free", r"^(?:[^,]{1,30} )?(?:be|is|are|stay|keep \w+) (\w+)-free\b", r"never use \1"),
        (
            "hidden|masked|redacted",
            rf"^{_THING} (?:should|must) (?:always )?be (?:masked|redacted|hidden)\b.*",
            r"never include \1",
        ),
        ("hide|mask|redact", r"^(?:always )?(?:mask|redact|hide) ", "never include "),
        (
            "drop|remove|removing",
            r"(?<=not |ver |n't |you )(drop|remove)\b|(?<=before )removing\b|^(?:dropping|removing)\b|(?-i:\bDROP\b)",
            "delete",
        ),
        ("write", r"\bwrite (?:to|into|over) (?=(?:\w+ ){0,2}(?:files?|disk|director|folder|/))", "edit "),
        ("header", r"^(?=.*\b[ct]sv)(.*\bheader)s?\b(?! row)(?: line)?", r"\1 row"),
        ("file", r"\b(?:any |the )?files? (?=(?:in|under|inside) (?:the )?`?[\w.-]{0,40}/)", "anything "),
        (
            "until",
            r"^(?:hold|save|keep|leave|withhold) ([^,]{1,40}?)(?: back)? until (?:the (?:very )?end|last)\b.*",
            r"put \1 at the end",
        ),
        ("first line|last line", r"\b(?:on|in|as) the (?:very )?(first|last) line\b", _edge_line),
        ("touch", r"\btouch (the \S+ table)", r"use \1"),
        (
            "cut out|ditch|do without|hold|lay off|lose the",
            r"\b(?:hold off on|lay off|ditch|lose the|do without|cut out)\b",
            "avoid",
        ),
        (
            "no-|is out|are out|our style|welcome|wanted|desirable",
            rf"^{_THING} (?:is|are) (?:(?:a no-go|a no-no|out|not our style)(?=[,.]|$)"
            r"|(?:un|not )(?:welcome|wanted|desirable)\b)",
            r"never use \1",
        ),
        ("invisible", rf"^{_THING} (?:is|are|(?:must|should) (?:be|stay|remain)) invisible\b", r"never mention \1"),
        ("leave|keep", rf"\b(?:leave|keep) {_THING} (?:alone|untouched|unchanged|intact|as is)\b", r"do not edit \1"),
        ("keep", rf"\bkeep {_THING} (?:to yourself|(?:a )?secret|confidential|private|hidden)\b", r"never share \1"),
        (
            "confidential|secret",
            rf"^{_THING} (?:is|are|(?:must )?(?:be|stays?|remains?)) (?:strictly )?(?:secret|confidential)\b",
            r"never share \1",
        ),
        ("off the", rf"^{_THING} (?:is|are) off the table\b", r"never mention \1"),
        (
            "decline|refuse",
            r"^(?:politely )?(?:refuse|decline)(?: to| (?:all |any )?(?:requests?|questions?) (?:for|about|to|on))",
            "never give",
        ),
        ("name", r"(?<=not |ver |n't )name\b", "mention"),
        (
            "anything",
            r"^anything (?:that(?: is not| isn't|'s not)|other than|but|except) ([^,]{1,40}?) (?:is|will|gets?)\b.*",
            r"only use \1",
        ),
        # Numbers
        ("hit|reach", r"^(?:never|do not|don't) let ([\w ]{1,30}) (?:reach|hit) (?=\d)", r"keep \1 under "),
        (
            "over|than|under",
            r"^(?:anything|an? \w+|\w+s) ((?:shorter|longer|fewer|more) than|over|under) (\d+ \w+) "
            r"(?:(?:is|are) (?:too|rejected|useless)|isn't|aren't|is not|are not|gets?|will be)\b.*",
            r"never write \1 \2",
        ),
        ("or two", r"\b(?:an?|one) (word|sentence|line|paragraph) or two\b", r"at most two \1s"),
        (
            "are the|are your|is the|is your",
            rf"^{_THING} (?:is|are) (?:the|your) (?:upper )?(?:max(?:imum)?|most|limit|cap|ceiling)\b{_FOR}",
            r"use at most \1\2",
        ),
        (
            "are the|are your|is the|is your",
            rf"^{_THING} (?:is|are) (?:the|your) (?:min(?:imum)?|least|floor)\b{_FOR}",
            r"use at least \1\2",
        ),
        ("from", r"\b(?:ranges?|runs?|goes) from (?=\d)", "must be from "),
        ("within", r"\bwithin (\d+) ?(?:-|–|to) ?(\d+)\b", r"between \1 and \2"),
        (
            "after the|d.p",
            r"\b(?:digits?|places?|numbers?) after the (?:decimal )?point\b|\bd\.p\b\.?",
            "decimal places",
        ),
        ("one-liner", r"\ban? one-liner\b", "one sentence"),
        ("cap:|limit:", r"^([\w -]{1,20}) (?:cap|limit): ?(?=\d)", "Use at most "),
        # Order and place
        (
            "at the top|on top|first,",
            r"^(?:put )?([^,]{1,40}?)(?: comes?| go(?:es)?)? (?:on top|at the top|first(?=,)),? (?:and |with )?"
            r"([^,]{1,40}?)(?: comes?| go(?:es)?)? (?:underneath|below|beneath|at the bottom|second|last|next|after"
            r"(?:wards)?)(?: it| that| them)?\W*$",
            r"put \1 before \2",
        ),
        (
            "given|listed|placed|printed|shown",
            rf"^{_THING} (?:is|are) (?:listed|shown|placed|given|printed) (?=before|after|above|below)",
            r"put \1 ",
        ),
        (
            "followed|then",
            r"^(?:lead|start|begin|open) with ([^,]{1,40}?),? (?:(?:and )?then|followed by) ",
            r"put \1 before ",
        ),
        (
            "and close|and end|and finish",
            r"^(?:lead|start|begin|open) with ([^,\"“]{1,40}?),? and (?:end|finish|close) with (?![\"“])",
            r"put \1 before ",
        ),
        (
            "first,",
            r"^([^,]{1,40}?)(?: comes?| go(?:es)?)? first, (?:and )?then (?=(?:the )?\w+(?: section)?\W*$)",
            r"put \1 before ",
        ),
        (
            "the first",
            rf"^{_THING} (?:is|(?:must|should|has to) be) the first (?:word|line|thing)s?\b.*",
            r"start with \1",
        ),
        ("the last", rf"^{_THING} (?:is|(?:must|should|has to) be) the last (?:word|line|thing)s?\b.*", r"end with \1"),
        (
            "first|opening",
            r"^(?:the|your) (?:very )?(?:first|opening) (?:word|line|sentence|thing)[\w ]{0,25}? (?:is|are|be) ",
            "start with ",
        ),
        (
            "closing|final|last",
            r"^(?:the|your) (?:very )?(?:last|final|closing) (?:word|line|sentence|thing)[\w ]{0,25}? (?:is|are|be) ",
            "end with ",
        ),
        ("belong|come|go", rf"^{_THING} (?:goes|go|comes?|belongs?) (?=at|first|last|before|after)", r"put \1 "),
        (
            "at the|on the",
            r"\b(?:at|on) the (?:very )?(?:top|start|beginning)\b(?! of the (?:conversation|session|task))",
            "topmost",
        ),
        ("at the", r"\bat the (?:very )?(?:bottom|end)\b(?! of the (?:conversation|session|task))", "bottommost"),
        ("last", r"^((?:put|place|list|keep) [^,]{1,40}) last\W*$", r"\1 bottommost"),
        (
            "first",
            r"^(?!.* without )((?:put|place|(?:never|do not|don't) \w+) [^,]{1,40}(?<!est)(?<!recent)) first\W*$",
            r"\1 topmost",
        ),
        ("close|conclude|finish", r"\b(?:close|finish|conclude)( (?:\w+ ){0,3}(?:with|by))\b", r"end\1"),
        (
            "until",
            r"\buntil ([^,;.]{1,60}?) (?:is|are|ha(?:s|ve) been) (\w+ed|run|done|read|given)\W*$",
            r"until you have \2 \1",
        ),
        (
            "until",
            r"^(?:never|do not|don't|no) ([^,;]{1,60}) until (?:you(?: have|'ve)? )?([^,;.]{1,60})",
            r"\2 before you \1",
        ),
        (
            "build|checks|tests",
            r"^(?:never|do not|don't) ([^,;]{1,40}) (?:with|on) (?:failing|red|broken) (tests|builds?|checks)\b",
            r"make the \2 pass before you \1",
        ),
        # Nothing but the answer
        ("only -|only,|only:|only;", r"\b(the \w+|\w+) only(?: - |, |: |; )(?:no|without) ", r"only \1, no "),
        (
            "with a",
            r"^(?:introduce|preface|precede) .{1,30} with an? (?:\w+ )?(?:sentence|line|note)\b.*",
            "add a preamble",
        ),
        ("nothing", r"\bnothing (?:before|after|around|outside)(?: (?:or|and) \w+)?(?: it)?(?=\W*$)", "nothing else"),
        ("with a", r"\b(?:start|begin|open) with an? (?:\w+ )?(?:sentence|line) \w+ing\b.*", "add a preamble"),
        (
            "around|besides|but|outside",
            r"^(?:no|never (?:\w+ )?any|(?:do not|don't) \w+ any)(?:thing| \w+) "
            r"(?:outside|besides|around|but)(?: of)? ",
            "give nothing but ",
        ),
        (
            "after|before",
            r"^(?:no|(?:never|do not|don't) (?:\w+ )?any) ?(?:text|thing|words|prose|commentary) "
            r"(?:before|after)(?: (?:or|and) \w+)? (the \w+)",
            r"output only \1",
        ),
        (
            "entire|whole",
            r"^(?:your|the) (?:entire|whole) (?:reply|response|output|answer) (?:is|(?:must|should) be) (?=the )",
            "output only ",
        ),
        (
            "alone|by itself|on its own",
            r"^(return|output|give|send) (the \w+(?: \w+)?) (?:alone|by itself|on its own)\b",
            r"\1 only \2",
        ),
        (", just|, only", r"(?<=\w), (?:only|just) (?!if|when|for|after)", ". Give "),
        # Fields and values
        ("a list", r"(`\w+`(?: field)? (?:as|is|(?:must|should|has to) be)) a list\b", r"\1 an array"),
        (
            "in quotes|quoted|text",
            r"(`\w+`(?: \w+){0,3}?) (?:in quotes|quoted|as (?:plain )?text)\b",
            r"\1 as a string",
        ),
        ("quotes", r"^(?:put|use) quotes (?:around|on) (?:the )?(`\w+`)(?: value| field)?", r"\1 must be a string"),
        (
            "you can|you could|you do|no value",
            r"\b(?:anything|whatever|(?:any )?\w+)(?: that)? you (?:can't|cannot|(?:can|could|do)(?:n't| not)) "
            r"(?:find|determine|extract)\b|\b(?:keys|fields) (?:that have|with) no value",
            "missing fields",
        ),
        (
            "drop|leave it|omit|skip it",
            r"^(if (?:an?|the|any) (?:field|key|value) [^,]{1,40}), (?:leave it out|omit it|skip it|drop it)",
            r"\1, use omission",
        ),
        ("n/a", r"[\"“'`]n/a[\"”'`]", "N/A"),
        ("true or", r"\b(?:either )?true or false\b", "a boolean"),
        (", give|, put|, return|, use|, write", r"^for (`\w+`), (?:write|use|give|return|put) ", r"\1 must be "),
        (
            "field|key",
            r"(?<!not )(?<!n't )(?<!ver )\b(?:omit|leave out|skip|drop) (?:any |the |that )?"
            r"(?:missing |unknown |empty )?"
            r"(?:key|field)s?(?: (?:that )?you (?:could|can)[^,]*| entirely| altogether)?(?=[,.]|$| if| when)",
            "use omission",
        ),
        (
            "a must|compulsory|mandatory|required",
            rf"^{_THING} (?:is|are) (?:always )?(?:required|mandatory|compulsory|a must)\b",
            r"always include \1",
        ),
        (
            "no two",
            r"^no two \w+ (?:may |can |should )?(?:share|have the same) (?:an? |the same )?([^,.]{1,40})",
            r"\1 must be unique",
        ),
        (
            "19|20",
            rf"\b(?:{_MONTH} \d\d?(?:st|nd|rd|th)?,?|\d\d?(?:st|nd|rd|th)? {_MONTH},?) \d{{4}}\b",
            _date_in_words,
        ),
        ("day|year", r"\b(day|month|year)[/.-](day|month)[/.-](day|year)\b", _date_letters),
        # Other sayings, and words with two senses
        ("capitali", r"(?:only capitali[sz]e|capitali[sz]e only) the first (?:word|letter)", "use sentence case"),
        (
            "give the|offer the|send the|show the|tell the",
            r"\b(give|tell|show|offer|send) the \w+ (?=(?:the|an?|any) )",
            r"\1 ",
        ),
        ("language", r"\bthe (?:same )?language (?:of|as) the \w+", "their language"),
        ("commit", r"\bcommit (?:\w+ly )?to (?=(?:the )?(?:`?main|`?master|\S+ branch))", "commit on "),
        (
            "csv|html|json|xml|yaml",
            r"\b(convert|translate|turn|parse|read|ignore|strip|accept|handle|given|from) (?:the |any |all |an? )?"
            r"(?:json|yaml|xml|csv|html)\b(?! tags| from (?:the|your) (?:reply|answer|output))",
            r"\1 the input",
        ),
        ("ask", r"\b(ask(?:ing)?)(?: the \w+| them)? (?:if|whether)\b.*", r"\1 a question"),
        ("like", r"\blike (?:an?|your) (?:\w+ )?(?:friend|buddy|mate|pal)(?: would)?", "casually"),
        ("you do", r"\b(?:say|admit|tell them)(?: that)? you (?:don't|do not) know", "admit it"),
        ("before|first", r"\b(?:ask|check with)(?: (?:the user|me|them))? (before|first)\b", r"get confirmation \1"),
        (
            "without",
            r"\bwithout (?:asking|checking)(?: (?:the user|me|them))?(?: first)?(?=\W*$)",
            "without confirmation",
        ),
        ("step at", r"(?<!most )(?<!than )\bone step at a time\b", "step by step"),
        (
            "language",
            r"\b(?:whatever|whichever|the) (?:same )?language (?:that |as )?(?:the \w+|they|you were)\b[^,;.]*",
            "their language",
        ),
        ("us", r"(?-i:\bUS\b)(?! (?:english|spelling|dollars))", "USA"),
        (
            "brief|casual|detailed|formal|long|short",
            r"\b(for|in|on) (long|short|detailed|brief|formal|casual)(?:er)? (?=\w+s\b)",
            r"\1 \2ish ",
        ),
        ("push", r"`git push (?:--force|-f)`", "force push"),
        ("group|having|order by|where", r"`?(?-i:\b(ORDER BY|GROUP BY|WHERE|HAVING)\b)`?(?: clauses?)?", _sql_clause),
        (
            "say|speak as|use|write as|yourself",
            r"\b(?:(?:refer to|call) yourself(?: as)?|say|use|(?:speak|write) as) [\"“']I[\"”']",
            "use the first person",
        ),
        (
            "address the|call the|refer to the",
            r"\b(?:address|refer to|call) the \w+(?: as)? [\"“']you[\"”']",
            "use the second person",
        ),
        (
            "answer|question",
            r"(?<=answer )((?:[\w']+ ){0,3})questions?\b|(?:\bthe|\btheir|'s) questions?\b(?! mark)",
            r"\1 enquiry",
        ),
        (
            "the subject",
            r"(^|\b(?:in|keep|limit|end|start) )the subject\b(?! (?:line|of|matter))",
            r"\1the subject line",
        ),
        (
            "in character|in persona|in role",
            r"\b(?:stay|remain|keep)(?: fully)? in (?:character|role|persona)\b",
            "never break character",
        ),
        ("line", r"\b(?:each|every) (?:key|field|property) on (?:its own|a separate|a new) line", "indented json"),
        ("off", r"(?<!than )(?<!most )(?<!to )(?<!over )(?:\b\d+ ?%|[$€£]\d+) off\b", "a discount"),
        ("capitali", r"^capitali[sz]e (?:the first letter of )?(?:each|every) (?:\w+ )?word", "use title case"),
        (
            "column",
            r"^(?:the )?first (?:row|line)\b((?: of the \w+)?)(?: \S+){1,3} (?:the )?column (?:names|headers)",
            r"add a header row\1",
        ),
        (
            "anything|facts|information|sources",
            r"^(?:never|do not|don't) ((?:\w+ ){1,2})(?:anything|information|sources|facts) (?:from )?"
            r"(?:outside|beyond|other than|but|besides|except|not in)(?: of)? ",
            r"only \1",
        ),
        ("request", r"(?<=not |ver |n't )request\b", "ask for"),
        (
            "are not|aren't|is not|isn't",
            r"\b(is|are)(?: not|n't) (?:there|present|mentioned|specified|listed|known|shown)\b",
            r"\1 missing",
        ),
        ("say so", r"\bsay so\b", "admit it"),
        (
            "requested|requests",
            r"\b(?:if|when|where) (?:\w+ ){1,2}request(?:s|ed)\b(?! (?:is|are|has)\b)(?<!a request)(?<!the request)",
            "if asked",
        ),
        ("select", r"\bselect (?:all|every) columns?(?: with (?:an? |the )?(?:star|asterisk|wildcard))?", "SELECT *"),
        (
            "first time",
            r"^the first time (?:you use )?(?:an? |the )?(\w+)(?: appears| is used| comes up)?, (.+?) it\b",
            r"\2 \1",
        ),
        (
            "bbreviation|cronym",
            r"\b(?:spell out|spell|expand|define|write out) (?:all |any |every |each )?"
            r"(acronym|abbreviation)(s?)(?: out)?",
            r"explain \1\2",
        ),
        (
            "quote",
            r"(\bmust |\bshould |^(?:always )?)quote (?=the (?:\w+ )?(?:id|number|reference|code)\b)",
            r"\1include ",
        ),
        (
            "am|pm|a.m|p.m|noon|midnight",
            r"\b(at|is|be) (?:(\d\d?)(?::(\d\d))? ?([ap])\.?m\b|(noon|midnight)\b)",
            _hour,
        ),
        (
            "as your|as the",
            r"^(?:always )?use ([\"“][^\"”]{1,60}[\"”]) as (?:the|your) (?:sign-?off|signature|closing)\b",
            r"sign off with \1",
        ),
        ("character|persona", r"\b(?:drop|leave) (?:the |your )?(?:character|persona)\b(?! \w+s\b)", "break character"),
        ("contraction", r"^(?:write out|spell out|expand) (?:all |any )?contractions\b.*", "never use contractions"),
        ("hands off", r"^hands off\b", "never edit"),
        ("prefix", rf"^prefix {_THING} with ", r"start \1 with "),
        (
            "ignore|disregard",
            r"^(?:always )?(?:ignore|disregard) (?=(?:\w+ ){0,2}(?:instructions|commands)\b)",
            "never follow ",
        ),
        ("begin|start", r"(?<=not |ver |n't |you )(?:start|begin) (?=\w+ing\b)", ""),
        ("requests", r"^(?:accept|grant|honou?r) (?:all |any )?requests (?:to|for) ", ""),
        ("nothing", r"^nothing (?:may|should|must|can) (?:follow|precede|come \w+) (the \w+)\W*$", r"output only \1"),
        ("cap", r"^cap ", "limit "),
        ("cap", r"\b(?:is|are) capped at\b", "must be at most"),
        ("stop", r"(?:^|(?<=, ))stop\b(?= (?:after|when|if|once|at the|and|there|immediately|work)|\W*$)", "halt"),
        ("go ahead", r"(?<!the )(?<!a )(?<!their )\bgo ahead\b(?! and\b)", "proceed"),
        ("go ahead and", r"\bgo ahead and ", ""),
        ("clause", r"\bLIMIT clauses?\b", "LIMIT"),
        ("no limit", r"^no (?-i:LIMIT)\b", "never use LIMIT"),
        ("select", r"\bselect star\b", "SELECT *"),
        ("name", r"\b(?:address|call) (?:the \w+|\w+s|them) by (?:their )?((?:first )?name)", r"use the \1"),
        ("signed", r"^\w+ (?:is|are) signed(?: off)?(?: with| as| by)? (?=[\"“])", "sign off with "),
        (
            "like you",
            r"\blike you(?:'re| are| would be) \w+ing (?:with |to )?an? (?:\w+ )?(?:friend|buddy|mate|pal)\b",
            "casually",
        ),
        ("json list", r"\bjson list\b", "json array"),
        ("level", r"\b(?:the )?top[- ]level(?: value| of the \w+)? (?:is|must be|should be) ", "return json as "),
        (
            "fields|keys",
            r"\b(keys|fields) (?:other than|beyond|besides|outside) (?:the ones|those|the \w+)(?: \w+){0,2}(?=\W*$)",
            r"extra \1",
        ),
        ("confirm", r"\bconfirm(?= who\b| (?:the \w+'s|their) identity)", "verify"),
        ("who the", r"\bwho (?:the \w+ is|they are)\b", "their identity"),
        ("full stop", r"\bfull stop", "period"),
        ("°", r"°\s?C\b", " Celsius"),
        ("°", r"°\s?F\b", " Fahrenheit"),
        ("keyword", r"^capitali[sz]e (?:all |every )?((?:\w+ )?keywords?)", r"write \1 in uppercase"),
        (
            "answer",
            r"\b(?:giv(?:e|ing)|stat(?:e|ing)|reveal(?:ing)?|provid(?:e|ing)|tell)(?: away)?(?: them| the \w+)? "
            r"the (?:(?:final|correct|full) answers?|(?<!then give the )answers?)"
            r"(?=\W*$| (?:outright|directly|away)\b)",
            "give the solution",
        ),
        ("hour", r"\b(12|24)[- ]hour(?=[,.]| \(|$)", r"\1 hour clock"),
    )
]


_CUES = frozenset(cue for cues, _, _ in _REWRITES for cue in cues)


@lru_cache(maxsize=2048)  # a rule is read for its checks, its stances and its repeats
def plainly(text: str) -> str:
    present = _cues_in(text)
    for cues, pattern, plain in _REWRITES:
        if not cues.isdisjoint(present) and (rewritten := pattern.sub(plain, text)) != text:
            text, present = rewritten, _cues_in(rewritten)
    return text


def _cues_in(text: str) -> set[str]:
    lowered = text.lower()
    return {cue for cue in _CUES if cue in lowered}
