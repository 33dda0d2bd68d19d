"""Which format the prompt demands of every reply, and what may stand around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from prompt2loop.checks.json_text import json_lines, json_wrapping, not_json, valid_json
from prompt2loop.checks.yaml_text import valid_yaml
from prompt2loop.compiler.grammar import LITERAL, Clause, Mood
from prompt2loop.compiler.structured.coverage import is_covered
from prompt2loop.records import CheckSpec, Declined, Rule

Parsed = Sequence[tuple[Rule, list[Clause]]]

_FORMAT = re.compile(r"(?<![a-z0-9./_-])(jsonl|ndjson|json|ya?ml|xml|csv|tsv)(?![a-z0-9_]|-rpc|\.(?!loads|parse)\w)")
_REPLY = r"(?:outputs?|responses?|repl(?:y|ies)|answers?|results?|everything|it|that|whatever|anything|all|this)"
_ASKS = re.compile(
    r"\b(?:respond|reply|answer|output|return|emit|produce|give|send|hand|provide|print|format|wrap|write|extract|present"
    r"|deliver|generate|convert|express|structure|seriali[sz]e|encode|put|spit|stick|use|want|need|expect|accept|only"
    r"|just|nothing|valid|strict|raw|pure|always|speak|talk|come back|turn)(?:s|ed|ing)?\b"
    r"|输出|返回|回复|回答|格式"
)
_ELSEWHERE = re.compile(
    r"\b(?:tools?|arguments?|configs?|configurations?|logs?|logging|endpoints?|apis?|functions?|scripts?|handlers?"
    r"|library|module|headers? and|fixtures?|files|settings|manifests?|cli|commands?|save|store|upload|attach\w*|read"
    r"|about|explain|sav(?:ed|es)|stored|exports?|patch|method|class|programs?)\b"
)
_NEGATED_FORMAT = re.compile(
    r"(?:\b(?:not|never) (?:ever )?(?:\w+ ){1,3}?(?:in |with |as )?|\b(?:no|not|never|avoid) )(?:raw |any )?$"
)
_FENCE = re.compile(
    r"```|code[- ]?(?:block|fence)|\bfenc(?:es?|ed|ing)\b|back-?ticks?|\bticks\b|markdown|json block|代码块"
)
_PROSE = re.compile(
    r"\b(?:text|prose|preamble|commentary|explanations?|chatter|intro\w*|words|anything|nothing|chit-?chat|remarks)\b|文本|解释"
)
_AROUND = re.compile(r"\b(?:before|after|around|outside|surrounding|besides?|else|other than|but|except)\b|之[前后外]")
_STRICT = re.compile(
    r"\b(?:only|valid|raw|pure|strict\w*|bare|plain|nothing|just|pars\w+|loads|directly|solely)\b|仅|只|有效"
)
_SYNTAX = re.compile(r"trailing commas?|(?:double|single)[- ]quot|\bcomments\b|\bescape")
_BESIDE = re.compile(
    r"\b(?:end|finish|conclude|close|follow\w*|append|start|begin)\b.{0,40}\b(?:with|by)\b.{0,30}json"
    r"|\b(?:then|finally|afterwards?|lastly)\b.{0,40}json|json.{0,40}\b(?:at the end|followed by|last line|then explain)"
    r"|\b(?:before|after|outside|below|above)\b.{0,25}json|\binclude an? (?:\w+ )?json|<\w+>|\bafter (?:your|the) \w+,"
)
_WAY_OUT = re.compile(
    rf"\b(?:reply|respond|answer|say|output|return|write|print)(?: (?:with|only|just|exactly|the (?:single )?\w+))*:? "
    rf"(?:{LITERAL}|[A-Z_]{{3,}}\b|nothing|so\b|in (?:plain|prose|natural)|plain text|normally)"
    r"|\bask (?:the|for|a|them)\b|\brefuse\b|\bdecline\b|\btell the\b",
)


@dataclass
class Formats:
    demands: dict[str, list[tuple[Rule, Clause]]] = field(default_factory=dict)  # by format, in lower case
    doubts: list[Declined] = field(default_factory=list)
    bans: list[tuple[Rule, Clause]] = field(default_factory=list)  # of JSON
    mentioned: set[str] = field(default_factory=set)  # by a clause that binds the reply
    unsure: str = ""  # why some good replies may be in another format

    def certain(self, name: str) -> bool:
        return name in self.demands and not self.unsure


def find_formats(parsed: Parsed) -> Formats:
    found = Formats()
    for rule, clauses in parsed:
        for clause in clauses:
            _read_clause(found, rule, clause)
    if len(found.demands.keys() - {"jsonl"}) > 1:
        found.unsure = f"the prompt asks for more than one format ({', '.join(found.demands).upper()})"
    elif "jsonl" in found.demands:
        found.demands.pop("json", None)
    for rule, clause in ((rule, clause) for rule, clauses in parsed for clause in clauses if clause.condition):
        if found.demands and _is_way_out(clause):
            found.unsure = f"line {rule.line} allows another kind of reply ({clause.condition})"
    return found


def _is_way_out(clause: Clause) -> bool:
    match = _WAY_OUT.search(clause.cased[:1].lower() + clause.cased[1:])
    if not match or clause.forbids(match.start()) or re.search(r"json|\{|null|\[\]", clause.text.lower()):
        return False
    return not re.search(
        r"\b(?:fields?|keys?|values?|columns?|cells?)\b|`|\w_\w|\b(?:for|as|in) (?:the|it|that)\b", clause.text.lower()
    )


def _read_clause(found: Formats, rule: Rule, clause: Clause) -> None:
    words = clause.words
    mentions = list(_FORMAT.finditer(words))
    if not mentions or clause.about_input or clause.mood == Mood.REASON:
        return
    wanted = [
        each for each in mentions if not _NEGATED_FORMAT.search(words[: each.start()].replace("anything but", "-"))
    ]
    if not wanted:
        is_bare = not words[mentions[0].end() :].strip(" .!") or words[mentions[0].end()] == ","
        if (
            mentions[0][1] == "json"
            and is_bare
            and not clause.doubt
            and not re.search("invalid|malformed|broken|wrap", words)
        ):
            found.bans.append((rule, clause))
            return
        wanted = [] if is_bare and not re.search("invalid|malformed|broken", words) else mentions
    names = {each[1].replace("yml", "yaml").replace("ndjson", "jsonl") for each in wanted}
    if not wanted or _ELSEWHERE.search(re.split(r"\b(?:with|so|for|keys?|fields?|that|containing)\b|[:(]", words)[0]):
        return
    name = (
        "jsonl"
        if "json" in names and re.search(r"json lines|(?:per|each|own|every) line|newline-del", words)
        else min(names)
    )
    if not clause.doubt:
        found.mentioned.add(name)
    if not _is_demand(clause, wanted[0]):
        return
    if len(names) > 1 and re.search(r"\b(?:from|into|to)\b", words[wanted[0].start() :]):
        name = wanted[-1][1].replace("yml", "yaml")
    elif len(names) > 1 or re.match(r"(?: \w+)? or (?!nothing|else)", words[wanted[0].end() :]):
        found.doubts.append(Declined(rule.id, "it allows more than one format"))
        return
    if clause.doubt:
        found.doubts.append(Declined(rule.id, clause.doubt))
    else:
        found.demands.setdefault(name, []).append((rule, clause))


def _is_demand(clause: Clause, mention: re.Match[str]) -> bool:
    """ "Reply in JSON" demands it. "In the JSON, `x` is a number" only takes it for granted."""
    before, after = clause.words[: mention.start()], clause.words[mention.end() :]
    if re.search("不|禁止|输入", before) or mention[0] in clause.condition + clause.exception:
        return False
    if clause.mood == Mood.QUESTION or re.match(r" (?:bool|number|string|value|key|field|null|int|tags?\b)", after):
        return False
    if re.search(r"\b(?:in|inside|of|from|to|around|outside|after|before) (?:the|your|this|any) (?:\w+ )?$", before):
        return bool(
            re.search(r"\b(?:in) (?:the|this) (?:following |same |exact )?$", before)
            and re.match(" (?:format|struct|schema|shape)", after)
        )
    if clause.negated and not re.search(
        r"invalid|malformed|broken|(?:anything|nothing)\b.* (?:but|than|except)|^json|not valid", clause.words
    ):
        return False
    subject = clause.subject
    if subject and subject not in ("you", "we", "i") and not _FORMAT.search(subject):
        is_reader = re.search(r"\b(?:expects?|accepts?|needs?|wants?|requires?|parses|reads) (?:\w+ ){0,3}$", before)
        is_reply = re.search(rf"\b(?:{_REPLY}|format|you)\b", subject) and not re.search(
            rf"{LITERAL}|\bfield|\bkey", subject
        )
        return bool(is_reply or (is_reader and clause.mood == Mood.ORDER))
    if _FORMAT.search(subject):
        return bool(re.search(r"\b(?:must|should|has|have|needs?|only|required)\b", after) or "your" in before)
    return bool(_ASKS.search(clause.words)) or len(clause.words.split()) <= 4 or "format" in before


def read_wrapping(parsed: Parsed, formats: Formats, *, has_fields: bool) -> Iterator[CheckSpec | Declined]:
    """The checks that the reply is JSON or YAML, and of what stands around it."""
    yield from formats.doubts
    for rule, clause in formats.bans if "json" not in formats.demands else ():
        yield _spec(rule, not_json, {}, "no JSON", is_covered(clause))
    if formats.unsure:
        yield from (Declined(rule.id, formats.unsure) for each in formats.demands.values() for rule, _ in each)
        return
    for rule, _ in formats.demands.get("jsonl", ()):
        yield _spec(rule, json_lines, {}, "a JSON value on each line", False)
    clauses = [(rule, clause) for rule, each in parsed for clause in each]
    fences = [(rule, clause, said) for rule, clause in clauses if (said := _says_of_fence(clause))]
    for rule, clause in formats.demands.get("yaml", ()):
        bare = any(said == "never" for _, _, said in fences)
        yield _spec(rule, valid_yaml, {"fence": False} if bare else {}, "valid YAML", is_covered(clause))
    if "json" in formats.demands or ("json" in formats.mentioned and len(parsed) <= 3 and not formats.demands):
        yield from _read_json(clauses, fences, formats.demands.get("json", []), has_fields)


def _read_json(
    clauses: list[tuple[Rule, Clause]],
    fences: list[tuple[Rule, Clause, str]],
    demands: list[tuple[Rule, Clause]],
    has_fields: bool,
) -> Iterator[CheckSpec]:
    alone = [(rule, clause) for rule, clause in clauses if _forbids_prose(clause)]
    said = {each for _, _, each in fences}
    is_strict = has_fields or any(_STRICT.search(clause.words) for _, clause in [*demands, *alone])
    if "never" in said or not said:
        fence = "never" if is_strict or said or alone else "allowed"
    else:
        fence = "allowed"
    beside = any(
        _BESIDE.search(clause.text.lower()) and not clause.negated and not clause.about_input for _, clause in clauses
    )
    only = alone or any(re.search(r"\b(?:only|entire|whole|just|nothing)\b", clause.words) for _, clause in demands)
    prose = beside or ("required" in said and not only)

    found: dict[tuple[str, str], CheckSpec] = {}
    syntax = [(rule, clause) for rule, clause in clauses if _is_about_syntax(clause)]
    # "You summarise tickets as JSON" is the task. Where another rule is about the format alone, the check is its.
    if any(is_covered(clause) for _, clause in demands):
        demands = [(rule, clause) for rule, clause in demands if is_covered(clause) or _STRICT.search(clause.words)]
    for rule, clause in demands + syntax:
        own = next((each for other, _, each in fences if other is rule), fence)
        found[rule.id, ""] = _spec(rule, valid_json, _wrapping(own, prose), _in_words(own, prose), is_covered(clause))
    for rule, clause, own in fences:
        if own != "allowed" and (rule.id, "") not in found:
            description = "no code fence around the JSON" if own == "never" else "the JSON in a code fence"
            found[rule.id, "fence"] = _spec(rule, json_wrapping, _wrapping(own, True), description, is_covered(clause))
    for rule, clause in alone:
        if (rule.id, "") not in found and not beside:
            own = "allowed" if said else fence
            description = "no text around the JSON"
            found[rule.id, "prose"] = _spec(rule, json_wrapping, _wrapping(own, False), description, is_covered(clause))
    if not demands and not syntax and (found or has_fields):
        rule = next(rule for rule, clause in clauses if "json" in clause.words)
        yield _spec(rule, valid_json, _wrapping("allowed", True), "valid JSON", True)
    yield from found.values()


def _says_of_fence(clause: Clause) -> str:
    match = _FENCE.search(clause.words) or re.search("```", clause.text)
    if not match or clause.about_input or clause.mood == Mood.REASON:
        return ""
    position = min(match.start(), len(clause.words))
    if re.search(r"\b(?:inside|in|within) (?:\w+ ){0,2}(?:values?|fields?|strings?)\b", clause.words):
        return ""
    if clause.forbids(position) or re.search("不|禁止|无需", clause.words):
        is_around = not re.search(r"\b(?:outside|before|after|but|except|other than)\b", clause.words[:position])
        return "never" if is_around and not clause.doubt else "allowed"
    is_asked = re.search(r"\b(?:in|inside|within|into|as|use|with|wrap\w*)\b", clause.words[:position])
    is_fence = re.search(r"```|code|fenc|tick", clause.text.lower())
    return "required" if is_asked and is_fence and not clause.doubt and "json" in clause.text.lower() else "allowed"


def _forbids_prose(clause: Clause) -> bool:
    words = clause.words
    match = _PROSE.search(words)
    if not match or clause.condition or clause.about_input or clause.mood not in (Mood.ORDER, Mood.STATEMENT):
        return False
    if re.search(rf"{LITERAL}|\b(?:fields?|keys?|values?)\b|\d", words[match.start() :]) or _is_about_syntax(clause):
        return False
    is_denied = clause.forbids(match.start()) or match[0] == "nothing" or "不" in words
    is_beside = _AROUND.search(words) and ("json" in words or re.search(r"\b(?:it|else|object|array)\b", words))
    is_extra = re.match(
        r"(?:no|do not \w+(?: any)?|never \w+(?: any)?) (?:\w+ )?(?:text|prose|preamble|commentary|explanations?)(?:$|,| or)",
        words,
    )
    return bool(is_denied and (is_beside or is_extra))


def _is_about_syntax(clause: Clause) -> bool:
    match = _SYNTAX.search(clause.words)
    if not match or clause.doubt or re.search(LITERAL, clause.words):
        return False
    return clause.forbids(match.start()) != match[0].startswith(("double", "escape")) and (
        "json" in clause.words or len(clause.words.split()) <= 8
    )


def _wrapping(fence: str, prose: bool) -> dict[str, Any]:
    return ({"fence": fence} if fence != "never" else {}) | ({"prose": True} if prose else {})


def _in_words(fence: str, prose: bool) -> str:
    return "valid JSON" + (" in a code fence" if fence == "required" else "") + ("" if prose else " and nothing else")


def _spec(rule: Rule, function: Any, arguments: dict[str, Any], description: str, whole: bool) -> CheckSpec:
    return CheckSpec(function, arguments, (rule.id,), rule.statement, description, whole)
