"""Plain-text error logs and incident notes. Each entry that tells of a failure becomes a record."""

import re
from collections.abc import Iterable, Iterator

from prompt2loop.logs import limits
from prompt2loop.logs.logfile import Fields, Reading, Record
from prompt2loop.logs.tables.names import roles_named
from prompt2loop.records import InputError

_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_STAMP = re.compile(
    r"\[?(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)\]?"
    r"|\[?(?:[A-Z][a-z]{2} [ \d]\d |\d\d?[./]\d\d?[./]\d{2,4},? )?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?\]?"
)
_LEVELS = "TRACE|DEBUG|INFO|NOTICE|SUCCESS|WARN(?:ING)?|ERROR|ERR|SEVERE|CRITICAL|FATAL|FAIL(?:ED)?|PASS(?:ED)?|OK"
_LEVEL = re.compile(rf"\b({_LEVELS})\b\]?|(?i:(?:\[|level=\"?)({_LEVELS})\b[\]\"]?)")
_QUIET = ("TRACE", "DEBUG", "INFO", "NOTICE", "SUCCESS", "PASS", "OK")
_TRACEBACK = "Traceback (most recent call last)"
_CHAINED = ("During handling of the above", "The above exception was")
_EXCEPTION = re.compile(r"[\w.]{0,100}(?:Error|Exception|Timeout)\b")
_TROUBLE = re.compile(
    r"""error|exception|\b(?:fail|invalid|wrong|incorrect|broke|crash|timed?[ -]?out|rate.limit|refus|reject|missing
    |malformed|hallucinat|made.up|invent|instead.of|should(?:n't|.not)?.have|did(?:n't|.not)|could(?:n't|.not)|unable
    |ignor(?:ed|es|ing)|forg[oe]t|violat|exceed|too.(?:long|short|many)|truncat|cut.off|complain|unexpected|incident|bug
    |leak|denied|not.(?:found|valid|exist)|no.such|unknown|unavailable|overloaded|expected\b.{1,80}\bgot|again\b
    |(?:bot|model|agent|assistant|llm|it)\ (?:\w+ed|said|told|gave|wrote|kept|keeps|sent|put|left)\b
    |(?:429|50[0234])\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_ORDER = re.compile(r"\W{0,5}(?:you|never|always|do not|don't|if|avoid|make sure|ensure|use)\b", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*•–]|\d{1,3}[.)])\s+")
_HEADING = re.compile(r"#{1,6} .*|[-=_*]{3,}|[^.:]{1,60}:")
_TITLE = re.compile(r"(?:\w+ )?(?:incidents|incident (?:log|report)|notes|postmortems?)\b.{0,30}", re.IGNORECASE)
_FIELD = re.compile(r"\s*(?:[-*]\s+)?\**([A-Za-z][A-Za-z _]{0,24})\**:\**\s*(.*)")
_FIELD_ROLES = {
    **dict.fromkeys(["q", "customer", "client", "asked"], "input"),
    **dict.fromkeys(["a", "got", "actual", "bot", "agent", "ai", "chatbot", "we got", "it said"], "output"),
    **dict.fromkeys(["should be", "should have been", "should have said", "wanted", "correct reply"], "expected"),
    **dict.fromkeys(["problem", "issue", "bug", "complaint", "what went wrong", "what happened", "why wrong"], "error"),
    # These end the reply above them, and are not kept.
    **dict.fromkeys(["root cause", "impact", "severity", "owner", "reported by", "follow up", "action item"], "aside"),
}
_NAMED_PARTIES = ("a", "agent", "ai", "client", "customer")  # in a log line these hold a name, not what was said
_QUOTED_FIELD = re.compile(r"""\b(\w{1,24})=(?:"((?:[^"\\]|\\.){0,100000})"|'((?:[^'\\]|\\.){0,100000})')""")
_PROSE_NAME = re.compile(r"\.(?:log|txt|out|err)\b|incident|error|failure|postmortem", re.IGNORECASE)
_DATA_NAME = re.compile(r"\.(?:jsonl?|ndjson|[ct]sv|xlsx?|ya?ml|toml|py)(?:\.gz)?$", re.IGNORECASE)

