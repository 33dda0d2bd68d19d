"""The ipywidgets that the steps are laid out with, styled alike."""

import re
from collections.abc import Callable

import ipywidgets as widgets

from prompt2loop.records import InputError
from prompt2loop.ui.style import heading, html, source

_NUMBER = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+")  # "2,5" is refused, not read as 25


def column(*children: widgets.Widget, style: str = "stack") -> widgets.VBox:
    return widgets.VBox(children, _dom_classes=[f"p2l-{name}" for name in style.split()])


def across(*children: widgets.Widget, style: str = "row") -> widgets.HBox:
    """In a box of style "form", Enter in a field presses the first button."""
    return widgets.HBox(children, _dom_classes=[f"p2l-{name}" for name in style.split()])


def button(label: str, press: Callable[[], object], *, primary: bool = False, hint: str = "") -> widgets.Button:
    made = widgets.Button(description=label, tooltip=hint, _dom_classes=["p2l-primary"] if primary else [])
    made.on_click(lambda _: press())
    return made


# Fields report on losing the focus. Reports of single keys are queued in the browser, and a click can overtake them.
def field(placeholder: str, value: str = "") -> widgets.Text:
    return widgets.Text(value, placeholder=placeholder, continuous_update=False)


def text_box(placeholder: str, rows: int) -> widgets.Textarea:
    return widgets.Textarea(placeholder=placeholder, rows=rows, continuous_update=False)


def labelled(label: str, control: widgets.Widget) -> widgets.VBox:
    return column(widgets.HTML(html("{}", label), _dom_classes=["p2l-label"]), control, style="labelled")


def title(text: str, explanation: str = "") -> widgets.HTML:
    return widgets.HTML(heading(text, source(explanation)))


def folded(label: str, *children: widgets.Widget) -> widgets.Accordion:
    return widgets.Accordion([column(*children)], titles=[label])


def tabs(pages: dict[str, widgets.Widget]) -> widgets.Tab:
    return widgets.Tab(list(pages.values()), titles=list(pages))


def reveal(widget: widgets.DOMWidget, shown: object) -> None:
    if shown:
        widget.remove_class("p2l-hidden")
    else:
        widget.add_class("p2l-hidden")


def number_in(box: widgets.Text, what: str) -> float | None:
    """The number in a field, or None if it is empty. Unlike `FloatText`, this lets a field say "none"."""
    text = box.value.strip().removeprefix("$").replace("_", "")
    if not text:
        return None
    if not _NUMBER.fullmatch(text):
        raise InputError(f"{what} must be a number such as 25 or 0.5, not {box.value!r}.")
    return float(text.replace(",", ""))


def path_in(box: widgets.Text) -> str:
    """File managers put quotation marks around a path that is copied."""
    return str(box.value).strip().strip("\"'")


class Sections:
    """Tabs within a step, of which only the one in view is drawn."""

    def __init__(
        self, switched: Callable[[], object], sections: dict[str, tuple[widgets.Widget, Callable[[], object]]]
    ) -> None:
        """Each title has a widget, and the function that draws it."""
        self._sections = sections
        self.widget = tabs({title: widget for title, (widget, _) in sections.items()})
        self.widget.observe(lambda _: switched(), "selected_index")

    @property
    def title(self) -> str:
        return list(self._sections)[self.widget.selected_index or 0]

    def open(self, title: str) -> None:
        self.widget.selected_index = list(self._sections).index(title)

    def draw(self) -> None:
        _, draw = self._sections[self.title]
        draw()
