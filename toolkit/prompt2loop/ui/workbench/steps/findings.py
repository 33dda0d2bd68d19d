"""The review's findings, for a person to accept or reject."""

from dataclasses import replace

from prompt2loop.audit.reviewing import REVIEW_BUDGET
from prompt2loop.records import Progress
from prompt2loop.review import Finding
from prompt2loop.ui.style import (
    Html,
    code,
    facts,
    heading,
    html,
    join,
    line,
    note,
    prose,
    scrolling,
    source,
    table,
    tag,
)
from prompt2loop.ui.workbench.parts.controls import across, button, column, field, folded, labelled, reveal
from prompt2loop.ui.workbench.parts.model_picker import ModelPicker, TokenCap
from prompt2loop.ui.workbench.parts.panel import Panel, action, link, row
from prompt2loop.ui.workbench.step import Pane, WorkbenchStep
from prompt2loop.ui.workbench.steps.examples import example_card
from prompt2loop.wording import counted

_INVITATION = "Looks past pass and fail: repeated calls, outliers, recoveries, secrets. It needs no model."


class FindingsView(Pane):
    def __init__(self, step: WorkbenchStep) -> None:
        super().__init__(step)
        self._summary = Panel(review=step.job("Reviewing", self.audit.review))
        self._list, self._about, self._evidence = self.panel(), Panel(), self.panel()
        self._decision = Panel(decide=step.job("Saving the decision", self._decide))
        self._text = field("The line or the rule")
        self._wording = labelled("Reword it if you like", self._text)
        detail = column(self._about, self._wording, self._decision, self._evidence, style="card")
        self._findings = across(self._list, detail, style="list")

        self._picker, self._cap, asking = ModelPicker(), TokenCap(), step.local_activity()
        self._comparison = Panel()
        with_model = folded(
            "With a model: ask for its opinions, or measure the changes that you accepted",
            self._picker.widget,
            across(
                self._cap.widget,
                button("Review with the model", asking.job("Reviewing", self._review_with_model)),
                button("Compare with the old version", asking.job("Comparing the versions", self._compare)),
                style="row spread",
            ),
        )
        self.widget = column(self._summary, self._findings, with_model, asking.widget, self._comparison)

    def draw(self) -> None:
        findings = self.audit.findings
        start = action("Review again", "review") if findings else action("Review the runs", "review", style="primary")
        self._summary.show(line(start, source(findings.summary if findings else f"{findings.summary} {_INVITATION}")))
        self._picker.suggest()
        reveal(self._findings, findings)
        if not findings:
            return
        chosen = next((each for each in findings if each.id == self.selected), findings[0])
        self.selected = chosen.id
        rows = (row(_cells(each), each.id, selected=each is chosen) for each in findings)
        self._list.show(scrolling(table(["Finding", "Runs"], rows, numbers=[1])))
        self._about.show(_describe(chosen))
        self._decision.show(_choices(chosen))
        self._evidence.show(example_card("Evidence", chosen.examples, self.index))
        reveal(self._wording, _can_reword(chosen))
        if self.is_new(self._text, chosen.id):
            self._text.value = chosen.proposal.text if chosen.proposal else ""

    def _decide(self, name: str, accept: bool | None, force: bool = False, *, progress: Progress) -> None:
        finding, typed = next(each for each in self.audit.findings if each.id == name), self._text.value
        reworded = accept and _can_reword(finding) and finding.proposal and typed != finding.proposal.text
        self.audit.decide(finding, accept, text=typed if reworded else None, force=force, progress=progress)

    def _review_with_model(self, progress: Progress) -> None:
        budget = replace(REVIEW_BUDGET, tokens=self._cap.tokens)
        self.audit.review(self._picker.model(), budget=budget, progress=progress)

    def _compare(self, progress: Progress) -> None:
        self._comparison.show()
        versions = self.audit.compare(self._picker.model(), tokens=self._cap.tokens, progress=progress)
        self._comparison.show(code(repr(versions)))


def _can_reword(finding: Finding) -> bool:
    return finding.status == "open" and finding.proposal is not None and finding.proposal.action != "switch off"


def _cells(finding: Finding) -> list[object]:
    tags = [source(finding.lens), tag("opinion", "warn") if finding.model else "", _status(finding)]
    return [html("{}<br>{}", prose(finding.observation, 110), join(tags, " ")), f"{len(finding.runs):,}"]


def _status(finding: Finding) -> Html:
    return {"open": Html(), "accepted": tag("accepted", "good"), "rejected": tag("rejected")}[finding.status]


def _describe(finding: Finding) -> Html:
    origin = f"the opinion of {finding.model}" if finding.model else "seen by code"
    return heading(prose(finding.observation, 400)) + facts(
        {
            "Seen in": html("{} {}", counted(len(finding.runs), "run"), source(origin)),
            "Confidence": f"{finding.confidence:.0%}",
            "Follow-up": prose(finding.follow_up),
            "If accepted": prose(str(finding.proposal or "It is noted. The prompt and the checker stay as they are.")),
        }
    )


def _choices(finding: Finding) -> Html:
    if finding.status != "open":
        return line(_status(finding), link("Decide again", "decide", finding.id, None))
    reject = action("Reject", "decide", finding.id, False)
    if finding.warning:
        warning = note(f"This weakens the checker. {finding.warning}", "warn")
        return warning + line(action("Accept anyway", "decide", finding.id, True, True), reject)
    return line(action("Accept", "decide", finding.id, True, style="primary"), reject)
