"""Runs as rows. Every text and message is stored once, and rows refer to it by number."""

import hashlib
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from enum import Enum, auto
from functools import partial
from itertools import islice
from typing import Any

from prompt2loop.logs import GIVEN_ID, without_given_ids
from prompt2loop.masking import (
    environment_secrets,
    mask_lookalikes,
    mask_secrets,
    mask_strings,
    may_hold_secrets,
    stand_in_for_secrets,
)
from prompt2loop.records import Run, Usage
from prompt2loop.runs.ledger import Ledger
from prompt2loop.store.database import AuditFile

_TEXTS = ("system", "input", "output", "error", "expected", "settings")
_USAGE = ("prompt_tokens", "completion_tokens", "cached_tokens", "dollars", "estimated")
_PLAIN = ("history", "passed", "task", "trial", "attempt", "model", "seconds", "time", "finish_reason", "source")
_CONTENT = (*_TEXTS, "messages", *_USAGE, *_PLAIN, "request_id")
_COLUMNS = ("identity", "task_key", "trial_key", "turns", *_CONTENT)
# Where two logs tell of one run, each group of columns is taken whole from one of them.
_EXCHANGE = ("input", "output", "messages", "history", "turns", "identity", "task_key", "request_id", "source")
_GROUPS = (
    ("passed", "error"),
    _USAGE,
    *((name,) for name in ("system", "expected", "settings", "task", "model", "seconds", "time", "finish_reason")),
)
_UNCHECKED = ("request_id", "source", "trial", "trial_key")  # no check or symptom reads these
_INSERT = f"INSERT INTO runs ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
_IN_LIST = "IN (SELECT value FROM json_each(?))"
_BATCH = 500
_COMPACT = json.JSONEncoder(
    separators=(",", ":"), default=lambda value: dict(value) if isinstance(value, Mapping) else str(value)
)


class Update(Enum):
    """What a second account of a run does to the stored one."""

    REPLACE = auto()
    OVERLAY = auto()  # it wins wherever it says anything
    FILL_GAPS = auto()


def digest(text: str) -> int:
    """A hash that fits SQLite's integers."""
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8], signed=True)


def write_runs(file: AuditFile, runs: Iterable[Run]) -> range:
    """Returns their ids."""
    with file.transaction():
        first = last = file.query("SELECT coalesce(max(id), 0) + 1 FROM runs")[0][0]
        texts = _TextWriter(file)
        remaining = iter(runs)
        while batch := list(islice(remaining, _BATCH)):
            digests = [_text_digests(run, texts) for run in batch]
            ids = texts.save()
            file.change_many(_INSERT, [_row(*pair, ids, texts.marks) for pair in zip(batch, digests, strict=True)])
            last += len(batch)
    return range(first, last)


def delete_repeats(file: AuditFile, ids: range) -> list[int]:
    """Of the newest runs, keep the last account of each request. Returns the ids that are left."""
    named = f"FROM runs WHERE id >= {ids.start} AND request_id != ''"
    last = f"SELECT max(id) {named} GROUP BY request_id, identity, attempt, model, seconds"
    file.change(f"DELETE {named} AND id NOT IN ({last})")
    return [run for (run,) in file.query("SELECT id FROM runs WHERE id >= ? ORDER BY id", [ids.start])]


def merge_runs(file: AuditFile, updates: Sequence[tuple[int, int, Update]], first_new: int) -> bool:
    """Merge each new run into a stored one, and delete it. Says whether anything changed that checks may have read."""
    changed = False
    trials: dict[int, dict[str, Any]] = {}
    names = ("id", *_COLUMNS)
    for start in range(0, len(updates), _BATCH):
        batch = updates[start : start + _BATCH]
        found = read_columns(file, names, [run for old, new, _ in batch for run in (old, new)])
        rows = {row[0]: dict(zip(names, row, strict=True)) for row in found}
        merged = [_merged(rows[old], rows[new], how) for old, new, how in batch]
        trials |= {rows[new]["trial_key"]: row for (_, new, _), row in zip(batch, merged, strict=True) if row["trial"]}
        merged = [row for row in merged if row != rows[row["id"]]]
        changed |= any(row[name] != rows[row["id"]][name] for row in merged for name in names if name not in _UNCHECKED)
        file.change_many(
            f"REPLACE INTO runs ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})",
            [[row[name] for name in names] for row in merged],
        )
        file.change(f"DELETE FROM runs WHERE id {_IN_LIST}", [json.dumps([new for _, new, _ in batch])])
    # Trials are numbered within a file, and one that began in the earlier export may go on in this one.
    later = file.query("SELECT id, trial_key FROM runs WHERE id >= ? AND trial_key IS NOT NULL", [first_new])
    joined = [(trials[key]["trial"], trials[key]["trial_key"], run) for run, key in later if key in trials]
    file.change_many("UPDATE runs SET trial = ?, trial_key = ? WHERE id = ?", joined)
    return changed


