"""BM25 as Lucene scores it, over the postings of a wiki or of an index's segments."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, U16, Array, Bools, Out, as_int32
from wikisense._core.bisection import lower_bound
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.postings import Postings, read_entry, seek
from wikisense._core.topk import (
    BY_DOCUMENT,
    BY_SCORE,
    Ranking,
    keep_largest,
    key_of,
    scratch_size,
    sort_keys,
    split_key,
)

K1, B = 1.5, 0.75
# The sums of a window of documents stay in the processor's cache.
_FIRST_WINDOW, _WINDOW = 4096, 16_384
# Looking for one document in a term's postings costs about as much as reading this many of them.
_COST_OF_A_LOOKUP = 40
# A cursor in a term's postings: its next entry, the row's end and size, and the document reached.
_AT, _END, _SIZE, _DOCUMENT = range(4)
# Sums of 32-bit weights are exact to well within this.
_ROUNDING = 1.001
_NO_BONUSES = Csr(
    np.frombuffer(b"", np.int64), np.frombuffer(b"", np.int32), np.frombuffer(b"", np.float32)
)

_per_thread = threading.local()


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
    postings: Postings
    norms: F32
    # Gives its own rows for the queries' terms, with ABSENT for those that it lacks.
    rows_of: Callable[[I32], I32] = lambda terms: terms
    # For each of its terms, what it counts for as a variant. Those rows follow the terms' own.
    variant_factors: F32 = np.zeros(0, np.float32)


class Bm25:
    """A query is a row of distinct (term, weight). The weight, a float32, includes the idf."""

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards

    def among(self, chosen: Bools) -> "Bm25":
        """The same, but it finds only the chosen documents. Their scores do not change."""
        never = np.float32(np.inf)
        return Bm25(
            [
                s._replace(norms=np.where(chosen[s.first :][: len(s.norms)], s.norms, never))
                for s in self._shards
            ]
        )

    def rank(self, queries: Csr, k: int, bonuses: Csr = _NO_BONUSES) -> Ranking:
        """`bonuses` has a row of (document, score) for each query, which is added to BM25's.

        Its documents must be in rising order.
        """
        bounds, terms, weights = queries
        shape = len(bounds) - 1, k
        documents, scores = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        # It is put back only after the kernel succeeds, so a failure cannot leave sums behind.
        scratch: tuple[F32, I32] = vars(_per_thread).pop("scratch", None) or (
            np.zeros(_WINDOW, np.float32),
            np.empty(3 * _WINDOW, np.int32),
        )
        for first, (offsets, entries, skips, _), norms, rows_of, variants in self._shards:
            shard, asked = (
                (offsets, entries, skips, norms, variants, first),
                (bounds, rows_of(terms), weights),
            )
            arguments = *shard, *asked, *bonuses, *scratch, documents, scores
            _rank(*arguments)
        _per_thread.scratch = scratch
        return Ranking(documents, scores)

    def coverage(self, queries: Csr, hits: Ranking) -> F32:
        """For each hit, the sum of the weights of its query's terms that it has."""
        askers = queries.entry_rows()
        asked, counts = hits.documents[askers], np.zeros((len(askers), 1), np.int32)
        for first, postings, _, rows_of, _ in self._shards:
            counts = counts + postings.counts_in(rows_of(queries.ids), asked - np.int32(first))
        sums = np.zeros(hits.scores.shape, np.float32)
        for asker, weight, has in zip(askers.tolist(), queries.values, counts > 0, strict=True):
            sums[asker] += weight * has
        return sums * (hits.scores > 0)


