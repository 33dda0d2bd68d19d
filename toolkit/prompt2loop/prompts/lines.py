"""Read a prompt's lines: headings, tags, list items, code and prose.

No Markdown parser does this. Prompts indent prose under XML tags, put one rule on each line without a blank between,
paste JSON without a fence and invent their own headings, and CommonMark reads each of those as something else.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from prompt2loop.checks.reading.fences import next_fence
from prompt2loop.prompts.lead_ins import names_a_part
from prompt2loop.prompts.mood import is_directive, is_imperative
from prompt2loop.prompts.sentences import mask_enclosed, trim

Role = Literal["prose", "item", "heading", "open", "close", "code", "table", "variable", "ruler"]

# Headings that are not Markdown's rank below all that are.
TITLE_LEVEL = 7
_MOST_NESTED_FENCES = 10


@dataclass(frozen=True)
class Line:
    """A line, or several that belong together. Its content is `start:end`, and a list marker is `outer:start`."""

    role: Role
    outer: int
    start: int
    end: int
    indent: int = 0
    after_blank: bool = False
    title: str = ""
    level: int = 0


_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_FRONT_MATTER = re.compile(r"\ufeff?---[ \t]*[\r\n]++[a-z][\w-]*:(?:[^\r\n]*+[\r\n]++){1,40}?---[ \t]*(?![^\r\n])")
_MARKDOWN_HEADING = re.compile(r"(#{1,6})(?:\s+|(?=[A-Z][a-z]+ ?|[一-鿿]))(\S.*)")
_DECORATED_HEADING = re.compile(
    r"(?:={2,}+|-++(?! )|-{2,}+|【|\[(?=[A-Z ]+\]))\s*+([^\W_][\w &/']{0,60})(?:=+|-+|】|\])[:：]?"
)
_BOLD_HEADING = re.compile(r"(?:\*\*|__)([^*_.!。]{1,60})(?:\*\*|__)")
_RULER = re.compile(r"[-=*_#~─━—\s]{3,}|<!--.*-->|\"\"\"|>")
_MARKER = re.compile(
    r"(?:[-*+–—]\s+|[•◦▪‣●·]\s*|\(?\d{1,3}(?:\.\d{1,2}){0,3}[.)]\s+|\d{1,2}(?:\.\d{1,2}){1,3}\s+(?=[A-Z])|\(?[a-z][.)]\s+"
    r"|[A-Z]\)\s+|\d{1,3}[、．]\s*|\d{1,3}\.(?=[A-Z一-鿿])|（\d{1,3}）|[一二三四五六七八九十]{1,3}、|-(?=[A-Z][a-z]|[一-鿿])|>\s+)"
    r"(?:\[[ xX]\]\s+)?"
)
_INLINE_NUMBER = re.compile(r"(?<!\S)(?<![Ss]tep )(\d{1,2})[.)] +(?=\S)")
_LOOKS_LIKE_CODE = re.compile(r"(?:def|class|import|from|function|const|let|SELECT|\$) |[\w.]{1,60}(?:\(| = )")
_VARIABLE = re.compile(r"(?:(?:\{\{[^{}]*\}\}|\{%[^%]*%\}|\$?\{[\w.]+\}|\$[A-Z_]+\b)\s*)+")
_OPEN_TAG = re.compile(r"<([^\W\d][\w .-]{0,60}?)(?:\s+[\w-]+=[^<>]{0,200})?>")
_CLOSE_TAG = re.compile(r"</([^\W\d][\w .-]{0,60})>")
_JSON_START = re.compile(r"[\[{]{1,3}\s*(?:$|[\"'][^\"']*[\"']\s*[:,])")
_JSON_PART = re.compile(r"\"(?:[^\"\\\n]|\\.){0,2000}+\"|[\[\]{}]")
_UNFINISHED = re.compile(
    r"(?:[,，、(]|\b(?:the|a|an|and|or|of|to|in|for|with|that|is|are|be|as|by|from|than|your|not|must|should|at))$"
)
_FINISHED = re.compile(r"[.!?:。！？：；][\"”')*_]{0,3}$")


def read_lines(text: str) -> list[Line]:
    lines = _join_wrapped(text, list(_Reader(text).read()))
    return _mark_titles(text, [part for line in lines for part in _cut_at_numbers(text, line)])


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        front_matter = _FRONT_MATTER.match(text)
        first = front_matter.end() if front_matter else int(text.startswith("\ufeff"))
        self.rows = [(match.start(), *trim(text, *match.span())) for match in _LINE.finditer(text, first)]
        self.last_close = {match[1]: match.start() for match in _CLOSE_TAG.finditer(text)}
        self.open_tags: list[str] = []
        self.unclosed_json = 0

    def read(self) -> Iterator[Line]:
        index, after_blank = 0, True
        while index < len(self.rows):
            margin, start, end = self.rows[index]
            if start == end:
                index, after_blank = index + 1, True
                continue
            indent = len(self.text[margin:start].expandtabs(4))
            if block := self._block(index) or (after_blank and self._indented_code(index)):
                role, index = block
                yield Line(role, start, start, self.rows[index][2], indent, after_blank)
            else:
                for line in self._cut_at_tags(start, end):
                    yield replace(line, indent=indent, after_blank=after_blank)
                    after_blank = False
            index, after_blank = index + 1, False

    def _row(self, index: int) -> str:
        return self.text[self.rows[index][1] : self.rows[index][2]] if index < len(self.rows) else ""

    def _block(self, index: int) -> tuple[Role, int] | None:
        """The role and last row of something that starts here and must stay whole."""
        row = self._row(index)
        if row.startswith(("```", "~~~")) and "`" not in row.lstrip("`"):
            return "code", self._end_of_fence(index)
        if row.startswith("|") and self._row(index + 1).startswith("|"):
            while self._row(index + 1).startswith("|"):
                index += 1
            return "table", index
        if _JSON_START.match(row) and (last := self._end_of_json(index)) is not None:
            return "code", last
        if row.startswith("<!--") and "-->" not in row:
            ends = (later for later in range(index, index + 50) if self._row(later).endswith("-->"))
            return "ruler", next(ends, index)
        return None

    def _indented_code(self, index: int) -> tuple[Role, int] | None:
        def depth(row: int) -> int:
            return len(self.text[self.rows[row][0] : self.rows[row][1]].expandtabs(4))

        if index < 2 or depth(index) < depth(index - 2) + 4 or not _LOOKS_LIKE_CODE.match(self._row(index)):
            return None
        last = index
        while self._row(last + 1) and depth(last + 1) >= depth(index):
            last += 1
        return "code", last

    def _end_of_fence(self, index: int) -> int:
        opening = index
        for _ in range(_MOST_NESTED_FENCES):
            if not ((fence := next_fence(self.text, self.rows[opening][1])) and fence.closed):
                break
            last = bisect_right(self.rows, (fence.span[1],)) - 1
            if fence.span[1] == self.rows[last][2]:
                return last
            if last == opening or not self._row(last).startswith(("```", "~~~")):
                break
            opening = last  # a block within the block
        # A fence left open would swallow every rule below it, so it ends with its paragraph.
        while self._row(index + 1):
            index += 1
        return index

    def _end_of_json(self, index: int) -> int | None:
        if self.unclosed_json > 20:
            return None
        depth = 0
        for later in range(index, len(self.rows)):
            for part in _JSON_PART.findall(self._row(later)):
                depth += (part in ("{", "[")) - (part in ("}", "]"))
            if depth <= 0:
                return later
        self.unclosed_json += 1
        return None

    def _cut_at_tags(self, start: int, end: int) -> Iterator[Line]:
        """A tag is structure if it opens its line and is closed later. Otherwise a rule is speaking of it."""
        while start < end:
            tag = _OPEN_TAG.match(self.text, start, end)
            if tag and self.last_close.get(tag[1], -1) > start and len(self.open_tags) < 50:
                self.open_tags.append(tag[1])
                yield Line("open", start, start, tag.end(), title=tag[1])
            elif tag := self._closing_tag(start, end):
                if tag.start() > start:
                    yield self._plain_line(*trim(self.text, start, tag.start()))
                while self.open_tags.pop() != tag[1]:
                    pass
                yield Line("close", tag.start(), tag.start(), tag.end(), title=tag[1])
            else:
                yield self._plain_line(start, end)
                return
            start = tag.end()
            while start < end and self.text[start].isspace():
                start += 1

    def _closing_tag(self, start: int, end: int) -> re.Match[str] | None:
        for tag in _CLOSE_TAG.finditer(self.text, start, end):
            if tag[1] in self.open_tags and self.text.find(f"<{tag[1]}>", start, tag.start()) < 0:
                return tag
        return None

    def _plain_line(self, start: int, end: int) -> Line:
        row = self.text[start:end]
        if _RULER.fullmatch(row):
            return Line("ruler", start, start, end)
        if heading := _MARKDOWN_HEADING.match(row):
            return Line(
                "heading", start, start + heading.start(2), end, title=heading[2].strip("#*: "), level=len(heading[1])
            )
        if (heading := _DECORATED_HEADING.fullmatch(row) or _BOLD_HEADING.fullmatch(row)) and _is_title(heading[1]):
            return Line("heading", start, start, end, title=heading[1].strip(": "), level=TITLE_LEVEL)
        if _VARIABLE.fullmatch(row):
            return Line("variable", start, start, end)
        if marker := _MARKER.match(row):
            return Line("item", start, start + marker.end(), end)
        return Line("prose", start, start, end)


def _is_title(words: str) -> bool:
    if words.endswith(":"):
        return False
    return len(words.split()) <= 6 and (len(words.split()) == 1 or not is_directive(words) or names_a_part(words))


def _join_wrapped(text: str, lines: list[Line]) -> list[Line]:
    joined: list[Line] = []
    last_row = ""
    for line in lines:
        row = text[line.start : line.end]
        previous = joined[-1] if joined and not line.after_blank else None
        if previous and _continues(previous, line, last_row, row):
            joined[-1] = replace(previous, end=line.end)
        elif previous and previous.role == "prose" and re.fullmatch("===+|---+", row) and _is_heading(text, previous):
            title = text[previous.start : previous.end]
            joined[-1] = replace(previous, role="heading", end=line.end, title=title, level=1 if "=" in row else 2)
        else:
            joined.append(line)
        last_row = row
    return joined


def _continues(above: Line, line: Line, row: str, next_row: str) -> bool:
    if above.role in ("prose", "item") and line.role == "prose":
        return _runs_on(row, next_row)
    # Without a nested exception, the item above would say something else.
    is_nested = above.role == line.role == "item" and line.indent > above.indent
    return is_nested and not row.endswith(":") and bool(re.match(r"(?i)(?:except|unless)\b", next_row))


def _cut_at_numbers(text: str, line: Line) -> Iterator[Line]:
    """Read "Rules: 1) no emoji 2) be brief" as a list."""
    row = text[line.outer : line.end]
    if line.role not in ("prose", "item") or not ("2." in row or "2)" in row):
        yield line
        return
    markers: list[re.Match[str]] = []
    for marker in _INLINE_NUMBER.finditer(mask_enclosed(row)):
        opens = markers or not row[: marker.start()].strip() or row[: marker.start()].rstrip().endswith(":")
        if opens and int(marker[1]) == len(markers) + 1:
            markers.append(marker)
    if len(markers) < 2:
        yield line
        return
    if markers[0].start():
        yield replace(line, end=trim(text, line.start, line.outer + markers[0].start())[1])
    for marker, end in zip(markers, [*(each.start() for each in markers[1:]), len(row)], strict=True):
        start, end = trim(text, line.outer + marker.end(), line.outer + end)
        yield Line("item", line.outer + marker.start(), start, end, line.indent + bool(markers[0].start()))


def _runs_on(row: str, next_row: str) -> bool:
    if _FINISHED.search(row[-5:]):
        return False
    if _UNFINISHED.search(row[-10:]):
        return True
    if re.match(r"[\w ]{1,30}:\s", next_row) or re.match(r"(?i)(?:never|always|do not|don't)\b", next_row):
        return False
    if next_row[0].islower():
        return len(row) >= 60 or (not is_imperative(next_row) and (len(row) >= 40 or "." in next_row))
    return 65 <= len(row) <= 120 and not is_imperative(next_row) and bool(re.search(r"\.(?:\s|$)", next_row))


def _is_heading(text: str, line: Line) -> bool:
    if line.end - line.start > 60:
        return False
    words = text[line.start : line.end]
    return not re.search(r"[.!?:;,。！？：；，{}=<>]|\d{2}", words) and _is_title(words)


def _mark_titles(text: str, lines: list[Line]) -> list[Line]:
    """A few words alone on a line, in capitals or above a list, are a heading."""
    for index, line in enumerate(lines[:-1]):
        if line.role == "prose" and line.after_blank and _is_heading(text, line):
            words, below = text[line.start : line.end], lines[index + 1]
            short = len(words.split()) <= 3 and not re.search(r"(?i)\b(?:only|please|json)\b", words)
            is_prose = below.role == "prose" and not below.after_blank
            if is_prose and (words + text[below.start : below.end]).isalnum():
                continue  # a column of values
            if below.role == "item" or (short and below.role != "heading" and (words.isupper() or words.istitle())):
                lines[index] = replace(line, role="heading", title=words, level=TITLE_LEVEL)
    return lines
