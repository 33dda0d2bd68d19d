"""One function a command. Each is a few calls on `Audit`."""

import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from prompt2loop.audit.assisting import ASSIST_BUDGET
from prompt2loop.authors.model.skill import write_skill
from prompt2loop.cli.lab import open_lab
from prompt2loop.cli.printing import (
    audit_json,
    audit_lines,
    backtest_json,
    backtest_lines,
    block_notes,
    in_flags,
    reading_notes,
)
from prompt2loop.decoding import read_text
from prompt2loop.export import HOOK_TARGETS
from prompt2loop.models import Model
from prompt2loop.notebook import Audit, sample
from prompt2loop.records import InputError
from prompt2loop.shrink import Estimate
from prompt2loop.tokens import estimate_tokens
from prompt2loop.wording import counted


def lab(given: Namespace) -> int:
    return open_lab(Path(given.folder).expanduser(), [*given.jupyter, *([f"--port={given.port}"] * bool(given.port))])


def demo(given: Namespace) -> None:
    opened = sample(given.sample, db=":memory:")
    study = opened.shrink() if opened.recorded_model else None
    path = opened.report(f"{given.sample}-report.html")
    if given.json:
        _print_json(study.summary() if study else audit_json(opened))
    else:
        print(opened, opened.backtest().summary, *([study] if study else []), sep="\n\n")
    _tell(f"Wrote {path}")


def audit(given: Namespace) -> None:
    if not given.model and (given.accept or given.estimate or _options(given, "api_base", "dollars", "tokens")):
        raise InputError("--accept, --api-base, --dollars, --tokens and --estimate are for a model. Add --model NAME.")
    opened = _open(given, saves=bool(given.model) and not given.estimate)
    if given.accept and Path(given.accept).expanduser().exists():
        opened.load_checks(given.accept)
    if given.model:
        budget = replace(ASSIST_BUDGET, **_options(given, "dollars", "tokens"))
        if given.estimate:
            _print_estimate(given, opened.estimate_assist(_model(given), budget=budget))
            return
        opened.assist(_model(given), budget=budget)
        if given.accept:
            opened.approve()
            _tell(f"Wrote {opened.save_checks(given.accept)}")
        elif confirmed := len(opened.suggestions.confirmed):
            _tell(f"To take the {counted(confirmed, 'confirmed check')}, run this again with --accept checks.toml")
        _tell(f"The model's answers are saved in {opened.path}, so asking again costs nothing.")
    if given.json:
        suggested = [each.to_json() for each in opened.suggestions]
        _print_json(audit_json(opened) | ({"suggestions": suggested} if given.model else {}))
    else:
        print(*audit_lines(opened), *([f"\n{opened.suggestions}"] if given.model else []), sep="\n")


def brief(given: Namespace) -> None:
    print(_open(given).brief(), end="")


def skill(given: Namespace) -> None:
    print(write_skill(given.folder, given.overwrite))
    _tell("Now ask your coding agent to write the checks for your prompt, and tell it where the logs are.")


def backtest(given: Namespace) -> int:
    opened = _open(given, with_checks=False)
    written = {check.name for check in opened.load_checks(given.checks)} if given.checks else None
    _load_decisions(opened, given)
    result = opened.backtest()
    if given.json:
        _print_json(backtest_json(opened, result))
    else:
        print(*backtest_lines(opened, result, written), sep="\n")
    return int(any(row.status == "doubted" and row.check in (written or ()) for row in result))


def export(given: Namespace) -> None:
    opened = _open(given)
    if not len(opened.checker):
        _tell("No rule of this prompt has a check, so the checker passes every reply until you add one.")
    if not given.db and (saved := _saved_audit(given)):
        _tell(f"To export the decisions and the study that are saved in {saved}, add --db {shlex.quote(str(saved))}")
    if not set(given.target).isdisjoint(HOOK_TARGETS) and opened.logs.read:
        for note in block_notes(opened):
            _tell(note)
    options = {"targets": given.target, "test_command": given.test_command, "log_text": given.log_text}
    if given.preview:
        print(opened.preview_export(given.to, **options))
    else:
        print(*opened.export(given.to, **options, overwrite=given.overwrite), sep="\n")


