"""Gives each page a vector: from its text, its title, and the words around links to it."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32
from wikisense._core.csr import Csr
from wikisense.building.workspace import Workspace
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings.arithmetic import (
    as_topics,
    centred,
    mean_of_terms,
    weighted_sums,
)
from wikisense.relatedness.embeddings.sample import GAP, TextSample
from wikisense.relatedness.embeddings.stored import I8, TermVectors, stored
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.parts import PartWriter

_MOST_PAGES = 2_000_000
_FEWEST_LINKS = 2  # to a page outside a slice
_WORDS_WORTH_A_LINK = 20
_LINKS_READ = 50  # for each page
_TITLE_WEIGHT = 0.5
_PAGES_AT_ONCE = 20_000


def write_pages(work: Workspace, part: PartWriter, terms: TermVectors, sample: TextSample) -> int:
    """Returns how many pages have a vector."""
    store = work.store
    pages = _chosen_pages(store)
    links = Csr.summed(
        sample.link_pages, sample.link_places, np.ones(len(sample.link_pages)), store.pages.count
    )
    outside = range(store.pages.article_count, store.pages.count, _PAGES_AT_ONCE)
    starts = [*(articles.start for articles in work.article_ranges()), *outside]
    shards = [shard for shard in np.split(pages, np.searchsorted(pages, starts)) if len(shard)]
    rows, written = np.full(store.pages.count, ABSENT, np.int32), 0
    for known, table in work.map("pages", _vectors, shards, store, terms, sample.words, links):
        part.append("pages.pages", known)
        part.append("pages.table", table)
        rows[known] = np.arange(written, written + len(known))
        written += len(known)
    part.append("pages.rows", rows)
    return written


def _chosen_pages(store: Store) -> I32:
    """The pages that get a vector: those with the most words and in-links."""
    evidence = store.links.incoming.lengths * _WORDS_WORTH_A_LINK
    articles, outside = np.split(evidence, [store.pages.article_count])
    articles += store.terms.article_lengths
    articles *= store.counted & (store.pages.articles.flags & DISAMBIGUATION == 0)
    outside *= outside >= _FEWEST_LINKS * _WORDS_WORTH_A_LINK
    best = np.argsort(-evidence, stable=True)[:_MOST_PAGES]
    return np.sort(best[evidence[best] > 0]).astype(np.int32)


def _vectors(
    pages: I32, store: Store, terms: TermVectors, words: I32, links: Csr
) -> tuple[I32, I8]:
    count = store.terms.vocabulary.count
    sums = _TITLE_WEIGHT * mean_of_terms(terms, count(store.pages.titles.strings.take(pages)))
    sums += _around_links(links.take(pages), words, terms)
    if pages[0] < store.pages.article_count:
        articles = range(int(pages[0]), int(pages[-1]) + 1)
        texts = store.pages.bodies(articles).texts(np.isin(articles, pages))
        sums += mean_of_terms(terms, count(texts))[pages - articles.start]
    known = sums.any(axis=1)
    return pages[known], stored(as_topics(terms, centred(terms, unit_rows(sums[known]))))


def _around_links(links: Csr, words: I32, terms: TermVectors) -> F32:
    """The mean vector of the words around links to each page, from an even sample of the links."""
    owners = links.entry_rows()
    strides = -(-links.lengths // _LINKS_READ)
    read = np.flatnonzero((np.arange(len(owners)) - links.offsets[owners]) % strides[owners] == 0)
    rows = words[np.add.outer(links.ids[read], np.arange(-GAP, GAP)).ravel()]
    offsets = np.searchsorted(read, links.offsets) * 2 * GAP
    return unit_rows(weighted_sums(Csr(offsets, rows, terms.weights[rows]), terms.table))
