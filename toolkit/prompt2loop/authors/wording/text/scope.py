"""What a requirement holds for: the reply, a section, each item, or something that no check can find.

A clause can name its holder in four places: as a label ("Bullets: ..."), as its subject, as the object of its verb
("keep each bullet ..."), or after a preposition ("... in every line").
"""

import re
from collections.abc import Iterator

from prompt2loop.authors.wording.text.constraint import Scope
from prompt2loop.authors.wording.text.mention import IS_REQUIRED, Naming
from prompt2loop.authors.wording.text.setting import Surroundings
from prompt2loop.prompts.grammar import LITERAL, Clause, Mood
from prompt2loop.prompts.grammar.matching import any_of, blank, either, find, find_all, has, is_just, opens
from prompt2loop.prompts.grammar.vocabulary import DETERMINER, OPENER, REPLY, VERB

_ORDINALS = {"first": 1, "opening": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7}
_UNIT = r"(?:bullet(?:ed)?(?: point| item)?(?!(?:ed)? lists)|list item|item|point|step|line|sentence|paragraph)"
PART = either(
    rf"(?:each|every|per|any|no|all|individual)(?: of)?(?: the| your| single| individual| one)? (?P<each>{_UNIT})s?",
    rf"(?:very )?(?P<ordinal>{'|'.join(_ORDINALS)}|\d+(?:st|nd|rd|th)|last|final|closing) (?P<nth>{_UNIT})",
    r"(?P<numbered>paragraph|line|sentence|bullet) #?(?P<number>\d+)",
    r"(?P<title>subject(?: line)?s?|titles?|headlines?)",
    rf"(?P<plural>{_UNIT})(?:s| length| width)",
)
_ANOTHER_NOUN = r" (?!(?:of|in|for|you|that|under|to|at|always|never|only|max\w*|tops)\b)[a-z]"  # "line breaks"
_HANDLES = any_of("""
    keep limit cap restrict make hold trim cut format write wrap put enclose surround start begin open end finish close
    conclude prefix sign render present structure type print spell give provide return output send deliver leave
    translate capitali[sz]e start(?:ing)? end(?:ing)?
""")
_ENDS_OBJECT = any_of("""
    to in into with without under at below within as using of between by on inside short brief concise free only
    entirely no and out for about that which is less fewer exactly strictly sure off up rather instead not
""")
_OBJECT = (
    rf"(?:^|(?:{OPENER}|not|never|must|should|to|and|stop|quit)[,:]? )(?P<verb>{_HANDLES})(?: off| me| us| back)?+"
    rf"(?P<object>(?: (?!{_ENDS_OBJECT}\b)[^ ,:\x00]+){{1,4}})"
)
_NO_OBJECT = rf"(?:(?:{DETERMINER}|use|it|up|following|exact)\b ?)+|{LITERAL}"
# A label that says what kind of rule follows, rather than what it is for.
_KIND_OF_RULE = any_of("""
    rules? length limits? format(?:ting)? style tone language wrap constraints? requirements? words? list count cap
    max(?:imum)? min(?:imum)? budget note warning policy reminder thing again only no not never banned forbidden avoid
    reasons? time all case task punctuation nb fyi update ps please brief short concise up brevity use include say
    reply respond answer mirror end start keep write don'ts (?:black|block|deny|ban)_?list
""")
# "Password rules" are about passwords, but "house rules" are about the reply.
_KIND_OF_RULES = "house|brand|hard|strict|ground|general|basic|other|additional|writing|content|legal|privacy|key"
_PREPOSITION = any_of("in inside within throughout for per on from out_of across (?:start|end|beginning)_of")
_ENDS_PLACE = r"[,;:\x00]| (?:and|or|but|at|using|with|about|into|from|ever|anywhere|please|is|are|must|should)\b"
# These follow a preposition without narrowing anything: "for any reason", "in total", "in square brackets".
_ANYWHERE = r"(?:(?:any|the|a|all|each|every|this|our) )?" + either(
    any_of("""
        reasons? circumstances? total length all general cases? way form kind markdown now here there conversation chat
        me us go time full order english emphasis effect place front_of seo legal compliance privacy security safety
        accessibility readability clarity consistency brevity example instance request question its_own a_row sms
        (?:new|separate)_line format bold plain (?:lower|upper)_?cases? capitals? caps style process
        somewhere your_vocabulary correspondence communications?
    """),
    rf"{LITERAL} (?:form|format|style)",
    r"(?:users?|customers?)(?! (?:who|with|from|in|on|that)\b)",
    r"(?:square |curly |double |angle |angular )*(?:brackets|braces|parentheses)",
)
_FACT = "it states a fact and requires nothing"
# These subjects name the rule or its values, not a thing that it is about.
_THE_RULE = either(
    r"(?:(?:the|our|your|hard|word|length|char\w*|reply|response) )*(?:limit|cap|max(?:imum)?|minimum|budget|rule)",
    r"(?:the following|these|the|banned|forbidden) (?:words|phrases|terms)",
)


