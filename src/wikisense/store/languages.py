"""Links from articles and categories to their counterparts in other languages."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import ABSENT, Strings, StringTable
from wikisense.store.blocks import Blocks, BlocksWriter, Compressed
from wikisense.store.parts import Part, PartWriter

_LINKS_AT_ONCE = 1 << 18
_BYTES_AT_ONCE = 8 << 20
# It precedes each link in a page's record, and is no part of any text in UTF-8.
_MARK = 0xFF


class LanguageLinks(NamedTuple):
    """A value for each link."""

    sources: I32
    codes: Strings
    titles: Strings


class LinkRecords:
    """A compressed record for each page, of links that read "code:Title"."""

    def __init__(self, part: Part, name: str) -> None:
        self.blocks = Blocks(part, name)
        self.offsets = self.blocks.offsets  # in bytes

    def of(self, pages: range) -> LanguageLinks:
        """Their sources are counted from the first of `pages`."""
        data, offsets = self.blocks.strings(pages)
        marks, colons = np.flatnonzero(data == _MARK), np.flatnonzero(data == ord(":"))
        colons, ends = colons[colons.searchsorted(marks)], np.append(marks, len(data))[1:]
        return LanguageLinks(
            (offsets.searchsorted(marks, "right") - 1).astype(np.int32),
            Strings.from_spans(data, marks + 1, colons),
            Strings.from_spans(data, colons + 1, ends),
        )

    def to(self, codes: list[str]) -> Iterator[tuple[I32, Strings]]:
        """In batches, the pages that link to one of these languages, and their titles there."""
        wanted = StringTable.of(codes)
        for pages in split_evenly(self.offsets, _BYTES_AT_ONCE):
            links = self.of(pages)
            chosen = wanted.find_all(links.codes) != ABSENT
            yield links.sources[chosen] + pages.start, links.titles.take(chosen)


class Languages:
    def __init__(self, part: Part) -> None:
        self._part = part

    @cached_property
    def of_articles(self) -> LinkRecords:
        return LinkRecords(self._part, "of_articles")

    @cached_property
    def of_categories(self) -> LinkRecords:
        """Of each category that has a page of its own."""
        return LinkRecords(self._part, "of_categories")

    def of_article(self, article: int) -> dict[str, str]:
        """Titles by language code. Where a page names two, the first counts, as in MediaWiki."""
        titles: dict[str, str] = {}
        for link in self.of_articles.blocks.raw(article).split(bytes([_MARK]))[1:]:
            code, _, title = link.decode(errors="replace").partition(":")
            titles.setdefault(code, title)
        return titles


def write_language_links(part: PartWriter, name: str, rows: Csr, links: Strings) -> None:
    """`rows` has, for each page, the numbers of its `links`."""
    writer = BlocksWriter(part, name)
    for pages in split_evenly(rows.offsets, _LINKS_AT_ONCE) or [range(0)]:
        some = rows.between(pages.start, pages.stop)
        marks = Strings(np.full(len(some.ids), _MARK, np.uint8), np.arange(len(some.ids) + 1))
        texts = links.take(some.ids)
        texts.data[texts.data == _MARK] = ord("?")
        data, offsets = texts.prefixed(marks)
        writer.append(Compressed.of(Strings(data, offsets[some.offsets])))
