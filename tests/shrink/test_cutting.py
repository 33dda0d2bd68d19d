"""The steps beyond rules: fewer examples, a condensed prompt, and sections that no task needs."""

import json

import pytest

import prompt2loop as p2l
from prompt2loop.charts.steps import size_chart
from prompt2loop.cli import main
from prompt2loop.prompts import split
from prompt2loop.shrink import study_from_json, study_to_json
from prompt2loop.shrink.examples import find_examples, without_examples
from prompt2loop.ui.study import prompt_diff

PAIRS = [("my card was charged twice today", "billing"), ("where is my parcel now", "shipping"), ("it crashes", "bug")]
PAIRS += [("please add a dark mode", "idea"), ("I forgot my password again", "login")]
FEW_SHOT = "You sort tickets.\n\n## Examples\n\n" + "\n\n".join(f"Input: {a}\nOutput: {b}" for a, b in PAIRS) + "\n"
PADDING = (
    "As a matter of fact, and as we have explained at length in the past on more occasions than we care to recall, "
)
FACTS = [
    "refunds above $1,250.50 go to Marta Ruiz.",
    'the status of a lost parcel is "gone missing".',
    "orders live in the table orders_v2.",
    "gift cards expire after three years.",
    "the customer is called {customer}.",
    "the help pages are at https://example.com/help.",
    "wholesale buyers collect pallets themselves.",
]
WORDY = "You sort tickets.\n\n" + "\n".join(PADDING + fact for fact in FACTS) + "\n"
TERSE = "You sort tickets. As explained at length on past occasions:\n" + "\n".join(FACTS) + "\n"
SECTIONS = """\
You sort tickets.

## Billing
The billing team in Leeds takes every ticket about invoices, refunds, vouchers or failed card payments.
Its queue is called billing, and it is staffed on weekdays from nine until five.

## History
The shop was founded in 1987 by two sisters, who sold bicycles from a barn near the coast.
It moved to its present warehouse after the great flood, and has grown in every year since then.
"""


def audit_of(prompt, count=54, expected="billing"):
    rows = [{"input": f"ticket {number}", "output": "billing", "expected": expected} for number in range(count)]
    audit = p2l.Audit.from_text(prompt, rows)
    audit.add_check(name="short", require="len(text) < 50")
    return audit


@pytest.mark.parametrize(
    "layout",
    [
        "<example>\nTicket: {0}\nTeam: {1}, as it happens\n</example>\n",
        "Input: {0}\nOutput: {1}\n\n",
        "Q: {0}\nA: {1}\n",
        "**Ticket:** {0}\n\n**Team:** {1}\n\n",
        '- "{0}" -> {1}\n',
        '1. "{0}" -> {1}\n',
        "### Example\nUser: {0}\nAssistant: sorry?\nUser: as I said\nAssistant: {1}\n\n",
    ],
)
def test_examples_are_found_and_removed_one_by_one(layout):
    head, tail = "You sort tickets.\n\n## Examples\n\n", "\n## Tone\nBe brief.\n"
    prompt = head + "".join(layout.format(*pair) for pair in PAIRS) + tail
    examples = find_examples(prompt)
    assert len(examples) == len(PAIRS)
    one_left = without_examples(prompt, examples[1:])
    assert [asked in one_left for asked, _ in PAIRS] == [team in one_left for _, team in PAIRS]
    assert sum(asked in one_left for asked, _ in PAIRS) == 1
    assert without_examples(prompt, examples).split() == ["You", "sort", "tickets.", "##", "Tone", "Be", "brief."]


def test_a_pinned_example_and_one_that_holds_the_input_stay():
    assert find_examples(FEW_SHOT, {split(FEW_SHOT)[-1].id}) == []
    assert len(find_examples(FEW_SHOT + "\nInput: {ticket}\nOutput:")) == len(PAIRS)


@pytest.mark.slow
@pytest.mark.parametrize(("needed", "expected"), [(0, "billing"), (2, "billing"), (5, "billing"), (1, None)])
def test_the_fewest_examples_that_do_as_well_are_kept(needed, expected):
    def model(messages):
        return "billing" if messages[0]["content"].count("Input:") >= needed else "no idea"

    study = audit_of(FEW_SHOT, expected=expected).shrink(model)
    assert study.prompt.count("Input:") == needed
    assert study.step("examples").stopped == (needed == 5)
    assert study.step("examples").prompt_tokens in size_chart(study.ladder()).data[0].x


