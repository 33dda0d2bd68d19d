"""Find which format the prompt demands of every reply. Most mentions of "JSON" demand nothing."""

import re
from dataclasses import dataclass, field

from prompt2loop.prompts.grammar import LITERAL, Clause, Mood, Parsed
from prompt2loop.records import Declined, Rule

Said = tuple[Rule, Clause]

_FORMAT = re.compile(
    r"(?<![a-z0-9./_-])(jsonl|ndjson|json|ya?ml|xml|csv|tsv|(?:comma|semicolon|tab)[- ](?:separat|delimit)ed (?:values"
    r"|rows))"
    r"(?![a-z0-9_]|-rpc|\.(?!loads|parse)\w)"
)
_SPELLINGS = {"yml": "yaml", "ndj": "jsonl", "com": "csv", "sem": "csv", "tab": "tsv"}  # by their first three letters
_BY_LINE = re.compile(r"json lines|(?:per|each|own|every) line|newline-delimited")
_ASKS = re.compile(
    r"\b(?:respond|reply|answer|output|return|emit|produce|give|send|hand|provide|print|format|wrap|write|extract"
    r"|present|deliver|generate|convert|express|structure|seriali[sz]e|encode|put|spit|stick|use|want|need|expect"
    r"|accept|only|just|nothing|valid|strict|raw|pure|always|speak|talk|come back|turn|finish|end|pars(?:e|able)"
    r"|per line|^export(?= as))(?:s|ed|ing)?\b|输出|返回|回复|回答|格式"
)
_ELSEWHERE = re.compile(
    r"\b(?:tools?|arguments?|configs?|configurations?|logs?|logging|endpoints?|apis?|functions?|scripts?|handlers?"
    r"|library|module|fixtures?|files|settings|manifests?|cli|commands?|sav(?:e|ed|es)|stored?|upload|attach\w*"
    r"|read(?!:|$)"
    r"|about|explain|describe|exports?(?! as )|patch|method|class|programs?|code that"
    r"|how to|teach|mention|learn|examples? of|whether|what|why|discuss|recommend|suggest|validate|review|fix)\b"
)
_DETAILS = re.compile(r"\b(?:with|so|for|keys?|fields?|that|containing)\b|[:(]")
_REFUSED = re.compile(
    r"(?:\b(?:not|never) (?:ever )?(?:\w+ ){1,3}?(?:in |with |as )?|\b(?:no|not|never|avoid) )(?:raw |any )?$"
)
_DOUBLE_NEGATIVE = re.compile(r"invalid|malformed|broken|not valid|(?:anything|nothing)\b.* (?:but|than|except|is not)")
_A_PART = re.compile(r"'s| (?:bool|number|string|value|key|field|null|int|cell|tags?\b)")
_A_PLACE = re.compile(r"\b(?:in|inside|of|from|to|around|outside|after|before) (?:the|your|this|any) (?:\w+ )?$")
_A_LAYOUT = re.compile(r" (?:format|struct|schema|shape|template)")
_THE_REPLY = re.compile(
    r"\b(?:outputs?|responses?|repl(?:y|ies)|answers?|results?|everything|it|that|whatever|anything|all|this"
    r"|format|you|thing|message|body|payload)\b"
)
_SOME_REPLIES = re.compile(r"^(?:most|some|many|error|failure|internal)\b")
_WAY_OUT = re.compile(
    r"\b(?:reply|respond|answer|say|output|return|print)(?: (?:with|only|just|exactly|the (?:single )?\w+))*:? "
    rf"(?:{LITERAL}|[A-Z_]{{3,}}\b|nothing|so\b|in (?:plain|prose|natural)|plain text|normally)"
    r"|\bask (?:the|for|a|them)\b|\brefuse\b|\bdecline\b|\btell the\b"
)
_OF_A_VALUE = re.compile(
    r"(?i:json|null|n/a|\b(?:fields?|keys?|values?|columns?|cells?)\b)|[{`]|\[\]|[a-z]_[a-z]"
    r"|\b(?:for|as|in) (?:the|it|that)\b"
)


