"""The method `full`: boosted trees rank each mention's candidates, and judge the best of them."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I64, Array, lengths_of
from wikisense.linking.features.table import BEST_CANDIDATE_FEATURES, CANDIDATE_FEATURES
from wikisense.linking.features.table import MENTION_FEATURES as MENTION
from wikisense.linking.models import LinkerModels
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import group_best, group_softmax, logit, sigmoid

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
_BEST_ROWS = {name: row for row, name in enumerate(BEST_CANDIDATE_FEATURES)}


class Predictions(NamedTuple):
    shares: Array  # for each candidate; those of a mention add up to 1
    # The rest are for each mention. The place of its best candidate:
    best: I64
    confidences: Array  # that it is right, if the words are a mention at all
    found_confidences: Array  # the same, allowing for their being none, or only part of one
    link_worthiness: Array  # how likely an editor would be to link the page
    are_plain: Array  # whether the words are a name, or the page's very title


class Ranked(NamedTuple):
    """Ranked candidates, and what the models of each mention's best one read."""

    shares: F32
    best: I64
    features: F32  # the rows of BEST_CANDIDATE_FEATURES

    @classmethod
    def of(cls, scores: F32, features: F32, of_mentions: F32, offsets: I64) -> "Ranked":
        shares = group_softmax(scores, offsets)
        best = group_best(shares, offsets)
        others = shares.copy()
        others[best] = 0
        leads = [shares[best], np.maximum.reduceat(others, offsets[:-1]), scores[best]]
        both = np.concatenate([leads, of_mentions, features[:, best]], dtype=np.float32)
        return cls(shares, best, both)

    def feature(self, name: str) -> F32:
        row: F32 = self.features[_BEST_ROWS[name]]
        return row

    @property
    def starting_confidence(self) -> Array:
        """Log odds, which the trees correct."""
        return logit(self._untrained_confidence)

    @property
    def starting_link_worthiness(self) -> Array:
        linked = np.maximum(self.feature("link_probability"), self.feature("is_name") / 2)
        return logit(self._untrained_confidence * linked)

    @property
    def _untrained_confidence(self) -> Array:
        """The fewer links a name has, the likelier it is to have a meaning that none shows."""
        weights = self.feature("name_weight")
        shares: Array = self.feature("best_share") * (weights + 0.1) / (weights + 0.4)
        return shares


def starting_scores(features: F32) -> F32:
    scores = np.zeros(features.shape[1], np.float32)
    for name, weight in _STARTING_WEIGHTS.items():
        scores += np.float32(weight) * features[CANDIDATE_FEATURES.rows[name]]
    return scores


def ranker_scores(features: F32, of_mentions: F32, offsets: I64, ranker: Trees) -> F32:
    scores = starting_scores(features) + ranker.scores(features)
    # Editors link a common word where it has a special sense, so links understate its plain one.
    link_probabilities = np.maximum(of_mentions[MENTION.rows["link_probability"]], 1e-3)
    bonus = np.log1p(_PLAIN_USES / link_probabilities).repeat(lengths_of(offsets))
    scores += features[CANDIDATE_FEATURES.rows["is_plain_sense"]] * bonus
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
    are_names = found.feature("is_name") > 0
    as_found = confidences
    if with_boundary:
        are_whole = sigmoid(STARTING_BOUNDARY + models.boundary.scores(found.features))
        as_found = confidences * np.where(are_names, are_whole, 1).astype(np.float32)
    are_plain = are_names | (found.feature("is_plain_sense") > 0)
    return Predictions(found.shares, found.best, confidences, as_found, worthiness, are_plain)
