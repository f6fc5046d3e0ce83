"""3W's pairwise logistic ranker, and its logistic confidence (Noraset, Bhagavatula and Downey)."""

import numpy as np

from wikisense._core.arrays import F32, I64
from wikisense.linking.features.table import CANDIDATE_FEATURES
from wikisense.linking.models import LinkerModels
from wikisense.linking.ranker import Predictions, Ranked
from wikisense.ml.groups import sigmoid

# It ranks by the prior, the text, the title, and the article's other links. Stored weights are in
# this order.
PAIRWISE_FEATURES = [
    "log_prior",
    "window_cosine",
    "passage_cosine",
    "title_in_case",
    "relatedness_mean",
    "relatedness_max",
    "support",
]
PAIRWISE_ROWS = [CANDIDATE_FEATURES.rows[name] for name in PAIRWISE_FEATURES]


def pairwise_ranked(features: F32, of_mentions: F32, offsets: I64, weights: F32) -> Ranked:
    scores = np.einsum("f,fn->n", weights, features[PAIRWISE_ROWS])
    return Ranked.of(scores, features, of_mentions, offsets)


def confidence_features(found: Ranked) -> F32:
    first = [found.starting_confidence, np.ones(len(found.best))]
    named = map(found.feature, ["link_probability", *PAIRWISE_FEATURES])
    return np.array([*first, *named], np.float32)


def pairwise_predictions(
    features: F32, of_mentions: F32, offsets: I64, models: LinkerModels
) -> Predictions:
    found = pairwise_ranked(features, of_mentions, offsets, models.weights.pairwise_ranker)
    weights = models.weights.pairwise_confidence
    confidences = sigmoid(np.einsum("f,fn->n", weights, confidence_features(found)))
    linked = found.feature("link_probability")
    return Predictions(found.shares, found.best, confidences, confidences, linked)
