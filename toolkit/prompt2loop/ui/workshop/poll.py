"""The group's answers, disagreements first, with a button for each decision."""

from collections.abc import Sequence

import ipywidgets as widgets

from prompt2loop.audit import Audit
from prompt2loop.records import Kind
from prompt2loop.ui.style import Html, bullets, heading, html, join, line, note, prose, source, tag
from prompt2loop.ui.workbench.parts.panel import Panel, action
from prompt2loop.ui.workbench.step import undo_last
from prompt2loop.ui.workshop.page import WorkshopPage, ballot, kind_button, rule_text
from prompt2loop.wording import clip, counted
from prompt2loop.workshop.classifying import Poll, Vote


class PollView(WorkshopPage):
    def __init__(self, poll: Poll, audit: Audit) -> None:
        self._poll, self._audit = poll, audit
        super().__init__("The group's answers")

    def build(self) -> list[widgets.Widget]:
        self._tools = Panel(
            reload=self.act(self._poll.reload),
            accept=self.act(self._poll.accept_majority),
            undo=self.act(lambda: undo_last(self._audit, self.activity)),
        )
        self._votes = Panel(decide=self.act(self._audit.relabel))
        return [self._tools, self.activity.widget, self._votes]

    def draw(self) -> None:
        poll, votes = self._poll, self._poll.votes
        waiting = sum(bool(vote.majority and not vote.decided) for vote in votes)
        self.say(poll.summary, _advice(votes))
        self._tools.show(
            line(
                action("Look for new files", "reload"),
                action(f"Accept the majority on {counted(waiting, 'undecided rule')}", "accept") if waiting else "",
                action("Undo", "undo") if self._audit.can_undo else "",
                source(f"From {clip(', '.join(poll.people), 300)}") if poll.people else "",
            ),
            note(bullets(poll.problems), "warn"),
        )
        agreed = [vote for vote in votes if vote.agreement == 1]
        self._votes.show(
            _section("The group is divided", [vote for vote in votes if vote.agreement < 1]),
            _section("Nobody agrees with the tool", [vote for vote in agreed if vote.majority != vote.tool]),
            _section("Everyone agrees with the tool", [vote for vote in agreed if vote.majority == vote.tool]),
        )


def _advice(votes: Sequence[Vote]) -> str:
    if not votes:
        return "Finish the quiz, or put your colleagues' files in the folder named answers. Then look for new files."
    decided = f"{sum(bool(vote.decided) for vote in votes):,} of {len(votes):,} decided."
    return f"Hear each side, then click the kind that the group settles on. It becomes the rule's label. {decided}"


def _section(title: str, votes: Sequence[Vote]) -> Html:
    return heading(title, source(counted(len(votes), "rule"))) + join(map(_vote, votes)) if votes else Html()


def _vote(vote: Vote) -> Html:
    reason = source(html("The tool: {}", prose(vote.reason)))
    question = html("<div>{}{}</div>", rule_text(vote.rule.statement, vote.rule.line), reason)
    return ballot(question, (_side(vote, kind) for kind in Kind))


def _side(vote: Vote, kind: Kind) -> Html:
    names = [name for name, answer in vote.answers.items() if answer == kind]
    who = "(all)" if len(names) == len(vote.answers) > 1 else clip(", ".join(names), 120)
    return html(
        '<div class="p2l-side" data-kind="{}">{}<i style="width: {:.0%}"></i><span>{}{}</span></div>',
        kind,
        kind_button(kind, "decide", vote.rule.id, vote.decided),
        len(names) / len(vote.answers),
        html("<b>{}</b> {} ", len(names), who) if names else "",
        tag("tool") if kind == vote.tool else "",
    )
