"""The papers' methods: the prior, the cosine, Bunescu and Pasca's SVM, and Cucerzan's coherence."""

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense.linking.baselines.taxonomy_svm import OUTSIDE, SvmWeights, svm_scores
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.similarity import WINDOW_COSINE
from wikisense.linking.mentions.candidates import SPELT
from wikisense.linking.ranker import Predictions
from wikisense.ml.groups import group_best, group_shares, group_softmax

# Ties go to the commoner page.
_TIE_BREAK = 1e-5


def published_predictions(method: str, context: FeatureContext, svm: SvmWeights) -> Predictions:
    shares, known = _shares(method, context, svm)
    best = group_best(shares, context.candidates.offsets)
    confidences, linked = shares[best] * known[best], context.link_probabilities
    return Predictions(shares, best, confidences, confidences * linked, linked)


def _shares(method: str, context: FeatureContext, svm: SvmWeights) -> tuple[Array, Array]:
    """Each candidate's share, and 1 unless the method puts the entity outside the wiki."""
    candidates = context.candidates
    offsets, priors = candidates.offsets, candidates.priors.astype(np.float64)
    if method == "prior":
        scores = candidates.facts[:, SPELT] + priors
    elif method == "coherence":
        scores = context.agreements + _TIE_BREAK * priors
    elif method == "cosine":
        scores = context.similarities[WINDOW_COSINE] + _TIE_BREAK * priors
    else:
        queries = context.svm_queries
        margins = svm_scores(svm, context.tables.topics, queries) - svm.scalars[OUTSIDE]
        # The SVM knows nothing of a page outside a slice, so it cannot reject one.
        is_inside = (margins >= 0) | (queries.articles == ABSENT)
        return group_softmax(margins + _TIE_BREAK * priors, offsets), is_inside
    return group_shares(scores, offsets), np.ones(len(priors))
