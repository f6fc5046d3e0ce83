"""An index's terms and documents as a wiki's ESA concepts and dense vectors.

What a segment has not stored is worked out on first use, and kept in memory.
"""

import copy
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I8, I32, Array, offsets_of, split_evenly
from wikisense._core.csr import Csr
from wikisense.relatedness.embeddings.measure import Vectors
from wikisense.relatedness.embeddings.stored import stored
from wikisense.relatedness.esa.measure import Esa
from wikisense.search.origin import fingerprint
from wikisense.search.segment import IndexSegment
from wikisense.search.snapshot import Snapshot
from wikisense.search.words import QueryWords, TermRuns
from wikisense.store.generation import Store

# How many concepts a document's or a term's vector keeps.
_CONCEPTS_KEPT = 300
# Up to this many, reading all documents once is quicker than reading some for each query.
_FEW_DOCUMENTS = 2000
_TERMS_AT_ONCE = 1 << 17
_TEXTS_AT_ONCE = 2048


class WikiReader:
    """Makes vectors with one wiki. Its methods take rows of (that wiki's term, count)."""

    def __init__(self, store: Store, esa: Esa | None = None) -> None:
        self.store = store
        if esa is not None:
            self.esa = esa

    @cached_property
    def esa(self) -> Esa:
        return Esa(self.store)

    @cached_property
    def _cut_esa(self) -> Esa:
        cut = copy.copy(self.esa)
        cut.index = cut.index._replace(vector_size=min(cut.index.vector_size, _CONCEPTS_KEPT))
        return cut

    @cached_property
    def _vectors(self) -> Vectors:
        return Vectors(self.store, self.esa)

    def concepts(self, terms: Csr) -> Csr:
        return self._cut_esa.vectors_of_terms(terms)

    def vectors(self, terms: Csr) -> I8:
        return stored(self._vectors.of_terms(terms))

    def query_vectors(self, terms: Csr) -> I8:
        """A query whose words are all too rare to have vectors gets that of their concepts."""
        vectors = self._vectors.of_terms(terms)
        if len(lacking := np.flatnonzero(~vectors.any(axis=1))):
            vectors[lacking] = self._vectors.of_concepts(self.concepts(terms.take(lacking)))
        return stored(vectors)

    def inverted_concepts(self, batches: Iterable[Csr]) -> Csr:
        """For each concept, (text, weight)."""
        parts = [self.concepts(terms) for terms in batches]
        lengths = np.concatenate([np.zeros(0, np.int64), *(part.lengths for part in parts)])
        ids = np.concatenate([np.zeros(0, np.int32), *(part.ids for part in parts)])
        values = np.concatenate([np.zeros(0, np.float32), *(part.values for part in parts)])
        texts = Csr(offsets_of(lengths), ids, values).entry_rows()
        return Csr.summed(ids, texts, values, len(self.esa.index.concepts))


