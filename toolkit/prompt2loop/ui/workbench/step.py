"""What the six steps have in common: an opening sentence, a place for errors, and drawing off the main thread."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Protocol

import ipywidgets as widgets

from prompt2loop.analysis.results import CheckState
from prompt2loop.audit import Audit
from prompt2loop.diagnose import Failure
from prompt2loop.records import Conflict, Kind, Progress, Relation, Rule
from prompt2loop.samples import SAMPLES
from prompt2loop.ui.style import Html, block, heading, html
from prompt2loop.ui.workbench.parts.activity import Activity
from prompt2loop.ui.workbench.parts.controls import across, button, column, field, folded, path_in, reveal
from prompt2loop.ui.workbench.parts.panel import Panel, action, link

Subject = Rule | Failure | CheckState | None  # what a check is written for


class WorkbenchFrame(Protocol):
    """What a step can ask of the workbench around it."""

    def go(self, step: str, focus: str = "") -> None: ...

    def write_check(self, subject: Subject) -> None: ...

    def open_sample(self, name: str) -> None: ...

    def open_own(self) -> None: ...

    def changed(self) -> None: ...

    def onward(self, step: str) -> list[widgets.Button]: ...


class Pane:
    """A step, or one tab of it, with the reader's place: the item that is selected, and its example or page."""

    def __init__(self, step: "WorkbenchStep") -> None:
        self.step = step
        self.audit: Audit = step.audit
        self.selected: object = None
        self.index = 0
        self._last: dict[object, object] = {}

    def panel(self, *classes: str, **actions: Callable[..., object]) -> Panel:
        """A panel with these actions, and with those that every panel of a step has."""
        act = self.step.act
        common = {
            "select": act(self.select),
            "turn": act(self.turn),
            "go": self.step.frame.go,
            "write": act(self.step.write_check),
            "label": act(self.audit.relabel_run),
        }
        return Panel(*classes, **common | actions)

    def select(self, key: Any) -> None:
        self.selected, self.index = key, 0

    def turn(self, index: int) -> None:
        self.index = index

    def is_new(self, what: object, value: object) -> bool:
        """Whether it differs from last time. Setting a field on every drawing would wipe what is being typed."""
        is_new = what not in self._last or self._last[what] != value
        self._last[what] = value
        return is_new


class WorkbenchStep(Pane, ABC):
    """A click changes the audit or the step's selection, and `draw` then shows both afresh.

    Widgets send only what differs, so drawing everything is cheap, and no part of a step can be left out of date.
    """

    name: ClassVar[str]
    decides: ClassVar[bool] = False  # so it offers Undo

    def __init__(self, audit: Audit, frame: WorkbenchFrame) -> None:
        self.audit = audit
        self.frame = frame
        super().__init__(self)
        # Three queues, so that neither a click nor a drawing waits for a study or an import.
        self.activity = Activity(after=self.changed)
        self.clicks = Activity(after=self.changed, message=self.activity.message)
        self._drawing = Activity()
        self.act, self.job = self.clicks.act, self.activity.job
        self._activities = [self.clicks, self.activity, self._drawing]
        self._revision: int | None = None

        self._lead = self.panel("p2l-lead")
        self._undoing = Panel(undo=self.act(self.undo))
        self._samples = Panel(sample=frame.open_sample)
        self._body = column(*self.build(), style="stack body hidden")
        self.widget = column(
            across(self._lead, self._undoing, *frame.onward(self.name), style="opening"),
            self._drawing.widget,
            self.clicks.widget,
            self.activity.widget,
            self._body,
            self._samples,
            style=f"stack step step-{self.name}",
        )

    @abstractmethod
    def build(self) -> list[widgets.Widget]:
        """Make the step's widgets, without reading the audit."""

    @abstractmethod
    def draw(self, progress: Progress) -> None:
        """Show the audit as it now is. Called on a thread of its own, since reading may first check every run."""

    def say(self, found: object, advice: object, *, body: bool = True, samples: bool = False) -> None:
        """Open the step with what it found and what to do next. With no body to show, it offers the samples."""
        self._lead.show(html("<h3>{}</h3><p>{}</p>", found, advice))
        self._undoing.show(action("Undo", "undo") if self.decides and self.audit.can_undo else "")
        reveal(self._body, body)
        self._samples.show(_sample_cards() if samples or not body else "")

    def file_form(self, noun: str, load: Callable[[str, Progress], str], save: Callable[[str], str]) -> widgets.Widget:
        """For the checks or the decisions. `load` and `save` take the path, and say what they did."""
        path, tell = field("A path ending in .toml", f"{noun}.toml"), self.activity.tell
        loading = self.job(f"Loading the {noun}", lambda progress: tell(load(path_in(path), progress)))
        saving = self.act(lambda: tell(save(path_in(path))))
        form = across(path, button("Load them", loading), button("Save them", saving), style="form")
        return folded(f"Save or load {noun}", form)

    def open_contradictions(self) -> list[Conflict]:
        contradictions = (each for each in self.audit.conflicts if each.relation == Relation.CONTRADICTION)
        return [each for each in contradictions if not self.audit.winner(each)]

    def unchecked_rules(self) -> Html:
        """Advice that leads to the plainest rule which could have a check and has none. Empty if there is none."""
        by_command = {offer.rule.id for offer in self.audit.commands}
        bare = (each.rule for each in self.audit.rule_stats() if not each.checks and not each.overruled)
        rules = [rule for rule in bare if rule.checkable and rule.id not in by_command]
        if not rules:
            return Html()
        first = min(rules, key=lambda rule: (rule.kind is not Kind.FEEDBACK, -rule.confidence))
        write = link(f"write the check for line {first.line}", "write", first.id)
        more = f", one of {len(rules):,} checkable rules that have none" if len(rules) > 1 else ", which has none"
        return html("Next: {}{}.", write, more)

    def write_check(self, subject: str = "") -> None:
        """Open the editor on the rule or failure that has this id, or else on a blank check."""
        known: list[Rule | Failure] = [*self.audit.rules, *self.audit.failures] if subject else []
        self.frame.write_check(next((each for each in known if each.id == subject), None))

    def undo(self) -> None:
        undo_last(self.audit, self.activity)

    def local_activity(self, *, changes: bool = True) -> Activity:
        """For work whose progress and outcome belong beside its own button. The step places its widget."""
        self._activities.append(Activity(after=self.changed) if changes else Activity())
        return self._activities[-1]

    def changed(self) -> None:
        self.redraw()
        self.frame.changed()

    def refresh(self) -> None:
        if self._revision != self.audit.revision:
            self.redraw()

    def redraw(self) -> None:
        self._revision = self.audit.revision
        if not self._drawing.waiting:
            self._drawing.enqueue("Checking the runs", self.draw, if_cancelled="Stopped. What is below may be stale.")

    def wait(self) -> None:
        """Return when all work that was asked of this step is done and drawn."""
        while any(activity.wait() for activity in self._activities):
            pass


def undo_last(audit: Audit, activity: Activity) -> None:
    undone = audit.undo()
    activity.tell(f"Undone: {undone}" if undone else "There is nothing to undo.", "plain")


def _sample_cards() -> Html:
    cards = (action(html("<b>{}</b><span>{}</span>", name, about), "sample", name) for name, about in SAMPLES.items())
    return heading("Nothing at hand? Look at a sample") + block("samples", *cards)
