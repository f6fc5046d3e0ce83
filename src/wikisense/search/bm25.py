"""BM25 as Lucene scores it, over the postings of a wiki or of an index's segments."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, U16, Array, Bools, Out
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.postings import Postings, read_entry, seek
from wikisense._core.topk import Ranking, keep_largest, key_of, scratch_size, split_key

K1, B = 1.5, 0.75
# So many documents' sums stay in the processor's fastest cache.
_WINDOW = 4096
_FEW_DOCUMENTS = 96
# Looking for one document in a term's postings costs about as much as reading this many of them.
_COST_OF_A_LOOKUP = 40
# A cursor in a term's postings: its next entry, the row's end and size, and the document reached.
_AT, _END, _SIZE, _DOCUMENT = range(4)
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
    postings: Postings
    norms: F32
    # Gives its own rows for the queries' terms, with ABSENT for those that it lacks.
    rows_of: Callable[[I32], I32] = lambda terms: terms


class Bm25:
    """A query is a row of distinct (term, weight). The weight includes the idf."""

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
        weights = weights.astype(np.float32, copy=False)
        keys = np.zeros((len(bounds) - 1, k), np.int64)
        for first, (offsets, entries, skips, _), norms, rows_of in self._shards:
            asked = bounds, rows_of(terms), weights
            _rank(offsets, entries, skips, norms, first, *asked, *bonuses, keys)
        return Ranking.of_keys(keys)

    def coverage(self, queries: Csr, hits: Ranking) -> F32:
        """For each hit, the sum of the weights of its query's terms that it has."""
        sums = np.zeros(hits.scores.shape, np.float32)
        for first, postings, _, rows_of in self._shards:
            rows = queries._replace(ids=rows_of(queries.ids))
            for query, documents in enumerate(hits.documents):
                terms, weights = rows.row(query)
                has = postings.counts_in(terms, documents - first) > 0
                sums[query] += (has * weights[:, None]).sum(axis=0)
        return sums * (hits.scores > 0)


