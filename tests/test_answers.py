import pytest

from prompt2loop.answers import wrong_fields


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ('```json\n{"total": "$1,094.00", "name": "ACME inc"}\n```', '{"total": 1094, "name": "Acme Inc."}'),
        ('{"tags": ["b", "a"], "extra": 1}', '{"tags": ["a", "b"], "note": null}'),
        ("It arrives on Friday.", "friday"),
        ("We refunded $39.25 today.", "39.25"),
        ("select  id from bikes;", "SELECT id FROM bikes"),
        ("Trick or treat.", "trick or treat"),
        ("答案是北京。", "北京"),
    ],
)
def test_right_answers(output, expected):
    assert wrong_fields(output, expected) == []


@pytest.mark.parametrize(
    ("output", "expected", "fields"),
    [
        ('{"a": {"b": 1}, "c": [{"d": 2}]}', '{"a": {"b": 2}, "c": [{"d": 3}]}', ["a.b", "c[].d"]),
        ('{"code": "42", "paid": 1}', '{"code": "0042", "paid": true}', ["code", "paid"]),
        ('{"total": -5}', '{"total": 5, "due": "soon"}', ["total", "due"]),
        ("I cannot tell.", '{"total": 5}', [""]),
        ("not spam", "spam", [""]),
        ("It costs 139.25.", "39.25", [""]),
        ("C++", "C", [""]),
        ("billing, bug or other", "bug", [""]),
        ("Either 12 or 13.", "12", [""]),
    ],
)
def test_wrong_answers_name_their_fields(output, expected, fields):
    assert [each.field for each in wrong_fields(output, expected)] == fields


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("The shop shuts at six.", "We close at six in the evening on weekdays."),
        ("SELECT count(id) FROM bikes", "SELECT count(*) FROM bikes"),
        ('{"summary": "Late."}', '{"summary": "The customer says that the parcel came late."}'),
    ],
)
def test_other_words_cannot_be_judged(output, expected):
    assert wrong_fields(output, expected) is None
