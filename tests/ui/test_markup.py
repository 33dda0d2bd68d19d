from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompt2loop.ui.style import code, diff_html, fold, html, join, marked, note, table, tag, tile
from prompt2loop.wording import clip, dollars, share

MARKUP = """<img src=x onerror="alert('x')"> & </pre></td> {0} {name}"""


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text, self.marks = [], "", []
        self._in_mark = False
        self.feed(str(markup))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._in_mark = tag == "mark"

    def handle_endtag(self, tag):
        self._in_mark = False

    def handle_data(self, data):
        self.text += data
        if self._in_mark:
            self.marks.append(data)


@pytest.mark.parametrize(
    "piece",
    [
        lambda text: html("<p>{}</p>", text),
        lambda text: join([text, text], ", "),
        lambda text: tile(text, text, text),
        lambda text: fold(text, text),
        lambda text: table([text], [[text]]),
        lambda text: marked(text, [(0, len(text))]),
        code,
        diff_html,
        note,
        tag,
    ],
)
def test_markup_in_a_value_stays_text(piece):
    parsed = Parsed(piece(MARKUP))
    assert "img" not in parsed.tags
    assert MARKUP in parsed.text


def test_pieces_nest_without_being_escaped_twice():
    assert Parsed(note(fold("a & b", code("x < y")))).text == "a & b\nx < y"


@settings(derandomize=True, max_examples=60)
@given(st.text("ab<&> ", max_size=20), st.lists(st.tuples(st.integers(-3, 25), st.integers(-3, 25)), max_size=4))
def test_marking_keeps_the_text_whatever_the_spans(text, spans):
    assert Parsed(marked(text, spans)).text == text


def test_a_long_text_is_cut_around_its_offending_part():
    text = "a" * 50_000 + "WRONG" + "b" * 50_000
    parsed = Parsed(marked(text, [(50_000, 50_005)], limit=400))
    assert parsed.marks == ["WRONG"]
    assert "[49,900 more characters]" in parsed.text
    assert len(parsed.text) < 500


def test_rounding_never_says_none_or_all_wrongly():
    assert [share(part, 1000) for part in (0, 1, 500, 999, 1000)] == ["0%", "<1%", "50%", ">99%", "100%"]
    assert [dollars(amount) for amount in (0, 0.00001, 0.0042, 1250)] == [
        "$0.00",
        "under $0.0001",
        "$0.0042",
        "$1,250.00",
    ]


def test_a_clipped_text_is_one_line_and_shows_that_it_was_cut():
    assert clip("one\n  two", 20) == "one two"
    assert clip("one two three", 8) == "one two…"
    assert clip("one" + " " * 100 + "two", 8) == "one…"
