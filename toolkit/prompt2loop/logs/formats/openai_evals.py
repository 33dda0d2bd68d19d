"""The output items of a run of OpenAI's Evals API."""

from prompt2loop.logs.calls.exchange import read_exchange
from prompt2loop.logs.jsontext import as_list, as_object, as_text
from prompt2loop.logs.logfile import BrokenRecord, Fields, Reading
from prompt2loop.logs.values import error_text, read_time, read_verdict
from prompt2loop.records import Run


def recognises(record: Fields) -> bool:
    return record.get("object") == "eval.run.output_item"


def read(record: Fields, reading: Reading) -> Run:
    sample = as_object(record.get("sample"))
    exchange = read_exchange(sample.get("input") or record.get("datasource_item"), sample, wrapped=True)
    if not sample.get("output"):
        exchange.written, exchange.error = [], error_text(sample.get("error"))
        if not exchange.error:
            raise BrokenRecord("its sample has no reply")
    results = [result for result in as_list(record.get("results")) if isinstance(result.get("passed"), bool)]
    complaints = [
        f"{result.get('name')}: {result['reason']}" if result.get("reason") else f"{result.get('name')} failed"
        for result in results
        if not result["passed"]
    ]
    return exchange.run(
        passed=False if exchange.error else not complaints if results else read_verdict(record.get("status")),
        error=exchange.error or "\n".join(complaints),
        task=as_text(record.get("datasource_item_id")),
        request_id=as_text(record.get("id")),
        time=read_time(record.get("created_at")),
    )
