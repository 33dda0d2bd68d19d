"""The editor of one check, with real turns beside it and the figures as it is typed."""

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from prompt2loop.analysis.results import CheckState
from prompt2loop.audit.drafting.logged_turns import LoggedTurn
from prompt2loop.audit.drafting.trying import TriedCheck
from prompt2loop.checks.form import run_of
from prompt2loop.checks.reference import name_meanings
from prompt2loop.diagnose import Failure
from prompt2loop.records import InputError, Progress
from prompt2loop.ui.study import turn_text
from prompt2loop.ui.style import Html, fold, heading, html, join, line, paragraph, prose, source, tag
from prompt2loop.ui.workbench.parts.activity import Cancelled
from prompt2loop.ui.workbench.parts.check_form import CheckForm
from prompt2loop.ui.workbench.parts.controls import across, button, column
from prompt2loop.ui.workbench.parts.panel import Panel, link, menu, pager
from prompt2loop.ui.workbench.step import Subject, WorkbenchStep
from prompt2loop.ui.workbench.steps.assistant import AUTHORS
from prompt2loop.ui.workbench.steps.draft import CheckDraft
from prompt2loop.ui.workbench.steps.turns import figures, turn_card
from prompt2loop.wording import clip

_SECONDS_TO_FIRST_FIGURES = 0.3
_RUNS_OF_A_FAILURE = 50
# In the order of what most needs a look.
_GROUPS = {
    "rejected": "Passed runs that it rejects",
    "caught": "Failed runs that it catches",
    "flagged": "Runs that it flags",
    "unjudged": "Runs that it cannot judge",
    "failure": "Runs with this failure",
    "applies": "Runs that it applies to",
    "all": "All runs",
    "missed": "Failed runs that it lets through",
}


