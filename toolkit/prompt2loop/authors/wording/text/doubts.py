"""Why a constraint is not to become a check: what its clause, its heading or another rule makes of it."""

import re

from prompt2loop.authors.wording.text.constraint import Constraint
from prompt2loop.authors.wording.text.coverage import NAMES_THE_REPLY, content_words
from prompt2loop.authors.wording.text.grounding import read_repetition
from prompt2loop.authors.wording.text.scope import PART
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.checks.builtin.characters import emoji, letter_case, punctuation
from prompt2loop.checks.builtin.contacts import email_addresses, phone_numbers
from prompt2loop.checks.builtin.lengths import bullet_count
from prompt2loop.checks.builtin.phrases import apologies, banned_phrases
from prompt2loop.prompts.grammar import Clause, Mood
from prompt2loop.prompts.grammar.matching import any_of, blank, either, find, find_all, has, is_just, opens
from prompt2loop.prompts.grammar.vocabulary import INPUT, MODAL, OPENER, OUTPUT, VERB

_OTHER_WRITING = any_of("""
    commits? pull_requests? prs? code coding docstrings? comments? naming tests? testing documentation docs files?
    plans? planning tools? logging functions? classes sql quer(?:y|ies) changelog git fields? schema examples? inputs?
""")
_PART_OF_DATA = r"json|yaml|xml|fields?|propert(?:y|ies)|attributes?|arguments?|parameters?|keys?(?! [a-z]+s\b)"
# Any verb opens an order if an object follows it.
_OBJECT_OPENS = any_of("an? any the me us this your it on about how why what two three some \\d+")
_IS_ORDER = either(
    rf"(?:^|(?<=[,:] ))(?:{OPENER},? )*(?:{VERB}|r[eé]s?pond\w*|\w+ {_OBJECT_OPENS}|let|you)",
    rf"{MODAL}|want|need|would like",
)
_CHANNEL = any_of("sms whatsapp slack teams discord twitter linkedin instagram e-?mail phone voice mobile desktop web")
_NO_NOUN = any_of(
    "for on in with to over via at of from and or but as by than that which is are must should only please"
)
_CLOSING_PHRASE = (
    rf"(?P<preposition>for|on|in|to|with|over|via) (?P<nouns>(?:(?!{_NO_NOUN} )[a-z][\w'-]* ){{0,3}}[a-z][\w'-]*)"
    r"(?= ?(?:$|[,()])| (?:only|please)\b)"
)
# "For legal reasons" and "for our readers" say why, not when.
_EVERY_CASE = either(
    r"(?:word|all|every|each|any|this|these|those|both|your|example|instance|now|me|us|it|them|you|every\w+)\b.*",
    r".*\b(?:reasons?|purposes?|sake|\w+ity|\w+ness|\w+ing|emphasis|effect|seo|words?|characters?|bullets?|readers)",
    r"(?:the |our )?(?:users?|customers?|questions?|requests?|messages?)",
)
_MOMENT = r"(?:before|after) (?!(?:you )?(?:answer|repl|respon|send|writ))(?:the (?:user|customer)|they|\w+ing)[^,;]*"
_SOME_REQUESTS = (
    rf"^(?:answer|handle) (?!(?:all|the|your|any|user|customer|{_NO_NOUN})\b)(?:[a-z-]+ ){{1,2}}{INPUT}(?<=s)"
)


# "Never scold anyone for using emojis" leaves the model free to use them.
_OF_OTHERS = r"(?:not|never) \w+ (?:[\w']+ ){1,3}(?:(?:for|from) \w+ing|(?<='s )use of)"
_WHOSE = r"other \w+|another \w+|employees?|staff"


def doubt_about(found: Constraint, clause: Clause, setting: Surroundings) -> str:
    """The reason to decline, in words for the user, or nothing."""
    tests = (_is_remark, _is_for_some, _is_about_other_writing, _is_about_data, _is_overridden, _is_broken_by_repeating)
    return clause.doubt or found.scope.doubt or next(filter(None, (test(found, clause, setting) for test in tests)), "")


def _is_remark(found: Constraint, clause: Clause, setting: Surroundings) -> str:
    """It leads up to "so", or opens like a sentence whose verb the grammar does not know."""
    start, words = found.span[0], clause.words
    if has(_OF_OTHERS, words[:start]):
        return "it is about what others write, not the reply"
    if has(_WHOSE, words[:start]) and found.function in (email_addresses, phone_numbers):
        return "it is about some people's details, which a check cannot tell from the rest"
    if clause.forbids(start) or clause.negated:
        if has(r"not (?:always|every|all)(?![- ](?:caps|capital|upper|lower))|too (?:much|often)|all the time", words):
            return "it forbids too much of something, and does not say how much"
        if has(r"(?:remove|strip|ignore) .* (?:from|in) the (?:input|\w+'s) .*before", words):
            return "it is about the input or the user, not the reply"
        is_claim = has(
            r"(?:not|never) (?:say|mention|reveal|claim|admit|pretend|tell \w+) (?:that|you|we)", words[:start]
        )
        is_about_saying = found.function in (apologies, banned_phrases)
        return "it forbids a claim, not the thing that it names" if is_claim and not is_about_saying else ""
    if opens(r"you (?:keep|kept|have been) \w+ing", words):
        return "it complains of a habit and requires nothing"
    if has(_IS_ORDER, words):
        return ""
    is_strict = any(each.strict for each in clause.quantities)
    if clause.is_premise and (found.asks or "least" in found.arguments or is_strict) and len(words.split()) > 3:
        return "it gives the reason for a rule, and is none"
    lead = re.split("[:,]", words[:start])[-1]
    # "Answers over 50 words bore people" describes the case that is not wanted.
    is_bad_case = "least" in found.arguments and lead and is_strict
    is_unclear = not clause.subject and (is_bad_case or len(content_words(lead)) > 1)
    return "it is not clear that it requires anything" if is_unclear else ""


