import pytest

import prompt2loop as p2l
from prompt2loop.records import Run
from prompt2loop.shrink import read_tasks, tasks_from_runs
from tests.loopback import Loopback


def test_repeated_inputs_are_one_task_and_retries_are_none():
    runs = [Run("a", "1", True), Run("a", "2", False, expected="1"), Run("b", "3"), Run("b, again", "4", attempt=2)]
    assert {(task.input, task.expected) for task in tasks_from_runs(runs, "")} == {("a", "1"), ("b", None)}


def test_the_sample_does_not_depend_on_the_order_of_the_logs():
    runs = [Run(f"question {number}", "answer") for number in range(3000)]
    assert tasks_from_runs(runs, "", 25) == tasks_from_runs(reversed(runs), "", 25)
    assert len(tasks_from_runs(runs, "", 25)) == 25


def conversation(name, length):
    turns = [{"role": role, "content": f"{name} {n}"} for n in range(length) for role in ("user", "assistant")]
    return Run(f"{name} 0", "", messages=tuple(turns))


def test_a_task_is_one_turn_with_its_history_and_each_conversation_gives_one_first():
    runs = [conversation("long", 30), conversation("short", 1), conversation("other", 2)]
    tasks = tasks_from_runs(runs, "", 3)
    assert {task.input[0]["content"] for task in tasks} == {"long 0", "short 0", "other 0"}
    assert all(task.input[-1]["role"] == "user" for task in tasks)


def test_a_file_of_tasks_needs_no_outputs(tmp_path):
    (tmp_path / "tasks.csv").write_text("question,expected\nTwo and two?,4\nThree and one?,4\n")
    assert {task.expected for task in read_tasks(tmp_path / "tasks.csv", "")} == {"4"}


def test_each_task_is_sent_with_its_own_template_values_and_logged_settings():
    names = ["Ada", "Bo", "Cy", "Di"]
    prompt = "You write notes for the shop called {{shop}}.\nDo not use emojis.\n"
    tools = [{"type": "function", "function": {"name": "look_up", "parameters": {"type": "object"}}}]
    audit = p2l.Audit.from_text(prompt)
    for name in names:
        settings = {"temperature": 0.7, "tools": tools}
        audit.record(Run(f"Note for {name}", "Hi", system=prompt.replace("{{shop}}", name), settings=settings))
    with Loopback(lambda _body: "Hi") as server:
        audit.shrink(server.model())
    assert len(server.requests) >= 2 * len(names)
    for body in server.requests:
        system, user = body["messages"]
        assert f"called {user['content'].split()[-1]}." in system["content"]
        assert (body["temperature"], body["tools"]) == (0.7, tools)


RULES = 'You answer for a bicycle shop.\n# Rules\n- Never use the word "cheap". Be polite to everyone.\n'


@pytest.mark.parametrize(
    ("prompt", "logged", "input", "values"),
    [
        (RULES, f"{RULES}\nIs it ready?".replace("\n", "\r\n"), "Is it ready?", {}),
        (f"{RULES}We close on Mondays.", f"{RULES}\nIs it ready?", "Is it ready?", {}),
        (RULES + "Question: {{q}}", f"{RULES}Question: Is it ready?", "Is it ready?", {"q": "Is it ready?"}),
        ("Tell {who} about {what}.", "Tell Bo about tyres.", "who: Bo\nwhat: tyres", {"who": "Bo", "what": "tyres"}),
        (RULES, "Be polite to everyone. Is that a rule?", "Be polite to everyone. Is that a rule?", {}),
    ],
)
def test_a_prompt_inside_the_input_is_taken_out_of_it(prompt, logged, input, values):
    (task,) = tasks_from_runs([Run(logged, "Yes.", system=prompt)], prompt)
    assert (task.input, task.values) == (input, values)
    turns = ({"role": "user", "content": logged}, {"role": "assistant", "content": "Yes."})
    (task,) = tasks_from_runs([Run(logged, "Yes.", messages=turns, history=1)], prompt)
    assert (task.input, task.values) == ([{"role": "user", "content": input}], values)


def test_a_rule_that_was_moved_out_does_not_reach_the_model_through_the_input():
    rows = [{"prompt": f"{RULES}\nQuestion {number}", "response": "Yes."} for number in range(6)]
    study = p2l.Audit.from_text(RULES, rows).shrink(lambda messages: "Yes." if "Never" in str(messages) else "cheap")
    assert max(step.mean_attempts.value for step in study.steps) == 2
