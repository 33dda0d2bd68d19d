import asyncio
from dataclasses import replace

import pytest

from prompt2loop import InputError, run_loop
from prompt2loop.loop import wait
from prompt2loop.models import Completion, NotRecorded, Recorded, Recording, Request, recording_key
from tests.loopback import Loopback, Step

REQUEST = Request([{"role": "user", "content": "Go."}])


def says_ok(output):
    return None if output == "ok" else f"got {output}"


def test_a_loop_replays_without_a_model_and_says_when_it_leaves_the_recording(tmp_path):
    path, key = tmp_path / "replies.jsonl", "sk-" + "a1" * 12
    with Loopback(f"no {key}", "ok") as server:
        live = run_loop(Recorded(Recording(path, "small"), server.model()), "Say ok.", "Go.", says_ok)
    replay = Recorded(Recording(path))
    replayed = run_loop(replay, "Say ok.", "Go.", says_ok)
    assert (replayed.output, replayed.usage, replay.name) == ("ok", live.usage, "small")
    assert [attempt.source for attempt in live.attempts + replayed.attempts] == ["live"] * 2 + ["replayed"] * 2
    assert key not in path.read_text()
    with pytest.raises(NotRecorded):
        run_loop(replay, "Say ok!", "Go.", says_ok)


def test_the_key_has_trial_attempt_and_settings_but_no_length_cap():
    key = recording_key(REQUEST, 0)
    assert key == recording_key(replace(REQUEST, max_tokens=5, settings={"max_tokens": 9}), 0)
    others = [(REQUEST, 1), (replace(REQUEST, attempt=2), 0), (replace(REQUEST, settings={"temperature": 1}), 0)]
    assert len({key, *(recording_key(*other) for other in others)}) == 4


def test_equal_requests_at_once_make_one_call(tmp_path):
    replies = Recording(tmp_path / "replies.jsonl")

    async def three(model):
        return await asyncio.gather(*(Recorded(replies, model).complete(REQUEST) for _ in range(3)))

    with Loopback(Step("ok", delay=0.05)) as server:
        assert [completion.text for completion in wait(three(server.model()))] == ["ok"] * 3
    assert len(server.requests) == 1


def test_a_reply_that_a_budget_cut_short_is_asked_again_under_a_larger_one(tmp_path):
    with Loopback("word " * 50) as server:
        model = Recorded(Recording(tmp_path / "replies.jsonl"), server.model())
        endings = [wait(model.complete(replace(REQUEST, max_tokens=cap))).finish_reason for cap in (5, 5, None, None)]
    assert (endings, len(server.requests)) == (["length", "length", "stop", "stop"], 2)


def test_recording_resumes_after_a_write_torn_at_any_byte(tmp_path):
    path = tmp_path / "replies.jsonl"
    Recording(path, "small").put("a", Completion("é"))
    whole = path.read_bytes()
    for end in range(len(whole)):
        path.write_bytes(whole[:end])
        Recording(path, "small").put("b", Completion("two"))
        assert Recording(path).get("b").text == "two"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("my notes", "not a recording"),
        ('{"input": "a log"}\n', "line 1"),
        ('{"prompt2loop_recording": 99, "model": "small"}\n', "newer"),
        ('{"prompt2loop_recording": 1, "model": "large"}\n', "replies of large"),
        ('{"prompt2loop_recording": 1, "model": "small"}\n<<<<<<<\n', "line 2"),
    ],
)
def test_another_file_is_not_taken_for_the_recording(tmp_path, content, words):
    path = tmp_path / "replies.jsonl"
    path.write_text(content)
    with pytest.raises(InputError, match=words):
        Recording(path, "small")
