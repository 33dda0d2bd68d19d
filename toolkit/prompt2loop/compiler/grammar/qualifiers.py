"""What keeps a clause from binding every reply: a condition, an exception, a permission, or another subject."""

import re

from prompt2loop.compiler.grammar.clause import Mood
from prompt2loop.compiler.grammar.vocabulary import FINITE, INPUT, MODAL, OPENER, OUTPUT, VERB

_CONDITION = re.compile(
    r"\b(?:if|when|whenever|wherever|in case|in the (?:event|case)|in (?:that|this|such|which|those|these) cases?"
    r"|as long as|provided that|assuming|depending on|until|as soon as|once (?:the|you|a|they|it)|only (?:for|after|on)"
    r"|where (?:the|there|a|an|it|you|they|applicable|relevant|appropriate|needed|necessary|specified|available)"
    r"|as (?:needed|appropriate|necessary|required)|on request|upon request|any ?time (?:the|a|you|someone)"
    r"|(?:on|at|during) (?:weekends?|weekdays?|mondays?|fridays?|holidays?|night|mobile)|during|outside (?:of )?\w+ hours)\b"
    rf"|^(?:{OPENER},? )*(?:should (?:the|a|an|you|they|it|there|someone|anyone)|otherwise|else|while|where|failing that)\b"
    r"|如果|假如|若|当.{1,30}时|时[，,]|对于|针对|否则|必要时|的话"
)
# These look like conditions and hold for every reply.
_ALWAYS = re.compile(
    r"\b(?:even|as|including|especially|also|and) (?:if|when)\b|\b(?:no matter|regardless of|irrespective of) \w+"
    r"|\b(?:when|whenever|while|once|any ?time) (?:you (?:are )?)?(?:repl(?:y|ying)|respond(?:ing)?|answer(?:ing)?"
    r"|writ(?:e|ing)(?: back)?|done|finish(?:ed)?|output(?:ting)?|summari[sz](?:e|ing))"
    r"(?: (?:to )?(?:the |a |your |our )?(?:users?|customers?|questions?|repl(?:y|ies)|responses?|answers?))?"
    r"(?= ?(?:[,:.!]|$))"
    rf"|(?<=\ba )(?:\w+ )?{OUTPUT} where\b"
    r"|\b(?:check|see|ask|decide|determine|tell|say|know|indicate|state)s? (?:me |us |them )?(?:if|when|where)\b"
)
_FOR_SOME = re.compile(rf"^(?:{OPENER},? )*(?:for|on|in|with|after|before) ([^,:]{{1,80}})[,:]")
_EVERY_REPLY = re.compile(
    rf"(?:(?:the|your|this|each|every|all|any|of|entire|whole|final|following) )*(?:{OUTPUT}|task|requests?|cases?|times"
    r"|json|sql|code|quer(?:y|ies)|bullets?|items?|lines?|sentences?)"
    r"|(?:you )?(?:answer|reply|respond|begin|start|finish)(?:ing)?(?: (?:to )?(?:it|the \w+))?|anything else|that|this"
    r"|.*\b(?:reasons?|sake|purposes?|compliance|consistency|clarity|readability|accessibility|privacy|security|safety"
    r"|brevity|addition|other words|short|total|now|the record|love of|exceptions?|circumstances|end|last time)\b.*"
)
_EXCEPTION = re.compile(
    r"\b(?:unless|except(?:ing)?|(?<!no )(?<!without )exceptions?|other than|apart from|aside from|besides|save for"
    r"|but only|but not (?:for|in|when|if)|not counting|excluding(?! \d)|outside(?: of)?|barring|exempt"
    r"|(?:does|do) not (?:count|apply)|without (?:first |prior |explicit |the user's )*(?:asking|permission|approval"
    r"|confirm\w+|consent|being (?:asked|told)))\b|除非|除了|除外|以外|例外"
)
_ONLY_THIS = re.compile(
    r"\b(?:nothing|anything|no (?:other )?(?:text|words?|output|prose|commentary|languages?)|any (?:other )?"
    r"(?:text|language|keys?|fields?))(?: else| at all)? $"
)
_PERMISSION = re.compile(
    r"\b(?:(?:^|you )(?:may|can|could)(?! (?:not|never|only)\b)|may (?:also )?(?:be|use|include|contain|have|go|run|exceed)"
    r"|(?<!what )(?<!that )(?<!which )can (?:also )?(?:be|include|contain|go|run|exceed)|feel free|(?:is|are) free to|optional(?:ly)?|up to you|your call"
    r"|(?<!no )(?<!not )(?<!only )(?:is|are) (?:(?:also|all|both|perfectly|totally|now|always) )*"
    r"(?:ok|okay|fine|allowed|permitted|acceptable|welcome|alright|all right)"
    r"|no need(?!.*\bever\b)|need not|not (?:have|need) to|not (?:required|necessary|mandatory|obliged|a requirement|a problem)"
    r"|no longer(?! than)|not (?:\w+ ){1,4}any ?more$|used to (?:be|require|ask|ban|have|insist|cap|limit|forbid)"
    r"|(?:is|are) no (?:\w+ ){0,2}(?:limit|cap|maximum|minimum|requirement|restriction|rule|ban)|^no (?:\w+ )?(?:limit|cap)"
    r"|not (?:worry|mind|care|hesitate|be afraid|feel)|(?:been|was|were|is|are) (?:lifted|retired|scrapped|relaxed|obsolete)"
    r"|(?<!not )(?<!never )(?:ignore|disregard|forget) (?:the|any|that) (?:\w+ ){0,4}(?:rule|limit|instruction)s?|(?:old|previous|earlier) (?:rule|limit|prompt|policy|version)"
    r"|been (?:dropped|removed|reversed|waived)|(?:that|this|it|rule|limit|ban) is (?:gone|history))\b|(?<!不)(?<!只)可以|(?<!不)允许|无需|不必"
)
_PREFERENCE = re.compile(
    r"\b(?:prefer(?:s|red|ably|ence)?|ideally|lean(?:s)? towards?|where(?:ver)? possible|(?:if|when|whenever) possible"
    r"|generally|in general|usually|typically|normally|mostly|often|sometimes|occasional(?:ly)?|rarely|sparingly|tends? to"
    r"|by default|default to|(?:your|best) judge?ment|rule of thumb|guideline|nice to have|consider|as a rule|try (?:not )?to"
    r"|aim (?:for|to|at)(?!.*\b(?:hard|strict))|(?:not a|no) (?:hard|strict|firm) (?:rule|limit|cap)|soft (?:limit|cap|target)|go easy|overus\w+"
    r"|too many|excessive(?:ly)?|unnecessar(?:y|ily)|minimi[sz]e|most of the time|might|encouraged|discouraged|recommended)\b"
    r"|尽量|尽可能|最好|建议|优先|适当"
)
_GIVEN = re.compile(
    r"\byou (?:will |may |might |often |usually |always )*(?:receive|see|be (?:given|sent|shown|provided|handed|passed)"
    r"|are (?:given|sent|shown|provided|handed|passed))\b|\b(?:reach(?:es)?|sent to|given to|passed to|comes? to) you\b"
    r"|\b(?:arrives?|comes? in)\b|\b(?:i|we) will (?:give|send|provide|paste|pass|show)\b"
)
_IMPERATIVE = re.compile(
    rf"(?:{OPENER}[,:!]? )*(?:{VERB}\b(?! (?:{MODAL}|is|are|has|will)\b)|\w+ your\b|do\b|never\b|no\b|let's\b)"
)
_ENSURE = re.compile(r"\b(?:make sure|be sure|ensure|remember|note|see to it)(?: that)? (?!to\b)")
_WISH = re.compile(r"(?:i|we) (?:\w+ )?(?:want|need|would like|expect|require|ask|insist|do not want|never want)\b")

