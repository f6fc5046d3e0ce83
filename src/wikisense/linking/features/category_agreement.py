"""Cucerzan's agreement: a candidate gains from each category that it shares with a candidate of
another name, and from each page that it is tied to and that the passage may mention."""

from itertools import pairwise

import numpy as np

from wikisense._core.arrays import F32, F64, I32, Bools, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.features.passages import ContextWindows
from wikisense.linking.mentions.candidates import CandidateArrays
from wikisense.linking.stored import LinkerTables
from wikisense.store.generation import Store
from wikisense.store.scratch import lent

# As published; then its two terms with each vote weighted by its prior.
NAMES = ("agreement", "category_votes", "tie_votes")
AGREEMENT, _CATEGORY_VOTES, _TIE_VOTES = range(len(NAMES))


def coherence_features(
    store: Store,
    tables: LinkerTables,
    keys: I32,
    candidates: CandidateArrays,
    passages: ContextWindows,
) -> F32:
    # A name votes once in a passage, however often it stands there.
    bounds, names = passages.spots.tolist(), keys.tolist()
    votes = np.zeros(len(keys), np.bool_)
    for first, stop in pairwise(bounds):
        votes[list({names[spot]: spot for spot in range(first, stop)[::-1]}.values())] = True
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
    categories, hidden = store.categories.of_articles, store.categories.hidden
    priors = Csr(candidates.offsets, candidates.pages, candidates.priors)
    with lent(store, _tallies) as tallies:
        _agree(categories, hidden, tables.ties, priors, votes, passages, *tallies, features)
    # Votes are added and taken away again, which leaves rounding errors.
    return np.maximum(features, 0).round(4)


def _tallies(store: Store) -> tuple[F64, F64]:
    """Votes, plain and weighted, for each category and each page. The kernel leaves them at 0."""
    return np.zeros((store.categories.count, 2)), np.zeros((store.pages.count, 2))


@kernel
@checked
def _agree(
    categories: Csr,
    hidden: Bools,
    ties: Csr,
    candidates: Csr,
    votes: Bools,
    passages: ContextWindows,
    by_category: Out[F64],
    by_page: Out[F64],
    features: Out[F32],
) -> None:
    for passage, left_out in enumerate(passages.articles):
        first, stop = passages.spots[passage], passages.spots[passage + 1]
        for spot in range(first, stop):
            _vote(categories, candidates, spot, left_out, int(votes[spot]), by_category, by_page)
        for spot in range(first, stop):
            _vote(categories, candidates, spot, left_out, -1, by_category, by_page)
            for at in range(candidates.offsets[spot], candidates.offsets[spot + 1]):
                page = candidates.ids[at]
                if page < len(ties.offsets) - 1 and page != left_out:
                    _count(categories, hidden, ties, page, by_category, by_page, features[:, at])
            _vote(categories, candidates, spot, left_out, 1, by_category, by_page)
        for page in candidates.ids[candidates.offsets[first] : candidates.offsets[stop]]:
            _clear(categories, page, by_category, by_page)


@inner
@checked
def _clear(categories: Csr, page: int, by_category: F64, by_page: F64) -> None:
    by_page[page, 0] = by_page[page, 1] = 0
    if page < len(categories.offsets) - 1:
        for category in categories.ids[categories.offsets[page] : categories.offsets[page + 1]]:
            by_category[category, 0] = by_category[category, 1] = 0


@inner
@checked
def _vote(
    categories: Csr,
    candidates: Csr,
    spot: int,
    left_out: int,
    sign: int,
    by_category: F64,
    by_page: F64,
) -> None:
    for at in range(candidates.offsets[spot], candidates.offsets[spot + 1]):
        page, prior = candidates.ids[at], candidates.values[at]
        by_page[page, 0] += sign
        by_page[page, 1] += sign * prior
        if page < len(categories.offsets) - 1 and page != left_out:
            for category in categories.ids[categories.offsets[page] : categories.offsets[page + 1]]:
                by_category[category, 0] += sign
                by_category[category, 1] += sign * prior


@inner
@checked
def _count(
    categories: Csr, hidden: Bools, ties: Csr, page: int, by_category: F64, by_page: F64, out: F32
) -> None:
    for category in categories.ids[categories.offsets[page] : categories.offsets[page + 1]]:
        if not hidden[category]:
            out[AGREEMENT] += max(by_category[category, 0], 0)
            out[_CATEGORY_VOTES] += max(by_category[category, 1], 0)
    for tied in ties.ids[ties.offsets[page] : ties.offsets[page + 1]]:
        out[AGREEMENT] += by_page[tied, 0] > 0
        out[_TIE_VOTES] += max(by_page[tied, 1], 0)
