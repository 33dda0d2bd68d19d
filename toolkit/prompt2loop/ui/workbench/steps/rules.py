"""Rules: what each line of the prompt is, why, and the user's corrections."""

from collections.abc import Sequence

import ipywidgets as widgets

from prompt2loop.analysis.decisions import conflict_key
from prompt2loop.analysis.results import CheckState, RuleStats
from prompt2loop.authors.wording.actions.commands import CommandOffer
from prompt2loop.prompts.kinds import UNSURE_BELOW
from prompt2loop.records import Conflict, Kind, Progress, Relation, Rule
from prompt2loop.ui.style import (
    Html,
    block,
    code,
    facts,
    heading,
    html,
    join,
    kind_tag,
    line,
    paragraph,
    pieces,
    prose,
    source,
    tag,
)
from prompt2loop.ui.workbench.parts.controls import across, button, column, folded, text_box
from prompt2loop.ui.workbench.parts.panel import Panel, action, link, pager
from prompt2loop.ui.workbench.parts.prompt_view import PromptView
from prompt2loop.ui.workbench.step import WorkbenchStep
from prompt2loop.ui.workbench.steps.examples import status_tags
from prompt2loop.ui.workbench.steps.shares import REMEDIES, coverage_bar, kinds_bar
from prompt2loop.wording import clip, counted, share


class RulesStep(WorkbenchStep):
    name = "rules"
    decides = True

    def build(self) -> list[widgets.Widget]:
        relabel, pin, resolve = self.act(self.audit.relabel), self.act(self._pin), self.act(self._resolve)
        self._view = PromptView(relabel=relabel, pin=pin, undo=self.act(self.undo))
        self._shares = Panel(only=self._view.narrow)
        self._question = self.panel(resolve=resolve)
        self._detail = self.panel("p2l-detail", relabel=relabel, pin=pin, resolve=resolve)
        self._view.observe(lambda _: self.redraw(), "selected")
        self._text = text_box("The prompt", 16)
        save = button("Save the prompt", self.job("Reading the prompt", self._save), primary=True)
        kept = widgets.HTML(source("Your decisions on unchanged rules are kept. Your own file is not touched."))
        editing = folded("Edit the prompt", self._text, across(save, kept))
        folds = column(editing, self.file_form("decisions", self._load_decisions, self._save_decisions), style="folds")
        return [self._shares, self._question, across(self._view, column(self._detail), style="split"), folds]

    def select(self, key: str) -> None:
        self._view.selected = key

    def draw(self, progress: Progress) -> None:
        audit = self.audit
        if not audit.prompt:
            self.say("There is no prompt yet.", "Load one in the first step.", body=False)
            return
        audit.analyze(progress=progress)
        stats = {each.rule.id: each for each in audit.rule_stats()}
        undecided = self.open_contradictions()

        self.say(_finding(list(stats.values())), self._advice(list(stats.values()), len(undecided)))
        self._shares.show(kinds_bar(list(stats.values())), coverage_bar(audit.coverage))
        self._question.show(self._ask(undecided, stats))
        in_conflict = {rule.id for conflict in audit.conflicts for rule in conflict.rules}
        flags = {id: _flags(each, id in in_conflict) for id, each in stats.items()}
        self._view.show(audit.prompt, list(stats.values()), flags)
        if self.is_new(self._text, audit.prompt):
            self._text.value = audit.prompt
        if stats and self._view.selected not in stats:
            self._view.selected = min(stats.values(), key=_interest).rule.id
        chosen = stats.get(self._view.selected)
        self._detail.show(self._describe(chosen) if chosen else "")

    def _advice(self, stats: Sequence[RuleStats], contradictions: int) -> object:
        if contradictions:
            return (
                f"Next: settle {counted(contradictions, 'contradiction')}. Click a line to see why, or to correct it."
            )
        if advice := self.unchecked_rules():
            return advice
        if unsure := sum(map(_is_unsure, stats)):
            return f"Next: look at the {unsure:,} marked unsure. Click a line to correct it, or to write its check."
        onward = link("see what fails", "go", "failures") if self.audit.logs.read else link("add logs", "go", "load")
        return html("Click a line to correct it, or to write its check. Next: {}.", onward)

    def _pin(self, rule: str) -> None:
        self.audit.pin(rule, not self.audit.rule_stats(rule).pinned)

    def _resolve(self, key: str, winner: str | None) -> None:
        for conflict in self.audit.conflicts:
            if conflict_key(conflict) == key:
                self.audit.resolve(conflict, winner)

    def _save(self, progress: Progress) -> None:
        self.audit.set_prompt(self._text.value, progress=progress)

    def _load_decisions(self, path: str, progress: Progress) -> str:
        lost = self.audit.load_decisions(path)
        unused = f" These rules are not in this prompt: {clip('; '.join(lost), 400)}" if lost else ""
        return f"Loaded the decisions.{unused}"

    def _save_decisions(self, path: str) -> str:
        self.audit.save_decisions(path)
        return f"Saved your labels, pins and winners in {path}."

    def _ask(self, undecided: Sequence[Conflict], stats: dict[str, RuleStats]) -> Html:
        if not undecided:
            return Html()
        index = min(self.index, len(undecided) - 1)
        conflict = undecided[index]
        options = (
            html(
                "<div><span>{}<br>{}</span>{}</div>",
                prose(rule.statement, 200),
                source(f"line {rule.line} · {_evidence(stats[rule.id])}"),
                action("This one wins", "resolve", conflict_key(conflict), rule.id),
            )
            for rule in conflict.rules
        )
        title = heading("Which rule wins?", source(conflict.reason), pager("turn", index, len(undecided), "conflict"))
        return block("question warn", title, block("options", *options))

    def _describe(self, stats: RuleStats) -> Html:
        rule = stats.rule
        kinds = (
            action(kind_tag(kind), "relabel", rule.id, kind, style="chosen" * (kind == rule.kind), hint=remedy)
            for kind, remedy in REMEDIES.items()
        )
        if stats.relabelled:
            certainty = source("Your label.") + " " + link("Use the tool's", "relabel", rule.id, None)
        else:
            certainty = source(f"Confidence: {rule.confidence:.0%}")
        conflicts = [each for each in self.audit.conflicts if any(other.id == rule.id for other in each.rules)]
        known = {
            "In the logs": _evidence(stats).capitalize() if stats.checks else "",
            "Coverage": prose(f"{stats.coverage.capitalize()}. {stats.reason}"),
            "Checks": self._checks(stats),
            "Conflicts": join(self._conflict(each, rule) for each in conflicts),
        }
        return pieces(
            heading(f"Line {rule.line}", source(f"{counted(stats.tokens, 'token')}, estimated")),
            html("<blockquote>{}</blockquote>", prose(rule.statement, 400)),
            block("kinds", *kinds),
            html("<p>{} {}</p>", prose(rule.reason), certainty),
            facts(known),
            *(_command(offer) for offer in self.audit.commands if offer.rule.id == rule.id),
            line(
                self._offer(stats),
                action("Unpin" if stats.pinned else "Pin", "pin", rule.id, hint="A pinned rule is never removed"),
                tag("pinned: stays in the prompt", "info") if stats.pinned else "",
                tag("safety rule: stays in the prompt", "info") if rule.safety else "",
            ),
        )

    def _checks(self, stats: RuleStats) -> Html:
        return join(
            html("<div>{} {}</div>", link(_title(check), "go", "checker", check.name), status_tags(check))
            for check in self.audit.checks
            if check.name in stats.checks
        )

    def _offer(self, stats: RuleStats) -> Html:
        """Any rule may get a check, since its kind is only a guess."""
        if stats.coverage == "wholly checked" or stats.overruled:
            return Html()
        label = "Write a check" if stats.coverage == "no check" else "Write another check"
        return action(label, "write", stats.rule.id, style="primary" * (stats.rule.checkable and not stats.checks))

    def _conflict(self, conflict: Conflict, rule: Rule) -> Html:
        rivals = (other for other in conflict.rules if other.id != rule.id)
        others = join((link(f"line {each.line}", "select", each.id, hint=each.statement) for each in rivals), ", ")
        if conflict.relation == Relation.DUPLICATE:
            return html("<div>Says the same as {}.</div>", others)
        winner = self.audit.winner(conflict)
        if not winner:
            return html('<div><span class="p2l-bad p2l-toned">Contradicts</span> {}.</div>', others)
        change = link("Decide again", "resolve", conflict_key(conflict), None)
        outcome = "wins" if winner.id == rule.id else "loses"
        return html("<div>Contradicts {}, and {}. {}</div>", others, outcome, change)


