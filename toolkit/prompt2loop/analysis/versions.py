"""The prompt and checker with a finding's proposal, and without it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from prompt2loop.analysis.compiled import CompiledPrompt
from prompt2loop.analysis.decisions import Decisions, written_entry
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.authors.wording import checks_from_sentence
from prompt2loop.records import Progress
from prompt2loop.review import Proposal
from prompt2loop.runs.sets import RunSet, union
from prompt2loop.wording import counted


@dataclass(frozen=True)
class Version:
    prompt: str
    decisions: Decisions

    @classmethod
    def of(cls, analysis: Analysis) -> "Version":
        return cls(analysis.compiled.text, analysis.decisions)

    def has(self, proposal: Proposal) -> bool:
        if proposal.action == "add line":
            return proposal.text in self.prompt.splitlines()
        if proposal.action == "add check":
            return bool(self._compiled_from(proposal.text))
        return self.decisions.checks.get(proposal.text) is False

    def adding(self, proposal: Proposal) -> "Version":
        if self.has(proposal):
            return self
        if proposal.action == "add line":
            longer = with_line(self.prompt, proposal.text)
            # It ends as it did, so that `without` gives the very same text back.
            return replace(self, prompt=longer if self.prompt.endswith("\n") else longer.rstrip("\r\n"))
        if proposal.action == "add check":
            note, specs = "You accepted it from a review.", checks_from_sentence(proposal.text)
            return self._deciding(
                "written", {each.name: written_entry(each, "data", note, "", proposal.text) for each in specs}
            )
        return self._deciding("checks", {proposal.text: False})

    def without(self, proposal: Proposal) -> "Version":
        if not self.has(proposal):
            return self
        if proposal.action == "add line":
            lines = self.prompt.splitlines(keepends=True)
            end = len(lines) - self.prompt.splitlines()[::-1].index(proposal.text)
            has_own_gap = end > 1 and not lines[end - 2].strip() and not "".join(lines[end : end + 1]).strip()
            rest = "".join(lines[: end - 1 - has_own_gap] + lines[end:])
            return replace(
                self, prompt=rest if lines[end - 1].endswith("\n") else rest.removesuffix(_newline_of(self.prompt))
            )
        if proposal.action == "add check":
            return self._deciding("written", dict.fromkeys(self._compiled_from(proposal.text)))
        return self._deciding("checks", {proposal.text: None})

    def analysed(self, like: Analysis, progress: Progress | None = None) -> Analysis:
        """What the audit would be with this version. Nothing is changed."""
        return like.given(
            self.decisions, None if self.prompt == like.compiled.text else CompiledPrompt(self.prompt), progress
        )

    def _compiled_from(self, sentence: str) -> list[str]:
        return [name for name, entry in self.decisions.written.items() if entry["sentence"] == sentence]

    def _deciding(self, table: str, values: Mapping[str, object]) -> "Version":
        return replace(self, decisions=self.decisions.changed(table, values))


def with_line(prompt: str, line: str) -> str:
    """A blank line keeps it from continuing a list or a sentence above it."""
    newline = _newline_of(prompt)
    gap = newline if prompt.endswith("\n") else 2 * newline * bool(prompt)
    return prompt if line in prompt.splitlines() else f"{prompt}{gap}{line}{newline}"


def _newline_of(prompt: str) -> str:
    return "\r\n" if "\r\n" in prompt else "\n"


def weakening(before: Analysis, after: Analysis) -> str:
    """How a change loosens the checker, or nothing. A new line can do so too, by contradicting a checked rule."""
    kept = {check.name for check in after.enabled}
    lost = [check.name for check in before.enabled if check.name not in kept]
    escaping = (_rejected(before) & ~_rejected(after) & before.labels.failed).bit_count()
    sentences = [f"It switches off {', '.join(lost)}."] if lost else []
    if escaping:
        sentences.append(f"{counted(escaping, 'known failure')} that the checker rejects now would pass.")
    return " ".join(sentences)


def _rejected(analysis: Analysis) -> RunSet:
    return union(analysis.tallies[check.name].broken for check in analysis.enabled)
