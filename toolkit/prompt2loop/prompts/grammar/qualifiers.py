"""What keeps a clause from binding every reply: a condition, an exception, a permission or a preference."""

import re

from prompt2loop.prompts.grammar.clause import Mood
from prompt2loop.prompts.grammar.matching import any_of, blank, closes, either, find, find_all, has, opens
from prompt2loop.prompts.grammar.vocabulary import OPENER, OUTPUT

_CONDITION = either(
    any_of("if when whenever wherever in_case as_long_as provided_that assuming depending_on until as_soon_as during"),
    r"in the (?:event|case)|in (?:that|this|such|which|those|these) cases?|only (?:for|after|on)|(?:up)?on request",
    r"(?:once|(?:any|every|each) ?time|where|the moment) (?:the|there|an?|they|it|someone)|(?:once|where) you",
    r"^once \w+ed|(?:first|last|next) (?:time|contact)(?= only|$)|(?:first|opening) (?:message|reply|turn)",
    r"(?:where|as) " + any_of("applicable relevant appropriate needed necessary required specified available"),
    r"(?:on|at) (?:weekends?|\w+days?|night)|outside (?:of )?\w+ hours|so long as|on (?:the )?condition",
    r"subject to (?:\S+ )?approval|(?:start|beginning|end) of (?:the|a|each|every) (?:conversation|call|chat|session)",
    rf"^(?:{OPENER},? )*(?:should (?:the|an?|you|they|it|there|someone|anyone)|otherwise|else|while|where|upon|were"
    r"|failing that|provid(?:ed|ing)|suppos(?:e|ing)|given that)",
)
_REPLYING = any_of(
    "reply(?:ing)? respond(?:ing)? answer(?:ing)? writ(?:e|ing)(?:_back)? done finish(?:ed)? output(?:ting)? "
    "(?:talk|speak)(?:ing)?(?=_to)"
)
_REPLIED_TO = r"(?: (?:to )?(?:the |a |your |our )?(?:users?|customers?|questions?|repl(?:y|ies)|responses?|answers?))?"
# These look like conditions and hold for every reply.
_ALWAYS = either(
    r"(?:even|as|including|especially) (?:if|when)|(?:no matter|regardless of|irrespective of) \w+|while doing so",
    rf"(?:when|whenever|while|once|any ?time) (?:you (?:are )?)?(?:{_REPLYING}"
    rf"|summari[sz]\w+){_REPLIED_TO}(?= ?(?:[,:.!]|$))",
    rf"(?<=\ba )(?:\w+ )?{OUTPUT} where",
    any_of("check see ask decide determine tell say know indicate state") + r"s? (?:me |us |them )?(?:if|when|where)",
)
# "For refunds, ..." sets up a case. "In your reply, ..." and "For legal reasons, ..." do not.
_LEADING_PHRASE = rf"(?:{OPENER},? )*(?:for|on|in|with|after|before) ([^,:\x00]{{1,80}}?)(?:[,:]| (?=never |do not ))"
_MOTIVE = any_of("""
    reasons? sake purposes? compliance consistency clarity readability accessibility privacy security safety brevity
    addition other_words short total now the_record love_of exceptions? circumstances end last_time process meantime
    particular fact conclusion
""")
_EVERY_REPLY = either(
    r"(?:(?:the|your|this|each|every|all|any|of|entire|whole|final|following) )*"
    rf"(?:{OUTPUT}|task|requests?|cases?|times|json|yaml|xml|csv|sql|code|quer(?:y|ies)|bullets?|items?|lines?|sentences?)",
    r"(?:you )?(?:answer|reply|respond|begin|start|finish|say|writ|do|giv)\w*(?: to| with)?(?: (?:it|so|this|that"
    r"|the \w+|your \w+|any\w*(?: \w+)?))?",
    r"(?:the|an?) (?:[\w-]+,? ){0,3}(?:style|tone|voice|manner|spirit)(?: of .*)?|(?:\w+ )?(?:detail|terms)",
    r"(?:an?|my|our) (?:\w+ )?(?:group|bunch|class|audience|crowd) of .*",  # who it is for, which is no case
    rf"summary|brief|all|anything else|that|this(?: one)?|it|.*\b{_MOTIVE}\b.*",
)
_EXCEPTION = either(
    any_of("unless except(?:ing)? other_than apart_from aside_from besides save_for but_only not_counting barring"),
    r"(?<!no )(?<!without )exceptions?|exempt|but not (?:for|in|when|if)|excluding(?! \d)|(?<!at the )outside(?: of)?",
    r"(?:does|do) not (?:count|apply)|but (?!(?:please|always|do|you) )(?:\w+ ){1,2}(?:keep|stay|remain|retain)",
    r"(?:aside|apart|excepted|excluded)(?=$|[,)])|(?<=[,(]) ?(?:(?:al)?though|save|bar|ignoring|not including)(?= \w)",
    r"without (?:first |prior |explicit |the user's )*(?:asking|permission|approval|confirm\w+|consent"
    r"|being (?:asked|told))",
)
# "Nothing other than JSON" says what is required.
_NOTHING_ELSE = either(
    r"(?:nothing|anything)(?: else| at all)?",
    r"(?:no|any) (?:other )?" + any_of("text words? output prose commentary languages? keys? fields?"),
)
_ALLOWS = either(
    r"(?:^|you )(?:may|can|could)(?! (?:not|never|only)\b)",
    r"may (?:also )?(?:be|use|include|contain|have|go|run|exceed)",
    r"(?<!what )(?<!that )(?<!which )can (?:also )?(?:be|include|contain|go|run|exceed)",
    r"(?:is|are) (?:(?:also|all|both|perfectly|totally|now|always) )*"
    + any_of("ok okay fine allowed permitted acceptable welcome alright all_right"),
)
# These say that there is no rule, or none any more.
_RELEASES = either(
    r"feel free|(?:is|are) free to|optional(?:ly)?|up to you|your call|no need(?!.*\bever\b)|need not|not need",
    r"not " + any_of("have_to required necessary mandatory essential obliged a_(?:requirement|problem|must) true"),
    r"(?:not|never) (?:\w+ly )?" + any_of("worry mind care hesitate be_afraid feel assume insist shy mean said"),
    r"(?:we|i) (?:do not|never) (?:require|demand|ban|forbid|enforce)|^not (?:all|every)",
    r"no (?:harm|problem|obligation)",
    r"(?:nobody|no one|nothing) (?:has |ever )?(?:said|says|ban\w+|forb\w+|asked|stops|prevents|requires)",
    r"(?:is|are) no (?:[\w-]+ ){0,2}(?:limit|cap|max\w*|min\w*|requirement|rule|ban)|^no (?:\w+ )?limit",
    r"no longer(?! than)|not (?:\w+ ){1,4}any ?more$|used to (?:be|require|ask|ban|have|insist|cap|limit|forbid)",
    r"(?:been|was|were|is|are) (?:lifted|scrapped|relaxed|obsolete|waived|gone)|(?:been|was) (?:dropped|removed)",
    r"(?:old|previous|earlier) (?:[\w-]+ ){0,2}(?:rule|limit|prompt|policy|version|instruction|ban)s?",
    r"^(?:ignore|disregard|forget|scrap) (?:the|any|that) (?:[\w-]+ ){0,4}(?:rule|limit|instr\w+|ban|note)s?",
)
_PREFERENCE = either(
    any_of("""
        prefer(?:s|red|ably|ence)? ideally leans?_towards? generally in_general usually typically normally mostly often
        sometimes tends?_to by_default default_to rule_of_thumb guideline nice_to_have consider as_a_rule
        try_(?:not_)?to most_of_the_time as_(?:much|far)_as_possible might encouraged discouraged recommended
    """),
    r"(?:where(?:ver)?|if|when|whenever) possible|(?:your|best) judge?ment|aim (?:for|to|at)(?!.*\b(?:hard|strict"
    r"|exactly))",
    r"(?:not a|no) (?:hard|strict|firm) (?:rule|limit|cap)|soft (?:limit|cap|target)",
)
# These leave the amount to taste, unless a limit says what it is: "sparingly, at most twice".
_MODERATION = any_of("""
    occasional(?:ly)? rarely sparingly go_easy overus\\w+ too_many excessive(?:ly)? unnecessar(?:y|ily) minimi[sz]e
""")
_CHINESE_CONDITION = "如果|假如|若|当.{1,30}时|时[，,]|对于|针对|否则|必要时|的话"
_CHINESE_EXCEPTION = "除非|除了|除外|以外|例外"
_CHINESE_PERMISSION = "(?<![不只])可以|(?<!不)允许|无需|不必"
_CHINESE_PREFERENCE = "尽量|尽可能|最好|建议|优先|适当"


