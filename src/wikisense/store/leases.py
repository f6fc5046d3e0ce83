"""How a rebuild knows that a generation is still being read: readers hold its manifest open.

On Windows that alone keeps the folder from being renamed. Elsewhere they share a lock on it,
which needs no right to write and ends with the process.
"""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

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
def unleased(manifest: Path) -> Iterator[None]:
    """Keep readers out; raises OSError if there are any."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32" and manifest.exists():
            fcntl.flock(stack.enter_context(manifest.open("r+b")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