@kernel
def _rank(
    offsets: I64,
    entries: U16,
    skips: I32,
    norms: F32,
    first: int,
    bounds: I64,
    terms: I32,
    weights: F32,
    bonus_bounds: I64,
    favoured: I32,
    bonuses: F32,
    keys: Out[I64],
) -> None:
    """Scores a window of documents at a time, and updates each query's row of `keys`.

    Terms that together cannot lift a document among the best so far are only added to those that
    heavier terms found, and that still have a chance. This is MaxScore, which changes no result.
    """
    k, room = keys.shape[1], 2 * keys.shape[1] + _WINDOW
    sums, touched = np.zeros(_WINDOW, np.float32), np.empty(_WINDOW + 1, np.int32)
    best, scores = np.empty(room, np.int32), np.empty(room, np.float32)
    scratch = np.empty(scratch_size(room), np.int32)
    cursors, factors = np.empty(4 * len(terms), np.int64), np.empty(len(terms), np.float32)
    for query in range(len(keys) if k else 0):
        own = slice(bounds[query], bounds[query + 1])
        used, total = _open(offsets, entries, terms[own], weights[own], cursors, factors)
        size, floor = _from_keys(keys[query], best, scores)
        bonus = bonus_bounds[query] if len(bonus_bounds) else 0
        last_bonus = bonus_bounds[query + 1] if len(bonus_bounds) else 0
        for base in range(0, len(norms), _WINDOW):
            window, count, rest = norms[base : base + _WINDOW], 0, total
            while bonus < last_bonus and favoured[bonus] < first + base + len(window):
                place = favoured[bonus] - first - base
                if place >= 0 and window[place] < np.inf and bonuses[bonus] > 0:
                    touched[count] = place
                    count += sums[place] == 0
                    sums[place] += bonuses[bonus]
                bonus += 1
            for term in range(used):
                cursor, is_open = cursors[4 * term :], rest * _ROUNDING > floor
                if not is_open:
                    count = _keep_above(sums, touched[:count], floor / _ROUNDING - rest)
                    if not count:
                        break
                if is_open or count * _COST_OF_A_LOOKUP * len(norms) > cursor[_SIZE] * _WINDOW:
                    count = _add(
                        entries, skips, cursor, base, window, factors[term], is_open, sums, touched,
                        count,
                    )  # fmt: skip
                else:
                    _put_in_order(sums, touched[:count])
                    _add_to(
                        touched[:count], entries, skips, cursor, base, window, factors[term], sums
                    )
                rest -= factors[term]
            count = _keep_above(sums, touched[:count], floor)
            _put_in_order(sums, touched[:count])
            for at in range(count):
                place = touched[at]
                best[size], scores[size], sums[place] = first + base + place, sums[place], 0
                size += 1
            if size > (k + k // 2 if floor else k):
                size, floor = keep_largest(best[:size], scores[:size], k, scratch)
        size = keep_largest(best[:size], scores[:size], k, scratch)[0]
        for at in range(size):
            keys[query, at] = key_of(scores[at], best[at])


@inner
def _open(
    offsets: I64, entries: U16, terms: I32, weights: F32, cursors: I64, factors: F32
) -> tuple[int, float]:
    """A cursor and a factor for each term, the heaviest first. Returns their number and sum."""
    used, total = 0, 0.0
    for at in range(len(terms)):
        start, end = row_span(offsets, len(entries), terms[at])
        if start < end and weights[at] > 0:
            place = used
            while place and factors[place - 1] < weights[at]:
                factors[place] = factors[place - 1]
                for field in range(4 * place, 4 * place + 4):
                    cursors[field] = cursors[field - 4]
                place -= 1
            cursors[4 * place + _AT], cursors[4 * place + _END] = start, end
            cursors[4 * place + _DOCUMENT], cursors[4 * place + _SIZE] = 0, end - start
            factors[place], used, total = weights[at], used + 1, total + weights[at]
    return used, total


@inner
def _from_keys(keys: I64, documents: I32, scores: F32) -> tuple[int, float]:
    """The hits in earlier shards. Returns their number, and the score that a new one must pass."""
    size, floor = 0, np.inf
    while size < len(keys) and keys[size]:
        scores[size], documents[size] = split_key(keys[size])
        size, floor = size + 1, min(floor, scores[size])
    return size, floor if size == len(keys) else 0.0


@inner
def _share(count: int, norm: np.float32, weight: np.float32) -> np.float32:
    return np.float32(weight * np.float32(count) / (np.float32(count) + norm))


@inner
def _add(
    entries: U16,
    skips: I32,
    cursor: I64,
    base: int,
    norms: F32,
    weight: np.float32,
    is_open: bool,
    sums: F32,
    touched: I32,
    count: int,
) -> int:
    """Reads a term's postings in the window. Unless `is_open`, they add no new document."""
    at, end, document = cursor[_AT], cursor[_END], cursor[_DOCUMENT]
    if not is_open:
        at, document, _ = seek(entries, skips, at, end, document, base)
    while at < end:
        following, uses = read_entry(entries, at, document)
        place = np.uint64(following - base)
        if place >= np.uint64(len(norms)):
            if following >= base:
                break
        elif is_open:
            if uses:
                before, added = sums[place], _share(uses, norms[place], weight)
                touched[np.uint64(count)], sums[place] = place, before + added
                count += (before == 0) & (added > 0)
        elif sums[place] > 0 and uses:
            sums[place] += _share(uses, norms[place], weight)
        at, document = at + 1, following
    cursor[_AT], cursor[_DOCUMENT] = at, document
    return count


@inner
def _add_to(
    places: I32,
    entries: U16,
    skips: I32,
    cursor: I64,
    base: int,
    norms: F32,
    weight: np.float32,
    sums: F32,
) -> None:
    """Looks for a term in just these documents of the window, which are in order."""
    at, end, document = cursor[_AT], cursor[_END], cursor[_DOCUMENT]
    for hit in range(len(places)):
        place = places[hit]
        at, document, uses = seek(entries, skips, at, end, document, base + place)
        if uses:
            sums[place] += _share(uses, norms[place], weight)
    cursor[_AT], cursor[_DOCUMENT] = at, document


@inner
def _keep_above(sums: F32, touched: I32, floor: float) -> int:
    """Forgets the documents whose sums do not exceed `floor`. Returns how many are left."""
    kept = 0
    for at in range(len(touched)):
        place = np.uint32(touched[at])
        stays = sums[place] > floor
        touched[np.uint64(kept)] = place
        sums[place] *= np.float32(stays)
        kept += stays
    return kept


@inner
def _put_in_order(sums: F32, touched: I32) -> None:
    """Sorts the places that have a sum: many by reading the window, and a few by insertion."""
    if len(touched) > _FEW_DOCUMENTS:
        place = count = 0
        while count < len(touched) and place < len(sums):
            touched[np.uint64(count)] = place
            count, place = count + (sums[np.uint64(place)] > 0), place + 1
        return
    for at in range(1, len(touched)):
        moved, place = touched[at], at
        while place and touched[place - 1] > moved:
            touched[place], place = touched[place - 1], place - 1
        touched[place] = moved
