"""docs/reference.md, from the package itself. To bring it up to date: python -m tests.reference"""

import argparse
import inspect
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name

import prompt2loop as p2l
from prompt2loop.checks.reference import built_in_reference, form_reference
from prompt2loop.cli.arguments import build_parser

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

# Listed, not discovered: whatever the manual names is promised to users.
RESULTS = {
    "A rule": (
        "records:Rule",
        "id text start end line number statement form headings lead_in condition kind reason confidence checkable "
        "safety",
    ),
    "A conflict": ("records:Conflict", "relation rules reason"),
    "`rule_stats`": ("analysis.results:RuleStats", "tokens status coverage reason breaches chances checks pinned"),
    "`coverage`": ("analysis.results:Coverage", "whole part never_tested without"),
    "A run": ("records:Run", "input output system messages expected passed error usage trial attempt request_id"),
    "`audit.logs`": (
        "analysis.results:LogSummary",
        "summary files read skipped passed failed failure_rate prompt_versions earlier left_out",
    ),
    "A log's file": ("analysis.results:ImportedFile", "name format runs skipped problems notes columns mapping"),
    "`failures`": ("diagnose.results:Failures", "runs unexplained wasted"),
    "A failure": (
        "diagnose.results:Failure",
        "title diagnosis reason advice draft count in_passed occurrences failed_rate passed_rate incidental is_pattern "
        "cost cost_text basis cost_source rules related checks examples",
    ),
    "An example": ("backtest.results:Example", "run source input text span message evidence"),
    "A finding": (
        "review.findings:Finding",
        "lens observation follow_up evidence confidence runs examples proposal warning model status",
    ),
    "A checker": ("checks.checker:Checker", "source schema specs declined"),
    "One of `specs`": ("records:CheckSpec", "name description whole"),
    "One of `checks`": ("analysis.results:CheckState", "name description rules origin enabled status note"),
    "One of `commands`": ("authors.wording.actions.commands:CommandOffer", "source guessed"),
    "A verdict": ("records:Verdict", "passed feedback violations warnings unjudged"),
    "A violation": ("records:Violation", "check rule message where expected got"),
    "`backtest`": ("backtest.results:Backtest", "summary caught rejected flagged"),
    "One of its rows": (
        "backtest.results:CheckResult",
        "check status caught rejected flagged judged unjudged crashed seconds repeatable specific doubt "
        "caught_examples rejected_examples",
    ),
    "`try_check`": ("audit.drafting.trying:TriedCheck", "errors result tried total"),
    "`suggestions`": ("audit.suggestions:Suggestions", "summary confirmed"),
    "A suggestion": ("audit.suggestions:Suggestion", "id rule reason checks kind rival line standing backtest"),
    "`run_loop`": ("loop.budget:LoopResult", "output tool_calls attempts usage"),
    "`LoopFailed`": ("loop:LoopFailed", "reason error attempts usage"),
    "An attempt": (
        "records:Attempt",
        "number reply output verdict passed repairs feedback unasked_changes usage seconds",
    ),
    "A usage": ("records:Usage", "tokens dollars estimated"),
    "A judge's verdict": ("loop.chat_loop:Opinion", "model upheld"),
    "A judge's backtest": (
        "agents.judging.agreement:Agreement",
        "rate kappa caught missed wrongly_rejected rightly_passed unjudged disagreements",
    ),
    "`refine`": ("agents.judging.refinement:Refined", "output score stopped rounds"),
    "One of its rounds": ("agents.judging.refinement:Round", "attempt score critique"),
    "A study": (
        "shrink:Study",
        "prompt verdict as_is before after steps promising more_tasks unneeded unmeasured accounts notes notice "
        "step compare chart",
    ),
    "An estimate": ("shrink.estimating:Estimate", "sentence"),
    "`compare`": ("shrink.versions:VersionStudy", "old new"),
    "`preview_export`": ("export.folder:Preview", "changed notes"),
    "A previewed file": ("export.folder:PlannedFile", "name status text diff"),
    "`would_block`": ("export.blocks:Blocked", "hook action reason source"),
    "A question of the quiz": ("workshop.classifying:Question", "id line text answer tool reason"),
    "A vote": ("workshop.classifying:Vote", "rule answers majority agreement tool reason decided"),
}

OPENING = """# Reference

<!-- Written by `python -m tests.reference`. Change the code's docstrings, and run that. -->

[The form](#the-form) · [Built-in checks](#built-in-checks) · [Functions](#functions) · [Audit](#audit) ·
[Results](#results) · [Commands](#commands)

A call marked † takes `progress(done, total)`, and raising from that cancels it."""

ABOUT_AUDIT = """Give a rule, failure or check as the object, or by its id or name. Bad input raises `InputError` and
changes nothing. Lists of results have `to_dicts()` and, with pandas, `to_dataframe()`; a page of `runs` has `total`,
and `findings` a `summary`. Any thread may call an audit."""

