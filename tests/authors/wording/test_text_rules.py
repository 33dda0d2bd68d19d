import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompt2loop import compile_checker
from prompt2loop.authors.wording.text.reader import read_text_rules
from prompt2loop.prompts import split
from prompt2loop.prompts.grammar import parse_rules
from prompt2loop.records import CheckSpec

FRENCH = "Votre colis est en route et il arrivera vendredi dans la matinée."
ENGLISH = "Your parcel is on its way and it will arrive on Friday."


def specs(prompt):
    return [found for found in read_text_rules(parse_rules(split(prompt))) if isinstance(found, CheckSpec)]


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ("Three words, max.", "It ships today.", "It ships later today."),
        ("Each bullet gets two words at most.", "- Sales rose\n- Costs fell", "- Sales rose\n- Costs fell fast"),
        ("Hard wrap: no line longer than 10 chars.", "It ships\ntoday now", "It ships today"),
        (
            "Keep the subject line under 4 words.",
            "Subject: Your order\n\nIt is on its way.",
            "Subject: It is on its way",
        ),
        ("Keep the Risks section under 3 words.", "# Plan\nWe ship it soon\n# Risks\nNone", "# Risks\nIt may be late"),
        ("Give two poems, separated by ***.", "One\n***\nTwo", "One\n\nTwo"),
        ('Say "member" instead of "user".', "Hello there.", "Hello, user."),
        ("Don't mention Initech.", "We ship.", "Unlike Initech, we ship."),
        ("Banned words: delve, tapestry.", "We dig in.", "We delve in."),
        ("Never omit the {{footer}} placeholder.", "Hi {{footer}}", "Hi {footer}"),
        ('Use the word "tea" at least twice.', "Tea, more tea.", "Tea and steam."),
        ("The letter z should appear at most once.", "Zoo", "Jazz"),
        ('Start with "Dear [name],".', "Dear Ana, hello.", "Hi Ana, hello."),
        ("Finish with this phrase: Any questions?", "Done. Any questions?", "Any questions? Done."),
        ('Start the second paragraph with "So".', "One.\n\nSo two.", "So one.\n\nTwo."),
        ("Answer yes or no.", "Yes.", "Yes, it is."),
        ("Output a single integer from 1 to 5.", "4", "7"),
        ("Use the headings Cause and Fix, in that order.", "## Cause\na\n## Fix\nb", "## Fix\nb\n## Cause\na"),
        ('Write 2 sections. Mark each with "Part X".', "Part 1 a Part 2 b", "Part 1 a"),
        ("Include a title in double angular brackets.", "<<Rain>>\nIt falls.", "# Rain\nIt falls."),
        ("Add a postscript starting with P.S.", "Hi.\nP.S. Bye.", "Hi."),
        ("Wrap your entire reply in double quotes.", '"Hi."', 'He said "hi".'),
        ("Highlight at least 2 phrases with markdown.", "*a* and **b**", "*a* and b"),
        ("Write in lowercase only.", "gate 4", "Gate 4"),
        ("Reply in French.", FRENCH, ENGLISH),
        ("Cite sources like [1].", "It is so [2].", "It is so."),
        ("Write dates as YYYY-MM-DD.", "Due 2031-03-04.", "Due March 4, 2031."),
    ],
)
def test_a_rule_passes_its_good_reply_and_fails_its_bad_one(rule, good, bad):
    checker = compile_checker(rule)
    assert checker(good).feedback == ""
    assert not checker(bad).passed


@pytest.mark.parametrize(
    ("rule", "given_text", "good", "bad"),
    [
        ("Every number must come from the input.", "Total: 1200.50, two items", "2 items, $1,200.5", "3 items"),
        ("Quotes must be verbatim.", "We ship in May, I think.", 'She said "we ship in May".', 'She said "in June".'),
        ("Reply in the user's language.", "Où est mon colis, et quand est-ce que je le reçois ?", FRENCH, ENGLISH),
        ("First repeat the user's question verbatim.", "Why is it late?", "Why is it late? Snow.", "Snow."),
    ],
)
def test_a_reply_is_compared_with_its_input(rule, given_text, good, bad):
    checker = compile_checker(rule)
    assert checker(good, input=given_text).feedback == ""
    assert not checker(bad, input=given_text).passed


@pytest.mark.parametrize(
    ("prompt", "reason"),
    [
        ("If the customer swears, use no emojis.", "condition"),
        ("Write about 100 words.", "target"),
        ("Passwords must be at least 12 characters.", '"passwords"'),
        ("No emojis in commit messages for the mobile team.", "only"),
        ("Start with a one-sentence summary.", "piece"),
        ("Replies to complaints must be under 50 words.", "complaints"),
        ("Keep replies under 50 words.\nYou may go longer for legal questions.", "exception"),
        ('End with "Bye".\nIf you cannot tell, reply with only UNKNOWN.', "UNKNOWN"),
    ],
)
def test_a_rule_that_could_reject_a_good_reply_is_declined_with_the_reason(prompt, reason):
    checker = compile_checker(prompt)
    assert len(checker) == 0
    assert reason in checker.declined[0].reason


@pytest.mark.parametrize(
    "rule",
    [
        "Never click links.",
        "Half our users write in all caps.",
        "A haiku has three lines.",
        "Never commit without `-s`.",
    ],
)
def test_a_sentence_that_only_names_a_checkable_thing_gets_no_check(rule):
    assert specs(rule) == []


@pytest.mark.parametrize(
    ("rule", "whole"),
    [
        ("No emojis, this is a bank.", True),
        ("Replies must stay below 60 words, since people read them on a phone.", True),
        ("No jargon or emojis.", False),
        ("Explain the refund policy in under 60 words.", False),
        ('Avoid filler such as "basically".', False),
    ],
)
def test_a_check_says_whether_it_covers_the_whole_rule(rule, whole):
    assert [spec.whole for spec in specs(rule)] == [whole]


def test_a_rule_under_a_heading_about_other_writing_is_not_taken_for_the_reply():
    background = "".join(f"- Depot {name} closes early.\n" for name in "ABCDEFGHIJKLMN")
    assert specs(f"# Depots\n{background}# Commit messages\n- No exclamation marks.\n") == []
    assert len(specs(f"# Depots\n{background}# Style\n- No exclamation marks.\n")) == 1


PIECES = (
    'never|use|the word|""|"x"|\'|`y`|at most|3|0|-2|one|words|per|line|each|paragraph 0|section|called|A|:|,|or|and|('
    "|)|start with|end with|emojis|it|in|French|only|reply|one of|***|separated by|so|if|.|?|\n|不要|letter"
    "|times|…|{{a}}"
)


@pytest.mark.slow
@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14), st.sampled_from(["", "x", "- a\n\n# A\nb."]))
def test_any_wording_compiles_to_checks_that_run(pieces, reply):
    checker = compile_checker(" ".join(pieces) + " x")
    assert all(outcome.status != "crashed" for outcome in checker.outcomes(reply, "x"))


@pytest.mark.timeout(120)
@pytest.mark.parametrize("piece", ["no ", "the ", "a, ", '"', "1 or ", "A ", "also ", "(", "not use ", "你"])
def test_a_long_repetitive_rule_does_not_hang_the_reader(piece):
    assert [spec.name for spec in specs(f"Never use emojis.\n\nUse {piece * (1100 // len(piece))}z.")] == ["no_emoji"]
