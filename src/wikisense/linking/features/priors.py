"""Features that need no context: how often the name links to the page, and how it names it."""

import numpy as np

from wikisense._core.arrays import Array
from wikisense.linking.features import titles
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.candidates import FLAGS, IN_LINKS, NAME_PART, SAME_CASE, VARIANT
from wikisense.ml.groups import group_max, group_shares
from wikisense.store.names import IS_LISTED, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE

LINK_COUNTS = ("links_as_spelt", "links_same_case", "links_other_case", "links_of_variants")
LINK_SHARES = tuple(f"{name}_share" for name in LINK_COUNTS)

_TITLED = IS_TITLE | IS_REDIRECT
_LEAST_PLAIN_LINKS = 3


def log_prior(context: FeatureContext) -> Array:
    return np.log(context.candidates.priors)


def relative_prior(context: FeatureContext) -> Array:
    """As a share of the likeliest candidate's."""
    candidates = context.candidates
    return candidates.priors / group_max(candidates.priors, candidates.offsets)


def prior_kept(context: FeatureContext) -> Array:
    """The share of the name's links that go to the candidates which were kept."""
    return np.add.reduceat(context.candidates.priors, context.candidates.offsets[:-1])


def link_counts(context: FeatureContext) -> Array:
    """Links to the page whose text is the mention, from its very spelling down to a variant."""
    return context.candidates.facts[:, :FLAGS].T


def link_shares(context: FeatureContext) -> Array:
    return group_shares(link_counts(context).astype(np.float32), context.candidates.offsets)


def inlinks_share(context: FeatureContext) -> Array:
    return group_shares(context.in_links, context.candidates.offsets)


def name_share_of_inlinks(context: FeatureContext) -> Array:
    """High where this is the page's usual name."""
    links: Array = context.candidates.facts[:, :VARIANT].sum(1, np.float32)
    return links / (context.in_links + 1)


def title_in_case(context: FeatureContext) -> Array:
    """Whether the mention, in its own case, is the page's title (1) or a redirect to it (2)."""
    facts = context.candidates.facts
    return (facts[:, FLAGS] | facts[:, FLAGS + SAME_CASE]) & _TITLED


def title_in_any_case(context: FeatureContext) -> Array:
    return context.candidates.phrase_flags() & _TITLED


def title_of_variant(context: FeatureContext) -> Array:
    """The same for a form of the mention with other accents or endings."""
    return context.candidates.facts[:, FLAGS + VARIANT] & _TITLED


def short_title_or_listed(context: FeatureContext) -> Array:
    """Whether it is the title without its qualifier, or its disambiguation page lists the page."""
    return context.candidates.phrase_flags() & (IS_SHORT_TITLE | IS_LISTED)


def title_part(context: FeatureContext) -> Array:
    """Which part of the title the mention is: its beginning, end, both ends or initials."""
    return context.candidates.facts[:, NAME_PART]


def has_qualifier(context: FeatureContext) -> Array:
    """As "Mercury (planet)" has."""
    names = context.store.pages.titles
    is_bracket: Array = names.data[names.offsets[context.candidates.pages + 1] - 1] == ord(")")
    return is_bracket


def is_plain_sense(context: FeatureContext) -> Array:
    """Whether the mention is a common word and the page, linked now and then, has it as title."""
    candidates = context.candidates
    return (
        context.for_candidates(~context.are_names)
        & (candidates.facts[:, IN_LINKS] >= _LEAST_PLAIN_LINKS)
        & titles.are_plain_senses(context.store, context.doc, context.spots, candidates)
    )


def article_length(context: FeatureContext) -> Array:
    lengths = context.store.terms.article_lengths.take(context.candidates.pages, mode="clip")
    return lengths * context.have_article
