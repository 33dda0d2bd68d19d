"""Rules on JSON become one schema, and each breach is tied to the rule that asked for it."""

import datetime
import json
from typing import Literal

import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from prompt2loop import InputError, compile_checker
from prompt2loop.authors.wording import plan_checks
from prompt2loop.checks.checker import Checker
from prompt2loop.prompts import split
from prompt2loop.tokens import estimate_tokens

BOOKING = """Return a JSON object with the keys hotel, price, board and arrival.
- Respond with valid JSON only.
- `price` must be a number greater than 0.
- `board` must be one of room, breakfast or full.
- `arrival` must be in YYYY-MM-DD format.
- `hotel` must be copied exactly from the email.
- `price` must appear in the email.
- No extra keys.
"""
EMAIL = "Your stay at the Blue  Heron costs 1.240,50 EUR."
GOOD = {"hotel": "Blue Heron", "price": 1240.5, "board": "full", "arrival": "2028-02-29"}


@pytest.fixture(scope="module")
def booking():
    return compile_checker(BOOKING)


def feedback(rules: str, reply: object, input: str = "") -> str:
    return compile_checker(rules)(reply if isinstance(reply, str) else json.dumps(reply), input).feedback


def test_scattered_rules_make_one_schema(booking):
    assert booking.schema == {
        "type": "object",
        "properties": {
            "hotel": {},
            "price": {"type": "number", "exclusiveMinimum": 0},
            "board": {"enum": ["room", "breakfast", "full"]},
            "arrival": {"type": "string", "format": "date"},
        },
        "required": ["hotel", "price", "board", "arrival"],
        "additionalProperties": False,
    }
    assert booking(json.dumps(GOOD), EMAIL).passed


def test_four_errors_get_four_short_lines_each_with_its_rule_and_schema(booking):
    verdict = booking('{"price": "about 1240", "board": "half", "arrival": "next Monday"}', EMAIL)
    assert verdict.feedback.splitlines() == [
        "hotel: expected this key, got nothing",
        'price: expected a number, got "about 1240"',
        'board: expected one of room, breakfast, full, got "half"',
        'arrival: expected a real date as YYYY-MM-DD, got "next Monday"',
    ]
    assert estimate_tokens(verdict.feedback) < 80
    assert [each.rule.split()[0] for each in verdict.violations] == ["Return", "`price`", "`board`", "`arrival`"]
    assert all(each.schema for each in verdict.violations)


