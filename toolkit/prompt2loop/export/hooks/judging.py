"""What a hook decides, whichever agent calls it."""

import json
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from prompt2loop.checks.reading.calls import NOT_RUN
from prompt2loop.records import Message

Event = dict[str, Any]
MOST_BLOCKS = 3  # in a row, so that a check that is wrong cannot hold the agent for ever


class Session(NamedTuple):
    event: Event
    history: list[Message]  # what came before the event

    @property
    def cwd(self) -> Path:
        return Path(self.event.get("cwd") or ".")

    def file(self, purpose: str) -> Path:
        """Where this session keeps something from one hook to the next."""
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "checker-hooks"
        with suppress(OSError):
            cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        session = re.sub(r"\W", "", str(self.event.get("conversation_id") or self.event.get("session_id")))
        return cache / f"{session[:64]}-{zlib.crc32(os.fsencode(__file__)):x}.{purpose}"


class Decision(NamedTuple):
    problems: str
    warnings: str
    is_spent: bool  # there are problems, and the hook has blocked too often in a row

    @property
    def refusal(self) -> str:
        """By its first line, later checks know that the call was not made."""
        return NOT_RUN + self.problems


class Hooks(NamedTuple):
    """The checker, and further functions that each return a problem or ""."""

    check: Callable[[Any, Any], Any]
    before_call: Sequence[Callable[[Session, Event], str]] = ()
    before_stop: Sequence[Callable[[Session], str]] = ()

    def judge_call(self, session: Session, name: str, given: Any) -> Decision:
        arguments = as_edit(given, session.cwd) if isinstance(given, dict) else {"input": given}
        verdict = self.check(tool_turn(name, arguments), session.history)
        # A tool call comes without text, so what would be said of any empty reply is not the call's fault.
        is_clear = not (verdict.violations or verdict.warnings or verdict.unjudged)
        blank = verdict if is_clear else self.check("", session.history)
        unsure = [f"Could not check this call: {each.rule}" for each in verdict.unjudged if each not in blank.unjudged]
        excused = [*blank.violations, *blank.warnings]
        problems = [*worded(verdict.violations, excused), *(each(session, arguments) for each in self.before_call)]
        return decide(session, "calls", problems, worded(verdict.warnings, excused) + unsure)

    def judge_stop(self, session: Session) -> Decision:
        last = session.history[-1] if session.history else {}
        written = session.history.pop()["content"] if last.get("role") == "assistant" and last["content"] else ""
        problems, warnings = [each(session) for each in self.before_stop], []
        if message := session.event.get("last_assistant_message") or written:
            verdict = self.check(message, session.history)
            problems, warnings = worded(verdict.violations) + problems, worded(verdict.warnings)
        decision = decide(session, "stops", problems, warnings)
        if decision.is_spent or not decision.problems:
            for purpose in ("stops", "turn"):
                with suppress(OSError):
                    session.file(purpose).unlink()
        return decision


def worded(violations: Sequence[Any], excused: Sequence[Any] = ()) -> list[str]:
    lines = {each.message: f"{each} (rule: {each.rule})" if each.rule else str(each) for each in reversed(violations)}
    return [lines[message] for message in reversed(lines) if all(message != each.message for each in excused)]


def decide(session: Session, hook: str, problems: list[str], warnings: list[str]) -> Decision:
    counter, text = session.file(hook), "\n".join(filter(None, problems))
    try:
        blocks = counter.stat().st_size + 1 if counter.exists() else 1
        if text:
            counter.write_bytes(b"." * blocks)
        else:
            counter.unlink(missing_ok=True)
    except OSError:  # with nowhere to count, the agent's own flag allows one block
        blocks = MOST_BLOCKS + 1 if session.event.get("stop_hook_active") else 1
    return Decision(text, "\n".join(warnings), bool(text) and blocks > MOST_BLOCKS)


def as_edit(arguments: Event, cwd: Path) -> Event:
    """Writing over a file is an edit of it, so that the lines that stay as they were are not judged."""
    if isinstance(content := arguments.get("content"), str) and isinstance(name := arguments.get("file_path"), str):
        with suppress(OSError, ValueError):
            if (cwd / name).is_file():
                return {**arguments, "old_string": (cwd / name).read_text(encoding="utf-8"), "new_string": content}
    return arguments


def tool_turn(name: str, arguments: Any, id: str | None = None) -> Message:
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": "", "tool_calls": [call]}


def records_in(path: str | Path | None) -> Iterator[Event]:
    """The objects of a JSON Lines file. It may be missing, or have a line that is still being written."""
    with suppress(OSError), Path(path or "").expanduser().open("rb") as lines:
        for line in lines:
            try:
                record = json.loads(line)
            except ValueError:
                continue
            if isinstance(record, dict):
                yield record
