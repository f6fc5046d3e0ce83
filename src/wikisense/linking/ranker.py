"""Each method's scores for the candidates, and its confidence in the best of them."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, Array
from wikisense.linking.baselines.taxonomy_svm import OUTSIDE, topic_scores
from wikisense.linking.candidates import SPELT
from wikisense.linking.features import matrix as rows
from wikisense.linking.features.category_agreement import AGREEMENT
from wikisense.linking.features.matrix import Evidence, with_topic_scores
from wikisense.linking.features.similarity import WINDOW_COSINE
from wikisense.linking.stored import LinkerModels
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import group_best, group_shares, group_softmax, logit, sigmoid

# The trees correct this linear ranker, which serves alone on a wiki too small to learn from.
_STARTING_WEIGHTS = {
    rows.PRIOR: 0.9,
    rows.SUPPORT: 1.5,
    rows.COSINE: 4.0,
    rows.OVERLAP: 4.0,
    rows.RELATED: 4.0,
    rows.NEARBY: 0.2,
    rows.BEFORE: 0.3,
    rows.AFTER: 0.3,
}
# What 3W ranks by: the prior, the text, the title, and the article's other links.
PAIRWISE_ROWS = [
    rows.PRIOR,
    rows.COSINE,
    rows.OVERLAP,
    rows.IS_TITLED,
    rows.RELATED,
    rows.BEST_RELATED,
    rows.SUPPORT,
]
STARTING_WHOLENESS = np.array(4.0)
_PLAIN_USES = 0.03
# Ties go to the commoner page.
_TIE_BREAK = 1e-5


class Verdicts(NamedTuple):
    shares: Array  # for each candidate; those of a mention add up to 1
    best: I64  # for each mention, the place of its best candidate
    confidences: Array  # that it is right, if the words are a mention at all
    # For words that were found: the confidence, allowing for their being no mention or only part
    # of one; how likely an editor would be to link the page; and whether they plainly name it.
    found_confidences: Array
    keyness: Array
    are_plain: Array


def verdicts(method: str, evidence: Evidence, models: LinkerModels) -> Verdicts:
    offsets = evidence.candidates.offsets
    if method not in ("full", "3w"):
        shares, known = _published(method, evidence, models)
        best = group_best(shares, offsets)
        link_probabilities = np.minimum(evidence.mentions.usage.link_probabilities, 1)
        confidences = shares[best] * known[best]
        found = confidences * link_probabilities
        return Verdicts(
            shares, best, confidences, found, link_probabilities, np.zeros(len(best), np.bool_)
        )
    features, of_mentions = evidence.of_candidates(), evidence.of_mentions()
    if method == "3w":
        return pairwise_verdicts(features, of_mentions, offsets, models)
    queries = evidence.queries(features[rows.COSINE])
    scores = topic_scores(models.weights.topic_words, evidence.tables.topics, queries)
    return full_verdicts(with_topic_scores(features, scores, offsets), of_mentions, offsets, models)


def _published(method: str, evidence: Evidence, models: LinkerModels) -> tuple[Array, Array]:
    """Each candidate's share, and 1 unless the method puts the entity outside the wiki."""
    candidates = evidence.candidates
    offsets, priors = candidates.offsets, candidates.priors.astype(np.float64)
    known = np.ones(len(priors))
    if method == "prior":
        scores = candidates.facts[:, SPELT] + priors
    elif method == "coherence":
        scores = evidence.agreements()[AGREEMENT] + _TIE_BREAK * priors
    elif method == "cosine":
        scores = evidence.similarities()[WINDOW_COSINE] + _TIE_BREAK * priors
    else:
        weights = models.weights.topic_words
        queries = evidence.queries(evidence.similarities()[WINDOW_COSINE])
        margins = topic_scores(weights, evidence.tables.topics, queries) - weights[OUTSIDE]
        # It has nothing to hold against a page outside a slice.
        is_inside = (margins >= 0) | (queries.articles == ABSENT)
        return group_softmax(margins + _TIE_BREAK * priors, offsets), is_inside
    return group_shares(scores, offsets), known


