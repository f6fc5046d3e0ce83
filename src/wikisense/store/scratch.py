"""Working arrays as large as a wiki, kept between calls, since making them takes most of a call."""

import weakref
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from wikisense.store.generation import Store

_Arrays = TypeVar("_Arrays")

_spares: weakref.WeakKeyDictionary[Store, dict[object, list[Any]]] = weakref.WeakKeyDictionary()


class lent(Generic[_Arrays]):  # noqa: N801
    """Lends the arrays that `make(store)` gives to one caller, and keeps them for the next.

    The caller must reset what it changed. If it raises, it may not have, so they are dropped.
    """

    __slots__ = ("_arrays", "_spares")

    def __init__(self, store: Store, make: Callable[[Store], _Arrays]) -> None:
        try:
            self._spares = _spares[store][make]
            self._arrays: _Arrays = self._spares.pop()
        except LookupError:
            self._spares = _spares.setdefault(store, {}).setdefault(make, [])
            self._arrays = make(store)

    def __enter__(self) -> _Arrays:
        return self._arrays

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error is None:
            self._spares.append(self._arrays)
