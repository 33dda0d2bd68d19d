"""The prompt as it was written, with each rule marked and within reach of the keyboard."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import traitlets

from prompt2loop.analysis.results import RuleStats
from prompt2loop.records import Kind, Rule
from prompt2loop.ui.workbench.parts.panel import sendable
from prompt2loop.ui.workbench.parts.scripted import Scripted

_LINE_BREAK = re.compile(r"\r\n|\r|\n")


class PromptView(Scripted):
    lines = traitlets.Any(()).tag(sync=True)
    marks = traitlets.Any({}).tag(sync=True)
    kinds = traitlets.Any({kind.value: kind.label.capitalize() for kind in Kind}).tag(sync=True)
    selected = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, *, relabel: Callable[[str, str], object], pin: Callable[[str], object], undo: Callable[[], object]
    ) -> None:
        super().__init__()
        self._relabel, self._pin, self._undo = relabel, pin, undo

    def show(self, prompt: str, stats: Sequence[RuleStats], flags: Mapping[str, Sequence[str]]) -> None:
        """`flags` gives each rule's id any of "unsure", "broken", "conflict" and "pinned"."""
        with self.hold_sync():
            self.lines = lines_of(prompt, [each.rule for each in stats])
            self.marks = {
                each.rule.id: {
                    "kind": each.rule.kind.value,
                    "confidence": each.rule.confidence,
                    "flags": list(flags[each.rule.id]),
                    "coverage": "unchecked" if each.coverage == "no check" and each.rule.checkable else each.coverage,
                }
                for each in stats
            }

    def narrow(self, key: str) -> None:
        """Choose a filter, or leave it if it is the one that is chosen."""
        self.send({"only": key})

    def hear(self, message: dict[str, Any], buffers: object) -> None:
        match message:
            case {"action": "relabel", "rule": rule, "kind": kind}:
                self._relabel(rule, kind)
            case {"action": "pin", "rule": rule}:
                self._pin(rule)
            case {"action": "undo"}:
                self._undo()


def lines_of(prompt: str, rules: Sequence[Rule]) -> list[list[tuple[str, str]]]:
    """Each line as pieces of text, with the id of the rule that a piece belongs to, or "".

    The cutting is done here because JavaScript counts an emoji as two characters, and the spans would slip.
    """
    lines: list[list[tuple[str, str]]] = [[]]

    def add(text: str, rule: str) -> None:
        for index, part in enumerate(_LINE_BREAK.split(sendable(text))):
            if index:
                lines.append([])
            if part:
                lines[-1].append((part, rule))

    position = 0
    for rule in sorted(rules, key=lambda rule: rule.start):
        add(prompt[position : rule.start], "")
        add(prompt[max(position, rule.start) : rule.end], rule.id)
        position = max(position, rule.end)
    add(prompt[position:].rstrip(), "")
    return lines
