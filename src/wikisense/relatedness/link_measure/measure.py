"""Relatedness of two pages by the links that they share (Milne and Witten 2008)."""

import numpy as np

from wikisense._core.arrays import F64, I32, Bools, Out
from wikisense._core.bisection import lower_bound
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.relatedness.explaining import Support, heaviest, shared_concepts
from wikisense.relatedness.graph.pairs import PageMeasure, Pairings
from wikisense.relatedness.graph.settings import is_paper, require_share
from wikisense.relatedness.graph.sparse import cosines, shared_entries
from wikisense.relatedness.link_measure.profiles import in_link_counts, profiles
from wikisense.relatedness.methods import Method
from wikisense.store.generation import Store

# The paper takes the commonest pair of senses of those within this share of the most related.
_NEAR_BEST = 0.4
# The paper's formula is noisy with few shared links, so its weight grows with their number.
_FORMULA_SHARE = 0.5
_SHARED_FOR_HALF_OF_IT = 10
# Where one list is this many times as long as the other, searching it beats reading it.
_SEARCH_RATIO = 16


class LinkMeasure(PageMeasure):
    # Any linked page is usable, so a rare sense never stands in for the usual one.
    needs_attested_senses = False
    needs = "that has links"
    lacks = "has no links"
    when_unrelated = "have too few links in common"

    def __init__(self, store: Store, method: Method) -> None:
        self._is_paper = is_paper(method)
        require_share(method, store.links.outgoing, "links")
        super().__init__(store)
        self._incoming = store.links.incoming

    def usable(self, pages: I32) -> Bools:
        has_links: Bools = in_link_counts(self._store, pages) > 0
        if not self._is_paper:
            offsets = self._store.links.outgoing.offsets
            has_links |= offsets.take(pages + 1, mode="clip") > offsets.take(pages, mode="clip")
        return has_links

    def page_scores(self, a: I32, b: I32) -> F64:
        by_formula, shared = np.empty((2, len(a)))
        _by_formula(self._incoming, self._store.pages.article_count, a, b, by_formula, shared)
        if self._is_paper:
            return by_formula
        pages, numbers = np.unique(np.append(a, b), return_inverse=True)
        by_profile = np.sqrt(cosines(profiles(self._store, pages), *numbers.reshape(2, -1)))
        weight = _FORMULA_SHARE * shared / (shared + _SHARED_FOR_HALF_OF_IT)
        scores: F64 = by_profile + weight * (by_formula - by_profile)
        return scores

    def _rate(self, pairings: Pairings, scores: F64) -> tuple[F64, F64]:
        if not self._is_paper:
            return super()._rate(pairings, scores)
        best = np.zeros(pairings.pairs.max(initial=0) + 1)
        np.maximum.at(best, pairings.pairs, scores)
        is_near_best = scores >= (1 - _NEAR_BEST) * best[pairings.pairs]
        return pairings.commonness * is_near_best, scores

    def _support(self, a: int, b: int, score: float) -> Support:
        sources = np.intersect1d(self._incoming.row(a)[0], self._incoming.row(b)[0], True)
        shared, shares = shared_entries(profiles(self._store, np.array([a, b], np.int32)))
        if self._is_paper or not len(shared):
            shared, shares = sources, np.ones(len(sources)) / len(sources)
        best = heaviest(shares)
        concepts = shared_concepts(self._titles.texts_of(shared[best]), shares[best], score)
        return Support(
            concepts, [list(map(self._titles.text, p)) for p in self._paths(a, b, sources)]
        )

    def _paths(self, a: int, b: int, sources: I32) -> list[list[int]]:
        """A direct link, and a way through the least general article that links to both."""
        if a == b:
            return [[a]]
        offsets = self._store.links.outgoing.offsets
        between = sources[np.argsort(offsets[sources + 1] - offsets[sources], stable=True)[:1]]
        return self._direct_paths(a, b) + [[a, source, b] for source in between.tolist()]


@inner
def link_closeness(shared: float, a: float, b: float, articles: int) -> float:
    """One minus the normalised Google distance of two sets, given their sizes; at least 0."""
    if shared == 0 or shared == max(a, b):
        return 1.0 if shared else 0.0
    return max(0.0, 1 - float(np.log(max(a, b) / shared) / np.log(articles / min(a, b))))


@inner
def shared_count(a: I32, b: I32) -> int:
    """How many numbers two sorted arrays have in common."""
    if len(a) > len(b):
        a, b = b, a
    shared = in_a = in_b = 0
    if len(b) > _SEARCH_RATIO * len(a):
        for number in a:
            in_b = lower_bound(b, in_b, len(b), number)
            shared += in_b < len(b) and b[in_b] == number
        return shared
    while in_a < len(a) and in_b < len(b):
        left, right = a[in_a], b[in_b]
        shared += left == right
        in_a += left <= right
        in_b += right <= left
    return shared


@kernel
@checked
def _by_formula(
    incoming: Csr, articles: int, a: I32, b: I32, scores: Out[F64], shared: Out[F64]
) -> None:
    offsets, ids, _ = incoming
    for pair in range(len(scores)):
        first = ids[offsets[a[pair]] : offsets[a[pair] + 1]]
        second = ids[offsets[b[pair]] : offsets[b[pair] + 1]]
        shared[pair] = shared_count(first, second)
        scores[pair] = link_closeness(shared[pair], len(first), len(second), articles)
