"""BM25 as Lucene scores it, over the postings of a wiki or of an index's segments."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, U16, Array, Bools, Out
from wikisense._core.bisection import lower_bound
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.topk import Ranking, offer

K1, B = 1.5, 0.75
# A binary search in a term's postings costs about as much as reading this many of them.
_COST_OF_A_LOOKUP = 40
# Sums of 32-bit weights are exact to well within this.
_ROUNDING = 1.001
_NO_BONUSES = Csr(
    np.frombuffer(b"", np.int64), np.frombuffer(b"", np.int32), np.frombuffer(b"", np.float32)
)


def saturation(counts: Array, relative_lengths: Array, k1: float = K1, b: float = B) -> Array:
    """BM25's term frequency factor, from 0 to 1. Times a vector of idf, it gives the scores.

    `counts` has a row for each text and a column for each term. A text of the usual length has a
    relative length of 1.
    """
    shares: Array = counts / (counts + _norms(relative_lengths, k1, b)[:, None])
    return shares


def length_norms(lengths: Array, live: Array, b: float = B) -> F32:
    """What each document adds to a count in the denominator. It is infinite for a deleted one."""
    mean = max(float(lengths[live].sum()), 1) / max(int(np.count_nonzero(live)), 1)
    return np.where(live, _norms(lengths / mean, K1, b), np.inf).astype(np.float32)


def _norms(relative_lengths: Array, k1: float, b: float) -> Array:
    return k1 * (1 - b + b * relative_lengths)


class Shard(NamedTuple):
    first: int  # the number of its first document
    postings: Csr  # for each term, (document, count)
    norms: F32
    # Gives its own rows for the queries' terms, with ABSENT for those that it lacks.
    rows_of: Callable[[I32], I32] = lambda terms: terms


class Bm25:
    """A query is a row of distinct (term, weight). The weight includes the idf."""

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards
        self._room = max((len(shard.norms) for shard in shards), default=0) + 1
        self._per_thread = threading.local()

    def among(self, chosen: Bools) -> "Bm25":
        """The same, but it finds only the chosen documents. Their scores do not change."""
        never = np.float32(np.inf)
        return Bm25(
            [
                s._replace(norms=np.where(chosen[s.first :][: len(s.norms)], s.norms, never))
                for s in self._shards
            ]
        )

    def rank(self, queries: Csr, k: int, bonuses: Csr | None = None) -> Ranking:
        """`bonuses` has a row of (document, score) for each query, which is added to BM25's."""
        heaps = np.zeros((queries.size, k), np.int64)
        bounds, terms, weights = *queries[:2], queries.values.astype(np.float32, copy=False)
        # It is put back only after the kernel succeeds, so a failure cannot leave sums behind.
        sums, touched = vars(self._per_thread).pop("scratch", None) or (
            np.zeros(self._room, np.float32),
            np.empty(self._room, np.int32),
        )
        for first, postings, norms, rows_of in self._shards:
            asked = bounds, rows_of(terms), weights, *(bonuses or _NO_BONUSES)
            _rank(*postings, norms, first, *asked, sums, touched, heaps)
        self._per_thread.scratch = sums, touched
        return Ranking.of_heaps(heaps)

    def coverage(self, queries: Csr, hits: Ranking) -> F32:
        """For each hit, the sum of the weights of its query's terms that it has."""
        sums = np.zeros(hits.scores.shape, np.float32)
        documents = np.where(hits.scores > 0, hits.documents, np.int32(-1))
        for first, postings, norms, rows_of in self._shards:
            asked = queries.offsets, rows_of(queries.ids), queries.values.astype(np.float32)
            own = documents - np.int32(first)
            _cover(postings.offsets, postings.ids, len(norms), *asked, own, sums)
        return sums


@kernel
@checked
def _cover(
    offsets: I64,
    documents: I32,
    size: int,
    bounds: I64,
    terms: I32,
    weights: F32,
    hits: I32,
    sums: Out[F32],
) -> None:
    for query in range(len(hits)):
        for at in range(bounds[query], bounds[query + 1]):
            if terms[at] < 0:
                continue
            having = documents[offsets[terms[at]] : offsets[terms[at] + 1]]
            for hit, document in enumerate(hits[query]):
                if 0 <= document < size:
                    place = lower_bound(having, 0, len(having), document)
                    if place < len(having) and having[place] == document:
                        sums[query, hit] += weights[at]


