"""Make runs of the steps of a trace, whichever tracer recorded them.

An agent's calls repeat the conversation so far, and together are one run. A call that starts afresh (another prompt of
a pipeline, or a retry) is a run of its own, so that no reply is held to the rules of a prompt that it never saw.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Literal

from prompt2loop.logs.calls.exchange import Exchange, read_exchange
from prompt2loop.logs.calls.messages import has_blocks, result_text, tool_message, without_system
from prompt2loop.logs.calls.scores import Score, judge
from prompt2loop.logs.calls.usage import total_usage
from prompt2loop.logs.jsontext import as_object, unpacked
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.values import elapsed
from prompt2loop.records import Message, Run, Usage

_RECORDS_HELD = 10_000
_THREADS_SEARCHED = 50

StepKind = Literal["model", "tool", "other"]


@dataclass
class Step:
    where: str
    kind: StepKind
    id: str = ""
    parent: str = ""
    name: str = ""
    start: float | None = None
    end: float | None = None
    error: str | None = None
    input: Any = None
    output: Any = None
    call_id: str = ""  # of the tool call that a tool's step answers
    usage: Usage | None = None
    model: str = ""
    settings: Fields | None = None
    finish_reason: str = ""
    system: str = ""
    expected: str | None = None
    scores: list[Score] = field(default_factory=list)

    def exchange(self) -> Exchange:
        """What the tracer states about the call outranks what its bodies repeat."""
        read = read_exchange(self.input, self.output, wrapped=True)
        read.add_system(self.system)
        if not self.error:
            read.take_reply_from_request()
        usage = self.usage or read.usage
        if self.usage and read.usage and not self.usage.tokens:
            usage = replace(read.usage, dollars=self.usage.dollars)
        return replace(
            read,
            usage=usage,
            model=self.model or read.model,
            settings=self.settings or read.settings,
            finish_reason=self.finish_reason or read.finish_reason,
            error=self.error or read.error,
        )


_ModelCall = tuple[Step, Exchange]


@dataclass
class _Thread:
    calls: list[_ModelCall]
    written: list[Message]

    def take(self, step: Step, exchange: Exchange) -> bool:
        """Add a call if it goes on with this conversation."""
        given = without_system(exchange.given)
        last = next((_identity(turn) for turn in reversed(self.written) if turn["role"] == "assistant"), None)
        seen = [at for at, turn in enumerate(given) if turn["role"] == "assistant" and _identity(turn) == last]
        # Some tracers, and APIs that keep the conversation themselves, log only what is new.
        only_news = exchange.system in ("", self.calls[0][1].system) and all(turn["role"] == "tool" for turn in given)
        if last is None or not (seen or only_news):
            return False
        news = given[seen[-1] + 1 :] if seen else given
        if not self.calls[-1][1].written:  # the call before failed, and has already brought these
            news = [turn for turn in news if turn not in self.written[-len(news) :]]
        self.written += [*news, *exchange.written]
        self.calls.append((step, exchange))
        return True


def _identity(turn: Message) -> tuple[str, ...]:
    calls = [call["id"] or call["function"]["name"] for call in turn.get("tool_calls", ())]
    return tuple(calls) or (turn["content"].strip(),)


def read_traces(
    records: Iterable[Record],
    trace_of: Callable[[Fields], str],
    steps_of: Callable[[list[Record], Reading], Iterable[Step]],
    reading: Reading,
) -> Iterator[Run]:
    for number, trace in enumerate(by_trace(records, trace_of, reading)):
        with reading.skipping(trace[0][0]):
            runs = _runs(list(steps_of(trace, reading)), trace_of(trace[0][1]), reading)
            yield from _with_retries(runs, f"{reading.file.digest[:8]}-{number}")


def by_trace(records: Iterable[Record], trace_of: Callable[[Fields], str], reading: Reading) -> Iterator[list[Record]]:
    """Exports interleave the traces that ran at the same time, so each is held until it has long been quiet."""
    waiting: OrderedDict[str | int, list[Record]] = OrderedDict()
    closed: set[str | int] = set()
    held = 0
    for number, record in enumerate(records):
        trace = trace_of(record[1]) or number
        if trace in closed:
            reading.note("Some traces are scattered through the file, and were read in parts. Sort it by trace.")
        waiting.setdefault(trace, []).append(record)
        waiting.move_to_end(trace)
        held += 1
        if held > _RECORDS_HELD and len(waiting) > 1:
            oldest, complete = waiting.popitem(last=False)
            closed.add(oldest)
            held -= len(complete)
            yield complete
    yield from waiting.values()


def _runs(steps: list[Step], trace: str, reading: Reading) -> list[Run]:
    steps.sort(key=lambda step: step.start or 0)
    ids = {step.id for step in steps}
    roots = [step for step in steps if step.kind == "other" and (not step.parent or step.parent not in ids)]
    calls = _model_calls(steps, reading)
    whole = next(((step, step.exchange()) for step in roots if step.input or step.output), None)
    outline = whole and not calls and not whole[0].parent and (whole[1].written or whole[1].error)
    if whole and outline:
        reading.note("Where a trace shows no model call, its own input and output were read as one.")
        calls = [(whole[0], replace(whole[1], usage=whole[1].usage or total_usage(step.usage for step in steps)))]
    threads: list[_Thread] = []
    for step, exchange in calls:
        if not any(thread.take(step, exchange) for thread in reversed(threads[-_THREADS_SEARCHED:])):
            threads.append(_Thread([(step, exchange)], list(exchange.written)))
    tools = [step for step in steps if step.kind == "tool"]
    in_calls = {id(step) for step, _ in calls}
    scores = [score for step in steps if id(step) not in in_calls for score in step.scores]
    error = next((step.error for step in roots if step.error), None)
    runs = []
    for thread in threads:
        if whole and len(threads) == 1:
            _complete(thread.calls[0][1], whole[1])
        _add_tool_results(thread, tools)
        ends_trace = thread.calls[-1][0] is calls[-1][0]  # what is said of a trace is said of its last reply
        run = _run(thread, scores if ends_trace else [], error if ends_trace else None, reading)
        opening = "" if outline else thread.calls[0][0].id
        runs.append(replace(run, request_id=f"{trace}#{opening}") if trace and (outline or opening) else run)
    return runs


def _model_calls(steps: list[Step], reading: Reading) -> list[_ModelCall]:
    """Each call once: a framework's span and the provider's span within it describe the same one."""
    logged = [(step, step.exchange()) for step in steps if step.kind == "model"]
    calls = {id(step): (step, exchange) for step, exchange in logged if exchange.written or exchange.error}
    parents = {step.id: step for step in steps if step.id}
    covered: set[int] = set()
    for step, exchange in logged:
        around = takewhile(lambda outer: outer.kind != "tool", ancestors(step, parents))
        for outer in (outer for outer in around if outer.kind == "model"):
            if id(step) in calls:
                covered.add(id(outer))
                exchange.usage = exchange.usage or (outer.usage if len(logged) == 2 else None)
                step.scores += outer.scores
            elif id(outer) in calls:
                covered.add(id(step))
    for step, _ in logged:
        if id(step) not in calls and id(step) not in covered:
            reading.skip(step.where, f"the model call {step.name!r} was traced without its reply")
    return [call for key, call in calls.items() if key not in covered]


def ancestors(step: Step, steps: dict[str, Step]) -> Iterator[Step]:
    outer = step
    for _ in range(min(len(steps), 100)):  # a damaged trace can have a cycle
        if (outer := steps.get(outer.parent, step)) is step:
            return
        yield outer


def _complete(first: Exchange, whole: Exchange) -> None:
    first.add_system(whole.system)
    if not without_system(first.given):
        first.given += without_system(whole.given)


def _add_tool_results(thread: _Thread, tools: list[Step]) -> None:
    """Tools' own steps hold the results that no later call repeats, and are the only ones to flag an error."""
    answers = {turn["tool_call_id"]: turn for turn in thread.written if turn["role"] == "tool"}
    written: list[Message] = []
    for at, turn in enumerate(thread.written):
        written.append(turn)
        following = thread.written[at + 1 : at + 2]
        answered_without_ids = any(t["role"] == "tool" and not t["tool_call_id"] for t in following)
        for call in turn.get("tool_calls", ()):
            if (step := _take_step(call, tools)) is None:
                continue
            result = _tool_result(step, call)
            if call["id"] and call["id"] in answers:
                answers[call["id"]].update({"is_error": True} if result.get("is_error") else {})
            elif not answered_without_ids:
                written.append(result)
            elif result.get("is_error") and len(turn["tool_calls"]) == 1:
                following[0]["is_error"] = True
    thread.written = written