def find_scope(mention: Naming, setting: Surroundings, *, places: bool = True) -> Scope:
    """With `places`, an "in ..." or "for ..." that names nothing known narrows the rule past checking."""
    clause = mention.clause
    words = _surroundings(mention)
    subject = "" if clause.subject in mention.words or _is_subject(mention) else clause.subject
    subject = re.sub(r" (?:always|never|only|also)$", "", subject)
    if mention.is_forbidden and mention.follows("will not read") and clause.quantities:  # whoever it is, it is a limit
        return Scope()
    holders = [subject, _label(words[: mention.start]), _object(mention, words, setting)]
    locations = [*_places(words, mention), *_opening_parts(words[: mention.start])]
    section = _section(mention, words, setting)
    part = _each_of_them(mention, words) or next(filter(None, map(_part_named, [*holders, *locations])), "")
    if find(rf"(?:before|after|between|above|below) (?:the |an? )?{PART}", words) and not section:
        return Scope(doubt="it is about what stands beside a part of the reply")
    if part == "title" and not (setting.is_short or setting.products & {"title", "headline"}):
        return Scope(doubt="it is about a title, which may be any part of the reply")
    if not section and (doubt := _fact_doubt(mention, subject, setting)):
        return Scope(doubt=doubt)
    owner = find(rf"{PART} of (?P<owner>(?:the|an?|our) .+|python|code|sql)", subject)
    if owner and not section and not setting.is_reply(owner["owner"]):
        return Scope(doubt=about_another(clause, subject))
    if section or part:
        return Scope(part.replace("paragraph", "block") if setting.counts_blocks else part, section)
    if others := [
        each
        for each in holders
        if each and not (is_just(f"we|i|the list|whatever.*|{_THE_RULE}", each) or setting.is_reply(each))
    ]:
        return Scope(doubt=about_another(clause, others[0]))
    # In a task, "for children" and "on gardening" say what to write.
    is_task = setting.is_short and opens(r"(?:\w+ ){1,2}an? \w+", mention.before) and not clause.negated
    for place in locations if places and (mention.edge or not is_task) else ():
        noun = re.sub(rf"^{_PREPOSITION} (?:(?:any|all|each|every one) of )?", "", place)
        if not (opens(_ANYWHERE, noun) or setting.is_reply(noun, is_place=True)):
            return Scope(doubt=f'it holds only "{clause.restore(place)}"')
    return Scope()


def about_another(clause: Clause, thing: str) -> str:
    return f'it is about "{clause.restore(thing).strip(chr(0) + " ")}", which may not be the whole reply'


def _fact_doubt(mention: Naming, subject: str, setting: Surroundings) -> str:
    """A statement binds only if it rules on the reply: "Taglines are ten words max", but not "Our ad is ten words"."""
    clause, words = mention.clause, mention.clause.words
    if clause.mood != Mood.STATEMENT:
        return ""
    is_bound = any(not each.plain and (subject or not each.strict) for each in clause.quantities)
    is_banned = mention.is_forbidden and not has("with|without", mention.before)
    rules = (
        is_bound
        or is_banned
        or has(f"{IS_REQUIRED}|always|only|needs|requires|(?:is|are) the (?:limit|cap|max\\w*)", words)
    )
    if has("was|were|had|did|(?:is|are) (?:\\w+ed )?(?:below|above|attached)$|(?:we|i) have no", words):
        return _FACT
    if has(rf"^(?:your|every|each|all)|^(?:the |our )?{REPLY}(?<!text)(?<!message)$", subject) or _part_named(subject):
        return _FACT if has(r"(?:on|in|from|at) (?:our|the|this)(?! repl| respon| answer| list)", subject) else ""
    is_theirs = opens("our|my|their|his|her|its|it|this|that|there", subject) and not is_just(_THE_RULE, subject)
    is_theirs = is_theirs or (opens(r"the \w+ (?:has|contains|includes)", words) and not is_banned)
    is_general = subject.endswith("s") and not opens("the|these|those", subject) and setting.is_short
    return _FACT if is_theirs or not (rules or is_general) else ""


def _surroundings(mention: Naming) -> str:
    """The clause's words, without the requirement itself, other bounds, its topic and its examples."""
    clause = mention.clause
    words = blank(clause.words, *clause.topic)
    for start, end in [mention.span, *((each.start, each.end) for each in clause.quantities if not each.plain)]:
        per = find(r"each|apiece|(?:per|in each|for each|a) [a-z]+", clause.words[:end], start + 3)
        words = blank(words, start, per.start() - 1 if per and (start, end) != clause.topic else end)
    example = find(r"e\.g|i\.e|such as|for example|like", words, mention.end)
    return words[: example.start()] if example else words


def _is_subject(mention: Naming) -> bool:
    subject = mention.clause.subject
    start = mention.clause.words.find(subject)
    is_named = mention.before == f"{subject} ("  # "rivals (A, B) must not be named"
    return is_named or 0 <= start <= mention.start < start + len(subject) or is_just(rf"the \w+ {LITERAL}", subject)


