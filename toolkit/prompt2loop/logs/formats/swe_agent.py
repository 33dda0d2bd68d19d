"""The trajectories of SWE-agent and mini-swe-agent."""

from prompt2loop.logs.calls.exchange import Exchange
from prompt2loop.logs.calls.messages import read_messages
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.jsontext import as_list, as_object, as_text, dig, first
from prompt2loop.logs.logfile import Fields, Reading
from prompt2loop.records import Run


def recognises(record: Fields) -> bool:
    if "trajectory" in record and "history" in record:
        return "info" in record
    return "messages" in record and "exit_status" in as_object(record.get("info"))


def read(record: Fields, reading: Reading) -> Run:
    logged = as_list(first(record, "history", "messages"))
    info = as_object(record["info"])
    own = (at for at, turn in enumerate(logged) if turn.get("role") == "assistant" and not turn.get("is_demo"))
    start = next(own, len(logged))
    stats = as_object(info.get("model_stats"))
    status = as_text(info.get("exit_status"))
    return Exchange(read_messages(logged[:start]), read_messages(logged[start:])).run(
        # A submitted patch may still be wrong: only the benchmark's tests can tell, and they are not in this file.
        error=f"exit status: {status}" if status.lower() not in ("", "submitted") else None,
        task=as_text(record.get("instance_id")),
        model=as_text(
            dig(info, "config", "model", "model_name") or dig(record, "replay_config", "agent", "model", "name")
        ),
        usage=read_usage(stats, first(stats, "instance_cost")),  # `total_cost` adds up every instance so far
    )
