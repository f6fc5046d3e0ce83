"""Features of how well a candidate fits the words and the other mentions around it."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Array, Out
from wikisense._core.jit.kernel import kernel
from wikisense.linking.features import (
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
    "support",
)
FIT_AND_GAPS = (*FIT, *(f"{name}_gap" for name in FIT))
TITLE_WORDS = (*titles.NAMES, "title_nearness_gap")


def fit_and_gaps(context: FeatureContext) -> Array:
    doc, spots, candidates = context.doc, context.spots, context.candidates
    left_out = context.left_out
    rows = [
        context.similarities,
        context_entities.relatedness_features(context.store, spots, candidates, context.passages),
        collocations.collocation_features(
            doc, context.tables, spots, candidates, left_out, left_out.rows[context.texts]
        ),
        _support(context)[None],
    ]
    return with_gaps(np.concatenate(rows), candidates.offsets)


def title_words(context: FeatureContext) -> Array:
    rows = titles.title_features(context.doc, context.tables, context.spots, context.candidates)
    nearness = rows[titles.NEARNESS, None]
    return np.concatenate([rows, nearness - group_max(nearness, context.candidates.offsets)])


def passage_words(context: FeatureContext) -> Array:
    """With few words, a poor fit says little."""
    return context.for_candidates(context.passage_lengths)


def with_gaps(rows: F32, offsets: I64) -> F32:
    return np.concatenate([rows, rows - group_max(rows, offsets)])


def _support(context: FeatureContext) -> F32:
    """How surely the text names each candidate elsewhere, under other names."""
    mentions, candidates = context.everything, context.everything.candidates
    keys = np.where(mentions.roles == KNOWN, ABSENT, mentions.spots.keys)
    spots = candidates.spots()
    texts = context.doc.texts_of(mentions.spots.firsts)[spots]
    # The likeliest candidate comes first.
    votes = (mentions.context_weights / mentions.leading_priors)[spots] * candidates.priors
    pages, keys = texts << 32 | candidates.pages, keys[spots]
    support = np.zeros(len(pages), np.float32)
    _add_votes(np.lexsort((keys, pages)), pages, keys, votes.astype(np.float32), support)
    return support[context.is_asked]


@kernel
def _add_votes(order: I64, pages: I64, keys: I32, votes: F32, support: Out[F32]) -> None:
    """Each name gives a page its strongest vote. `order` sorts by page, and then by name."""
    start = 0
    while start < len(order):
        at, total = start, 0.0
        while at < len(order) and pages[order[at]] == pages[order[start]]:
            first, strongest = at, 0.0
            while (
                at < len(order)
                and pages[order[at]] == pages[order[first]]
                and keys[order[at]] == keys[order[first]]
            ):
                strongest, at = max(strongest, votes[order[at]]), at + 1
            for same in order[first:at]:
                support[same] = -strongest
            total += strongest
        for same in order[start:at]:
            support[same] += total
        start = at
