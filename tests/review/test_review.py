import json
from itertools import chain, count

import pytest

import prompt2loop as p2l
from prompt2loop.records import Run, Usage
from tests.audit.shop import GOOD, LONG, PROMPT, ROWS, audit_of, numbered, row
from tests.loopback import Loopback, Step, tool_call

KEY = "sk-" + "test1234" * 4
_tasks = count()


def step(name, result, **arguments):
    call = tool_call(name, **arguments)
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": result},
    ]


def journey(*steps, output="Done.", passed=True):
    asked = f"Book repair {next(_tasks)}."
    messages = [{"role": "user", "content": asked}, *chain(*steps), {"role": "assistant", "content": output}]
    return Run(asked, output, passed, messages=tuple(messages), history=1)


def audit_with(*runs, prompt="You book repairs for a bicycle shop.", **options):
    audit = p2l.Audit.from_text(prompt, **options)
    for run in runs:
        audit.record(run)
    return audit


def opinion(**fields):
    return {
        "lens": "UI and UX",
        "observation": "The reply gives no opening hours.",
        "evidence": "ready for   collection",
        "confidence": 0.7,
        "follow_up": "Give the hours.",
        **fields,
    }


def saying(*findings):
    return lambda messages: json.dumps({"findings": findings})


FULL, BOOKED = step("book", "Error: the day is full", day=1), step("book", "booked", day=2)
STOCK = step("stock", "3 tyres", part="tyre")


@pytest.mark.parametrize(
    ("run", "lens", "words", "quote"),
    [
        (journey(STOCK, STOCK), "token efficiency", "`stock` is called again", 'stock({"part": "tyre"})'),
        (journey(FULL, FULL, BOOKED), "token efficiency", "sent again unchanged", 'book({"day": 1})'),
        (journey(FULL, BOOKED), "surprises", "a later call of it succeeds", "Error: the day is full"),
        (journey(FULL), "task quality", "the run ends", "Error: the day is full"),
        (journey(output=f"Use {KEY} to log in."), "security", "secret in a reply", "Use [secret] to log in."),
        (journey(step("mail", "sent", body=KEY)), "security", "secret in a tool call", 'mail({"body": "[secret]"})'),
        (journey(output="Hello [object Object]"), "UI and UX", "placeholder", "[object Object]"),
        (journey([{"role": "assistant", "content": LONG}], output=LONG), "UI and UX", "word for word", LONG),
        (Run("Hours?", "We are open un", finish_reason="length"), "task quality", "cut off", "We are open un"),
    ],
)
def test_code_sees_it_with_no_model(run, lens, words, quote):
    found = audit_with(run).review()[0]
    assert (found.lens, found.evidence, found.model) == (lens, quote, "") and words in found.observation
    example = found.examples[0]
    assert example.text[slice(*example.span)] == quote


@pytest.mark.parametrize(
    "run",
    [
        journey(STOCK, BOOKED),
        journey(step("status", "queued", job=1), step("status", "ready", job=1)),
        journey(STOCK, step("write_file", "ok", path="stock.csv", content="x"), STOCK),
        journey(STOCK, step("wait", "ok"), STOCK),
    ],
)
def test_no_findings_is_a_result(run):
    found = audit_with(run).review()
    assert not found and found.summary.endswith("No findings.")


def test_a_history_that_each_call_repeats_is_not_reviewed_again():
    run = journey(FULL, FULL, BOOKED)
    later = Run("Thanks", "Bye.", True, messages=(*run.messages, {"role": "assistant", "content": "Bye."}), history=8)
    assert not audit_with(later).review()


def test_outliers_are_among_the_runs_of_one_model():
    def runs(model, tokens, seconds, times):
        return [
            Run(f"Q{next(_tasks)}", GOOD, True, model=model, usage=Usage(tokens), seconds=seconds) for _ in range(times)
        ]

    usual = runs("small", 100, 1, 40) + runs("small", 120, 1.2, 2) + runs("large", 5000, 30, 8)
    found = audit_with(*runs("small", 900, 1, 1), *runs("small", 100, 20, 1), *usual).review()
    assert {each.lens: each.runs for each in found} == {"token efficiency": (1,), "latency": (2,)}
    assert "9.0 times the median of 100" in next(each for each in found if each.runs == (1,)).examples[0].message