@kernel
@checked
def _rank(
    offsets: I64,
    documents: I32,
    counts: U16,
    norms: F32,
    first: int,
    bounds: I64,
    terms: I32,
    weights: F32,
    bonus_bounds: I64,
    favoured: I32,
    bonuses: F32,
    sums: Out[F32],
    touched: Out[I32],
    heaps: Out[I64],
) -> None:
    """Heaviest term first. Once the rest cannot lift a new document among the best, they are only
    added to those that still have a chance (MaxScore, which changes no result)."""
    spare = np.empty(heaps.shape[1], np.int64)
    for query in range(len(heaps)):
        own = weights[bounds[query] : bounds[query + 1]]
        total = 0.0
        for weight in own:
            total += weight
        count, is_open, rest = 0, True, total
        if len(bonus_bounds):
            given = slice(bonus_bounds[query], bonus_bounds[query + 1])
            count = _start_with(favoured[given], bonuses[given], first, norms, sums, touched)
        for at in np.argsort(-own):
            term, weight = terms[bounds[query] + at], own[at]
            if 0 <= term < len(offsets) - 1 and weight > 0:
                span = slice(offsets[term], offsets[term + 1])
                if len(documents[span]) > count and 2 * rest < total:
                    spare[:] = heaps[query]
                    floor = _least_of_best(sums, touched[:count], spare) - rest * _ROUNDING
                    if floor > 0:
                        count, is_open = _keep_above(sums, touched[:count], floor), False
                if is_open or count * _COST_OF_A_LOOKUP > len(documents[span]):
                    row = documents[span], counts[span]
                    count = _add(row[0], row[1], norms, weight, is_open, sums, touched, count)
                else:
                    _look_up(documents[span], counts[span], norms, weight, sums, touched[:count])
            rest -= weight
        _drain(sums, touched[:count], first, heaps[query])


@inner
def _start_with(
    favoured: I32, bonuses: F32, first: int, norms: F32, sums: F32, touched: I32
) -> int:
    count = 0
    for at in range(min(len(favoured), len(bonuses))):
        document = favoured[at] - first
        if 0 <= document < len(norms) and norms[document] < np.inf and bonuses[at] > 0:
            touched[count] = document
            count += sums[document] == 0
            sums[document] += bonuses[at]
    return count


@inner
def _share(count: int, norm: np.float32, weight: np.float32) -> np.float32:
    return np.float32(weight * np.float32(count) / (np.float32(count) + norm))


@inner
def _add(
    documents: I32,
    counts: U16,
    norms: F32,
    weight: np.float32,
    is_open: bool,
    sums: F32,
    touched: I32,
    count: int,
) -> int:
    for at in range(min(len(documents), len(counts))):
        document = np.uint32(documents[at])
        if document >= len(norms):
            raise IndexError("postings hold a document that there is not")
        before = sums[document]
        added = _share(counts[at], norms[document], weight)
        counts_in = (added > 0) & (is_open | (before > 0))
        touched[np.uint64(count)] = document
        count += counts_in & (before == 0)
        sums[document] = before + (added if counts_in else np.float32(0))
    return count


@inner
def _look_up(
    documents: I32, counts: U16, norms: F32, weight: np.float32, sums: F32, touched: I32
) -> None:
    for document in touched:
        at = lower_bound(documents, 0, len(documents), document)
        if at < len(documents) and documents[at] == document:
            sums[document] += _share(counts[at], norms[document], weight)


@inner
def _least_of_best(sums: F32, touched: I32, heap: I64) -> float:
    bits = sums.view(np.int32)
    for document in touched:
        offer(heap, bits[np.uint32(document)], 0)
    heap[0] >>= 32
    return float(heap.view(np.float32)[0])


@inner
def _keep_above(sums: F32, touched: I32, floor: float) -> int:
    kept = 0
    for at in range(len(touched)):
        document = np.uint32(touched[at])
        stays = sums[document] * _ROUNDING >= floor
        touched[np.uint64(kept)] = document
        sums[document] *= stays
        kept += stays
    return kept


@inner
def _drain(sums: F32, touched: I32, first: int, heap: I64) -> None:
    bits = sums.view(np.int32)
    for document in touched:
        offer(heap, bits[np.uint32(document)], first + document)
        bits[np.uint32(document)] = 0
