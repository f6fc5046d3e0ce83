"""Writes one segment, from new documents or from those of other segments."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, I32, Array, offsets_of, rows_of
from wikisense._core.strings import Numbering, Strings
from wikisense.search.analysis import TermNumbering
from wikisense.search.array_file import ArrayFileWriter
from wikisense.search.chunking import Chunks, chunks_of
from wikisense.search.document_vectors import WikiReader, in_batches
from wikisense.search.encoder_vectors import (
    IndexEncoder,
    KnownVectors,
    QuantisedVectors,
    texts_to_encode,
)
from wikisense.search.entries import IndexEntry
from wikisense.search.folder import IndexFolder
from wikisense.search.metadata import ENTITY, value_key, value_keys
from wikisense.search.options import IndexOptions
from wikisense.search.origin import fingerprint
from wikisense.search.postings import inverted
from wikisense.search.segment import IndexSegment, PassageSpans, StoredFields
from wikisense.search.words import TermRuns, stop_marks
from wikisense.store.blocks import BlocksWriter, Compressed
from wikisense.store.generation import Store
from wikisense.text.doc import DocWords

# A segment is held in memory while it is written, and written again when a document is deleted
# from it. It is full at this cost: one for each term, and the following for other things.
SEGMENT_COST = 1 << 24
_COST_OF_A_PASSAGE, _COST_OF_ITS_ENCODING, _COST_OF_CONCEPTS, _BYTES_FOR_ONE = 24, 64, 600, 16


@dataclass(frozen=True)
class IndexSetup:
    """What every segment of an index is made with."""

    store: Store
    options: IndexOptions
    stemmer: str | None
    encoder: IndexEncoder | None = None
    # Gives the names of each text's entities, if they are to be indexed.
    entities_of: Callable[[list[str]], list[list[str]]] | None = None

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.store)

    @cached_property
    def reader(self) -> WikiReader:
        return WikiReader(self.store)

    @property
    def stores_vectors(self) -> bool:
        return self.options.vectors and self.store.has("vectors")

    @property
    def stores_concepts(self) -> bool:
        """In a wiki that is too small for dense vectors, `fused` goes by concepts."""
        stand_in = self.options.vectors and not self.stores_vectors
        return self.store.has("esa") and (self.options.concepts or stand_in)


class SegmentWriter:
    def __init__(self, setup: IndexSetup) -> None:
        self._setup, self._arrays, self.cost = setup, ArrayFileWriter(), 0
        self._terms = TermNumbering(setup.store, setup.stemmer)
        self._ids, self._value_keys = Numbering(), Numbering()
        self._texts = BlocksWriter(self._arrays, "texts")
        self._metadata = BlocksWriter(self._arrays, "metadata")
        self._vectors: list[Array] = []

    def add(self, entries: list[IndexEntry], ids: Strings, known: KnownVectors) -> None:
        setup, fields = self._setup, _stored_fields(entries, ids)
        chunks = chunks_of(fields.texts, setup.store.site.lang)
        sequences, variants = self._terms.analyse(_pieces(fields, chunks))
        title_words = np.zeros(len(entries), np.int64)
        if len(fields.titles.data):
            title_words = np.diff(DocWords(fields.titles, setup.store).words.bounds)
        self._append_documents(fields, title_words.astype(np.int32), self._values(entries))
        spans = PassageSpans(chunks.starts, chunks.ends, _first_characters(fields.texts, chunks))
        self._append_passages(chunks.bounds, spans, chunks.sections, sequences, variants)
        if setup.encoder:
            texts = texts_to_encode(fields.titles, fields.texts, *chunks)
            self._arrays.write("encoded", setup.encoder.passages(texts, known))

    def copy(self, segment: IndexSegment, documents: Array) -> None:
        """Take over some documents, in rising order, without analysing or encoding them again."""
        part, passages = segment.part, segment.passages
        terms = _Renumbering(segment.words, self._terms.terms_of)
        values = _Renumbering(segment.values.keys.strings, self._value_keys.add)
        has_vectors = part.has("vectors") and part.facts["origin"] == self._setup.fingerprint
        for some, fields in segment.stored(documents):
            own_values = values.of(segment.values.of_documents.take(some))
            self._append_documents(fields, part.array("title_words")[some], own_values)
            own, bounds = segment.passages_of(some)
            spans = PassageSpans(*(column[own] for column in segment.spans))
            analysed = terms.of(passages.sequences.take(own)), terms.of(passages.variants.take(own))
            self._append_passages(bounds, spans, segment.sections.take(own), *analysed)
            if has_vectors:
                self._vectors.append(part.array("vectors")[some])
            if self._setup.encoder:
                rows, scales = part.columns("encoded", QuantisedVectors)
                self._arrays.write("encoded", QuantisedVectors(rows[own], scales[own]))

    def finish(self, folder: IndexFolder) -> IndexSegment:
        arrays, table = self._arrays, self._terms.growing.terms.table
        bounds = arrays.array("passage_bounds")
        sequences, variants = (
            TermRuns(terms, own[bounds])
            for terms, own in (arrays.written(name, TermRuns) for name in ("sequences", "variants"))
        )
        words = self._terms.first_words()
        arrays.write("postings", inverted(sequences, variants, words.size))
        arrays.write("terms", table)
        arrays.write("words", words)
        arrays.write("ids", self._ids.table)
        arrays.write("value_keys", self._value_keys.table)
        store = self._setup.store
        wiki_terms = store.terms.vocabulary.terms_of(words)
        arrays.append("wiki_terms", wiki_terms)
        is_stop = stop_marks(table, store.site.lang, self._setup.stemmer)
        self._write_meaning(sequences, np.where(is_stop, np.int32(ABSENT), wiki_terms))
        arrays.facts.update(documents=self._ids.size, passages=int(bounds[-1]), terms=words.size)
        arrays.facts.update(cost=self.cost, origin=self._setup.fingerprint)
        arrays.facts.update(has_numbers=bool(arrays.array("is_number").any()))
        return IndexSegment(*folder.save("segment", arrays))

    def _write_meaning(self, sequences: TermRuns, wiki_terms: I32) -> None:
        setup = self._setup
        if setup.stores_vectors:
            vectors: Iterable[Array] = self._vectors
            if sum(map(len, self._vectors)) < self._ids.size:
                vectors = map(setup.reader.vectors, in_batches(sequences, wiki_terms))
            for rows in vectors:
                self._arrays.append("vectors", rows)
        if setup.stores_concepts:
            concepts = setup.reader.inverted_concepts(in_batches(sequences, wiki_terms))
            self._arrays.write("concepts", concepts)

    def _values(self, entries: list[IndexEntry]) -> TermRuns:
        if not (self._setup.entities_of or any(entry.metadata for entry in entries)):
            return TermRuns(np.zeros(0, np.int32), np.zeros(len(entries) + 1, np.int64))
        keys = [[*value_keys(entry.metadata)] if entry.metadata else [] for entry in entries]
        if self._setup.entities_of:
            texts = [f"{e.title}\n\n{e.text}" if e.title else e.text for e in entries]
            for own, names in zip(keys, self._setup.entities_of(texts), strict=True):
                own += (value_key(ENTITY, name) for name in names)
        distinct = [dict.fromkeys(own) for own in keys]
        numbers = self._value_keys.add(Strings.from_texts(key for own in distinct for key in own))
        return TermRuns(numbers, offsets_of(np.array(list(map(len, distinct)))))

    def _append_documents(self, fields: StoredFields, title_words: I32, values: TermRuns) -> None:
        arrays, size = self._arrays, fields.ids.size
        self._ids.add(fields.ids)
        self._texts.append(Compressed.of(fields.texts))
        self._metadata.append(Compressed.of(fields.metadata))
        arrays.append_runs("titles", fields.titles)
        arrays.append("is_number", fields.is_number)
        arrays.append("files", fields.files)
        arrays.append("title_words", title_words)
        self._append_terms("values", values)
        self.cost += (len(fields.texts.data) + len(fields.metadata.data)) // _BYTES_FOR_ONE
        self.cost += _COST_OF_CONCEPTS * self._setup.stores_concepts * size

    def _append_passages(
        self,
        bounds: Array,
        spans: PassageSpans,
        sections: Strings,
        terms: TermRuns,
        variants: TermRuns,
    ) -> None:
        self._arrays.append_offsets("passage_bounds", bounds)
        self._arrays.write("spans", spans)
        self._arrays.append_runs("sections", sections)
        self._append_terms("sequences", terms)
        self._append_terms("variants", variants)
        each = _COST_OF_A_PASSAGE + _COST_OF_ITS_ENCODING * bool(self._setup.encoder)
        self.cost += each * sections.size

    def _append_terms(self, name: str, texts: TermRuns) -> None:
        self._arrays.append(f"{name}.terms", texts.terms)
        self._arrays.append_offsets(f"{name}.bounds", texts.bounds)
        self.cost += len(texts.terms)


class _Renumbering:
    """From an old segment's numbers to the new one's. What no document uses is left behind."""

    def __init__(self, strings: Strings, numbers_of: Callable[[Strings], I32]) -> None:
        self._strings, self._numbers_of = strings, numbers_of
        self._numbers = np.full(strings.size, ABSENT, np.int32)

    def of(self, texts: TermRuns) -> TermRuns:
        new = np.unique(texts.terms[self._numbers[texts.terms] == ABSENT])
        self._numbers[new] = self._numbers_of(self._strings.take(new))
        return TermRuns(self._numbers[texts.terms], texts.bounds)


def _stored_fields(entries: list[IndexEntry], id_strings: Strings) -> StoredFields:
    ids, texts, titles, metadata, _, files = zip(*entries, strict=True)
    nothing = Strings(np.zeros(0, np.uint8), np.zeros(len(ids) + 1, np.int64))
    encoded = (json.dumps(own) if own else "" for own in metadata)
    return StoredFields(
        id_strings,
        np.array([type(key) is int for key in ids], np.bool_),
        Strings.from_texts(title or "" for title in titles) if any(titles) else nothing,
        Strings.from_texts(texts),
        Strings.from_texts(encoded) if any(metadata) else nothing,
        np.array(files, np.int64),
    )


def _pieces(fields: StoredFields, chunks: Chunks) -> Strings:
    """What is indexed for each passage: all since the one before, so its headings too. The first
    also has the document's title."""
    texts, heads = fields.texts, np.zeros(fields.texts.size, np.int64)
    if len(fields.titles.data):
        titles = Strings.from_bytes([title and title + b". " for title in fields.titles.raws()])
        texts, heads = texts.prefixed(titles), titles.lengths
    ends = (texts.offsets[:-1] + heads)[rows_of(chunks.bounds)] + chunks.ends
    ends[chunks.bounds[1:] - 1] = texts.offsets[1:]
    return Strings(texts.data, np.append(0, ends))


def _first_characters(texts: Strings, chunks: Chunks) -> I32:
    if not chunks.starts.any():
        return chunks.starts
    bases = texts.offsets[rows_of(chunks.bounds)]
    continuations = np.flatnonzero(texts.data & 0xC0 == 0x80)
    before, upto = np.searchsorted(continuations, [bases, bases + chunks.starts])
    firsts: I32 = (chunks.starts - (upto - before)).astype(np.int32)
    return firsts
