"""Join a call that was logged in two records, one as it was sent and one as it came back."""

from collections.abc import Iterator

from prompt2loop.logs.jsontext import as_text
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.tables.names import ranks_of, words_of
from prompt2loop.logs.values import is_blank

_IDS = ("requestid", "reqid", "callid", "correlationid", "traceid", "runid", "id")
_MOST_WAITING = 10_000
_UNANSWERED = "the request has no response"


def pairing_column(rows: list[Fields]) -> str | None:
    """The id that leads from a request to its response, if no row holds both."""
    if any(_asks(row) and _has(row, "output") for row in rows):
        return None
    requests = [row for row in rows if _is_request(row)]
    responses = [row for row in rows if _has(row, "output")]
    names = {"".join(words_of(name)): name for row in requests[:1] for name in row}
    for name in (names[id] for id in _IDS if id in names):
        sent = {as_text(row.get(name)) for row in requests} - {""}
        if responses and 2 * sum(as_text(row.get(name)) in sent for row in responses) > len(responses):
            return name
    return None


def paired(records: Iterator[Record], column: str, reading: Reading) -> Iterator[Record]:
    waiting: dict[str, Record] = {}
    for where, row in records:
        id = as_text(row.get(column))
        if id and _is_request(row):
            if id in waiting or len(waiting) == _MOST_WAITING:
                reading.skip(waiting.pop(id if id in waiting else next(iter(waiting)))[0], _UNANSWERED)
            waiting[id] = where, row
        elif id in waiting and (_has(row, "output") or _has(row, "error")):
            request = {name: value for name, value in waiting.pop(id)[1].items() if not is_blank(value)}
            yield where, row | request | {name: value for name, value in row.items() if not is_blank(value)}
        else:
            yield where, row
    for where, _ in waiting.values():
        reading.skip(where, _UNANSWERED)


def _is_request(row: Fields) -> bool:
    return _asks(row) and not _has(row, "output") and not _has(row, "error")


def _asks(row: Fields) -> bool:
    """A logger's own `message` is on every record."""
    return _has(row, "messages") or _has({name: row[name] for name in row if name != "message"}, "input")


def _has(row: Fields, role: str) -> bool:
    return any(role in ranks_of(name) and not is_blank(value) for name, value in row.items())
