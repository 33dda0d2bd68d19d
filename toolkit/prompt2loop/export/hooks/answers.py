"""Answers in the form that Claude Code and Codex share. A pass prints nothing: "allow" would skip a prompt."""

import json

from prompt2loop.export.hooks.judging import Decision


def answer_call(decision: Decision, *, can_ask: bool) -> None:
    """Letting a banned call through would defeat the rule, so at the limit the user decides, if they can be asked."""
    answer = {"hookEventName": "PreToolUse"}
    if decision.problems:
        asks = decision.is_spent and can_ask
        answer["permissionDecision"] = "ask" if asks else "deny"
        answer["permissionDecisionReason"] = decision.problems if asks else decision.refusal
        print(json.dumps({"hookSpecificOutput": answer}))
    elif decision.warnings:
        answer["additionalContext"] = f"Warning: {decision.warnings}"
        print(json.dumps({"hookSpecificOutput": answer, "systemMessage": answer["additionalContext"]}))


def answer_stop(decision: Decision) -> None:
    if decision.is_spent:
        print(json.dumps({"systemMessage": f"The agent has stopped, but its checks still fail:\n{decision.problems}"}))
    elif decision.problems:
        print(json.dumps({"decision": "block", "reason": decision.problems}))
    elif decision.warnings:
        print(json.dumps({"systemMessage": f"Warning: {decision.warnings}"}))
