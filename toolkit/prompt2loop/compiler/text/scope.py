"""What a requirement holds for: the reply, a section, each item, or something that no check can find."""

import re
from itertools import takewhile

from prompt2loop.compiler.grammar import LITERAL, Clause, Mood
from prompt2loop.compiler.grammar.vocabulary import OPENER, any_of
from prompt2loop.compiler.text.finding import Scope
from prompt2loop.compiler.text.setting import Setting
from prompt2loop.compiler.text.wording import DETERMINER, REPLY

_ORDINALS = {"first": 1, "opening": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7}
_UNIT = r"(?:bullet(?:ed)?(?: point| item)?|list item|item|point|step|line|sentence|paragraph)"
PART = re.compile(
    rf"\b(?:(?:each|every|per|any|no|all|individual)(?: of)?(?: the| your| single| individual| one)? (?P<each>{_UNIT})s?"
    rf"|(?:very )?(?P<ordinal>{'|'.join(_ORDINALS)}|\d+(?:st|nd|rd|th)|last|final|closing) (?P<nth>{_UNIT})"
    rf"|(?P<numbered>paragraph|line|sentence|bullet) #?(?P<number>\d+)"
    rf"|(?P<title>subject(?: line)?s?|titles?|headlines?)"
    rf"|(?P<plural>{_UNIT})(?:s| length| width))\b"
)
_GOVERNS_PLURAL = re.compile(
    r"(?:^|\b(?:keep|limit|make|cap|wrap|start|begin|end|finish|prefix|write|restrict|hold|in|of|on|for|max(?:imum)?|no|that"
    r"|sure|capitali[sz]e) |: )(?:(?:the|your|all|those|these|short|[A-Z-]{3,}) )*$"
)
_HANDLES = any_of("""
    keep limit cap restrict make hold trim cut format write wrap put enclose surround start begin open end finish close
    conclude prefix sign render present structure type print spell give provide return output send deliver leave translate
""")
_OBJECT = re.compile(
    rf"(?:^|\b(?:{OPENER}|not|never|must|should|to|and)[,:]? )(?P<verb>{_HANDLES}) (?:off |me |us |back )?+"
    r"(?P<object>(?:(?!(?:to|in|into|with|under|at|below|within|as|using|of|between|by|on|inside|short|brief|concise|free"
    r"|only|entirely|no|and|out|for|about|that|which|is|less|fewer|exactly|strictly|all(?= $))\b)[^ ,:]+ ){1,4})"
)
_LABEL = re.compile(r"^(?:for |in |on )?([^,:]{2,40})[:,] ")
_GENERAL_LABEL = re.compile(
    rf"(?:{OPENER}\W*)+|.*\b(?:rules?|length|limits?|format(?:ting)?|style|tone|language|wrap|constraints?|requirements?|words?|list"
    r"|count|max(?:imum)?|min(?:imum)?|cap|budget|note|warning|policy|reminder|thing|again|only|no|not|never|banned|forbidden"
    r"|avoid|reasons?|time|all|case|task|punctuation|voice|nb|fyi|update|ps|please|brief|short|concise|up|brevity)\b.*"
)
_PLACE = re.compile(
    r"\b(?:in|inside|within|throughout|for|per|on|from|out of|across|(?:start|end|beginning) of) (?!\x00)"
)
_ANYWHERE = re.compile(
    r"(?:(?:any|the|a|all|each|every|this|our) )?(?:reasons?|circumstances?|total|length|all|general|case|cases|way|form|kind"
    r"|markdown|now|here|there|conversation|chat|(?:users?|customers?)(?! who| with| from| in| on| that)|me|us|go|time|full|order|english|emphasis|effect|place"
    r"|front of|seo|legal|compliance|privacy|security|safety|accessibility|readability|clarity|consistency|brevity|example|instance|request|question|(?:square |curly |double |angle |angular )*(?:brackets|braces|parentheses)"
    r"|its own|a row|(?:new|separate) line|sms|format|bold|plain|(?:lower|upper) ?cases?|capital|caps)\b"
)
_ELSEWHERE = re.compile(r" (?:on|in|from|at) (?:our|the|this) (?!repl|respon|answer|output|list)")
_CAPACITY = re.compile(
    r"\b(?:(?:not|never) (?:\w+ )?(?:read|render|display|show|support|handle|fit|parse|take|accept|print|pronounce|speak|do)"
    r"|only (?:\w+ )?(?:fits?|shows?|displays?|holds?|has (?:room|space)|have (?:room|space)|accepts?|takes?|allows?)"
    r"|(?:fits|holds|shows|displays) (?:at most|up to|a max)|truncates?|cuts? off|chokes? on|rejects?)\b"
)
_CHANNEL = re.compile(
    r"\b(?:screen|display|widget|ui|app|card|box|banner|field|client|terminal|\w*printer|gateway|renderer|parser|engine|tts|sms"
    r"|window|bubble|frontend|front end|channel|slack|kiosk|board|viewer|tool|system|platform|column|tooltip|pager|watch)\b"
)