def _merged(old: dict[str, Any], new: dict[str, Any], how: Update) -> dict[str, Any]:
    row = new | {"id": old["id"]} if how is Update.REPLACE else dict(old)
    if how is Update.OVERLAY:
        row |= {name: new[name] or old[name] for name in _EXCHANGE}
    for group in () if how is Update.REPLACE else _GROUPS:
        states = [any(side[name] not in (None, "") for name in group) for side in (old, new)]
        if states[1] and (how is Update.OVERLAY or not states[0]):
            row |= {name: new[name] for name in group}
    if (row["input"], row["output"]) == (old["input"], old["output"]):
        row["identity"] = old["identity"]  # the user's label goes by it
    return row


def read_columns(file: AuditFile, names: Sequence[str], ids: Sequence[int]) -> list[Any]:
    """In the order of the ids' values."""
    return file.query(f"SELECT {', '.join(names)} FROM runs WHERE id {_IN_LIST} ORDER BY id", [json.dumps(ids)])


def read_runs(file: AuditFile, ids: Sequence[int]) -> list[Run]:
    """The runs with these ids, in the order of their ids."""
    rows = read_columns(file, _CONTENT, ids)
    wanted = {text for row in rows for text in row[:6]}
    wanted.update(message for row in rows if row[6] for message in json.loads(row[6]))
    texts = read_texts(file, wanted - {None})
    settings = {text: json.loads(texts[text]) for text in {row[5] for row in rows} - {None}}
    return [_run(row, texts, settings) for row in rows]


def read_ledger(file: AuditFile, generation: int) -> Ledger:
    ledger = Ledger(partial(read_runs, file), generation)
    names = [column.name for column in fields(Ledger) if column.default_factory is list]
    page = f"SELECT {', '.join(names)} FROM runs WHERE id > ? ORDER BY id LIMIT 10000"
    while rows := file.query(page, ledger.id[-1:] or [0]):
        for name, values in zip(names, zip(*rows, strict=True), strict=True):
            getattr(ledger, name).extend(map(sys.intern, values) if name == "model" else values)
    return ledger


def read_texts(file: AuditFile, ids: Iterable[int]) -> dict[int, str]:
    return dict(file.query(f"SELECT id, text FROM texts WHERE id {_IN_LIST}", [json.dumps(list(ids))]))


def delete_unused_texts(file: AuditFile) -> None:
    used = [f"SELECT {column} FROM runs WHERE {column} IS NOT NULL" for column in _TEXTS]
    used.append("SELECT value FROM runs, json_each(runs.messages)")
    file.change(f"DELETE FROM texts WHERE id NOT IN ({' UNION '.join(used)})")


class _TextWriter:
    """Collects one batch's texts, and stores those that the file lacks."""

    def __init__(self, file: AuditFile) -> None:
        self._file = file
        self._secrets = environment_secrets()
        self._escaped = tuple(json.dumps(secret)[1:-1] for secret in self._secrets)
        self._digests: dict[str, int] = {}
        self.marks: dict[int | None, int] = {}  # what stands for a message in a run's identity, if not its digest

    def add(self, text: str | None) -> int | None:
        if text is None:
            return None
        if text not in self._digests:
            self._digests[text] = digest(text)
        return self._digests[text]

    def add_json(self, value: Any) -> int | None:
        if value is None:
            return None
        text = _COMPACT.encode(value)
        if may_hold_secrets(text, self._escaped) or GIVEN_ID in text:
            # Strings are masked before they are escaped: in JSON, "\nsk-…" hides the start of the key.
            text = _COMPACT.encode(mask_strings(value, self._secrets, keys=True, mask=stand_in_for_secrets))
            # Saved labels name runs by their identities, so these depend on no judgement of what is a key.
            plain = mask_strings(without_given_ids(value), self._secrets, keys=True, mask=mask_lookalikes)
            self.marks[digest(text)] = digest(_COMPACT.encode(plain))
        return self.add(text)

    def save(self) -> dict[int | None, int]:
        """Return the id for each digest."""
        batch, self._digests = self._digests, {}
        known = self._file.query(f"SELECT digest, id FROM texts WHERE digest {_IN_LIST}", [str(list(batch.values()))])
        ids: dict[int | None, int] = dict(known)
        last = self._file.query("SELECT coalesce(max(id), 0) FROM texts")[0][0]
        rows: list[tuple[int, int, str]] = []
        for text, key in batch.items():
            if key not in ids:
                ids[key] = last + len(rows) + 1
                rows.append((ids[key], key, _storable(stand_in_for_secrets(text, self._secrets))))
        self._file.change_many("INSERT INTO texts VALUES (?, ?, ?)", rows)
        return ids


