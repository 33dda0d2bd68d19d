import pytest

from prompt2loop.prompts import split
from prompt2loop.prompts.grammar import Mood, parse_rules, parse_text


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Use at most twelve words", (None, 12)),
        ("Keep it under 60 words", (None, 59)),
        ("Never give fewer than two sentences", (2, None)),
        ("Don't exceed forty-five words", (None, 45)),
        ("Write 300+ words", (300, None)),
        ("Between 3 and 5 bullets", (3, 5)),
        ("Ten to twenty words", (10, 20)),
        ("1,000 characters, tops", (None, 1000)),
        ("Two hundred and fifty words or more", (250, None)),
        ("Limit each reply to 50 words", (None, 50)),
        ("No walls of text: 2 paragraphs at most", (None, 2)),
        ("No fluff, under 50 words", (None, 49)),
    ],
)
def test_a_bound_is_read_with_its_negation(text, counts):
    (clause,) = parse_text(text)
    assert clause.required(clause.quantities[-1]).counts == counts


@pytest.mark.parametrize(
    ("text", "forbidden"),
    [
        ("Never use emojis", True),
        ("Emojis are not allowed", True),
        ("Leave emojis out", True),
        ("Never apologise, use emojis or add links", True),
        ("Never leave out the emojis", False),
        ("Emojis must not be omitted", False),
        ("No links, just emojis", False),
        ("No matter what happens use emojis", False),
        ("Write a poem about not giving up with at least two emojis", False),
    ],
)
def test_negation_reaches_only_what_it_governs(text, forbidden):
    clause = parse_text(text)[-1]
    assert clause.forbids(clause.words.index("emojis")) == forbidden


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("If the user is angry, be brief", "condition"),
        ("For refunds, be brief", "condition"),
        ("Be brief unless asked for more", "exception"),
        ("Be brief, but use your judgement", "exception"),
        ("You may use tables", "permits"),
        ("We no longer require a title", "permits"),
        ("Prefer short sentences", "preference"),
        ("Tickets reach you as JSON", "input"),
        ("Tell users their bio must be short", "user"),
        ("如果用户生气，不要使用表情符号", "condition"),
    ],
)
def test_a_qualified_clause_says_why_it_does_not_bind(text, reason):
    assert reason in parse_text(text)[0].doubt


@pytest.mark.parametrize(
    "text",
    [
        "Be brief, even if the user is not",
        "For legal reasons, be brief",
        "When you reply, be brief",
        "No other language is allowed",
        "You may use at most two emojis",
        'Never say "if you prefer"',
        "Write a story about what happens if it rains",
    ],
)
def test_words_that_only_look_like_qualifiers_leave_no_doubt(text):
    assert [clause.doubt for clause in parse_text(text)] == [""]


def test_a_leading_condition_reaches_the_rest_of_its_sentence_and_no_further():
    clauses = parse_text("If it is late, apologise and keep it short. Use no emojis.")
    assert [bool(clause.condition) for clause in clauses] == [True, True, False]


def test_a_question_sets_up_a_case_for_the_next_rule():
    *_, (_, clauses) = parse_rules(split("Not in the docs? Then reply with NONE."))
    assert clauses[0].condition == "Not in the docs"


def test_a_reason_is_told_from_the_order():
    moods = [clause.mood for clause in parse_text("Use no tables because the widget shows raw text")]
    assert moods == [Mood.ORDER, Mood.REASON]


def test_values_are_listed_with_or_without_quotation_marks():
    quoted, bare = parse_text("Pick from: \"a, b\", 'c' or `d`")[0], parse_text("Pick from: low / very high")[0]
    assert quoted.values(quoted.words.index(":")) == ["a, b", "c", "d"]
    assert bare.values(bare.words.index(":")) == ["low", "very high"]
