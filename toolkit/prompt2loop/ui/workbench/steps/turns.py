"""What a draft makes of the logs: its figures, and one logged turn with the names that it offers."""

from collections.abc import Iterable
from typing import Any

from prompt2loop.audit.drafting.logged_turns import LoggedTurn
from prompt2loop.audit.drafting.trying import RunGroup, TriedCheck
from prompt2loop.audit.drafting.turn_names import Snip, TurnPart
from prompt2loop.ui.style import (
    Html,
    Tone,
    block,
    heading,
    html,
    join,
    line,
    note,
    paragraph,
    pieces,
    prose,
    scrolling,
    source,
    tag,
    toned,
)
from prompt2loop.ui.workbench.parts.panel import action, link, pager
from prompt2loop.ui.workbench.steps.examples import verdict_tag
from prompt2loop.wording import clip, counted

_OUTCOMES: dict[str, tuple[str, Tone]] = {
    "failed": ("fails the check", "bad"),
    "passed": ("passes the check", "good"),
    "unjudged": ("unjudged", "warn"),
    "inapplicable": ("the check does not apply", "plain"),
}


def figures(tried: TriedCheck, shown: str) -> Html:
    """Each is a button that sends "group", to look through its runs."""
    result, unlabelled = tried.result, tried.tried - tried.failed - tried.passed
    is_whole = result and "require" not in tried.errors

    def count(group: RunGroup, label: str, detail: str, tone: str = "") -> Html:
        known = is_whole or (result and group == "applies")
        number = len(tried.runs[group])
        style = f"p2l-{tone} p2l-toned" if tone and known and number else ""
        body = html('{}<b class="{}">{}</b><small>{}</small>', label, style, f"{number:,}" if known else "–", detail)
        return action(body, "group", group, style="chosen" if group == shown else "")

    counts = [
        count("applies", "Applies", f"of {counted(tried.tried, 'run')}"),
        count("caught", "Catches", f"of {tried.failed:,} failed", "good") if tried.failed else "",
        count("rejected", "Rejects", f"of {tried.passed:,} passed", "bad") if tried.passed else "",
        count("flagged", "Flags", "with no verdict") if tried.runs["flagged"] or unlabelled == tried.tried else "",
        count("unjudged", "Unjudged", "it cannot tell", "warn"),
    ]
    sample = f"From a sample of {tried.tried:,} of the {tried.total:,} runs."
    doubt = result.doubt if result and is_whole else ""
    return pieces(
        block("counts", *counts) if tried.total else "",
        source(sample) if result and tried.tried < tried.total else "",
        note(prose(f"Doubted, so it would start switched off. {doubt}"), "warn") if doubt else "",
    )


def turn_card(turn: LoggedTurn, *, is_judged: bool, pinned: str) -> Html:
    """Its buttons send "turn" with a number, and "pin" with a side."""
    outcome = turn.outcome if is_judged else None
    said = "; ".join(dict.fromkeys(each.message for each in outcome.violations)) or outcome.reason if outcome else ""
    pins = (
        tag(f"pinned: must {verb}", "info") if side == pinned else link(f"must {verb}", "pin", side)
        for side, verb in (("passes", "pass"), ("fails", "fail"))
    )
    status = tag(*_OUTCOMES[outcome.status]) if outcome else ""
    return pieces(
        heading("The model's turn", status, pager("turn", turn.number, turn.turns, "turn")),
        _passages(turn.reply),
        paragraph(toned(clip(said, 300), "bad")),
        heading("What came before it") + _passages(turn.before) if turn.before else "",
        line(source("The run:"), verdict_tag(turn.passed), source(clip(f"{turn.source} {turn.error}", 200))),
        html("<div>{}{}</div>", line("Pin as an example that", *pins), source(_where_it_goes(turn.example))),
    )


def _where_it_goes(example: Any) -> str:
    given = example["input"] if isinstance(example, dict) else ""
    before = counted(len(given), "earlier message") if isinstance(given, list) else "the input"
    return (
        f"Its text{f', with {before},' * bool(given)} then goes into checks.toml and the exported tests, so into git."
    )


def _passages(passages: Iterable[TurnPart]) -> Html:
    cells = (html("<div>{}</div><div>{}</div>", _piece(title), join(map(_piece, body))) for title, body in passages)
    return scrolling(block("passages", *cells))


def _piece(piece: Snip) -> Html:
    shown = html("{}", piece.text)
    if piece.is_value and piece.name:
        shown = html('<span data-insert="{}">{}</span>', piece.name, shown)
    elif piece.name:
        shown = html(
            '<button data-insert="{0}" data-each="{1}" title="{0}">{2}</button>', piece.name, piece.each, shown
        )
    return html("<mark>{}</mark>", shown) if piece.offends and piece.text else shown
