"""The formats that are told by the fields of their records. Anything else is read as a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from prompt2loop.logs.formats import (
    attempts,
    batches,
    bedrock,
    chatgpt,
    claude_code,
    codex,
    conversations,
    error_logs,
    inspect,
    langfuse,
    langfuse_scores,
    langsmith,
    litellm,
    mlflow,
    openai_evals,
    promptfoo,
    promptfoo_csv,
    responses,
    spans,
    swe_agent,
    table,
    tau_bench,
    weave,
)
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.records import Run

Reader = Callable[[Iterator[Record], Reading], Iterator[Run]]

_RECORDS_COMPARED = 20


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[Fields], bool]
    read: Reader
    partial: bool = False  # its records also occur as parts of other formats' records


def _each(read: Callable[[Fields, Reading], Run]) -> Reader:
    """The reader of a format in which one record is one run."""

    def read_all(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
        for where, record in records:
            with reading.skipping(where):
                yield replace(read(record, reading), source=reading.locate(where))

    return read_all


FORMATS = (
    Format("prompt2loop attempts", attempts.recognises, _each(attempts.read)),
    Format("tau-bench", tau_bench.recognises, _each(tau_bench.read)),
    Format("promptfoo", promptfoo.recognises, _each(promptfoo.read)),
    Format("promptfoo CSV", promptfoo_csv.recognises, promptfoo_csv.read),
    Format("Inspect", inspect.recognises, _each(inspect.read)),
    Format("SWE-agent", swe_agent.recognises, _each(swe_agent.read)),
    Format("Claude Code", claude_code.recognises, claude_code.read),
    Format("Codex", codex.recognises, codex.read),
    Format("ChatGPT", chatgpt.recognises, _each(chatgpt.read)),
    Format("MLflow", mlflow.recognises, mlflow.read),
    Format("Weave", weave.recognises, weave.read),
    Format("Bedrock", bedrock.recognises, _each(bedrock.read)),
    Format("OpenAI Evals", openai_evals.recognises, _each(openai_evals.read)),
    Format("LiteLLM", litellm.recognises, _each(litellm.read)),
    Format("batch", batches.recognises, batches.read),
    Format("Langfuse", langfuse.recognises, langfuse.read),
    Format(langfuse_scores.NAME, langfuse_scores.recognises, langfuse_scores.read, partial=True),
    Format("LangSmith", langsmith.recognises, langsmith.read),
    Format("OpenTelemetry", spans.recognises, spans.read),
    Format("API responses", responses.recognises, _each(responses.read)),
    Format("messages", conversations.recognises, conversations.read, partial=True),
)


def recognise(record: Fields) -> Format | None:
    return next((known for known in FORMATS if known.recognises(record)), None)


def read_runs(records: Iterator[Record], reading: Reading) -> Iterator[Run]:
    sample = list(islice(records, _RECORDS_COMPARED))
    if reading.file.format:  # only plain text is told before its records are seen
        return error_logs.read_plain(chain(sample, records), reading)
    if not sample:
        return iter(())
    if all(error_logs.is_structured(fields) for _, fields in sample):  # an application logs much else first
        sample += islice(records, table.ROWS_SAMPLED - len(sample))
    reading.file.format, read = _choose([fields for _, fields in sample], reading)
    return read(chain(sample, records), reading)


def _choose(rows: list[Fields], reading: Reading) -> tuple[str, Reader]:
    """A column that the user named as the output makes any file a table."""
    output, top = reading.columns.get("output", "").partition(".")[0], rows[:_RECORDS_COMPARED]
    for known in () if output and any(output in row for row in rows) else FORMATS:
        count = sum(map(known.recognises, top))
        if count and (not known.partial or 2 * count > len(top)):
            return known.name, known.read
    if not output and all(map(error_logs.is_structured, rows)) and not any(map(error_logs.has_outputs, rows)):
        return "structured error log", error_logs.read_structured
    return f"{reading.container} table", table.read
