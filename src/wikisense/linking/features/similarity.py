"""How much a mention's context is like a candidate's article, and like those that link to it."""

import math

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U16, Out
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.postings import read_entry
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
FIT = (
    "window_cosine",
    "passage_cosine",
    "inlink_overlap_mean",
    "inlink_overlap_max",
    "article_overlap",
)
# With few words, a poor fit says little.
NAMES = (*FIT, "passage_words")
WINDOW_COSINE, PASSAGE_COSINE, LINKERS_MEAN, LINKERS_BEST, ARTICLE_OVERLAP = range(5)
_PASSAGE_WORDS = 5


def similarity_features(
    store: Store,
    tables: LinkerTables,
    doc: Tokenised,
    spots: Spots,
    candidates: CandidateArrays,
    passages: ContextWindows,
) -> F32:
    postings, incoming = store.terms.postings, store.links.incoming
    of_terms = tables.terms.idfs, postings.offsets, postings.entries, postings.frequencies
    of_pages = tables.vectors, store.terms.article_lengths, incoming.offsets, incoming.ids
    own = doc.terms, doc.bounds, *passages[:3], spots.firsts, spots.stops, *candidates[:2]
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
    with lent(store, _scratch) as scratch:
        arrays = *of_terms, *of_pages, *own, *scratch
        _measure(*arrays, features)
    return features


def _scratch(store: Store) -> tuple[F32, F32]:
    """Two weights for each term, and an overlap for each article. The kernel leaves them at 0."""
    weights = np.zeros((store.terms.postings.size, 2), np.float32)
    return weights, np.zeros(store.pages.article_count, np.float32)


@kernel
@checked
def _measure(
    idfs: F32,
    posting_offsets: I64,
    postings: U16,
    frequencies: I32,
    vectors: Csr,
    lengths: I32,
    in_offsets: I64,
    in_links: I32,
    all_terms: I32,
    text_bounds: I64,
    passage_words: I64,
    passage_spots: I64,
    passage_articles: I32,
    firsts: I64,
    stops: I64,
    offsets: I64,
    pages: I32,
    weights: Out[F32],
    overlaps: Out[F32],
    out: Out[F32],
) -> None:
    text, in_window, in_passage = 0, weights[:, 0], weights[:, 1]
    for passage in range(len(passage_articles)):
        start, left_out = passage_words[passage], passage_articles[passage]
        while text_bounds[text + 1] <= start:
            text += 1
        terms = all_terms[start : passage_words[passage + 1]]
        length = _add_terms(idfs, terms, in_passage)
        _spread(
            idfs, posting_offsets, postings, frequencies, terms, in_passage, 1 / length, overlaps
        )
        for spot in range(passage_spots[passage], passage_spots[passage + 1]):
            middle = (firsts[spot] + stops[spot]) // 2
            first = max(middle - WINDOW, text_bounds[text])
            window = all_terms[first : min(middle + WINDOW + 1, text_bounds[text + 1])]
            window_length = _add_terms(idfs, window, in_window)
            for at in range(offsets[spot], offsets[spot + 1]):
                page = pages[at]
                total = best = near = far = 0.0
                count, entry = 0, in_offsets[page]
                for article in in_links[entry : min(in_offsets[page + 1], entry + MOST_IN_LINKS)]:
                    count += article != left_out
                    if overlaps[article] and article != left_out:
                        overlap = overlaps[article] / math.sqrt(np.float32(lengths[article] + 100))
                        total, best = total + overlap, max(best, overlap)
                out[LINKERS_MEAN, at], out[LINKERS_BEST, at] = total / max(count, 1), best
                out[_PASSAGE_WORDS, at] = len(terms)
                if page < len(lengths) and page != left_out:
                    for entry in range(vectors.offsets[page], vectors.offsets[page + 1]):
                        term, weight = vectors.ids[entry], vectors.values[entry]
                        near, far = near + weight * in_window[term], far + weight * in_passage[term]
                    out[WINDOW_COSINE, at] = near / VECTOR_SCALE / window_length
                    out[PASSAGE_COSINE, at] = far / VECTOR_SCALE / length
                    out[ARTICLE_OVERLAP, at] = overlaps[page]
            _clear_terms(window, in_window)
        _spread(idfs, posting_offsets, postings, frequencies, terms, in_passage, 0.0, overlaps)
        _clear_terms(terms, in_passage)


@inner
@checked
def _add_terms(idfs: F32, terms: I32, weights: F32) -> float:
    """Write a tf-idf vector, and return its length."""
    squares = 1e-12
    for term in terms:
        if term != ABSENT:
            idf, weight = idfs[term], weights[term]
            squares, weights[term] = squares + idf * (2 * weight + idf), weight + idf
    return math.sqrt(squares)


@inner
def _clear_terms(terms: I32, weights: F32) -> None:
    for term in terms:
        if term != ABSENT:
            weights[term] = 0


@inner
@checked
def _spread(
    idfs: F32,
    offsets: I64,
    postings: U16,
    frequencies: I32,
    terms: I32,
    weights: F32,
    scale: float,
    overlaps: F32,
) -> None:
    """Give each article its overlap with the rarer terms; with a scale of 0, take it away."""
    for term in terms:
        if term != ABSENT and frequencies[term] <= _MOST_POSTINGS:
            start, end = row_span(offsets, len(postings), term)
            share, article = scale * idfs[term] ** 3 / max(weights[term], 1e-6), 0
            for at in range(start, end):
                article, count = read_entry(postings, at, article)
                if count:
                    overlaps[article] = overlaps[article] + share if scale else 0