@pytest.mark.parametrize(
    ("reply", "got"),
    [
        ("", "an empty reply"),
        ("See [1].", "text with no JSON"),
        ('{"a": {"b": 1}, "c": 12', "JSON that is never closed"),
        ('{"a": 1,\n}', "a trailing comma"),
        ("{'a': 1}", "single quotes"),
        ('{"a": NaN}', "NaN, which is no JSON number"),
        ('{"a": "x\ny"}', "a raw line break or tab inside a string"),
        ('{"a": 1\n"b": 2}', 'a syntax error on line 2 at: "b": 2}'),
        ("[" * 100_000, "nesting too deep to read"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_json_fails_once_and_leaves_the_fields_unjudged(booking, reply, got):
    verdict = booking(reply, EMAIL)
    assert verdict.feedback == f"reply: expected valid JSON, got {got}"
    assert verdict.unjudged


def test_fields_are_judged_inside_a_fence(booking):
    reply = f"```json\n{json.dumps(GOOD | {'arrival': '2027-02-29'})}\n```"
    assert [each.where for each in booking(reply, EMAIL).violations] == ["reply", "arrival"]


def test_a_fence_passes_where_nothing_suggests_a_parser():
    assert not feedback("Give your ideas in JSON format.", '```json\n{"a": 1}\n```')


def test_a_tool_call_need_not_be_json(booking):
    call = {"id": "1", "type": "function", "function": {"name": "search", "arguments": "{}"}}
    assert {each.status for each in booking.outcomes({"content": None, "tool_calls": [call]})} == {"inapplicable"}


@pytest.mark.parametrize(
    ("value", "text", "status"),
    [
        (1240.5, "$1,240.50", "passed"),
        (1240.5, "1 240,50 €", "passed"),
        (1240.5, "CHF 1'240.50", "passed"),
        (1_200_000, "about 1.2 million", "passed"),
        (120_000, "₹1,20,000", "passed"),
        (3, "three nights", "passed"),
        (240, "1,240.50", "failed"),
        (1240, "1,240.50", "failed"),
        (250, "two hundred and fifty", "unjudged"),
        (250, "", "unjudged"),
        ("O'Neill", "at O’NEILL's", "passed"),
        ("RX-12", "order RX-123", "failed"),
        (None, "anything", "inapplicable"),
    ],
)
def test_a_value_comes_from_the_input_however_that_writes_it(value, text, status):
    (outcome,) = compile_checker("`value` must appear in the input.").outcomes(json.dumps({"value": value}), text)
    assert outcome.status == status


def test_null_for_missing_values_reaches_other_rules():
    rules = f"{BOOKING}- If a value is missing, use null.\n- `hotel` must never be null."
    assert not feedback(rules, GOOD | {"price": None, "board": None, "arrival": None}, EMAIL)
    assert feedback(rules, GOOD | {"hotel": None}, EMAIL) == "hotel: expected anything but null, got null"


def test_a_stand_in_that_one_rule_asks_for_is_not_rejected_by_another():
    rules = f'{BOOKING}- If a value is missing, write "N/A".'
    assert not feedback(rules, dict.fromkeys(GOOD, "N/A"), EMAIL)
    assert "another rule lets `arrival`" in compile_checker(rules).declined[0].reason


def test_the_looser_of_two_limits_is_not_blamed_for_the_stricter():
    checker = compile_checker("`size` must be at most 10.\n`size` must be at most 5.")
    assert [each.status for each in checker.outcomes('{"size": 7}')] == ["passed", "failed"]


def test_two_patterns_on_a_field_keep_to_their_own_rules():
    checker = compile_checker("`code` must match `^A-`.\n`code` must be upper case.")
    assert [each.status for each in checker.outcomes('{"code": "A-b"}')] == ["passed", "failed"]
    assert checker('{"code": "A-b"}').feedback == 'code: expected upper case, got "A-b"'


@pytest.mark.parametrize(
    "rules",
    [
        "`n` must be at least 10.\n`n` must be at most 5.",
        "`n` must be a string.\n`n` must be an integer.",
        '`n` must be "a" or "b".\n`n` must be "c" or "d".',
        "`n` must be in YYYY-MM-DD format.\nWrite `n` as DD/MM/YYYY.",
        "The JSON must contain a `n` field.\nNever include a `n` field.",
    ],
)
def test_rules_that_nothing_could_pass_are_declined(rules):
    checker = compile_checker(rules)
    assert [each.reason.startswith("it contradicts") for each in checker.declined] == [True, True]
    assert checker('{"n": []}').passed


def test_a_keyword_added_by_hand_is_enforced(booking):
    edited = Checker(booking.source.replace('"exclusiveMinimum": 0', '"exclusiveMinimum": 0, "maximum": 99'))
    assert edited(json.dumps(GOOD), EMAIL).feedback == "price: expected at most 99, got 1240.5"


def test_a_typescript_interface_gives_nested_fields():
    rules = """Reply with JSON that matches this interface:
```ts
interface Leg { mode: "bus" | "rail"; minutes?: number }
interface Trip { legs: Leg[]; note: string | null }
```"""
    assert not feedback(rules, {"legs": [{"mode": "bus"}], "note": None})
    assert feedback(rules, {"legs": [{"mode": "bus"}, {"mode": "air"}], "note": ""}).startswith("legs[1].mode:")


def test_a_description_in_a_template_is_no_type():
    rules = 'Reply with JSON like this:\n{"name": "the name", "years": "how old they are"}'
    assert not feedback(rules, {"name": "Ada", "years": 36})
    assert feedback(rules, {"name": "Ada"}) == "years: expected this key, got nothing"


def test_a_limit_that_the_prompts_own_example_breaks_is_declined():
    rules = """Reply with JSON in this format:
{"why": "A 10-12 word sentence."}

Example output:
{"why": "It is short and it is clear."}"""
    assert not feedback(rules, {"why": "Far too short."})


def test_the_names_of_fields_stay_in_the_prompt(booking):
    whole = {spec.name.rpartition("_")[0]: spec.whole for spec in booking.specs}
    assert (whole["required_keys"], whole["board_enum"]) == (False, True)


def test_a_rule_on_a_field_is_not_taken_for_the_whole_reply():
    assert not feedback(
        "The `title` field is at most 3 words.", {"title": "Short", "body": "many more words than three"}
    )


@pytest.mark.slow
def test_a_pattern_cannot_hang_a_check():
    checker = compile_checker("`code` must match the regex `^(a|aa)+$`.")
    assert checker(json.dumps({"code": "a" * 80 + "b"})).unjudged


def test_multiples_are_taken_in_decimal():
    checker = compile_checker("", schema={"items": {"multipleOf": 0.01}})
    assert checker("[19.99, 0.07, 4.35, 20, 1e30, true]").passed
    assert checker("[19.995]").feedback == "[0]: expected a multiple of 0.01, got 19.995"


@pytest.mark.parametrize("field", [{"type": "string"}, {"type": "string", "enum": ["a"]}, {"allOf": [{"const": "a"}]}])
def test_a_nullable_field_may_be_null(field):
    checker = compile_checker("", schema={"properties": {"x": {**field, "nullable": True}, "nullable": field}})
    assert checker('{"x": null}').passed and checker('{"x": "a"}').passed
    assert not checker('{"x": 1}').passed and not checker('{"nullable": null}').passed


def test_a_key_that_is_called_required_is_so_whatever_an_example_shows():
    rules = """Reply with JSON in this format:
{"id": "1", "owner": "me"}

Example output:
{"id": "2"}

## Fields
- owner (string, required): whose it is."""
    assert feedback(rules, {"id": "3"}) == "owner: expected this key, got nothing"


@pytest.mark.parametrize(
    "rule",
    [
        "`id` must be a unique integer.",
        "`id` must be a string (never a date).",
        "`id` must be a string that ends with a digit.",
        "`id` must be a number, 3 or 5 and 70.",
        "Return JSON in this format:\n\nid, then name",
    ],
)
def test_a_rule_with_a_part_that_no_check_tests_is_not_wholly_checked(rule):
    specs = compile_checker(rule).specs
    assert specs and not any(spec.whole for spec in specs)


def test_yaml_shares_the_schema_but_is_not_repaired_as_json():
    checker = compile_checker("Reply in YAML with the keys day and seats.\n`day` must be in YYYY-MM-DD format.")
    assert checker("day: 2027-01-31\nseats: 2").passed
    assert [(each.where, each.schema) for each in checker("day: 2027-01-31").violations] == [("seats", None)]


def test_yaml_aliases_and_xml_entities_cannot_exhaust_memory():
    aliases = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert "too deep" in feedback("Reply in YAML.", aliases)
    assert "entity" in feedback("Reply in XML.", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')


class Guest(pydantic.BaseModel):
    age: int = pydantic.Field(ge=0)


class Stay(pydantic.BaseModel):
    board: Literal["room", "full"]
    arrival: datetime.date | None
    guests: list[Guest]


def test_a_pydantic_model_is_a_schema_that_outranks_the_text():
    checker = compile_checker("`board` must be an integer.", schema=Stay)
    assert "contradicts the schema" in checker.declined[0].reason
    assert checker('{"board": "room", "arrival": "2027-02-30", "guests": [{"age": -1}]}').feedback.splitlines() == [
        'arrival: expected a real date as YYYY-MM-DD, got "2027-02-30"',
        "guests[0].age: expected at least 0, got -1",
    ]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"type": "text"}, r"not valid at \$.type"),
        ({"$ref": "other.json"}, "refers to other.json"),
        ({"properties": {"a": {"$ref": "#/$defs/gone"}}}, r"refers to #/\$defs/gone"),
        ("object", "not str"),
    ],
)
def test_an_unusable_schema_is_bad_input(schema, message):
    with pytest.raises(InputError, match=message):
        compile_checker("", schema=schema)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=20),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from([*GOOD, "\ud800"]), inner),
    max_leaves=8,
)


