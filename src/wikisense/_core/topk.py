"""The largest k of many positive scores, without sorting them all. Among equals the first wins.

All selection is by `keep_largest`, which leaves what it keeps in its order. Those few are then
sorted as keys that hold a score and its document.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Array, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import inner, kernel

_BINS = 256
_STRIDE = 16
# A key holds a score's bits above `_LAST` less its place, so keys sort as hits do.
_LAST = 0x7FFFFFFF
# The bits of a key that it can be sorted by.
BY_SCORE, BY_DOCUMENT = -1, _LAST


def top_k(scores: Array, k: int) -> I32:
    """The places of the `k` largest positive scores, the largest first."""
    places, weights = np.empty(len(scores), np.int32), scores.astype(np.float32)
    scratch, keys = (
        np.empty(scratch_size(len(scores)), np.int32),
        np.empty(min(k, len(scores)), np.int64),
    )
    return places[: _sort_best(places, weights, scratch, keys)]


def heaviest_entries(rows: Csr, most: int) -> Csr:
    """Each row of positive weights, cut to its `most` heaviest entries, which keep their order."""
    cut = Csr(
        rows.offsets.astype(np.int64), rows.ids.astype(np.int32), rows.values.astype(np.float32)
    )
    _cut_rows(*cut, most, np.empty(scratch_size(int(rows.lengths.max(initial=0))), np.int32))
    return cut.between(0, cut.size)


class Ranking(NamedTuple):
    """A row for each query, best first. Places with no hit come last, and score 0."""

    documents: I32
    scores: F32

    @classmethod
    def empty(cls, size: int, k: int) -> "Ranking":
        return cls(np.zeros((size, k), np.int32), np.zeros((size, k), np.float32))

    @classmethod
    def of_scores(cls, rows: Iterable[Array], size: int, k: int) -> "Ranking":
        """From `size` rows that each score every document."""
        ranking = cls.empty(size, k)
        for documents, own, scores in zip(*ranking, rows, strict=True):
            best = top_k(scores, k)
            documents[: len(best)], own[: len(best)] = best, scores[best]
        return ranking

    @classmethod
    def summed(cls, rankings: Sequence["Ranking"], weights: Sequence[float], k: int) -> "Ranking":
        """CombSUM: the weighted sum of scores that each run from 0 to 1."""
        documents = np.hstack([ranking.documents for ranking in rankings])
        scores = np.hstack([w * r.normalised() for r, w in zip(rankings, weights, strict=True)])
        summed = cls.empty(len(scores), k)
        for hits, own, found, parts in zip(*summed, documents, scores, strict=True):
            distinct, places = np.unique(found[parts > 0], return_inverse=True)
            sums = np.bincount(places, parts[parts > 0])
            best = top_k(sums, k)
            hits[: len(best)], own[: len(best)] = distinct[best], sums[best]
        return summed

    def normalised(self) -> F32:
        """Documents that a method does not find score 0, so its least score is always that."""
        best = np.maximum(self.scores[:, :1], np.float32(1e-30))
        return (self.scores / best).astype(np.float32, copy=False)

    def rescored(self, scores: Array) -> "Ranking":
        """The same hits, sorted by these scores."""
        bits = np.maximum(scores.astype(np.float32).view(np.int32), 0) * (self.scores > 0)
        keys = bits.astype(np.int64) << 32 | (_LAST - self.documents)
        keys.sort()
        halves = keys.view(np.int32)
        return Ranking(_LAST - halves[:, -2::-2], halves[:, ::-2].copy().view(np.float32))

    def first(self, k: int) -> "Ranking":
        return Ranking(self.documents[:, :k], self.scores[:, :k])

    def rows(self) -> Iterator[tuple[I32, F32]]:
        """Each query's hits."""
        for row, count in enumerate((self.scores > 0).sum(axis=1).tolist()):
            yield self.documents[row, :count], self.scores[row, :count]


@kernel
def _sort_best(places: Out[I32], weights: Out[F32], scratch: Out[I32], keys: Out[I64]) -> int:
    """Writes the places of as many of the best as there are keys. Returns how many it finds."""
    count = 0
    for at in range(len(weights) if len(keys) else 0):
        if weights[at] > 0:
            places[count], weights[count], count = at, weights[at], count + 1
    count = keep_largest(places[:count], weights[:count], len(keys), scratch)[0]
    for at in range(count):
        keys[at] = key_of(weights[at], places[at])
    sort_keys(keys[:count], BY_SCORE)
    for at in range(count):
        places[at] = split_key(keys[at])[1]
    return count


@kernel
def _cut_rows(
    offsets: Out[I64], ids: Out[I32], weights: Out[F32], most: int, scratch: Out[I32]
) -> None:
    start = size = offsets[0]
    for row in range(1, len(offsets)):
        end = offsets[row]
        for at in range(keep_largest(ids[start:end], weights[start:end], most, scratch)[0]):
            ids[size], weights[size], size = ids[start + at], weights[start + at], size + 1
        offsets[row], start = size, end


@inner
def key_of(score: np.float32, document: int) -> int:
    return int(np.float32(score).view(np.int32)) << 32 | (_LAST - document)


@inner
def split_key(key: int) -> tuple[np.float32, int]:
    return np.int32(key >> 32).view(np.float32), _LAST - (key & _LAST)


@inner
def sort_keys(keys: I64, order: int) -> None:
    """The best first, or the documents rising. Shell's sort takes little time to compile."""
    gap = len(keys)
    while gap > 1:
        gap = gap * 3 // 7 | 1
        for at in range(gap, len(keys)):
            key, place = keys[at], at
            while place >= gap and keys[place - gap] & order < key & order:
                keys[place], place = keys[place - gap], place - gap
            keys[place] = key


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
    return kept, _as_float(cutoff)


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
    return _as_float(bound) if above > count else -1.0


@inner
def _as_float(bits: int) -> float:
    return float(np.int32(bits).view(np.float32))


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
        for at in range(_BINS):
            histogram[at] = 0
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