def condense(given: Namespace) -> int:
    opened = _open(given)
    if not given.condensed:
        print(opened.condensing_brief())
        return 0
    text = read_text(given.condensed)
    lost = [str(loss) for loss in opened.losses(text)]
    size = f"It has about {estimate_tokens(text):,} tokens, and the original {estimate_tokens(opened.prompt):,}."
    print(*lost or ["Nothing is lost that code can see. Only a study shows whether it does as well."], size, sep="\n")
    return int(bool(lost))


def shrink(given: Namespace) -> None:
    if given.breakdown:
        breakdown = _open(given).breakdown
        print(json.dumps(vars(breakdown)) if given.json else breakdown)
        return
    if not given.model:
        raise InputError("A study needs --model NAME. With --breakdown, it shows where the tokens are and needs none.")
    model, steps = _model(given), _options(given, "tasks", "limit", "sections")
    if given.condensed:
        steps["condensed"] = read_text(given.condensed)
    opened = _open(given, saves=True)
    if given.estimate:
        _print_estimate(given, opened.estimate(model, **steps))
        return
    study = opened.shrink(model, **steps, **_options(given, "dollars", "tokens", "concurrency"))
    if given.json:
        _print_json(study.summary())
    else:
        print(study, "The recommended prompt:", study.prompt, sep="\n\n")
        if study.promising:
            print("", "Promising, but unproven:", "", study.promising.prompt, sep="\n")
    _tell(f"Saved in {opened.path}")


def report(given: Namespace) -> None:
    print(_open(given, saves=bool(_saved_audit(given))).report(given.to, log_text=not given.no_log_text))


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "lab": lab,
    "demo": demo,
    "audit": audit,
    "brief": brief,
    "skill": skill,
    "backtest": backtest,
    "export": export,
    "condense": condense,
    "shrink": shrink,
    "report": report,
}


def _open(given: Namespace, *, saves: bool = False, with_checks: bool = True) -> Audit:
    """Without --db, the audit is kept in its usual file only if the command `saves`."""
    if given.prompt is None and not (given.db and Path(given.db).is_file()):
        raise InputError("Give the prompt's file, or an existing audit file with --db.")
    db = given.db or (None if saves else ":memory:")
    opened = Audit(given.prompt, given.logs or None, db=db, columns=dict(given.column) or None)
    for note in reading_notes(opened):
        _tell(note)
    if with_checks:
        for check in opened.load_checks(given.checks) if given.checks else ():
            if not check.enabled:
                _tell(f"The check {check.name} is off. {check.note}")
        _load_decisions(opened, given)
    return opened


def _load_decisions(opened: Audit, given: Namespace) -> None:
    """After the checks, which they may switch."""
    for rule in opened.load_decisions(given.decisions) if given.decisions else ():
        _tell(f"The prompt no longer has this decided rule: {rule}")


def _saved_audit(given: Namespace) -> Path | None:
    """The file in which a notebook or a study has saved this prompt's audit, if there is one."""
    saved = Path(f"{Path(given.prompt or '').stem}.audit.db")
    return saved if saved.is_file() else None


def _options(given: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(given, name) for name in names if getattr(given, name) is not None}


def _model(given: Namespace) -> Model:
    return Model(given.model, **({"api_base": given.api_base} if given.api_base else {}))


def _print_estimate(given: Namespace, estimate: Estimate) -> None:
    print(json.dumps(vars(estimate)) if given.json else estimate.sentence)


def _print_json(result: object) -> None:
    print(json.dumps(result, indent=2))


def _tell(text: str) -> None:
    print(in_flags(text), file=sys.stderr)