@kernel
def _rank(
    offsets: I64,
    entries: U16,
    skips: I32,
    norms: F32,
    variant_factors: F32,
    first: int,
    bounds: I64,
    terms: I32,
    weights: F32,
    bonus_bounds: I64,
    favoured: I32,
    bonuses: F32,
    sums: Out[F32],
    touched: Out[I32],
    documents: Out[I32],
    their_scores: Out[F32],
) -> None:
    """Scores a window of documents at a time, and updates each query's row of hits.

    Terms that together cannot lift a document among the best so far are only added to those that
    heavier terms found, and that still have a chance. This is MaxScore, which changes no result.
    `sums` is left at 0. `touched` lists the places that have a sum, some more than once.
    """
    k, room = documents.shape[1], documents.shape[1] + len(sums)
    best, scores = np.empty(room, np.int32), np.empty(room, np.float32)
    found, scratch = np.empty(room, np.int64), np.empty(scratch_size(room), np.int32)
    rows, cursors = np.empty(2 * len(terms), np.int64), np.empty(8 * len(terms), np.int64)
    for query in range(len(documents) if k else 0):
        own = slice(bounds[query], bounds[query + 1])
        used, total = _open(
            offsets, len(entries), variant_factors, terms[own], weights[own], rows, cursors
        )
        size, floor = _resume(documents[query], their_scores[query], found, best, scores)
        own = (
            slice(bonus_bounds[query], bonus_bounds[query + 1])
            if len(bonus_bounds)
            else slice(0, 0)
        )
        base = 0
        while base < len(norms):
            # The first windows are small, since nothing is pruned until there are some hits.
            window, rest = norms[base : base + min(base + _FIRST_WINDOW, len(sums))], total
            count = _start_with(favoured[own], bonuses[own], first + base, window, sums, touched)
            for term in range(used):
                cursor, weight = cursors[4 * term :], split_key(rows[term])[0]
                bar, rest = floor / _ROUNDING - rest, rest - weight  # type: ignore[assignment]
                if bar < 0:
                    count = _add(entries, cursor, base, window, weight, sums, touched, count)
                elif count:
                    _add_to_best(
                        entries,
                        skips,
                        cursor,
                        base,
                        window,
                        weight,
                        sums,
                        touched[:count],
                        bar,
                        len(norms),
                        found,
                    )
            count = _drain(
                sums, touched[:count], floor, k, best[size:], scores[size:], scratch, found
            )
            for at in range(count):
                scores[size], best[size] = split_key(found[at] - first - base)
                size += 1
            if size > k:
                size, floor = keep_largest(best[:size], scores[:size], k, scratch)
            base += len(window)
        for at in range(size):
            found[at] = key_of(scores[at], best[at])
        _write_sorted(found[:size], BY_SCORE, documents[query], their_scores[query])


@inner
def _open(
    offsets: I64, entries: int, variants: F32, terms: I32, weights: F32, rows: I64, cursors: I64
) -> tuple[int, float]:
    """Writes a key of (weight, row) for each row to read, the heaviest first, and a cursor in it.

    Returns their number, and the sum of their weights.
    """
    used, total = 0, 0.0
    for at in range(len(terms)):
        term, weight = terms[at], weights[at]
        if term >= 0 and weight > 0:
            rows[used], used = key_of(weight, term), used + 1
            if term < len(variants) and variants[term] > 0:
                rows[used] = key_of(weight * variants[term], as_int32(term + len(variants)))
                used += 1
    sort_keys(rows[:used], BY_SCORE)
    for place in range(used):
        weight, row = split_key(rows[place])
        start, end = row_span(offsets, entries, as_int32(row))
        cursors[4 * place + _AT], cursors[4 * place + _END] = start, end
        cursors[4 * place + _DOCUMENT], cursors[4 * place + _SIZE] = 0, end - start
        total += weight  # type: ignore[assignment]
    return used, total


@inner
def _resume(hits: I32, of_hits: F32, keys: I64, documents: I32, scores: F32) -> tuple[int, float]:
    """Takes up the hits in earlier shards. Returns their number, and the score to pass."""
    size = 0
    while size < len(hits) and of_hits[size] > 0:
        keys[size], size = key_of(of_hits[size], hits[size]), size + 1
    _write_sorted(keys[:size], BY_DOCUMENT, documents, scores)
    return size, np.float64(of_hits[len(hits) - 1])


@inner
def _write_sorted(keys: I64, order: int, documents: I32, scores: F32) -> None:
    sort_keys(keys, order)
    for at in range(len(keys)):
        scores[at], documents[at] = split_key(keys[at])


@inner
def _share(count: int, norm: np.float32, weight: np.float32) -> np.float32:
    return np.float32(weight * np.float32(count) / (np.float32(count) + norm))


