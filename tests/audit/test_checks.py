"""Checks in an audit: loading, saving, coverage, doubts, and what they show of an agent's logs."""

import json

import pytest

import prompt2loop as p2l
from prompt2loop.analysis import compiled
from prompt2loop.authors.wording import Plan
from prompt2loop.cli import main
from prompt2loop.logs import turns
from tests.audit.shop import LONG, PROMPT, audit_of, failure, rule, write_log
from tests.checks.turns_of import calling, used, user

POLICY = """You are the agent of a bicycle shop. Your tools include close_account.

- Never refund more than the customer paid.
- Never close an account that has an open order.
- Refunds for a **gift** go to the buyer's card, and take five days.
- Keep a friendly tone.
"""
REFUND = {
    "name": "refund_within_total",
    "rule": "Never refund more than the customer paid",
    "each": 'call in called("refund")',
    "let": {"order": 'results("get_order", order_id=call.args["order_id"])[-1]'},
    "require": 'call.args["amount"] <= order["total"]',
    "say": "Refund at most {order['total']}.",
    "covers": "whole",
}
FILE = """format = 1
[[check]]
name = "first"
require = "text"
[[check]]
name = "second"
"""


def run(number, amount, passed, result="ok", aside=""):
    lookup = used("get_order", {"total": 40}, order_id=number)
    lookup[0]["content"] = aside
    messages = [user(f"Refund order {number}."), *lookup, *used("refund", result, order_id=number, amount=amount)]
    return {"messages": [*messages, {"role": "assistant", "content": "Done."}], "passed": passed}


RUNS = [run(n, 40, True) for n in range(6)] + [run(n, 50, False, "Error: over the limit") for n in range(6, 9)]


def agent(runs=RUNS, **options):
    audit = audit_of(runs, POLICY, **options)
    audit.add_check(**REFUND)
    return audit


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("require = 'len(text) <'", r"check 'second', `require`: this is no Python expression"),
        ("require = len(text)", r"check 'second', `require`: .*line 7.*single quotes"),
        ("requires = 'text'", r"check 'second', `requires`: .*Did you mean `require`"),
        ("require = 'txet'", r"check 'second', `require`: `txet` .*did you mean `text`"),
        ("require = 'a'\nlet = { a = 'b', b = 'a' }", r"check 'second', `let.b`: `a` is defined in terms of itself"),
        ("require = 'text'\nlet = { unused = 'open(1)' }", r"check 'second', `let.unused`"),
        ("require = 'text'\neach = 'calls'", r"check 'second', `each`: write a name"),
        ("require = 'text'\nsay = 'Use {\"a\": 1}'", r"check 'second', `say`: .*write two"),
        ("require = 'text'\nlevel = 'error'", r'`level`: .*"fail" or "warn"'),
        ("require = 'text'\nfails = [{ reply = 'x' }]", r"`fails`: example 1 must be"),
        (
            "require = 'text'\nrule = 'Do not use the word cheap'",
            r"`rule`: the prompt does not say .*nearest is line 4",
        ),
        ("require = 'text'\n[[check]]\nname = 'first'\nrequire = 'text'", r"check 'first', `name`: an earlier check"),
        ("require = 'text'\nbuiltin = 'valid_json'", r"`builtin`: it cannot stand beside `require`"),
        ("builtin = 'valid_jsn'", r"`builtin`: .*valid_json"),
        ("builtin = 'valid_json'\nargs = { fence = 'no' }", r"`args`: `fence` is wrong.*'never'"),
        ("builtin = 'sql_runs'", r"`args`: sql_runs needs `tables`"),
        ("schema = { type = 'thing' }", r"`schema`: The schema is not valid"),
        ("say = 'No.'", r"`require`: it is missing"),
        ("require = 'text'\n[[checks]]", r"has `checks` outside any check"),
    ],
)
def test_a_bad_file_gets_one_error_and_changes_nothing(unchanged, tmp_path, ending, message):
    audit = unchanged
    before = audit.checks, audit.can_undo
    (tmp_path / "checks.toml").write_text(FILE + ending, encoding="utf-8")
    with pytest.raises(p2l.InputError, match=message):
        audit.load_checks(tmp_path / "checks.toml")
    assert (audit.checks, audit.can_undo) == before


