"""Bunescu and Pasca's ranking SVM, over the cosine and pairs of a context word and a category.

The pairs are hashed into one table of weights, whose size does not grow with the wiki's.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I8, I32, I64, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel

# The scalars: the cosine's weight, and the score of an entity outside the wiki.
_COSINE, OUTSIDE = range(2)
# A category's words hash into a stretch of this length, which stays in cache.
_STRETCH = 1 << 11
_LARGEST_TABLE = 1 << 21
_STARTING_COSINE = 8.0
PAIR_STEP, _STEP = 0.004, 0.02


class SvmQueries(NamedTuple):
    words: Csr  # for each mention, the distinct terms of its window
    offsets: I64  # of its candidates
    articles: I32  # ABSENT for a candidate without one
    cosines: F32


class SvmWeights(NamedTuple):
    scalars: F32
    pairs: I8  # in units of PAIR_STEP


def starting_weights(categories: int) -> SvmWeights:
    pairs = np.zeros(_STRETCH + min(256 * categories + 1, _LARGEST_TABLE), np.int8)
    return SvmWeights(np.array([_STARTING_COSINE, 0], np.float32), pairs)


def svm_scores(weights: SvmWeights, topics: Csr, queries: SvmQueries) -> F32:
    scores = np.zeros(len(queries.articles), np.float32)
    _score_all(weights, topics, queries, scores)
    return scores


@kernel
@checked
def _score_all(weights: SvmWeights, topics: Csr, queries: SvmQueries, scores: Out[F32]) -> None:
    for query in range(len(queries.offsets) - 1):
        for candidate in range(queries.offsets[query], queries.offsets[query + 1]):
            scores[candidate] = _score(weights, topics, queries, query, candidate)


@kernel
@checked
def learn(
    weights: Out[SvmWeights], topics: Csr, queries: SvmQueries, asked: I64, answers: I64
) -> None:
    """A step down the hinge loss for each query asked, against its strongest wrong candidate.

    An answer is a candidate's place, or ABSENT for an entity outside the wiki.
    """
    for query, answer in zip(asked, answers):  # noqa: B905
        right = _score(weights, topics, queries, query, answer)
        rival, strongest = answer, right - 1
        for candidate in range(queries.offsets[query] - 1, queries.offsets[query + 1]):
            other = ABSENT if candidate < queries.offsets[query] else candidate
            score = _score(weights, topics, queries, query, other)
            # A page without an article scores 0 whatever is learnt.
            is_scored = other == ABSENT or answer != ABSENT or queries.articles[other] != ABSENT
            if other != answer and is_scored and score > strongest:
                rival, strongest = other, score
        if rival != answer:
            _move(weights, topics, queries, query, answer, 1.0)
            _move(weights, topics, queries, query, rival, -1.0)


@inner
def _stretch(weights: SvmWeights, category: int) -> int:
    return (category * 0x9E3779B1 & 0xFFFFFFFF) % (len(weights.pairs) - _STRETCH)


@inner
def _slot(term: int) -> int:
    return (term * 0x9E3779B1 >> 16) & (_STRETCH - 1)


@inner
@checked
def _score(
    weights: SvmWeights, topics: Csr, queries: SvmQueries, query: int, candidate: int
) -> float:
    if candidate == ABSENT:
        return float(weights.scalars[OUTSIDE])
    article = queries.articles[candidate]
    score = weights.scalars[_COSINE] * queries.cosines[candidate]
    if article != ABSENT:
        terms = queries.words.ids[queries.words.offsets[query] : queries.words.offsets[query + 1]]
        for category in topics.ids[topics.offsets[article] : topics.offsets[article + 1]]:
            start = _stretch(weights, category)
            for term in terms:
                score += PAIR_STEP * weights.pairs[start + _slot(term)]
    return float(score)


@inner
@checked
def _move(
    weights: SvmWeights, topics: Csr, queries: SvmQueries, query: int, candidate: int, sign: float
) -> None:
    if candidate == ABSENT:
        weights.scalars[OUTSIDE] += sign * _STEP
        return
    weights.scalars[_COSINE] += sign * queries.cosines[candidate]
    article = queries.articles[candidate]
    if article != ABSENT:
        terms = queries.words.ids[queries.words.offsets[query] : queries.words.offsets[query + 1]]
        for category in topics.ids[topics.offsets[article] : topics.offsets[article + 1]]:
            start = _stretch(weights, category)
            for term in terms:
                slot = start + _slot(term)
                weights.pairs[slot] = min(max(weights.pairs[slot] + sign, -127), 127)