_Passage = tuple[int, list[str]]  # its first line's number, and its lines


def has_log_lines(head: str) -> bool:
    starts = [line for line in _COLOUR.sub("", head).splitlines()[:300] if line.strip() and not line[0].isspace()]
    marked = sum(_starts_entry(line) or bool(_EXCEPTION.match(line)) for line in starts)
    return 4 * marked >= len(starts) > 0 and not any(map(_labelled_call, _paragraphs(head.splitlines()[:300], "")))


def read_prose(lines: Iterable[str], head: str, reading: Reading, *, named: bool) -> Iterator[Record]:
    name = reading.file.name
    clean = (_COLOUR.sub("", line).rstrip() for line in lines)
    if (named or _PROSE_NAME.search(name)) and not head.lower().startswith(("<!doctype", "<html", "<?xml")):
        if has_log_lines(head):
            reading.file.format = "error log"
            return _log_failures(clean, reading)
        sample = [fields for _, fields in _incidents(head.splitlines()[:300], name)]
        troubled = sum("output" in fields or _tells_of_trouble(fields["error"]) for fields in sample)
        if sample and 3 * troubled >= len(sample) and not _DATA_NAME.search(name):
            reading.file.format = "incident notes"
            return _incidents(clean, name)
    raise InputError(
        f"{name} holds no model call: it is not JSON or a table with a header, and it does not read as a list of "
        "errors or incidents. Give a log with a column or field for the model's output."
    )


def _tells_of_trouble(text: str) -> bool:
    """A prompt that was given in the log's place also speaks of errors, but in orders and conditions."""
    return bool(_TROUBLE.search(text)) and not _ORDER.match(text)


def _starts_entry(line: str) -> bool:
    return bool(_STAMP.match(line) or _LEVEL.search(line[:60]) or line.startswith(_TRACEBACK))


def _log_entries(lines: Iterable[str], name: str) -> Iterator[_Passage]:
    start, entry, size = 0, list[str](), 0
    tracing = False  # within a traceback, whose last line is not indented
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        if line.startswith(_TRACEBACK):
            goes_on = bool(entry) and (entry[-1].startswith(_CHAINED) or not _has_traceback(entry))
            tracing = True
        elif line[0].isspace() or line.startswith(_CHAINED):
            goes_on = True
        else:
            stamped = bool(entry and _STAMP.match(entry[0]))
            goes_on = not _STAMP.match(line) and (tracing or (stamped and not _starts_entry(line)))
            tracing = False
        if entry and not goes_on:
            yield start, entry
        if not entry or not goes_on:
            start, entry, size = number, [], 0
        entry.append(line)
        size += len(line)
        limits.check_record_size(size, f"{name}, line {start}")
    if entry:
        yield start, entry


def _has_traceback(entry: list[str]) -> bool:
    return any(line.startswith(_TRACEBACK) for line in entry)


