import json
import random

import pytest

from prompt2loop.authors.evidence import learning
from prompt2loop.authors.evidence.sample import RunSample
from prompt2loop.backtest import probes_of
from prompt2loop.backtest.tallies import tally_batch
from prompt2loop.checks.checker import Checker
from prompt2loop.checks.source import write_source
from tests.audit.shop import audit_of, numbered, row
from tests.authors.evidence.pipelines import NOUNS, PEOPLE, PIPELINES, prose, synthetic


def learned(rows, prompt="Answer the customer."):
    audit = audit_of(rows, prompt)
    audit.scaffold()
    return audit, [check for check in audit.checks if check.origin == "data"]


def with_habit(wrong, **fields):
    chance = random.Random(1)
    good = [row(prose(chance, 2, 8)) for _ in range(60)]
    return numbered(good + [row(f"{prose(chance, 1, 6)} {wrong(chance)}", False, **fields) for _ in range(30)])


def conversation(number, steps, passed, order):
    messages = [{"role": "user", "content": f"Refund order A{number}."}]
    for step, (tool, args) in enumerate(steps):
        call = {"id": str(step), "type": "function", "function": {"name": tool, "arguments": json.dumps(args)}}
        messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": str(step), "content": json.dumps(order)})
    return {"messages": [*messages, {"role": "assistant", "content": "It is done."}], "passed": passed}


def agent_log(*faults):
    chance, rows = random.Random(0), []
    for number in range(90):
        fault = faults[number // 3 % len(faults)] if number % 3 == 0 else ""
        args = {"card": "C0y" if fault == "source" else f"C{number}x", "amount": chance.randint(5, 90)}
        args["amount"] += 900 * (fault == "range")
        first = ("get_time" if fault == "order" else "get_order", {"order": f"A{number}"})
        order = {"card": f"C{number}x", "closed": fault == "state"}
        order["total"] = args["amount"] + chance.randint(1, 4) * (-1 if fault == "total" else 1)
        rows.append(conversation(number, [first, ("refund", args)], not fault, order))
    return rows


@pytest.mark.slow
@pytest.mark.parametrize("name", PIPELINES)
def test_what_is_learned_holds_on_other_tasks(name):
    prompt, rows = synthetic(name, tasks=50)
    audit, checks = learned(rows, prompt)
    assert all(check.enabled and check.status == "confirmed" for check in checks)
    unseen = [
        (each["passed"], audit.checker(each["output"], each["input"]).passed) for each in synthetic(name, seed=1)[1]
    ]
    assert unseen.count((False, False)) >= 0.85 * sum(not passed for passed, _ in unseen)
    assert unseen.count((True, False)) <= 0.02 * len(unseen)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*PIPELINES, "agent"])
def test_every_candidate_is_a_valid_check_that_rejects_the_runs_it_was_scored_on(name):
    is_agent = name == "agent"
    prompt, rows = (
        ("", agent_log("order", "source", "range", "state", "total")) if is_agent else synthetic(name, tasks=12)
    )
    analysis = audit_of(rows, f'{prompt}\nNever say "kettle" or "ladder".')._work.analysis
    labels, compiled = analysis.labels, analysis.compiled
    sample = RunSample(analysis.evidence.ledger, labels.failed, labels.passed, compiled.rules, compiled.text)
    pairs = [(family, each) for family in learning.families_in(sample) for each in family.fit(sample.good)[:4]]
    expected = {(spec := learning.check_of(*pair, sample)).name: (spec, pair[1].rejects) for pair in pairs}
    specs = [spec for spec, _ in expected.values()]
    source = write_source(specs)
    tallies = tally_batch([(source, range(len(specs)))], sample.runs, 0)
    assert len(specs) > 3
    assert {spec.name: (spec, tally.broken) for spec, tally in zip(specs, tallies, strict=True)} == expected
    assert [(each.name, each.contradictions) for each in probes_of(Checker(source, specs)) if each.contradictions] == []


