"""The workbench's frame: what is loaded, and the path through the steps."""

import threading

import ipywidgets as widgets

from prompt2loop import samples
from prompt2loop.audit import Audit
from prompt2loop.audit.text import file_list
from prompt2loop.records import InputError, Progress
from prompt2loop.ui.style import brand, html, line, note, prose
from prompt2loop.ui.workbench.parts.activity import Activity
from prompt2loop.ui.workbench.parts.controls import button, column, tabs
from prompt2loop.ui.workbench.parts.host import Host
from prompt2loop.ui.workbench.parts.panel import Panel, link
from prompt2loop.ui.workbench.parts.ticker import Ticker
from prompt2loop.ui.workbench.step import Subject, WorkbenchStep
from prompt2loop.ui.workbench.steps import STEPS
from prompt2loop.ui.workbench.steps.checker import CheckerStep
from prompt2loop.wording import counted


class Workbench(widgets.VBox):  # type: ignore[misc]
    """All six steps, or the one named."""

    def __init__(self, audit: Audit, step: str | None = None) -> None:
        if step is not None and step.lower() not in STEPS:
            raise InputError(f"There is no step {step!r}. Choose one of {', '.join(STEPS)}.")
        super().__init__(_dom_classes=["p2l", "p2l-workbench"])
        self._own = audit
        self._building = threading.RLock()  # a click and the end of some work can both ask for a step
        self._alone = step and step.lower()
        self._host = Host(looked=self.changed, oversized=self._refuse_paste)
        self._header = Panel("p2l-header", back=self.open_own, go=self.go)
        self.watching = Activity()
        self._ticker = Ticker(lambda: self.watching.start("Reading the changed files", self._pick_up))
        self._picked_up = Panel("p2l-picked-up", close=lambda: self._picked_up.show())
        self._open(audit)

    def __repr__(self) -> str:
        """What a notebook shows where there are no widgets, as on GitHub."""
        return repr(self.audit)

    @property
    def step(self) -> WorkbenchStep:
        """The step in view. It is built on the first visit, so that the workbench appears at once."""
        return self._built(list(STEPS)[self._path.selected_index or 0])

    def _built(self, name: str) -> WorkbenchStep:
        with self._building:
            if name not in self._steps:
                self._steps[name] = STEPS[name](self.audit, self)
                self._pages[name].children = [self._steps[name].widget]
            return self._steps[name]

    def go(self, step: str, focus: str = "") -> None:
        self._path.selected_index = list(STEPS).index(step)
        if focus:
            self.step.select(focus)
            self.step.redraw()

    def write_check(self, subject: Subject) -> None:
        step = self._built("checker")
        assert isinstance(step, CheckerStep)
        step.write(subject)
        step.redraw()
        self.go("checker")

    def onward(self, step: str) -> list[widgets.Button]:
        following = dict(zip(STEPS, list(STEPS)[1:], strict=False)).get(step)
        if self._alone or not following:
            return []
        return [button(f"Next: {following.capitalize()} →", lambda: self.go(following))]

    def open_sample(self, name: str) -> None:
        self.step.activity.start(
            f"Opening the {name} sample", lambda _: self._open(samples.open_named(type(self._own), name))
        )

    def open_own(self) -> None:
        def work(_: object) -> None:
            if self._own.sample:
                self._own = type(self._own)()
            self._open(self._own)

        self.step.activity.start("Opening your audit", work)

    def changed(self) -> None:
        self._host.revision = self.audit.revision
        self.step.refresh()
        self._draw_header()

    def _open(self, audit: Audit) -> None:
        with self._building:
            self.audit = audit
            self._steps: dict[str, WorkbenchStep] = {}
            self._pages = {name: column() for name in STEPS}
            self._path = tabs({name.capitalize(): page for name, page in self._pages.items()})
            self._path.selected_index = list(STEPS).index(self._alone or "load")
        self._path.add_class("p2l-alone" if self._alone else "p2l-path")
        self._path.observe(lambda _: self.changed(), "selected_index")
        self.changed()
        self.children = [self._host, self._ticker, self._picked_up, self._header, self._path]

    def _pick_up(self, progress: Progress) -> None:
        """A sample is not what the files beside the notebook are about."""
        if not self.audit.sample and (found := self.audit.pick_up(progress=progress)):
            notes = (note(prose(str(each)), "warn" if each.error or each.left else "info") for each in found)
            self._picked_up.show(*notes, line(link("Close", "close")))
            self.changed()

    def _draw_header(self) -> None:
        audit = self.audit
        if audit is not self._own:
            aside = link("Back to your own audit", "back")
        elif self._alone and self.step.name != self._alone:
            aside = link(f"Back to {self._alone.capitalize()}", "go", self._alone)
        elif audit.path:
            aside = html('<span title="{}">Saved in {}</span>', audit.path, audit.path.name)
        else:
            aside = html("Kept in memory only")
        self._header.show(brand(_subject(audit)), html('<span class="p2l-source">{}</span>', aside))

    def _refuse_paste(self, length: int) -> None:
        message = f"That is too much to paste ({counted(length, 'character')}). Upload it as a file, or give its path."
        self.step.activity.tell(message, "bad")


def _subject(audit: Audit) -> str:
    """What is audited, which every step's figures depend on."""
    if not audit.sample:
        files = [file.name for file in audit.logs.files if file.runs]
        return f"{audit.name}, with {counted(audit.logs.read, 'run')} from {file_list(files)}" if files else audit.name
    if audit.prompt != audit.prompt_history[0]:
        return f"the {audit.name} sample, with your edits to its prompt"
    return f"the {audit.name} sample" + f", recorded from {audit.recorded_model}" * bool(audit.recorded_model)
