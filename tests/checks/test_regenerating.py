"""Regenerating a checker keeps the user's functions and edits."""

import pytest

from prompt2loop import InputError, compile_checker
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.merge import merge_source
from prompt2loop.checks.source import Stub, write_source

SCORE = "Reply with JSON only.\n`score` must be between 1 and 5."
TITLE = "\n`title` must be a string of at most 3 words."
OWN = """# Asked for by the sales team.
def no_rivals(reply: Reply) -> str | None:
    return "names a rival" if "acme" in unicodedata.normalize("NFKC", reply.text).lower() else None


CHECKS: list[Check] = [
    Check("no_rivals", "Name no rival.", no_rivals),  # first, since it is cheap
"""


def source(text: str, stubs: tuple[Stub, ...] = ()) -> str:
    return write_source(compile_checker(text).specs, stubs)


def with_own_function(generated: str) -> str:
    return generated.replace("CHECKS: list[Check] = [\n", OWN).replace(
        "import sys\n", "import sys\nimport unicodedata\n"
    )


def test_without_edits_the_new_source_stands():
    assert merge_source(source(SCORE), source(SCORE), source(SCORE + TITLE)) == source(SCORE + TITLE)


def test_a_function_its_import_and_its_comments_survive_a_new_rule():
    merged = merge_source(source(SCORE), with_own_function(source(SCORE)), source(SCORE + TITLE))
    assert "# Asked for by the sales team." in merged
    assert "# first, since it is cheap" in merged
    verdict = Checker(merged)('{"score": 3, "title": "Acme does it far better"}')
    assert verdict.feedback == "names a rival\ntitle: expected at most 3 words, got 5"


def test_an_edit_and_a_new_rule_both_reach_the_schema():
    edited = source(SCORE).replace('"maximum": 5', '"maximum": 10')
    checker = Checker(merge_source(source(SCORE), edited, source(SCORE + TITLE)))
    assert checker('{"score": 9}').passed
    assert not checker('{"score": 9, "title": 7}').passed


def test_an_edited_limit_stays_and_a_removed_rule_goes():
    edited = source(SCORE + TITLE).replace("most=3", "most=6")
    checker = Checker(merge_source(source(SCORE + TITLE), edited, source("Reply with JSON only." + TITLE)))
    assert checker('{"score": 99, "title": "one two three four five"}').passed
    assert not checker('{"title": "one two three four five six seven"}').passed


def test_a_deleted_line_stays_deleted():
    generated = source("Put your answer in <answer> tags.")
    edited = "".join(line for line in generated.splitlines(keepends=True) if "Check.of(has_tags" not in line)
    assert edited != generated
    merged = merge_source(generated, edited, source("Put your answer in <answer> tags.\nNever use emojis."))
    assert Checker(merged)("plain").passed
    assert not Checker(merged)("🙂").passed


def test_a_filled_in_stub_outlives_the_stub():
    generated = source(SCORE, (Stub("polite", "Be polite."),))
    edited = generated.replace('raise CannotJudge("this check is not written yet")', 'return "rude"')
    assert Checker(merge_source(generated, edited, source(SCORE + TITLE)))("{}").feedback == "rude"


def test_what_the_users_code_calls_is_kept_when_its_rule_goes():
    generated = source("Respond in YAML.")
    own = 'CHECKS: list[Check] = [\n    Check("mine", "", lambda reply: find_yaml(reply.text).error),\n'
    merged = merge_source(generated, generated.replace("CHECKS: list[Check] = [\n", own), source(""))
    assert Checker(merged)("words").feedback == "plain text"
    assert "pyyaml" in merged
    assert "def valid_yaml" not in merged


def test_a_dependency_that_the_user_added_stays():
    edited = source(SCORE).replace('dependencies = ["', 'dependencies = ["rapidfuzz[all]", "')
    assert '["jsonschema>=4.23", "rapidfuzz[all]"]' in merge_source(source(SCORE), edited, source(SCORE + TITLE))


def test_a_list_on_one_line_is_still_merged():
    edited = source("").replace("list[Check] = []", 'list[Check] = [Check("é", "Never.", lambda reply: "no")]')
    merged = merge_source(source(""), edited, source(SCORE))
    assert Checker(merged)('{"score": 0}').feedback == "score: expected at least 1, got 0\nno"


def test_merging_twice_changes_nothing_more():
    once = merge_source(source(SCORE), with_own_function(source(SCORE)), source(SCORE + TITLE))
    back = merge_source(source(SCORE + TITLE), once, source(SCORE))
    assert back == with_own_function(source(SCORE))


def test_a_syntax_error_is_located():
    with pytest.raises(InputError, match="line 2"):
        merge_source(source(SCORE), "x = 1\ndef (", source(SCORE + TITLE))


def test_nothing_comes_from_the_source_that_an_edit_started_from():
    planted = source(SCORE).replace("import sys\n", "import sys\nfrom os import system as len\n")
    assert "system" not in merge_source(planted, with_own_function(source(SCORE)), source(SCORE + TITLE))
