"""The checks that a reply is JSON or YAML, and of what may stand around it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from prompt2loop.authors.wording.emitting import check_of
from prompt2loop.authors.wording.structured.coverage import is_covered
from prompt2loop.authors.wording.structured.formats import Formats, Said
from prompt2loop.checks.builtin.json_text import json_wrapping, valid_json
from prompt2loop.checks.builtin.yaml_text import valid_yaml
from prompt2loop.prompts.grammar import LITERAL, Clause, Mood, Parsed
from prompt2loop.records import CheckSpec, Declined, Rule

_FENCE = re.compile(
    r"```|code[- ]?(?:block|fence)|\bfenc(?:es?|ed|ing)\b|\b(?:back-?)?ticks?\b|markdown|json block|代码块"
)
_IN_VALUES = re.compile(r"\b(?:inside|in|within) (?:\w+ ){0,2}(?:values?|fields?|strings?)\b")
_PROSE = re.compile(
    r"\b(?:text|prose|preamble|commentary|explanations?|chatter|intro\w*|words|anything|nothing|chit-?chat|remarks)\b"
    r"|文本|解释"
)
_AROUND = re.compile(r"\b(?:before|after|around|outside|surrounding|besides?|else|other than|but|except)\b|之[前后外]")
_NO_PROSE = re.compile(
    r"(?:no|(?:do not|never) \w+(?: any)?) (?:\w+ )?(?:text|prose|preamble|commentary|explanations?)(?:$|,| or)"
)
_STRICT = re.compile(r"\b(?:only|valid|raw|pure|strict\w*|bare|plain|nothing|just|pars\w+|loads|solely)\b|仅|只|有效")
_SYNTAX = re.compile(r"trailing commas?|(?:double|single)[- ]quot|\bcomments\b|\bescape")
_BESIDE = re.compile(
    r"\b(?:end|finish|conclude|close|followed|append)\b.{0,40}\b(?:with|by)\b.{0,30}json"
    r"|\b(?:then|finally|afterwards?|lastly|last line)\b.{0,40}(?:json|\{)"
    r"|json.{0,40}\b(?:at the end|followed by|last line|then explain)"
    r"|\b(?:before|after|outside|below|above) (?:\w+ ){0,3}json|\binclude an? (?:\w+ )?json"
    r"|\b(?:in|inside|within|between) \W?<\w+>(?=.*(?:tags?|</))|\bafter (?:your|the) \w+,"
)


def read_wrapping(parsed: Parsed, formats: Formats, *, has_fields: bool) -> Iterator[CheckSpec | Declined]:
    yield from formats.doubts
    if formats.unsure:
        yield from (Declined(rule.id, formats.unsure) for each in formats.demands.values() for rule, _ in each)
        return
    yield from (Declined(rule.id, "no check reads JSON Lines") for rule, _ in formats.demands.get("jsonl", ()))
    is_json = "json" in formats.demands or ("json" in formats.mentioned and len(parsed) <= 3 and not formats.demands)
    if has_fields and formats.mentioned == {"yaml"} and not formats.demands:  # or its fields would be sought in JSON
        said = next(
            (rule, clause) for rule, clauses in parsed for clause in clauses if re.search("ya?ml", clause.words)
        )
        yield _spec(said, valid_yaml, {}, "valid YAML")
    if not is_json and "yaml" not in formats.demands:
        return
    around = _Around.of([(rule, clause) for rule, clauses in parsed for clause in clauses])
    for said in formats.demands.get("yaml", ()):
        yield _spec(said, valid_yaml, {"fence": False} if "never" in around.fence_rules else {}, "valid YAML")
    if is_json:
        yield from _read_json(around, formats.demands.get("json", []), has_fields)


@dataclass
class _Around:
    """All that a prompt says about what stands around the data."""

    said: list[Said]
    fences: list[tuple[Said, str]]  # "never", "allowed" or "required"
    alone: list[Said]  # these forbid text
    has_text: bool  # some rule asks for text beside the data

    @staticmethod
    def of(said: list[Said]) -> "_Around":
        fences = [(each, verdict) for each in said if (verdict := _says_of_fence(each[1]))]
        asking = [clause for _, clause in said if not clause.negated and not clause.about_input]
        has_text = any(_BESIDE.search(clause.text.lower()) for clause in asking)
        return _Around(said, fences, [each for each in said if _forbids_prose(each[1])], has_text)

    @property
    def fence_rules(self) -> set[str]:
        return {verdict for _, verdict in self.fences}

    def fence_for(self, rule: Rule, *, is_strict: bool) -> str:
        """Where nothing is said, a fence is wrong only if a program is evidently going to parse the reply."""
        if own := [verdict for (other, _), verdict in self.fences if other is rule]:
            return own[0]
        if self.fence_rules:
            return "never" if self.fence_rules == {"never"} else "allowed"
        return "never" if (is_strict or self.alone) and not self.has_text else "allowed"


def _read_json(around: _Around, demands: list[Said], has_fields: bool) -> Iterator[CheckSpec]:
    is_strict = has_fields or any(_STRICT.search(clause.words) for _, clause in demands)
    is_only = around.alone or any(
        re.search(r"\b(?:only|entire|whole|just|nothing|by itself|on its own)\b", each.words) for _, each in demands
    )
    prose = (around.has_text or "required" in around.fence_rules) and not is_only
    # "You summarise tickets as JSON" is the task. Where another rule is about the format alone, the check is its.
    if any(is_covered(clause) for _, clause in demands):
        demands = [(rule, clause) for rule, clause in demands if is_covered(clause) or _STRICT.search(clause.words)]
    valid = {rule.id: (rule, clause) for rule, clause in [*filter(_is_about_syntax, around.said), *demands]}
    for said in valid.values():
        fence = around.fence_for(said[0], is_strict=is_strict or not demands)
        description = "valid JSON" + " in a code fence" * (fence == "required") + " and nothing else" * (not prose)
        yield _spec(said, valid_json, _arguments(fence, prose), description)
    wrappings = list(_read_around(around, valid))
    if not valid and (wrappings or has_fields):
        said = next(each for each in around.said if "json" in each[1].words)
        yield _spec(said, valid_json, _arguments("allowed", True), "valid JSON")
    yield from wrappings


def _read_around(around: _Around, checked: dict[str, Said]) -> Iterator[CheckSpec]:
    for said, fence in {said[0].id: (said, fence) for said, fence in around.fences}.values():
        if fence != "allowed" and said[0].id not in checked:
            description = "no code fence around the JSON" if fence == "never" else "the JSON in a code fence"
            yield _spec(said, json_wrapping, _arguments(fence, True), description)
    for said in {rule.id: (rule, clause) for rule, clause in around.alone}.values():
        if said[0].id not in checked and not around.has_text:
            fence = "allowed" if around.fences else "never"
            yield _spec(said, json_wrapping, _arguments(fence, False), "no text around the JSON")


def _says_of_fence(clause: Clause) -> str:
    words, text = clause.words, clause.text.lower()
    match = _FENCE.search(words) or re.search("```", text)
    if not match or clause.about_input or clause.mood == Mood.REASON or _IN_VALUES.search(words):
        return ""
    before = words[: match.start()]
    if clause.forbids(len(before)) or re.search("不|禁止|无需", words):
        is_about_text = re.search(r"\b(?:outside|before|after|but|except|other than)\b", before)
        return "allowed" if is_about_text or clause.doubt else "never"
    is_asked = re.search(r"\b(?:in|inside|within|into|as|use|with|wrap\w*)\b", before) and not clause.doubt
    return "required" if is_asked and re.search("```|code|fenc|tick", text) and "json" in text else "allowed"


def _forbids_prose(clause: Clause) -> bool:
    words = clause.words
    match = _PROSE.search(words)
    if not match or clause.condition or clause.about_input or clause.mood not in (Mood.ORDER, Mood.STATEMENT):
        return False
    if re.search(rf"{LITERAL}|\b(?:fields?|keys?|values?)\b|\d", words.partition(", not even ")[0]):
        return False
    is_denied = clause.forbids(match.start()) or match[0] == "nothing" or "不" in words
    is_beside = _AROUND.search(words) and re.search(r"json|\b(?:it|else|object|array)\b", words)
    return bool(is_denied and (is_beside or _NO_PROSE.match(words)))


def _is_about_syntax(said: Said) -> bool:
    """Whether it asks for what valid JSON has anyway, such as double quotes."""
    clause = said[1]
    match = _SYNTAX.search(clause.words)
    if not match or clause.doubt or re.search(rf"{LITERAL}|\b(?:field|user|customer|add|write)", clause.words):
        return False
    is_wanted = match[0].startswith(("double", "escape"))
    return clause.forbids(match.start()) != is_wanted and ("json" in clause.words or len(clause.words.split()) <= 8)


def _arguments(fence: str, prose: bool) -> dict[str, Any]:
    return ({"fence": fence} if fence != "never" else {}) | ({"prose": True} if prose else {})


def _spec(said: Said, function: Callable[..., Any], arguments: dict[str, Any], description: str) -> CheckSpec:
    rule, clause = said
    return check_of(rule, function, arguments, description, is_covered(clause))
