"""Export: the files that would be written, shown first, and a report for those without Jupyter."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from prompt2loop.agents.judging.advice import advise_against_loop
from prompt2loop.export import HOOK_TARGETS, TARGETS, Blocked, PlannedFile, Preview
from prompt2loop.records import InputError, Progress
from prompt2loop.ui.report import write_report
from prompt2loop.ui.style import (
    Html,
    Tone,
    diff_html,
    excerpt,
    group,
    heading,
    html,
    join,
    line,
    note,
    paragraph,
    scrolling,
    source,
    table,
    tag,
)
from prompt2loop.ui.workbench.parts.controls import across, button, column, field, labelled, path_in, reveal, tabs
from prompt2loop.ui.workbench.parts.panel import Panel, action, link, row, switch
from prompt2loop.ui.workbench.step import WorkbenchStep
from prompt2loop.ui.workbench.steps.examples import verdict_tag
from prompt2loop.wording import clip, counted

_BLOCKS_SHOWN = 50
_TONES: dict[str, Tone] = {"new": "good", "updated": "info", "changed": "warn", "removed": "warn"}


class ExportStep(WorkbenchStep):
    name = "export"

    def build(self) -> list[widgets.Widget]:
        self._chosen = dict.fromkeys([*TARGETS, "irreversible", "logged cases"], False) | {"log text": True}
        self._planned = Preview()
        self._planned_for: object = None
        self._blocked: tuple[int, Sequence[Blocked]] | None = None

        self._folder = field("A folder in your project", "checks")
        self._command = field("the one that the rules ask for, if any")
        self._command_row = labelled("Test command for the Stop hook", self._command)
        for option in (self._folder, self._command):
            option.observe(lambda _: self.redraw(), "value")
        choose, export = self.act(self._chosen.__setitem__), self.job("Exporting", self._export)
        self._targets = Panel(choose=choose)
        self._question = Panel(overwrite=export)
        self._files = self.panel()
        self._text = Panel("p2l-file")
        self._hooks = Panel()
        self._loop = Panel(choose=choose)
        files = column(
            across(labelled("Folder", self._folder), button("Export", export, primary=True), style="form"),
            self._targets,
            self._command_row,
            self._question,
            across(self._files, self._text, style="split narrow"),
            self._hooks,
            self._loop,
        )

        self._report = field("A path ending in .html", "report.html")
        self._report_options = Panel(choose=choose)
        write = button("Write the report", self.job("Writing the report", self._write_report), primary=True)
        report = column(across(labelled("File", self._report), write, style="form"), self._report_options)
        return [tabs({"Files for your project": files, "A report to share": report})]

    def draw(self, progress: Progress) -> None:
        audit = self.audit
        if not audit.prompt and not audit.checks:
            self.say("There is nothing to export yet.", "Load a prompt in the first step.", body=False)
            return
        measured = "measured" if audit.study and not audit.study.notice else "not yet measured"
        checks = [check for check in audit.checks if check.is_written]
        if on := sum(check.enabled for check in checks):
            off = f" It leaves out {counted(len(checks) - on, 'check')} switched off." * (on < len(checks))
            found = f"Ready: {counted(on, 'check')}, their tests, the loop, and a lean prompt ({measured})."
            self.say(found, f"Next: look through the files, and export. None of them imports prompt2loop.{off}")
        else:
            advice = html("Next: {}.", link("write a check", "write"))
            self.say("The checker has no checks, so it would pass every reply.", self.unchecked_rules() or advice)
        self._draw_choices()
        self._draw_files(progress)
        if not any(self._chosen[name] for name in HOOK_TARGETS):
            self._hooks.show()
            return
        if not self._blocked or self._blocked[0] != audit.revision:
            self._blocked = audit.revision, audit.would_block(progress=progress)
        self._hooks.show(_blocks(self._blocked[1], audit.logs.read))

    def _draw_choices(self) -> None:
        def choice(name: str, label: str) -> Html:
            return html("<label>{} {}</label>", switch(label, "choose", name, on=self._chosen[name]), label)

        self._targets.show(
            line(source("Also for"), *(choice(name, target.title) for name, target in TARGETS.items())),
            line(choice("logged cases", "Let text from the logs into the tests, names and addresses included")),
        )
        reveal(self._command_row, any(self._chosen[name] for name in HOOK_TARGETS))
        reasons = advise_against_loop(self.audit.checker, irreversible=self._chosen["irreversible"])
        self._loop.show(
            line(choice("irreversible", "What the model does cannot be undone, such as sending or paying")),
            *(note(f"A loop is not advised. {reason}", "warn") for reason in reasons),
        )
        self._report_options.show(
            line(choice("log text", "Include text from the logs")),
            source("One HTML file that opens offline: the verdict first, then charts, diff, checker and method."),
        )

    def _draw_files(self, progress: Progress) -> None:
        wanted = self.audit.revision, self._options()
        if self._planned_for != wanted:
            self._planned, self._planned_for = self.audit.preview_export(**wanted[1], progress=progress), wanted
        planned = self._planned
        chosen = next((file for file in planned if file.name == self.selected), (planned.changed or planned)[0])
        rows = (
            row([html("<code>{}</code>", file.name), _status(file)], file.name, selected=file is chosen)
            for file in planned
        )
        self._files.show(scrolling(table(["File", "In the folder"], rows, numbers=[1])))
        self._text.show(diff_html(chosen.diff) if chosen.diff else excerpt(chosen.text, limit=200_000))
        names = ", ".join(file.name for file in planned.changed)
        warning = paragraph(f"You have changed {names} in that folder. Export keeps them, and writes the rest.")
        overwrite = line(action("Overwrite my changes", "overwrite", True))
        notes = (note(each, "warn") for each in planned.notes)
        self._question.show(*notes, note(group(warning, overwrite), "warn") if names else "")

    def _options(self) -> dict[str, Any]:
        return {
            "folder": path_in(self._folder),
            "targets": [name for name in TARGETS if self._chosen[name]],
            "test_command": self._command.value.strip() or None,
            "log_text": self._chosen["logged cases"],
        }

    def _export(self, overwrite: bool = False, *, progress: Progress) -> None:
        self.clicks.wait()  # a target that was ticked just before
        options, seen = self._options(), self._planned.changed
        self._planned_for = self.selected = None
        # Consent to overwrite holds only for the diffs that were on the screen.
        changed = self.audit.preview_export(**options, progress=progress).changed
        if overwrite and changed != seen:
            raise InputError("Nothing was written, because it would replace your changes. They are shown below.")
        written = self.audit.export(**options, overwrite=overwrite, progress=progress)
        folder = Path(options["folder"]).expanduser().absolute()
        kept = "" if overwrite or not changed else f" Kept your {', '.join(file.name for file in changed)}."
        wrote = f"Wrote {counted(len(written), 'file')} to {folder}.{kept}"
        self.activity.tell(f"{wrote} Next: paste the lines of its README.md into your program.")

    def _write_report(self, progress: Progress) -> None:
        self.clicks.wait()
        path = write_report(self.audit, path_in(self._report), self._chosen["log text"])
        self.activity.tell(f"Wrote {path.absolute()}. Open it in a browser.")


def _status(file: PlannedFile) -> Html:
    return tag("changed by you" if file.status == "changed" else file.status, _TONES.get(file.status, "plain"))


def _blocks(blocked: Sequence[Blocked], runs: int) -> Html:
    if not runs:
        return note("With transcripts in the logs, this would show what the hooks would have blocked.", "plain")
    # Blocks in runs that passed come first, since they may be false alarms.
    shown = sorted(blocked, key=lambda each: not each.passed)[:_BLOCKS_SHOWN]
    rows = (
        [
            tag(each.hook),
            html("<code>{}</code>", clip(each.action, 70)),
            clip(each.reason.replace("\n", "; "), 200),
            join([verdict_tag(each.passed), source(each.source)], " "),
        ]
        for each in shown
    )
    cut = f"; the first {_BLOCKS_SHOWN} are shown" if len(blocked) > _BLOCKS_SHOWN else ""
    title = heading(
        f"The hooks would have blocked {counted(len(blocked), 'time')}",
        source(f"in {counted(runs, 'logged run')}{cut}"),
    )
    return title + scrolling(table(["Hook", "Action", "Reason", "Run"], rows))
