"""What a clause is about, and whether it orders or merely states.

The topic of a task is no rule: so the "never" and the "when" of "a story about a man who never knows when".
"""

import re

from prompt2loop.prompts.grammar.clause import Mood
from prompt2loop.prompts.grammar.matching import any_of, closes, compiled, either, find, find_all, has, opens
from prompt2loop.prompts.grammar.spelling import LITERAL
from prompt2loop.prompts.grammar.vocabulary import FINITE, INPUT, MODAL, OPENER, VERB

_OPENERS = rf"(?:{OPENER}[,:!]? )*"
_SCENE = r"(?:if|when|whenever|for|in|at|on|under|as|before|after|to|with)\b[^,]*, "
_LEAD = rf"{_OPENERS}(?:{_SCENE})?"
_IMPERATIVE = _OPENERS + either(rf"{VERB}(?! (?:{MODAL}|is|are|has|will)\b)", r"\w+ your|do|never|no|let's")
_ENSURE = r"(?:make sure|be sure|ensure|remember|note)(?: that)?(?= (?!to |of ))|^that(?= (?:all|the|your|every|each) )"
_WISH = r"(?:i|we) (?:\w+ )?(?:want|need|would like|expect|require|ask|insist|do not want|never want)"
_PREDICATE = rf"(?<![^ ])(?:(?P<modal>{MODAL})|{FINITE})"
# A verb after one of these belongs to a relative clause, or is a noun or an adjective: "the last line".
_NOT_MAIN = r"\w+ (?:that|which|who|you|we|they|to)(?: \w+ly)?|the|an?|your|our|very|each|every|no|any"
# A verb that is on no list still shows by its ending, after a noun phrase that no order starts with.
_REMARK = (
    r"((?:the|our|my|this|that|an?|some|most|many|half) (?:[\w'-]+ ){1,4}?)"
    rf"(?:{VERB}|\w+[^s ]s|\w+ed|said) (?!only|max|of|per|at most|or |and )"
)
# A plural before a bare verb is its subject: "managers sign their emails", "order numbers start with".
_HABIT = either(
    rf"(?!{VERB} |no |max |never )((?:[a-z-]+ )?(?:[a-z]{{2,}}[^\Wsui]s|people)) (?:\w+ly |always |never |often )?"
    rf"{VERB} (?:off )?(?=their |with |the |our |an? |in |us |at |up to )",
    r"(?!(?:make|have|let|keep|and|or|no|not|never|do)\b)((?:[\w-]+ ){0,2}[a-z-]+[^\Wsu]s) (?:start|begin|end) with\b",
)
_IS_GIVEN = either(
    r"you (?:will |may |might |often |\w+ly |always )*"
    r"(?:receive|see|(?:be|are) (?:given|sent|shown|provided|handed|passed))",
    r"(?:reach(?:es)?|sent to|given to|passed to|comes? to) you|arrives?|comes? in|(?:i|we) will (?:give|send|provide)",
)
# What the user is to be told binds the user, and what the model is to look for is in the input.
_REPORTS = _OPENERS + either(
    any_of("tell remind inform warn advise let ask teach show")
    + rf" (?:the |our )?(?:{INPUT}|them)(?: know)? (?:that|their|they|to|the|we|our|it|about|how|not|never|for)",
    rf"(?:do not|never) tell (?:the |our )?{INPUT} (?:that )?they",
    rf"(?:check|verify|confirm) that (?:the |each )?(?:{INPUT}|pupils?)",
    r"(?:explain|mention|state|point out|clarify) that|(?:suggest|recommend) (?:that )?they|mark down",
    any_of("check verify confirm determine decide see assess judge count report note say") + " (?:whether|if|how many)",
    any_of("flag detect identify look_for reject penali[sz]e deduct ignore filter_out find_(?:any|all|every|the)")
    + r"(?= .*\b(?:that|which|with|without|containing|longer|shorter|written)\b)",
)

