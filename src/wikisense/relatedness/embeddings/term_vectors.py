"""Learns the terms' vectors: their PMI with the words nearby, reduced by a randomised SVD."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I8, I32, I64, Array, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.topk import keep_largest, scratch_size
from wikisense.building.external_sort import entry_ranges, write_transposed
from wikisense.building.spilling import scratch_part
from wikisense.building.workspace import Workspace
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings.stored import stored
from wikisense.relatedness.embeddings.table import DIMENSIONS

# These were chosen on the development sets.
_WINDOW = 4  # words on each side; the nearer count for more
_CONTEXTS = 20_000  # the commonest terms: the space is fitted to them, and they describe all others
_CONTEXT_EXPONENT = 0.75  # keeps rare contexts from dominating (Levy et al. 2015)
_CONTEXTS_KEPT = 3000  # for each term
_PMI_SHIFT = 2.0
_LEAST_WEIGHT = 0.1
# The weight of a term's vector as a context, which draws it towards the words that occur near it.
_AS_CONTEXT = 0.5
_SPARE_DIMENSIONS = 64
_ITERATIONS = 3
_SEED = 0

_TERMS_AT_ONCE = 2000


class _Uses(NamedTuple):
    """Term `i` stands at the places of `words` listed from `offsets[i]` to `offsets[i + 1]`."""

    words: I32
    offsets: I64
    places: I32
    shares: F32  # of each context, among all


def learn_terms(work: Workspace, words: I32, size: int) -> tuple[I8, F32]:
    """A vector for each of `size` terms, and how widely the terms spread in each dimension."""
    uses = _with_places_on_disk(work, _uses(words, size))
    batches = [range(at, min(at + _TERMS_AT_ONCE, size)) for at in range(0, size, _TERMS_AT_ONCE)]
    fitted = batches[: _CONTEXTS // _TERMS_AT_ONCE]
    projection, vectors = _reduced(work, *_fitted_contexts(work, fitted, uses))
    centre = vectors.mean(axis=0)
    rest = work.map("projecting", _projected, batches[len(fitted) :], uses, projection, centre)
    table, spreads = np.concatenate([_finished(vectors, centre), *rest]), vectors.std(axis=0)
    # A wiki with very few kinds of context fills fewer dimensions.
    lacking = (0, DIMENSIONS - len(spreads))
    return np.pad(table, ((0, 0), lacking)), np.pad(spreads, lacking)


def weighted_sums(weights: Csr, table: F32) -> F32:
    """The product of sparse rows and a dense table."""
    sums = np.zeros((weights.size, table.shape[1]), np.float32)
    _sum(weights.offsets.astype(np.int64, copy=False), weights.ids, weights.values, table, sums)
    return sums


def _uses(words: I32, size: int) -> _Uses:
    offsets = np.zeros(size + 1, np.int64)
    places = np.empty(np.count_nonzero(words != ABSENT), np.int32)
    _sort_places(words, offsets, places)
    shares = np.diff(offsets)[:_CONTEXTS] ** _CONTEXT_EXPONENT
    return _Uses(words, offsets, places, (shares / shares.sum()).astype(np.float32))


def _with_places_on_disk(work: Workspace, uses: _Uses) -> _Uses:
    with scratch_part(work, "uses") as part:
        part.append("places", uses.places)
    return uses._replace(places=part.finished().array("places"))


def _fitted_contexts(work: Workspace, batches: list[range], uses: _Uses) -> tuple[Csr, Csr]:
    """The contexts of each of these terms, and the terms of each context."""
    with scratch_part(work, "contexts") as part:
        for rows in work.map("counting", _contexts_of, batches, uses):
            part.append_runs("contexts", rows)
        write_transposed(work, part, "terms", "contexts", len(uses.shares))
    return part.written("contexts", Csr), part.written("terms", Csr)


def _contexts_of(terms: range, uses: _Uses) -> Csr:
    room = len(terms) * _CONTEXTS_KEPT + len(uses.shares) + 1
    rows = Csr(
        np.zeros(len(terms) + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
    )
    _weigh_contexts(uses, terms.start, rows)
    size = rows.offsets[-1]
    return Csr(rows.offsets, rows.ids[:size].copy(), rows.values[:size].copy())


def _projected(terms: range, uses: _Uses, projection: F32, centre: F32) -> I8:
    return _finished(unit_rows(weighted_sums(_contexts_of(terms, uses), projection)), centre)


def _finished(vectors: F32, centre: F32) -> I8:
    return stored(unit_rows(vectors - centre * vectors.any(axis=1, keepdims=True)))


def _reduced(work: Workspace, contexts: Csr, transposed: Csr) -> tuple[F32, F32]:
    """The projection of a term's contexts onto U·√S, and the vectors of these terms."""
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    random = np.random.default_rng(_SEED)
    basis = random.standard_normal((transposed.size, DIMENSIONS + _SPARE_DIMENSIONS), np.float32)
    # BLAS's rounding depends on its number of threads, and builds must be reproducible.
    with threadpool_limits(1, "blas"):
        for _ in range(_ITERATIONS):
            basis = _product(work, transposed, _product(work, contexts, basis))
            axes, lengths = _principal_axes(basis)
            basis = (basis @ (axes / lengths)).astype(np.float32)
        reduced = _product(work, contexts, basis)
        axes, lengths = _principal_axes(reduced)
        rotation = (axes / np.sqrt(lengths))[:, :DIMENSIONS].astype(np.float32)
        projection = basis @ rotation
        as_contexts = unit_rows(projection * lengths[:DIMENSIONS].astype(np.float32))
        return projection, unit_rows(unit_rows(reduced @ rotation) + _AS_CONTEXT * as_contexts)


