"""Dense vectors of terms and pages. docs/maintainers/relatedness.md has the method."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I8, I32, U8, Array, Bools
from wikisense._core.csr import Csr
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings.table import VectorTable
from wikisense.store.generation import Store

# A vector held in bytes is one of length 1 times this, rounded.
STORED_LENGTH = 127
FULL_TOPICALITY = 255


class TermVectors(NamedTuple):
    # A row for each term: its word vector times `scales`, which is its topic vector's direction.
    table: VectorTable
    centre: F32  # the mean vector of an article, which texts are measured from
    # For each dimension, the factor that gives a text's topic vector. It scales down those of
    # most variance, which encode parts of speech, not subjects.
    scales: F32
    # How near each term's vector is to those of the articles that use it most; 0 if it has none.
    # It is high for "money", which articles are about, and low for "back" or "issue".
    topicalities: U8
    frequencies: I32  # how many articles have each term
    articles: int

    @classmethod
    def of(cls, store: Store) -> "TermVectors":
        part = store.part("vectors")
        return cls(
            part.columns("terms", VectorTable),
            part.array("centre"),
            part.array("scales"),
            part.array("topicalities"),
            store.terms.postings.frequencies,
            part.facts["articles"],
        )

    def take(self, terms: Array) -> F32:
        """Each term's word vector, of length 1; or zeros, if it has none or is ABSENT."""
        return unit_rows(self.table.take(terms) / self.scales)

    def means(self, counts: Csr, kept: Bools | bool = True) -> F32:
        """For each row of (term, count), the weighted mean of the word vectors, at length 1.

        Only the entries that are `kept` count.
        """
        having = self.frequencies.take(counts.ids).astype(np.float32)
        idf = np.log(np.float32(self.articles + 1) / having)
        weights = (1 + np.log(counts.values.astype(np.float32))) * idf * np.sqrt(idf) * kept
        return unit_rows(self.table.sums(counts._replace(values=weights)) / self.scales)

    def centred(self, means: F32) -> F32:
        """Subtracts the mean vector of an article. A text with no known word stays 0."""
        return unit_rows(means - self.centre * means.any(axis=1, keepdims=True))

    def as_topics(self, directions: F32) -> F32:
        return unit_rows(directions * self.scales)


def page_vectors(store: Store) -> VectorTable:
    """A row for each page: its topic vector, of length 1."""
    return store.part("vectors").columns("pages", VectorTable)


def stored(vectors: F32) -> I8:
    return np.rint(vectors * STORED_LENGTH).astype(np.int8)