class WritingView:
    def __init__(
        self, step: WorkbenchStep, *, saved: Callable[[CheckState], object], hand_over: Callable[[str, Subject], object]
    ) -> None:
        self.step, self.audit, self._saved = step, step.audit, saved
        self._drafts: dict[str, CheckDraft] = {}  # unsaved ones wait here while another is open
        self._seen: set[str] = set()  # for these, the file may be behind
        self._key = self._group = ""
        self._run = 0
        self._runs: Sequence[int] = ()
        self._number: int | None = None
        self._asked: object = None
        self._tried: TriedCheck | None = None
        self._turn: LoggedTurn | None = None
        self._showing = threading.RLock()
        self._trying = step.local_activity(changes=False)
        self._form = CheckForm(typed=self._typed, saved=self._save)
        self._title, self._starts = Panel(), Panel()
        self._figures = Panel("p2l-figures", group=self._then_show(self._choose_group))
        self._buttons = Panel(discard=self._discard)
        self._examples = Panel(unpin=self._unpin)
        # Not in a panel, which may be drawn anew between the press and the release.
        saving = across(button("Save the check", self._save, primary=True, hint="Ctrl+Enter"), self._buttons)
        self._turns = Panel(
            "p2l-detail",
            "p2l-turn",
            "p2l-figures",
            group=self._then_show(self._choose_group),
            run=self._then_show(self._choose_run),
            turn=self._then_show(self._choose_turn),
            pin=self._pin,
        )
        others = Panel(author=lambda author: hand_over(author, self._draft.subject))
        authors = (link(text, "author", name) for name, text in AUTHORS.items())
        others.show(line(source("Or have it written:"), *authors), fold("The names that expressions use", _names()))
        self.widget = across(
            column(self._title, self._form, self._starts, self._examples, saving, others),
            column(self._figures, self._trying.message, self._turns),
            style="halves writing",
        )

    def open(self, subject: Subject) -> None:
        key = f"check {subject.name}" if isinstance(subject, CheckState) else subject.id if subject else ""
        with self._showing:
            if key not in self._drafts or not self._drafts[key].is_changed:
                taken = {check.name for check in self.audit.checks}
                unsaved = None if key in self._seen else self.audit.kept_drafts.get(key)
                self._drafts[key] = CheckDraft.about(subject, self.audit.prompt, taken)
                if unsaved:
                    self._drafts[key].resume(unsaved)
                self._seen.add(key)
            self._key, self._asked, self._tried = key, None, None
            self._group, self._run, self._number = "failure" if isinstance(subject, Failure) else "", 0, None
            self._form.fill(self._draft.texts)
            for panel in (self._figures, self._turns, self._starts):
                panel.show()
            self._draw_buttons()

    def draw(self) -> None:
        """Ask for the draft to be tried, unless that has been asked already. Only the last question is answered."""
        with self._showing:
            if not self._drafts:
                self.open(None)
            texts, fields = self._draft.texts, self._draft.fields
            self._draw_buttons()
            if self._asked == (asked := (self.audit.revision, self._form.opened, texts, fields)):
                return
            self._asked = asked
            self._keep(self._key, self._draft.unsaved)

        def still_wanted(*_: object) -> None:
            if self._asked is not asked:
                raise Cancelled

        def work(_: Progress) -> None:
            with suppress(Cancelled):
                for limit in ({"seconds": _SECONDS_TO_FIRST_FIGURES}, {}):
                    still_wanted()
                    tried = self.audit.try_check(**limit, progress=still_wanted, **fields)
                    with self._showing:
                        still_wanted()
                        self._show(tried, texts)
                    if not tried.result or tried.tried == tried.total:
                        break

        self._trying.enqueue("Trying the check", work)

    @property
    def _draft(self) -> CheckDraft:
        return self._drafts[self._key]

    def _keep(self, key: str, unsaved: dict[str, Any] | None) -> None:
        self._trying.enqueue("Keeping the draft", lambda _: self.audit.keep_draft(key, unsaved))

    def _typed(self) -> None:
        with self._showing:
            self._draft.texts = self._form.texts
        self.draw()

    def _show(self, tried: TriedCheck, texts: dict[str, str]) -> None:
        errors = self._clash() | tried.errors
        # An empty field is no mistake yet.
        self._form.show_errors(
            texts, {name: error for name, error in errors.items() if texts.get(name) or name == "name"}
        )
        is_mistaken = not tried.result and any(texts.get(name) for name in tried.errors)
        if self._tried and is_mistaken and self._tried.total == tried.total:
            tried = replace(self._tried, result=None)  # the turn stays in view while a name is half typed
        self._tried = tried
        self._draw_runs()

    def _clash(self) -> dict[str, str]:
        name = self._draft.fields.get("name")
        is_taken = name != self._draft.replaces and any(check.name == name for check in self.audit.checks)
        return {"name": "another check has this name. Choose a new one."} if is_taken else {}

    def _draw_runs(self) -> None:
        if not (tried := self._tried):
            return
        groups: dict[str, Sequence[int]] = {"failure": self._runs_of_failure(), **tried.runs}  # type: ignore[dict-item]
        options = {name: label for name, label in _GROUPS.items() if groups[name]}
        group = self._group if self._group in options else next(iter(options), "")
        self._figures.show(figures(tried, group))
        if not group:
            self._turn = None
            self._turns.show(paragraph("With logs, real turns and figures would show here as you type.", muted=True))
            return
        self._runs = runs = groups[group]
        if self._run not in runs:
            self._run, self._number = runs[0], None
        self._turn = turn = tried.turn(self._run, self._number)
        pinned = [side for side in ("passes", "fails") if turn.example in self._draft.untyped.get(side, ())]
        self._turns.show(
            line(menu("Which runs", options, group, "group"), pager("run", runs.index(self._run), len(runs), "run")),
            turn_card(turn, is_judged=bool(tried.result) and "require" not in tried.errors, pinned="".join(pinned)),
        )
        is_blank = not self._draft.fields.keys() & {"require", "schema", "builtin"}
        self._starts.show(_starting_points(turn) if is_blank else "")

    def _runs_of_failure(self) -> list[int]:
        if not isinstance(self._draft.subject, Failure) or all(each.id != self._key for each in self.audit.failures):
            return []
        return [each.id for each in self.audit.runs(failure=self._key, limit=_RUNS_OF_A_FAILURE)]

    def _draw_buttons(self) -> None:
        draft = self._draft
        title = html("Edit <code>{}</code>", draft.replaces) if draft.replaces else "A new check"
        self._title.show(heading(title, tag("not saved", "warn") if draft.is_changed else ""))
        examples = (
            line(tag(side, "info"), source(_glimpse(example)), link("Remove", "unpin", side, at))
            for side in ("passes", "fails")
            for at, example in enumerate(draft.untyped.get(side, ()))
        )
        self._examples.show(*examples)
        self._buttons.show(line(link("Discard the changes", "discard")) if draft.is_changed else "")

    def _then_show(self, choose: Callable[..., object]) -> Callable[..., None]:
        def handle(*arguments: object) -> None:
            with self._showing:
                choose(*arguments)
                self._draw_runs()

        return handle

    def _choose_group(self, group: str) -> None:
        self._group, self._run = group, 0

    def _choose_run(self, index: int) -> None:
        self._run, self._number = self._runs[index % len(self._runs)], None

    def _choose_turn(self, number: int) -> None:
        self._number = number

    def _pin(self, side: str) -> None:
        with self._showing:
            if self._turn:
                self._draft.pin(side, self._turn.example)
        self.draw()

    def _unpin(self, side: str, at: int) -> None:
        with self._showing:
            for example in self._draft.untyped[side][at : at + 1]:
                self._draft.unpin(example)
        self.draw()

    def _discard(self) -> None:
        with self._showing:
            self._draft.revert()
            self._form.fill(self._draft.texts)
        self.draw()

    def _save(self) -> None:
        with self._showing:
            self._draft.texts = self._form.texts
            key, draft, fields, clash = self._key, self._draft, self._draft.fields, self._clash()

        def work(progress: Progress) -> None:
            if clash:
                raise InputError(f"The check was not saved: {clash['name']}")
            check = self.audit.add_check(replaces=draft.replaces, progress=progress, **fields)
            with self._showing:
                if self._key == key and draft.fields != fields:  # typed while it was being saved
                    draft.replaces = check.name
                    return
                del self._drafts[key]
                self._keep(key, None)
                if self._key == key:
                    self.open(None)
            self._saved(check)

        self.step.activity.start("Saving the check", work)


def _starting_points(turn: LoggedTurn) -> Html:
    starts = (
        html('<button class="p2l-action" data-start="{}" title="{}">{}</button>', json.dumps(fields), about, title)
        for title, fields in turn.starting_points.items()
        if (about := "\n".join(f"{name}: {text}" for name, text in fields.items()))
    )
    return line(source("Start from a shape, then put in your rule's own values:"), *starts)


def _glimpse(example: Any) -> str:
    run = run_of(example)
    return clip(turn_text(run.messages[-1]) if run.messages else run.output, 70)


def _names() -> Html:
    pairs = (html("<dt>{}</dt><dd>{}</dd>", prose(name), prose(about)) for name, about in name_meanings().items())
    return html('<dl class="p2l-names">{}</dl>', join(pairs))
