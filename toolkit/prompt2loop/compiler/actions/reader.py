"""Give each clause to each reader, and keep what they find unless the wording leaves a doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from prompt2loop.checks.python_rules import no_python_argument
from prompt2loop.checks.sql_rules import sql_alone
from prompt2loop.compiler.actions.bans import read_bans
from prompt2loop.compiler.actions.commands import command_for
from prompt2loop.compiler.actions.findings import Finding
from prompt2loop.compiler.actions.names import find_names
from prompt2loop.compiler.actions.pronouns import resolve_pronoun
from prompt2loop.compiler.actions.python import read_python
from prompt2loop.compiler.actions.reach import doubt_about, narrowing, rules_out
from prompt2loop.compiler.actions.shell import read_shell
from prompt2loop.compiler.actions.sql import read_sql
from prompt2loop.compiler.actions.tools import read_tools
from prompt2loop.compiler.actions.topic import Topic, topic_of
from prompt2loop.compiler.grammar import Clause, Mood, parse_rules
from prompt2loop.records import CheckSpec, Declined, Rule

_READERS = (read_sql, read_python, read_shell, read_tools)
# A clause that only says what to do in place of what is banned asks for nothing more.
_RESTATES = re.compile(r"\binstead\b|^(?:and )?(?:nothing else|no (?:explanations?|prose|commentary|exceptions?))$")


def read_rules(rules: Sequence[Rule]) -> Iterator[CheckSpec | Declined]:
    topic = topic_of(rules)
    earlier: Clause | None = None
    line = 0
    for rule, clauses in parse_rules(rules):
        before = [earlier if rule.line == line else None, *clauses]
        yield from _read_rule(rule, list(map(resolve_pronoun, clauses, before)), topic)
        earlier, line = before[-1], rule.line


def _read_rule(rule: Rule, clauses: list[Clause], topic: Topic) -> Iterator[CheckSpec | Declined]:
    kept: list[Finding] = []
    doubts: list[str] = []
    whole = True
    for clause in clauses:
        findings = _findings(clause, clauses, topic)
        judged = [(finding, _doubt(finding, findings, clause, topic)) for finding in findings]
        kept += [finding for finding, doubt in judged if not doubt]
        if clause.mood in (Mood.ORDER, Mood.PREFERENCE):
            doubts += [doubt for _, doubt in judged if doubt]
        if not findings and clause.mood == Mood.ORDER and not _RESTATES.search(clause.words):
            whole = False
    unique = {(finding.function, repr(finding.arguments)): finding for finding in kept}
    for finding in unique.values():
        is_whole = whole and finding.whole and not doubts
        quote = rule.statement or rule.text
        yield CheckSpec(finding.function, finding.arguments, (rule.id,), quote, finding.description, is_whole)
    if not kept and doubts:
        yield Declined(rule.id, doubts[0])
    elif not kept and clauses and (found := command_for(rule)):
        yield Declined(
            rule.id,
            f"only running {f'`{found.command}`' if found.command else f'the {found.purpose}'} can tell: use a "
            "command checker",
        )


def _findings(clause: Clause, clauses: list[Clause], topic: Topic) -> list[Finding]:
    """A phrase that a reader knows outranks a bare name inside it: `import *` is not a module."""
    findings = [finding for read in _READERS for finding in read(clause, clauses, topic)]
    if any(finding.span is None for finding in findings):
        return findings
    if any(finding.function is no_python_argument for finding in findings):
        return findings  # what else it names is the function that takes the argument
    taken = [finding.span for finding in findings if finding.span]
    return findings + [
        ban
        for ban in read_bans(clause, clauses, topic)
        if not (ban.span and any(start < ban.span[1] and ban.span[0] < end for start, end in taken))
    ]


def _doubt(finding: Finding, findings: list[Finding], clause: Clause, topic: Topic) -> str:
    # In "no bare except", the word is Python's.
    is_keyword = finding.span and re.search(r"\bexcept", clause.words[slice(*finding.span)])
    if finding.covers_exception or (is_keyword and "unless" not in clause.words):
        clause = replace(clause, exception="")
    if doubt := doubt_about(clause, scope=finding.scope):
        return doubt
    if finding.span is None:
        return ""
    understood = [each.span for each in findings if each.span and each.span != finding.span]
    if not rules_out(clause, finding.span[0]) and finding.function is not sql_alone:
        understood += [names.span for names in find_names(clause, topic) if names.sort == "module"]
    if narrowed := narrowing(clause, finding.span, understood, allow=finding.allow):
        return f"it is narrower than a check could tell ({narrowed})"
    return ""
