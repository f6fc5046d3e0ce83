"""Dense vectors of terms and pages. docs/maintainers/relatedness.md describes the arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikisense._core.arrays import F32, I32

I8 = NDArray[np.int8]

# A stored vector is one of length 1 times this, rounded.
STORED_LENGTH = 127


class TermVectors(NamedTuple):
    rows: I32  # for each term of the vocabulary, its row; or ABSENT
    table: I8
    weights: F32  # for each row, what its term counts for in a text
    centre: F32  # the mean vector of an article, which texts are measured from
    scales: F32  # for each dimension, the factor that gives a text's topic vector


class PageVectors(NamedTuple):
    rows: I32  # for each page, its row; or ABSENT
    pages: I32  # the page of each row, in rising order
    table: I8  # topic vectors


def stored(vectors: F32) -> I8:
    return np.rint(vectors * STORED_LENGTH).astype(np.int8)
