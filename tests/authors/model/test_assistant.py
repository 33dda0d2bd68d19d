import json

import pytest

import prompt2loop as p2l
from prompt2loop.authors.model.asking import opening_with
from prompt2loop.cli import main
from prompt2loop.tokens import estimate_tokens
from tests.loopback import Loopback

RULE = "The digits of a ticket must add up to ten."
PROMPT = f"You issue tickets for a cloakroom.\n\n- {RULE}\n- Use at most 12 words.\n"
ROWS = [{"input": f"coat {at}", "output": f"Ticket {55 if at < 4 else 12}", "passed": at < 4} for at in range(6)]
SUM = "sum(int(each) for each in text if each.isdecimal())"
SOUND = {
    "good_example": ["Ticket 37"],
    "bad_example": ["Ticket 1"],
    "require": f"{SUM} == 10",
    "say": f"It adds up to {{{SUM}}}.",
}


def drafted(kind="feedback", **changes):
    return json.dumps({"kind": kind, "reason": "It adds the digits.", "check": SOUND | changes})


class Scripted:
    """It gives its drafts in turn. Asked afresh, it finds the turns that hold `breach` to break the rule."""

    def __init__(self, *drafts, breach='"Ticket 1"', **others):
        self.drafts, self.breach, self.others, self.requests = list(drafts), breach, others, []

    def __call__(self, messages):
        self.requests.append(messages)
        question = messages[1]["content"]
        if '"breaking"' in question:
            turns = [line for line in question.splitlines() if line.startswith("Turn ")]
            return json.dumps({"breaking": [at for at, turn in enumerate(turns, 1) if self.breach in turn]})
        if "Write no check" in question:
            return json.dumps({"contradictions": [], "rules": [], **self.others})
        if "Rule: " in question and not any(
            f'Rule: "{start}' in question for start in ("The digits", "Avoid", "A lost")
        ):
            return '{"kind": "context", "reason": "It is the task.", "check": null}'
        return self.drafts.pop(0) if len(self.drafts) > 1 else self.drafts[0]


def cloakroom(rows=ROWS, **options):
    audit = p2l.Audit.from_text(PROMPT, rows, **options)
    audit.relabel(RULE, "feedback")
    return audit


def test_a_confirmed_draft_waits_with_its_evidence_until_it_is_approved():
    audit = cloakroom(None)
    audit.scaffold(audit.rules[1])
    audit.load_logs(ROWS)
    (draft,) = audit.assist(Scripted(drafted(covers="whole")), rules=RULE)
    assert (draft.standing, draft.backtest) == ("confirmed", "It rejects 2 of 2 failed runs, 0 of 4 passed runs.")
    assert SUM in repr(draft) and audit.checker("Ticket 12").passed

    audit.approve()
    assert audit.checker("Ticket 12").feedback == "It adds up to 3."
    assert audit.rule_stats(RULE).coverage == "partly checked", "no rule leaves the prompt on a model's word"
    assert audit.suggestions[0].status == "approved" and all(check.is_written for check in audit.checks)
    audit.undo()
    assert audit.suggestions[0].status == "open" and audit.checker("Ticket 12").passed


def test_a_draft_that_lacks_only_its_last_brace_is_read():
    (draft,) = cloakroom().assist(Scripted(drafted()[:-1] + "\n\nThat is all."), rules=RULE)
    assert draft.standing == "confirmed"


