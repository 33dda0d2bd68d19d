"""How each log was read, with the menus that correct it."""

import math
import re
from collections.abc import Callable

from prompt2loop.analysis.results import ImportedFile, LogSummary
from prompt2loop.audit.text import file_list
from prompt2loop.logs import ROLES
from prompt2loop.logs.calls.scores import Threshold, is_bad
from prompt2loop.records import InputError, Run
from prompt2loop.ui.style import (
    Html,
    block,
    bullets,
    card,
    facts,
    fold,
    heading,
    html,
    join,
    line,
    note,
    pieces,
    prose,
    source,
    tag,
)
from prompt2loop.ui.workbench.parts.panel import action, calling, link, menu, pager
from prompt2loop.wording import clip, counted

_FILES_SHOWN = 12
_ADVICE = re.compile(r"""(?:set (?:for example )?)?columns=\{'(\w+)': ((['"])(?:\\.|[^\\])*?\3)\}""")
_BOUND = re.compile(r"(>=|<=|==|>|<)? *(-?\d+(?:\.\d+|,\d\d?)?) *\+?")
_SPELLINGS = {"≥": ">=", "≤": "<=", "at least": ">=", "at most": "<=", "over": ">", "under": "<"}


def log_cards(logs: LogSummary, page: int, first_run: Callable[[ImportedFile], Run | None]) -> Html:
    pages = math.ceil(len(logs.files) / _FILES_SHOWN)
    page = min(page, pages - 1)
    shown = logs.files[page * _FILES_SHOWN :][:_FILES_SHOWN]
    return pieces(
        heading("How the logs were read", source(logs.summary), pager("turn", page, pages, "page")),
        *(note(_for_menus(text), "warn") for text in logs.notes),
        *(_card(file, first_run, alone=len(logs.files) == 1) for file in shown),
    )


def held_logs(logs: LogSummary) -> Html:
    """Where the audit's logs are not the ones that its cell names."""
    notes = []
    if logs.earlier:
        text = f"This audit also holds logs from before, which count in every figure: {file_list(logs.earlier)}."
        notes.append(note(line(html("<span>{}</span>", text), action("Remove them", "remove", *logs.earlier)), "warn"))
    if logs.left_out:
        text = f"Left out, since you removed it: {file_list(list(logs.left_out))}."
        back = action("Put it back", "back") if all(logs.left_out.values()) else ""
        notes.append(note(line(html("<span>{}</span>", text), back), "plain"))
    return join(notes)


def with_role(file: ImportedFile, role: str, column: str) -> dict[str, str]:
    """A column has one role. If it had another, the two roles swap, so that neither is left without."""
    others = {each: file.mapping.get(role, "") for each, used in file.mapping.items() if used == column}
    return file.mapping | file.chosen | others | {role: column}


def with_threshold(file: ImportedFile, score: str, typed: str) -> dict[str, str]:
    """The score then gives the verdicts, whatever gave them before."""
    text = " ".join(typed.lower().split())
    for spelling, sign in _SPELLINGS.items():
        text = text.replace(spelling, sign)
    kept = {role: column for role, column in file.chosen.items() if role not in ("passed", "failed", "score")}
    if not text:
        return kept
    if not (found := _BOUND.fullmatch(text)):
        raise InputError(f"Say which values of {score} pass, such as >= 4 or < 0.5, not {typed!r}.")
    comparison = found[1] or ("<" if is_bad(score) else ">=")
    return kept | {"score": f"{score} {comparison} {found[2].replace(',', '.')}"}


def _card(file: ImportedFile, first_run: Callable[[ImportedFile], Run | None], *, alone: bool) -> Html:
    opened = alone or bool(file.notes or file.chosen)
    run = first_run(file) if file.columns and opened else None
    advised = [_advised(found) for text in file.notes for found in _ADVICE.finditer(text)]
    scores = [file.mapping.get("score"), file.chosen.get("score"), *(each for role, each in advised if role == "score")]
    return card(
        line(
            html("<b>{}</b>", file.name),
            tag(file.format),
            source(counted(file.runs, "run")),
            tag(f"{file.skipped:,} skipped", "warn") if file.skipped else "",
            html('<span class="p2l-pager">{}</span>', link("Remove", "remove", file.name)),
        ),
        # A column's name can mislead where its content cannot.
        facts({"First input": clip(run.input, 120), "First output": clip(run.output, 120)}) if run else "",
        *(note(_for_menus(text), "warn") for text in file.notes),
        *(_threshold(file, name) for name in dict.fromkeys(Threshold.parse(each).name for each in scores if each)),
        fold("Records that were skipped", bullets(file.problems)),
        fold("Which column holds what", _menus(file, dict(advised)), opened=opened) if file.columns else "",
    )


def _advised(found: re.Match[str]) -> tuple[str, str]:
    return found[1], re.sub(r"\\(.)", r"\1", found[2][1:-1])


def _for_menus(text: str) -> Html:
    """Notes are written for Python, and here the same fix is a menu or a field."""

    def reworded(found: re.Match[str]) -> str:
        role, column = _advised(found)
        if role == "score" and Threshold.parse(column).comparison:
            return "fill in the field below"
        choice = "its column" if column == "…" else f"`{column}`" if column else "(none)"
        return f"choose {choice} under {_label(role)}"

    return html("<span>{}</span>", prose(_ADVICE.sub(reworded, text)))


def _threshold(file: ImportedFile, score: str) -> Html:
    chosen = Threshold.parse(file.chosen.get("score", ""))
    field = html(
        '<label>A run passes if <code>{0}</code> is <input type="text" size="16" aria-label="Passing {0}" '
        'placeholder="such as {1}" value="{2}" {3}></label>',
        score,
        "< 0.5" if is_bad(score) else ">= 4",
        f"{chosen.comparison} {chosen.bound:g}" if chosen.name == score and chosen.comparison else "",
        calling("threshold", file.name, score),
    )
    return line(field, source("then press Enter"))


def _menus(file: ImportedFile, advised: dict[str, str]) -> Html:
    options = {"": "(none)"} | {name: clip(name, 40) for name in file.columns}

    def choice(role: str) -> Html:
        chosen = menu(f"Column for {role}", options, file.mapping.get(role, ""), "map", file.name, role)
        return html("<label>{}{}</label>", _label(role), chosen)

    main = [role for role in ROLES if role in ("input", "output", "passed", "score", "error", *file.mapping, *advised)]
    others = block("fields", *(choice(role) for role in ROLES if role not in main))
    return block("fields", *map(choice, main)) + fold("Other things that a column can hold", others)


def _label(role: str) -> str:
    return role.replace("_", " ").capitalize()