def _log_failures(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    quiet = 0
    for number, entry in _log_entries(lines, reading.file.name):
        stamp = _STAMP.match(entry[0])
        message = entry[0][stamp.end() :] if stamp else entry[0]
        level = _LEVEL.search(message[:60])
        severity = (level[1] or level[2]).upper() if level else ""
        message = (message[level.end() :] if level else message).lstrip(" :|-]") or message
        if _has_traceback(entry):  # its frames are noise, and its last line is the error
            raised = next((line for line in reversed(entry[1:]) if _EXCEPTION.match(line)), entry[-1])
            text = raised if message.startswith(_TRACEBACK) or severity.startswith(_QUIET) else f"{message}: {raised}"
        else:
            text = "\n".join([message, *entry[1:]])
            doubtful = not severity or severity.startswith("WARN")
            if severity.startswith(_QUIET) or (doubtful and not _TROUBLE.search(text)):
                quiet += 1
                continue
        time = stamp[1].replace(",", ".") if stamp and stamp[1] else None
        yield f"line {number}", _quoted_fields(text) | {"error": text.strip(), "time": time}
    if quiet:
        reading.note(f"Entries that tell of no failure were left out: {quiet:,}.")


def _role(label: str) -> str | None:
    label = label.strip().lower()
    known = roles_named(label)
    return _FIELD_ROLES.get(label) or next((r for r in ("input", "output", "expected", "error") if r in known), None)


def _label(line: str) -> tuple[str | None, str]:
    """The role that a label such as "Output:" gives the line, and the line without that label."""
    match = _FIELD.fullmatch(line)
    return (role, match[2]) if match and (role := _role(match[1])) else (None, line)


def _quoted_fields(text: str) -> Fields:
    found = _QUOTED_FIELD.finditer(text[:100_000])
    pairs = ((_role(match[1]), match[2] or match[3] or "") for match in found if match[1] not in _NAMED_PARTIES)
    return {role: re.sub(r"\\([\"'\\])", r"\1", value.replace("\\n", "\n")) for role, value in pairs if role}


def _paragraphs(lines: Iterable[str], name: str) -> Iterator[_Passage]:
    start, paragraph, size, fenced = 0, list[str](), 0, False
    for number, line in enumerate(lines, 1):
        fenced ^= line.lstrip().startswith("```")
        if line.strip() or fenced:
            start = start if paragraph else number
            paragraph.append(line)
            size += len(line)
            limits.check_record_size(size, f"{name}, line {start}")
        elif paragraph:
            yield start, paragraph
            paragraph, size = [], 0
    if paragraph:
        yield start, paragraph


def _labelled(entry: _Passage) -> Iterator[tuple[int, Fields]]:
    """Split "Input: … Output: … Problem: …" into fields. A label that comes again starts the next incident."""
    start, fields, role = entry[0], Fields(), "title"
    for number, line in enumerate(entry[1], entry[0]):
        named, text = _label(line)
        if named in fields and named != "aside":
            yield start, fields
            start, fields = number, {}
        role = named or role
        fields[role] = f"{fields.get(role, '')}\n{text}".strip()
    yield start, fields


def _labelled_call(entry: _Passage) -> bool:
    return any("output" in fields or {"input", "error"} <= fields.keys() for _, fields in _labelled(entry))


def _joined(paragraphs: Iterator[_Passage]) -> Iterator[_Passage]:
    """Markdown needs an empty line between the labelled parts of one incident."""
    held: _Passage | None = None
    roles: set[str | None] = set()
    for start, lines in paragraphs:
        own = {_label(line)[0] for line in lines} - {None, "aside"}
        goes_on = _label(lines[0])[0] not in (None, "input") and roles.isdisjoint(own)
        if held and goes_on and roles & {"input", "output"}:
            held[1].extend([""] * (start - held[0] - len(held[1])) + lines)
            roles |= own
            continue
        if held:
            yield held
        held, roles = (start, lines), own
    if held:
        yield held


def _incidents(lines: Iterable[str], name: str) -> Iterator[Record]:
    for paragraph in _joined(_paragraphs(lines, name)):
        if _labelled_call(paragraph):
            for number, fields in _labelled(paragraph):
                title = fields.pop("title", "").lstrip("# ")
                fields.pop("aside", None)
                yield f"line {number}", {"error": title} | fields
        elif paragraph[0] > 1 or not _TITLE.fullmatch("\n".join(paragraph[1])):
            for number, item in _items(paragraph):
                yield f"line {number}", {"error": "\n".join(item)}


def _items(paragraph: _Passage) -> list[_Passage]:
    """Its bullets; else its lines, unless they are one text that was wrapped."""
    body = [(at, line) for at, line in enumerate(paragraph[1], paragraph[0]) if not _HEADING.fullmatch(line)]
    bulleted = any(_BULLET.match(line) for _, line in body)
    items: list[_Passage] = []
    fenced = False
    for number, line in body:
        bullet = _BULLET.match(line)
        wrapped = bool(items) and len(items[-1][1][-1]) > 60 and line[:1].islower()
        fence = line.lstrip().startswith("```")
        if items and (fenced or fence or (not bullet and (bulleted or wrapped or line[:1].isspace()))):
            items[-1][1].append(line.strip())
        elif bullet or not bulleted:
            items.append((number, [line[bullet.end() :] if bullet else line.strip()]))
        fenced ^= fence
    return items
