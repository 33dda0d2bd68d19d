import threading

from prompt2loop.records import InputError
from prompt2loop.ui.workbench.parts.activity import Activity


def fail_with(error):
    def work(*_):
        raise error

    return work


def test_bad_input_shows_its_message_and_no_traceback():
    activity = Activity()
    activity.start("Working", fail_with(InputError("calls.jsonl is <empty>.")))
    activity.wait()
    assert "calls.jsonl is &lt;empty&gt;." in activity.message.markup
    assert "Traceback" not in activity.message.markup


def test_an_unexpected_error_shows_its_traceback_without_keys(monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "an-unusual-credential")
    activity = Activity()
    activity.start("Working", fail_with(RuntimeError("sent an-unusual-credential")))
    activity.wait()
    assert "Traceback" in activity.message.markup
    assert "RuntimeError: sent [secret]" in activity.message.markup
    assert "an-unusual-credential" not in activity.message.markup


def test_the_next_action_clears_the_error():
    activity = Activity()
    activity.enqueue("Working", fail_with(InputError("No.")))
    activity.enqueue("Working", lambda _: None)
    activity.wait()
    assert activity.message.markup == ""


def test_cancel_stops_the_work_at_its_next_report_of_progress():
    ended, reached, begun, proceed = [], [], threading.Event(), threading.Event()
    activity = Activity(after=lambda: ended.append("after"))

    def work(progress):
        begun.set()
        proceed.wait()
        progress(1, 2)
        reached.append("the end")

    activity.start("Working", work, if_cancelled="Stopped, and saved.")
    begun.wait()
    activity.cancel()
    proceed.set()
    activity.wait()
    assert (reached, ended) == ([], ["after"])
    assert "Stopped, and saved." in activity.message.markup

    activity.start("Working", work)
    activity.wait()
    assert reached == ["the end"]


def test_clicks_keep_their_order_and_a_double_click_starts_one_study():
    activity, proceed, done = Activity(), threading.Event(), []
    activity.start("Running the study", lambda _: proceed.wait())
    activity.start("Running the study", lambda _: done.append("a second study"))
    activity.enqueue("Saving", lambda _: done.append("pin"))
    activity.enqueue("Saving", lambda _: done.append("undo"))
    proceed.set()
    activity.wait()
    assert done == ["pin", "undo"]