@inner
def _start_with(favoured: I32, bonuses: F32, base: int, norms: F32, sums: F32, touched: I32) -> int:
    """Gives the window's documents their bonuses. Returns how many have one."""
    count = 0
    for at in range(lower_bound(favoured, 0, len(favoured), base), len(favoured)):
        place = favoured[at] - base
        if place >= len(norms) or count == len(norms):
            break
        if place >= 0 and norms[place] < np.inf:
            touched[count], count = place, count + 1
            sums[place] += bonuses[at]
    return count


@inner
def _add(
    entries: U16,
    cursor: I64,
    base: int,
    norms: F32,
    weight: np.float32,
    sums: F32,
    touched: I32,
    count: int,
) -> int:
    """Adds a term to all its documents in the window. Returns the new length of `touched`."""
    if count + len(norms) > len(touched):
        count = 0
        for at in range(len(norms)):
            touched[count], count = at, count + (sums[at] > 0)
    at, end, document = cursor[_AT], cursor[_END], cursor[_DOCUMENT] - base
    # Every posting is listed. A test of its sum would make each step wait for the one before.
    while at < end and count < len(touched):
        following, uses = read_entry(entries, at, document)
        place = np.uint64(following)
        if place < np.uint64(len(norms)):
            if uses:
                sums[place] += _share(uses, norms[place], weight)
                touched[np.uint64(count)], count = following, count + 1
        elif following >= 0:
            break
        at, document = at + 1, following
    cursor[_AT], cursor[_DOCUMENT] = at, document + base
    return count


@inner
def _add_to_best(
    entries: U16,
    skips: I32,
    cursor: I64,
    base: int,
    norms: F32,
    weight: np.float32,
    sums: F32,
    touched: I32,
    bar: float,
    documents: int,
    found: I64,
) -> None:
    """Adds a term to the window's documents that are above `bar`: by look-ups, if they are few."""
    end, least = cursor[_END], np.float32(bar)
    at, document, _ = seek(entries, skips, cursor[_AT], end, cursor[_DOCUMENT], base)
    expected = cursor[_SIZE] * len(norms) // documents
    count = _above(sums, touched, bar, found) if 4 * len(touched) < expected else expected
    if count * _COST_OF_A_LOOKUP < expected:
        for hit in range(count):
            own = split_key(found[hit])[1]
            uses = seek(entries, skips, at, end, document, base + own)[2]
            if uses:
                sums[own] += _share(uses, norms[own], weight)
        end = at
    while at < end:
        following, uses = read_entry(entries, at, document)
        place = np.uint64(following - base)
        if place >= np.uint64(len(norms)):
            break
        if sums[place] > least and uses:
            sums[place] += _share(uses, norms[place], weight)
        at, document = at + 1, following
    cursor[_AT], cursor[_DOCUMENT] = at, document


@inner
def _above(sums: F32, touched: I32, bar: float, found: I64) -> int:
    """Writes a key for each place whose sum exceeds `bar`, once. Returns how many there are."""
    count, least = 0, np.float32(bar)
    for at in range(len(touched)):
        place = np.uint32(touched[at])
        if sums[place] > least:
            found[count], sums[place], count = key_of(sums[place], touched[at]), 0, count + 1
    for at in range(count):
        score, own = split_key(found[at])
        sums[own] = score
    return count


@inner
def _drain(
    sums: F32, touched: I32, floor: float, k: int, ids: I32, scores: F32, scratch: I32, found: I64
) -> int:
    """Empties the window. Those that may be among the best `k` go to `found`, as keys in order."""
    count = _above(sums, touched, floor, found)
    if count > 2 * k:
        for at in range(count):
            scores[at] = split_key(found[at])[0]
        least = keep_largest(ids[:count], scores[:count], k, scratch)[1]
        count = _above(sums, touched, least / _ROUNDING, found)
    sort_keys(found[:count], BY_DOCUMENT)
    if 16 * len(touched) > len(sums):
        for at in range(len(sums)):
            sums[at] = 0
    else:
        for at in range(len(touched)):
            sums[np.uint32(touched[at])] = 0
    return count