def _is_for_some(found: Constraint, clause: Clause, setting: Surroundings) -> str:
    """A condition with no "if": a channel, a kind of reply or a moment that the rule names in passing."""
    if setting.is_task or found.scope.section:
        return ""
    words = re.split(r"\b(?:e\.g|such as|for example|even|regardless|no matter)\b", blank(clause.words, *clause.topic))
    for phrase in find_all(_CLOSING_PHRASE, words[0]):
        nouns, preposition = phrase["nouns"], phrase["preposition"]
        if phrase.start() <= found.span[0] or is_just(_EVERY_CASE, nouns) or (found.scope.part and has(PART, nouns)):
            continue
        head = nouns.split()[-1]
        narrows = {
            "in": is_just(OUTPUT, head) and head.endswith("s") and head != "letters",
            "with": is_just(INPUT, head),
            "to": head.endswith("s") and has(r"repl\w+|respon\w+|answers?", words[0][: phrase.start()]),
            "for": not has(r"(?:ask|apolog|thank|room|space)\w*", words[0][: phrase.start()]),
        }
        is_channel = preposition != "to" and is_just(f"{_CHANNEL}|(?:the|our) .*(?:site|app|channel)", nouns)
        if is_channel or (narrows.get(preposition) and not setting.is_reply(nouns, is_place=True)):
            return f'it holds only "{clause.restore(phrase[0])}"'
    others = (each.words for each in setting.neighbours(clause) if clause.subject)
    if opens("half|most|some|many|a few", clause.subject) or any(opens("other", each) for each in others):
        return f'it holds only for "{clause.restore(clause.subject)}"'
    case = find(_MOMENT, words[0], found.span[1]) or find(_SOME_REQUESTS, words[0])
    return f'it holds only for a case ("{case[0]}")' if case else ""


def _is_about_other_writing(found: Constraint, clause: Clause, setting: Surroundings) -> str:
    if has("(?:an?|all|each|every|your) commits?(?! messages?)|commit .* trailers?", clause.words):
        return "it is about a commit, not the reply"
    if setting.is_short or has(f"{NAMES_THE_REPLY}|final message", clause.words):
        return ""
    rule = setting.rule_of(clause)
    context = " ".join([*rule.headings[-1:], rule.lead_in]).lower()
    if topic := find(_OTHER_WRITING, context):
        return f'it stands under "{topic[0]}", so it may not be about the reply'
    is_said = found.function is banned_phrases and has("say|words?|phrases?", clause.words)
    is_banned = found.function in (emoji, apologies) or found.arguments.get("elements") == ["nested bullet"]
    is_for_replies = has(r"(?:answer|repl|respon|message|tone|communicat)\w*", context)
    if setting.is_for_agent and not (is_said or is_for_replies or (is_banned and found.arguments.get("most") == 0)):
        return "the prompt is for an agent, and this may be about the files that it writes"
    return ""


def _is_about_data(found: Constraint, clause: Clause, setting: Surroundings) -> str:
    mark = found.arguments["mark"] if found.function is punctuation else ""
    is_syntax = mark not in ("", "em dash", "exclamation mark", "backtick", "non-ASCII character")
    is_part = setting.wants_data and (is_syntax or found.scope.part or has(_PART_OF_DATA, clause.words))
    return "it is about a part of the data, not the reply's text" if is_part else ""


def _is_overridden(found: Constraint, clause: Clause, setting: Surroundings) -> str:
    if found.asks and setting.fixed_replies:
        return f'another rule lays down the reply "{setting.fixed_replies[0]}", which would break it'
    for other in setting.concessions_on(found.topic) if found.topic else ():
        if other is not clause and (other.mood == Mood.PERMISSION or found.asks or not other.negated):
            return f"another rule makes an exception to it ({other.text[:80]})"
    return ""


def _is_broken_by_repeating(found: Constraint, clause: Clause, setting: Surroundings) -> str:
    """A reply that opens with the request holds the request's words, whatever its own part does."""
    is_limit = bool(found.arguments.get("most")) and found.function is not bullet_count
    is_limit = is_limit and not setting.says(r"(?:including|counting) (?:\w+ ){1,2}(?:request|question|prompt)")
    if not setting.is_short or not (is_limit or found.function in (banned_phrases, letter_case)):
        return ""
    repetitions = (each for order in setting.orders for each in read_repetition(order, setting))
    request = " ".join(each.arguments.get("request", "") for each in repetitions).strip().lower()
    breaks_it = request and any(each.lower() in request for each in found.arguments.get("phrases", [""]))
    return "the reply must also repeat the request, which could break it" if breaks_it else ""