@dataclass
class Formats:
    demands: dict[str, list[Said]] = field(default_factory=dict)  # by format, in lower case
    doubts: list[Declined] = field(default_factory=list)
    mentioned: set[str] = field(default_factory=set)  # by a clause that binds the reply
    unsure: str = ""  # why some good replies may be in another format

    def certain(self, name: str) -> bool:
        return name in self.demands and not self.unsure


def find_formats(parsed: Parsed) -> Formats:
    found = Formats()
    said = [(rule, clause) for rule, clauses in parsed for clause in clauses]
    for rule, clause in said:
        if not clause.about_input and clause.mood not in (Mood.REASON, Mood.QUESTION):
            _read_clause(found, rule, clause)
    if len(found.demands) > 1:
        found.unsure = f"the prompt asks for more than one format ({', '.join(found.demands).upper()})"
    for rule, clause in said if found.demands else ():
        if clause.condition and _is_way_out(clause):
            found.unsure = f"line {rule.line} allows another kind of reply ({clause.condition})"
    return found


def _is_way_out(clause: Clause) -> bool:
    """As in 'if it is no invoice, reply "NONE"'."""
    match = _WAY_OUT.search(clause.cased[:1].lower() + clause.cased[1:])
    text = re.sub(r"`([A-Z_ ]{3,})`", r"\1", clause.text)  # a word in capitals is an answer, and no field
    return bool(match and not clause.forbids(match.start()) and not _OF_A_VALUE.search(text))


def _read_clause(found: Formats, rule: Rule, clause: Clause) -> None:
    words = clause.words
    mentions = list(_FORMAT.finditer(words))
    wanted = [each for each in mentions if _DOUBLE_NEGATIVE.search(words) or not _is_refused(each)]
    if not wanted:
        return
    mention = wanted[-1] if re.search(r"\b(?:convert|turn|transform)\b", words) else wanted[0]
    step = re.split(r"\b(?:then|and)\b", words[: mention.start()])[-1] + words[mention.start() :]
    if _ELSEWHERE.search(_DETAILS.split(step)[0]):
        return
    name = _SPELLINGS.get(mention[1][:3], mention[1])
    name = "jsonl" if name == "json" and _BY_LINE.search(words) else name
    if not clause.doubt:
        found.mentioned.add(name)
    if not _is_demand(clause, mention):
        return
    is_one_of_two = re.match(r"(?: \w+)? or (?!nothing|else)", words[mention.end() :])
    if clause.doubt or is_one_of_two or words[: mention.start()].endswith(" or "):
        found.doubts.append(Declined(rule.id, clause.doubt or "it allows more than one format"))
    else:
        found.demands.setdefault(name, []).append((rule, clause))


def _is_refused(mention: re.Match[str]) -> bool:
    """As in "never reply in JSON", but not "never wrap JSON in a fence"."""
    ends_there = re.match(r"(?: format| output)?(?:$|[,.!]| or )", mention.string[mention.end() :])
    return bool(ends_there and _REFUSED.search(mention.string[: mention.start()]))


def _is_demand(clause: Clause, mention: re.Match[str]) -> bool:
    """Tell "reply in JSON" from "in the JSON, `x` is a number", which takes it for granted."""
    words, subject = clause.words, clause.subject
    before, after = words[: mention.start()], words[mention.end() :]
    if re.search("不|禁止|输入", before) or mention[0] in clause.condition + clause.exception or _A_PART.match(after):
        return False
    if _A_PLACE.search(before):
        return bool(_A_LAYOUT.match(after))
    if clause.forbids(mention.start()) and not _DOUBLE_NEGATIVE.search(words):
        return False
    if _FORMAT.search(subject):
        return bool(re.search(r"\b(?:must|should|has|have|needs?|only|required)\b", after) or "your" in before)
    if re.search(r"parser|downstream", subject) or (subject in ("we", "i") and clause.mood == Mood.STATEMENT):
        return bool(re.search(r"\b(?:expects?|needs?|requires?|only|anything)\b", words))
    if _SOME_REPLIES.search(subject):
        return False
    if subject not in ("", "you", "we", "i"):
        return bool(_THE_REPLY.search(subject)) and not re.search(rf"{LITERAL}|\bfield|\bkey", subject)
    return bool(_ASKS.search(words)) or len(words.split()) <= 4
