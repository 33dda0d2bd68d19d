"""tau-bench trajectories, and the simulations of tau2-bench."""

from prompt2loop.logs.calls.exchange import Exchange
from prompt2loop.logs.calls.messages import read_messages
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.jsontext import as_list, as_text, dig, first
from prompt2loop.logs.logfile import Fields, Reading
from prompt2loop.logs.values import error_text, read_number, read_time
from prompt2loop.records import Run


def recognises(record: Fields) -> bool:
    return "task_id" in record and (("traj" in record and "reward" in record) or "reward_info" in record)


def read(record: Fields, reading: Reading) -> Run:
    logged = as_list(record["traj"] if "traj" in record else record["messages"])
    # tau2-bench flags a tool's error with a boolean where others put the error's text.
    logged = [turn | {"is_error": True, "error": None} if turn.get("error") is True else turn for turn in logged]
    messages = read_messages(logged)
    for message in messages:
        if message["role"] == "tool" and message["content"].startswith("Error"):  # the benchmark's own convention
            message["is_error"] = True
    reward = read_number(record["reward"] if "reward" in record else dig(record, "reward_info", "reward"))
    task = as_text(record["task_id"])
    return Exchange.of_conversation(messages).run(
        input=next((message["content"] for message in messages if message["role"] == "user"), ""),
        passed=None if reward is None else reward >= 1 - 1e-6,
        error=error_text(dig(record, "info", "error")),
        task=task,
        usage=read_usage({}, record.get("agent_cost")),
        seconds=read_number(record.get("duration")),
        time=read_time(first(record, "start_time", "timestamp")),
    )
