"""Chooses the terms that get vectors, and reads the sample of text that they are learned from."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Bools, offsets_of
from wikisense._core.strings import Strings
from wikisense.building.spilling import joined_on_disk
from wikisense.building.workspace import Workspace
from wikisense.errors import UnsupportedError
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.text.terms import words_of

# With fewer words, vectors add nothing reliable to the default measure.
_FEWEST_WORDS = 100_000
_FEWEST_TERMS = 500
_MOST_WORDS = 120_000_000
_MOST_TERMS = 300_000
_FEWEST_USES = 3
# A term that makes more than this share of the text is thinned out (Mikolov et al. 2013).
_THINNED_FROM = 5e-4
_SEED = 0

# This many ABSENT stand around each article, so that no window reaches into another.
GAP = 12


class SamplePlan(NamedTuple):
    articles: Bools  # those to read
    terms: I32  # the term of each row, commonest first
    rows: I32  # the row of each term, or ABSENT
    chances: F32  # for each row, the share of its uses that the sample keeps
    uses: F32  # for each row, about how often the articles to read have its term


class TextSample(NamedTuple):
    words: I32  # each word's row of the table of vectors
    bounds: I64  # of the articles
    link_places: I64  # in `words`
    link_pages: I32


def plan_of(store: Store) -> SamplePlan:
    lengths = store.terms.article_lengths * (store.pages.articles.flags & DISAMBIGUATION == 0)
    order = np.random.default_rng(_SEED).permutation(np.flatnonzero(lengths))
    articles = np.zeros(len(lengths), np.bool_)
    articles[order[np.cumsum(lengths[order]) <= _MOST_WORDS]] = True
    if (words := int(lengths[articles].sum())) < _FEWEST_WORDS:
        raise UnsupportedError(
            f"its articles have {words:,} words, and learning vectors takes {_FEWEST_WORDS:,}"
        )
    known = store.terms
    counts = np.bincount(known.vocabulary.word_terms, known.word_counts, known.postings.size)
    terms = np.flatnonzero(counts * (words / lengths.sum()) >= _FEWEST_USES)
    terms = terms[np.argsort(-counts[terms], stable=True)[:_MOST_TERMS]]
    if len(terms) < _FEWEST_TERMS:
        raise UnsupportedError(
            f"only {len(terms):,} words recur in it, and learning vectors takes {_FEWEST_TERMS:,}"
        )
    rows = np.full(len(counts), ABSENT, np.int32)
    rows[terms] = np.arange(len(terms))
    chances = np.sqrt(_THINNED_FROM * counts.sum() / counts[terms]).astype(np.float32)
    uses = (counts[terms] * (words / lengths.sum())).astype(np.float32)
    return SamplePlan(articles, terms.astype(np.int32), rows, chances, uses)


def read_sample(work: Workspace, plan: SamplePlan) -> TextSample:
    shards = work.map("sampling", _read, work.article_ranges(), work.store, plan)
    return joined_on_disk(work, "sample", _end_to_end(shards))


def _end_to_end(shards: Iterable[TextSample]) -> Iterator[TextSample]:
    """A leading gap, and then each shard with its positions shifted to follow those before it."""
    none, start = np.zeros(0, np.int64), GAP
    yield TextSample(np.full(GAP, ABSENT, np.int32), np.array([GAP]), none, none.astype(np.int32))
    for words, bounds, link_places, link_pages in shards:
        yield TextSample(words, bounds[1:] + start, link_places + start, link_pages)
        start += len(words)


def _read(articles: range, store: Store, plan: SamplePlan) -> TextSample:
    chosen = plan.articles[articles.start : articles.stop]
    texts = store.pages.bodies(articles).texts(chosen)
    links = store.links.spans.between(articles.start, articles.stop)
    links = links.where(links.starts < texts.lengths[links.sources()])
    link_starts = texts.offsets[links.sources()] + links.starts

    # Cutting the texts where links start tells which word each link starts at.
    cuts = np.sort(np.append(texts.offsets, link_starts))
    words = words_of(Strings(texts.data, cuts), store.alphabet)
    terms = store.terms.vocabulary.terms_of(words.strings)
    rows = np.where(terms == ABSENT, terms, plan.rows[terms])
    draws = np.random.default_rng([_SEED, articles.start]).random(len(rows), np.float32)
    kept = (rows != ABSENT) & (draws < plan.chances[rows])

    places = offsets_of(kept)[words.bounds]
    ends = places[np.searchsorted(cuts, texts.offsets[1:][chosen])]
    gaps_before = GAP * offsets_of(chosen)[links.sources()]
    return TextSample(
        np.insert(rows[kept], np.repeat(ends, GAP), ABSENT),
        np.append(0, ends) + GAP * np.arange(len(ends) + 1),
        places[np.searchsorted(cuts, link_starts)] + gaps_before,
        links.pages,
    )
