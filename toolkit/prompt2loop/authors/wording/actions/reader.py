"""Give each clause to each reader, and keep what they find unless the wording leaves a doubt."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from prompt2loop.authors.wording.actions.bans import read_bans
from prompt2loop.authors.wording.actions.commands import command_for
from prompt2loop.authors.wording.actions.commits import COMMIT_READERS, is_about_commits
from prompt2loop.authors.wording.actions.demands import Demand, Reader, Wording, overlap
from prompt2loop.authors.wording.actions.names import Sort
from prompt2loop.authors.wording.actions.python import PYTHON_READERS, is_about_python
from prompt2loop.authors.wording.actions.reach import doubt_about, narrowing
from prompt2loop.authors.wording.actions.shell import SHELL_READERS
from prompt2loop.authors.wording.actions.sql import SQL_READERS, is_about_sql
from prompt2loop.authors.wording.actions.tools import TOOL_READERS, is_about_tools
from prompt2loop.authors.wording.actions.topic import Topic, topic_of
from prompt2loop.authors.wording.emitting import check_of
from prompt2loop.checks.expressions import LONGEST
from prompt2loop.prompts.grammar import Clause, Mood, Parsed
from prompt2loop.records import CheckSpec, Declined, Rule

_READERS: list[tuple[Sort, Callable[[Wording], bool], list[Reader]]] = [
    ("table", is_about_sql, SQL_READERS),
    ("python", is_about_python, PYTHON_READERS),
    ("command", lambda reading: True, SHELL_READERS),
    ("", is_about_commits, COMMIT_READERS),
    ("tool", is_about_tools, TOOL_READERS),
]
# "Avoid `panic!`, unsafe code and lint ignores" bans more than it names in code marks.
_LIST_GOES_ON = re.compile(r"(?:, [\w -]{1,40})*,? (?:and|or) [a-z]")
_LIST_BEGAN = re.compile(r"\b(?:or|nor) (?:the )?$")
# A clause that only says what to do in place of what is banned asks for nothing more.
_ADDS_NOTHING = re.compile(
    r"\binstead\b|^(?:and )?(?:nothing else|no (?:explanations?|prose|commentary|exceptions?))$"
    r"|^(?:so )?(?:do not|never) (?:import|use) (?:it|them)$"
)
_SECTION = r"(?i)(?:writing |unit |integration )?(?:{})(?: (?:guidelines|conventions|rules|standards|style))?:?"
# Headings that name a part of a project, with the sorts of check that could not tell that part from the rest.
_SECTIONS = {
    "tests?|testing|notebooks|benchmarks": ("python", "module", "fragment"),
    "migrations": ("python", "module", "table", "column"),
    "ci|ci/cd|dockerfiles?|github actions": ("command",),
}


def read_actions(parsed: Parsed) -> Iterator[CheckSpec | Declined]:
    topic = topic_of([rule for rule, _ in parsed])
    for rule, clauses in parsed:
        if clauses:
            yield from _read_rule(rule, clauses, topic.under(rule.headings))


def _read_rule(rule: Rule, clauses: list[Clause], topic: Topic) -> Iterator[CheckSpec | Declined]:
    kept: dict[tuple[object, str], Demand] = {}
    doubts = []
    whole = True
    for clause in clauses:
        reading = Wording(clause, clauses, topic)
        findings = _findings(reading)
        for finding in findings:
            if not (doubt := _doubt(finding, findings, reading) or _section_doubt(finding, rule)):
                kept[finding.test, repr(finding.arguments)] = finding
            elif clause.mood in (Mood.ORDER, Mood.PREFERENCE) or clause.negated:
                doubts.append(doubt)
        spans = sorted(each.span for each in findings if each.span)
        if spans and (
            _LIST_BEGAN.search(clause.words, 0, spans[0][0]) or _LIST_GOES_ON.match(clause.words, spans[-1][1])
        ):
            whole = False
        if not findings and clause.mood == Mood.ORDER and not _ADDS_NOTHING.search(clause.words):
            whole = False
    for each in kept.values():
        is_whole = whole and each.whole and not doubts
        yield check_of(rule, each.test, each.arguments, each.description, is_whole)
    if not kept and doubts:
        yield Declined(rule.id, doubts[0])
    elif not kept and (found := command_for(rule)):
        what = f"`{found.command}`" if found.command else "a command"
        yield Declined(rule.id, f"only running {what} can tell: use a command checker")


def _findings(reading: Wording) -> list[Demand]:
    """A phrase that a reader knows outranks a bare name inside it: `import *` is not a module."""
    readers = [(sort, read) for sort, applies, family in _READERS if applies(reading) for read in family]
    findings = [replace(each, sort=sort) for sort, read in readers for each in read(reading)]
    spans = [finding.span for finding in findings if finding.span]
    if len(spans) < len(findings):
        return findings
    bans = [ban for ban in read_bans(reading) if not any(ban.span and overlap(ban.span, each) for each in spans)]
    return findings + bans


def _section_doubt(finding: Demand, rule: Rule) -> str:
    """Under the heading "Tests", "no lambdas" binds tests alone."""
    heading = "".join(rule.headings[-1:])
    is_narrow = any(
        finding.sort in sorts and re.fullmatch(_SECTION.format(name), heading) for name, sorts in _SECTIONS.items()
    )
    names_its_place = "unittest" in finding.arguments.get("modules", ()) or finding.scope
    return f'it may hold only for what its section is about ("{heading}")' if is_narrow and not names_its_place else ""


def _doubt(finding: Demand, findings: list[Demand], reading: Wording) -> str:
    clause = reading.clause
    if isinstance(finding.test, str) and any(len(each) > LONGEST for each in finding.arguments.values()):
        return "it names too many things for one check"
    # In "no bare except", the word is Python's.
    is_keyword = finding.span and re.search(r"\bexcept", clause.words[slice(*finding.span)])
    if finding.covers_exception or (is_keyword and "unless" not in clause.words):
        clause = replace(clause, exception="")
    if doubt := doubt_about(clause, scope=finding.scope):
        return doubt
    if finding.span is None:
        return ""
    others = [each.span for each in findings if each.span and not overlap(each.span, finding.span)]
    narrowed = narrowing(clause, finding.span, others, finding.allow)
    return f"it is narrower than a check could tell ({narrowed})" if narrowed else ""