def test_a_logged_phrase_is_quoted_in_the_note_and_stays_out_of_the_name():
    rows = with_habit(lambda chance: "The maker must answer.", error="customer escalated")
    audit, (check,) = learned(rows)
    assert check.note == (
        "On tasks that it was not fitted to, it caught 30 of 30 failures and rejected 0 of 60 good runs. "
        "It holds text from the logs: “maker must answer”."
    )
    assert check.name.startswith("learned_no_phrase_")
    assert check.name == learned(rows[::-1][5:])[1][0].name
    assert audit.checker("The maker must answer.").feedback == "The reply must not say “maker must answer”."
    assert [(each.title, each.checks) for each in audit.failures] == [("customer escalated", (check.name,))]


@pytest.mark.parametrize("private", [PEOPLE[0], "ada.quill@example.com", "account 4471920", "ACME-77"])
def test_a_name_or_a_number_is_never_learned(private):
    audit, _ = learned(with_habit(lambda chance: f"The kettle of {private} broke."))
    assert not any(part in audit.checker.source.lower() for part in ("quill", "4471920", "acme"))


def test_a_phrase_of_few_tasks_is_not_learned():
    chance = random.Random(0)
    bad = [row(f"{prose(chance)} The zither broke.", False, input=f"Task {number % 4}") for number in range(40)]
    audit, _ = learned([*numbered([row(prose(chance, 3, 6)) for _ in range(60)]), *bad])
    assert "zither" not in audit.checker.source


def test_the_subject_of_hard_tasks_is_not_banned():
    rows = with_habit(lambda chance: "The zither broke.")
    audit, _ = learned(
        [each | {"input": each["input"] + " and the zither broke" * (not each["passed"])} for each in rows]
    )
    assert "zither" not in audit.checker.source


def test_a_mark_that_only_comes_with_length_is_not_the_reason():
    chance = random.Random(0)
    sizes = [chance.randint(5, 100) for _ in range(200)]
    replies = [" ".join(chance.choice(NOUNS) + "," * (chance.random() < 0.1) for _ in range(size)) for size in sizes]
    _, checks = learned(numbered([row(reply, size <= 80) for reply, size in zip(replies, sizes, strict=True)]))
    assert [check.description for check in checks] == ["at most 80 words"]


def test_a_closed_set_takes_in_the_answers_that_only_the_prompt_has_and_is_tied_to_its_rule():
    prompt, rows = synthetic("classification", tasks=30)
    audit, (check,) = learned(rows, f"{prompt}\nIf you cannot tell, answer Unsure.")
    assert ([rule.line for rule in check.rules], check.covers) == ([2], "part")
    assert [audit.checker(reply).passed for reply in ("other", "Unsure", "repair.", "misc")] == [True] * 3 + [False]


@pytest.mark.parametrize("bad", [{"size": 3}, {"size": "3", "kind": "road"}, {"size": 3, "kind": "flying"}])
def test_the_shape_of_good_json_is_learned(bad):
    good = [row(json.dumps({"size": n, "kind": ("road", "city")[n % 2]})) for n in range(24)]
    audit, _ = learned(numbered(good + [row(json.dumps(bad), False)] * 12), "Describe the bicycle.")
    assert not audit.checker(json.dumps(bad)).passed
    assert audit.checker('{"size": 99, "kind": "city"}').passed


@pytest.mark.parametrize(
    ("fault", "description"),
    [
        ("order", "refund comes after get_order"),
        ("source", "refund takes its `card` from the user or an earlier result"),
        ("range", "refund takes `amount` of at most 250"),
        ("state", "refund is not called when get_order shows `closed` as True"),
        ("total", "refund takes `amount` of at most the `total` that get_order shows"),
    ],
)
def test_what_holds_in_an_agents_good_runs_is_learned(fault, description):
    assert [check.description for check in learned(agent_log(fault))[1]] == [description]


@pytest.mark.slow
def test_noise_seldom_teaches_anything_and_leaves_a_stub_without_log_text():
    origins = []
    for seed in range(20):
        chance = random.Random(seed)
        audit, _ = learned(numbered([row(prose(chance), number % 2 == 0) for number in range(60)]))
        origins.append(audit.checks[0].origin)
        assert audit.failures[0].examples[0].text not in audit.checker.source
    assert origins.count("stub") >= 19