@pytest.mark.slow
@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES)
def test_any_reply_gets_a_verdict_that_agrees_with_the_schema(booking, value):
    verdict = booking(json.dumps(value), EMAIL)
    assert verdict.feedback.encode() or Draft202012Validator(booking.schema).is_valid(value)


@pytest.mark.parametrize(
    "bounds",
    ["from 2 to 8", "between 2 and 8", "in the range 2-8", "greater than or equal to 2 and less than or equal to 8"],
)
@pytest.mark.parametrize("form", ["`n` must be an integer {}.", "`n` should be {}.", "In the JSON, n is a number {}."])
def test_a_range_passes_exactly_the_numbers_in_it(form, bounds):
    checker = compile_checker(form.format(bounds))
    assert [n for n in range(11) if checker(json.dumps({"n": n})).passed] == list(range(2, 9))


@pytest.mark.slow
@pytest.mark.parametrize("sketch", ["{" + "/" * 200, '{"a":' * 20_000, '{"a": ' + '( " ' * 20_000], ids=len)
def test_a_broken_sketch_is_passed_over(sketch):
    assert compile_checker(f"Reply in JSON.\n```\n{sketch}\n```").schema is None


def test_text_may_stand_beside_json_that_is_asked_for_last():
    rules = 'First give your reasons, then on the last line output {"score": 3}.'
    assert not feedback(rules, 'It is fine.\n{"score": 4}')
    assert feedback(rules, "It is fine.") == "reply: expected valid JSON, got text with no JSON"