def test_saved_checks_load_back_as_they_were(tmp_path):
    prompt = POLICY + "Reply in JSON. `size` is an integer or null.\nNever:\n- use emoji\n- Keep a friendly tone.\n"
    audit, again = audit_of(RUNS, prompt), audit_of(RUNS, prompt)
    audit.add_check(**REFUND, passes=['It\'s "fine".\n\\'], fails=[{"messages": RUNS[-1]["messages"]}])
    audit.add_check(name="second tone", rule="Keep a friendly tone.", line=10, schema={"enum": [None, "é"]})
    audit.save_checks(tmp_path / "checks.toml")
    again.load_checks(tmp_path / "checks.toml")
    assert [(each, each.spec) for each in again.checks] == [(each, each.spec) for each in audit.checks]
    assert [each.line for check in again.checks if check.name == "second tone" for each in check.rules] == [10]
    assert "each = 'call in called(\"refund\")'" in (tmp_path / "checks.toml").read_text(encoding="utf-8")


def test_saving_never_replaces_what_is_anothers(tmp_path):
    agent().save_checks(tmp_path / "checks.toml")
    agent().save_decisions(tmp_path / "decisions.toml")
    for save, name in ((audit_of().save_checks, "checks.toml"), (audit_of().save_decisions, "decisions.toml")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(p2l.InputError, match="ive another name"):
            save(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_a_check_replaces_one_of_its_name_until_it_is_removed():
    audit = audit_of()
    name = audit.rule_stats(rule(audit, "12 words")).checks[0]
    audit.add_check(name=name, rule="at most 12 words", require="len(words(text)) <= 99")
    assert audit.checker(LONG).passed
    audit.remove_check(name)
    assert not audit.checker(LONG).passed
    audit.undo()
    assert audit.checker(LONG).passed


def test_a_quote_is_found_as_people_copy_it_and_outlives_its_rule():
    audit = agent()
    added = audit.add_check(name="gift", rule="refunds for a gift go to\n the buyer’s card.", require="True")
    assert [each.line for each in added.rules] == [5]
    audit.set_prompt("You are the agent of a bicycle shop.")
    assert not audit.checker(calling("refund", order_id=6, amount=41), RUNS[6]["messages"][:3]).passed
    assert "the prompt no longer says" in repr(audit)


def test_words_that_two_different_rules_hold_cover_neither_wholly():
    added = agent().add_check(name="vague", rule="Never", require="True", covers="whole")
    assert (len(added.rules), added.covers) == (2, "part")


def test_each_rule_says_how_far_it_is_checked_and_why():
    audit = agent()
    audit.add_check(
        name="close", rule="Never close an account", each='call in called("close_account")', require="False"
    )
    audit.add_check(name="gift", rule="go to the buyer's card", each='call in called("refund")', require="call.args")
    found = {each.rule.line: (each.coverage, each.status) for each in audit.rule_stats() if each.rule.line > 1}
    assert found == {
        3: ("wholly checked", "broken"),
        4: ("never tested", "never tested"),
        5: ("partly checked", "never broken"),
        6: ("no check", "never tested"),
    }
    assert all(each.reason for each in audit.rule_stats() if each.coverage != "wholly checked")
    assert "1 wholly checked, 1 partly checked, 1 never tested, 3 without a check" in repr(audit)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"passes": [{"messages": RUNS[-1]["messages"]}]}, "rejects example 1 of `passes`"),
        ({"fails": ["Done."]}, "does not reject example 1 of `fails`: the check does not apply"),
        ({"each": 'call in called("refunds")'}, "no tool `refunds`, but they have `refund`"),
        ({"require": 'call.args.get("amout", 0) <= 40'}, "no key `amout`, but they have `amount`"),
        ({"require": 'call.args["sum"] <= 40'}, "cannot judge 9 of 9 turns (KeyError: 'sum')"),
        ({"require": 'call.args["amount"] < 40'}, "rejects 6 of the 6 passed runs"),
        (
            {"rule": None, "require": 'call.args["order_id"] > 2'},
            "rejects 3 of the 6 passed runs that it judged, and quotes",
        ),
    ],
)
def test_a_doubted_check_starts_off_with_the_reason(change, problem):
    audit = audit_of(RUNS, POLICY)
    added = audit.add_check(**REFUND | change)
    assert (added.status, added.enabled, len(audit.checker)) == ("doubted", False, 0)
    assert problem in added.note
    assert [(row.status, row.doubt) for row in audit.backtest()] == [("doubted", added.note)]
    assert audit.rule_stats(rule(audit, "Never refund")).status == "never tested"


@pytest.mark.slow
def test_a_check_that_times_out_is_given_no_more_runs():
    audit = audit_of([{"input": str(n), "output": "a" * 60 + "!"} for n in range(600)], POLICY)
    assert "over a second" in audit.add_check(name="slow", require='matches("^(a|aa)+$", text)').note


