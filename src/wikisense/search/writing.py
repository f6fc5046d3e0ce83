"""Turns batches of documents into segments, in bounded memory."""

import contextlib
from typing import Any

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U16, Out, offsets_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import kernel
from wikisense._core.strings import Numbering, Strings
from wikisense.search.document_vectors import Reader, in_batches
from wikisense.search.folder import IndexFolder
from wikisense.search.options import IndexOptions
from wikisense.search.origin import fingerprint
from wikisense.search.segment import Batch
from wikisense.search.snapshot import Snapshot
from wikisense.search.words import Terms, stop_words, term_table
from wikisense.store.blocks import BlocksWriter, Compressed
from wikisense.store.generation import Store
from wikisense.text.growing import GrowingVocabulary
from wikisense.text.stems import stems
from wikisense.text.terms import words_of

# A segment is full at this many terms. Each document counts for a few more than it has.
SEGMENT_TERMS = 1 << 25
_COST_OF_A_DOCUMENT, _COST_OF_ITS_CONCEPTS = 8, 600
_LARGEST_COUNT = np.iinfo(np.uint16).max


class Lexicon:
    """The terms of an index while it is updated. Those that it has keep their numbers."""

    def __init__(self, store: Store, old: Snapshot | None) -> None:
        self.store, self._wiki = store, store.terms.vocabulary
        self.alphabet = old.alphabet if old else store.alphabet
        self.growing = GrowingVocabulary(old.stemmer if old else self._wiki.stemmer)
        self._old_words = old.words if old else Strings.from_bytes([])
        self._wiki_terms = np.zeros(0, np.int32)
        if old:
            self.growing.terms.add(old.terms.strings)
            if old.manifest["origin"]["fingerprint"] == fingerprint(store):
                self._wiki_terms = old.state.array("wiki_terms")

    def sequences(self, texts: Strings) -> Terms:
        words = words_of(texts, self.alphabet)
        numbers, distinct = words.numbered()
        table = term_table(distinct, self._wiki, self._terms_of)
        if table.shape[1] == 1:
            return Terms(table.ravel().take(numbers), words.bounds)
        terms = table[numbers]
        return Terms(terms[terms != ABSENT], offsets_of((terms != ABSENT).sum(1))[words.bounds])

    def words(self) -> Strings:
        """For each term, the first word that had it."""
        terms, firsts = np.unique(self.growing.word_terms, return_index=True)
        new = self.growing.words.table.strings.take(firsts[terms >= self._old_words.size])
        return Strings.joined([self._old_words, new])

    def wiki_terms(self) -> I32:
        if len(self._wiki_terms) < self.growing.terms.size:
            new = self.words().between(len(self._wiki_terms), self.growing.terms.size)
            self._wiki_terms = np.append(self._wiki_terms, self._wiki.terms_of(new))
        return self._wiki_terms

    def content_terms(self) -> I32:
        """As `wiki_terms`, with ABSENT for stop words."""
        stops = stems(stop_words(self.store.site.lang).strings, self.growing.stemmer)
        found, terms = self.growing.terms.table.find_all(stops), self.wiki_terms().copy()
        terms[found[found != ABSENT]] = ABSENT
        return terms

    def _terms_of(self, words: Strings) -> I32:
        numbers = self.growing.add(words)
        return self.growing.word_terms[numbers]


class SegmentWriter(contextlib.ExitStack):
    """`finish` completes the segment. Leaving the context without it leaves only litter."""

    def __init__(self, folder: IndexFolder, lexicon: Lexicon, options: IndexOptions) -> None:
        super().__init__()
        self.name, part = folder.new_part("segment")
        self._part = self.enter_context(part)
        self._lexicon, self._texts = lexicon, BlocksWriter(part, "texts")
        self._ids, self._has_numbers = Numbering(), False
        has = lexicon.store.has
        self._vectors = options.vectors and has("vectors")
        # Without dense vectors, `fused` goes by concepts.
        self._concepts = has("esa") and (options.concepts or options.vectors > self._vectors)
        self.terms = self._cost = 0

    @property
    def is_full(self) -> bool:
        return self._cost >= SEGMENT_TERMS

    def add(self, batch: Batch) -> None:
        terms, bounds = self._lexicon.sequences(batch.texts)
        self._part.append("sequences.terms", terms)
        self._part.append_offsets("sequences.bounds", bounds)
        self._texts.append(Compressed.of(batch.texts), np.arange(batch.ids.size))
        for name in ("is_number", "title_lengths", "files"):
            self._part.append(name, getattr(batch, name))
        self._ids.add(batch.ids)
        self._has_numbers |= bool(batch.is_number.any())
        each = _COST_OF_A_DOCUMENT + _COST_OF_ITS_CONCEPTS * self._concepts
        self.terms += len(terms)
        self._cost += len(terms) + each * batch.ids.size

    def finish(self) -> tuple[dict[str, Any], I64, I64]:
        """Returns the part's entry, each document's length, and each term's frequency."""
        part, store = self._part, self._lexicon.store
        sequences = part.written("sequences", Terms)
        postings = _inverted(sequences, self._lexicon.growing.terms.size)
        part.write("postings", postings)
        part.write("ids", self._ids.table)
        reader = Reader(store)
        if self._vectors:
            for terms in in_batches(sequences, self._lexicon.content_terms()):
                part.append("vectors", reader.vectors(terms))
        if self._concepts:
            batches = in_batches(sequences, self._lexicon.content_terms())
            part.write("concepts", reader.inverted_concepts(batches))
        part.facts.update(documents=self._ids.size, has_numbers=self._has_numbers)
        part.facts.update(origin=fingerprint(store), vectors=self._vectors, concepts=self._concepts)
        self.close()
        return part.entry, np.diff(sequences.bounds), postings.lengths


def _inverted(sequences: Terms, terms: int) -> Csr:
    """For each term, (document, count)."""
    ends = np.zeros(terms, np.int64)
    _count_documents(*sequences, np.full(terms, ABSENT, np.int32), ends)
    offsets = offsets_of(ends)
    rows = Csr(offsets, np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.uint16))
    last = np.full(terms, ABSENT, np.int32)
    _fill(*sequences, last, offsets[:-1] - 1, rows.ids, rows.values)
    return rows


@kernel
def _count_documents(terms: I32, bounds: I64, last: Out[I32], frequencies: Out[I64]) -> None:
    for document in range(len(bounds) - 1):
        for at in range(bounds[document], bounds[document + 1]):
            term = np.uint32(terms[np.uint64(at)])
            frequencies[term] += last[term] != document
            last[term] = document


@kernel
def _fill(
    terms: I32, bounds: I64, last: Out[I32], places: Out[I64], documents: Out[I32], counts: Out[U16]
) -> None:
    """`places` has each term's latest entry."""
    seen = np.zeros(len(last), np.int32)
    for document in range(len(bounds) - 1):
        for at in range(bounds[document], bounds[document + 1]):
            term = np.uint32(terms[np.uint64(at)])
            is_new = last[term] != document
            seen[term] = seen[term] * (not is_new) + 1
            places[term] += is_new
            place, last[term] = np.uint64(places[term]), document
            documents[place], counts[place] = document, min(seen[term], _LARGEST_COUNT)