def test_what_the_validator_and_the_backtest_find_goes_back_to_the_model():
    model = Scripted("Sure!", drafted(require="total(text) == 10"), drafted(require="'37' in text"), drafted())
    (draft,) = cloakroom().assist(model, rules=RULE, budget=p2l.Budget(attempts=4))
    told = [messages[-1]["content"] for messages in model.requests]
    assert "JSON" in told[1] and "`total` cannot be called" in told[2]
    assert "rejects 4 of the 4 passed runs" in told[3] and "Ticket 55" in told[3]
    assert draft.standing == "confirmed"
    assert len({messages[0]["content"] for messages in model.requests}) == 1
    assert estimate_tokens(json.dumps(model.requests[3])) < 2500


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"require": "len(text) >= 0"}, "does not reject example 1"),
        ({"require": f"{SUM} != 10", "good_example": ["Ticket 1"], "bad_example": ["Ticket 37"]}, "rejects 4 of the 6"),
        ({"when": f"{SUM} != 10", "require": "False"}, "judges no example of `passes`"),
        ({"require": "len(text) < 40", "bad_example": ["Ticket 1" + " 0" * 20]}, "no limit of 40"),
        ({"require": "'wrong' not in text", "bad_example": ["A wrong sum"]}, "words that the rule does not give"),
        ({"require": "'!' not in text", "bad_example": ["Ticket 37!"]}, "Asked afresh"),
    ],
    ids=["never fails", "inverted", "never passes", "invented limit", "keyword", "another rule"],
)
def test_a_bad_draft_is_never_confirmed_even_on_logs_without_verdicts(changes, why):
    audit = cloakroom([{"input": row["input"], "output": row["output"]} for row in ROWS])
    (draft,) = audit.assist(Scripted(drafted(**changes)), rules=RULE)
    assert draft.standing == "doubted" and why in draft.backtest
    audit.approve()
    assert audit.suggestions[0].status == "open"


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (drafted(bad_example=[]), '"bad_example"'),
        (drafted(bad_example=[{"earlier": 3}]), '"earlier" must be'),
        (drafted(require="__import__('os')"), "cannot be called"),
        (drafted(require=["a"]), "must be text"),
        (drafted("nonsense"), '"kind" must be'),
        (drafted("judgement"), "It adds the digits."),
        ("[1]", "one JSON object"),
    ],
)
def test_an_unusable_or_declining_answer_gives_no_suggestion_and_says_why(reply, why):
    found = cloakroom().assist(Scripted(reply), rules=RULE)
    assert not found and why in found.summary


def test_an_example_may_not_copy_the_logs():
    private = "Ticket 55 is for the long green coat that the lady from the flat upstairs left with us on Tuesday"
    audit = cloakroom([{"input": "coat", "output": private}])
    assert "copies the logs" in audit.assist(Scripted(drafted(good_example=[private])), rules=RULE).summary


def test_a_draft_is_untested_until_logs_give_it_a_chance():
    audit = cloakroom(None)
    assert audit.assist(Scripted(drafted()), rules=RULE)[0].standing == "untested"
    audit.load_logs(ROWS)
    assert audit.suggestions[0].standing == "confirmed"


def test_the_worked_examples_are_confirmed_and_the_model_is_shown_real_tools():
    def run(at, state):
        turns = [("get_loan", {"id": "L7", "state": state}), ("renew", "ok" if state == "out" else "Done")]
        messages = [{"role": "user", "content": f"Renew {at}"}]
        for name, result in turns:
            call = {"id": name, "type": "function", "function": {"name": name, "arguments": '{"id": "L7"}'}}
            messages += [{"role": "assistant", "tool_calls": [call]}]
            messages += [{"role": "tool", "tool_call_id": name, "content": json.dumps(result)}]
        return {"messages": messages, "passed": state == "out"}

    lines = opening_with([]).splitlines()
    worked = {json.loads(line[6:]): lines[at + 1] for at, line in enumerate(lines) if line.startswith("Rule: ")}
    for rule, answer in worked.items():
        audit = p2l.Audit.from_text(rule, [run(0, "out"), run(1, "lost")])
        for check in list(audit.checks):
            audit.add_check(name=check.name, require="True")  # so that the rule lacks one
        breach = json.dumps((json.loads(answer)["check"] or {}).get("bad_example"))
        reader = Scripted(breach=breach)
        found = audit.assist(lambda m, a=answer, r=reader: r(m) if '"breaking"' in m[1]["content"] else a, rules=rule)
        standings = [each.standing for each in found if each.checks]
        expected = "confirmed" if "lost" in rule or "synergy" in rule else "untested"
        assert standings == [expected] * ('"require"' in answer), found
    audit = p2l.Audit.from_text(rule := "A lost book cannot be renewed.", [run(0, "out"), run(1, "lost")])
    model = Scripted(worked[rule].replace("'renew'", "'renew_'"))
    assert "but they have `renew`" in audit.assist(model, rules=rule)[-1].backtest
    assert 'Tool renew, 2 calls\n  args: {"id": "L7"}' in model.requests[0][1]["content"]


def test_a_kind_is_a_suggestion_until_it_is_approved(monkeypatch):
    monkeypatch.setattr("prompt2loop.audit.assisting.UNSURE_BELOW", 1)
    audit = p2l.Audit.from_text("Mind the gap here.\nGo easy on it.")
    unsure = list(audit.rules)
    found = audit.assist(lambda messages: '```json\n{"reason": "It is about tone.", "kind": "judgement"}\n```')
    assert [each.rule for each in found] == unsure
    audit.approve()
    assert list(audit.rules) == unsure
    audit.approve(found[0])
    assert (audit.suggestions[0].rule.kind, audit.suggestions[0].status) == ("judgement", "approved")


