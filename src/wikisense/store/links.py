"""Links between pages: where each stands in its article, and the graph both ways."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, Array, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.store.blocks import BlocksWriter
from wikisense.store.pages import Bodies
from wikisense.store.parts import Part, PartWriter
from wikisense.store.span_rows import SpanRows, compressed_rows


class Spans(NamedTuple):
    """Article `i` has the links from `offsets[i]` to `offsets[i + 1]`."""

    offsets: I64
    starts: I32  # in bytes of the article's body
    ends: I32
    kinds: U8  # LinkKind
    pages: I32  # the targets, with redirects followed

    def between(self, start: int, stop: int) -> "Spans":
        """The links of consecutive articles, numbered from 0."""
        links = slice(self.offsets[start], self.offsets[stop])
        columns = self.starts[links], self.ends[links], self.kinds[links], self.pages[links]
        return Spans(self.offsets[start : stop + 1] - links.start, *columns)

    def where(self, chosen: np.ndarray) -> "Spans":
        """Only the links that a mask chooses."""
        offsets = np.searchsorted(np.flatnonzero(chosen), self.offsets)
        columns = self.starts[chosen], self.ends[chosen], self.kinds[chosen], self.pages[chosen]
        return Spans(offsets, *columns)

    def sources(self) -> I32:
        """The article of each link."""
        return rows_of(self.offsets)

    def anchors(self, bodies: Bodies) -> Strings:
        """The text of each link, given the bodies of the same articles."""
        bases = bodies.starts[self.sources()]
        return Strings.from_spans(bodies.data, bases + self.starts, bases + self.ends)


class SpansWriter:
    def __init__(self, part: PartWriter) -> None:
        self._part, self._places = part, BlocksWriter(part, "spans.places")

    def append(self, spans: Spans) -> None:
        self._part.append_offsets("spans.offsets", spans.offsets)
        self._part.append("spans.pages", spans.pages)
        rows = np.column_stack([spans.kinds, spans.starts, spans.ends])
        self._places.append(compressed_rows(rows, spans.offsets))


class StoredSpans:
    """Every article's links. Their targets are at hand; the rest is compressed."""

    def __init__(self, part: Part) -> None:
        self.offsets: I64 = part.array("spans.offsets")
        self.pages: I32 = part.array("spans.pages")
        self._places = SpanRows(part, "spans.places", 3)

    def between(self, start: int, stop: int) -> Spans:
        """The links of consecutive articles, numbered from 0."""
        return self._with(range(start, stop), self.pages[self.offsets[start] : self.offsets[stop]])

    def take(self, articles: Array) -> Spans:
        """The links of these articles, numbered from 0."""
        return self._with(articles, Csr(self.offsets, self.pages, self.pages).take(articles).ids)

    def _with(self, articles: range | Array, pages: I32) -> Spans:
        rows, offsets = self._places.of(articles)
        kinds, starts, ends = np.ascontiguousarray(rows.T)
        return Spans(offsets, starts, ends, kinds.astype(np.uint8), pages)


class Links:
    """In the graph, an edge's value has bit `1 << kind` set for each kind of link that makes it.

    The graph has no edges from a page to itself, nor from held-out articles.
    """

    def __init__(self, part: Part) -> None:
        self._part = part

    @cached_property
    def spans(self) -> StoredSpans:
        return StoredSpans(self._part)

    @cached_property
    def outgoing(self) -> Csr:
        """A row for each article."""
        return self._part.columns("outgoing", Csr)

    @cached_property
    def incoming(self) -> Csr:
        """A row for each page."""
        return self._part.columns("incoming", Csr)
