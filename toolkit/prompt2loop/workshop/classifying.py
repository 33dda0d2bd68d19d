"""The workshop: people classify rules before they see the tool's answer, and then settle their differences."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain, count, zip_longest
from pathlib import Path

from prompt2loop.analysis.decisions import parse_kind
from prompt2loop.analysis.lookup import find_rule
from prompt2loop.analysis.snapshot import Analysis
from prompt2loop.arguments import require_limit
from prompt2loop.audit.workspace import Workspace
from prompt2loop.records import FilePath, InputError, Kind, Relation, Rule
from prompt2loop.tables import Table
from prompt2loop.wording import counted
from prompt2loop.workshop.answer_files import (
    FOLDER,
    file_name_for,
    find_answer_files,
    one_each,
    read_answers,
    write_answers,
)

AnswerFiles = FilePath | Iterable[FilePath] | None


@dataclass(frozen=True)
class Question:
    """Not a `Rule`, which would give its kind away."""

    id: str
    line: int
    text: str
    answer: Kind | None
    tool: Kind | None = None  # told only when the quiz is finished
    reason: str = ""


class Quiz:
    """Answers are saved in the audit file as they are given. They relabel nothing. In a notebook it is a widget."""

    def __init__(self, work: Workspace, limit: int | None) -> None:
        require_limit(limit, "rules to ask about")
        _require_rules(work.analysis)
        self._work, self._limit = work, limit

    @property
    def questions(self) -> Table[Question]:
        analysis = self._work.analysis
        answers, name = self._saved(analysis)
        asked = {*answers, *_asked(analysis, self._limit)}
        questions: Table[Question] = Table()
        for rule in _as_the_tool_reads(analysis).values():
            if rule.id in asked:
                blind = Question(rule.id, rule.line, rule.statement, answers.get(rule.id))
                questions.append(replace(blind, tool=rule.kind, reason=rule.reason) if name else blind)
        return questions

    @property
    def file(self) -> Path | None:
        """Where the answers were written, or None while the quiz is not finished."""
        _, name = self._saved(self._work.analysis)
        return FOLDER / f"{name}.toml" if name else None

    @property
    def summary(self) -> str:
        questions = self.questions
        answered = [each for each in questions if each.answer]
        if not self.file:
            return f"You have classified {len(answered):,} of {counted(len(questions), 'rule')}."
        same = sum(each.answer == each.tool for each in answered)
        return f"You and the tool agree on {same:,} of {counted(len(answered), 'rule')}."

    def answer(self, question: Question | str, kind: Kind | str | None) -> None:
        """Classify one rule, or leave it open with None."""
        analysis = self._work.analysis
        rule = find_rule(analysis, question.id if isinstance(question, Question) else question)
        answers, name = self._saved(analysis)
        if name:
            raise InputError("You have seen the tool's answers, so yours stay as they were. Restart to answer again.")
        answers.pop(rule.id, None)
        self._save(answers if kind is None else answers | {rule.id: parse_kind(kind)}, "")

    def finish(self, name: str) -> Path:
        """Write your answers to `answers/<name>.toml`, and only then reveal the tool's."""
        analysis = self._work.analysis
        answers, signed = self._saved(analysis)
        if not answers:
            raise InputError("Classify at least one rule first.")
        name = file_name_for(str(name))
        if signed not in ("", name):
            raise InputError(f"These answers were handed in as {signed}, and would count twice. Restart first.")
        path = FOLDER / f"{name}.toml"
        time = self._work.store.settings.get("quiz").get("time") or datetime.now(UTC).isoformat()
        write_answers(path, {rule: answers[rule.id] for rule in analysis.compiled.rules if rule.id in answers}, time)
        self._save(answers, name, time)
        return path

    def restart(self) -> None:
        """Forget the answers, as for the next person at this computer. A file that was written stays."""
        self._save({}, "")

    def __repr__(self) -> str:
        lines = [self.summary]
        for each in self.questions:
            differs = f"  (the tool: {each.tool})" if each.tool and each.tool != each.answer else ""
            lines.append(f"  {each.line:4}  {each.answer or '?':9}  {each.text}{differs}")
        return "\n".join(lines)

    def _saved(self, analysis: Analysis) -> tuple[dict[str, Kind], str]:
        """The answers on rules that the prompt still has, and the name that they were handed in under."""
        saved = self._work.store.settings.get("quiz", {"answers": {}})
        answers = {rule: parse_kind(kind) for rule, kind in saved["answers"].items() if rule in analysis.rules}
        return answers, file_name_for(saved["name"]) if answers and saved["name"] else ""

    def _save(self, answers: dict[str, Kind], name: str, time: str = "") -> None:
        self._work.store.settings.put("quiz", {"answers": answers, "name": name, "time": time})
        self._work.touch()