def starting_scores(features: F32) -> F32:
    return sum(
        (np.float32(weight) * features[row] for row, weight in _STARTING_WEIGHTS.items()),
        np.zeros(features.shape[1], np.float32),
    )


class Ranked(NamedTuple):
    """What the second models read: the best candidate's features, its lead, and the mention's."""

    shares: F32
    best: I64
    features: F32
    starting_confidence: Array
    starting_keyness: Array

    @classmethod
    def of(cls, scores: F32, features: F32, of_mentions: F32, offsets: I64) -> "Ranked":
        shares = group_softmax(scores, offsets)
        best = group_best(shares, offsets)
        others = shares.copy()
        others[best] = 0
        leads = [shares[best], np.maximum.reduceat(others, offsets[:-1]), scores[best]]
        worths = of_mentions[rows.WORTH]
        # The fewer links a name has, the likelier it is to have a meaning that none shows.
        confidence = shares[best] * (worths + 0.1) / (worths + 0.4)
        keyness = confidence * np.maximum(
            of_mentions[rows.LINK_PROBABILITY], of_mentions[rows.IS_NAME] / 2
        )
        both = np.concatenate([leads, of_mentions, features[:, best]], dtype=np.float32)
        return cls(shares, best, both, logit(confidence), logit(keyness))


def ranked(features: F32, of_mentions: F32, offsets: I64, ranker: Trees) -> Ranked:
    scores = starting_scores(features) + ranker.scores(features)
    # Editors link a common word where it has a special sense, so links understate its plain one.
    unlinked = np.log1p(_PLAIN_USES / np.maximum(of_mentions[rows.LINK_PROBABILITY], 1e-3))
    scores += features[rows.IS_PLAIN] * np.repeat(unlinked, np.diff(offsets))
    return Ranked.of(scores, features, of_mentions, offsets)


def full_verdicts(features: F32, of_mentions: F32, offsets: I64, models: LinkerModels) -> Verdicts:
    found = ranked(features, of_mentions, offsets, models.ranker)
    confidences = sigmoid(found.starting_confidence + models.confidence.scores(found.features))
    keyness = sigmoid(found.starting_keyness + models.detector.scores(found.features))
    are_names = of_mentions[rows.IS_NAME] > 0
    wholeness = sigmoid(STARTING_WHOLENESS + models.wholeness.scores(found.features))
    as_found = confidences * np.where(are_names, wholeness, 1).astype(np.float32)
    are_plain = are_names | (features[rows.IS_PLAIN, found.best] > 0)
    return Verdicts(found.shares, found.best, confidences, as_found, keyness, are_plain)


def pairwise_ranked(features: F32, of_mentions: F32, offsets: I64, weights: F32) -> Ranked:
    """Its features are those of 3W's confidence, a logistic regression."""
    own = features[PAIRWISE_ROWS]
    found = Ranked.of(np.einsum("f,fn->n", weights, own), features, of_mentions, offsets)
    first = [
        found.starting_confidence,
        np.ones(len(found.best)),
        of_mentions[rows.LINK_PROBABILITY],
    ]
    return found._replace(features=np.concatenate([first, own[:, found.best]], dtype=np.float32))


def pairwise_verdicts(
    features: F32, of_mentions: F32, offsets: I64, models: LinkerModels
) -> Verdicts:
    found = pairwise_ranked(features, of_mentions, offsets, models.weights.pairwise_ranker)
    confidences = sigmoid(np.einsum("f,fn->n", models.weights.pairwise_confidence, found.features))
    keyness = of_mentions[rows.LINK_PROBABILITY]
    return Verdicts(
        found.shares,
        found.best,
        confidences,
        confidences,
        keyness,
        np.zeros(len(keyness), np.bool_),
    )
