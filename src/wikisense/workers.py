"""Runs a function over a stream of items, in order and in bounded memory."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from wikisense.errors import InputError
from wikisense.machine import usable_cores

_Result = TypeVar("_Result")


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
    if asked is None:
        return usable_cores()
    if not isinstance(asked, int) or asked < 1:
        raise InputError(f"The number of workers must be 1 or more, not {asked!r}.")
    return asked
