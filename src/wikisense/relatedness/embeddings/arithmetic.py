"""The arithmetic of dense vectors, shared by the build and by queries."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, Array, Bools, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import inner, kernel
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings.stored import I8, TermVectors


def weighted_sums(weights: Csr, table: Array) -> F32:
    """For each row of (row of the table, weight), their weighted sum. ABSENT adds nothing."""
    sums = np.zeros((weights.size, table.shape[1]), np.float32)
    values = np.ascontiguousarray(weights.values, np.float32)
    _sum(Csr(weights.offsets, weights.ids, values), table, sums)
    return sums


def products_with(table: I8, vector: F32) -> F32:
    """Each row's dot product, to five digits: in whole numbers it is several times faster."""
    step = max(float(np.abs(vector).max()), 1e-20) / np.iinfo(np.int16).max
    products = np.empty(len(table), np.float32)
    _multiply(table, np.rint(vector / step).astype(np.int16), products)
    products *= step
    return products


def are_known(vectors: Array) -> Bools:
    """Whether each row has anything but zeros."""
    return np.asarray(vectors.any(axis=1))


def mean_of_terms(vectors: TermVectors, counts: Csr) -> F32:
    """For each row of (term, count), the weighted mean of its terms' vectors, at length 1."""
    return mean_of_rows(vectors, counts._replace(ids=vectors.rows[counts.ids]))


def mean_of_rows(vectors: TermVectors, counts: Csr) -> F32:
    """As `mean_of_terms`, with rows of the table in place of terms."""
    weights = (1 + np.log(counts.values, dtype=np.float32)) * vectors.weights[counts.ids]
    return unit_rows(weighted_sums(counts._replace(values=weights), vectors.table))


def centred(vectors: TermVectors, means: F32) -> F32:
    """Subtracts the mean vector of an article. A text with no known word stays 0."""
    return unit_rows(means - vectors.centre * means.any(axis=1, keepdims=True))


def as_topics(vectors: TermVectors, directions: F32) -> F32:
    """Scales down the dimensions of most variance, which encode parts of speech, not subjects."""
    return unit_rows(directions * vectors.scales)


@kernel
def _sum(weights: Csr, table: Array, sums: Out[F32]) -> None:
    for row in range(len(sums)):
        end = weights.offsets[row + 1]
        # Four rows at a time let their reads from memory overlap.
        for at in range(weights.offsets[row], end, 4):
            a, of_a = _entry(weights, at, end, len(table))
            b, of_b = _entry(weights, at + 1, end, len(table))
            c, of_c = _entry(weights, at + 2, end, len(table))
            d, of_d = _entry(weights, at + 3, end, len(table))
            for place in range(sums.shape[1]):
                first = of_a * table[a, place] + of_b * table[b, place]
                sums[row, place] += first + (of_c * table[c, place] + of_d * table[d, place])


@kernel
def _multiply(table: I8, vector: Array, products: Out[F32]) -> None:
    """32 bits hold the sum of up to 512 products."""
    for row in range(len(products)):
        total = np.int32(0)
        for place in range(min(len(vector), table.shape[1])):
            total = np.int32(total + np.int32(table[row, place]) * np.int32(vector[place]))
        products[row] = total


@inner
def _entry(weights: Csr, at: int, end: int, rows: int) -> tuple[np.uint32, np.float32]:
    if at >= end or weights.ids[at] == ABSENT:
        return np.uint32(0), np.float32(0)
    if not 0 <= weights.ids[at] < rows:
        raise IndexError("a table of vectors lacks a row")
    return np.uint32(weights.ids[at]), weights.values[at]
