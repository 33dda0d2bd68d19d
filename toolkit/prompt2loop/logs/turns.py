"""The turns of a run that a checker should judge."""

from collections.abc import Iterator, Sequence

from prompt2loop.records import Message, Run


def turns(run: Run) -> Iterator[tuple[str | Message, str | Sequence[Message]]]:
    """Each turn that the model wrote in this run, with what came before it, as a checker takes them.

    A call that ended in an error before any reply has no turn: there is nothing in it to break a rule.
    """
    if not run.messages:
        if run.output or not run.error:
            yield run.output, run.input
        return
    for at in range(run.history, len(run.messages)):
        message = run.messages[at]
        if message.get("role") == "assistant":
            yield message if message.get("tool_calls") else message.get("content") or "", run.messages[:at]
