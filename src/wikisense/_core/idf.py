"""Document frequencies, and the weights that follow from them."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, Array
from wikisense._core.csr import Csr


def document_frequencies(postings: Csr, terms: Array) -> I64:
    """How many documents have each of these terms; 0 for ABSENT."""
    return np.where(terms == ABSENT, 0, postings.offsets[terms + 1] - postings.offsets[terms])


def idf(frequencies: Array, documents: int) -> F32:
    """Inverse document frequency as BM25 has it: always above 0, and finite for an unseen term."""
    weights: F32 = np.log((documents + 1) / (frequencies + 0.5)).astype(np.float32)
    return weights
