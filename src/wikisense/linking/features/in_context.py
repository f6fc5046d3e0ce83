"""Features of how well a candidate fits the words and the other mentions around it."""

import numpy as np

from wikisense._core.arrays import F32, I64, Array
from wikisense.linking.baselines.taxonomy_svm import svm_scores
from wikisense.linking.features import (
    category_agreement,
    collocations,
    context_entities,
    similarity,
    titles,
)
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.arrays import KNOWN
from wikisense.ml.groups import group_max

# Each module describes its own. A gap is how far a candidate lies behind its mention's best.
FIT = (
    *similarity.NAMES,
    *context_entities.NAMES,
    *collocations.NAMES,
    *category_agreement.NAMES,
    "support",
)
FIT_AND_GAPS = (*FIT, *(f"{name}_gap" for name in FIT))
TITLE_WORDS = (*titles.NAMES, "title_nearness_gap")
SVM = ("svm_score", "svm_score_gap")


def fit_and_gaps(context: FeatureContext) -> Array:
    doc, spots, candidates = context.doc, context.spots, context.candidates
    left_out = context.left_out
    rows = [
        context.similarities,
        context_entities.relatedness_features(context.store, spots, candidates, context.passages),
        collocations.collocation_features(
            doc, context.tables, spots, candidates, left_out, left_out.rows[context.texts]
        ),
        context.agreements,
        _support(context)[None],
    ]
    return with_gaps(np.concatenate(rows), candidates.offsets)


def title_words(context: FeatureContext) -> Array:
    rows = titles.title_features(context.doc, context.tables, context.spots, context.candidates)
    nearness = rows[titles.NEARNESS, None]
    return np.concatenate([rows, nearness - group_max(nearness, context.candidates.offsets)])


def svm(context: FeatureContext) -> Array:
    """The score of the method `taxonomy`, and its gap."""
    if context.svm_weights is None:
        return np.zeros(1)
    scores = svm_scores(context.svm_weights, context.tables.topics, context.svm_queries)
    return with_gaps(scores[None], context.candidates.offsets)


def passage_words(context: FeatureContext) -> Array:
    """With few words, a poor fit says little."""
    return context.for_candidates(context.passage_lengths)


def with_gaps(rows: F32, offsets: I64) -> F32:
    return np.concatenate([rows, rows - group_max(rows, offsets)])


def _support(context: FeatureContext) -> F32:
    """How surely the text names each candidate elsewhere, under other names."""
    mentions, candidates = context.everything, context.everything.candidates
    spots, texts = candidates.spots(), context.doc.texts_of(mentions.spots.firsts)
    votes = mentions.context_weights[spots] * candidates.priors
    votes /= group_max(candidates.priors, candidates.offsets)
    _, pages = np.unique(texts[spots] << 32 | candidates.pages, return_inverse=True)
    keys = np.where(mentions.roles == KNOWN, 0, mentions.spots.keys + 1)[spots]
    codes, names = np.unique(pages << 32 | keys, return_inverse=True)
    by_name = np.zeros(len(codes), np.float32)
    np.maximum.at(by_name, names, votes.astype(np.float32))
    support: F32 = np.bincount(codes >> 32, by_name)[pages] - by_name[names]
    return support[context.is_asked].astype(np.float32)