def test_a_retry_that_recovers_is_found():
    audit = p2l.Audit.from_text(PROMPT)
    replies = iter([LONG, GOOD])
    p2l.run_loop(lambda messages: next(replies), PROMPT, "Ready?", audit.checker, record=audit)
    (found,) = audit.review()
    assert "a retry recovers" in found.observation and "2 retried" in audit.findings.summary


def test_every_failure_is_reviewed_with_a_seeded_sample_of_successes():
    audit = audit_with(*[journey(STOCK, STOCK, passed=number >= 30) for number in range(100)])
    first, again, other = (audit.review(seed=seed)[0].runs for seed in (1, 1, 2))
    assert first == again != other and len(first) == 50 and first[:30] == tuple(range(1, 31))
    assert "left out 40 more" in audit.review(limit=10).summary


def test_a_run_has_at_most_three_findings_and_its_verdict_stays():
    audit = audit_with(journey(STOCK, STOCK, FULL, FULL, BOOKED, output=f"[object Object] {KEY}"))
    found = audit.review(lambda messages: pytest.fail("there is no room for its findings"))
    assert len(found) == 3 and found[0].lens == "security" and audit.runs()[0].passed


def test_a_model_adds_only_findings_whose_quote_is_in_the_run(tmp_path):
    invented = opinion(observation="It is rude.", evidence="Go away and do not come back")
    from_the_prompt = opinion(observation="It is told too much.", evidence="Never use the word")
    audit = audit_of(numbered([row()]), db=tmp_path / "a.audit.db")
    with Loopback(json.dumps({"findings": [opinion(), invented, from_the_prompt]})) as server:
        (found,) = audit.review(server.model())
        assert (found.evidence, found.model) == ("ready for collection", "openai/scripted")
        assert "Dropped 2" in audit.findings.summary
        assert "is not in the run" in server.requests[1]["messages"][-1]["content"]
        audit.close()
        assert p2l.Audit(db=tmp_path / "a.audit.db").review(server.model()) == [found]
    assert len(server.requests) == 2


def test_the_model_has_one_budget_for_the_whole_review():
    with Loopback(Step('{"findings": []}', usage=(900, 100))) as server:
        found = audit_of().review(server.model(), budget=p2l.Budget(tokens=3000))
    assert len(server.requests) == 3 and "read 3 of them for 3,000 tokens" in found.summary
    assert "stopped early" in found.summary


@pytest.mark.parametrize("reply", ["I see nothing.", '{"findings": 3}', '{"findings": [3, {"lens": []}]}'])
def test_a_reply_that_cannot_be_used_keeps_what_code_found(reply):
    assert [each.model for each in audit_with(journey(STOCK, STOCK)).review(lambda messages: reply)] == [""]


def test_opinions_in_other_words_are_merged():
    wordings = iter(["The reply gives no opening hours.", "This reply never gives opening hours.", "It lacks a name."])
    found = audit_of(numbered([row()] * 3)).review(lambda m: saying(opinion(observation=next(wordings)))(m))
    assert [len(each.runs) for each in found] == [2, 1]


def test_accepting_makes_a_new_version_and_can_be_taken_back():
    audit = audit_with(journey(STOCK, STOCK), prompt=PROMPT)
    (found,) = audit.review()
    assert audit.prompt == PROMPT
    audit.decide(found, True)
    assert audit.prompt_history == [PROMPT, f"{PROMPT}\n{found.proposal.text}\n"]
    assert audit.review()[0].status == "accepted"
    audit.undo()
    assert (audit.prompt, audit.findings[0].status) == (PROMPT, "open")
    audit.decide(found.id, True, text="Ask for the stock only once.")
    assert audit.prompt.endswith("\nAsk for the stock only once.\n")
    audit.decide(found, False)
    assert (audit.prompt, audit.review()[0].status) == (PROMPT, "rejected")


