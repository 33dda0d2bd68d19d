"""A list of chat messages, one a record. A system message or a new conversation id starts the next run."""

from collections.abc import Iterator

from prompt2loop.logs.calls.exchange import Exchange
from prompt2loop.logs.calls.messages import read_messages, role_of
from prompt2loop.logs.calls.traces import by_trace
from prompt2loop.logs.calls.usage import read_usage, total_usage
from prompt2loop.logs.jsontext import as_text, first
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading, Record
from prompt2loop.logs.tables.names import words_of
from prompt2loop.logs.values import read_time
from prompt2loop.records import Run

_IDS = ("conversation_id", "session_id", "thread_id", "chat_id", "dialogue_id", "conversation", "session")


def _lowered(record: Fields) -> Fields:
    return record if "role" in record else {"_".join(words_of(key)): value for key, value in record.items()}


def recognises(record: Fields) -> bool:
    if not any(key.lower() in ("role", "from", "speaker", "sender", "type") for key in record):
        return False
    fields = _lowered(record)
    answered = fields.get("type") != "function_call_output" and any(key in fields for key in ("output", "response"))
    return role_of(fields) is not None and not answered


def read(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    lowered = ((where, _lowered(record)) for where, record in records)
    for group in by_trace(lowered, lambda record: as_text(first(record, *_IDS)) or "the only one", reading):
        for conversation in _split(group, reading):
            where, opening = conversation[0]
            with reading.skipping(where):
                exchange = Exchange.of_conversation(read_messages([record for _, record in conversation]))
                if not exchange.written:
                    raise BrokenRecord("the conversation has no reply of the model's")
                yield exchange.run(
                    usage=total_usage(read_usage(record.get("usage")) for _, record in conversation),
                    time=read_time(first(opening, "timestamp", "created_at", "time")),
                    source=reading.locate(where),
                )


def _split(records: list[Record], reading: Reading) -> Iterator[list[Record]]:
    conversation: list[Record] = []
    answered = False
    for where, record in records:
        role = role_of(record)
        if role == "system" and answered:
            yield conversation
            conversation, answered = [], False
        if role:
            conversation.append((where, record))
        elif record.get("type") != "reasoning":
            reading.skip(where, "it is not a message")
        answered = answered or role == "assistant"
    if conversation:
        yield conversation
