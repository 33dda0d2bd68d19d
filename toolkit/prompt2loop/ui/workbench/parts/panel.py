"""A pane of HTML whose rows and buttons call Python. One widget serves a whole table, where one a row would be slow."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import traitlets

from prompt2loop.ui.style import Html, html, join
from prompt2loop.ui.workbench.parts.scripted import Scripted


class Panel(Scripted):
    """Each action is called with its element's values, and for a checkbox or a menu with the new setting too."""

    markup = traitlets.Unicode().tag(sync=True)

    def __init__(self, *classes: str, **actions: Callable[..., object]) -> None:
        super().__init__(_dom_classes=classes)
        self._actions = actions
        self._touched = False

    def show(self, *parts: object) -> None:
        """Replace the content. With none, the panel takes no room."""
        markup, touched, self._touched = sendable(join(parts)), self._touched, False
        if touched and markup == self.markup:
            self.send("reset")  # the choice was refused, so its menu must not go on showing it
        self.markup = markup

    def hear(self, message: dict[str, Any], buffers: object) -> None:
        field = [message["field"]] if "field" in message else []
        self._touched |= bool(field)
        self._actions[message["action"]](*json.loads(message["value"]), *field)


def sendable(text: str) -> str:
    """Logs can hold half of a surrogate pair, which cannot be encoded for the browser."""
    return text.encode(errors="replace").decode()


def calling(name: str, *values: object) -> Html:
    """The attributes of an element that calls its panel's action of this name. The values travel as JSON."""
    return html('data-action="{}" data-value="{}"', name, json.dumps(values))


def action(label: object, name: str, *values: object, style: str = "", hint: str = "", keys: str = "") -> Html:
    """A button in a panel. `style` is "primary", "link" or "chosen". `keys` press it from within its `data-choice`."""
    shortcuts = html(' aria-keyshortcuts="{}"', " ".join(keys)) if keys else ""
    template = '<button class="p2l-action {}" {} title="{}"{}>{}</button>'
    return html(template, f"p2l-{style}" if style else "", calling(name, *values), hint, shortcuts, label)


def link(label: object, name: str, *values: object, hint: str = "") -> Html:
    return action(label, name, *values, style="link", hint=hint)


def row(cells: Iterable[object], key: object, *, selected: bool) -> Html:
    """A click on it calls "select"."""
    inside = join(html("<td>{}</td>", cell) for cell in cells)
    return html('<tr tabindex="0" {} aria-selected="{}">{}</tr>', calling("select", key), str(selected).lower(), inside)


def switch(label: str, name: str, *values: object, on: bool) -> Html:
    return html('<input type="checkbox" aria-label="{}" {}{}>', label, calling(name, *values), " checked" * on)


def menu(label: str, options: Mapping[str, str], chosen: str, name: str, *values: object) -> Html:
    items = (
        html('<option value="{}"{}>{}</option>', key, " selected" if key == chosen else "", text)
        for key, text in options.items()
    )
    return html('<select aria-label="{}" {}>{}</select>', label, calling(name, *values), join(items))


def pager(name: str, index: int, total: int, noun: str) -> Html:
    """ "Example 2 of 5", between buttons that send the index to show next."""
    if total < 2:
        return Html()
    return html(
        '<span class="p2l-pager">{}<span>{} {:,} of {:,}</span>{}</span>',
        action("‹", name, (index - 1) % total, hint=f"Previous {noun}"),
        noun.capitalize(),
        index + 1,
        total,
        action("›", name, (index + 1) % total, hint=f"Next {noun}"),
    )
