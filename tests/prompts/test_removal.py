import pytest

from prompt2loop.prompts import remove_rules, split
from prompt2loop.records import InputError


def without(text, *words):
    return remove_rules(text, [rule for rule in split(text) if any(word in rule.text for word in words)])


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("1. Be kind.\n2. No emoji.\n3. Be fair.\n", ["emoji"], "1. Be kind.\n3. Be fair.\n"),
        ("Be kind.  No emoji.  Be fair.", ["emoji"], "Be kind.  Be fair."),
        ("- No emoji. Be kind.\n", ["emoji"], "- Be kind.\n"),
        ("- Be kind. No emoji.\r\n- Be fair.\r\n", ["emoji"], "- Be kind.\r\n- Be fair.\r\n"),
        ("Be kind.\n\nNo emoji.\n\nBe fair.\n", ["emoji"], "Be kind.\n\nBe fair.\n"),
        ("Be kind.\n\nNo emoji.\n", ["emoji"], "Be kind.\n"),
        ("Be brief, and never use emoji.", ["emoji"], "Be brief."),
        ("Be brief, and never use emoji.", ["brief"], "never use emoji."),
        ("Be brief, use bullets, and never swear.", ["bullets"], "Be brief, and never swear."),
        ("你是客服。不要使用表情。请用中文。", ["表情"], "你是客服。请用中文。"),
    ],
)
def test_only_the_rule_and_its_own_space_go(text, words, expected):
    assert without(text, *words) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# A\n\nBe kind.\n\n## B\n\n- No emoji.\n\n## C\n\nBe fair.\n", "# A\n\nBe kind.\n\n## C\n\nBe fair.\n"),
        ("Be kind.\n\n# A\n## B\nNo emoji.\n", "Be kind.\n"),
        ("Be kind.\n<rules>\n  <rule>No emoji.</rule>\n</rules>\nBe fair.\n", "Be kind.\nBe fair.\n"),
        ("Be kind.\n\nNever:\n- use emoji\n\nBe fair.\n", "Be kind.\n\nBe fair.\n"),
        ("Be kind.\n\nStyle\n=====\nNo emoji.\n", "Be kind.\n"),
        ("Be kind. Follow these rules:\n- No emoji.\n", "Be kind.\n"),
    ],
)
def test_what_is_left_empty_goes_too(text, expected):
    assert without(text, "emoji") == expected


def test_a_lead_in_stays_while_an_item_needs_it():
    assert without("Never:\n- use emoji\n- swear\n", "emoji") == "Never:\n- swear\n"


def test_a_heading_that_never_had_rules_stays():
    assert without("Be kind. No emoji.\n\n# INPUT\n", "emoji") == "Be kind.\n\n# INPUT\n"


def test_removing_nothing_changes_nothing():
    text = "\ufeff# A \r\n\r\n\r\n\tBe kind.  \r\n"
    assert remove_rules(text, []) == text


def test_a_rule_of_another_prompt_is_refused():
    with pytest.raises(InputError, match="Split the prompt again"):
        remove_rules("Be fair.", split("Be kind."))
