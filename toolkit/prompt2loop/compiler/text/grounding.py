"""Read rules that tie the reply to the input."""

import re
from collections.abc import Iterator

from prompt2loop.checks import grounding
from prompt2loop.checks.phrases import starts_with
from prompt2loop.compiler.grammar import LITERAL, Clause
from prompt2loop.compiler.text.finding import Finding
from prompt2loop.compiler.text.setting import Setting

_SOURCE = (
    r"(?:(?:the|your|their|that|this|provided|given|supplied|original|retrieved|attached|source|user's|customer's) )*"
    r"(?:inputs?|sources?|text|documents?|docs|context|transcripts?|articles?|passages?|e-?mails?|messages?|notes?|data|tickets?"
    r"|materials?|reports?|excerpts?|originals?|results|reviews?|contracts?|filings?|tables?|conversation|question|what you (?:were|are) given)\b"
)
_FROM_SOURCE = re.compile(
    r"\b(?:(?:comes?|taken|copied|drawn|lifted|pulled|quoted?|verbatim|word[- ]for[- ]word|exactly|directly|straight|only [\w ]{1,30}|text) from"
    r"|(?:appears?|occurs?|found|present|exists?|be|are|is|stated|given|mentioned|listed|provided)(?: (?:verbatim|exactly|literally|actually|word[- ]for[- ]word|somewhere|already))* in"
    rf"|match(?:es)?|substring of|traceable to) {_SOURCE}"
)
_NOT_IN_SOURCE = re.compile(
    rf"\b(?:not|never)(?: \w+){{0,3}} (?:in|from) {_SOURCE}|\b(?:absent|missing) from {_SOURCE}"
)
_INVENTS = re.compile(r"\b(?:invent(?:ing|ed)?|mak(?:e|ing) up|made[- ]up|fabricat\w+|hallucinat\w+)\b")
_VERBATIM = re.compile(r"\b(?:verbatim|word[- ]for[- ]word|exact (?:quot|word))")
_KINDS = {
    "numbers": r"(?<!phone )(?<!order )(?<!page )\b(?:numbers?|figures?|statistics|stats|amounts?|numeric values?)\b(?! of)",
    "quotes": r"\bquot(?:es?|ations?|ed (?:text|passages?))\b",
    "names": r"(?<!file )(?<!column )(?<!table )(?<!function )(?<!tool )(?<!field )\bnames\b|\b(?:every|any|each) name\b",
    "links": r"\b(?:links?|urls?)\b",
    "email addresses": r"\be-?mail address(?:es)?\b",
}
_UNCHANGED = re.compile(
    r"word[- ](?:for|by)[- ]word|verbatim|exact|(?:without|not|n't) (?:\w+ )?chang|\bas (?:it )?is\b|\babove\b|\bbelow\b"
)
_REPEATS = re.compile(
    r"\b(?:rep\w{0,2}eat|restate|echo|copy|parrot)(?:ing)?(?: back)? (?:\w+ ){0,4}?(?:user's |customer's )?"
    r"(?:request|question|prompt|query|sentence|text|line|message|instruction)s?\b"
)


