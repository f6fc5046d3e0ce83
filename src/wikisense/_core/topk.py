"""The largest k of many positive scores, without sorting them all. Among equals the first wins.

`top_k` serves one array. `Ranking` holds the best of several rows in order, and kernels fill it
through `offer`, a heap that takes scores as they stream past. `keep_largest` prunes a sparse vector
in place and leaves it unsorted, which is several times quicker where k is in the hundreds.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Array, Out
from wikisense._core.jit.kernel import inner, kernel

_BINS = 256
_STRIDE = 16
# A heap's key holds a score's bits above `_LAST` less its place, so keys sort as hits do.
_LAST = 0x7FFFFFFF


def top_k(scores: Array, k: int) -> I32:
    """The places of the `k` largest positive scores, the largest first."""
    if not (k := min(k, len(scores))):
        return np.zeros(0, np.int32)
    return next(Ranking.of_scores([scores], 1, k).rows())[0]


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


@inner
def keep_largest(ids: I32, weights: F32, count: int, scratch: I32) -> tuple[int, float]:
    """Move the `count` heaviest entries to the front, in their order; the first of equals win.

    Returns how many are kept, and the weight of the lightest of them if any was left out, else 0.
    `scratch` needs `scratch_size(len(weights))` places.
    """
    if len(weights) <= count:
        return len(weights), 0.0
    size, floor = 0, safe_floor(weights, count, scratch)
    for at in range(len(weights)):
        if weights[at] > floor:
            ids[np.uint64(size)], weights[np.uint64(size)] = ids[at], weights[at]
            size += 1
    # Positive floats sort as their bits do.
    bits = weights[:size].view(np.int32)
    cutoff, ties = _cutoff(bits, count, scratch[:_BINS], scratch[_BINS:])
    kept = 0
    for at in range(len(bits)):
        value, place = bits[at], np.uint64(kept)
        if value == cutoff:
            ties -= 1
            if ties < 0:
                continue
        ids[place], bits[place] = ids[at], value
        kept += value >= cutoff
    return kept, _as_float(cutoff, scratch)


@inner
def scratch_size(entries: int) -> int:
    return entries + _BINS + 1


@inner
def safe_floor(weights: F32, count: int, scratch: I32) -> float:
    """A weight that more than `count` exceed, and by a sample not many more; or else -1."""
    if len(weights) < 4 * count + 64 * _STRIDE:
        return -1.0
    bits, sample = weights.view(np.int32), scratch[_BINS : _BINS + len(weights) // _STRIDE]
    for at in range(len(sample)):
        sample[at] = bits[at * _STRIDE]
    bound = _cutoff(sample, count * 3 // 2 // _STRIDE + 8, scratch[:_BINS], sample)[0]
    above = 0
    for at in range(len(bits)):
        above += bits[at] > bound
    return _as_float(bound, scratch) if above > count else -1.0


@inner
def _as_float(bits: int, scratch: I32) -> float:
    scratch[0] = bits
    return float(scratch[:1].view(np.float32)[0])


@inner
def _cutoff(bits: I32, count: int, histogram: I32, candidates: I32) -> tuple[int, int]:
    """The `count`-th largest value, and how many equal to it are among the `count` largest."""
    while True:
        low = high = bits[0]
        for at in range(len(bits)):
            low, high = min(low, bits[at]), max(high, bits[at])
        if low == high:
            return low, count
        shift = 0
        while (high - low) >> shift >= _BINS:
            shift += 1
        histogram[:] = 0
        for at in range(len(bits)):
            histogram[np.uint64((bits[at] - low) >> shift)] += 1
        chosen = _BINS - 1
        while histogram[chosen] < count:
            count -= histogram[chosen]
            chosen -= 1
        size = 0
        for at in range(len(bits)):
            if (bits[at] - low) >> shift == chosen:
                candidates[size] = bits[at]
                size += 1
        bits = candidates[:size]