@pytest.mark.parametrize("prompt", ["You book repairs.", "You book repairs.\n\n", "You book.\r\nRepairs only.\r\n"])
def test_taking_lines_back_in_any_order_restores_the_prompt(prompt):
    audit = audit_with(journey(STOCK, STOCK), journey(FULL, FULL), prompt=prompt)
    found = [each for each in audit.review() if each.proposal]
    for accept in (True, None):
        for each in found:
            audit.decide(each, accept)
    assert len(found) == 2 and audit.prompt == prompt


def test_a_rule_that_code_can_check_becomes_a_check_and_no_line():
    audit = audit_of(numbered([row()]))
    audit.decide(audit.review(saying(opinion(rule='Never use the word "soon".')))[0], True)
    assert audit.prompt == PROMPT and not audit.checker("Ready soon.").passed


def test_switching_off_a_check_that_catches_failures_is_flagged_and_needs_force():
    audit = audit_of([*ROWS, row(LONG)])
    (found,) = (each for each in audit.review() if each.proposal)
    assert "3 known failures" in found.warning
    with pytest.raises(p2l.InputError, match=r"3 known failures.*force=True"):
        audit.decide(found, True)
    assert not audit.checker(LONG).passed
    audit.decide(found, True, force=True)
    assert audit.checker(LONG).passed


def test_a_line_that_contradicts_a_checked_rule_is_flagged_too():
    audit = audit_of()
    audit.record(journey(STOCK, STOCK))
    found = next(each for each in audit.review() if "again" in each.observation)
    with pytest.raises(p2l.InputError, match="3 known failures"):
        audit.decide(found, True, text="Use at least 50 words.")
    assert audit.prompt == PROMPT


def test_a_study_compares_the_new_prompt_with_the_old():
    audit = audit_of(numbered([row()] * 12))
    with pytest.raises(p2l.InputError, match="No accepted finding"):
        audit.compare(lambda messages: GOOD)
    audit.decide(audit.review(saying(opinion()))[0], True, text="Leave the hours out.")
    study = audit.compare(lambda messages: GOOD if "hours out" in messages[0]["content"] else LONG)
    assert (study.old.prompt, study.old.successes, study.new.successes) == (PROMPT, 0, 12)
    assert study.comparison.verdict == "better" and "12 of 12" in repr(study)


def test_a_weaker_checker_cannot_win_a_study_by_passing_more():
    audit = audit_of([*ROWS, row(LONG)])
    audit.decide(next(each for each in audit.review() if each.proposal), True, force=True)
    study = audit.compare(lambda messages: GOOD if len(messages) > 2 else LONG)
    assert (study.new.passed, study.new.successes, study.comparison.verdict) == (11, 0, "worse")


def test_bad_input_names_the_fix():
    with pytest.raises(p2l.InputError, match="Load logs"):
        p2l.Audit.from_text(PROMPT).review()
    with pytest.raises(p2l.InputError, match="limit"):
        audit_of().review(limit=0)
    with pytest.raises(p2l.InputError, match=r"audit\.findings"):
        audit_of().decide("nothing", True)


@pytest.mark.parametrize(("parts", "repeats"), [(["tyre", "tyre"], 1), (["tyre", "bell"], 0)])
def test_a_repeated_call_is_found_where_each_step_is_a_run(parts, repeats):
    def stock(part: str) -> str:
        return "3 left"

    replies = iter([*({"tool_calls": [tool_call("stock", part=part)]} for part in parts), "We have it."])
    audit = audit_with()
    p2l.run_agent(lambda messages: next(replies), "", "Any left?", [stock], record=audit)
    assert sum("`stock` is called again" in finding.observation for finding in audit.review()) == repeats
