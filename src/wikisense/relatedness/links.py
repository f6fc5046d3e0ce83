"""Relatedness of two pages by the links that they share (Milne and Witten 2008)."""

import numpy as np

from wikisense.arrays import F64, I32, Bools, Out
from wikisense.kernel import checked, inner, kernel
from wikisense.relatedness.graph_pairs import Evidence, PageMeasure, heaviest, shared_concepts
from wikisense.relatedness.graph_settings import is_paper, require_links
from wikisense.relatedness.methods import Method
from wikisense.rows import Rows
from wikisense.store.generation import Store

# Where one list is this many times as long as the other, searching it beats reading it.
_SEARCH_RATIO = 16


class LinkMeasure(PageMeasure):
    needs = "that has links"
    when_unrelated = "have too few links in common"

    def __init__(self, store: Store, method: Method) -> None:
        self._is_paper = is_paper(method)
        require_links(store, method)
        super().__init__(store)
        self._incoming = store.links.incoming

    def usable(self, pages: I32) -> Bools:
        has_links: Bools = self._incoming.offsets[pages + 1] > self._incoming.offsets[pages]
        return has_links

    def page_scores(self, a: I32, b: I32) -> F64:
        scores = np.empty(len(a))
        _scores(self._incoming, self._store.pages.article_count, a, b, scores)
        return scores

    def _evidence(self, a: int, b: int, score: float) -> Evidence:
        shared = np.intersect1d(self._incoming.row(a)[0], self._incoming.row(b)[0], True)
        weights = np.ones(len(shared))
        best = heaviest(weights)
        titles = self._titles.texts_of(shared[best])
        paths = [[self._titles.text(a), title, self._titles.text(b)] for title in titles[:1]]
        return Evidence(shared_concepts(titles, weights[best] / weights.sum(), score), paths)


@inner
def milne_witten(a: I32, b: I32, articles: int) -> float:
    """Relatedness from 0 to 1, given the sorted in-links of two pages and the wiki's size."""
    return link_closeness(shared_count(a, b), len(a), len(b), articles)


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
            in_b = place_in(b, number, in_b)
            shared += in_b < len(b) and b[in_b] == number
        return shared
    while in_a < len(a) and in_b < len(b):
        left, right = a[in_a], b[in_b]
        shared += left == right
        in_a += left <= right
        in_b += right <= left
    return shared


@inner
def place_in(numbers: I32, number: int, start: int) -> int:
    """The first place from `start` on where sorted `numbers` has `number` or a larger one."""
    stop = len(numbers)
    while start < stop:
        middle = (start + stop) >> 1
        if numbers[middle] < number:
            start = middle + 1
        else:
            stop = middle
    return start


@kernel
@checked
def _scores(incoming: Rows, articles: int, a: I32, b: I32, scores: Out[F64]) -> None:
    offsets, ids, _ = incoming
    for pair in range(len(scores)):
        first = ids[offsets[a[pair]] : offsets[a[pair] + 1]]
        second = ids[offsets[b[pair]] : offsets[b[pair] + 1]]
        scores[pair] = milne_witten(first, second, articles)