_MAKES = any_of("write create compose draft generate make give produce craft come_up_with tell provide plan rewrite")
_TASK = rf"(?:{OPENER},? |(?:i|we) (?:need|want|would like) you to )*" + either(
    rf"(?:{_MAKES}(?: me| us)?|describe|i (?:need|want)) (?:an?|two|three|some|advice|tips)",
    r"write about",
    r"(?:explain|describe|discuss|tell me) (?:to \w+ )?(?=why|how|what|about)\w+",
)
_FORM_VERB = any_of("does_not never must should contains? includes? has is uses ends starts begins avoids mentions")
_OPENS_TOPIC = either(
    rf"(?:that|which)(?! {_FORM_VERB}\b| you\b)|in which(?! you\b)",
    any_of("about who whose whom why how what whether regarding on_the_topic"),
    any_of("explaining describing asking telling arguing discussing announcing saying convincing comparing"),
    r"where(?! you| (?:the|each|every|all) (?:word|letter|line|sentence|paragraph))",
    r"to (?:my|an?|your|our)|on \w+ing|(?<=guide )to|(?:(?<=day )|(?<=time )|(?<=moment ))when",
)
# The words with which a task goes on from its subject to its form.
_RETURNS_TO_FORM = either(
    r"without|entirely|unless|(?<!stop )using",
    r"(?:and|but)(?! (?:never |always )?(?!contains|includes|ends|starts|has)[a-z]+[^s ]s\b)",
    r"(?:with|in|of) (?:at (?:least|most)|no|exactly|less|fewer|more|under|all|only|lower\w*|upper\w*|capital|\d+"
    rf"|{LITERAL})",
    rf"(?:that|which) {_FORM_VERB}|with an? (?:title|postscript)",
)


def find_subject(words: str) -> tuple[str, Mood]:
    """The words before the clause's verb, and whether the clause orders or states."""
    main = compiled(_LEAD).sub("", words, count=1)
    if ensure := find(_ENSURE, main):
        return find_subject(main[ensure.end() :].lstrip())[0], Mood.ORDER
    if opens(_WISH, main) or opens(r"[^:]{1,40}: (?:respond|reply|answer) in", main):
        return "", Mood.ORDER
    if habit := compiled(_HABIT).match(main):
        return habit[1] or habit[2], Mood.STATEMENT
    if opens(r"(?:we|i) (?:\w+ly |once |just |already )?(?!need )[a-z]{3,}ed", main):  # "we removed the limit"
        return main.split()[0], Mood.STATEMENT
    outside = re.sub(r"\([^()]*\)|, (?:even (?:if|when)|no matter|regardless)\b[^,]*$", "", main)
    verbs = (verb for verb in find_all(_PREDICATE, outside) if not closes(_NOT_MAIN, outside[: verb.start()]))
    verb = next(verbs, None)
    if verb is None:
        remark = compiled(_REMARK).match(main)
        return (remark[1].strip(), Mood.STATEMENT) if remark else ("", Mood.ORDER)
    subject = outside[: verb.start()].strip()
    # Many verbs are nouns as well: "Reply length must be ...".
    if opens(_IMPERATIVE, main) and not (verb["modal"] and len(subject.split()) <= 3):
        return "", Mood.ORDER
    subject = subject.rpartition(": ")[2]
    return subject, Mood.ORDER if verb["modal"] or subject == "you" else Mood.STATEMENT


def is_about_input(words: str, subject: str, mood: Mood) -> bool:
    main_clause = re.split(r"\b(?:that|which|if|when|whatever)\b", words)[0]
    if opens(_REPORTS, words) or ((mood == Mood.STATEMENT or subject == "you") and has(_IS_GIVEN, main_clause)):
        return True
    if has(r"you (?:are )?(?:grad|review|mark|receiv|read|assess)(?:e|ing)?", words[:40]) and subject:
        return True
    if has(r"your|you (?:write|send|give|produce|return)|facing|per|^(?:import|us|call|runn|query)ing", subject):
        return False
    subject = re.sub(r"^(?:\w+ )?(?:half|most|some|many|all|each|any|none|few) of ", "", subject)
    return has(INPUT, re.split(r" (?:to|for|of|from|in|about|with|that) ", subject)[0])


def topic_span(words: str) -> tuple[int, int]:
    """Where the clause says what to write about; an empty span if it is no task."""
    opening = find(_OPENS_TOPIC, words) if opens(_TASK, words) else None
    if opening is None or words[opening.end() :].lstrip()[:1].isdigit():  # "about 50 words"
        return 0, 0
    stops = [words.find(mark, opening.end()) for mark in ",:;("]
    form = find(_RETURNS_TO_FORM, words, opening.end() + 1)
    return opening.start(), min(stop for stop in (*stops, form.start() if form else -1, len(words)) if stop >= 0)