@dataclass(frozen=True)
class Vote:
    """What the group made of one rule."""

    rule: Rule
    answers: dict[str, Kind]  # by person
    majority: Kind | None  # what more than half of them said
    agreement: float  # the share that gave the commonest answer
    tool: Kind
    reason: str  # the tool's
    decided: Kind | None  # the rule's label in the audit, if it was given one


class Poll:
    """A group's answers. Decide a rule with `audit.relabel`. In a notebook it is a widget."""

    def __init__(self, work: Workspace, files: AnswerFiles) -> None:
        _require_rules(work.analysis)
        self._work, self._files = work, files
        self.reload()

    @property
    def people(self) -> list[str]:
        return list(self._answers)

    @property
    def votes(self) -> Table[Vote]:
        """The most divided first, then those on which everyone differs from the tool, then the rest."""
        analysis = self._work.analysis
        votes = []
        for rule in _as_the_tool_reads(analysis).values():
            if answers := {name: kinds[rule.id] for name, kinds in self._answers.items() if rule.id in kinds}:
                [(commonest, times)] = Counter(answers.values()).most_common(1)
                agreement, current = times / len(answers), analysis.rules[rule.id]
                majority = commonest if agreement > 0.5 else None
                decided = current.kind if rule.id in analysis.decisions.kinds else None
                votes.append(Vote(current, answers, majority, agreement, rule.kind, rule.reason, decided))
        return Table(sorted(votes, key=lambda vote: (vote.agreement, vote.majority == vote.tool)))

    @property
    def summary(self) -> str:
        votes = self.votes
        if not votes:
            return "There are no answers yet."
        divided = sum(vote.agreement < 1 for vote in votes)
        against = sum(vote.agreement == 1 and vote.majority != vote.tool for vote in votes)
        if len(self.people) == 1:
            return f"{self.people[0]} differs from the tool on {against:,} of {counted(len(votes), 'rule')}."
        found = f"{len(self.people):,} people disagree on {divided or 'none'} of {counted(len(votes), 'rule')}"
        if against:
            found += f", and all differ from the tool on {against:,}{' more' * bool(divided)}"
        return f"{found}."

    def reload(self) -> None:
        """Read the files again, with any that have arrived. One that cannot be used is named in `problems`."""
        rules = self._work.analysis.compiled.rules
        people: dict[str, dict[str, Kind]] = {}
        problems: list[str] = []
        read = []
        for path in find_answer_files(self._files):
            try:
                read.append(found := read_answers(path, rules))
            except InputError as error:
                problems.append(str(error))
                continue
            if found.lost:
                problems.append(f"{path.name} also answers {counted(found.lost, 'rule')} that this prompt lacks.")
        for found in one_each(read, problems.append):
            names = chain([found.name], (f"{found.name} ({number})" for number in count(2)))
            people[next(name for name in names if name not in people)] = found.kinds
        self._answers, self.problems = people, problems

    def accept_majority(self) -> Table[Rule]:
        """Give each undecided rule its majority's label, as one step of `audit.undo`. Returns those rules."""
        with self._work.change("accept the majority's labels") as change:
            accepted = [vote for vote in self.votes if vote.majority and not vote.decided]
            for vote in accepted:
                change.relabel(vote.rule, vote.majority)
        return Table(self._work.analysis.rules[vote.rule.id] for vote in accepted)

    def __repr__(self) -> str:
        lines = [self.summary, *(f"  {problem}" for problem in self.problems)]
        for vote in self.votes:
            said = ", ".join(f"{times} {kind}" for kind, times in Counter(vote.answers.values()).most_common())
            decided = f"; decided: {vote.decided}" if vote.decided else ""
            lines += [f"  {vote.rule.line:4}  {vote.rule.statement}", f"        {said}; the tool: {vote.tool}{decided}"]
        return "\n".join(lines)


def _require_rules(analysis: Analysis) -> None:
    if not analysis.compiled.rules:
        raise InputError("The audit has no rules to classify. Load a prompt first.")


def _asked(analysis: Analysis, limit: int | None) -> list[str]:
    """Each kind in turn, least certain first. Only the wording counts, since people's logs and labels differ."""
    compiled = analysis.compiled
    repeats = {each.rules[-1].id for each in compiled.conflicts if each.relation is Relation.DUPLICATE}
    prose = [rule for rule in compiled.rules if rule.form in ("sentence", "item") and rule.id not in repeats]
    ordered = sorted(prose or compiled.rules, key=lambda rule: round(rule.confidence, 2))
    turns = zip_longest(*([rule.id for rule in ordered if rule.kind is kind] for kind in Kind))
    return [rule for rule in chain.from_iterable(turns) if rule][:limit]


def _as_the_tool_reads(analysis: Analysis) -> dict[str, Rule]:
    """By wording and logs, without the user's labels."""
    if not analysis.decisions.kinds:
        return analysis.rules
    return analysis.given(replace(analysis.decisions, kinds={})).rules
