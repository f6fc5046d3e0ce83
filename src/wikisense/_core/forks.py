"""Makes a fork wait while another thread is loading something for its first call.

A forked child has only the thread that forked. If another thread was importing a module,
compiling a kernel or filling a cached property, the child would wait for that thread's lock for
ever. Looking at the threads' stacks at a fork costs the calls themselves nothing.
"""

import logging
import os
import sys
import threading
import time
from types import FrameType
from typing import Any

# In case the loading thread in turn waits for the one that forks.
_LONGEST_WAIT_SECONDS = 300
_SECONDS_BETWEEN_LOOKS = 0.01
# As (module, function): while one of these runs, its thread may hold a lock.
_LOADERS = {
    ("importlib._bootstrap", "_find_and_load"),
    ("functools", "__get__"),
    ("wikisense._core.jit.kernel", "_first_call"),
}

_log = logging.getLogger(__name__)


def wait_at_fork(lock: Any) -> None:
    """Have forks wait for a lock that lives as long as the process, and is held only briefly."""
    _locks.append(lock)


def _is_loading(frame: FrameType | None) -> bool:
    """Whether our code has called a loader in this stack. `frame` is the innermost."""
    in_loader = False
    while frame:
        module = str(frame.f_globals.get("__name__"))
        in_loader |= (module, frame.f_code.co_name) in _LOADERS
        if in_loader and module.partition(".")[0] == "wikisense":
            return True
        frame = frame.f_back
    return False


def _before_fork() -> None:
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    while time.monotonic() < deadline:
        others = sys._current_frames()
        del others[threading.get_ident()]
        if not any(map(_is_loading, others.values())) and not any(k.locked() for k in _locks):
            return
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    _log.warning("Forking while another thread is still loading: the child may hang")


_locks: list[Any] = []
if sys.platform != "win32":
    os.register_at_fork(before=_before_fork)
