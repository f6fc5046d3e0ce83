"""Compiles kernels before they are needed, in several processes side by side.

`signatures.txt` lists the slowest first, and then those of the demo in its order. Each process goes
down the list, and passes over those that are cached or that another process has begun.
"""

import contextlib
import gc
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from wikisense._core.jit.kernel import cached_kernel
from wikisense._core.jit.names import named
from wikisense._core.jit.notices import NOTICES
from wikisense._core.machine import usable_memory
from wikisense._core.progress import Progress
from wikisense.errors import MissingExtraError, WikisenseError

LIST = Path(__file__).with_name("signatures.txt")
# The package whose kernels take the longest by far.
SLOWEST = "wikisense.wikitext."
_MOST_PROCESSES = 8
_BYTES_PER_PROCESS = 1 << 30


def listed() -> list[tuple[str, str]]:
    """Each kernel's name with a signature."""
    lines = (line.partition(" ") for line in LIST.read_text("utf-8").splitlines())
    return [(name, signature) for name, _, signature in lines if name != "#"]


@contextlib.contextmanager
def compiling_ahead(cores: int, *, with_slowest: bool = True) -> Iterator[None]:
    """If a kernel has to be compiled within this block, spare cores start on the next ones."""
    if NOTICES.listeners:  # An outer block does it.
        cores = 1
    started: list[subprocess.Popen[str]] = []
    passed_over = () if with_slowest else (SLOWEST,)
    once, count = threading.Lock(), _process_count(cores)

    def start() -> None:
        if count > 1 and once.acquire(blocking=False):
            started.extend(_started(subprocess.DEVNULL, *passed_over) for _ in range(count))

    NOTICES.listeners.append(start)
    try:
        yield
    finally:
        NOTICES.listeners.remove(start)
        _stop(started)


def compile_all(cores: int, progress: Progress) -> int:
    """Returns how many signatures there are. Raises WikisenseError if a process fails."""
    total, passed = len(listed()), set[str]()
    processes = [_started(subprocess.PIPE) for _ in range(_process_count(cores))]

    def follow(process: subprocess.Popen[str]) -> None:
        last = ""
        for last in process.stdout or ():
            passed.add(last)
            progress("compiling", min(len(passed), total), total)
        if process.wait():
            raise WikisenseError(f"Compiling failed: {last.strip()}")

    with ThreadPoolExecutor(len(processes)) as threads:
        try:
            list(threads.map(follow, processes))
        finally:
            _stop(processes)
    return total


def _process_count(cores: int) -> int:
    room = (usable_memory() or _BYTES_PER_PROCESS) // _BYTES_PER_PROCESS
    return max(1, min(cores, room, _MOST_PROCESSES))


def _started(output: int, *passed_over: str) -> subprocess.Popen[str]:
    code = f"import {__name__} as ahead; ahead.compile_listed({passed_over!r})"
    command = [sys.executable, "-P", "-u", "-c", code]
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT, text=True
    )


def _stop(processes: list[subprocess.Popen[str]]) -> None:
    for process in processes:
        with process:
            process.kill()


def compile_listed(passed_over: tuple[str, ...]) -> None:
    """The work of one process: all kernels but those whose names start in one of these ways."""
    # The process that waits for a kernel comes first.
    if sys.platform != "win32":
        os.nice(5)
    gc.set_threshold(1_000_000)
    parent = os.getppid()
    for number, (name, signature) in enumerate(listed()):
        if os.getppid() != parent:
            return
        if name.startswith(passed_over):
            continue
        try:
            function = named(name).__wrapped__
        except MissingExtraError:
            continue
        cached_kernel(function).compile(signature, wait=False)
        print(number)