@pytest.mark.slow
def test_one_example_is_found_even_where_a_few_more_mislead():
    def model(messages):
        return "billing" if messages[0]["content"].count("Input:") in (1, len(PAIRS)) else "no idea"

    assert audit_of(FEW_SHOT, expected="billing").shrink(model).prompt.count("Input:") == 1


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("three", "3", []),
        ("1,250.50", "1250.50", []),
        ("1,250.50", "1,250", [("number", "1250.50"), ("new number", "1250")]),
        ("Marta Ruiz", "Marta", [("name", "Ruiz")]),
        ("gone missing", "missing", [("quoted string", "gone missing")]),
        ("orders_v2", "orders_v21", [("name", "orders_v2")]),
        ("three years", "years", [("number", "3")]),
        ("{customer}", "customer", [("code", "{customer}")]),
        ("/help", "", [("name", "https://example.com/help")]),
    ],
)
def test_each_loss_is_listed(old, new, lost):
    assert [loss[:2] for loss in p2l.Audit.from_text(WORDY).losses(TERSE.replace(old, new))] == lost


def test_a_condition_in_a_heading_or_a_lead_in_counts():
    audit = p2l.Audit.from_text("## Sales to Norway\n\nFor orders over $50:\n- shipping is free\n- wrapping is free\n")
    assert [loss.text for loss in audit.losses("Shipping and wrapping are free.")] == ["Norway", "50"]


def test_a_plain_fact_a_pinned_rule_and_a_templates_branch_must_stay():
    audit = p2l.Audit.from_text("Wholesale buyers collect pallets.\n{% if vip %}\nGreet them warmly.\n{% endif %}\n")
    audit.pin(next(rule for rule in audit.rules if "Greet" in rule.text))
    lost = [loss[:2] for loss in audit.losses("Wholesale. Greet warmly.")]
    assert [kind for kind, _ in lost] == ["fact", "rule", "code", "code"]
    assert audit.losses(audit.prompt) == []


@pytest.mark.slow
def test_a_condensed_prompt_is_sent_back_until_it_is_whole():
    told = []

    def model(messages):
        if "You condense" not in messages[0]["content"]:
            return "billing"
        told.append(messages[-1]["content"])
        return f"```\n{TERSE}```" if len(messages) > 2 else TERSE.replace(" Ruiz", "")

    study = audit_of(WORDY).shrink(model, sections=0)
    assert told[1].endswith("name: Ruiz")
    assert (study.after.name, study.prompt) == ("condensed", TERSE)
    assert "<ins>" in prompt_diff(study)


@pytest.mark.slow
def test_one_that_stays_broken_is_never_tried():
    study = audit_of(WORDY, 6).shrink(lambda messages: "billing", sections=0)
    assert "condensed" not in [step.name for step in study.steps]
    assert "no condensed prompt" in study.notes[0]


@pytest.mark.slow
def test_an_agents_own_condensed_prompt_is_checked_and_studied(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    broken = TERSE.replace(" Ruiz", "")
    for name, text in {"prompt.md": WORDY, "whole.md": TERSE, "broken.md": broken}.items():
        (tmp_path / name).write_text(text)
    assert main(["condense", "prompt.md"]) == 0
    assert WORDY in capsys.readouterr().out
    assert [main(["condense", "prompt.md", "--condensed", name]) for name in ("whole.md", "broken.md")] == [0, 1]
    assert "Line 3: lost the name: Ruiz" in capsys.readouterr().out
    with pytest.raises(p2l.InputError, match="Ruiz"):
        audit_of(WORDY).shrink(lambda messages: pytest.fail("it was paid for"), condensed=broken)
    assert audit_of(WORDY).shrink(lambda messages: "billing", condensed=TERSE, sections=0).prompt == TERSE


@pytest.mark.slow
@pytest.mark.parametrize("expected", ["billing", None])
def test_a_section_that_no_task_needed_is_listed_and_stays(expected):
    study = audit_of(SECTIONS, expected=expected).shrink(lambda m: "billing" if "Leeds" in m[0]["content"] else "what")
    assert [(section.title, section.lines) for section in study.unneeded] == [("History", (8, 9))]
    assert "1987" in study.prompt
    assert "1987" not in study.step("sections").prompt
    assert "History" in study.notes[0]
    assert study_from_json(study_to_json(study)) == study


def test_the_breakdown_needs_no_model_and_no_logs(tmp_path, capsys):
    (tmp_path / "prompt.md").write_text(FEW_SHOT + "\n## Rules\n- Never use emoji.\n- Double-check your work.\n")
    assert main(["shrink", str(tmp_path / "prompt.md"), "--breakdown", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert sum(found["parts"].values()) == found["tokens"]
    assert next(iter(found["parts"])) == "Examples"
    sizes = [found["tokens"], *(tokens for _, tokens in found["reach"])]
    assert sizes == sorted(set(sizes), reverse=True)
    assert len(sizes) == 4
