"""The tables of an audit file. Migrations are only ever appended, and a release that adds any raises `FORMAT`."""

import json
import re
from typing import Any

from sqlite_utils import Database, Migrations

from prompt2loop.authors.wording import checks_from_sentence
from prompt2loop.checks.form import fields_of

APPLICATION_ID = int.from_bytes(b"p2lp")
FORMAT = 2

migrations = Migrations("prompt2loop")


@migrations()
def m001_first_tables(db: Database) -> None:
    db.create_table("texts", {"id": int, "digest": int, "text": str}, pk="id").create_index(["digest"])
    db.create_table("files", {"id": int, "name": str, "digest": str, "details": str}, pk="id")
    texts = ["system", "input", "output", "error", "expected", "settings"]
    db.create_table(
        "runs",
        {
            "id": int,
            "file": int,
            "identity": int,
            "fingerprint": int,
            "task_key": int,
            "trial_key": int,
            "turns": int,
            **dict.fromkeys(texts, int),
            "messages": str,
            "history": int,
            "passed": int,
            "task": str,
            "trial": str,
            "attempt": int,
            "model": str,
            "prompt_tokens": int,
            "completion_tokens": int,
            "cached_tokens": int,
            "dollars": float,
            "estimated": int,
            "seconds": float,
            "time": float,
            "finish_reason": str,
            "source": str,
        },
        pk="id",
        foreign_keys=[("file", "files", "id"), *((column, "texts", "id") for column in texts)],
    ).create_index(["file"])
    db.create_table("documents", {"kind": str, "key": str, "value": str}, pk=("kind", "key"))
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


@migrations()
def m002_logs_as_sets_of_runs(db: Database) -> None:
    """Several logs may hold one run. Runs have no request ids yet, and get them when their log is loaded again."""
    db.create_table(
        "log_runs",
        {"file": int, "position": int, "run": int},
        pk=("file", "position"),
        foreign_keys=[("file", "files", "id"), ("run", "runs", "id")],
    )
    db.execute("INSERT INTO log_runs SELECT file, row_number() OVER (PARTITION BY file ORDER BY id), id FROM runs")
    db.execute("DROP INDEX idx_runs_file")
    db.table("runs").transform(drop={"file", "fingerprint"}, drop_foreign_keys=["file"])
    db.execute("ALTER TABLE runs ADD COLUMN request_id TEXT NOT NULL DEFAULT ''")
    for file_id, saved in db.execute("SELECT id, details FROM files").fetchall():
        details = json.loads(saved)
        details["log"]["chosen"] = details.pop("chosen_columns")
        del details["first"]
        # These two took their inputs or scores from other files, which may not come with them again.
        details["incomplete"] |= details["log"]["format"] not in ("batch", "Langfuse")
        db.execute("UPDATE files SET details = ? WHERE id = ?", [json.dumps(details), file_id])


@migrations()
def m003_checks_as_data(db: Database) -> None:
    """Format 1 kept a check that was proposed or accepted as a sentence, in the state and in every step of undo."""
    rows = db.execute(
        "SELECT kind, key, value FROM documents WHERE kind = 'history' OR (kind, key) = ('setting', 'state')"
    )
    for kind, key, text in rows.fetchall():
        value = json.loads(text)
        decisions = (value["state"] if kind == "history" else value).setdefault("decisions", {})
        written, stubs = from_sentences(decisions.pop("proposed", {}))
        decisions["checks"] = renamed_switches(decisions.get("checks", {}))
        decisions.update(written=written, stubs=decisions.get("stubs", {}) | stubs)
        db.execute("UPDATE documents SET value = ? WHERE kind = ? AND key = ?", [json.dumps(value), kind, key])
    db.execute("DELETE FROM documents WHERE kind = 'scan'")  # of checkers that will not be generated again


@migrations()
def m004_suggestions_as_checks(db: Database) -> None:
    """Format 1 kept a suggested check as sentences or as Python. Those stay as they were."""
    for key, text in db.execute("SELECT key, value FROM documents WHERE kind = 'suggestion'").fetchall():
        saved = json.loads(text)
        checks = [fields_of(spec) for sentence in saved["sentences"] for spec in checks_from_sentence(sentence)]
        value = json.dumps({"checks": checks} | saved)
        db.execute("UPDATE documents SET value = ? WHERE kind = 'suggestion' AND key = ?", [value, key])


def renamed_switches(switches: dict[str, bool]) -> dict[str, bool]:
    return {re.sub("^(proposed_)?line_starts_with_", r"\1required_phrase_", name): on for name, on in switches.items()}


def from_sentences(proposed: dict[str, dict[str, str]]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The checks, and a stub for each sentence that no longer compiles."""
    written: dict[str, Any] = {}
    stubs = {}
    for number, (sentence, about) in enumerate(proposed.items(), 1):
        specs = checks_from_sentence(sentence)
        entry = {"origin": "data", "note": about["score"], "failure": about["failure"], "sentence": sentence}
        written |= {spec.name: {"check": fields_of(spec), **entry} for spec in specs}
        if not specs:
            stubs[f"proposed_{number}"] = {"rule": sentence, "rules": [], "failure": about["failure"]}
    return written, stubs
