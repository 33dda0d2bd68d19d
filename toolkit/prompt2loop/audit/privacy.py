"""Keep text from the logs out of what is shared. Masking never finds it all, so whatever may hold some is left out."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from prompt2loop.analysis.compiled import text_key
from prompt2loop.analysis.decisions import Decisions
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.form import fields_of
from prompt2loop.checks.merge import listed_checks, read_module
from prompt2loop.records import CheckSpec

_UNNAMED_FAILURE = "Avoid a failure that the logs show."


def stub_name(failure: str, rule: str) -> str:
    return f"failure_{text_key(failure + rule)[:6]}"


def learned_phrases(analysis: Analysis) -> Iterator[str]:
    """A check that was learned from the logs cannot work without its phrase, so the user is shown it."""
    for check in analysis.enabled:
        if check.origin == "data" and (spec := check.spec):
            held = spec.require or json.dumps(spec.schema or spec.args, ensure_ascii=False)
            held = "; ".join(filter(None, (spec.description, spec.each, *spec.let.values(), spec.when, held)))
            yield f"The check {check.name} was learned from the logs, and may quote them: {held}"


class Shareable:
    """An audit's checker and decisions, without the logs' words but for `learned_phrases`."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        # A stub for a failure has its rule, and in format 1 its name, from a logged error.
        self._names = {
            name: stub_name(stub["failure"], stub["rule"])
            for name, stub in analysis.decisions.stubs.items()
            if stub["failure"] and not stub["rules"] and stub["rule"] != _UNNAMED_FAILURE
        }
        self.checker = Checker(self._source(), self._specs(), analysis.checker.declined)
        self.unwritten = [self._names.get(name, name) for name in analysis.unwritten]

    @property
    def decisions(self) -> Decisions:
        own, checks = self._analysis.decisions, self._analysis.checks
        written = {
            name: {
                "origin": entry["origin"],
                "check": {k: v for k, v in entry["check"].items() if k not in ("passes", "fails")},
            }
            for name, entry in own.written.items()
            if entry["origin"] == "data" and checks[name].enabled
        }
        hidden = {name for name, entry in own.written.items() if entry["origin"] == "data"} - written.keys()
        stubs = {
            self._names.get(name, name): {"rule": _UNNAMED_FAILURE if name in self._names else stub["rule"]}
            | {"rules": stub["rules"], "failure": ""}
            for name, stub in own.stubs.items()
        }
        stated = {f"check: {name}" for name in checks.keys() - hidden - self._names.keys()}
        return replace(
            own,
            checks={
                self._names.get(name, name): on for name, on in own.checks.items() if name in checks.keys() - hidden
            },
            costs={failure: dollars for failure, dollars in own.costs.items() if failure in stated},
            written=written,
            stubs=stubs,
        )

    def _source(self) -> str:
        analysis, source = self._analysis, self._analysis.checker.source
        generated = [analysis.generated_source, analysis.edit.generated if analysis.edit else ""]
        entries = listed_checks(read_module(source)) if analysis.decisions.stubs else {}
        for name in analysis.decisions.stubs.keys() & entries.keys():
            # A stub's comments quote its rule and, in an audit file of format 1, logged outputs.
            bodies = (
                re.search(rf'(?m)^def \w*{re.escape(name)}\(.*\n.*"""\n((?:    #.*\n)*)', each) for each in generated
            )
            for comments in (body[1] for body in bodies if body and (name in self._names or "Should fail" in body[1])):
                for line in comments.splitlines(keepends=True):
                    source = source.replace(f"\n{line}", "\n")
            if new := self._names.get(name):
                function = min((each for each in entries[name].uses if name in each), default=name)
                source = source.replace(entries[name].text, f'    Check("{new}", "{_UNNAMED_FAILURE}", {function}),\n')
        for name, new in self._names.items():
            source = source.replace(name, new)
        return source

    def _specs(self) -> list[CheckSpec]:
        """A model that has read the logs may copy from them into an example. A person's examples are their own."""
        analysis = self._analysis
        origins = {name: check.origin for name, check in analysis.checks.items()}
        drafted = [spec for spec in analysis.checker.specs if origins[spec.name] == "model"]
        suspect = _marks([(spec.passes, spec.fails) for spec in drafted])
        suspect -= _marks(
            [analysis.compiled.text, [(spec.each, spec.when, spec.require, spec.let) for spec in drafted]]
        )
        logged: set[str] = set()
        for run in analysis.labelled_runs() if suspect else ():
            logged |= suspect & _marks([run.input, run.output, run.error, run.expected, run.messages])

        def own(spec: CheckSpec, examples: tuple[Any, ...]) -> tuple[Any, ...]:
            if origins[spec.name] == "data":  # only one that says no more than the check itself does
                held = _words(fields_of(replace(spec, passes=(), fails=())))
                return tuple(each for each in examples if _words(each) <= held)
            return tuple(each for each in examples if spec not in drafted or logged.isdisjoint(_marks(each)))

        return [
            replace(spec, passes=own(spec, spec.passes), fails=own(spec, spec.fails)) for spec in analysis.checker.specs
        ]


def _words(value: Any) -> set[str]:
    return set(re.findall(r"\w{2,}", json.dumps(value, ensure_ascii=False).replace("\\n", " ")))


def _marks(value: Any) -> set[str]:
    """What would give copied text away: a name, a figure or an address, and any four words in a row."""
    if not isinstance(value, str):
        inside = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
        return set().union(*map(_marks, inside)) if inside else {str(value)} if len(str(value)) > 5 else set()
    words = re.findall(r"[\w@]+", value)
    odd = {word for word in words if len(word) > 3 and not (word.isascii() and word.isalpha() and word.islower())}
    return odd | {" ".join(words[at : at + 4]) for at in range(len(words) - 3)}