def read_grounding(clause: Clause, setting: Setting) -> Iterator[Finding]:
    words = clause.words
    if setting.is_for_agent or re.search(r"\b(?:calculat|comput|deriv|sum\b|round)", words):
        return
    source, absent, invents = _FROM_SOURCE.search(words), _NOT_IN_SOURCE.search(words), _INVENTS.search(words)
    is_tied = bool(source and not absent and not clause.forbids(source.start()))
    is_tied = is_tied or bool(absent and re.search(r"\b(?:not|never|no|avoid)\b", words[: absent.start()]))
    is_honest = bool(invents and clause.forbids(invents.start()))
    everything = 0, len(words)
    for kind, pattern in _KINDS.items():
        named = re.search(pattern, words)
        # A number that is not in the input may have been worked out, and a name or a link may be well known.
        is_verbatim = kind == "quotes" and (is_honest or (_VERBATIM.search(words) and not clause.negated))
        if not named or not (is_tied or is_verbatim):
            continue
        known = _known(setting, kind)
        whole = not re.search(r"\b(?:facts?|claims?|dates|details|information|anything|everything)\b", words)
        if kind == "numbers":
            yield Finding(grounding.numbers_from_input, {}, "only numbers from the input", everything, whole=whole)
        elif kind == "quotes":
            yield Finding(
                grounding.quotes_from_input,
                {},
                "only quotations from the input",
                everything,
                whole=whole and setting.is_short,
            )
        elif kind == "names":
            yield Finding(grounding.names_from_input, known, "only names from the input", everything, whole=False)
        else:
            yield Finding(
                grounding.addresses_from_input,
                {"kind": kind, **known},
                f"only {kind} from the input",
                everything,
                whole=whole,
            )
    is_extract = (
        clause.subject
        and setting.is_reply(clause.subject)
        and re.search(r"substring|verbatim|word[- ]for[- ]word|copied", words)
    )
    if is_tied and is_extract and not setting.wants_data:
        yield Finding(grounding.copied_from_input, {}, "copied from the input", everything)


def _known(setting: Setting, kind: str) -> dict[str, list[str]]:
    """What the prompt itself names, which a reply may repeat."""
    pattern = r"(?<=[a-z,] )[A-Z][a-z]+" if kind == "names" else r"[\w.+/:@-]+\.[a-z]{2,}[\w/-]*"
    found = sorted({name for rule, _ in setting.parsed for name in re.findall(pattern, rule.text[:2000])})
    return {"known": found} if found else {}


def read_repetition(clause: Clause, setting: Setting) -> Iterator[Finding]:
    spelt = re.search(rf"\b(?:first,? repeat|(?:start|begin) by repeating) ({LITERAL})", clause.words)
    if spelt and not clause.negated:
        arguments = {"any_of": [clause.literals_or_text(spelt[1])]}
        yield Finding(starts_with, arguments, "opens with the given text", (0, len(clause.words)), asks=True)
        return
    match = _REPEATS.search(clause.words)
    if not match or re.search(r"\b(?:before|after) (?:you )?$", clause.words[: match.start()]):
        return
    if clause.forbids(match.start()):
        if re.search(r"(?:question|request|prompt|query)s?$", match[0]) and "same" not in match[0]:
            yield Finding(
                grounding.repeats_request, {"wanted": False}, "no repetition of the request", match.span(), whole=False
            )
        return
    about_it = " ".join(rule.text.lower() for rule, _ in setting.parsed if re.search("(?i)rep.?eat|chang", rule.text))
    about_it += setting.rule_of(clause).text.lower()
    if _UNCHANGED.search(about_it) and re.search(r"\b(?:first|before|begin|beginning|start|then)\b", about_it):
        request = _request_in_prompt(clause, setting)
        arguments = {
            **({"request": request} if request else {}),
            **({"bare": True} if "characters" in about_it else {}),
        }
        yield Finding(
            grounding.repeats_request,
            arguments,
            "opens with the request, word for word",
            (0, len(clause.words)),
            asks=True,
        )


def _request_in_prompt(clause: Clause, setting: Setting) -> str:
    """The request, where it stands in the prompt itself, above or below the order to repeat it."""
    if not setting.is_short or re.search(r"\b(?:user|customer|their)\b", clause.words):
        return ""
    line = setting.rule_of(clause).line
    rules = [rule for rule, _ in setting.parsed]
    above = [rule for rule in rules if rule.line < line]
    if "first line" in clause.words:
        above = [rule for rule in above if rule.line == rules[0].line]
    below = [rule for rule in rules if rule.line > line and "repeat" not in rule.text.lower()]
    earlier = [rule for rule in rules if rule.start < setting.rule_of(clause).start]
    return " ".join(rule.text for rule in (below if "below" in clause.words else above or below or earlier))
