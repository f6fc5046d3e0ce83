"""Stored articles in the shape that the scanner gives, so that one reader serves both."""

import numpy as np

from wikisense._core.strings import Strings
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.wikitext.scanned import ScannedPages


def scanned_articles(store: Store, articles: range) -> ScannedPages:
    """Links lead to pages' own titles. Red, category and language links are not among them."""
    pages, span = store.pages, slice(articles.start, articles.stop)
    links = store.links.spans.between(articles.start, articles.stop)
    marks, mark_offsets = pages.mark_rows.of(articles)
    return ScannedPages(
        bodies=pages.body_blocks.strings(articles),
        text_lengths=pages.articles.text_lengths[span],
        redirects=Strings.from_bytes([b""] * len(articles)),
        is_disambiguation=pages.articles.flags[span] & DISAMBIGUATION > 0,
        is_hidden=np.zeros(len(articles), np.bool_),
        link_offsets=links.offsets,
        link_starts=links.starts,
        link_ends=links.ends,
        link_kinds=links.kinds,
        link_targets=pages.titles.strings.take(links.pages),
        mark_offsets=mark_offsets,
        marks=marks,
    )