def in_batches(sequences: TermRuns, wiki_terms: I32) -> Iterator[Csr]:
    """Rows of (wiki's term, count), for a few texts at a time."""
    terms, bounds = sequences
    costs = bounds + np.arange(len(bounds)) * (_TERMS_AT_ONCE // _TEXTS_AT_ONCE)
    for texts in split_evenly(costs, _TERMS_AT_ONCE):
        own = bounds[texts.start : texts.stop + 1]
        yield TermRuns(wiki_terms[terms[own[0] : own[-1]]], own - own[0]).counted()


def singly(terms: I32) -> Csr:
    """A text of each term alone."""
    return TermRuns(terms, np.arange(len(terms) + 1)).counted()


def weighted_sum(rows: Csr, numbers: Array, weights: Array, size: int) -> F64:
    """The sum of some sparse rows, each times its weight, as a dense one."""
    taken = rows.take(numbers)
    products = taken.values * np.repeat(weights, taken.lengths)
    return np.bincount(taken.ids, products, size).astype(np.float64, copy=False)


class ConceptSpace:
    """An index in one concept space. Across languages, `asker` reads queries in the other one."""

    def __init__(
        self, index: Snapshot, reader: WikiReader, asker: WikiReader | None = None
    ) -> None:
        self.index, self.reader, self.asker = index, reader, asker or reader
        self._stored_as = None if asker else fingerprint(reader.store)
        self._vectors: dict[str, I8] = {}
        self._concepts: dict[str, Csr] = {}

    @cached_property
    def wiki_terms(self) -> I32:
        """For each term of the index, the wiki's term; ABSENT for a stop word."""
        lexicon = self.index.lexicon
        terms = np.empty(lexicon.size, np.int32)
        for segment in self.index.segments:
            terms[lexicon.places_of(segment)] = (
                segment.part.array("wiki_terms")
                if segment.part.facts["origin"] == self._stored_as
                else self.reader.store.terms.vocabulary.terms_of(segment.words)
            )
        return np.where(lexicon.is_stop, np.int32(ABSENT), terms)

    def query_terms(self, words: QueryWords) -> Csr:
        return words.in_wiki(self.asker.store.terms.vocabulary)

    def query_concepts(self, words: QueryWords) -> Csr:
        return self.asker.esa.vectors_of_terms(self.query_terms(words))

    def concepts_of(self, documents: Array) -> Csr:
        terms, bounds = self.index.documents.sequences(documents)
        return self.reader.concepts(TermRuns(self.wiki_terms[terms], bounds).counted())

    def cosines(self, concepts: I32, weights: Array, among: Array | None = None) -> F64:
        """Of an ESA vector with every document, or with those `among` and 0 for the rest."""
        cosines = np.zeros(len(self.index.documents.live))
        if among is not None and len(cosines) > _FEW_DOCUMENTS:
            query = np.bincount(concepts, weights, len(self.reader.esa.index.concepts))
            rows = self.concepts_of(among)
            products = query[rows.ids] * rows.values
            cosines[among] = np.bincount(rows.entry_rows(), products, len(among))
            return cosines
        for segment in self.index.segments:
            postings = self._concept_postings(segment)
            cosines[self.index.documents.spans[segment]] = weighted_sum(
                postings, concepts, weights, segment.size
            )
        return cosines * (
            self.index.documents.live if among is None else np.bincount(among, None, len(cosines))
        )

    def related_terms(self, terms: I32) -> Iterator[F64]:
        """For each of the asker's terms, its relatedness to every term of the index."""
        vectors = self.asker.concepts(singly(terms))
        for row in range(vectors.size):
            yield weighted_sum(self._term_postings, *vectors.row(row), self.index.lexicon.size)

    def vectors(self, segment: IndexSegment) -> I8:
        if segment.name not in self._vectors:
            if self._has_stored(segment, "vectors"):
                self._vectors[segment.name] = segment.part.array("vectors")
            else:
                batches = self._batches(segment)
                self._vectors[segment.name] = np.vstack(list(map(self.reader.vectors, batches)))
        return self._vectors[segment.name]

    def _concept_postings(self, segment: IndexSegment) -> Csr:
        if segment.name not in self._concepts:
            self._concepts[segment.name] = (
                segment.part.columns("concepts", Csr)
                if self._has_stored(segment, "concepts.ids")
                else self.reader.inverted_concepts(self._batches(segment))
            )
        return self._concepts[segment.name]

    @cached_property
    def _term_postings(self) -> Csr:
        terms = np.arange(self.index.lexicon.size, dtype=np.int32)
        used = np.where(self.index.documents.frequencies > 0, self.wiki_terms, np.int32(ABSENT))
        alone = TermRuns(terms, np.arange(len(terms) + 1))
        return self.reader.inverted_concepts(in_batches(alone, used))

    def _has_stored(self, segment: IndexSegment, name: str) -> bool:
        return segment.part.has(name) and segment.part.facts["origin"] == self._stored_as

    def _batches(self, segment: IndexSegment) -> Iterator[Csr]:
        own = self.wiki_terms[self.index.lexicon.places_of(segment)]
        return in_batches(segment.documents.sequences, own)