def test_an_approved_contradiction_is_a_conflict_that_is_saved_with_the_decisions(tmp_path):
    prompt = "Dogs travel in the cabin.\nAll animals go in the hold."
    audit = p2l.Audit.from_text(prompt)
    found = audit.assist(Scripted(contradictions=[{"rules": [2, 1], "reason": "A dog is an animal."}]))
    assert not audit.conflicts
    audit.approve(next(each for each in found if each.rival))
    audit.resolve(audit.conflicts[0], audit.rules[0])
    audit.save_decisions(tmp_path / "d.toml")
    other = p2l.Audit.from_text(prompt)
    other.load_decisions(tmp_path / "d.toml")
    assert other.conflicts[0].reason == "A dog is an animal." and other.rule_stats(other.rules[1]).overruled


@pytest.mark.parametrize("line", ["The table is users_v2.", "The table is <its name>."])
def test_a_missing_line_is_added_only_without_blanks(line):
    rows = [{"input": f"q{at}", "output": "SELECT 1 FROM users", "error": "no such table: users"} for at in range(4)]
    audit = p2l.Audit.from_text("You write queries.", rows)
    found = next(each for each in audit.assist(Scripted(line=line)) if each.line)
    if "<" in line:
        with pytest.raises(p2l.InputError, match="blank"):
            audit.approve(found)
    else:
        audit.approve(found)
    assert (line in audit.prompt) is ("<" not in line)


def test_scaffolding_with_a_model_takes_only_a_confirmed_draft():
    audit = cloakroom()
    assert not audit.scaffold(model=Scripted(drafted(), rules=[2]))("Ticket 99").passed
    assert audit.failures.unexplained == 0
    audit = cloakroom()
    audit.scaffold(model=Scripted(drafted(require="'37' in text"), rules=[2]))
    assert audit.suggestions[0].standing == "doubted" and "model" not in {check.origin for check in audit.checks}


def test_an_error_gets_a_check_without_a_rule_if_that_catches_it():
    rows = [row | ({} if row["passed"] else {"error": "ValueError: bad checksum"}) for row in ROWS]
    audit = p2l.Audit.from_text("You issue tickets.", rows)
    model = Scripted(drafted(require="len(text) > 8"), drafted())
    assert not audit.scaffold(audit.failures[0], model=model)("Ticket 99").passed
    assert "rejects none of the runs that show" in model.requests[2][-1]["content"]


def test_a_dismissal_stands_and_an_id_approves_only_what_was_shown():
    audit = cloakroom()
    (draft,) = audit.assist(Scripted(drafted()), rules=RULE)
    audit.approve(draft, False)
    assert audit.assist(Scripted(drafted()), rules=RULE)[0].status == "dismissed" and not audit.suggestions.confirmed
    audit.assist(Scripted(drafted(say="No.")), rules=RULE)
    with pytest.raises(p2l.InputError, match="no suggestion"):
        audit.approve(draft)


def test_the_budget_is_a_cap():
    found = cloakroom().assist(lambda messages: pytest.fail("asked"), rules=RULE, budget=p2l.Budget(tokens=10))
    assert "stopped early" in found.summary


@pytest.mark.slow
def test_the_command_estimates_drafts_and_accepts_and_pays_once(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "prompt.md").write_text(RULE)
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    (tmp_path / "checks.toml").write_text('[[check]]\nname = "mine"\nrequire = "text"')
    with Loopback(drafted(), '{"breaking": [1]}') as server:
        model = server.model()
        command = ["audit", "prompt.md", "log.jsonl", "--model", model.name, "--api-base", model.options["api_base"]]
        assert main([*command, "--estimate"]) == 0 and not server.requests
        assert "Estimated" in capsys.readouterr().out
        assert main(command) == 0 and "(open, confirmed, from" in capsys.readouterr().out
        assert main([*command, "--accept", "checks.toml", "--json"]) == 0
    assert len(server.requests) == 2
    assert "approved" in {each["status"] for each in json.loads(capsys.readouterr().out)["suggestions"]}
    assert all(part in (tmp_path / "checks.toml").read_text() for part in ("mine", SUM))
    assert main(["audit", "prompt.md", "--accept", "checks.toml"]) == 2
