"""Writes that a crash cannot leave half done."""

import contextlib
import functools
import json
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from wikisense.errors import StoreError
from wikisense.store.leases import unleased, writer_lease

_UNFINISHED = re.compile(r"(?P<name>.+)\.[0-9a-f]{8}\.tmp")
_SECONDS_TO_TAKE_LEASE = 60


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path`, and take its place only when all is written."""
    _remove_abandoned(path)
    unfinished = path.with_name(f"{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with unfinished.open("wb") as file, writer_lease(file):
            yield file
            file.close()
            unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _remove_abandoned(path: Path) -> None:
    """Remove what killed writers of this file have left. A live writer has a lease on its own."""
    with contextlib.suppress(OSError):
        for left in _unfinished_in(path.absolute().parent).pop(path.name, ()):
            with contextlib.suppress(OSError), unleased(left):
                stat = left.stat()
                # An empty one may be so new that its writer has no lease yet.
                if stat.st_size or time.time() - stat.st_mtime > _SECONDS_TO_TAKE_LEASE:
                    left.unlink()


@functools.lru_cache(maxsize=64)
def _unfinished_in(folder: Path) -> dict[str, list[Path]]:
    """By the name that they were to get. Listed once, since a run may write thousands of files."""
    found: dict[str, list[Path]] = {}
    for match in filter(None, map(_UNFINISHED.fullmatch, os.listdir(folder))):  # noqa: PTH208
        found.setdefault(match["name"], []).append(folder / match[0])
    return found


def flush_to_disk(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def write_json(path: Path, content: Any) -> None:
    with replacing(path) as file:
        file.write(json.dumps(content, indent=1).encode())
        flush_to_disk(file)


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise damaged(path, error.strerror or "it cannot be read") from error
    except (ValueError, RecursionError) as error:
        raise damaged(path, f"it is not JSON ({error})") from error
    if not isinstance(content, dict):
        raise damaged(path, "it is not a JSON object")
    return content


def damaged(path: Path, cause: str) -> StoreError:
    return StoreError(
        f"The knowledge base is damaged: {path}: {cause}. Copy it again, or rebuild it."
    )