def _command(offer: CommandOffer) -> Html:
    guess = " The rule names none, so check that this is yours." if offer.guessed else ""
    advice = paragraph(f"A command can decide this. Run the call in a cell to get its checker.{guess}")
    return advice + code(offer.source)


def _finding(stats: Sequence[RuleStats]) -> str:
    checked = sum(each.coverage != "no check" for each in stats)
    found = f"{checked:,} of {counted(len(stats), 'rule')} {'has' if checked == 1 else 'have'} a check."
    spare = sum(each.tokens for each in stats if each.rule.kind in (Kind.FEEDBACK, Kind.FILLER))
    portion = share(spare, sum(each.tokens for each in stats))
    return f"{found} {portion} of the tokens could be left to code, or left out." if spare else found


def _title(check: CheckState) -> Html:
    """Its own words if it has any: the rule stands just above."""
    return prose(check.name if check.description == check.quote else check.description, 120)


def _is_unsure(stats: RuleStats) -> bool:
    return stats.rule.confidence < UNSURE_BELOW and not stats.relabelled


def _interest(stats: RuleStats) -> tuple[float, int]:
    """The rule to show first: the least sure if any is unsure, or else the most broken."""
    return (stats.rule.confidence if _is_unsure(stats) else 1, 0 if stats.overruled else -stats.breaches)


def _flags(stats: RuleStats, in_conflict: bool) -> list[str]:
    flags = {
        "unsure": _is_unsure(stats),
        "broken": stats.status == "broken" and not stats.overruled,
        "conflict": in_conflict,
        "pinned": stats.pinned,
        "overruled": stats.overruled,
    }
    return [name for name, holds in flags.items() if holds]


def _evidence(stats: RuleStats) -> str:
    if stats.status == "broken":
        return f"broken in {stats.breaches:,} of {counted(stats.chances, 'logged reply', 'logged replies')}"
    if stats.status == "never broken":
        return f"never broken in {counted(stats.chances, 'logged reply', 'logged replies')}"
    return "never tested"
