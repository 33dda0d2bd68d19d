"""The prompt at a glance: its rules by kind, and how far checks cover them."""

from collections import Counter
from collections.abc import Sequence

from prompt2loop.analysis.results import Coverage, RuleStats
from prompt2loop.records import Kind
from prompt2loop.ui.style import Html, block, html, source
from prompt2loop.ui.workbench.parts.panel import link
from prompt2loop.wording import counted, share

REMEDIES = {
    Kind.CONTEXT: "Only you know it: stays",
    Kind.FEEDBACK: "Code can check it",
    Kind.JUDGEMENT: "Needs a reader: stays",
    Kind.FILLER: "Only urges: can go",
}


def coverage_bar(coverage: Coverage) -> Html:
    """Each count sends "only" with the name of its filter."""
    counts = {
        "wholly checked": coverage.whole,
        "partly checked": coverage.part,
        "never tested": coverage.never_tested,
        "unchecked": coverage.checkable_without,
        "no check": coverage.without - coverage.checkable_without,
    }
    labels = {"unchecked": "checkable, with no check", "no check": "others with no check"}
    bar = (html('<i data-coverage="{}" style="flex: {}"></i>', name, count) for name, count in counts.items() if count)
    legend = (
        link(html('<i data-coverage="{}"></i><b>{:,}</b> {}', name, count, labels.get(name, name)), "only", name)
        for name, count in counts.items()
        if count
    )
    return block("coverage", html("<b>Coverage</b>"), block("bar", *bar), *legend)


def kinds_bar(stats: Sequence[RuleStats]) -> Html:
    rules = Counter(each.rule.kind for each in stats)
    tokens = {kind: sum(each.tokens for each in stats if each.rule.kind == kind) for kind in Kind}
    total = sum(tokens.values())
    bar = (html('<i data-kind="{}" style="flex: {}"></i>', kind, count) for kind, count in tokens.items() if count)
    legend = (
        html(
            '<div><span class="p2l-kind" data-kind="{}">{} <b>{}</b></span>{}</div>',
            kind,
            kind.label.capitalize(),
            share(tokens[kind], total),
            source(f"{counted(rules[kind], 'rule')}. {remedy}"),
        )
        for kind, remedy in REMEDIES.items()
    )
    size = source(f"{counted(total, 'token')} in rules, estimated")
    return block("shares", block("bar", *bar), size) + block("legend", *legend)
