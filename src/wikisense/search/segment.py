"""A run of documents that were indexed together. docs/search.md describes the arrays."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Array, Bools
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings, StringTable
from wikisense.search.results import DocumentId
from wikisense.search.words import Terms
from wikisense.store.blocks import Blocks
from wikisense.store.parts import Part

_TERM_BYTES = 4


class Batch(NamedTuple):
    """Documents as a segment stores them."""

    ids: Strings
    is_number: Bools  # whether the id was given as an int
    texts: Strings  # each after its title and a line break, if it has a title
    title_lengths: I32  # in bytes
    files: I64  # the key of the file that it was read from, or 0


class Segment:
    def __init__(self, name: str, part: Part, first: int) -> None:
        self.name, self.part, self.first = name, part, first
        self.size: int = part.facts["documents"]
        self.span = slice(first, first + self.size)

    @cached_property
    def ids(self) -> StringTable:
        return self.part.columns("ids", StringTable)

    @cached_property
    def postings(self) -> Csr:
        """Terms that came into the index after this segment have no row."""
        return self.part.columns("postings", Csr)

    @cached_property
    def sequences(self) -> Terms:
        return self.part.columns("sequences", Terms)

    @cached_property
    def texts(self) -> Blocks:
        return Blocks(self.part, "texts")

    def ids_of(self, documents: Array) -> list[DocumentId]:
        ids: list[DocumentId] = [*self.ids.strings.texts_of(documents)]
        if self.part.facts["has_numbers"]:
            for at in np.flatnonzero(self.part.array("is_number")[documents]).tolist():
                ids[at] = int(ids[at])
        return ids

    def sequence_bytes(self, documents: Array, most: int) -> Strings:
        """The first `most` terms of each document, as bytes."""
        terms, bounds = self.sequences
        starts = bounds[documents]
        ends = np.minimum(bounds[documents + 1], starts + most)
        if len(starts) and not 0 <= starts.min() <= ends.max() <= len(terms):
            raise IndexError("a document's terms lie outside its segment")
        return Strings.from_spans(terms.view(np.uint8), starts * _TERM_BYTES, ends * _TERM_BYTES)

    def batch(self, documents: I64) -> Batch:
        """Some documents, which must be in order and near each other."""
        starts, ends = self.texts.starts[documents], self.texts.ends[documents]
        first, last = int(starts[0]), int(ends[-1])
        data = self.texts.between(first, last) if last > first else np.empty(0, np.uint8)
        return Batch(
            self.ids.strings.take(documents),
            self.part.array("is_number")[documents],
            Strings.from_spans(data, starts - first, ends - first),
            self.part.array("title_lengths")[documents],
            self.part.array("files")[documents],
        )


def as_terms(sequences: Strings) -> Terms:
    return Terms(sequences.data.view(np.int32), sequences.offsets // _TERM_BYTES)
