"""Which proposals are sure on a wiki that has too few links to measure its linker's precision.

There, a confidence can only say that a name has one known meaning. What matters is whether the
words are that name at all, and not everyday words that happen to be a title, like "Support".
"""

import numpy as np

from wikisense._core.arrays import Bools
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.candidates import FLAGS, VARIANT
from wikisense.linking.mentions.words import LOWER
from wikisense.linking.ranker import Predictions
from wikisense.store.names import IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE

# These rules serve for a precision up to this. benchmarks/linking/hidden_links.py tries them.
PRECISION = 0.98

_ONE_MEANING = 0.9
_MOSTLY_CAPITALISED = 0.6
# The least share of a phrase's uses that editors link: for a page's name that has several words or
# is written as a name; and for anything else.
_NAME_LINKED, _PHRASE_LINKED = 0.03, 0.2
# A single word that is no name of the page, such as "dark", needs a context like its links'.
_FITTING_CONFIDENCE, _FITTING_WORTHINESS = 0.95, 0.7


def are_evident(context: FeatureContext, predicted: Predictions) -> Bools:
    spots, counts = context.spots, context.mentions.counts
    flags = context.candidates.facts[predicted.best, FLAGS : FLAGS + VARIANT]
    is_title = (flags & (IS_TITLE | IS_REDIRECT | IS_SHORT_TITLE)).sum(1) > 0
    words, is_capitalised = spots.stops - spots.firsts, spots.cases != LOWER
    is_name = is_capitalised & (context.dictionary.capital_shares(spots) >= _MOSTLY_CAPITALISED)
    # One editor may have linked two everyday words, but hardly three.
    is_often_linked = (counts.link_probabilities >= _PHRASE_LINKED) & (
        counts.linked >= 2 - (words > 2)
    )
    fits = (predicted.confidences >= _FITTING_CONFIDENCE) & (
        predicted.link_worthiness >= _FITTING_WORTHINESS
    )
    evident = np.select(
        # With a capital, an everyday word is often linked, as in menus. That tells little.
        [is_title & ((words > 1) | is_name), (is_title & ~is_capitalised) | (words > 1)],
        [counts.link_probabilities >= _NAME_LINKED, is_often_linked],
        is_often_linked & fits,
    )
    are_sure: Bools = evident & (predicted.shares[predicted.best] >= _ONE_MEANING)
    return are_sure
