"""Working arrays as large as a wiki, kept between calls, since making them takes most of a call."""

import contextlib
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from wikisense.store.generation import Store

_Arrays = TypeVar("_Arrays")

_spares: weakref.WeakKeyDictionary[Store, dict[object, list[Any]]] = weakref.WeakKeyDictionary()


@contextlib.contextmanager
def lent(store: Store, make: Callable[[Store], _Arrays]) -> Iterator[_Arrays]:
    """Lend the arrays that `make(store)` gives to one caller, and keep them for the next.

    The caller must reset what it changed. If it raises, it may not have, so they are dropped.
    """
    spares = _spares.setdefault(store, {}).setdefault(make, [])
    try:
        arrays = spares.pop()
    except IndexError:
        arrays = make(store)
    yield arrays
    spares.append(arrays)
