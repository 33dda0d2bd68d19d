"""What the quiz and the poll have in common: the workbench's look, an opening sentence, and a place for errors."""

import threading
from collections.abc import Iterable
from pathlib import Path

import ipywidgets as widgets

from prompt2loop.records import Kind
from prompt2loop.ui.style import Html, block, brand, html, kind_tag, prose, source
from prompt2loop.ui.workbench.parts.activity import Activity
from prompt2loop.ui.workbench.parts.controls import column
from prompt2loop.ui.workbench.parts.host import Host
from prompt2loop.ui.workbench.parts.panel import Panel, action

QUESTIONS = {
    Kind.CONTEXT: "Does it tell something that a new colleague could not know?",
    Kind.FEEDBACK: "Could ordinary code pass or fail it?",
    Kind.JUDGEMENT: "Is it a preference that only a reader can assess?",
    Kind.FILLER: "Does it only urge?",
}
_KEYS = dict(zip(QUESTIONS, ["1C", "2F", "3J", "4X"], strict=True))  # the letters are those of the Rules step


class _Header(Panel):
    _css = Path(__file__).with_name("workshop.css")


class WorkshopPage(widgets.VBox):  # type: ignore[misc]
    """A click makes one call, and `draw` then shows everything afresh."""

    def __init__(self, title: str) -> None:
        super().__init__(_dom_classes=["p2l", "p2l-workbench", "p2l-workshop"])
        self._drawing = threading.Lock()
        self.activity = Activity(after=self.redraw)
        self.act = self.activity.act
        self._host = Host(looked=self.redraw, oversized=self._refuse_paste)
        self._lead = Panel("p2l-lead")
        header = _Header("p2l-header")
        header.show(brand(title))
        self.children = [self._host, header, column(self._lead, *self.build(), style="stack step")]
        self.redraw()

    def build(self) -> list[widgets.Widget]:
        """The widgets below the opening sentence, with `activity.widget` among them."""
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        with self._drawing:
            self.draw()

    def say(self, found: object, advice: object, *, news: bool = False) -> None:
        """News is scrolled into view."""
        self._lead.show(html('<div role="{}"><h3>{}</h3><p>{}</p></div>', "status" if news else "none", found, advice))

    def _refuse_paste(self, _length: int) -> None:
        self.activity.tell("That is too much to paste here.", "bad")


def rule_text(text: str, line: int) -> Html:
    return html("<div><b>{}</b> {}</div>", prose(text, 600), source(f"line\N{NO-BREAK SPACE}{line}"))


def kind_button(kind: Kind, name: str, rule: str, chosen: Kind | None) -> Html:
    """It sends the rule and the kind, or None where a second click takes the choice back."""
    keys = _KEYS[kind]
    if kind == chosen:
        return action(kind_tag(kind), name, rule, None, style="chosen", hint="Click again to take it back", keys=keys)
    return action(kind_tag(kind), name, rule, kind, hint=QUESTIONS[kind], keys=keys)


def ballot(question: Html, choices: Iterable[Html]) -> Html:
    return html('<div class="p2l-ballot" data-choice>{}{}</div>', question, block("kinds four", *choices))


def kinds_explained() -> Html:
    cards = (
        html("<div>{}<span>{}. {}</span></div>", kind_tag(kind), number, question)
        for number, (kind, question) in enumerate(QUESTIONS.items(), 1)
    )
    return block("four explained", *cards)
