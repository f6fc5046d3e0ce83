"""The method `full`: boosted trees rank each mention's candidates, and judge the best of them."""

import math
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I64, Array, Out
from wikisense._core.jit.kernel import kernel
from wikisense.linking.features.table import (
    BEST_CANDIDATE_FEATURES,
    CANDIDATE_FEATURES,
    RANKING_FEATURES,
)
from wikisense.linking.features.table import MENTION_FEATURES as MENTION
from wikisense.linking.models import LinkerModels
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import log_odds, sigmoid

# The trees correct this linear ranker, which serves alone on a wiki too small to learn from.
_STARTING_WEIGHTS = {
    "log_prior": 0.9,
    "support": 1.5,
    "window_cosine": 4.0,
    "passage_cosine": 4.0,
    "relatedness_mean": 4.0,
    "nearby_ratio": 0.2,
    "phrase_word_before": 0.3,
    "phrase_word_after": 0.3,
}
# The log odds that a name is whole, before the trees correct them.
STARTING_BOUNDARY = np.array(4.0)
# About this share of the articles that use a common word would link its plain sense.
_PLAIN_USES = 0.03
_STARTING_ROWS = np.array([CANDIDATE_FEATURES.rows[name] for name in _STARTING_WEIGHTS], np.int64)
_STARTING_VALUES = np.array(list(_STARTING_WEIGHTS.values()), np.float32)
_IS_PLAIN_SENSE, _NAME_WEIGHT = (
    CANDIDATE_FEATURES.rows[n] for n in ("is_plain_sense", "name_weight")
)
_LINK_PROBABILITY, _IS_NAME = (MENTION.rows[name] for name in ("link_probability", "is_name"))
_RANKING_ROWS = len(RANKING_FEATURES)
_BEST_ROWS = {name: row for row, name in enumerate(BEST_CANDIDATE_FEATURES)}


class Predictions(NamedTuple):
    shares: Array  # for each candidate; those of a mention add up to 1
    # The rest are for each mention. The place of its best candidate:
    best: I64
    confidences: Array  # that it is right, if the words are a mention at all
    found_confidences: Array  # the same, allowing for their being none, or only part of one
    link_worthiness: Array  # how likely an editor would be to link the page


class Ranked(NamedTuple):
    """Ranked candidates, and what the models of each mention's best one read."""

    shares: F32
    best: I64
    features: F32  # the rows of BEST_CANDIDATE_FEATURES
    # Two rows of log odds, which the trees correct: of the confidence and the link-worthiness.
    starting_odds: F32

    @classmethod
    def of(cls, scores: F32, features: F32, of_mentions: F32, offsets: I64) -> "Ranked":
        size, scores = len(offsets) - 1, scores.astype(np.float32, copy=False)
        features, of_mentions = np.ascontiguousarray(features), np.ascontiguousarray(of_mentions)
        shares, best = np.empty(len(scores), np.float32), np.empty(size, np.int64)
        rows, odds = np.empty((len(_BEST_ROWS), size), np.float32), np.empty((2, size), np.float32)
        _rank(scores, offsets, features, of_mentions, shares, best, rows, odds)
        return cls(shares, best, rows, odds)

    @property
    def starting_confidence(self) -> Array:
        odds: Array = self.starting_odds[0]
        return odds

    @property
    def starting_link_worthiness(self) -> Array:
        odds: Array = self.starting_odds[1]
        return odds

    def feature(self, name: str) -> F32:
        row: F32 = self.features[_BEST_ROWS[name]]
        return row


def starting_scores(features: F32) -> F32:
    scores = np.zeros(features.shape[1], np.float32)
    _start(np.ascontiguousarray(features), np.zeros(0, np.float32), np.zeros(1, np.int64), scores)
    return scores


def ranker_scores(features: F32, of_mentions: F32, offsets: I64, ranker: Trees) -> F32:
    features, scores = np.ascontiguousarray(features), np.zeros(features.shape[1], np.float32)
    ranker.add_scores(features, scores)
    _start(features, np.ascontiguousarray(of_mentions[_LINK_PROBABILITY]), offsets, scores)
    return scores


def ranked(features: F32, of_mentions: F32, offsets: I64, ranker: Trees) -> Ranked:
    scores = ranker_scores(features, of_mentions, offsets, ranker)
    return Ranked.of(scores, features, of_mentions, offsets)


def full_predictions(
    features: F32, of_mentions: F32, offsets: I64, models: LinkerModels
) -> Predictions:
    return judged(ranked(features, of_mentions, offsets, models.ranker), models)


def judged(found: Ranked, models: LinkerModels, *, with_boundary: bool = True) -> Predictions:
    """Without `with_boundary`, every name is taken to be whole."""
    odds = found.starting_odds.copy()
    models.confidence.add_scores(found.features, odds[0])
    models.detector.add_scores(found.features, odds[1])
    confidences, worthiness = sigmoid(odds)
    as_found = confidences
    if with_boundary:
        are_whole = sigmoid(STARTING_BOUNDARY + models.boundary.scores(found.features))
        are_names = found.feature("is_name") > 0
        as_found = confidences * np.where(are_names, are_whole, 1).astype(np.float32)
    return Predictions(found.shares, found.best, confidences, as_found, worthiness)


@kernel
def _start(features: F32, link_probabilities: F32, offsets: I64, scores: Out[F32]) -> None:
    """Add the linear ranker's scores; and for the mentions given, a bonus for a plain sense."""
    # A matrix product's rounding would depend on the batch, and on the number of threads.
    for place in range(len(_STARTING_ROWS)):
        for at in range(len(scores)):
            scores[at] += _STARTING_VALUES[place] * features[_STARTING_ROWS[place], at]
    # Editors link a common word where it has a special sense, and seldom in its plain one.
    for spot in range(len(link_probabilities)):
        for at in range(offsets[spot], offsets[spot + 1]):
            if features[_IS_PLAIN_SENSE, at]:
                scores[at] += math.log1p(_PLAIN_USES / max(link_probabilities[spot], 1e-3))


@kernel
def _rank(
    scores: F32,
    offsets: I64,
    features: F32,
    of_mentions: F32,
    shares: Out[F32],
    best: Out[I64],
    rows: Out[F32],
    starting_odds: Out[F32],
) -> None:
    for spot in range(len(best)):
        first, stop = offsets[spot], offsets[spot + 1]
        top, total, second = first, 0.0, 0.0
        for at in range(first, stop):
            top = at if scores[at] > scores[top] else top
        for at in range(first, stop):
            odds = shares[at] = math.exp(scores[at] - scores[top])
            total, second = total + odds, second if at == top else max(second, odds)
        for at in range(first, stop):
            shares[at] /= total
        best[spot] = top
        rows[0, spot], rows[1, spot], rows[2, spot] = 1 / total, second / total, scores[top]
        for row in range(len(of_mentions)):
            rows[_RANKING_ROWS + row, spot] = of_mentions[row, spot]
        for row in range(len(features)):
            rows[_RANKING_ROWS + len(of_mentions) + row, spot] = features[row, top]
        # The fewer links a name has, the likelier it is to have a meaning that none shows.
        weight = features[_NAME_WEIGHT, top]
        confidence = (weight + 0.1) / (weight + 0.4) / total
        linked = max(of_mentions[_LINK_PROBABILITY, spot], of_mentions[_IS_NAME, spot] / 2)
        starting_odds[0, spot] = log_odds(confidence)
        starting_odds[1, spot] = log_odds(confidence * linked)
