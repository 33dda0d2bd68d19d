import threading
import time

import pytest

import prompt2loop as p2l
from prompt2loop.loop import wait
from prompt2loop.models import Completion, Request
from prompt2loop.shrink.requests import Adapted
from prompt2loop.store import Store
from prompt2loop.store.configuration import last_model, remember_model
from tests.loopback import Loopback, Step
from tests.shrink import scripted
from tests.shrink.scripted import audit_of

SCHEMA = {"type": "object", "properties": {"port": {"type": "string", "enum": ["OSLO"]}}}
GEMINIS = {"type": "OBJECT", "properties": {"port": {"type": "STRING", "enum": ["OSLO"]}}}
FUNCTION = {"type": "function", "function": {"name": "look", "parameters": SCHEMA}}


def obedient(body):
    return scripted.obedient(body["messages"])


def logged_warm():
    return p2l.Audit.from_text(scripted.PROMPT, [row | {"temperature": 0.9} for row in scripted.tickets(3)])


@pytest.mark.parametrize(
    "tool",
    [
        FUNCTION,
        {"name": "look", "input_schema": SCHEMA, "cache_control": {"type": "ephemeral"}},
        {"type": "function", "name": "look", "parameters": SCHEMA},
        {"functionDeclarations": [{"name": "look", "parameters": GEMINIS}]},
        {"toolSpec": {"name": "look", "inputSchema": {"json": SCHEMA}}},
    ],
)
def test_logged_tools_are_sent_in_one_shape(tool):
    class Echo:
        name, price = "echo", None

        async def complete(self, request):
            return request.settings["tools"]

    assert wait(Adapted(Echo()).complete(Request([], settings={"tools": [tool]}))) == [FUNCTION]


@pytest.mark.slow
@pytest.mark.parametrize(("options", "sent"), [({}, 0.9), ({"temperature": 0.2}, 0.2)])
def test_the_users_temperature_outranks_the_logged_one(options, sent):
    with Loopback(obedient) as server:
        logged_warm().shrink(server.model(**options))
    assert {body["temperature"] for body in server.requests} == {sent}


@pytest.mark.slow
def test_a_model_that_refuses_the_logged_temperature_is_sent_none():
    refusal = Step("Unsupported value: 'temperature' does not support 0.9 with this model.", status=400)
    with Loopback(lambda body: refusal if "temperature" in body else obedient(body)) as server:
        study = logged_warm().shrink(server.model())
    assert study.before.correct == 2
    assert sum("temperature" in body for body in server.requests) == 1
    assert "temperature" in study.notes[0]


@pytest.mark.slow
def test_a_failing_server_is_named_at_its_first_answer_and_not_waited_for():
    told = []
    failing = Loopback(Step("The model ran out of memory.", status=500))
    with failing as server, pytest.raises(p2l.InputError, match="ran out of memory"):
        audit_of().shrink(server.model(), concurrency=1, notify=lambda _: told.append(len(server.requests)))
    assert told == [1]
    assert len(server.requests) < 7  # which is what one task would send before it gave up


@pytest.mark.slow
def test_a_typed_key_or_a_slash_costs_nothing_and_the_estimate_says_so():
    audit = audit_of(6)
    with Loopback(obedient) as server:
        audit.shrink(p2l.Model("openai/scripted", api_base=server.api_base))
        paid = len(server.requests)
        again = server.model(api_base=server.api_base + "/")
        estimate, more = audit.estimate(again), audit.estimate(again, prompts={"Mine": "Sort it."})
        audit.shrink(again)
    assert (len(server.requests), estimate.saved, estimate.calls) == (paid, paid, 0)
    assert "nothing is sent" in estimate.sentence
    assert more.calls > 0
    assert f"{more.saved} replies already saved" in more.sentence


def test_replies_are_found_under_any_spelling_of_the_same_model():
    store = Store(None)
    store.replies("Model('m', temperature=0, api_base='http://localhost/v1/', api_key=[secret])").put(
        "k", Completion("a")
    )
    assert store.replies(repr(p2l.Model("m", base_url="http://localhost/v1", temperature=0, timeout=9))).get("k")
    for other in ({"temperature": 1}, {"api_base": "http://localhost/v2"}):
        model = p2l.Model("m", **{"api_base": "http://localhost/v1", "temperature": 0, **other})
        assert store.replies(repr(model)).get("k") is None


@pytest.mark.slow
def test_two_studies_at_once_pay_once(tmp_path):
    audits, waiting = [audit_of(3, db=tmp_path / "a.db"), p2l.Audit(db=tmp_path / "a.db")], threading.Event()
    with Loopback(lambda body: waiting.wait(60) and obedient(body)) as server:
        first = threading.Thread(target=audits[0].shrink, args=[server.model()])
        first.start()
        while first.is_alive() and not server.requests:
            time.sleep(0.05)
        audits[1].shrink(server.model(), notify=lambda _: waiting.set())
        first.join()
    assert len(server.requests) == len({repr(body["messages"]) for body in server.requests})


def test_the_model_is_remembered_without_any_key(tmp_path, monkeypatch):
    monkeypatch.setenv("PROMPT2LOOP_CONFIG", str(tmp_path / "new"))
    assert last_model() == ("", "")
    remember_model("openai/small", "http://me:hunter2@localhost:8080/v1?key=hunter3")
    assert last_model() == ("openai/small", "http://localhost:8080/v1")