def _take_step(call: Message, tools: list[Step]) -> Step | None:
    name, arguments = call["function"]["name"], unpacked(call["function"]["arguments"])
    named = [at for at, step in enumerate(tools) if step.name == name or (step.call_id and step.call_id == call["id"])]
    if not named:
        return None

    def fit(at: int) -> tuple[bool, bool]:
        given = unpacked(tools[at].input)
        return tools[at].call_id == call["id"], arguments in (given, unpacked(as_object(given).get("input")))

    return tools.pop(max(named, key=fit))


def _tool_result(step: Step, call: Message) -> Message:
    output = step.output
    failed = bool(step.error)
    for key in ("output", "kwargs", "content"):
        fields = as_object(output)
        failed = failed or fields.get("status") == "error" or True in (fields.get("isError"), fields.get("is_error"))
        if key in fields and (len(fields) == 1 or "type" in fields or has_blocks(fields[key])):
            output = fields[key]
    return tool_message(call["id"], call["function"]["name"], step.error or result_text(output), is_error=failed)


def _run(thread: _Thread, scores: list[Score], error: str | None, reading: Reading) -> Run:
    (opening, first), (closing, last) = thread.calls[0], thread.calls[-1]
    passed, complaint = judge([*scores, *(score for step, _ in thread.calls for score in step.scores)], reading)
    error = last.error or error
    usage = total_usage(exchange.usage for _, exchange in thread.calls)
    return replace(first, written=thread.written, usage=usage, finish_reason=last.finish_reason, error=None).run(
        passed=False if error else passed,
        error=error or complaint,
        expected=opening.expected,
        time=opening.start,
        seconds=elapsed(opening.start, closing.end),
        source=reading.locate(opening.where),
    )


def _with_retries(runs: list[Run], trace: str) -> list[Run]:
    requests = [(run.system, run.input, run.history, run.model) for run in runs]
    repeated = {request: at for at, (request, count) in enumerate(Counter(requests).items()) if count > 1}
    attempts: Counter[int] = Counter()
    for at, request in enumerate(requests):
        if (trial := repeated.get(request)) is not None:
            attempts[trial] += 1
            runs[at] = replace(runs[at], trial=f"{trace}-{trial}", attempt=attempts[trial])
    return runs
