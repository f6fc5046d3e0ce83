"""Features that need no context: how often the name links to the page, and how it names it."""

import math

import numpy as np

from wikisense._core.arrays import F32, I32, I64, U8, Bools, Out
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.candidates import (
    FLAGS,
    IN_LINKS,
    NAME_PART,
    OTHER_CASE,
    SAME_CASE,
    SPELT,
    VARIANT,
)
from wikisense.store.names import IS_LISTED, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE

# Links to the page whose text is the mention, from its very spelling down to a variant.
_LINK_COUNTS = ("links_as_spelt", "links_same_case", "links_other_case", "links_of_variants")
# A share is among the mention's candidates. A title counts 1, and a redirect to the page 2.
NAMES = (
    "log_prior",
    "relative_prior",  # as a share of the likeliest candidate's
    "name_share_of_inlinks",  # high where this is the page's usual name
    "title_in_case",  # whether the mention, in its own case, is the page's title
    "title_in_any_case",
    "title_of_variant",  # the same for a form of the mention with other accents or endings
    "short_title_or_listed",  # the title without its qualifier, or on its disambiguation page
    "title_part",  # which part of the title the mention is: beginning, end, both ends or initials
    "has_qualifier",  # as "Mercury (planet)" has
    "is_plain_sense",  # a common word that is the title of the page, which is linked now and then
    "article_length",
    *_LINK_COUNTS,
    "inlinks",
    *(f"{name}_share" for name in (*_LINK_COUNTS, "inlinks")),
)
_LOG_PRIOR, _RELATIVE_PRIOR, _NAME_SHARE, _IN_CASE, _IN_ANY_CASE, _OF_VARIANT = range(6)
_SHORT_OR_LISTED, _PART, _HAS_QUALIFIER, _IS_PLAIN, _LENGTH, _COUNTS = range(6, 12)
_COUNTED = len(_LINK_COUNTS) + 1

_TITLED = IS_TITLE | IS_REDIRECT
_LEAST_PLAIN_LINKS, _LONGEST_ENDING = 3, 3
_BRACKET = ord(")")


def priors(context: FeatureContext) -> F32:
    store, spots, candidates = context.store, context.spots, context.candidates
    of_pages = store.pages.titles.strings, store.terms.article_lengths
    of_mentions = spots.starts, spots.ends, context.are_names, context.left_out_articles
    features = np.empty((len(NAMES), len(candidates.pages)), np.float32)
    arrays = *of_pages, context.doc.data, *of_mentions, *candidates[:4]
    _describe(*arrays, features)
    return features


@kernel
@checked
def _describe(
    titles: Strings,
    article_lengths: I32,
    data: U8,
    starts: I64,
    ends: I64,
    are_names: Bools,
    left_out: I32,
    offsets: I64,
    pages: I32,
    priors: F32,
    facts: I32,
    out: Out[F32],
) -> None:
    for spot in range(len(starts)):
        first, stop = offsets[spot], offsets[spot + 1]
        for at in range(first, stop):
            page, own = pages[at], facts[at]
            title = titles.data[titles.offsets[page] : titles.offsets[page + 1]]
            in_case, of_variant = own[FLAGS] | own[FLAGS + SAME_CASE], own[FLAGS + VARIANT]
            in_any_case, in_links = in_case | own[FLAGS + OTHER_CASE], own[IN_LINKS]
            links = np.float32(own[SPELT] + own[SAME_CASE] + own[OTHER_CASE])
            may_be_plain = (in_any_case | of_variant) & IS_TITLE > 0 and not are_names[spot]
            may_be_plain &= in_links >= _LEAST_PLAIN_LINKS
            has_article = page < len(article_lengths) and page != left_out[spot]

            out[_LOG_PRIOR, at] = math.log(priors[at])
            out[_RELATIVE_PRIOR, at] = priors[at] / priors[first]
            out[_NAME_SHARE, at] = links / np.float32(in_links + 1)
            out[_IN_CASE, at] = in_case & _TITLED
            out[_IN_ANY_CASE, at] = in_any_case & _TITLED
            out[_OF_VARIANT, at] = of_variant & _TITLED
            out[_SHORT_OR_LISTED, at] = in_any_case & (IS_SHORT_TITLE | IS_LISTED)
            out[_PART, at] = own[NAME_PART]
            out[_HAS_QUALIFIER, at] = title[-1] == _BRACKET
            out[_IS_PLAIN, at] = may_be_plain and _is_title(data[starts[spot] : ends[spot]], title)
            out[_LENGTH, at] = article_lengths[page] if has_article else 0
        for count in range(_COUNTED):
            column, total = count if count < FLAGS else IN_LINKS, 0
            for at in range(first, stop):
                total += facts[at, column]
            for at in range(first, stop):
                out[_COUNTS + count, at] = facts[at, column]
                out[_COUNTS + _COUNTED + count, at] = facts[at, column] / max(total, 1)


@inner
def _is_title(mention: U8, title: U8) -> bool:
    """But for a short ending: "stories" is the title "Story", and not "Short story"."""
    is_alike = 0 <= len(mention) - len(title) <= _LONGEST_ENDING
    # The first letter differs in case, and the last may change with the ending.
    for byte in range(1 + (title[0] >= 0xC0), (len(title) - 1) * is_alike):
        is_alike &= mention[byte] == title[byte]
    return is_alike