# A verb that is on no list still shows by its ending, after a noun phrase that no order starts with.
_REMARK = re.compile(
    rf"((?:the|our|my|this|that|an?|some|most|many|half) (?:[\w'-]+ ){{1,4}}?)(?:{VERB}|\w+[^s ]s|\w+ed|said) (?!only|max|of|per|at most|or |and )"
)
_ATTRIBUTION = r"(?:(?!the old|users?|customers?)(?:\w+ ){1,3}(?:says|insists|has asked|asks|told us|tells us)(?: that)? (?=we |you |no ))?"
_LEAD = re.compile(
    rf"(?:{OPENER}[,:!]? )*{_ATTRIBUTION}(?:(?:if|when|whenever|for|in|at|on|under|as|before|after|to|with)\b[^,]*, )?"
)
_REPORTED = re.compile(
    rf"^(?:{OPENER},? )*(?:(?:tell|remind|inform|warn|advise|let|ask|teach|show) (?:the |our )?(?:{INPUT}|them)(?: know)?"
    r" (?:that|their|they|to|the|we|our|it|about|how|not|for)|(?:explain|mention|state|point out|clarify) that"
    r"|(?:check|verify|confirm|determine|decide|see|assess|judge|count|report|note|say|tell me) (?:whether|if|how many)"
    r"|(?:flag|detect|identify|look for|reject|penali[sz]e|deduct|ignore|filter out|find (?:any|all|every|the))"
    r"(?= .*\b(?:that|which|with|without|containing|longer|shorter|written)\b))\b"
)
_PREDICATE = re.compile(rf"(?:^| )(?:(?P<modal>{MODAL})|{FINITE})\b")
# A verb after one of these belongs to a relative clause, or is a noun or an adjective: "the last line".
_NOT_MAIN = re.compile(
    r"\w (?:that|which|who|you|we|they|to)(?: \w+ly)?$|\b(?:the|an?|your|our|very|each|every|no|any)$"
)


