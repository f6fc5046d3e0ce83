"""Maps files, and hands their pages back to the system when a build nears its memory budget.

The system counts every mapped page that was ever read as the process's own. Pages that are handed
back stay in its file cache, so reading them again is cheap.
"""

import contextlib
import ctypes
import logging
import mmap
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path

from wikisense._core.progress import size_text

_USAGE = Path("/proc/self/statm")
_SECONDS_BETWEEN_LOOKS = 0.005
# Shares of the budget. The rest is for what is taken between two looks: one read can map 2 MB.
_FULL = 0.6
# Handing back more often, a build would do little but fetch the pages again.
_LEAST_GROWTH = 0.1

_mappings: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_lock = threading.Lock()
_log = logging.getLogger(__name__)


def mapped(path: Path) -> mmap.mmap:
    """The whole file, read-only. It holds a file descriptor for as long as it lives."""
    with path.open("rb") as file:
        mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with _lock:
        _mappings.add(mapping)
    return mapping


@contextlib.contextmanager
def resident_within(budget: int) -> Iterator[None]:
    """Only Linux is watched. What the process held before does not count."""
    if not _USAGE.exists():
        yield
        return
    stopped = threading.Event()
    watcher = threading.Thread(target=_watch, args=(budget, _usage(), stopped), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopped.set()
        watcher.join()


def _watch(budget: int, before: tuple[int, int], stopped: threading.Event) -> None:
    most_own = kept = 0
    while not stopped.wait(_SECONDS_BETWEEN_LOOKS):
        own, of_files = (now - then for now, then in zip(_usage(), before, strict=True))
        most_own = max(most_own, own)
        kept = min(kept, own + of_files)
        if own + of_files > max(_FULL * budget, kept + _LEAST_GROWTH * budget):
            _hand_back()
            kept = sum(_usage()) - sum(before)
    if most_own > budget:
        _log.warning("The build needed %s of memory, more than it was given", size_text(most_own))


def _usage() -> tuple[int, int]:
    """Resident bytes: the process's own, and those of files."""
    resident, of_files = map(int, _USAGE.read_bytes().split()[1:3])
    return (resident - of_files) * mmap.PAGESIZE, of_files * mmap.PAGESIZE


def _hand_back() -> None:
    with _lock:
        mappings = list(_mappings)
    for mapping in mappings:
        mapping.madvise(mmap.MADV_DONTNEED)
    # glibc keeps what one stage has freed, in pieces that the next may not fit.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
