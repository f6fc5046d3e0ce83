"""The pages: titles, redirects, text and structure.

Pages are numbered densely. Articles come first, in the dump's order; then, in a slice of a wiki,
the link targets that lie outside it.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, Array, Bools
from wikisense._core.strings import ABSENT, Strings, StringTable
from wikisense.store.blocks import Blocks, Compressed
from wikisense.store.parts import Part
from wikisense.store.span_rows import SpanRows, compressed_rows

# Bits of Articles.flags.
DISAMBIGUATION = 1
LIST = 2
_MARK_COLUMNS = 4


class Articles(NamedTuple):
    """A value for each article."""

    ids: I64  # the wiki's own page ids
    revisions: I64
    timestamps: I64  # 20161201235959
    qids: I32  # the number of the Wikidata item, or 0
    flags: U8
    text_lengths: I32  # bytes of running text; the rest of the body is asides


class Bodies(NamedTuple):
    """Consecutive articles' bodies in one buffer."""

    data: U8
    starts: I64
    text_lengths: I32

    def texts(self, chosen: Bools) -> Strings:
        """Each article's running text; empty where it is not chosen."""
        return Strings.from_spans(self.data, self.starts, self.starts + self.text_lengths * chosen)


def compressed_marks(marks: Strings) -> Compressed:
    """For storing. Each string is the bytes of one article's marks, as rows of int32."""
    rows = marks.data.view("<i4").reshape(-1, _MARK_COLUMNS)
    return compressed_rows(rows, marks.offsets // (_MARK_COLUMNS * rows.itemsize))


class Pages:
    def __init__(self, part: Part) -> None:
        self._part = part
        self.count: int = part.facts["pages"]
        self.article_count: int = part.facts["articles"]

    @cached_property
    def titles(self) -> StringTable:
        return self._part.columns("titles", StringTable)

    @cached_property
    def redirects(self) -> StringTable:
        return self._part.columns("redirects", StringTable)

    @property
    def redirect_pages(self) -> I32:
        """Where each redirect's chain ends; ABSENT for a cycle or a missing page."""
        return self._part.array("redirect_pages")

    @cached_property
    def articles(self) -> Articles:
        return self._part.columns("articles", Articles)

    @cached_property
    def body_blocks(self) -> Blocks:
        return Blocks(self._part, "bodies")

    @cached_property
    def mark_rows(self) -> SpanRows:
        """Kind, level, start and end of each heading, list item, cell and field."""
        return SpanRows(self._part, "marks", _MARK_COLUMNS)

    def find(self, title: str) -> int:
        """The page with exactly this title, or that it redirects to; else ABSENT."""
        page = self.titles.find(title)
        if page == ABSENT and (redirect := self.redirects.find(title)) != ABSENT:
            return int(self.redirect_pages[redirect])
        return page

    def find_all(self, titles: Strings) -> I32:
        pages = self.titles.find_all(titles)
        missing = np.flatnonzero(pages == ABSENT)
        redirects = self.redirects.find_all(titles.take(missing))
        pages[missing[redirects != ABSENT]] = self.redirect_pages[redirects[redirects != ABSENT]]
        return pages

    def qid(self, page: int) -> str | None:
        number = self.articles.qids[page] if page < self.article_count else 0
        return f"Q{number}" if number else None

    def marks(self, article: int) -> I32:
        return self.mark_rows.of(range(article, article + 1))[0]

    def text(self, article: int, most_bytes: int | None = None) -> str:
        """An article's running text, or the whole characters in its first `most_bytes`."""
        return self.text_bytes(article, 0, most_bytes).tobytes().decode(errors="ignore")

    def text_bytes(self, article: int, start: int = 0, end: int | None = None) -> U8:
        """Part of an article's running text, in UTF-8. Only the blocks that hold it are read."""
        base, length = self.body_blocks.offsets[article], self.articles.text_lengths[article]
        start, end = max(start, 0), int(length if end is None else min(end, length))
        if start >= end:
            return np.empty(0, np.uint8)
        return self.body_blocks.between(int(base) + start, int(base) + end)

    def texts(self, articles: range | Array) -> Strings:
        """The running texts of these articles. A range is read in one go."""
        if isinstance(articles, range) and len(articles) and articles.step == 1:
            return self.bodies(articles).texts(np.ones(len(articles), np.bool_))
        return Strings.from_bytes([self.text_bytes(article).tobytes() for article in articles])

    def bodies(self, articles: range) -> Bodies:
        data, offsets = self.body_blocks.strings(articles)
        return Bodies(
            data, offsets[:-1], self.articles.text_lengths[articles.start : articles.stop]
        )
