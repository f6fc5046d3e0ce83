"""Maps files, and hands their pages back to the system when a build nears its memory budget.

The system counts every mapped page that was ever read as the process's own. Pages that are handed
back stay in its file cache, so reading them again is cheap.
"""

import contextlib
import ctypes
import functools
import logging
import mmap
import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from wikisense._core.forks import wait_at_fork
from wikisense._core.progress import size_text

_MAP_FIXED = 0x10  # on Linux, macOS and the BSDs; Python does not name it
_USAGE = Path("/proc/self/statm")
_SECONDS_BETWEEN_LOOKS = 0.005
# Shares of the budget. The rest is for what is taken between two looks: one read can map 2 MB.
_FULL = 0.6
# Handing back more often, a build would do little but fetch the pages again.
_LEAST_GROWTH = 0.1

_mappings: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_lock = threading.Lock()
_log = logging.getLogger(__name__)

wait_at_fork(_lock)


def mapped(path: Path) -> mmap.mmap:
    """The whole file, read-only. The mapping holds no file descriptor.

    A wiki has some 170 arrays, and a process on a Mac may open only 256 files.
    """
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if sys.platform == "win32" or not size:
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        else:
            # Before 3.13, Python keeps a descriptor for each file that it maps. So it is given
            # an anonymous mapping to own, and the file is laid over that.
            mapping = mmap.mmap(-1, size, mmap.MAP_PRIVATE, mmap.PROT_READ)
            address = np.frombuffer(mapping, np.uint8).ctypes.data
            flags = mmap.MAP_SHARED | _MAP_FIXED
            if _system_mmap()(address, size, mmap.PROT_READ, flags, file.fileno(), 0) != address:
                raise OSError(code := ctypes.get_errno(), os.strerror(code), str(path))
    with _lock:
        _mappings.add(mapping)
    return mapping


@functools.cache
def _system_mmap() -> Callable[..., int]:
    function = ctypes.CDLL(None, use_errno=True).mmap
    function.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64]
    function.restype = ctypes.c_void_p
    return function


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
