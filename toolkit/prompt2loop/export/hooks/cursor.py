"""Cursor's events. Its transcripts lack the tools' results, so the hooks keep their own record of a conversation."""

import json
import re
import sys
from contextlib import suppress

from prompt2loop.export.hooks.judging import Event, Hooks, Session, records_in, tool_turn
from prompt2loop.records import Message

_SENT_BACK = "These checks fail:\n"


def serve_cursor(hooks: Hooks) -> None:
    event = json.loads(sys.stdin.buffer.read())
    root = (event.get("workspace_roots") or ["."])[0]
    event["cwd"] = re.sub(r"^/(?=\w:/)", "", event.get("cwd") or root)  # on Windows it is written /c:/project
    print(json.dumps(_answer(hooks, Session(event, []))))


def _answer(hooks: Hooks, session: Session) -> Event:
    event, hook = session.event, session.event["hook_event_name"]
    if hook in ("preToolUse", "stop"):
        session.history.extend(records_in(session.file("jsonl")))
    if hook == "preToolUse":
        decision = hooks.judge_call(session, event["tool_name"].removeprefix("MCP:"), event["tool_input"])
        if decision.problems:
            return {"permission": "deny", "user_message": decision.problems, "agent_message": decision.refusal}
        if decision.warnings:  # which can reach the model only after the call
            _keep(session, "warnings", {"text": decision.warnings})
        return {"permission": "allow"}  # Cursor takes silence for a broken hook
    if hook == "stop" and event.get("status") == "completed":
        decision = hooks.judge_stop(session)
        return (
            {"followup_message": _SENT_BACK + decision.problems} if decision.problems and not decision.is_spent else {}
        )
    if hook in ("postToolUse", "postToolUseFailure"):
        id, output = event.get("tool_use_id"), event.get("tool_output") or event.get("error_message")
        call = tool_turn(event["tool_name"].removeprefix("MCP:"), event.get("tool_input"), id)
        _keep(session, "jsonl", call, {"role": "tool", "tool_call_id": id, "content": output})
        if hook == "postToolUse" and (warnings := [each["text"] for each in records_in(session.file("warnings"))]):
            session.file("warnings").unlink(missing_ok=True)
            return {"additional_context": "Warning: " + "\n".join(warnings)}
    elif hook == "afterAgentResponse":
        _keep(session, "jsonl", {"role": "assistant", "content": event["text"]})
    elif hook == "beforeSubmitPrompt":
        if not event["prompt"].startswith(_SENT_BACK):
            _keep(session, "jsonl", {"role": "user", "content": event["prompt"]})
        return {"continue": True}
    elif hook == "sessionEnd":
        session.file("jsonl").unlink(missing_ok=True)
    return {}


def _keep(session: Session, purpose: str, *records: Message) -> None:
    with suppress(OSError), session.file(purpose).open("a", encoding="utf-8") as file:
        file.write("".join(f"{json.dumps(record)}\n" for record in records))
