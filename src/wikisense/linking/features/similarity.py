"""How much a mention's context is like a candidate's article, and like those that link to it."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Out
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.postings import Postings, read_entry
from wikisense.linking.features.passages import ContextWindows
from wikisense.linking.mentions.candidates import CandidateArrays
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import Tokenised
from wikisense.linking.stored import VECTOR_SCALE, LinkerTables
from wikisense.store.generation import Store
from wikisense.store.scratch import lent

# Bunescu and Pasca's window has 55 words, with the name in the middle.
WINDOW = 27
# Of a page's in-links, only so many are read; and no term is followed to more articles.
MOST_IN_LINKS = 256
_MOST_POSTINGS = 600

# The tf-idf cosine of the article with the window and with the passage. Then the passage's overlap
# in rare terms with the articles that link to the page (mean and best), and with its article.
NAMES = (
    "window_cosine",
    "passage_cosine",
    "inlink_overlap_mean",
    "inlink_overlap_max",
    "article_overlap",
)
WINDOW_COSINE, PASSAGE_COSINE, LINKERS_MEAN, LINKERS_BEST, ARTICLE_OVERLAP = range(len(NAMES))


class _Index(NamedTuple):
    idfs: F32
    vectors: Csr
    postings: Postings
    lengths: I32
    incoming: Csr


def similarity_features(
    store: Store,
    tables: LinkerTables,
    doc: Tokenised,
    spots: Spots,
    candidates: CandidateArrays,
    passages: ContextWindows,
) -> F32:
    terms = store.terms
    index = _Index(
        tables.terms.idfs,
        tables.vectors,
        terms.postings,
        terms.article_lengths,
        store.links.incoming,
    )
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
    offsets, pages, *_ = candidates
    with lent(store, _scratch) as (weights, overlaps):
        _measure(index, doc, spots, offsets, pages, passages, weights, overlaps, features)
    return features


def _scratch(store: Store) -> tuple[F32, F32]:
    """Two weights for each term, and an overlap for each article. The kernel leaves them at 0."""
    weights = np.zeros((store.terms.postings.size, 2), np.float32)
    return weights, np.zeros(store.pages.article_count, np.float32)


@kernel
@checked
def _measure(
    index: _Index,
    doc: Tokenised,
    spots: Spots,
    offsets: I64,
    pages: I32,
    passages: ContextWindows,
    weights: Out[F32],
    overlaps: Out[F32],
    features: Out[F32],
) -> None:
    text = 0
    for passage, left_out in enumerate(passages.articles):
        start, stop = passages.words[passage], passages.words[passage + 1]
        while doc.bounds[text + 1] <= start:
            text += 1
        terms = doc.terms[start:stop]
        length = _add_terms(index, terms, weights[:, 1])
        _spread(index, terms, weights[:, 1], 1 / length, overlaps)
        for spot in range(passages.spots[passage], passages.spots[passage + 1]):
            middle = (spots.firsts[spot] + spots.stops[spot]) // 2
            first = max(middle - WINDOW, doc.bounds[text])
            window = doc.terms[first : min(middle + WINDOW + 1, doc.bounds[text + 1])]
            window_length = _add_terms(index, window, weights[:, 0])
            for candidate in range(offsets[spot], offsets[spot + 1]):
                page, out = pages[candidate], features[:, candidate]
                out[LINKERS_MEAN], out[LINKERS_BEST] = _of_linkers(index, page, left_out, overlaps)
                if page < len(index.lengths) and page != left_out:
                    near, far = _dots(index.vectors, page, weights)
                    out[WINDOW_COSINE], out[PASSAGE_COSINE] = near / window_length, far / length
                    out[ARTICLE_OVERLAP] = overlaps[page]
            _clear_terms(window, weights[:, 0])
        _spread(index, terms, weights[:, 1], 0.0, overlaps)
        _clear_terms(terms, weights[:, 1])


@inner
@checked
def _add_terms(index: _Index, terms: I32, weights: F32) -> float:
    """Write a tf-idf vector, and return its length."""
    squares = 1e-12
    for term in terms:
        if term != ABSENT:
            squares += index.idfs[term] * (2 * weights[term] + index.idfs[term])
            weights[term] += index.idfs[term]
    return float(np.sqrt(squares))


@inner
def _clear_terms(terms: I32, weights: F32) -> None:
    for term in terms:
        if term != ABSENT:
            weights[term] = 0


@inner
@checked
def _spread(index: _Index, terms: I32, weights: F32, scale: float, overlaps: F32) -> None:
    """Give each article its overlap with the rarer terms; with a scale of 0, take it away."""
    for term in terms:
        if term != ABSENT and index.postings.frequencies[term] <= _MOST_POSTINGS:
            start, end = row_span(index.postings.offsets, len(index.postings.entries), term)
            share, article = scale * index.idfs[term] ** 3 / max(weights[term], 1e-6), 0
            for at in range(start, end):
                article, count = read_entry(index.postings.entries, at, article)
                if count:
                    overlaps[article] = overlaps[article] + share if scale else 0


@inner
@checked
def _dots(vectors: Csr, article: int, weights: F32) -> tuple[float, float]:
    near = far = 0.0
    for at in range(vectors.offsets[article], vectors.offsets[article + 1]):
        near += vectors.values[at] * weights[vectors.ids[at], 0]
        far += vectors.values[at] * weights[vectors.ids[at], 1]
    return near / VECTOR_SCALE, far / VECTOR_SCALE


@inner
@checked
def _of_linkers(index: _Index, page: int, left_out: int, overlaps: F32) -> tuple[float, float]:
    """The mean and the largest overlap among the articles that link to a page."""
    start = index.incoming.offsets[page]
    total = best = count = 0.0
    for article in index.incoming.ids[
        start : min(index.incoming.offsets[page + 1], start + MOST_IN_LINKS)
    ]:
        if article != left_out:
            overlap = overlaps[article] / np.sqrt(np.float32(index.lengths[article] + 100))
            total, best, count = total + overlap, max(best, overlap), count + 1
    return total / max(count, 1), best
