"""Features of how a mention agrees with the tagger's name in the same place."""

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.stored import typed_pages

EXTENT = ("name_words_before", "name_words_after")


def probability(context: FeatureContext) -> Array:
    """The tagger's, or 0 where it has no name."""
    return context.for_candidates(context.of_names(context.names.probabilities))


def label(context: FeatureContext) -> Array:
    return context.for_candidates(context.of_names(context.names.codes))


def page_label(context: FeatureContext) -> Array:
    return context.page_codes


def page_label_confidence(context: FeatureContext) -> Array:
    pages = context.candidates.pages
    return (
        typed_pages(context.store).confidences[pages] if context.store.has("types") else 0 * pages
    )


def labels_agree(context: FeatureContext) -> Array:
    """The tagger's probability, if the page has its label."""
    agree: Array = probability(context) * (label(context) == context.page_codes)
    return agree


def extent(context: FeatureContext) -> Array:
    """How many words the name has beyond the mention on each side; negative where it has fewer."""
    names, spots = context.names, context.spots
    beyond = [
        spots.firsts - context.of_names(names.firsts),
        context.of_names(names.stops) - spots.stops,
    ]
    return context.for_candidates(np.array(beyond) * (context.touched != ABSENT))


def is_in_capitals(context: FeatureContext) -> Array:
    last_letters = context.doc.data[context.doc.ends[context.spots.stops - 1] - 1]
    return context.for_candidates((last_letters >= ord("A")) & (last_letters <= ord("Z")))


def rarity(context: FeatureContext) -> Array:
    """The idfs of the first and last word together. Many people bear a name of common words."""
    spots = context.spots
    idfs = context.idfs[spots.firsts] + context.idfs[spots.stops - 1]
    return context.for_candidates(idfs)


def fame_for_rarity(context: FeatureContext) -> Array:
    """Roughly the log odds that the name means this page, and not an unknown namesake."""
    spots = context.spots
    once = context.for_candidates(np.where(spots.stops - spots.firsts > 1, 1, 0.5))
    odds: Array = rarity(context) * once + np.log1p(context.in_links)
    return odds
