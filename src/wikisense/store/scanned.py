"""Stored articles in the shape that the scanner gives, so that one reader serves both."""

import numpy as np

from wikisense._core.strings import Strings
from wikisense.store.blocks import Blocks
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.wikitext.scanned import ScannedPages

_MARK_BYTES = 16


def scanned_articles(store: Store, articles: range) -> ScannedPages:
    """Links lead to pages' own titles. Red, category and language links are not among them."""
    pages, span = store.pages, slice(articles.start, articles.stop)
    links = store.links.spans.between(articles.start, articles.stop)
    marks = _strings(Blocks(store.part("pages"), "marks"), span)
    return ScannedPages(
        bodies=_strings(pages.body_blocks, span),
        text_lengths=pages.articles.text_lengths[span],
        redirects=Strings.from_bytes([b""] * len(articles)),
        is_disambiguation=pages.articles.flags[span] & DISAMBIGUATION > 0,
        is_hidden=np.zeros(len(articles), np.bool_),
        link_offsets=links.offsets,
        link_starts=links.starts,
        link_ends=links.ends,
        link_kinds=links.kinds,
        link_targets=pages.titles.strings.take(links.pages),
        mark_offsets=marks.offsets // _MARK_BYTES,
        marks=marks.data.view("<i4").reshape(-1, 4),
    )


def _strings(blocks: Blocks, span: slice) -> Strings:
    starts, ends = blocks.starts[span], blocks.ends[span]
    first, last = int(starts[0]), int(ends[-1])
    data = blocks.between(first, last) if last > first else np.empty(0, np.uint8)
    return Strings.from_spans(data, starts - first, ends - first)
