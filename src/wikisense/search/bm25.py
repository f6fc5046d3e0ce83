"""BM25 as Lucene scores it, over the postings of a wiki or of an index's segments."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, U16, Array, Out
from wikisense._core.bisection import lower_bound
from wikisense._core.csr import Csr
from wikisense._core.idf import idf as idf
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.topk import Ranking, offer

K1, B = 1.5, 0.75
# A binary search in a term's postings costs about as much as reading this many of them.
_COST_OF_A_LOOKUP = 40
# Sums of 32-bit weights are exact to well within this.
_ROUNDING = 1.001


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


class Bm25:
    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards
        self._room = max((len(shard.norms) for shard in shards), default=0) + 1
        self._per_thread = threading.local()

    def rank(self, queries: Csr, k: int) -> Ranking:
        """A query is a row of distinct (term, weight). The weight includes the idf."""
        heaps = np.zeros((queries.size, k), np.int64)
        bounds, terms, weights = *queries[:2], queries.values.astype(np.float32, copy=False)
        # It is put back only after the kernel succeeds, so a failure cannot leave sums behind.
        sums, touched = vars(self._per_thread).pop("scratch", None) or (
            np.zeros(self._room, np.float32),
            np.empty(self._room, np.int32),
        )
        for first, postings, norms in self._shards:
            _rank(*postings, norms, first, bounds, terms, weights, sums, touched, heaps)
        self._per_thread.scratch = sums, touched
        return Ranking.of_heaps(heaps)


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
        for at in np.argsort(-own):
            term, weight = terms[bounds[query] + at], own[at]
            if term + 1 < len(offsets):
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
