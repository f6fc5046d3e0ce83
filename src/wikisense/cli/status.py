"""Standard error: messages, and progress as bars on a terminal or as lines in a log."""

import contextlib
import logging
import sys
import threading
import time
from collections.abc import Iterator

from wikisense._core.progress import Progress
from wikisense.cli.output import printable

_SECONDS_BETWEEN_LINES = 15


def say(message: str) -> None:
    # Looked up at each call: while bars are shown, it is a stream that prints above them.
    sys.stderr.write(printable(message) + "\n")


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


@contextlib.contextmanager
def showing_log() -> Iterator[None]:
    logger, handler = logging.getLogger("wikisense"), _Handler()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextlib.contextmanager
def showing_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    import rich.console
    import rich.progress

    lock = threading.Lock()
    tasks: dict[str, rich.progress.TaskID] = {}
    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bars:

        def show(step: str, done: int, total: int) -> None:
            with lock:
                if step not in tasks:
                    tasks[step] = bars.add_task(step)
                bars.update(tasks[step], completed=done, total=total, visible=done < total)

        yield show


class _Lines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, step: str, done: int, total: int) -> None:
        if time.monotonic() - self._last > _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            say(f"{step}: {done / max(total, 1):.0%}")
