"""A check that is being written: between the texts of the editor and the fields of the form."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from prompt2loop.analysis.results import CheckState
from prompt2loop.checks.form import fields_of
from prompt2loop.records import Rule
from prompt2loop.ui.workbench.step import Subject

TEST_FIELDS = ("each", "let", "when", "require", "schema", "builtin", "args")
_TYPED = ("rule", *TEST_FIELDS, "say", "name", "covers", "level")
_BEFORE_A_LET = re.compile(r"\n(?=\w+ *=(?!=))")


@dataclass
class CheckDraft:
    subject: Subject
    texts: dict[str, str]
    untyped: dict[str, Any]  # the fields that the editor has no box for
    replaces: str = ""

    def __post_init__(self) -> None:
        self._opened_as = self.texts = {name: self.texts.get(name, "") for name in _TYPED}
        self._opened_with = dict(self.untyped)

    @classmethod
    def about(cls, subject: Subject, prompt: str, taken: Collection[str]) -> "CheckDraft":
        rule = subject if isinstance(subject, Rule) else subject.rules[0] if subject and subject.rules else None
        replaces = subject.name if isinstance(subject, CheckState) else ""
        fields: dict[str, Any] = {"line": rule.line} if rule and prompt.count(rule.text) > 1 else {}
        if isinstance(subject, CheckState) and subject.spec:
            fields = (fields if subject.origin == "rule" else {}) | fields_of(subject.spec)
        elif rule:
            quote = " ".join(rule.text.split())
            statement = rule.statement * (rule.statement != quote)
            fields |= {"rule": quote, "statement": statement, "name": _unused_name(rule.statement, taken)}
        else:
            fields["name"] = _unused_name("", taken)  # a failure's title may quote the logs
        texts = {name: as_text(name, fields.pop(name)) for name in _TYPED if name in fields}
        return cls(subject, texts, fields, replaces)

    @property
    def is_changed(self) -> bool:
        return bool(self._changed(_TYPED)) or self.untyped != self._opened_with

    @property
    def fields(self) -> dict[str, Any]:
        """What was said of the old rule or the old test goes with it."""
        outdated = ["description"] * self._changed(TEST_FIELDS) + ["statement"] * self._changed(["rule"])
        fields = {name: value for name, value in self.untyped.items() if name not in outdated and value}
        typed = {name: text.strip() for name, text in self.texts.items() if text.strip()}
        return fields | typed | ({"let": _lets(typed["let"])} if "let" in typed else {})

    @property
    def unsaved(self) -> dict[str, Any] | None:
        return {"texts": self.texts, "untyped": dict(self.untyped)} if self.is_changed else None

    def resume(self, unsaved: Mapping[str, Any]) -> None:
        self.texts, self.untyped = unsaved["texts"], dict(unsaved["untyped"])

    def revert(self) -> None:
        self.texts, self.untyped = self._opened_as, dict(self._opened_with)

    def pin(self, side: str, example: Any) -> None:
        """An example is on one side only."""
        self.unpin(example)
        self.untyped[side] = [*self.untyped.get(side, ()), example]

    def unpin(self, example: Any) -> None:
        for side in {"passes", "fails"} & self.untyped.keys():
            self.untyped[side] = [each for each in self.untyped[side] if each != example]

    def _changed(self, names: Collection[str]) -> bool:
        return any(self.texts.get(name, "") != self._opened_as[name] for name in names)


def as_text(name: str, value: Any) -> str:
    if name == "let":
        return "\n".join(f"{key} = {each}" for key, each in value.items())
    return json.dumps(value, ensure_ascii=False) if isinstance(value, Mapping) else str(value).replace("\r", "")


def _lets(text: str) -> dict[str, str]:
    parts = (each.partition("=") for each in _BEFORE_A_LET.split(text))
    return {name.strip(): value.strip() for name, _, value in parts}


def _unused_name(words: str, taken: Collection[str]) -> str:
    stem = (
        "_".join(re.findall(r"\b(?!(?:the|an?|is|are|be|of|you|must)\b)[a-z0-9]+", words.lower())[:5])[:60]
        or "my_check"
    )
    return next(
        name for number in range(1, len(taken) + 2) if (name := stem + f"_{number}" * (number > 1)) not in taken
    )