def _principal_axes(matrix: F32) -> tuple[Array, Array]:
    """The right singular vectors and the singular values, largest first, without those near 0."""
    precise = matrix.astype(np.float64)
    squares, axes = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(squares > 1e-12 * squares[-1])[::-1]
    return axes[:, kept], np.sqrt(squares[kept])


def _product(work: Workspace, rows: Csr, table: F32) -> F32:
    blocks = (rows.between(block.start, block.stop) for block in entry_ranges(rows.offsets))
    return np.concatenate(list(work.map("reducing", weighted_sums, blocks, table)))


@kernel
def _sum(offsets: I64, ids: I32, weights: F32, table: F32, sums: Out[F32]) -> None:
    for row in range(len(sums)):
        end = offsets[row + 1]
        # Four rows at a time let their reads from memory overlap.
        for at in range(offsets[row], end, 4):
            a, of_a = _entry(ids, weights, at, end)
            b, of_b = _entry(ids, weights, at + 1, end)
            c, of_c = _entry(ids, weights, at + 2, end)
            d, of_d = _entry(ids, weights, at + 3, end)
            for place in range(sums.shape[1]):
                first = of_a * table[a, place] + of_b * table[b, place]
                sums[row, place] += first + (of_c * table[c, place] + of_d * table[d, place])


@inner
def _entry(ids: I32, weights: F32, at: int, end: int) -> tuple[np.uint32, np.float32]:
    return (np.uint32(ids[at]), weights[at]) if at < end else (np.uint32(0), np.float32(0))


@kernel
def _sort_places(words: I32, offsets: Out[I64], places: Out[I32]) -> None:
    for word in words:
        offsets[word + 1] += word != ABSENT
    total = 0
    for at in range(1, len(offsets)):
        offsets[at], total = total, total + offsets[at]
    # A counting sort: offsets[i + 1] now holds term i's start, and advances to its end.
    for place, word in enumerate(words):
        if word != ABSENT:
            places[offsets[word + 1]] = place
            offsets[word + 1] += 1


@kernel
def _weigh_contexts(uses: _Uses, first: int, rows: Out[Csr]) -> None:
    counts = np.zeros(len(uses.shares), np.float32)
    scratch = np.empty(scratch_size(len(counts)), np.int32)
    for row in range(len(rows.offsets) - 1):
        ids, values = rows.ids[rows.offsets[row] :], rows.values[rows.offsets[row] :]
        found, total = _count_contexts(uses, first + row, counts, ids)
        strong = 0
        for context in ids[:found]:
            weight = _weight(counts[context], total * uses.shares[context])
            counts[context] = 0
            ids[strong], values[strong] = context, weight
            strong += weight > _LEAST_WEIGHT
        kept, _ = keep_largest(ids[:strong], values[:strong], _CONTEXTS_KEPT, scratch)
        rows.offsets[row + 1] = rows.offsets[row] + kept


@inner
def _weight(count: float, expected: float) -> float:
    """A shifted PMI that fades to 0 rather than being cut there, discounted for small counts."""
    return float(np.log1p(count / expected * np.exp(-_PMI_SHIFT)) * count / (count + _WINDOW))


@inner
def _count_contexts(uses: _Uses, term: int, counts: F32, contexts: I32) -> tuple[int, float]:
    found, total = 0, 0.0
    for place in uses.places[uses.offsets[term] : uses.offsets[term + 1]]:
        for step in range(-_WINDOW, _WINDOW + 1):
            context = uses.words[place + step]
            if 0 <= context < len(counts) and context != term:
                weight = _WINDOW + 1 - abs(step)
                contexts[found] = context
                found += counts[context] == 0
                counts[context] += weight
                total += weight
    return found, total
