"""The best documents for each query, kept while scores stream past, one segment after another.

A key holds a positive score's bits above its document's number, inverted. Keys sort as hits do,
with the earlier document first among equals, so a ranking does not depend on its length.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Array, Out
from wikisense._core.jit.kernel import inner, kernel

_LAST = 0x7FFFFFFF


class Ranking(NamedTuple):
    """A row for each query, best first. Places with no hit come last, and score 0."""

    documents: I32
    scores: F32

    @classmethod
    def of_heaps(cls, heaps: I64) -> "Ranking":
        """Sorts them in place."""
        heaps.sort()
        halves = heaps.view(np.int32)
        return cls(_LAST - halves[:, -2::-2], halves[:, ::-2].copy().view(np.float32))

    @classmethod
    def of_scores(cls, rows: Iterable[Array], size: int, k: int) -> "Ranking":
        """From `size` rows that each score every document."""
        heaps = np.zeros((size, k), np.int64)
        for heap, scores in zip(heaps, rows, strict=True):
            _offer_all(heap, scores.astype(np.float32).view(np.int32))
        return cls.of_heaps(heaps)

    @classmethod
    def summed(cls, rankings: Sequence["Ranking"], weights: Sequence[float], k: int) -> "Ranking":
        """CombSUM: the weighted sum of scores that each run from 0 to 1."""
        heaps = np.zeros((len(rankings[0].scores), k), np.int64)
        documents = np.hstack([ranking.documents for ranking in rankings])
        scores = np.hstack([w * r.normalised() for r, w in zip(rankings, weights, strict=True)])
        for heap, found, parts in zip(heaps, documents, scores, strict=True):
            distinct, places = np.unique(found[parts > 0], return_inverse=True)
            keys = np.sort(_keys(distinct, np.bincount(places, parts[parts > 0])))[::-1][:k]
            heap[: len(keys)] = keys
        return cls.of_heaps(heaps)

    def normalised(self) -> F32:
        """Documents that a method does not find score 0, so its least score is always that."""
        best = np.maximum(self.scores[:, :1], np.float32(1e-30))
        return (self.scores / best).astype(np.float32, copy=False)

    def rescored(self, scores: Array) -> "Ranking":
        return Ranking.of_heaps(_keys(self.documents, scores) * (self.scores > 0))

    def first(self, k: int) -> "Ranking":
        return Ranking(self.documents[:, :k], self.scores[:, :k])

    def rows(self) -> Iterator[tuple[I32, F32]]:
        """Each query's hits."""
        for row, count in enumerate((self.scores > 0).sum(axis=1).tolist()):
            yield self.documents[row, :count], self.scores[row, :count]


def _keys(documents: Array, scores: Array) -> I64:
    bits = scores.astype(np.float32).view(np.int32).astype(np.int64)
    keys: I64 = np.maximum(bits, 0) << 32 | (_LAST - documents)
    return keys


@kernel
def _offer_all(heap: Out[I64], bits: I32) -> None:
    for document in range(len(bits)):
        offer(heap, bits[document], document)


@inner
def offer(heap: I64, bits: int, document: int) -> None:
    """`bits` are those of a 32-bit score. The heap starts as zeros, and has its least key first."""
    key = (int(bits) << 32) | (_LAST - document)
    if key > heap[0] and bits > 0:
        _replace_least(heap, key)


@inner
def _replace_least(heap: I64, key: int) -> None:
    place, child = 0, 1
    while child < len(heap):
        child += heap[min(child + 1, len(heap) - 1)] < heap[child]
        if heap[child] >= key:
            break
        heap[place], place, child = heap[child], child, 2 * child + 1
    heap[place] = key
