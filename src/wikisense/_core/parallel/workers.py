"""Runs a function over a stream of items, in order and in bounded memory."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from wikisense import limits
from wikisense._core.machine import usable_cores, usable_memory
from wikisense._core.progress import Progress
from wikisense._core.validation import how_many
from wikisense.errors import LimitError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# What one worker needs for the largest shard, with the shards that wait for it.
WORKER_BYTES = 512 << 20


@dataclass(frozen=True)
class Workers:
    """Without an executor, everything runs in the caller's thread."""

    count: int = 1
    executor: Executor | None = None

    def map(
        self, function: Callable[..., _Result], items: Iterable[Any], *shared: Any
    ) -> Iterator[_Result]:
        """`function(item, *shared)` for each item. Only a few items are in hand at a time."""
        if self.executor is None:
            yield from (function(item, *shared) for item in items)
            return
        in_hand: deque[Future[_Result]] = deque()
        try:
            for item in items:
                in_hand.append(self.executor.submit(function, item, *shared))
                while in_hand and (len(in_hand) > 2 * self.count or in_hand[0].done()):
                    yield in_hand.popleft().result()
            while in_hand:
                yield in_hand.popleft().result()
        finally:
            for future in in_hand:
                future.cancel()


@contextlib.contextmanager
def local_workers(count: int | None = None) -> Iterator[Workers]:
    """Threads, one a core by default. Kernels release the GIL, and threads need no `fork`."""
    count = worker_count(count)
    if count == 1:
        yield Workers()
        return
    with ThreadPoolExecutor(count, "wikisense") as executor:
        yield Workers(count, executor)


def worker_count(asked: int | None) -> int:
    """By default one a core, but no more than fit in memory: a container may limit that alone."""
    if asked is None:
        cores, memory = usable_cores(), usable_memory()
        return cores if memory is None else max(1, min(cores, memory // WORKER_BYTES))
    if (count := how_many(asked, "The number of workers", 1)) > limits.WORKERS:
        raise LimitError(f"The number of workers is over the limit of {limits.WORKERS:,}.")
    return count


def reported(items: Sequence[_Item], step: str, progress: Progress) -> Iterator[_Item]:
    """The items, each counted as done when the next is taken."""
    for done, item in enumerate(items, 1):
        yield item
        progress(step, done, len(items))
