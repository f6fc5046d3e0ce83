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
    # Log odds, which the trees correct.
    starting_confidence: F32
    starting_link_worthiness: F32

    @classmethod
    def of(cls, scores: F32, features: F32, of_mentions: F32, offsets: I64) -> "Ranked":
        size, scores = len(offsets) - 1, scores.astype(np.float32, copy=False)
        shares, best = np.empty(len(scores), np.float32), np.empty(size, np.int64)
        leads = np.empty((len(RANKING_FEATURES) + 2, size), np.float32)
        weights = features[CANDIDATE_FEATURES.rows["name_weight"]]
        own = of_mentions[MENTION.rows["link_probability"]], of_mentions[MENTION.rows["is_name"]]
        _rank(scores, offsets, *map(np.ascontiguousarray, (weights, *own)), shares, best, leads)
        both = np.concatenate([leads[:-2], of_mentions, features.take(best, 1)])
        return cls(shares, best, both, leads[-2], leads[-1])

    def feature(self, name: str) -> F32:
        row: F32 = self.features[_BEST_ROWS[name]]
        return row


def starting_scores(features: F32) -> F32:
    scores = np.zeros(features.shape[1], np.float32)
    _add_rows(np.ascontiguousarray(features), _STARTING_ROWS, _STARTING_VALUES, scores)
    return scores


def ranker_scores(features: F32, of_mentions: F32, offsets: I64, ranker: Trees) -> F32:
    scores = starting_scores(features) + ranker.scores(features)
    rows = (
        features[CANDIDATE_FEATURES.rows["is_plain_sense"]],
        of_mentions[MENTION.rows["link_probability"]],
    )
    _favour_plain_senses(*map(np.ascontiguousarray, rows), offsets, scores)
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
    confidences = sigmoid(found.starting_confidence + models.confidence.scores(found.features))
    worthiness = sigmoid(found.starting_link_worthiness + models.detector.scores(found.features))
    as_found = confidences
    if with_boundary:
        are_whole = sigmoid(STARTING_BOUNDARY + models.boundary.scores(found.features))
        are_names = found.feature("is_name") > 0
        as_found = confidences * np.where(are_names, are_whole, 1).astype(np.float32)
    return Predictions(found.shares, found.best, confidences, as_found, worthiness)


@kernel
def _add_rows(features: F32, rows: I64, weights: F32, scores: Out[F32]) -> None:
    """A matrix product's rounding would depend on the batch, and on the number of threads."""
    for place in range(len(rows)):
        for at in range(len(scores)):
            scores[at] += weights[place] * features[rows[place], at]


@kernel
def _favour_plain_senses(
    are_plain: F32, link_probabilities: F32, offsets: I64, scores: Out[F32]
) -> None:
    """Editors link a common word where it has a special sense, and seldom in its plain one."""
    for spot in range(len(link_probabilities)):
        for at in range(offsets[spot], offsets[spot + 1]):
            if are_plain[at]:
                scores[at] += math.log1p(_PLAIN_USES / max(link_probabilities[spot], 1e-3))


@kernel
def _rank(
    scores: F32,
    offsets: I64,
    name_weights: F32,
    link_probabilities: F32,
    are_names: F32,
    shares: Out[F32],
    best: Out[I64],
    leads: Out[F32],
) -> None:
    """`leads` gets the rows of RANKING_FEATURES, and then the two starting log odds."""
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
        # The fewer links a name has, the likelier it is to have a meaning that none shows.
        confidence = (name_weights[top] + 0.1) / (name_weights[top] + 0.4) / total
        linked = max(link_probabilities[spot], are_names[spot] / 2)
        best[spot] = top
        leads[0, spot], leads[1, spot], leads[2, spot] = 1 / total, second / total, scores[top]
        leads[3, spot], leads[4, spot] = log_odds(confidence), log_odds(confidence * linked)