def find_condition(words: str) -> str:
    unconditional = _ALWAYS.sub(lambda match: "_" * len(match[0]), words)
    if match := _CONDITION.search(unconditional):
        return _phrase(words, match.start())
    if (match := _FOR_SOME.match(unconditional)) and "_" * 4 not in match[1] and not _EVERY_REPLY.fullmatch(match[1]):
        return match[0].rstrip(",:")
    return ""


def find_exception(words: str) -> str:
    for match in _EXCEPTION.finditer(words):
        # "Nothing other than JSON" says what is required.
        if match[0] == "unless" or not _ONLY_THIS.search(words[: match.start()]):
            return _phrase(words, match.start())
    return ""


def _phrase(words: str, start: int) -> str:
    return re.split(r"[,;:()]|[.!?]$", words[start : start + 100])[0].strip()


def find_subject(words: str) -> tuple[str, Mood]:
    """The words before the clause's verb, and whether the clause orders or states."""
    lead = _LEAD.match(words)
    main = words[lead.end() :] if lead else words
    if ensure := _ENSURE.search(main) or re.match(r"that (?=all|the|your|every|each|no)", main):
        return find_subject(main[ensure.end() :])[0], Mood.ORDER
    if _WISH.match(main):
        return "", Mood.ORDER
    outside = re.sub(r"\([^()]*\)", "", main)
    verbs = (verb for verb in _PREDICATE.finditer(outside) if not _NOT_MAIN.search(outside[: verb.start()]))
    verb = next(verbs, None)
    # Many verbs are nouns as well: "Reply length must be ...".
    is_noun = verb and verb["modal"] and len(outside[: verb.start()].split()) <= 3
    if verb is None and (remark := _REMARK.match(main)):
        return remark[1].strip(), Mood.STATEMENT
    if verb is None or (_IMPERATIVE.match(main) and not is_noun):
        return "", Mood.ORDER
    subject = outside[: verb.start()].rpartition(": ")[2].strip()
    return subject, Mood.ORDER if verb["modal"] or subject == "you" else Mood.STATEMENT


def softened(words: str) -> Mood | None:
    """The mood of a clause that permits or prefers."""
    if permission := _PERMISSION.search(words):
        before, after = words[: permission.start()], words[permission.end() :]
        # "No other language is allowed" and "you may use at most two" both forbid.
        is_denied = re.search(r"\b(?:no|nothing|none|only|neither|at most|up to)\b", before) and permission[
            0
        ].startswith(("is", "are", "may", "can"))
        if not is_denied and not re.match(r"(?: \w+){0,2} (?:only|at most|no more|no longer|up to|a max)", after):
            return Mood.PERMISSION
    return Mood.PREFERENCE if _PREFERENCE.search(words) else None


def is_about_input(words: str, subject: str, mood: Mood) -> bool:
    if _REPORTED.match(words):  # what the user is to be told or asked binds the user
        return True
    if mood == Mood.STATEMENT or subject == "you":
        main = re.split(r"\b(?:that|which|if|when|whatever)\b", words)[0]
        if _GIVEN.search(main):
            return True
    subject = re.sub(r"^(?:\w+ )?(?:half|most|some|many|all|each|any|none|few) of ", "", subject)
    head = re.split(r" (?:to|for|of|from|in|about|with|that) ", subject)[0]
    is_ours = re.search(r"\byour\b|\byou (?:write|send|give|produce|return)|-facing", subject)
    is_passive = re.search(rf"\b{MODAL} (?:\w+ )?(?:be \w+ed|get|receive|see)\b", words) and re.fullmatch(
        rf"(?:the |all |our |every )?{INPUT}", subject
    )
    return bool(re.search(rf"\b{INPUT}\b", head)) and not is_ours and not is_passive