def _label(before: str) -> str:
    label = re.match(r"(?:for |in |on )?([^,:]{2,40})(?:: |(?<=channel) - |(?<=[a-z]s) in $)", before)
    if label and (owner := re.fullmatch(r"(?:our |the )?(\w+) (?:rules|requirements)", label[1])):
        return "" if has(f"{_KIND_OF_RULE}|{_KIND_OF_RULES}|{OPENER}", owner[1]) else owner[1]
    if label is None or has(f"{_KIND_OF_RULE}|{OPENER}$|^{VERB}(?= )", label[1]):
        return ""
    return label[1] if len(label[1].split()) <= 3 or _part_named(label[1]) else ""


def _object(mention: Naming, words: str, setting: Surroundings) -> str:
    clause, before = mention.clause, words[: mention.start]
    objects = [match for match in find_all(_OBJECT, before) if match.end("verb") > len(clause.subject)]
    objects = [match for match in objects if not before.startswith(":", match.end())]  # "Output language: ..."
    if purpose := re.match(r"to (?:make|keep) [^,]*, ", before):  # "To keep it simple, ..."
        objects = [match for match in objects if match.start("verb") >= purpose.end()]
    if piece := find(r"(?:with|includes?|contains?|has) (an? (?:\w+ )?\w+)(?= in $)", before):  # "with a chorus in"
        return piece[1]
    if not objects:
        return ""
    verb, thing = objects[-1]["verb"], objects[-1]["object"].strip()
    is_task = is_just("write|give|provide|make", verb) and (opens("an?|two", thing) or "give me" in before)
    is_laid_out = is_just("present|format|structure|return|output|give", verb) and mention.follows("(?:as|in)(?: an?)?")
    is_the_reply = setting.is_short and ((is_task and len(setting.products) <= 1) or is_laid_out)
    is_in_list = thing.endswith(" or")  # "make excuses or apologies"
    return "" if is_in_list or is_just(_NO_OBJECT, thing) or (is_the_reply and not has(PART, thing)) else thing


def _places(words: str, mention: Naming) -> Iterator[str]:
    """Each phrase such as "in every line" after the requirement."""
    after = re.split(r"\(|: |, as in\b|\b(?:no matter|regardless|even)\b", words[mention.start :])[0]
    for preposition in find_all(_PREPOSITION, after):
        place = re.split(_ENDS_PLACE, after[preposition.start() :])[0].strip()
        if place != preposition[0]:
            yield place


def _opening_parts(before: str) -> list[str]:
    """A part that opens the clause with no verb to mark it as the subject: "In each line, ...", "No line over ..."."""
    opening = find(rf"(?:^|(?<=[:,] )|(?<=and ))(?:(?:in|for|on|at the \w+ of) (?:the )?)?{PART}", before)
    if opening and opening[0].startswith("no ") and re.match(",| (?:or|and) |/", before[opening.end() :]):
        return []  # "no bullets, no tables" lists things
    return [opening[0]] if opening and not opening["title"] and (not opening["plural"] or opening.start() == 0) else []


def _section(mention: Naming, words: str, setting: Surroundings) -> str:
    clause = mention.clause
    cased = clause.cased[: len(words)]
    named = [name for name in setting.sections if re.search(rf"\b{re.escape(name)}\b", clause.restore(cased))]
    if named:
        return max(named, key=len)
    match = re.search(rf"\b(?:[Tt]he|[Yy]our) ({LITERAL}|[A-Z][\w-]*(?: [A-Z][\w-]*)*) section\b", cased)
    return clause.literals_or_text(match[1]).strip("#: ") if match else ""


def _each_of_them(mention: Naming, words: str) -> str:
    """The part of "three bullets of ten words each" and "two paragraphs, each under 50 words"."""
    is_each = re.search(
        r"\x00 (?:\w+ )?(?:each|apiece)\b(?! [a-z]{3})|\beach(?: one| of them)? (?:\w+ ){0,4}\x00", words
    )
    units = find_all(rf"({_UNIT})s", mention.before)
    return f"each {_unit(units[-1][1])}" if is_each and units else ""


def _part_named(noun_phrase: str) -> str:
    heads = (match for match in find_all(PART, noun_phrase) if not re.match(_ANOTHER_NOUN, noun_phrase[match.end() :]))
    match = next(heads, None)
    if match is None:
        return ""
    if match["number"]:
        return f"{match['numbered']} {match['number']}"
    if ordinal := match["ordinal"]:
        number = _ORDINALS.get(ordinal) or (int(ordinal[:-2]) if ordinal[0].isdigit() else 0)
        return f"{_unit(match['nth'])} {number}" if number else f"last {_unit(match['nth'])}"
    if match["title"]:
        return "" if re.match(r" of (?!the |your |each |every )", noun_phrase[match.end() :]) else "title"
    # "Write three sentences in French" has no rule for each sentence.
    return "" if has(r"\d+|two|three|four|five|few", noun_phrase) else f"each {_unit(match['each'] or match['plural'])}"


def _unit(noun: str) -> str:
    return noun if noun in ("line", "sentence", "paragraph") else "bullet"
