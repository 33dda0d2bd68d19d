"""The other authors of checks: the logs, a model and a coding agent. What they suggest arrives in one list."""

from dataclasses import replace
from typing import Any

from prompt2loop.analysis.results import CheckState
from prompt2loop.audit.assisting import ASSIST_BUDGET
from prompt2loop.audit.suggestions import Suggestion
from prompt2loop.diagnose import Failure
from prompt2loop.records import Progress, Rule
from prompt2loop.ui.style import (
    Html,
    card,
    code,
    heading,
    html,
    kind_tag,
    line,
    note,
    paragraph,
    prose,
    source,
    tag,
)
from prompt2loop.ui.workbench.parts.controls import across, button, column, reveal
from prompt2loop.ui.workbench.parts.model_picker import ModelPicker, TokenCap
from prompt2loop.ui.workbench.parts.panel import Panel, action, link
from prompt2loop.ui.workbench.step import Pane, Subject, WorkbenchStep
from prompt2loop.ui.workbench.steps.examples import STANDINGS
from prompt2loop.wording import counted

AUTHORS = {"logs": "Learn from the logs", "model": "Ask a model", "agent": "Brief a coding agent"}
_CANCELLED = "Cancelled. The answers so far are saved."
_FOR_AN_AGENT = (
    "Paste this to your coding agent. It holds masked samples of the logs. Have the agent write checks.toml beside "
    "your prompt, or in the notebook's folder: this page then takes the checks in, and backtests them."
)


class AuthorsView(Pane):
    def __init__(self, step: WorkbenchStep) -> None:
        super().__init__(step)
        self._author = ""
        self._about: Rule | Failure | None = None
        self._asking = asking = step.local_activity()
        self._choice = Panel(
            author=step.act(lambda author: self.offer(author, self._about)),
            widen=step.act(lambda: self.offer(self._author, None)),
        )
        self._estimate = Panel(ask=asking.job("Asking the model", self._ask, if_cancelled=_CANCELLED))
        self._picker, self._cap = ModelPicker(changed=self._estimate.show), TokenCap()
        estimate = button("Estimate the cost", asking.job("Estimating", self._make_estimate))
        form = across(self._cap.widget, estimate, style="form")
        self._model = column(self._picker.widget, form, self._estimate, style="stack hidden")
        self._brief = Panel()
        self._suggestions = Panel(approve=self._answer)
        self.widget = column(self._choice, self._model, self._brief, asking.widget, self._suggestions)

    def offer(self, author: str, subject: Subject) -> None:
        self._author = author
        self._about = next(iter(subject.rules), None) if isinstance(subject, CheckState) else subject
        self._estimate.show()
        if author == "logs":
            self._asking.start("Learning from the logs", self._learn)

    def draw(self) -> None:
        about = self._about
        buttons = (
            action(text, "author", name, style="chosen" * (name == self._author)) for name, text in AUTHORS.items()
        )
        words = "" if not about else f"line {about.line}" if isinstance(about, Rule) else about.title
        narrowed = [source(f"For {words}."), link("For everything", "widen")] if about else []
        self._choice.show(line(*buttons, *(narrowed if self._author != "agent" else [])))
        reveal(self._model, self._author == "model")
        if self._author == "model":
            self._picker.suggest()
        if self._author == "agent":
            copy = html('<button class="p2l-action p2l-primary" data-copy>Copy the brief</button>')
            self._brief.show(paragraph(_FOR_AN_AGENT), code(self.audit.brief()), line(copy))
        else:
            self._brief.show()
        suggestions = self.audit.suggestions
        count = len(suggestions.confirmed)
        everything = action(f"Approve the {count:,} confirmed checks", "approve", style="primary") * (count > 1)
        title = counted(sum(each.status == "open" for each in suggestions), "open suggestion")
        in_order = sorted(suggestions, key=lambda each: each.status != "open")
        self._suggestions.show(
            heading(title, source(suggestions.summary * (self._author != "logs"))),
            line(everything),
            *map(_card, in_order),
        )

    def _options(self) -> dict[str, Any]:
        about = self._about
        rules = [about] if isinstance(about, Rule) else [*about.rules, *about.related] if about else []
        return {"rules": rules or None, "budget": replace(ASSIST_BUDGET, tokens=self._cap.tokens)}

    def _learn(self, progress: Progress) -> None:
        self._asking.tell(prose(self.audit.learn(self._about).summary), "plain")

    def _make_estimate(self, progress: Progress) -> None:
        estimate = self.audit.estimate_assist(self._picker.model(), **self._options())
        self._estimate.show(note(estimate.sentence), line(action("Ask the model", "ask", style="primary")))

    def _ask(self, progress: Progress) -> None:
        self.audit.assist(self._picker.model(), **self._options(), progress=progress)
        self._estimate.show()

    def _answer(self, name: str | None = None, approved: bool = True) -> None:
        self._asking.enqueue("Saving", lambda progress: self.audit.approve(name, approved, progress=progress))


def _card(suggestion: Suggestion) -> Html:
    if suggestion.kind:
        proposal = line("Mark it as", kind_tag(suggestion.kind))
    elif suggestion.checks or suggestion.code:
        proposal = code(suggestion.proposal)
    else:
        proposal = paragraph(prose(suggestion.proposal))
    standing = tag(suggestion.standing, STANDINGS[suggestion.standing]) if suggestion.standing else ""
    if suggestion.status == "open":
        approve = action("Approve, and run this code" if suggestion.code else "Approve", "approve", suggestion.id)
        choices = line(approve, action("Dismiss", "approve", suggestion.id, False))
    else:
        choices = line(tag(suggestion.status, "good" if suggestion.status == "approved" else "plain"))
    return card(
        heading(prose(suggestion.subject, 300), standing, source(f"from {suggestion.model}")),
        paragraph(prose(suggestion.reason)),
        proposal if suggestion.status == "open" else "",
        paragraph(prose(suggestion.backtest), muted=True),
        choices,
    )