def test_a_failure_shows_the_call_and_the_result_behind_it():
    audit = agent()
    breach, error = failure(audit, "Breaks the rule"), failure(audit, "over the limit")
    assert (breach.count, breach.failed_rate, breach.passed_rate) == (3, 1, 0)
    assert breach.examples[0].evidence == 'get_order({"order_id": 6}) gave {"total": 40}'
    assert 'refund({"order_id": 6, "amount": 50})' in error.examples[0].evidence
    assert error.rules == breach.rules == (rule(audit, "Never refund"),)


def test_an_error_that_only_shares_words_with_a_rule_breaks_none():
    [found] = audit_of([run(0, 1, False, "Error: the account has an open order")], POLICY).failures
    assert (found.rules, [each.line for each in found.related], found.diagnosis) == ((), [4], "unknown")
    assert "Possibly related" in found.reason


def test_what_passed_runs_show_as_often_is_not_presented_as_the_cause():
    asides = [run(n, 40, n % 2 == 0, aside="One moment.") for n in range(10, 30)]
    audit = agent(RUNS + asides)
    audit.add_check(name="aside", rule="friendly", when="calls", require="not text")
    audit.enable("aside")
    *causes, last = audit.failures
    assert (last.checks, last.count, last.incidental) == (("aside",), 10, True)
    assert last.count > max(each.count for each in causes)
    assert "In 77% of failed runs and 62% of passed ones" in repr(audit.failures)


def test_a_breaking_call_is_stopped_before_it_runs_and_the_model_is_told_why():
    refunded, told = [], []
    script = iter(
        [calling("get_order", order_id=1), *(calling("refund", order_id=1, amount=n) for n in (50, 40)), "Done."]
    )

    def get_order(order_id: int) -> dict:
        return {"total": 40}

    def refund(order_id: int, amount: int) -> None:
        refunded.append(amount)

    def model(messages, **_):
        told.append(messages[-1]["content"])
        return next(script)

    p2l.run_agent(model, POLICY, "Refund order 1.", [get_order, refund], checker=agent().checker)
    assert refunded == [40]
    assert "Refund at most 40." in told[2]


def test_the_backtest_and_a_fresh_call_agree_on_every_turn():
    audit = agent([{"messages": [message for each in RUNS for message in each["messages"]]}])
    [logged] = audit.runs()
    failed = sum(not audit.checker(output, list(given)).passed for output, given in turns(logged.run))
    assert failed == audit.rule_stats(rule(audit, "Never refund")).breaches == 3


def test_an_audit_file_keeps_its_checks_whatever_the_reader_now_makes_of_it(tmp_path, monkeypatch):
    first = audit_of(db=tmp_path / "a.db")
    first.add_check(name="own", require="text")
    monkeypatch.setattr(compiled, "plan_checks", lambda rules: Plan())
    assert p2l.Audit(db=tmp_path / "a.db").checker.source == first.checker.source
    assert not audit_of(prompt=PROMPT).checks


@pytest.mark.slow
def test_a_sample_gives_the_same_figures_to_whoever_opens_it(tmp_path):
    owner = p2l.sample("sql", db=tmp_path / "sql.db").backtest()
    assert p2l.Audit(db=tmp_path / "sql.db").backtest().caught == owner.caught > 20


def test_the_backtest_command_exits_1_for_a_doubted_check_of_its_file(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "prompt.md").write_text(POLICY, encoding="utf-8")
    write_log(tmp_path / "runs.jsonl", RUNS)
    path, command = (
        agent().save_checks("checks.toml"),
        ["backtest", "prompt.md", "runs.jsonl", "--checks", "checks.toml"],
    )
    assert main([*command, "--json"]) == 0
    [row] = json.loads(capsys.readouterr().out)["checks"]
    figures = {"status": "confirmed", "applied": 9, "caught": 3, "rejected": 0, "unjudged": 0, "problems": []}
    assert row.items() >= {"name": "refund_within_total", **figures}.items()
    assert main(["audit", *command[1:]]) == 0
    assert "refund_within_total: 3 runs (3 failed, 0 passed)\n        runs.jsonl, line 7" in capsys.readouterr().out
    path.write_text(path.read_text(encoding="utf-8").replace('"amount"', '"amout"'), encoding="utf-8")
    assert main(command) == 1
    assert "no key `amout`" in capsys.readouterr().out
