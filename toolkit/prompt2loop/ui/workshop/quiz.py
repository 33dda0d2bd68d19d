"""The quiz: classify each rule, hand in the answers, and then see the tool's."""

from base64 import b64encode
from pathlib import Path

import ipywidgets as widgets

from prompt2loop.records import Kind
from prompt2loop.ui.style import Html, html, join, kind_tag, line, prose, source, table, tag
from prompt2loop.ui.workbench.parts.controls import across, button, field, reveal
from prompt2loop.ui.workbench.parts.panel import Panel, link
from prompt2loop.ui.workshop.page import WorkshopPage, ballot, kind_button, kinds_explained, rule_text
from prompt2loop.workshop.classifying import Question, Quiz


class QuizView(WorkshopPage):
    def __init__(self, quiz: Quiz) -> None:
        self._quiz = quiz
        super().__init__("Quiz")

    def build(self) -> list[widgets.Widget]:
        self._rules = Panel(answer=self.act(self._quiz.answer), restart=self.act(self._quiz.restart))
        self._name = field("Your name")
        finish = button("Finish and compare", self.act(lambda: self._quiz.finish(self._name.value)), primary=True)
        self._progress = Panel()
        self._handing_in = across(self._name, finish, self._progress, style="form signing")
        return [self._rules, self._handing_in, self.activity.widget]

    def draw(self) -> None:
        questions, file = self._quiz.questions, self._quiz.file
        reveal(self._handing_in, not file)
        if file:
            self._rules.show(_hand_over(file), _compared(questions))
            advice = "Differences come first. The tool can be wrong, so keep your reasons at hand."
            self.say(self._quiz.summary, advice, news=True)
        else:
            advice = (
                "Ask the four questions in order, and stop at the first yes. After a first click, keys 1 to 4 answer."
            )
            self.say("What kind of rule is each of these?", advice)
            self._rules.show(kinds_explained(), join(map(_asked, questions)))
            self._progress.show(source(self._quiz.summary))


def _asked(question: Question) -> Html:
    buttons = (kind_button(kind, "answer", question.id, question.answer) for kind in Kind)
    return ballot(rule_text(question.text, question.line), buttons)


def _compared(questions: list[Question]) -> Html:
    rows = (
        [
            html('{}<span class="p2l-muted">{}</span>', rule_text(each.text, each.line), prose(each.reason)),
            kind_tag(each.answer) if each.answer else source("skipped"),
            kind_tag(each.tool) if each.tool else "",
            "" if not each.answer else tag("same", "good") if each.answer == each.tool else tag("differs", "warn"),
        ]
        for each in sorted(questions, key=lambda each: (each.answer == each.tool, not each.answer))
    )
    return table(["Rule, and the tool's reason", "You", "The tool", ""], rows)


def _hand_over(file: Path) -> Html:
    try:
        content = b64encode(file.read_bytes()).decode()
    except OSError:
        where = html("<span>Your answers were saved in <code>{}</code>, which is no longer there.</span>", file)
    else:
        get = html('<a download="{}" href="data:application/toml;base64,{}">Download it</a>', file.name, content)
        where = html("<span>Your answers are in <code>{}</code>. {} for whoever merges them.</span>", file, get)
    return line(where, link("Start again", "restart", hint="Clears the quiz. The file stays."))