@pytest.mark.parametrize("key", ["isbn", "issue", "area", "only_child", "presenter", "required_by", "named_after"])
def test_a_key_that_starts_like_a_word_of_the_sentence_keeps_its_name(key):
    checker = compile_checker(f"Return JSON with the keys {key}, title and shelf.")
    assert checker.schema["required"] == [key, "title", "shelf"]


def test_the_checks_of_a_long_example_do_not_each_hold_all_of_it():
    def size(keys):
        plan = plan_checks(split("Reply like this: " + json.dumps({f"part_{n}x": n for n in range(keys)})))
        assert len(plan.checks) > keys
        return sum(len(spec.rule) + len(spec.statement) for spec in plan.checks)

    assert size(400) < 12 * size(40)


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ("`value` must be copied exactly from the email.", "Acme Ltd", "ACME LTD"),
        ("`value` must be copied exactly from the email.", "INV-2024-001", "INV-2024"),
        ("`value` must be copied exactly from the email.", "INV-2024-001", "2024-001"),
        ("`value` must be copied exactly from the email.", "INV-2024-001", "INV"),
        ("`value` must be copied exactly from the email.", "120.50", "120.5"),
        ("`value` must be copied exactly from the email.", "Acme", " "),
        ("`value` must appear in the email.", "ACME LTD", "Acme Inc"),
        ("`value` must appear in the email.", 2, 4000),
        ("`value` must appear in the email.", 24, 9996),
        ("`value` must appear in the email.", 120.5, 99999),
        ("`value` must be an ISO 4217 code.", "CNY", "RMB"),
        ("`value` must be an ISO 4217 code.", "USD", "USD\n"),
    ],
)
def test_a_rule_that_counts_as_wholly_checked_rejects_its_near_misses(rule, good, bad):
    checker, email = compile_checker(rule), "Acme Ltd, Thousand Oaks: $120.50, INV-2024-001, two dozen, net thirty."
    assert [checker(json.dumps({"value": value}), email).passed for value in (good, bad)] == [True, False]


@pytest.mark.parametrize(("value", "email"), [(1, "Here is an invoice."), (2400, "It is two thousand four hundred.")])
def test_a_number_that_the_input_may_spell_out_is_unjudged(value, email):
    verdict = compile_checker("`value` must appear in the email.")(json.dumps({"value": value}), email)
    assert verdict.passed
    assert verdict.unjudged


@pytest.mark.parametrize("reply", ['{"a": 1}\u00a0', '\u2003{"a": 1}', '{"a": 1}\x0c'])
def test_a_space_that_a_json_parser_refuses_is_no_valid_json(reply):
    assert not compile_checker("Respond with valid JSON only.")(reply).passed


def test_a_field_in_a_condition_keeps_its_own_type():
    checker = compile_checker(
        'Reply in JSON.\n- "rank" must be an integer.\n- "urgent" must be true or false.\n'
        '- If "rank" is 4 or higher, then "urgent" must be true.'
    )
    assert checker('{"rank": "high", "urgent": false}').feedback == 'rank: expected a whole number, got "high"'


@pytest.mark.parametrize("word", ["NONE", '"NONE"', "`NONE`"])
def test_a_way_out_is_allowed_however_it_is_quoted(word):
    checker = compile_checker(f"Return JSON with the keys city and date. If unsure, reply {word}.")
    assert checker("NONE").passed
    assert not checker('{"city": "Rome"}').passed
