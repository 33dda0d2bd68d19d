"""Load: a prompt and logs, by path, paste or upload, and how they were read."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count, takewhile

import ipywidgets as widgets

from prompt2loop.analysis.results import ImportedFile, LogSummary
from prompt2loop.logs import UnmappedTable
from prompt2loop.records import InputError, Progress, Run
from prompt2loop.samples import SAMPLES
from prompt2loop.tokens import estimate_tokens
from prompt2loop.ui.style import (
    Html,
    card,
    excerpt,
    fold,
    group,
    heading,
    html,
    join,
    line,
    note,
    paragraph,
    source,
    tag,
)
from prompt2loop.ui.workbench.parts.controls import (
    across,
    button,
    column,
    field,
    folded,
    path_in,
    reveal,
    text_box,
    title,
)
from prompt2loop.ui.workbench.parts.panel import Panel, action, menu
from prompt2loop.ui.workbench.parts.upload import Upload, Uploaded
from prompt2loop.ui.workbench.step import WorkbenchStep
from prompt2loop.ui.workbench.steps.log_cards import held_logs, log_cards, with_role, with_threshold
from prompt2loop.wording import clip, counted

_VERSIONS_SHOWN = 5
_PROMPT, _LOGS = "Reading the prompt", "Reading the logs"
_CANCELLED = "Cancelled. The file that was being read was not added."


class LoadStep(WorkbenchStep):
    name = "load"

    def build(self) -> list[widgets.Widget]:
        self._unmapped: dict[str, tuple[Sequence[str], Callable[..., object]]] = {}
        self._questions = Panel(output=self.job(_LOGS, self._name_output, if_cancelled=_CANCELLED))
        self._prompt = Panel()
        self._prompt_path = field("A path, such as prompt.md")
        self._prompt_text = text_box("Paste a system prompt", 7)
        load = self._taking(_PROMPT, self._prompt_path, self._load_prompt)
        paste = self._taking(_PROMPT, self._prompt_text, self.audit.set_prompt)
        prompt = column(
            title("Prompt", "Markdown, text, YAML or a message list"),
            self._prompt,
            across(self._prompt_path, button("Load the prompt", load), style="form"),
            Upload("Drop a prompt here, or click to choose one", self.job(_PROMPT, self._upload_prompt)),
            folded("Paste a prompt", self._prompt_text, across(button("Use this prompt", paste))),
            style="card",
        )
        self._logs = Panel()
        self._logs_path = field("A path: a file, a folder, or logs/*.csv")
        self._logs_text = text_box("Paste log lines, rows of a table, or incident notes", 7)
        load = self._taking(_LOGS, self._logs_path, self._load_logs)
        paste = self._taking(_LOGS, self._logs_text, self._paste_logs)
        logs = column(
            title("Logs", "optional: any table, trace export or error log"),
            self._logs,
            across(self._logs_path, button("Add the logs", load), style="form"),
            Upload("Drop log files here, or click to choose them", self._upload_logs, multiple=True),
            folded("Paste logs", self._logs_text, across(button("Add these logs", paste))),
            style="card",
        )
        self._forms = across(prompt, logs, style="halves")
        self._notes = Panel(
            own=self.frame.open_own,
            restore=self.act(lambda: self.audit.set_prompt(self.audit.prompt_history[0])),
            remove=self._remove,
            back=self.job(_LOGS, self._put_back),
        )
        self._files = self.panel(
            map=partial(self._remap, with_role),
            threshold=partial(self._remap, with_threshold),
            remove=self._remove,
            version=self.job(_PROMPT, self._use_version),
        )
        return [self._notes, self._questions, self._forms, self._files]

    def draw(self, progress: Progress) -> None:
        audit, logs = self.audit, self.audit.logs
        found = f"Read {counted(len(audit.rules), 'rule')} and {counted(logs.read, 'run')}."
        if audit.sample:
            self.say(found, "Go on to the rules, to see which of them code could check.")
        elif audit.prompt and logs.files:
            self.say(found, "Check below that the logs were read as you meant, then go on to the rules.")
        elif audit.prompt:
            found = f"Read {counted(len(audit.rules), 'rule')}."
            self.say(found, "Add logs to learn which of them get broken, or go on without.")
        elif logs.files:
            self.say(f"Read {counted(logs.read, 'run')}.", "Add the prompt that they were made with.")
        else:
            advice = "Add logs too if you have them. Nothing leaves this machine unless you name a model."
            self.say("Start with a system prompt that has grown too long.", advice, samples=True)

        self._questions.show(*(_question(name, columns) for name, (columns, _) in list(self._unmapped.items())))
        size = f"{counted(len(audit.rules), 'rule')}, about {counted(estimate_tokens(audit.prompt), 'token')}"
        self._prompt.show(line(tag("loaded", "good"), html("<span>{}</span>", size)) if audit.prompt else "")
        self._logs.show(line(tag("loaded", "good"), html("<span>{}</span>", _verdicts(logs))) if logs.files else "")
        reveal(self._forms, not audit.sample)
        if audit.sample:
            self._notes.show(_about_sample(audit.sample, logs, edited=audit.prompt != audit.prompt_history[0]))
            return
        self._notes.show(*(note(text, "warn") for text in audit.prompt_notes), held_logs(logs))
        cards = log_cards(logs, self.index, self._first_run) if logs.files else ""
        self._files.show(cards, _versions(logs, audit.prompt))

    def _first_run(self, file: ImportedFile) -> Run | None:
        earlier = takewhile(lambda each: each is not file, self.audit.logs.files)
        page = self.audit.runs(offset=sum(each.runs for each in earlier), limit=1)
        return page[0].run if page and page[0].run.source.startswith(file.name) else None

    def _taking(self, label: str, box: widgets.Text, load: Callable[..., object]) -> Callable[[], None]:
        """Load what a field holds. It is emptied only on success, so that a mistake can be mended in place."""

        def work(progress: Progress) -> None:
            if not box.value.strip():
                raise InputError("That box is empty. Type or paste into it first.")
            load(box.value, progress=progress)
            box.value = ""

        return self.job(label, work, if_cancelled=_CANCELLED)

    def _load_prompt(self, _typed: str, progress: Progress) -> None:
        self.audit.load_prompt(path_in(self._prompt_path), progress=progress)

    def _load_logs(self, _typed: str, progress: Progress) -> None:
        self._read(partial(self.audit.load_logs, path_in(self._logs_path)), progress)

    def _paste_logs(self, text: str, progress: Progress) -> None:
        taken = {file.name for file in self.audit.logs.files}
        name = next(name for number in count(1) if (name := f"pasted text {number}") not in taken)
        self._read(partial(self.audit.load_upload, text.encode(errors="replace"), name, "logs"), progress)

    def _read(self, load: Callable[..., object], progress: Progress) -> None:
        """A table without a known output column is no error here, but a question."""
        try:
            load(progress=progress)
        except UnmappedTable as table:
            self._unmapped[table.name] = table.columns, load

    def _name_output(self, name: str, column: str = "", *, progress: Progress) -> None:
        if column:
            self._unmapped[name][1](columns={"output": column}, progress=progress)
        del self._unmapped[name]

    def _upload_prompt(self, files: list[Uploaded], progress: Progress) -> None:
        self.audit.load_upload(files[0].read(), files[0].name, "prompt", progress=progress)

    def _upload_logs(self, files: list[Uploaded]) -> None:
        def work(progress: Progress) -> None:
            refused = []
            for file in files:
                try:
                    self._read(partial(self.audit.load_upload, file.read(), file.name, "logs"), progress)
                except InputError as error:
                    refused.append(str(error))
            if refused:
                raise InputError("\n".join(refused))

        self.activity.enqueue(_LOGS, work, if_cancelled=_CANCELLED)

    def _remap(
        self, columns: Callable[[ImportedFile, str, str], dict[str, str]], name: str, key: str, given: str
    ) -> None:
        def work(progress: Progress) -> None:
            file = next(file for file in self.audit.logs.files if file.name == name)
            try:
                self.audit.remap(name, columns(file, key, given), progress=progress)
            except UnmappedTable:
                raise InputError(f"{name} needs a column for the model's output. Choose one under Output.") from None

        self.activity.enqueue("Reading the logs again", work)

    def _remove(self, *names: str) -> None:
        def work(progress: Progress) -> None:
            for name in names:
                self.audit.remove_log(name, progress=progress)

        self.activity.enqueue("Removing the runs", work)

    def _put_back(self, progress: Progress) -> None:
        self._read(partial(self.audit.load_logs, list(self.audit.logs.left_out.values())), progress)

    def _use_version(self, index: int, progress: Progress) -> None:
        self.audit.set_prompt(self.audit.logs.prompt_versions[index].text, progress=progress)


def _about_sample(name: str, logs: LogSummary, *, edited: bool) -> Html:
    own = html(
        "A sample takes no files of yours. They get an audit of their own, which <code>p2l.Audit()</code> opens again."
    )
    return card(
        heading(f"The {name} sample"),
        paragraph(f"{SAMPLES.get(name, '')} {logs.summary}"),
        paragraph(own, muted=True),
        line(
            action("Audit your own prompt", "own"),
            action("Restore the sample's prompt", "restore") if edited else "",
        ),
    )


def _verdicts(logs: LogSummary) -> str:
    counts = {"failed": logs.failed, "passed": logs.passed, "without a verdict": logs.unlabelled}
    return f"{counted(logs.read, 'run')}: " + ", ".join(f"{runs:,} {word}" for word, runs in counts.items() if runs)


def _question(name: str, columns: Sequence[str]) -> Html:
    options = {"": "Choose a column"} | {column: clip(column, 40) for column in columns}
    choice = line(menu("The output's column", options, "", "output", name), action("Leave it out", "output", name))
    return note(group(heading(f"Which column of {name} holds the model's output?"), choice), "warn")


def _versions(logs: LogSummary, current: str) -> Html:
    versions = logs.prompt_versions
    if all(version.text.strip() == current.strip() for version in versions):
        return Html()
    rows = (
        fold(
            f"{counted(version.runs, 'run')}: {clip(version.text, 90)}",
            excerpt(version.text)
            + line(tag("in use", "good") if version.text == current else action("Audit this one", "version", index)),
        )
        for index, version in enumerate(versions[:_VERSIONS_SHOWN])
    )
    shown = f"the {_VERSIONS_SHOWN} most used of {len(versions):,}" if len(versions) > _VERSIONS_SHOWN else ""
    return heading("System prompts in the logs", source(shown)) + join(rows)