def find_condition(words: str) -> str:
    marked = words
    for match in find_all(_ALWAYS, words):
        marked = blank(marked, *match.span())
    if condition := find(_CONDITION, marked) or re.search(_CHINESE_CONDITION, marked):
        return _phrase(words, condition.start())
    lead = re.match(_LEADING_PHRASE, marked)
    if lead is None or re.fullmatch(_EVERY_REPLY, lead[1]):
        return ""
    # "For my aunt, write a poem" and "in Welsh, explain tides" set one task. "In Welsh, use the polite form" does not.
    is_task = opens(
        r"(?:for my|in) \w+[,:] (?:please )?(?:(?:write|create|compose)(?: me)? an?|explain|describe)", words
    )
    return "" if is_task else lead[0].rstrip(",:")


def find_exception(words: str) -> str:
    for match in (*find_all(_EXCEPTION, words), *re.finditer(_CHINESE_EXCEPTION, words)):
        if match[0] == "unless" or not closes(_NOTHING_ELSE, words[: match.start()]):
            return _phrase(words, match.start())
    return ""


def _phrase(words: str, start: int) -> str:
    return re.split(r"[,;:()\x00]|[.!?]$", words[start : start + 100])[0].strip()


def softened(words: str) -> Mood | None:
    """The mood of a clause that permits or prefers."""
    if _allows(words) or has(_RELEASES, words) or re.search(_CHINESE_PERMISSION, words):
        return Mood.PERMISSION
    is_vague = has(_MODERATION, words) and not has(r"at most|max(?:imum)?|(?:no more|less|fewer) than", words)
    is_preferred = has(_PREFERENCE, words) or re.search(_CHINESE_PREFERENCE, words)
    return Mood.PREFERENCE if is_vague or is_preferred else None


def _allows(words: str) -> bool:
    """ "No other language is allowed" and "you may use at most two" have a permission's words, and forbid."""
    permission = find(_ALLOWS, words)
    if permission is None:
        return False
    is_denied = has(r"no|nothing|none|only|neither|most|up to", words[: permission.start()])
    rest = words[permission.end() :]
    is_limited = opens(r"(?:\w+ ){0,2}(?:only|at most|no more|no longer|up to|a max\w*)| ?(?:neither|no)", rest)
    return not is_limited and not (is_denied and not permission[0].startswith("you"))
