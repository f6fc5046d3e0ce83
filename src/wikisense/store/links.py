"""Links between pages: where each stands in its article, and the graph both ways."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.store.pages import Bodies
from wikisense.store.parts import Part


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


class Links:
    """In the graph, an edge's value has bit `1 << kind` set for each kind of link that makes it.

    The graph has no edges from a page to itself, nor from held-out articles.
    """

    def __init__(self, part: Part) -> None:
        self._part = part

    @cached_property
    def spans(self) -> Spans:
        return self._part.columns("spans", Spans)

    @cached_property
    def outgoing(self) -> Csr:
        """A row for each article."""
        return self._part.columns("outgoing", Csr)

    @cached_property
    def incoming(self) -> Csr:
        """A row for each page."""
        return self._part.columns("incoming", Csr)
