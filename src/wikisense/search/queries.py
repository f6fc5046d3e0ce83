"""A batch of queries, as each method needs them."""

from typing import NamedTuple

from wikisense._core.csr import Csr
from wikisense.search.snapshot import Snapshot
from wikisense.search.words import QueryWords, Terms
from wikisense.text.doc import Docs


class Queries(NamedTuple):
    words: QueryWords
    sequences: Terms  # the index's terms that the words have as they stand
    terms: Csr  # (the index's term, how much it counts)

    @classmethod
    def of(cls, texts: list[str], index: Snapshot) -> "Queries":
        words = QueryWords.of(Docs(texts, index.store))
        sequences = words.as_terms(index.term_table(words.words))
        return cls(words, sequences, sequences.counted())

    def weighted(self, index: Snapshot) -> Csr:
        """The terms, with their weights for BM25."""
        offsets, terms, counts = self.terms
        return Csr(offsets, terms, counts * index.idf.take(terms))
