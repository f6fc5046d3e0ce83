"""Operations on sparse rows. Those that compare vectors need each row's ids in order."""

from collections.abc import Callable, Sequence

import numpy as np

from wikisense._core.arrays import F64, I32, Array, Bools, Out, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import kernel
from wikisense._core.topk import heaviest_entries


def where(rows: Csr, chosen: Bools) -> Csr:
    """The rows with only the chosen entries."""
    return Csr(offsets_of(chosen)[rows.offsets], rows.ids[chosen], rows.values[chosen])


def places(rows: Csr) -> Array:
    """The place of each entry in its row."""
    return np.arange(len(rows.ids)) - np.repeat(rows.offsets[:-1], rows.lengths)


def unit_vectors(rows: Csr, most: int | None = None) -> Csr:
    """Each row of positive weights, cut to its `most` heaviest entries and scaled to length 1."""
    cut = heaviest_entries(rows, most or len(rows.ids))
    owners = cut.entry_rows()
    lengths = np.sqrt(np.bincount(owners, cut.values.astype(np.float64) ** 2))
    return cut._replace(values=(cut.values / lengths[owners]).astype(np.float32))


def joined(make: Callable[[I32], Csr], items: I32, at_once: int) -> Csr:
    """The rows for all items, made a few at a time to bound the memory that making them takes."""
    starts = range(0, max(len(items), 1), at_once)
    return concatenated([make(items[at : at + at_once]) for at in starts])


def concatenated(parts: Sequence[Csr]) -> Csr:
    lengths, ids, values = zip(*((p.lengths, p.ids, p.values) for p in parts), strict=True)
    return Csr(offsets_of(np.concatenate(lengths)), np.concatenate(ids), np.concatenate(values))


def cosines(vectors: Csr, a: Array, b: Array) -> F64:
    """For each pair of numbers of unit vectors, the dot product."""
    products = np.empty(len(a))
    _dot(vectors, a.astype(np.int32), b.astype(np.int32), products)
    # With float32 weights, equal vectors would score just under 1.
    return np.where(products > 1 - 1e-6, 1.0, products)


def shared_entries(vectors: Csr) -> tuple[I32, F64]:
    """The ids that two vectors both have, and each one's share of their cosine."""
    (a_ids, a_weights), (b_ids, b_weights) = vectors.row(0), vectors.row(1)
    shared, in_a, in_b = np.intersect1d(a_ids, b_ids, assume_unique=True, return_indices=True)
    products = a_weights[in_a].astype(np.float64) * b_weights[in_b]
    return shared, products / products.sum()


@kernel
def _dot(vectors: Csr, a: I32, b: I32, products: Out[F64]) -> None:
    offsets, ids, values = vectors
    for pair in range(len(products)):
        in_a, in_b, total = offsets[a[pair]], offsets[b[pair]], 0.0
        a_end, b_end = offsets[a[pair] + 1], offsets[b[pair] + 1]
        while in_a < a_end and in_b < b_end:
            left, right = ids[in_a], ids[in_b]
            if left == right:
                total += np.float64(values[in_a]) * values[in_b]
            in_a += left <= right
            in_b += right <= left
        products[pair] = total