def find_scope(clause: Clause, span: tuple[int, int], setting: Setting, *, places: bool = True) -> Scope:
    """Read the words around `span`. With `places`, a later "in ..." or "for ..." may narrow it."""
    words = _around(clause, span)
    section = _section(clause, words, setting)
    part = _part(clause, words, span).replace("paragraph", setting.paragraph)
    if part and re.search(
        r"\b(?:before|after|between|under|above|below) (?:the |an? )?(?:" + PART.pattern + ")", words
    ):
        return Scope(doubt="it is about what stands beside a part of the reply")
    if section or part:
        if part == "title" and not (setting.is_short or setting.products & {"title", "headline"}):
            return Scope(doubt="it is about a title, which may be any part of the reply")
        is_own = PART.search(clause.subject) and not _ELSEWHERE.search(clause.subject)
        if clause.mood == Mood.STATEMENT and not is_own and not section:
            return Scope(part, section, doubt=_other_subject(clause, span, setting))
        return Scope(part, section)
    holder = _other_subject(clause, span, setting) or _other_object(clause, words, span, setting)
    return Scope(doubt=holder or (_other_place(clause, words, span, setting) if places else ""))


def _around(clause: Clause, span: tuple[int, int]) -> str:
    """The clause's words, with the requirement itself, other counts and examples blanked out."""
    words = clause.words
    for start, end in [span, *((each.start, each.end) for each in clause.quantities if each.noun and not each.plain)]:
        kept = re.search(r" (?:each|apiece|(?:per|in each|for each|a) [a-z]+)\b", words[start:end])
        end = start + kept.start() if kept else end
        words = words[:start] + "\x00" * (end - start) + words[end:]
    example = re.compile(r"\b(?:e\.g|i\.e|such as|for example|like)\b").search(words, span[1])
    return words[: example.start()] if example else words


def _section(clause: Clause, words: str, setting: Setting) -> str:
    cased = clause.cased[: len(words)]
    named = [name for name in setting.sections if re.search(rf"\b{re.escape(name)}\b", clause.restore(cased))]
    if named:
        return max(named, key=len)
    match = re.search(rf"\b(?:[Tt]he|[Yy]our) ({LITERAL}|[A-Z][\w-]*(?: [A-Z][\w-]*)*) section\b", cased)
    return clause.literals_or_text(match[1]).strip("#: ") if match else ""


def _part(clause: Clause, words: str, span: tuple[int, int]) -> str:
    is_each = re.search(
        r"\x00 (?:\w+ )?(?:each|apiece)\b(?! [a-z]{3})|\beach(?: one| of them)? (?:\w+ ){0,4}\x00", words
    )
    if is_each and (units := re.findall(rf"\b({_UNIT})s\b", clause.words[: span[0]])):
        return f"each {_unit(units[-1])}"
    for match in sorted(PART.finditer(words), key=lambda match: abs(match.start() - span[0])):
        if match["each"]:
            return f"each {_unit(match['each'])}"
        if match["number"]:
            return f"{match['numbered']} {match['number']}"
        if ordinal := match["ordinal"]:
            number = _ORDINALS.get(ordinal) or (int(ordinal[:-2]) if ordinal[0].isdigit() else 0)
            return f"{_unit(match['nth'])} {number}" if number else f"last {_unit(match['nth'])}"
        before = re.sub(
            r"[A-Za-z-]+",
            lambda word: word[0] if word[0].isupper() and word.start() else word[0].lower(),
            clause.cased[: match.start()],
        )
        if match["title"] and re.search(
            r"(?:^|\b(?:the|your|keep|limit|write|all|each|every|an?|in|for) )(?:\w+ )?$", words[: match.start()]
        ):
            if match.start() < span[0] or re.search(r"\b(?:in|for) (?:the )?$", words[: match.start()]):
                return "title"
        elif match["plural"] and (_GOVERNS_PLURAL.search(before) or _GOVERNS_PLURAL.search(words[: match.start()])):
            return f"each {_unit(match['plural'])}"
    return ""


def _unit(noun: str) -> str:
    return noun if noun in ("line", "sentence", "paragraph") else "bullet"


def _about(thing: str) -> str:
    return f'it is about "{thing.strip()}", which may not be the whole reply'


