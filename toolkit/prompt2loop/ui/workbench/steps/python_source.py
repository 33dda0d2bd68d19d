"""The checker's Python, for reading and for the user's own functions, with a box to try an output."""

import re

from prompt2loop.records import InputError, Progress, Verdict
from prompt2loop.ui.style import (
    Html,
    bullets,
    excerpt,
    group,
    line,
    note,
    paragraph,
    pieces,
    source,
    tag,
)
from prompt2loop.ui.workbench.parts.controls import across, button, column, labelled, text_box, title
from prompt2loop.ui.workbench.parts.editor import Editor
from prompt2loop.ui.workbench.parts.panel import Panel, action, link
from prompt2loop.ui.workbench.step import Pane, WorkbenchStep


class PythonView(Pane):
    def __init__(self, step: WorkbenchStep) -> None:
        super().__init__(step)
        self._discarding = False
        self._shown = self._judged_by = ""
        self._editor = Editor(self._save)
        self._editor.locked = True
        self._draft = Panel()
        self._edits = Panel(ask=step.act(self._ask_to_discard), discard=step.act(self._discard))
        self._output = text_box("A reply of the model", 5)
        self._input = text_box("Only for checks that compare the two", 2)
        self._verdict = Panel()
        self._trying = step.local_activity()
        trial = column(
            title("Try an output"),
            labelled("Output", self._output),
            labelled("Input", self._input),
            across(button("Check it", self._try, primary=True)),
            self._trying.widget,
            self._verdict,
            style="card",
        )
        self.widget = across(column(self._draft, self._editor, self._edits), trial, style="split wide")

    def draw(self) -> None:
        audit = self.audit
        text, trusted, error = audit.checker_source, audit.trusted, audit.draft_error
        self._editor.locked = self._editor.locked or not trusted
        if self._shown != text:  # or an edit that is still being saved would vanish
            if not self._shown and not self._editor.line:
                self._editor.line = _line_of(r"^CHECKS\b", text)
            self._editor.source = self._shown = text
        self._editor.locked = not trusted
        if where := re.search(r"\bline (\d+)", error):
            self._editor.line = int(where[1])
        in_force = paragraph("This is a draft, and does not run. The last source that loaded is in force.")
        self._draft.show(note(group(in_force, paragraph(error)), "warn") if error else "")
        if self._judged_by and self._judged_by != audit.checker.source:
            self._verdict.show()
        if self._discarding:
            controls = line("Lose all the edits?", action("Discard them", "discard"), action("Keep them", "ask", False))
        else:
            hint = "For reading, and for functions of your own. Ctrl+S, or leaving the editor, saves and runs it."
            discard = link("Discard the edits", "ask", True) if audit.edited else ""
            controls = line(source(hint if trusted else "It is locked until you trust it."), discard)
        self._edits.show(controls)

    def point_at(self, check: str) -> None:
        """Show a check's own function if it has one, and otherwise its line in the list of checks."""
        self.draw()  # a line cannot be scrolled to before the text is there
        text, name = self._shown, re.escape(check)
        self._editor.line = _line_of(rf"^def (check_)*{name}\(", text) or _line_of(rf"Check(\.of)?\(.*\b{name}\b", text)

    def _save(self, text: str, base: str) -> None:
        def work(progress: Progress) -> None:
            if not self.audit.trusted:
                self._shown = ""
                raise InputError("Nothing was saved or run. Read the code and trust it first, or discard its edits.")
            self._editor.line = 0
            self.audit.edit_checker(text, base=base, progress=progress)

        self.step.clicks.enqueue("Backtesting", work)

    def _ask_to_discard(self, discarding: bool) -> None:
        self._discarding = discarding

    def _discard(self) -> None:
        self._discarding = False
        self._editor.line, self._shown = 0, ""
        self.audit.edit_checker(None)

    def _try(self) -> None:
        output, input = self._output.value, self._input.value

        def work(_: Progress) -> None:
            self.step.clicks.wait()  # the click that left the editor also saved it
            checker = self.audit.checker
            is_behind = self.audit.draft_error or not self.audit.trusted
            caveat = note("This verdict leaves out the text beside it, which does not run." * bool(is_behind), "warn")
            self._judged_by = checker.source
            self._verdict.show(caveat, _verdict(output, checker(output, input)))

        self._verdict.show()
        self._trying.enqueue("Checking", work)


def _line_of(pattern: str, text: str) -> int:
    found = re.search(pattern, text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 0


def _verdict(output: str, verdict: Verdict) -> Html:
    spans = [violation.span for violation in verdict.violations if violation.span]
    unjudged = bullets(f"{each.check}: {each.reason}" for each in verdict.unjudged)
    failure = line(tag("fails", "bad"), source("A retry is told:")) + bullets(verdict.feedback.split("\n"))
    return pieces(
        line(tag("passes", "good")) if verdict.passed else failure,
        excerpt(output, *spans) if spans else "",
        line(tag("warns", "warn")) + bullets(each.message for each in verdict.warnings) if verdict.warnings else "",
        line(tag("could not judge")) + unjudged if unjudged else "",
    )