ABOUT_COMMANDS = """Results go to standard output, and progress and errors to standard error. Bad input exits 2 with one
message. `PROMPT` can be left out with an existing `--db`, and a `LOG` is a file, a folder or a glob."""

JSON_KEYS = """| `--json` of | keys |
| --- | --- |
| `audit` | `rules` (`id`, `line`, `text`, `kind`, `checkable`, `reason`, `confidence`, `tokens`, `breaches`, \
`chances`, `checks`, `coverage`); `conflicts` (`relation`, `rules`, `reason`); `failures` (`title`, `diagnosis`, \
`reason`, `count`, `occurrences`, `cost`, `basis`, `draft`, `rules`); `runs` (`read`, `failed`, `skipped`); `checks`; \
`coverage` |
| `backtest` | `checks` (`name`, `status`, `applied`, `caught`, `rejected`, `flagged`, `unjudged`, `problems`, \
`runs`); `coverage`, `unexplained`, `summary` |
| `demo`, `shrink` | `as_is`, `before`, `after` and each of `steps` (`prompt_tokens`, `tasks`, `passed`, `correct`, \
`mean_attempts`, `total_tokens`); `verdict`, `model`, `source`, `prompt`, `recommended`, `promising`, `more_tasks`, \
`unneeded`, `notes`. A sample with no study prints what `audit` does. |"""


def result_type(path):
    return resolve_name(f"prompt2loop.{path}")


def default_of(value):
    if isinstance(value, p2l.Budget):
        usual = asdict(p2l.Budget())
        return f"Budget({', '.join(f'{cap}={n}' for cap, n in asdict(value).items() if n != usual[cap])})"
    return "…" if callable(value) else repr(value).replace("'", '"')


def signature_of(function):
    written = []
    for each in inspect.signature(function).parameters.values():
        if each.name in ("self", "work", "progress", "plan"):  # the last is for the package's own use
            continue
        if each.kind is each.KEYWORD_ONLY and "*" not in written:
            written.append("*")
        name = f"**{each.name}" if each.kind is each.VAR_KEYWORD else each.name
        written.append(name if each.default is each.empty else f"{name}={default_of(each.default)}")
    takes_progress = "progress" in inspect.signature(function).parameters
    return f"({', '.join(written)})`{'†' * takes_progress}"


def entry(name, thing):
    is_called = callable(thing) and not (inspect.isclass(thing) and issubclass(thing, Exception))
    summary = " ".join(inspect.getdoc(thing).partition("\n\n")[0].split())
    return f"- `{name}{signature_of(thing) if is_called else '`'} {summary}"


def audit_calls():
    names = [name for part in reversed(p2l.Audit.__mro__) for name in vars(part) if not name.startswith("_")]
    for_the_workbench = ("kept_drafts", "keep_draft")
    return [entry(name, getattr(p2l.Audit, name)) for name in dict.fromkeys(names) if name not in for_the_workbench]


def spelling(action):
    name = " ".join(
        filter(None, [*action.option_strings, action.nargs != 0 and (action.metavar or action.dest.upper())])
    )
    if action.option_strings:
        return name
    return f"[{name}...]" if action.nargs == "*" else f"[{name}]"


def commands():
    (group,) = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    lines, flags = [], {}
    for name, parser in group.choices.items():
        actions = [each for each in parser._actions if each.dest != "help"]
        usage = " ".join([name, *(spelling(each) for each in actions if not each.option_strings or each.required)])
        about = [parser.description, parser.epilog]
        about += [f"`{each.metavar}` is by default `{each.default}`." for each in actions if each.dest == "folder"]
        lines.append(f"- `prompt2loop {usage}` {' '.join(filter(None, about))}")
        for each in (each for each in actions if each.option_strings):
            flags.setdefault((spelling(each), each.help % vars(each)), []).append(name)
    rows = [f"| `{flag}` | {', '.join(names)} | {about} |" for (flag, about), names in sorted(flags.items())]
    return [*lines, "", "| flag | on | meaning |", "| --- | --- | --- |", *rows]


def page():
    results = [f"| {title} | `{'`, `'.join(names.split())}` |" for title, (_, names) in RESULTS.items()]
    parts = [
        [OPENING],
        [form_reference()],
        [built_in_reference()],
        ["## Functions", "", *(entry(name, getattr(p2l, name)) for name in p2l.__all__)],
        ["## Audit", "", ABOUT_AUDIT, "", *audit_calls()],
        ["## Results", "", "| result | has |", "| --- | --- |", *results],
        ["## Commands", "", ABOUT_COMMANDS, "", *commands(), "", JSON_KEYS],
    ]
    return "\n\n".join("\n".join(part) for part in parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
