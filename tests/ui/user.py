"""Someone at a workbench with no browser: sees what is not hidden, and sends what a browser would."""

import html
import re

import ipywidgets as widgets

from prompt2loop.ui.workbench import Workbench
from prompt2loop.ui.workbench.parts.check_form import CheckForm
from prompt2loop.ui.workbench.parts.editor import Editor
from prompt2loop.ui.workbench.parts.panel import Panel


def text_in(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", str(markup))).split())


def _shown(widget):
    if "p2l-hidden" not in widget._dom_classes:
        yield widget
        for child in getattr(widget, "children", ()):
            yield from _shown(child)


class User:
    def __init__(self, audit, step):
        self.workbench = Workbench(audit)
        self.go(step)

    @property
    def audit(self):
        return self.workbench.audit

    @property
    def sees(self):
        texts = []
        for widget in self.find(widgets.DOMWidget):
            if isinstance(widget, Panel | widgets.HTML):
                texts.append(widget.markup if isinstance(widget, Panel) else widget.value)
            elif isinstance(widget, widgets.Button):
                texts.append(widget.description)
        return text_in(" ".join(texts))

    @property
    def headline(self):
        return text_in(re.search("<h3>(.*)</h3>", self.find(Panel)[0].markup)[1])

    @property
    def errors(self):
        return [text_in(panel.markup) for panel in self.find(Panel) if 'role="alert"' in panel.markup]

    def find(self, kind):
        return [widget for widget in _shown(self.workbench.step.widget) if isinstance(widget, kind)]

    def go(self, step, focus=""):
        self.workbench.go(step, focus)
        self._settle()

    def visit_every_tab(self):
        for tabs in self.find(widgets.Tab):
            for title in tabs.titles:
                self.open_tab(title)
                assert self.errors == []

    def open_tab(self, title):
        [tabs] = self.find(widgets.Tab)
        tabs.selected_index = tabs.titles.index(title)
        self._settle()

    def unfold(self, title):
        next(fold for fold in self.find(widgets.Accordion) if fold.titles[0].startswith(title)).selected_index = 0
        self._settle()

    def fill(self, placeholder, text):
        boxes = self.find(widgets.Text | widgets.Textarea)
        box = min((box for box in boxes if placeholder in box.placeholder), key=lambda box: len(box.placeholder))
        box.value = text
        return box

    @property
    def form(self):
        return self.find(CheckForm)[0]

    def type(self, **texts):
        """Into the fields of the check that is being written."""
        self.send(self.form, {"opened": self.form.opened, "texts": self.form.texts | texts})

    def edit_source(self, change):
        [editor] = self.find(Editor)
        self.send(editor, {"source": change(editor.source), "base": editor.source})

    def press(self, label):
        for button in self.find(widgets.Button):
            if button.description == label:
                button.click()
                return self._settle()
        for panel in self.find(Panel):
            for attributes, inside in re.findall(r"<button (.*?)>(.*?)</button>", panel.markup, re.DOTALL):
                if text_in(inside).startswith(label) and "data-action" in attributes:
                    return self.send(panel, _action(attributes))
        raise AssertionError(f"No button {label!r} in: {self.sees}")

    def choose(self, label, value):
        """Set a menu or a checkbox of a panel."""
        for panel in self.find(Panel):
            for found, attributes in re.findall(r'aria-label="(.*?)"(.*?)>', panel.markup):
                if html.unescape(found) == label:
                    return self.send(panel, _action(attributes) | {"field": value})
        raise AssertionError(f"No field {label!r} in: {self.sees}")

    def controls(self):
        """Each with its panel, as the message that it sends. A menu takes its last option."""
        for panel in self.find(Panel):
            for found in re.finditer(r"<(\w+) ([^>]*data-action[^>]*)>", panel.markup):
                message = _action(found[2])
                if found[1] == "select":
                    options = panel.markup[found.end() :].partition("</select>")[0]
                    message["field"] = html.unescape(re.findall(r'value="(.*?)"', options)[-1])
                elif found[1] == "input":
                    message["field"] = True if "checkbox" in found[2] else ""
                if message["action"] != "sample":
                    yield panel, message

    def send(self, widget, message):
        widget._handle_custom_msg(message, [])
        self._settle()

    def _settle(self):
        step = None
        while step is not self.workbench.step:  # the work may lead to another step
            step = self.workbench.step
            step.wait()


def _action(attributes):
    return {name: html.unescape(value) for name, value in re.findall(r'data-(action|value)="(.*?)"', attributes)}
