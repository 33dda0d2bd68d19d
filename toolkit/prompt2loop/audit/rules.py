"""The Rules step: each rule's kind, and the user's decisions on it."""

from pathlib import Path

from prompt2loop.analysis.coverage import summarised
from prompt2loop.analysis.decisions import conflict_key, from_toml, parse_kind, rules_in, to_toml
from prompt2loop.analysis.lookup import find_conflict, find_rule
from prompt2loop.analysis.results import Coverage
from prompt2loop.audit.workspace import Workspace
from prompt2loop.decoding import read_text
from prompt2loop.records import Conflict, FilePath, InputError, Kind, Rule
from prompt2loop.saving import save_text
from prompt2loop.tables import Table


def rules(work: Workspace) -> Table[Rule]:
    """In the prompt's order. Your corrections outrank the logs' evidence, which outranks the wording."""
    return Table(work.analysis.rules.values())


def conflicts(work: Workspace) -> Table[Conflict]:
    """The contradictions among the rules, then the repeats."""
    return Table(work.analysis.conflicts)


def coverage(work: Workspace) -> Coverage:
    """How many rules are wholly checked, partly checked, never tested, and without a check."""
    return summarised(work.analysis.stats.values())


def relabel(work: Workspace, rule: Rule | str, kind: Kind | str | None) -> None:
    """Correct a rule's kind, or take the correction back with None. Judgement and filler get no check."""
    with work.change() as change:
        found = find_rule(change.current, rule)
        change.description = f"relabel line {found.line}"
        change.relabel(found, None if kind is None else parse_kind(kind))


def pin(work: Workspace, rule: Rule | str, pinned: bool = True) -> None:
    """Keep a rule in the prompt, whatever a study finds."""
    with work.change() as change:
        found = find_rule(change.current, rule)
        change.description = f"{'pin' if pinned else 'unpin'} line {found.line}"
        change.decide("pinned", {found.id: True if pinned else None})


def resolve(work: Workspace, conflict: Conflict, winner: Rule | str | None) -> None:
    """Say which rule of a conflict stands. None opens the question again."""
    with work.change() as change:
        found = find_conflict(change.current, conflict)
        chosen = None if winner is None else find_rule(change.current, winner)
        lines = " and ".join(str(rule.line) for rule in found.rules)
        if chosen and chosen not in found.rules:
            raise InputError(f"The conflict is between lines {lines}. Its winner must be one of conflict.rules.")
        change.description = f"settle the conflict of lines {lines}"
        change.decide("winners", {conflict_key(found): chosen and chosen.id})
        for rule in found.rules:
            change.forget_switching_on(rule)


def winner(work: Workspace, conflict: Conflict) -> Rule | None:
    """The rule that you chose to stand, or None."""
    analysis = work.analysis
    return analysis.rules.get(analysis.decisions.winners.get(conflict_key(conflict), ""))


def can_undo(work: Workspace) -> bool:
    """Whether there is a decision or an edit to take back."""
    return bool(work.store.history.names())


def save_decisions(work: Workspace, path: FilePath) -> None:
    """Write the decisions as TOML. An existing file is replaced only if it holds decisions on this prompt."""
    analysis, target = work.analysis, Path(path).expanduser()
    if target.is_file() and target.stat().st_size:
        try:
            theirs = rules_in(read_text(target), target.name)
        except InputError:
            raise InputError(f"{path} exists and is not a file of decisions. Give another name.") from None
        versions = "\n".join(work.store.prompts.values())
        if 2 * sum(text in versions for text in theirs) <= len(theirs) > 0:
            raise InputError(f"{path} holds the decisions on another prompt. Give another name.")
    text = to_toml(analysis.decisions, analysis.compiled.rules)
    work.note_seen(save_text(path, text), text)


def load_decisions(work: Workspace, path: FilePath) -> list[str]:
    """Add the decisions in a TOML file to the audit's own. Returns the decided rules that the prompt lacks."""
    text = read_text(path)
    with work.change("load decisions") as change:
        loaded, lost = from_toml(text, str(path), change.current.compiled.rules, change.prompt)
        for table, values in vars(loaded).items():
            change.decide(table, values)
        work.note_seen(path, text)
    return lost
