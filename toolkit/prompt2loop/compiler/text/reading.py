"""Run every reader over every clause, then keep the findings that bind every reply."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from prompt2loop.checks.characters import punctuation
from prompt2loop.checks.phrases import banned_phrases
from prompt2loop.compiler.grammar import Clause, Mood, parse_rules
from prompt2loop.compiler.grammar.vocabulary import MODAL, OPENER, OUTPUT, VERB
from prompt2loop.compiler.text import answers, grounding, layout, lengths, mentions, phrases, style
from prompt2loop.compiler.text.antecedents import with_antecedent
from prompt2loop.compiler.text.chinese import glossed
from prompt2loop.compiler.text.finding import Finding
from prompt2loop.compiler.text.scope import PART
from prompt2loop.compiler.text.setting import Setting
from prompt2loop.compiler.text.wording import BARS, DETERMINER, EDGE_END, EDGE_START, IDLE, PUTS
from prompt2loop.records import CheckSpec, Declined, Rule

# Narrowest first: words that one reader has accounted for are closed to the readers after it.
_READERS: list[Callable[[Clause, Setting], Iterator[Finding]]] = [
    grounding.read_repetition,
    grounding.read_grounding,
    layout.read_numbered_sections,
    layout.read_dates,
    answers.read_answers,
    layout.read_sections,
    layout.read_wrapping,
    lengths.read_lengths,
    layout.read_trimmings,
    layout.read_lists,
    layout.read_citing,
    style.read_language,
    style.read_voice,
    style.read_allowed_links,
    mentions.read_mentions,
    style.read_case,
    style.read_markdown,
    phrases.read_phrases,
]
_OTHER_WRITING = re.compile(
    r"\b(?:commits?|pull requests?|prs?|code|coding|docstrings?|comments?|naming|tests?|testing|documentation|docs|files?|plans?"
    r"|planning|tools?|logging|functions?|classes|sql|quer(?:y|ies)|changelog|git|fields?|schema|examples?|inputs?)\b"
)
_NAMES_THE_REPLY = re.compile(r"\b(?:your|final|every|each) (?:\w+ )?(?:repl(?:y|ies)|responses?|answers?)\b")
_NAMES_A_FIELD = re.compile(
    r"\b(?:json|yaml|xml|fields?|keys?|propert(?:y|ies)|attributes?|arguments?|parameters?)\b(?! (?:points?|takeaways?|words?|ideas?|abilities|terms?))"
)
_OPENS_AN_ORDER = re.compile(
    rf"(?:^|[,:] )(?:{OPENER},? )*(?:{VERB}\b|r[eé]spond|répond|antwort|\w+ (?:an?|the|me|us|this|your|it|on|about|how|why|what|\d+|two|three|some)\b|let|you )"
    rf"|\b(?:{MODAL}|want|need|would like)\b"
)
_ACCOUNTED_FOR = re.compile(
    rf"{PART.pattern}|\b(?:{PUTS}|{BARS}|{DETERMINER}|{IDLE}|{OUTPUT}|{EDGE_START}|{EDGE_END})\b"
)


def read_rules(rules: Sequence[Rule]) -> Iterator[CheckSpec | Declined]:
    setting = Setting(_in_plain_english(parse_rules(rules)))
    for rule, clauses in setting.parsed:
        yield from _read_rule(rule, clauses, setting)


def _in_plain_english(parsed: Sequence[tuple[Rule, list[Clause]]]) -> list[tuple[Rule, list[Clause]]]:
    """The same rules, with Chinese glossed and pronouns replaced by their nouns."""
    rewritten = []
    earlier: list[Clause] = []
    for index, (rule, clauses) in enumerate(parsed):
        if index and parsed[index - 1][0].line != rule.line:
            earlier = []
        start = len(earlier)
        for clause in (each for clause in clauses for each in glossed(clause)):
            # Equal sentences share one parse, and `Setting` tells clauses apart by identity.
            earlier.append(replace(with_antecedent(clause, earlier)))
        rewritten.append((rule, earlier[start:]))
    return rewritten


def _read_rule(rule: Rule, clauses: Sequence[Clause], setting: Setting) -> Iterator[CheckSpec | Declined]:
    kept: list[Finding] = []
    doubts: list[str] = []
    whole = True
    for clause in clauses:
        findings = _read_clause(clause, setting)
        judged = [(finding, _doubt(rule, clause, finding, setting)) for finding in findings]
        firm = [finding for finding, doubt in judged if not doubt]
        is_aside = clause.mood in (Mood.REASON, Mood.QUESTION) or (
            clause.mood == Mood.STATEMENT and len(clauses) > 1 and not _NAMES_THE_REPLY.search(clause.subject)
        )
        doubts += [doubt for _, doubt in judged if doubt and not is_aside]
        for finding in firm:
            if not any(_same_check(finding, other) for other in kept):
                kept.append(finding)
        if firm or not is_aside:
            whole = whole and all(finding.whole for finding in firm) and _is_covered(clause, firm)
    for finding in kept:
        arguments = {**finding.arguments, **finding.scope.arguments}
        description = finding.description + finding.scope.description
        quote = rule.statement or rule.text
        yield CheckSpec(finding.function, arguments, (rule.id,), quote, description, whole and not doubts, finding.name)
    if doubts:
        yield Declined(rule.id, doubts[0])


def _read_clause(clause: Clause, setting: Setting) -> list[Finding]:
    findings: list[Finding] = []
    for read in _READERS:
        taken = [finding.span for finding in findings]
        findings += [
            finding
            for finding in read(clause, setting)
            if not any(start < finding.span[1] <= end for start, end in taken)
        ]
    return findings


def _same_check(one: Finding, other: Finding) -> bool:
    return (one.function, one.arguments, one.scope) == (other.function, other.arguments, other.scope)


def _doubt(rule: Rule, clause: Clause, finding: Finding, setting: Setting) -> str:
    if doubt := (replace(clause, exception="") if finding.excepts else clause).doubt or finding.scope.doubt:
        return doubt
    if _is_remark(clause, finding):
        return "it is not clear that it requires anything"
    if not setting.is_short and not _NAMES_THE_REPLY.search(clause.words):
        context = f"{rule.headings[-1] if rule.headings else ''} {rule.lead_in}".lower()
        if topic := _OTHER_WRITING.search(context):
            return f'it stands under "{topic[0]}", so it may not be about the reply'
        is_anywhere = finding.name in ("no_emoji", "no_apology") or (
            finding.function is banned_phrases and re.search(r"\b(?:say|words?|phrases?)\b", clause.words)
        )
        if (
            setting.is_for_agent
            and not is_anywhere
            and not re.search(r"answer|repl|respon|message|tone|communicat", context)
        ):
            return "the prompt is for an agent, and this may be about the files that it writes"
    is_syntax = finding.function is punctuation and finding.arguments["mark"] not in (
        "em dash",
        "exclamation mark",
        "backtick",
        "emoji",
    )
    if setting.wants_data and (
        finding.scope.part
        or is_syntax
        or finding.name in ("no_greeting", "no_sign_off")
        or _NAMES_A_FIELD.search(clause.words)
    ):
        return "it is about a part of the data, not the reply's text"
    if finding.asks and setting.fixed_replies:
        return f'another rule lays down the reply "{setting.fixed_replies[0]}", which would break it'
    for other in setting.concessions if finding.topic else ():
        topic = re.search(rf"\b(?:{finding.topic})", other.text.lower()) if other is not clause else None
        if topic and (other.mood == Mood.PERMISSION or finding.asks or not other.negated):
            return f"another rule makes an exception to it ({other.text[:80]})"
    return ""


def _is_remark(clause: Clause, finding: Finding) -> bool:
    """Whether it opens like a sentence whose verb the grammar does not know, rather than like an order or a heading."""
    if clause.subject or clause.forbids(finding.span[0]) or _OPENS_AN_ORDER.search(clause.words):
        return False
    rest = re.split(r"[,(]", clause.words[finding.span[1] :])[0]
    lead = re.split(r"[:,]", clause.words[: finding.span[0]])[-1]
    is_compared = (
        any(each.strict for each in clause.quantities)
        and re.search(r"[a-z]", _ACCOUNTED_FOR.sub("", rest))
        and re.search(rf"{OUTPUT}|anything", lead)
    )
    return bool(is_compared) or len(re.findall(r"[a-z]{3,}", _ACCOUNTED_FOR.sub("", lead))) > 1


def _is_covered(clause: Clause, findings: Sequence[Finding]) -> bool:
    """Whether the clause asks for nothing beyond these findings."""
    words = clause.words
    for start, end in (finding.span for finding in findings):
        words = words[:start] + " " * (end - start) + words[end:]
    # An aside in brackets gives a reason, and an example adds nothing.
    words = re.sub(r"\([^()]*\)|\b(?:such as|e\.g|i\.e|for example|no matter|regardless|even if)\b.*", " ", words)
    for finding in findings:
        words = words.replace(finding.scope.section.lower() or "\x00", " ")
    return not re.search(r"[^\W\d_]|[\ue000-\uf8ff]", _ACCOUNTED_FOR.sub(" ", words))