def _other_subject(clause: Clause, span: tuple[int, int], setting: Setting) -> str:
    subject = clause.subject
    position = clause.words.find(subject)
    if not subject or (position <= span[0] < position + len(subject)) or re.fullmatch(rf"the \w+ {LITERAL}", subject):
        is_fact = clause.mood == Mood.STATEMENT and (not clause.forbids(span[0]) or " with" in clause.words[: span[0]])
        is_required = re.search(
            r"\b(?:is|are) (?:\w+ly |always )?(?:required|mandatory|compulsory|a must)\b", clause.words
        )
        is_bound = any(each.start >= position + len(subject) or not each.strict for each in clause.quantities)
        return "it states a fact and requires nothing" if is_fact and not is_required and not is_bound else ""
    if re.fullmatch(
        r"(?:the following|these|the|banned|forbidden) (?:words|phrases|terms)|(?:the|your) (?:very )?(?:first|last|final) words?",
        subject,
    ):
        return ""
    subject = re.sub(r" (?:always|never|only|also|really)$", "", subject)
    if _CAPACITY.search(clause.words) and (_CHANNEL.search(subject) or " read " in clause.words or subject == "we"):
        return ""
    if clause.mood == Mood.STATEMENT:
        is_definition = re.fullmatch(r"an? \w+", subject) and not re.search(rf"\balways\b|^an? {REPLY}\b", clause.words)
        if _ELSEWHERE.search(subject) or is_definition:
            return _about(clause.restore(subject))
        if re.search(
            rf"\b(?:needs|wants|requires|expects|insists on)\b.*\b(?:every|each|all|your) {REPLY}\b", clause.words
        ):
            return ""
        if (
            re.search(
                r"\b(?:has|have) (?:banned|forbidden|vetoed)\b|\bgo(?:es)? in(?:to)? an? (?:bullet|numbered)",
                clause.words,
            )
            and setting.is_short
        ):
            return ""
        if re.search(r"\b(?:was|were|had|did)\b", clause.words):
            return "it tells of the past and requires nothing"
        is_limit = clause.forbids(span[0]) or any(not each.plain for each in clause.quantities)
        if subject in ("we", "i") or re.search(
            r"\b(?:limit|cap|maximum|max|minimum|budget|ceiling|rule|style|voice)$", subject
        ):
            is_ours = re.fullmatch(
                r"we|i|(?:(?:the|our|your|hard|word|length|character|absolute|upper|house|brand|reply|response) )*\w+",
                subject,
            )
            return (
                "" if is_ours and (is_limit or subject not in ("we", "i")) else "it states a fact and requires nothing"
            )
        if subject in ("it", "this", "there", "that"):
            return "" if "limit" in clause.words else "it states a fact and requires nothing"
    if subject in ("we", "i") or setting.is_reply(subject):
        return ""
    return _about(clause.restore(subject))


def _other_object(clause: Clause, words: str, span: tuple[int, int], setting: Setting) -> str:
    before = words[: span[0]]
    label = _LABEL.match(before)
    if label and before[label.end() - 2] == ":" and len(label[1].split()) <= 3:
        is_general = _GENERAL_LABEL.fullmatch(label[1]) or _OBJECT.match(label[1] + " ") or setting.is_reply(label[1])
        if not is_general and not re.match(r"use|include|say|reply|respond|answer|end|start", label[1]):
            return _about(clause.restore(label[1]))
    matches = list(_OBJECT.finditer(before, len(clause.subject) if before.startswith(clause.subject) else 0))
    if re.match(r"(?:end|start|begin|finish) with ", before):  # "start headers with A and end with B"
        earlier = takewhile(lambda other: other is not clause, setting.neighbours(clause))
        matches = [
            found
            for other in earlier
            if other.sentence == clause.sentence
            and (found := _OBJECT.search(other.words))
            and found["verb"] in ("start", "begin", "open")
        ]
    if not matches:
        return ""
    verb, thing = matches[-1]["verb"], matches[-1]["object"].strip()
    if re.fullmatch(rf"(?:{DETERMINER} ?)+", thing) or re.fullmatch(
        r"(?:(?:a|an|the|any|sure|your|some|all|use|this|these|it|me|us|up|following|exact) ?)+|sure .*", thing
    ):
        return ""
    is_task = (
        verb in ("write", "give", "provide", "make")
        and (thing.startswith(("a ", "an ")) or "give me" in before)
        and setting.is_short
    )
    is_laid_out = (
        setting.is_short
        and verb in ("present", "format", "structure", "return", "output", "give", "render", "provide")
        and re.search(r"\b(?:as|in) (?:an? )?$", before)
    )
    if (is_task and len(setting.products) <= 1) or is_laid_out or setting.is_reply(thing):
        return ""
    return _about(clause.restore(thing))


def _other_place(clause: Clause, words: str, span: tuple[int, int], setting: Setting) -> str:
    after = re.split(r"\(|: |\b(?:no matter|regardless|even)\b", words[span[1] :])[0]
    for place in _PLACE.finditer(after):
        phrase = re.split(
            r"[,;:\x00]| (?:and|or|but|at|ever|anywhere|please|is|are|must|should)\b", after[place.end() :]
        )[0]
        phrase = re.sub(r"^(?:any|all|each|every one) of ", "", phrase)
        if phrase and not _ANYWHERE.match(phrase) and not setting.is_reply(phrase):
            return f'it holds only "{clause.restore(place[0] + phrase).strip()}"'
    return ""
