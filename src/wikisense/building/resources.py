"""What a build may use. None of it changes the result."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wikisense._core.extras import needing_extra
from wikisense._core.machine import usable_cores, usable_memory
from wikisense._core.parallel.cluster import workers_at
from wikisense._core.parallel.workers import WORKER_BYTES, Workers, worker_count
from wikisense.errors import InputError

# What the coordinator of a cluster holds for each worker: the shards on their way there and back.
_REMOTE_WORKER_BYTES = 128 << 20
_LEAST_MEMORY, _DEFAULT_MEMORY = 256 << 20, 8 << 30


@dataclass(frozen=True)
class Resources:
    workers: int
    memory: int  # bytes
    scheduler: str | None

    @classmethod
    def of(
        cls, workers: int | None, memory: int | str | None, scheduler: str | None
    ) -> "Resources":
        """Workers get half of the memory; merges and dictionaries need the rest."""
        if scheduler:
            with needing_extra("dask", "Running on a cluster"):
                import distributed  # noqa: F401
        budget = _default_memory() if memory is None else _bytes_of(memory)
        fitting = max(1, budget // 2 // (_REMOTE_WORKER_BYTES if scheduler else WORKER_BYTES))
        if workers is None:
            return cls(fitting if scheduler else min(usable_cores(), fitting), budget, scheduler)
        # Workers that are asked for give way only to a memory that is asked for too.
        count = worker_count(workers)
        return cls(count if memory is None else min(count, fitting), budget, scheduler)

    def started(
        self, sources: Sequence[Path], scratch: Path
    ) -> contextlib.AbstractContextManager[Workers]:
        return workers_at(self.scheduler, self.workers, sources, scratch)


def _default_memory() -> int:
    return min(_DEFAULT_MEMORY, (usable_memory() or 2 * _DEFAULT_MEMORY) * 3 // 4)


def _bytes_of(memory: int | str) -> int:
    found = re.fullmatch(r"(\d{1,20}(?:\.\d+)?) ?([kmgt]?)i?b?", str(memory).strip().lower())
    size = int(float(found[1]) * 1024 ** " kmgt".index(found[2] or " ")) if found else 0
    if size < _LEAST_MEMORY:
        raise InputError(f"The memory must be a size such as 4GB, and 256MB at least: {memory!r}.")
    return size
