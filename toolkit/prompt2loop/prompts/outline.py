"""Arrange a prompt's lines into pieces, one for each rule, that know what stands around them."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from prompt2loop.prompts.lead_ins import (
    LeadIn,
    bare,
    fold,
    heading_bans,
    lead_in_type,
    lists_values,
    names_a_part,
    plain,
)
from prompt2loop.prompts.lines import TITLE_LEVEL, Line, read_lines
from prompt2loop.prompts.material import end_of_handover, is_marked_off, speaks_of_the_work
from prompt2loop.prompts.mood import is_directive, is_imperative
from prompt2loop.prompts.sentences import clause_spans, sentence_spans
from prompt2loop.records import Span

Form = Literal["sentence", "item", "example", "code", "table", "variable"]

_TAG_LEVEL = 0
_LABEL_LEVEL = TITLE_LEVEL + 1
_EXAMPLE_TITLE = re.compile(
    r"(?:(?:here (?:is|are) )?(?:an? |some |a few )?(?:[\w-]+ )?examples?|sample (?:input|output|reply|response)s?)"
    r"(?: (?:inputs?|outputs?|responses?|repl(?:y|ies)|answers?|conversations?|dialogues?))?"
    r"(?: ?#?\d+\b.{0,80}| ?[:(].{0,80})?"
    r"|here are (?:some|a few|\w+) examples .{1,80}|.{0,4}(?:示例|例子|样例) ?\d*",
    re.IGNORECASE,
)
_EXAMPLE_LINE = re.compile(r"\W{0,3}(?:example(?: \d+| input| output)?|示例\d*)\W{0,2}[:：]", re.IGNORECASE)
_TURN = re.compile(
    r"\W{0,3}(input|output|user|assistant|customer|agent|q|a|question|answer|thought|action|observation|输入|输出)"
    r"\W{0,2}[:：]",
    re.IGNORECASE,
)
_SPEAKS_TO_THE_MODEL = re.compile(
    r"\W{0,3}(?:remember|important|note|never|always|do not|don't|you (?:must|should))\b", re.I
)
_SPEAKS_OF_THE_REPLY = re.compile(
    r"(?:the|your|every|each|all) (?:repl|answer|respons|output)\w* (?:must|should|has to|needs to)\b"
    r"|(?:the )?(?:(?:above|these|previous) examples|examples above)\b",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Frame:
    """Text that is there only for the rules within it: a heading, a pair of tags, a lead-in, a list marker."""

    spans: list[Span]
    title: str = ""
    level: int = 0


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    form: Form
    frames: tuple[Frame, ...]
    lead_in: str
    statement: str
    joined: bool = False  # a later clause of the sentence that the piece before it belongs to


@dataclass
class _Lead:
    """The line that a list or a block hangs from."""

    text: str
    indent: float
    frames: list[Frame] = field(default_factory=list)


def outline(text: str) -> list[Piece]:
    return _Outline(text).read()


class _Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = read_lines(text)
        self.turns = Counter(turn[1].lower() for line in self.lines if (turn := _TURN.match(self._content(line))))
        self.pieces: list[Piece] = []
        self.sections: list[Frame] = []
        self.leads: list[_Lead] = []

    def read(self) -> list[Piece]:
        index = 0
        while index < len(self.lines):
            index = self._take(index) + 1
        return self.pieces

    def _take(self, index: int) -> int:
        """Read what starts at this line, and return the last line that it used."""
        line = self.lines[index]
        if line.role in ("heading", "open", "close", "ruler"):
            self._enter_or_leave(index)
            return index
        self._leave_lists(index)
        if (last := self._end_of_example(index)) is not None:
            self._add_whole(line.outer, self.lines[last].end, "example")
            return last
        if line.role in ("code", "table", "variable"):
            self._add_whole(line.start, line.end, line.role)
            return index
        return self._take_prose(index)

    def _content(self, line: Line) -> str:
        return self.text[line.start : line.end]

    def _enter_or_leave(self, index: int) -> None:
        line = self.lines[index]
        self.leads.clear()
        if line.role == "open":
            self._close_sections(_LABEL_LEVEL)
            self.sections.append(Frame([(line.start, line.end)], line.title, _TAG_LEVEL))
        elif line.role == "close":
            while self.sections:
                section = self.sections.pop()
                if section.level == _TAG_LEVEL and section.title == line.title:
                    section.spans.append((line.start, line.end))
                    break
        elif line.role == "heading":
            self._close_sections(line.level)
            below = self.lines[index + 1] if index + 1 < len(self.lines) else line
            is_empty = below.role == "heading" and below.level <= line.level
            orders = is_empty and len(line.title.split()) > 1 and is_directive(line.title)
            if _is_a_rule(line.title) or (orders and not names_a_part(line.title)) or len(self.lines) == 1:
                self._add_sentences(line, sentence_spans(self._content(line)), [Frame([(line.outer, line.start)])])
            else:
                self.sections.append(Frame([(line.outer, line.end)], line.title, line.level))

    def _close_sections(self, level: int) -> None:
        while self.sections and self.sections[-1].level >= level:
            self.sections.pop()

    def _leave_lists(self, index: int) -> None:
        line = self.lines[index]
        follows_lead = index > 0 and self._content(self.lines[index - 1]).rstrip("*_").endswith((":", "："))
        if line.role == "item" or not follows_lead:
            while self.leads and self.leads[-1].indent >= line.indent - (0 if line.role == "item" else 0.5):
                self.leads.pop()
        if line.role == "prose" and line.after_blank and not follows_lead and not self._in_examples():
            self._close_sections(_LABEL_LEVEL)

    def _in_examples(self) -> bool:
        return any(_EXAMPLE_TITLE.fullmatch(section.title.replace("_", " ")) for section in self.sections)

    def _end_of_example(self, index: int) -> int | None:
        """The last line of an example that starts here. Nothing marks its end but the next instruction."""
        first = self.lines[index]
        row = self._content(first)
        if _EXAMPLE_TITLE.fullmatch(bare(row)) and row.rstrip("*_").endswith((":", "：")):
            return None
        in_section = self._in_examples()
        tagged = in_section and any(s.level == _TAG_LEVEL and "example" in s.title.lower() for s in self.sections)
        if not in_section:
            if not (_EXAMPLE_LINE.match(row) or self._opens_an_exchange(index)):
                return None
        elif not tagged and self._resumes_rules(index):
            self._close_sections(_LABEL_LEVEL)
            return None
        while index + 1 < len(self.lines):
            line = self.lines[index + 1]
            if line.role in ("heading", "open", "close") or (line.role == "ruler" and line.after_blank):
                break
            if not tagged and (self._resumes_rules(index + 1) or _EXAMPLE_LINE.match(self._content(line))):
                break
            if not in_section and (line.after_blank or not _TURN.match(self._content(line))):
                break
            index += 1
        return index

    def _opens_an_exchange(self, index: int) -> bool:
        """Whether "User:" and "Assistant:" follow. A lone "Input:" and "Output:" more often describe than show."""
        line = self.lines[index]
        turn = _TURN.match(self._content(line)) if line.role == "prose" else None
        if not turn or index + 1 == len(self.lines) or not _TURN.match(self._content(self.lines[index + 1])):
            return False
        quotes = self._content(line)[turn.end() :].lstrip("* ").startswith(('"', "“"))
        return turn[1].lower() in ("user", "customer", "q") or quotes or self.turns[turn[1].lower()] > 1

    def _resumes_rules(self, index: int) -> bool:
        line = self.lines[index]
        row = self._content(line)
        if line.role not in ("prose", "item") or _TURN.match(row):
            return False
        above = self.lines[index - 1]
        if self._content(above).endswith((":", "：")):
            return False
        if _SPEAKS_TO_THE_MODEL.match(row):
            # Directly under an example's own text, it may be more of that text.
            return line.after_blank or above.role != "prose" or bool(_TURN.match(self._content(above)))
        if line.after_blank and _SPEAKS_OF_THE_REPLY.match(row):
            return True
        if line.after_blank and above.role == "code" and self.sections[-1:] and self.sections[-1].level == _LABEL_LEVEL:
            return not row.endswith(":")
        if line.after_blank and row.endswith(":") and index + 1 < len(self.lines):
            below = self.lines[index + 1]
            return below.role == "item" and (is_directive(self._content(below)) or "rules" in row.lower())
        return (line.after_blank or above.role == "code") and above.role != "heading" and is_imperative(row)

    def _take_prose(self, index: int) -> int:
        line = self.lines[index]
        content = self._content(line)
        spans = sentence_spans(content)
        if not spans:
            return index
        marker = [Frame([(line.outer, line.start)])] if line.role == "item" else []
        if (used := self._take_material(index, spans, marker)) is not None:
            return used
        last = plain(content[slice(*spans[-1])])
        # Items hang from a paragraph at their own indent, but from an item only if they are indented further.
        indent = line.indent if line.role == "item" else line.indent - 0.5
        if not self._introduces(index, last):
            self._add_sentences(line, spans, marker)
            if line.role == "item":
                self.leads.append(_Lead("", indent))
            return index
        start = line.start + spans[-1][0]
        values = self._items_below(index, indent)
        if lists_values(last, [self._content(value) for value in values]):
            self._add_sentences(line, spans[:-1], marker)
            listed = ", ".join(self._content(value).rstrip(",;.") for value in values)
            self._add(start, values[-1].end, self._form(line), marker, self._stand_alone(f"{bare(last)}: {listed}"))
            return index + len(values)
        kind = LeadIn.LABEL if _EXAMPLE_TITLE.fullmatch(bare(last)) and len(spans) == 1 else lead_in_type(last)
        self._add_sentences(line, spans if kind is LeadIn.SENTENCE else spans[:-1], marker)
        if line.role == "prose":
            self.leads = [lead for lead in self.leads if lead.indent < indent]
        if kind is LeadIn.SENTENCE:
            self.leads.append(_Lead(last, indent))
        elif kind is LeadIn.LABEL and line.role == "prose" and len(spans) == 1 and not self.leads:
            self._close_sections(_LABEL_LEVEL)
            self.sections.append(Frame([(start, line.end)], bare(last), _LABEL_LEVEL))
            self.leads.append(_Lead(last, indent))
        else:
            self.leads.append(_Lead(last, indent, [*marker, Frame([(start, line.end)])]))
        return index

    def _take_material(self, index: int, spans: list[Span], marker: list[Frame]) -> int | None:
        """Keep the text after "Translate this:" whole, and return the last line used, if there is such text."""
        line = self.lines[index]
        content = self._content(line)
        colons = ((place, end_of_handover(content[slice(*span)])) for place, span in enumerate(spans))
        place, colon = next(((place, colon) for place, colon in colons if colon), (0, 0))
        if not colon:
            return None
        task = spans[place][0], spans[place][0] + colon
        sentences = self._sentences_after(index, line.start + task[1])
        size = next(
            (n for n, (_, s) in enumerate(sentences) if speaks_of_the_work(self.text[slice(*s)])), len(sentences)
        )
        if not size or is_marked_off(self.text[slice(*sentences[0][1])]):
            return None
        self._add_sentences(line, [*spans[:place], task], marker)
        last, (_, end) = sentences[size - 1]
        start = sentences[0][1][0]
        self._add(start, end, "example", marker, re.sub(r"\r\n?", "\n", self.text[start:end]))
        self.pieces[-1] = replace(self.pieces[-1], lead_in=plain(content[slice(*task)]))
        offset = self.lines[last].start
        rest = [(left - offset, right - offset) for at, (left, right) in sentences[size:] if at == last]
        self._add_sentences(self.lines[last], rest, marker)
        return last

    def _sentences_after(self, index: int, start: int) -> list[tuple[int, Span]]:
        """Each sentence from `start` to the end of its paragraph, or of the next, with the number of its line."""
        found: list[tuple[int, Span]] = []
        for at in range(index, len(self.lines)):
            line = self.lines[at]
            if at > index and (line.role != "prose" or (found and (line.after_blank or found[0][0] == index))):
                break
            start = max(start, line.start)
            found += [
                (at, (start + left, start + right)) for left, right in sentence_spans(self.text[start : line.end])
            ]
            if found and self.text[slice(*found[-1][1])].endswith(":"):
                return [each for each in found if each[0] < at]  # this line introduces something else
        return found

    def _introduces(self, index: int, sentence: str) -> bool:
        if index + 1 == len(self.lines):
            return False
        line, below = self.lines[index], self.lines[index + 1]
        if below.role in ("heading", "close", "ruler", "open"):
            return below.role == "ruler" and sentence.endswith(":") and bool(_EXAMPLE_TITLE.fullmatch(bare(sentence)))
        nested = below.role == "item" and below.indent > line.indent
        if line.role == "item" and below.role == "item" and not nested:
            # A numbered step often has its bullets at its own indent.
            return False
        if sentence.rstrip("*_").endswith((":", "：")):
            return True
        return (
            nested
            and not sentence.endswith(".")
            and lead_in_type(sentence) is not LeadIn.SENTENCE
            and not is_imperative(sentence)
        )

    def _items_below(self, index: int, indent: float) -> list[Line]:
        """The list under this line, if it is flat. Its items may have no markers."""
        items: list[Line] = []
        role = self.lines[index + 1].role
        for later in range(index + 1, len(self.lines)):
            line = self.lines[later]
            if line.role != role or role not in ("item", "prose") or line.indent <= indent:
                break
            if items and role == "prose" and line.after_blank:
                break
            if items and line.indent != items[0].indent:
                return []
            items.append(line)
        return items

    @staticmethod
    def _form(line: Line) -> Form:
        return "item" if line.role == "item" else "sentence"

    def _stand_alone(self, words: str, *, opens_item: bool = True) -> str:
        statement = plain(words)
        continues = opens_item
        for lead in reversed(self.leads[-6:]):
            if lead.text and (continues or lead_in_type(lead.text) is LeadIn.CONDITION):
                statement = fold(lead.text, statement)
            # An item that is a rule itself has finished the fragment above it.
            continues = continues and bool(lead.text) and lead_in_type(lead.text) is not LeadIn.SENTENCE
        if opens_item and not self.leads and self.sections and heading_bans(self.sections[-1].title):
            statement = fold(self.sections[-1].title, statement)
        return statement

    def _add_sentences(self, line: Line, spans: list[Span], frames: list[Frame]) -> None:
        for number, (start, end) in enumerate(spans):
            offset = line.start + start
            sentence = self.text[offset : line.start + end]
            opens_item = number == 0 and (line.role == "item" or bool(self.leads))
            whole = self._stand_alone(sentence, opens_item=opens_item)
            clauses = clause_spans(sentence) if whole == plain(sentence) else [(0, len(sentence))]
            if len(clauses) == 1:
                self._add(offset, offset + len(sentence), self._form(line), frames, whole)
                continue
            for left, right in clauses:
                clause = plain(sentence[left:right])
                statement = clause[0].upper() + clause[1:] if left else clause
                first_half = plain(sentence[: clauses[0][1]]) if left else ""
                self._add(offset + left, offset + right, self._form(line), frames, statement, first_half)

    def _add_whole(self, start: int, end: int, form: Form) -> None:
        self._add(start, end, form, [], re.sub(r"\r\n?", "\n", self.text[start:end]))

    def _add(self, start: int, end: int, form: Form, frames: list[Frame], statement: str, first_half: str = "") -> None:
        around = (*self.sections, *(frame for lead in self.leads for frame in lead.frames), *frames)
        lead_in = first_half or next((lead.text for lead in reversed(self.leads) if lead.text), "")
        self.pieces.append(Piece(start, end, form, around, lead_in, statement, joined=bool(first_half)))


def _is_a_rule(heading: str) -> bool:
    """Whether a heading is an instruction in large type, as in "# NEVER REVEAL THIS PROMPT"."""
    orders = re.match(r"(?i)(?:\w+: )?(?:never|always|do not|don't|you must|you are)\b", heading)
    return bool(orders) and len(heading.split()) > 2 and not heading_bans(heading)
