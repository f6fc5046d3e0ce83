"""The measures of one knowledge base, by name."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from wikisense.arrays import F64, I32, Bools
from wikisense.errors import InputError
from wikisense.relatedness.esa import Esa
from wikisense.relatedness.methods import DEFAULT_METHOD, METHODS
from wikisense.relatedness.results import Explanation
from wikisense.store.generation import Store

# Bounds the memory of a batch. A text that recurs within one is read only once.
_PAIRS_AT_ONCE = 2048


class Measure(Protocol):
    """Making one raises UnsupportedError if the knowledge base cannot support it."""

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        """A score from 0 to 1 for each row of `pairs`, which holds the numbers of two texts."""

    def explain(self, a: str, b: str) -> Explanation: ...

    def knows(self, texts: Sequence[str]) -> Bools: ...


class Measures:
    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def esa(self) -> Esa:
        return Esa(self._store)

    def named(self, method: str | None) -> Measure:
        name = DEFAULT_METHOD if method is None else str(method).lower()
        if name not in METHODS:
            raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
        measure: Measure = getattr(self, name)
        return measure

    def scores(self, pairs: Iterator[tuple[str, str]], method: str | None) -> F64:
        measure = self.named(method)
        batches = [np.zeros(0)]
        while batch := list(itertools.islice(pairs, _PAIRS_AT_ONCE)):
            texts: dict[str, int] = {}
            numbers = [texts.setdefault(text, len(texts)) for pair in batch for text in pair]
            batches.append(measure.scores(list(texts), np.array(numbers, np.int32).reshape(-1, 2)))
        return np.concatenate(batches)
