"""A query's keywords, and the features that say how well a passage matches them."""

import functools
import json
from importlib import resources
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import (
    ABSENT,
    F32,
    F64,
    I32,
    I64,
    Array,
    Bools,
    Out,
    as_int64,
    lengths_of,
    rows_of,
)
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.search.bm25 import saturation
from wikisense.search.words import TermRuns

MOST_KEYWORDS = 64

Features = dict[str, Array]

_USUAL_PASSAGE_WORDS = 100
_PHRASE_WORDS, _SENTENCE_WORDS = 8, 24
_SOUGHT = -2


class QueryKeywords(NamedTuple):
    """Keywords are numbered in the query's order. One may have a term for each spelling."""

    terms: I32  # in rising order
    numbers: I32  # the keyword of each term
    weights: F32  # of each keyword; they add up to 1

    @classmethod
    def of(cls, keyword_of: dict[int, int], weights: Array) -> "QueryKeywords":
        terms, numbers = np.array(sorted(keyword_of.items()), np.int32).reshape(-1, 2).T.copy()
        return cls(terms, numbers, (weights / (weights.sum() or 1)).astype(np.float32))

    def among(self, terms: I32) -> I32:
        """The keyword that each term is, or ABSENT."""
        found = np.empty(len(terms), np.int32)
        _find(self.terms, self.numbers, terms, found)
        return found

    def hits_in(self, texts: TermRuns, sought: Bools | None = None) -> "KeywordHits":
        """`sought` says for each term whether it is what a question asks for, such as a year."""
        found = self.among(texts.terms)
        if sought is not None:
            found[sought & (found == ABSENT)] = _SOUGHT
        places = (found != ABSENT).nonzero()[0]
        bounds, lengths = places.searchsorted(texts.bounds), lengths_of(texts.bounds)
        return KeywordHits(bounds, found[places], places.astype(np.int32), lengths)


class KeywordHits(NamedTuple):
    """Where some texts have keywords. Text `i` has the hits from `bounds[i]` to `bounds[i + 1]`."""

    bounds: I64
    keywords: I32
    places: I32  # in words
    lengths: I64  # of each text, in words

    def counts(self, query: QueryKeywords) -> F64:
        """A row for each text: how often it has each keyword."""
        size, width = len(self.lengths), len(query.weights)
        cells = (rows_of(self.bounds).astype(np.int64) * width + self.keywords)[self.keywords >= 0]
        return np.bincount(cells, None, size * width).reshape(size, width).astype(np.float64)

    def windows(self, query: QueryKeywords, headings: F64) -> F32:
        """Four rows, with a column for each text; see `_best_windows`."""
        windows = np.zeros((4, len(self.lengths)), np.float32)
        latest = np.empty(len(query.weights), np.int64)
        _best_windows(*self[:3], query.weights, headings > 0, latest, windows)
        return windows


def passage_features(keywords: QueryKeywords, hits: KeywordHits, headings: F64) -> Features:
    """The features of passages that their words alone give.

    `headings` has a row for each passage: how often its title and headings have each keyword.
    """
    weights, counts, windows = (
        keywords.weights,
        hits.counts(keywords),
        hits.windows(keywords, headings),
    )
    lengths, in_all = hits.lengths / _USUAL_PASSAGE_WORDS, counts + headings
    return {
        "bm25": saturation(in_all, lengths, 0.9, 0.4) @ weights,
        "keywords_present": (in_all > 0) @ weights,
        "keywords_in_text": (counts > 0) @ weights,
        "keywords_in_a_phrase": windows[0],
        "keywords_in_a_sentence": windows[1],
        "keywords_near_sought_word": windows[2],
        "neighbouring_keywords": windows[3],
        "passage_length": np.log1p(10 * lengths) / np.log(20),
    }


@functools.cache
def fitted_weights(model: str) -> dict[str, float]:
    """The weight of each feature, in one of the models that `wiki_fitting` describes."""
    stored = resources.files("wikisense.search").joinpath("data/wiki_weights.json").read_bytes()
    weights: dict[str, float] = json.loads(stored)[model]
    return weights


def weighted(features: Features, weights: dict[str, float]) -> F64:
    """The sum of the features, each times the weight of its name."""
    scores: F64 = np.array([weights[name] for name in features]) @ np.array(
        [*features.values()], float
    )
    return scores


@kernel
def _find(wanted: I32, numbers: I32, terms: I32, found: Out[I32]) -> None:
    for at in range(len(terms)):
        found[at] = ABSENT
    for place in range(len(wanted)):
        term, number = wanted[place], numbers[place]
        for at in range(len(terms)):
            found[at] = number if terms[at] == term else found[at]


@kernel
@checked
def _best_windows(
    bounds: I64,
    keywords: I32,
    places: I32,
    weights: F32,
    given: Bools,
    latest: Out[I64],
    out: Out[F32],
) -> None:
    """The most weight of keywords within a phrase, within a sentence, and near a sought word; and
    the weight of those that follow each other as in the query. Headings count in each sentence."""
    for text in range(len(bounds) - 1):
        for keyword in range(len(latest)):
            latest[keyword] = -_SENTENCE_WORDS
        sought, paired = -_SENTENCE_WORDS, 0
        for hit in range(bounds[text], bounds[text + 1]):
            keyword, at = keywords[hit], as_int64(places[hit])
            if keyword == _SOUGHT:
                sought = at
            else:
                if keyword and at - latest[keyword - 1] <= 2 and not paired >> keyword & 1:
                    out[3, text] += (weights[keyword - 1] + weights[keyword]) / 2
                    paired |= 1 << keyword
                latest[keyword] = at
            phrase = _weight_since(at - _PHRASE_WORDS, latest, weights, given[text, :0])
            sentence = _weight_since(at - _SENTENCE_WORDS, latest, weights, given[text])
            out[0, text], out[1, text] = max(out[0, text], phrase), max(out[1, text], sentence)
            if at - sought < _PHRASE_WORDS:
                out[2, text] = max(out[2, text], sentence)


@inner
def _weight_since(start: int, latest: I64, weights: F32, given: Bools) -> float:
    total = 0.0
    for keyword in range(len(weights)):
        is_given = keyword < len(given) and given[keyword]
        total += weights[keyword] * (is_given or latest[keyword] > start)
    return total
