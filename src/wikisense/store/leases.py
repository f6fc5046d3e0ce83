"""How a rebuild knows that a generation is still being read: readers hold its manifest open.

On Windows that alone keeps the folder from being renamed. Elsewhere they share a lock on it,
which needs no right to write and ends with the process. A file that is being written is
marked in the same way.
"""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

if sys.platform != "win32":
    import fcntl


@contextlib.contextmanager
def lease(manifest: Path) -> Iterator[None]:
    with manifest.open("rb") as file:
        if sys.platform != "win32":
            # Where a file system has no locks, `unleased` fails too, so nothing is cleared.
            with contextlib.suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_SH)
        yield


@contextlib.contextmanager
def writer_lease(file: IO[bytes]) -> Iterator[None]:
    """It lasts to the end of the block, even if the file is closed and renamed."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            stack.callback(os.close, descriptor := os.dup(file.fileno()))
            with contextlib.suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                # Closing is not enough, since a forked process would keep the lock.
                stack.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
        yield


@contextlib.contextmanager
def unleased(path: Path) -> Iterator[None]:
    """Keep readers out; raises OSError if the file is in use."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32" and path.exists():
            fcntl.flock(stack.enter_context(path.open("r+b")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
