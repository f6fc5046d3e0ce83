"""An index as one update left it. Documents are numbered through its segments, in order."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Array, Bools
from wikisense._core.idf import idf
from wikisense._core.strings import Strings, StringTable
from wikisense.search import bm25
from wikisense.search.folder import IndexFolder, Manifest
from wikisense.search.results import DocumentId
from wikisense.search.segment import Segment, as_terms
from wikisense.search.words import Terms, stop_words, term_table
from wikisense.store.generation import SIGNS_OF_DAMAGE, Store
from wikisense.store.parts import Part
from wikisense.text.stems import stems

WHOLE = np.iinfo(np.int32).max


class Files(NamedTuple):
    """The files that `sync` has read."""

    data: Array  # with `offsets`, their full paths
    offsets: I64
    stamps: I64  # a hash of the size, the time of change and how it was read


class Snapshot:
    """Immutable, and safe to share between threads. `store` gives the words their meaning."""

    def __init__(
        self, folder: IndexFolder, manifest: Manifest, parts: dict[str, Part], store: Store
    ) -> None:
        self.folder, self.manifest, self.store = folder, manifest, store
        self.state = parts[manifest["state"]]
        self.count: int = self.state.facts["documents"]
        self.stemmer: str | None = self.state.facts["stemmer"]
        sizes = [parts[name].facts["documents"] for name in manifest["segments"]]
        self._firsts = np.array([0, *itertools.accumulate(sizes)])
        self.segments = [
            Segment(name, parts[name], first)
            for name, first in zip(manifest["segments"], self._firsts.tolist(), strict=False)
        ]

    def verify(self) -> None:
        for part in (self.state, *(segment.part for segment in self.segments)):
            part.verify()

    def reading(self) -> "Snapshot":
        """In this context, if a large, unchecked array makes a reader fail, the damage is named."""
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception):
            with self.folder.naming_damage(), self.store.reading():
                if isinstance(error, SIGNS_OF_DAMAGE):
                    self.verify()
                raise error

    @cached_property
    def alphabet(self) -> I32:
        return self.state.array("alphabet")

    @cached_property
    def terms(self) -> StringTable:
        return self.state.columns("terms", StringTable)

    @cached_property
    def words(self) -> Strings:
        """For each term, the first word that had it."""
        return self.state.columns("words", Strings)

    @property
    def frequencies(self) -> I32:
        """For each term, how many of the live documents have it."""
        return self.state.array("frequencies")

    @property
    def lengths(self) -> I32:
        return self.state.array("lengths")

    @property
    def live(self) -> Bools:
        return self.state.array("live")

    @cached_property
    def idf(self) -> F32:
        return idf(self.frequencies, self.count)

    @cached_property
    def is_stop(self) -> Bools:
        terms = self.terms_of(stop_words(self.store.site.lang).strings)
        marks = np.zeros(self.words.size, np.bool_)
        marks[terms[terms != ABSENT]] = True
        return marks

    @cached_property
    def bm25(self) -> bm25.Bm25:
        norms = bm25.length_norms(self.lengths, self.live)
        return bm25.Bm25([bm25.Shard(s.first, s.postings, norms[s.span]) for s in self.segments])

    def terms_of(self, words: Strings) -> I32:
        return self.terms.find_all(stems(words, self.stemmer))

    def term_table(self, words: Strings) -> I32:
        return term_table(words, self.store.terms.vocabulary, self.terms_of)

    def find(self, ids: Strings) -> I64:
        """The live document that has each id, or ABSENT."""
        found = np.full(ids.size, ABSENT, np.int64)
        for segment in self.segments:
            own = segment.ids.find_all(ids)
            has = (own != ABSENT) & self.live[segment.span][own]
            found[has] = own[has] + segment.first
        return found

    def by_segment(self, documents: Array) -> Iterator[tuple[Segment, Array | slice, Array]]:
        """Each segment that has some of these documents, their places, and their numbers in it."""
        if len(self.segments) == 1:
            yield self.segments[0], slice(None), documents
            return
        owners = np.searchsorted(self._firsts, documents, "right") - 1
        for number, segment in enumerate(self.segments):
            if len(places := np.flatnonzero(owners == number)):
                yield segment, places, documents[places] - segment.first

    def sequences(self, documents: Array, most: int = WHOLE) -> Terms:
        """The first `most` terms of each document."""
        if len(self.segments) == 1:
            return as_terms(self.segments[0].sequence_bytes(documents, most))
        order, parts, done = np.empty(len(documents), np.int64), [], 0
        for segment, places, own in self.by_segment(documents):
            parts.append(segment.sequence_bytes(own, most))
            order[places] = np.arange(done, done := done + len(own))
        return as_terms(Strings.joined(parts).take(order))

    def ids(self, documents: Array) -> list[DocumentId]:
        if len(self.segments) == 1:
            return self.segments[0].ids_of(documents)
        ids = np.empty(len(documents), object)
        for segment, places, own in self.by_segment(documents):
            ids[places] = segment.ids_of(own)
        return list(ids.tolist())

    def document(self, number: int) -> tuple[str | None, str]:
        """A document's title and text."""
        segment, _, own = next(self.by_segment(np.array([number])))
        batch = segment.batch(own)
        content, length = batch.texts.raw(0), int(batch.title_lengths[0])
        return content[:length].decode() or None, content[length + bool(length) :].decode()
