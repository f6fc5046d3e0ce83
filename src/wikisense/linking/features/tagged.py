"""Features of how a mention agrees with the tagger's name in the same place."""

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense.linking.features.context import FeatureContext

# Users' texts name this many people whom the wiki lacks for each person that it has, if a page is
# named once for each of its in-links.
UNKNOWN_PEOPLE = 200
_LINKS_FOR_TYPE = 3
OF_NAME = ("tagger_probability", "tagger_label", "name_words_before", "name_words_after")


def of_name(context: FeatureContext) -> Array:
    """The tagger's probability and label, and how many words its name has beyond the mention on
    each side: negative where it has fewer. All are 0 where the tagger has no name."""
    return context.tagged


def page_label(context: FeatureContext) -> Array:
    """ABSENT for a page that is known only from a link or two, whose type is a guess."""
    is_typed = context.have_article | (context.in_links >= _LINKS_FOR_TYPE)
    return np.where(is_typed, context.page_codes.astype(np.int64), ABSENT)


def labels_agree(context: FeatureContext) -> Array:
    """The tagger's probability if the page has its label, and half of it if the page has none."""
    pages, (probabilities, labels) = page_label(context), context.tagged[:2]
    agree: Array = probabilities * ((labels == pages) + (pages == ABSENT) / 2)
    return agree


def is_in_capitals(context: FeatureContext) -> Array:
    last_letters = context.doc.data[context.doc.ends[context.spots.stops - 1] - 1]
    return context.for_candidates((last_letters >= ord("A")) & (last_letters <= ord("Z")))


def namesake_odds(context: FeatureContext) -> Array:
    """The log odds that a person of this name is someone whom the wiki lacks, and not the page's.

    They are high for "Adam Smith", since many people bear both words, and low for "Barack Obama".
    """
    spots, usage = context.spots, context.tables.usage
    terms = context.doc.terms[np.array([spots.firsts, spots.stops - 1])]
    # One of the bearers is the page itself.
    first, last = np.maximum(usage.name_words[terms] * (terms != ABSENT) - 1.0, 0.1)
    # A surname alone goes with any first name.
    bearers = last * np.where(spots.stops - spots.firsts > 1, first / (usage.people[0] + 1), 1)
    odds: Array = np.log(context.for_candidates(UNKNOWN_PEOPLE * bearers) / (context.in_links + 1))
    return odds


def is_full_personal_name(context: FeatureContext) -> Array:
    spots, is_person = context.spots, np.append(context.names.are("PER"), False)[context.touched]
    return context.for_candidates(is_person & (spots.stops - spots.firsts == 2))
