"""Gives each page a vector: from its text, its title, and the words around links to it."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, U8, offsets_of
from wikisense._core.csr import Csr
from wikisense.building.workspace import Workspace
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.embeddings.sample import GAP, SamplePlan, TextSample
from wikisense.relatedness.embeddings.stored import TermVectors
from wikisense.relatedness.embeddings.table import VectorTable
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.parts import PartWriter

_MOST_PAGES = 2_000_000
_WORDS_WORTH_A_LINK = 20
# From so many links on, a page outside a slice gets 1, 2 and 4 bits a dimension. An article gets
# 4, or 2 if its words are worth less than a link.
_LINKS_FOR_MORE_BITS = (2, 4, 10)
_LINKS_READ = 50  # for each page
_TITLE_WEIGHT = 0.5
_PAGES_AT_ONCE = 20_000


def write_pages(
    work: Workspace, part: PartWriter, terms: TermVectors, plan: SamplePlan, sample: TextSample
) -> None:
    store, count = work.store, work.store.pages.count
    links = Csr.summed(
        sample.link_pages, sample.link_places, np.ones(len(sample.link_pages)), count
    )
    starts = range(store.pages.article_count, count, _PAGES_AT_ONCE)
    shards = [*work.article_ranges(), *map(range, starts, [*starts[1:], count])]
    shared = store, _bits(store), terms, plan.terms, sample.words, links
    for rows in work.map("pages", _vectors, shards, *shared):
        part.append_runs("pages", rows)


def _bits(store: Store) -> U8:
    """For each page, the bits of a dimension. Only those with most words and in-links get any."""
    links, articles = store.links.incoming.lengths, store.pages.article_count
    evidence = links.astype(np.int64) * _WORDS_WORTH_A_LINK
    evidence[:articles] += store.terms.article_lengths
    evidence[:articles] *= store.counted & (store.pages.articles.flags & DISAMBIGUATION == 0)
    bits = (1 << np.searchsorted(_LINKS_FOR_MORE_BITS, links, "right") >> 1).astype(np.uint8)
    bits[:articles] = np.where(evidence[:articles] < _WORDS_WORTH_A_LINK, 2, 4)
    evidence *= bits > 0
    bits[np.argsort(-evidence, stable=True)[min(_MOST_PAGES, np.count_nonzero(evidence)) :]] = 0
    return bits


def _vectors(
    shard: range, store: Store, bits: U8, terms: TermVectors, row_terms: I32, words: I32, links: Csr
) -> VectorTable:
    is_chosen, count = bits[shard.start : shard.stop] > 0, store.terms.vocabulary.count
    pages = shard.start + np.flatnonzero(is_chosen)
    sums = _TITLE_WEIGHT * terms.means(count(store.pages.titles.strings.take(pages)))
    sums += _around_links(links.take(pages), words, row_terms, terms)
    if len(pages) and shard.start < store.pages.article_count:
        sums += terms.means(count(store.pages.bodies(shard).texts(is_chosen)))[is_chosen]
    topics = terms.as_topics(terms.centred(unit_rows(sums)))
    return VectorTable.of(topics, bits[pages]).spread(pages - shard.start, len(shard))


def _around_links(links: Csr, words: I32, row_terms: I32, terms: TermVectors) -> F32:
    """The mean vector of the words around links to each page, from an even sample of the links."""
    owners = links.entry_rows()
    strides = -(-links.lengths // _LINKS_READ)
    read = np.flatnonzero((np.arange(len(owners)) - links.offsets[owners]) % strides[owners] == 0)
    rows = words[np.add.outer(links.ids[read], np.arange(-GAP, GAP)).ravel()]
    offsets = offsets_of(rows != ABSENT)[np.searchsorted(read, links.offsets) * 2 * GAP]
    found = row_terms[rows[rows != ABSENT]]
    return terms.means(Csr(offsets, found, np.ones(len(found), np.float32)))
