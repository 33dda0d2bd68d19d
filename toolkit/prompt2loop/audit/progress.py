"""A progress bar for long work that was given no `progress` of its own."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from prompt2loop.records import Progress

_SECONDS_BEFORE_SHOWING = 1.0


@contextmanager
def progress_bar(title: str, progress: Progress | None) -> Iterator[Progress]:
    """Shown in a notebook or on a terminal's standard error, and only once the work has proved slow."""
    if progress:
        yield progress
        return
    started = time.monotonic()
    bar: Any = None

    def report(done: int, total: int | None) -> None:
        nonlocal bar
        if bar is None:
            if time.monotonic() - started < _SECONDS_BEFORE_SHOWING:
                return
            from tqdm.auto import tqdm

            layout = "{l_bar}{bar}| {remaining} left"
            bar = tqdm(desc=title, total=total, initial=done, leave=False, disable=None, bar_format=layout)
        bar.total = total
        bar.update(done - bar.n)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()
