"""A segment: documents that were indexed or merged together, with their own vocabulary.

docs/maintainers/search.md lists its arrays. Terms and documents are numbered within the segment.
"""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Array, Bools, offsets_of, split_evenly
from wikisense._core.postings import Postings
from wikisense._core.strings import Strings, StringTable
from wikisense.search.array_file import ArrayFile
from wikisense.search.metadata import FieldValues
from wikisense.search.postings import inverted
from wikisense.search.results import DocumentId, IndexedDocument
from wikisense.search.words import TermRuns
from wikisense.store.blocks import Blocks

_BYTES_AT_ONCE = 1 << 19


class StoredFields(NamedTuple):
    """Some documents, as they were given."""

    ids: Strings
    is_number: Bools  # whether the id was an int
    titles: Strings
    texts: Strings
    metadata: Strings  # in JSON; empty where there is none
    files: I64  # the key of the file that each was read from, or 0


class PassageSpans(NamedTuple):
    """Where each passage lies in its document's text."""

    starts: I32  # in bytes
    ends: I32
    first_characters: I32  # `starts`, in code points


class SearchableTexts:
    """A segment's documents, or its passages, as search reads them."""

    def __init__(self, part: ArrayFile, bounds: I64 | None) -> None:
        """`bounds` groups the passages into documents."""
        self._part, self._bounds = part, bounds

    @cached_property
    def sequences(self) -> TermRuns:
        """Each text's terms, in order."""
        return self._grouped("sequences")

    @cached_property
    def variants(self) -> TermRuns:
        """The terms of other spellings by which each text may be found; see `analysis.py`."""
        return self._grouped("variants")

    @cached_property
    def postings(self) -> Postings:
        """As `inverted` gives them. Those of passages are made at their first use."""
        if self._bounds is not None:
            return self._part.columns("postings", Postings)
        return inverted(self.sequences, self.variants, self._part.facts["terms"])

    def _grouped(self, name: str) -> TermRuns:
        terms, bounds = self._part.columns(name, TermRuns)
        return TermRuns(terms, bounds if self._bounds is None else bounds[self._bounds])


class IndexSegment:
    """Never changes, so every snapshot that has it shares what it has loaded."""

    def __init__(self, name: str, part: ArrayFile) -> None:
        self.name, self.part = name, part
        self.size: int = part.facts["documents"]
        self.cost: int = part.facts["cost"]

    @cached_property
    def ids(self) -> StringTable:
        return self.part.columns("ids", StringTable)

    @cached_property
    def titles(self) -> Strings:
        return self.part.columns("titles", Strings)

    @cached_property
    def terms(self) -> StringTable:
        return self.part.columns("terms", StringTable)

    @cached_property
    def words(self) -> Strings:
        """For each term, the first word that had it."""
        return self.part.columns("words", Strings)

    @property
    def passage_bounds(self) -> I64:
        """Document `i` has the passages from `passage_bounds[i]` to `passage_bounds[i + 1]`."""
        return self.part.array("passage_bounds")

    @cached_property
    def spans(self) -> PassageSpans:
        return self.part.columns("spans", PassageSpans)

    @cached_property
    def sections(self) -> Strings:
        return self.part.columns("sections", Strings)

    @cached_property
    def documents(self) -> SearchableTexts:
        return SearchableTexts(self.part, self.passage_bounds)

    @cached_property
    def passages(self) -> SearchableTexts:
        if self.part.facts["passages"] == self.size:
            return self.documents
        return SearchableTexts(self.part, None)

    @cached_property
    def values(self) -> FieldValues:
        part = self.part
        return FieldValues(
            part.columns("value_keys", StringTable), part.columns("values", TermRuns)
        )

    def passages_of(self, documents: Array) -> tuple[I64, I64]:
        """The numbers of these documents' passages, and where each document's are among them."""
        firsts = self.passage_bounds[documents]
        counts = self.passage_bounds[documents + 1] - firsts
        bounds = offsets_of(counts)
        return np.arange(bounds[-1]) + (firsts - bounds[:-1]).repeat(counts), bounds

    def ids_of(self, documents: list[int]) -> list[DocumentId]:
        data, offsets, is_number = self._id_views
        ids: list[Any] = [data[offsets[n] : offsets[n + 1]].decode() for n in documents]
        if is_number is None:
            return ids
        return [int(id) if is_number[n] else id for n, id in zip(documents, ids, strict=True)]

    def stored(self, documents: Array) -> Iterator[tuple[Array, StoredFields]]:
        """Documents in rising order, read a few neighbours at a time."""
        texts, metadata = self._texts, self._metadata
        places = np.append(texts.offsets[documents] + metadata.offsets[documents], 0)
        places[-1] = places[-2] + 1 if len(documents) else 0
        for run in split_evenly(places, _BYTES_AT_ONCE) if len(documents) else ():
            some = documents[run.start : run.stop]
            yield some, StoredFields(
                self.ids.strings.take(some),
                self.part.array("is_number")[some],
                self.titles.take(some),
                _strings(texts, some),
                _strings(metadata, some),
                self.part.array("files")[some],
            )  # fmt: skip

    def document(self, number: int) -> IndexedDocument:
        """One document. `read` is quicker for many."""
        (id,) = self.ids_of([number])
        text = self._texts.raw(number).decode()
        return IndexedDocument(id, self.titles.text(number) or None, text, self.metadata(number))

    def read(self, documents: Array) -> Iterator[IndexedDocument]:
        """Documents in rising order."""
        for some, fields in self.stored(documents):
            columns = fields.titles.texts(), fields.texts.texts(), fields.metadata.raws()
            for id, title, text, metadata in zip(self.ids_of(some.tolist()), *columns, strict=True):
                yield IndexedDocument(id, title or None, text, json.loads(metadata or "{}"))

    def metadata(self, document: int) -> dict[str, object]:
        metadata: dict[str, object] = json.loads(self._metadata.raw(document) or "{}")
        return metadata

    def passage_text(self, document: int, passage: int) -> str:
        """Only the blocks that hold it are read, however long the document."""
        base, (starts, ends, _) = int(self._texts.offsets[document]), self.spans
        data = self._texts.between(base + int(starts[passage]), base + int(ends[passage]))
        return data.tobytes().decode()

    @cached_property
    def _id_views(self) -> tuple[bytes, memoryview, memoryview | None]:
        """For a few items, Python's own views are several times quicker than NumPy's."""
        is_number = self.part.array("is_number").data if self.part.facts["has_numbers"] else None
        return self.ids.data.tobytes(), self.ids.offsets.data, is_number

    @cached_property
    def _texts(self) -> Blocks:
        return Blocks(self.part, "texts")

    @cached_property
    def _metadata(self) -> Blocks:
        return Blocks(self.part, "metadata")


def _strings(blocks: Blocks, numbers: Array) -> Strings:
    first = int(numbers[0])
    return blocks.strings(range(first, int(numbers[-1]) + 1)).take(numbers - first)