def _storable(text: str) -> str:
    """JSON can hold half of a surrogate pair, where a reply was cut inside an emoji. SQLite cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _bounded(number: int) -> int:
    """JSON's integers have no limit, and SQLite's do."""
    return number if 0 <= number < 2**62 else 0


def _label(text: str) -> str:
    return _storable(mask_secrets(text)) if text else ""


def _text_digests(run: Run, texts: _TextWriter) -> list[int | None]:
    """The digests of a run's texts in the order of `_TEXTS`, and then of its messages."""
    add = texts.add
    digests = [add(run.system or None), add(run.input), add(run.output or None), add(run.error), add(run.expected)]
    digests.append(texts.add_json(dict(run.settings) if run.settings else None))
    digests.extend(map(texts.add_json, run.messages))
    return digests


def _row(
    run: Run, digests: list[int | None], ids: dict[int | None, int], marks: dict[int | None, int]
) -> tuple[Any, ...]:
    # The identity outlasts a change to the run's verdict or usage in the log.
    identity = digest(repr((digests[1], digests[2], [marks.get(key, key) for key in digests[6:]], run.time)))
    plain = (
        *(run.history, run.passed, _label(run.task), _label(run.trial), _bounded(run.attempt), _label(run.model)),
        *(run.seconds, run.time, _storable(run.finish_reason), _storable(run.source), _label(run.request_id)),
    )
    messages = str([ids[key] for key in digests[6:]]) if run.messages else None
    keys = (identity, _task_key(run, digests), digest(f"{run.task}\n{run.trial}") if run.trial else None)
    return (*keys, _turns(run), *map(ids.get, digests[:6]), messages, *_usage_columns(run.usage), *plain)


def _usage_columns(usage: Usage | None) -> tuple[Any, ...]:
    if usage is None:
        return (None,) * len(_USAGE)
    counts = (usage.prompt_tokens, usage.completion_tokens, usage.cached_tokens)
    return *map(_bounded, counts), usage.dollars, usage.estimated


def _task_key(run: Run, digests: list[int | None]) -> int | None:
    if run.task:
        return digest(f"task {run.task}")
    if run.history > 1:  # "Yes, please" is another task in each conversation
        return digest(repr(digests[6 : 6 + run.history]))
    return digests[1] if run.input else None


def _turns(run: Run) -> int:
    own = sum(message.get("role") == "assistant" for message in run.messages[run.history :]) if run.messages else 0
    return own or int(bool(run.output))


def _run(row: Sequence[Any], texts: dict[int, str], settings: dict[int, Any]) -> Run:
    system, input, output, error, expected = map(texts.get, row[:5])
    history, passed, task, trial, attempt, model, seconds, time, finish_reason, source, request_id = row[12:]
    return Run(
        input=input or "",
        output=output or "",
        passed=None if passed is None else bool(passed),
        error=error,
        system=system or "",
        messages=tuple(json.loads(texts[message]) for message in json.loads(row[6])) if row[6] else (),
        history=history,
        expected=expected,
        task=task,
        trial=trial,
        attempt=attempt,
        model=model,
        usage=None if row[7] is None else Usage(row[7], row[8], row[9], row[10], bool(row[11])),
        seconds=seconds,
        time=time,
        finish_reason=finish_reason,
        settings=settings.get(row[5]),
        source=source,
        request_id=request_id,
    )
