"""The weight that follows from a term's document frequency."""

import numpy as np

from wikisense._core.arrays import F32, Array


def idf(frequencies: Array, documents: int) -> F32:
    """Inverse document frequency as BM25 has it: always above 0, and finite for an unseen term."""
    weights: F32 = np.log((documents + 1) / (frequencies + 0.5)).astype(np.float32)
    return weights
