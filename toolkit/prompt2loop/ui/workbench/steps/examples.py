"""Evidence as every step shows it: a logged run with the offending part marked, and how a check stands."""

from collections.abc import Sequence

from prompt2loop.analysis.results import CheckState
from prompt2loop.backtest import Example
from prompt2loop.records import Rule
from prompt2loop.ui.style import (
    Html,
    Tone,
    code,
    excerpt,
    fold,
    heading,
    html,
    join,
    line,
    paragraph,
    pieces,
    prose,
    source,
    tag,
    toned,
)
from prompt2loop.ui.workbench.parts.panel import link, pager
from prompt2loop.wording import clip

STANDINGS: dict[str, Tone] = {"confirmed": "good", "untested": "plain", "doubted": "warn"}
# An audit file travels, so it cannot know whether that person is the one who reads this.
_AUTHORS = {
    "rule": "read from the rule's wording",
    "data": "learned from the logs",
    "model": "drafted by a model",
    "user": "by a person or their agent",
    "stub": "by nobody yet",
}


def status_tags(check: CheckState) -> Html:
    status = tag(check.status, STANDINGS[check.status]) if check.is_written else tag("not written", "warn")
    return join([status, tag("only warns", "info") * (check.level == "warn"), tag("off") * (not check.enabled)], " ")


def author_of(check: CheckState) -> str:
    return f"{_AUTHORS['user']}, in Python" if check.edited else _AUTHORS[check.origin]


def example_card(title: str, examples: Sequence[Example], index: int) -> Html:
    if not examples:
        return Html()
    index = min(index, len(examples) - 1)
    example = examples[index]
    return pieces(
        heading(title, pager("turn", index, len(examples), "example")),
        paragraph(toned(clip(example.message.replace("\n", "; "), 400), "bad")),
        excerpt(example.text, example.span) or code(html('<i class="p2l-muted">The reply is empty.</i>')),
        fold("What came before it", excerpt(example.evidence)),
        fold("The input", excerpt(example.input)),
        line(label_controls(example.run, example.passed), source(example.source)),
    )


def rule_links(rules: Sequence[Rule]) -> Html:
    return join(
        html("<div>{} {}</div>", link(f"Line {rule.line}", "go", "rules", rule.id), prose(rule.statement, 160))
        for rule in rules
    )


def verdict_tag(passed: bool | None) -> Html:
    return {True: tag("passed", "good"), False: tag("failed", "bad"), None: tag("no verdict")}[passed]


def label_controls(run: int, passed: bool | None) -> Html:
    verdicts = {"passed": True, "failed": False}
    marks = (link(f"Mark as {word}", "label", run, value) for word, value in verdicts.items() if value is not passed)
    return pieces(verdict_tag(passed), *marks)
