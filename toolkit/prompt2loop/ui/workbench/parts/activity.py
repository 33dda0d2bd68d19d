"""Work that a widget asks for: off the kernel's thread, with its progress, a Cancel button, and its error in place."""

import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import ipywidgets as widgets

from prompt2loop.masking import environment_secrets, mask_secrets
from prompt2loop.records import InputError, Progress
from prompt2loop.ui.style import Html, Tone, code, fold, html, note
from prompt2loop.ui.workbench.parts.controls import across, button, column, reveal
from prompt2loop.ui.workbench.parts.panel import Panel
from prompt2loop.wording import share

_SECONDS_BEFORE_SHOWING = 0.4  # so that nothing flickers on a click
_SECONDS_BETWEEN_UPDATES = 0.15  # Jupyter drops the messages of a kernel that sends too many
_UNCHANGED = "Cancelled. Nothing was changed."

Work = Callable[[Progress], object]


class Cancelled(Exception):
    """Raised from the progress callback, which is how long work is stopped."""


class _Job(NamedTuple):
    label: str
    work: Work
    if_cancelled: str


class Activity:
    """Does one job at a time, in the order asked."""

    def __init__(self, after: Callable[[], object] = lambda: None, message: Panel | None = None) -> None:
        """`after` is called when a job ends, however it ends. Give `message` to share one that is shown elsewhere."""
        self._after = after
        self._jobs: deque[_Job] = deque()  # the first is the one that is running
        self._changed = threading.Condition()
        self._cancelled = threading.Event()
        self._updated = 0.0

        self._status = widgets.HTML()
        self._bar = widgets.FloatProgress(max=1)
        self._cancel = button("Cancel", self.cancel)
        self._strip = across(self._status, self._bar, self._cancel, style="progress hidden")
        self.message = message or Panel()
        self.widget = column(self._strip, *([] if message else [self.message]), style="activity")

    @property
    def waiting(self) -> bool:
        """Whether a job has yet to begin."""
        return len(self._jobs) > 1

    def enqueue(self, label: str, work: Work, *, if_cancelled: str = _UNCHANGED) -> None:
        with self._changed:
            self._jobs.append(_Job(label, work, if_cancelled))
            if len(self._jobs) == 1:
                threading.Thread(target=self._drain, name="prompt2loop", daemon=True).start()

    def start(self, label: str, work: Work, *, if_cancelled: str = _UNCHANGED) -> None:
        """Like `enqueue`, but a second click on a button that is at work does not ask for the work again."""
        with self._changed:
            if all(job.label != label for job in self._jobs):
                self.enqueue(label, work, if_cancelled=if_cancelled)

    def job(self, label: str, work: Callable[..., object], *, if_cancelled: str = _UNCHANGED) -> Callable[..., None]:
        """A handler that starts `work`, with the handler's own arguments and `progress`."""
        return lambda *given: self.start(label, lambda told: work(*given, progress=told), if_cancelled=if_cancelled)

    def act(self, work: Callable[..., object]) -> Callable[..., None]:
        """A handler for quick work, which is done once for each click."""
        return lambda *given: self.enqueue("Saving", lambda _: work(*given))

    def cancel(self) -> None:
        self._cancelled.set()
        self._cancel.disabled = True
        self._status.value = "Stopping…"

    def wait(self) -> bool:
        """Return when no job is left, and say whether there was any."""
        with self._changed:
            busy = bool(self._jobs)
            self._changed.wait_for(lambda: not self._jobs)
            return busy

    def tell(self, text: object, tone: Tone = "good") -> None:
        self.message.show(note(text, tone))

    def _drain(self) -> None:
        while True:
            self._run(self._jobs[0])
            with self._changed:
                self._jobs.popleft()
                if not self._jobs:
                    self._changed.notify_all()
                    return

    def _run(self, job: _Job) -> None:
        self._cancelled.clear()
        self.message.show()
        showing = threading.Timer(_SECONDS_BEFORE_SHOWING, self._show_strip)
        showing.start()
        try:
            try:
                job.work(self._progress)
            finally:
                showing.cancel()
                showing.join()
                reveal(self._strip, False)
                self._updated = 0.0
                self._after()
        except Cancelled:
            self.tell(job.if_cancelled, "plain")
        except (Exception, SystemExit) as error:  # it would otherwise go to a log that nobody has open
            self.message.show(_explained(error))

    def _show_strip(self) -> None:
        self._cancel.disabled = False
        self._show_progress(0, None)
        reveal(self._strip, True)

    def _progress(self, done: int, total: int | None) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        if self._updated and time.monotonic() - self._updated >= _SECONDS_BETWEEN_UPDATES:
            self._show_progress(done, total)

    def _show_progress(self, done: int, total: int | None) -> None:
        self._updated = time.monotonic()
        amount = share(done, total) if total else f"{done:,}" if done else ""
        self._status.value = html('{}… <span class="p2l-muted">{}</span>', self._jobs[0].label, amount)
        self._bar.value = done / total if total else 1
        self._bar.bar_style = "" if total else "info"  # drawn as a moving stripe: the end is not known


def _explained(error: BaseException) -> Html:
    secrets = environment_secrets()
    if isinstance(error, InputError | OSError):
        return note(mask_secrets(str(error), secrets), "bad")
    summary = mask_secrets(f"{type(error).__name__}: {error}", secrets)
    trace = mask_secrets("".join(traceback.format_exception(error)), secrets)
    return note(html("That did not work. {}{}", summary, fold("Traceback", code(trace))), "bad")
