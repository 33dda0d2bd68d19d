"""Amazon Bedrock's model invocation logs."""

from prompt2loop.logs.calls.exchange import read_exchange
from prompt2loop.logs.calls.usage import read_usage
from prompt2loop.logs.jsontext import as_object, as_text, dig
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading
from prompt2loop.logs.values import error_text, read_time
from prompt2loop.records import Run


def recognises(record: Fields) -> bool:
    return record.get("schemaType") == "ModelInvocationLog"


def read(record: Fields, reading: Reading) -> Run:
    given, written = as_object(record.get("input")), as_object(record.get("output"))
    if dig(written, "outputBodyJson", "embedding"):
        raise BrokenRecord("it is an embedding")
    model = as_text(record.get("modelId")).rpartition("/")[2]
    request = as_object(given.get("inputBodyJson"))
    exchange = read_exchange(request | {"model": model}, written.get("outputBodyJson"), wrapped=True)
    error = error_text(record.get("errorCode"))
    if not (exchange.written or exchange.error or error):
        raise BrokenRecord("it has no reply; a long one is kept in a file of its own")
    counts = {"input": given.get("inputTokenCount"), "output": written.get("outputTokenCount")}
    return exchange.run(
        error=error,
        model=model,
        usage=exchange.usage or read_usage(counts),
        time=read_time(record.get("timestamp")),
        request_id=as_text(record.get("requestId")),
    )
