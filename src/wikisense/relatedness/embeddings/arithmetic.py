"""The arithmetic of dense vectors that kernels share, and the comparison of texts' vectors."""

import numpy as np

from wikisense._core.arrays import F32, F64, I8, I32, Array, Bools, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.relatedness.embeddings.stored import STORED_LENGTH

# Sums of 256 products are exact to about this.
_ROUNDING = 1e-5
# The cosine that scores 0. Unrelated texts lie on both sides of a right angle.
_LEAST_COSINE = -0.1


def are_known(vectors: Array) -> Bools:
    """Whether each row has anything but zeros."""
    return np.asarray(vectors.any(axis=1))


def compared(vectors: F32, pairs: I32) -> tuple[F64, Bools]:
    """For each pair of rows, their cosine on a scale from 0 to 1, and whether both are known."""
    cosines, known = np.empty(len(pairs)), np.empty(len(pairs), np.bool_)
    _cosines(vectors, pairs, cosines, known)
    return as_scores(cosines), known


def as_scores(cosines: F64) -> F64:
    """Cosines of dense vectors on a scale from 0 to 1."""
    return np.interp(cosines, (_LEAST_COSINE, 1 - _ROUNDING), (0.0, 1.0))


@inner
def dot(a: F32, b: F32) -> float:
    """For lengths that divide by four. Four sums need not wait for each other."""
    first = second = third = fourth = np.float32(0)
    for at in range(min(len(a), len(b)) // 4):
        first += a[4 * at] * b[4 * at]
        second += a[4 * at + 1] * b[4 * at + 1]
        third += a[4 * at + 2] * b[4 * at + 2]
        fourth += a[4 * at + 3] * b[4 * at + 3]
    return np.float64(first + second + (third + fourth))


@inner
def stored_cosine(a: I8, b: I8) -> float:
    total = np.int32(0)
    for place in range(min(len(a), len(b))):
        total = np.int32(total + np.int32(a[place]) * np.int32(b[place]))
    return float(total) / STORED_LENGTH**2


@kernel
def _cosines(vectors: F32, pairs: I32, cosines: Out[F64], known: Out[Bools]) -> None:
    """The cosine is -1 where a vector is all zeros."""
    for pair in range(len(pairs)):
        a, b = vectors[pairs[pair, 0]], vectors[pairs[pair, 1]]
        lengths = np.sqrt(dot(a, a) * dot(b, b))
        cosines[pair], known[pair] = dot(a, b) / lengths if lengths else -1, lengths > 0
