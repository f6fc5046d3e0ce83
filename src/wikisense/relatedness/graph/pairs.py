"""What the measures of two pages share: they pick a sense for both texts at once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, Array, Bools
from wikisense._core.csr import Csr
from wikisense.relatedness.batches import ONE_PAIR
from wikisense.relatedness.explaining import Support, shared_concepts, unknown_texts, which_lacks
from wikisense.relatedness.graph.senses import (
    PlausibleSenses,
    as_names,
    named_pages,
    plausible_senses,
)
from wikisense.relatedness.results import Explanation, SharedConcept
from wikisense.store.generation import Store


class Pairings(NamedTuple):
    """Every pair of senses of some pairs of texts."""

    pairs: Array  # the number of the pair of texts
    a: I32
    b: I32
    commonness: F64  # the product of the senses' shares, where that of the likeliest is 1

    @classmethod
    def of(cls, senses: Csr, pairs: I32) -> "Pairings":
        firsts = senses.take(pairs[:, 0])
        owners = firsts.entry_rows()
        seconds = senses.take(pairs[owners, 1])
        each = seconds.entry_rows()
        commonness = firsts.values[each] * seconds.values
        return cls(owners[each], firsts.ids[each], seconds.ids, commonness)


class PageMeasure(ABC):
    # A pair of senses counts for its score times its commonness to this power.
    commonness_power = 0.15
    # Whether to leave out the senses that rest on a single link.
    needs_attested_senses = True
    # These complete the notes "The first text names no page ...", "The usual sense, Cat, ..."
    # and "Cat and Dog ...".
    needs = ""
    lacks = ""
    when_unrelated = ""

    def __init__(self, store: Store) -> None:
        store.part("phrases")
        self._store = store
        self._titles = store.pages.titles.strings

    @abstractmethod
    def page_scores(self, a: I32, b: I32) -> F64:
        """A score from 0 to 1 for each pair of usable pages."""

    @abstractmethod
    def usable(self, pages: I32) -> Bools:
        """Whether the measure has anything to go by for each page."""

    @abstractmethod
    def _support(self, a: int, b: int, score: float) -> Support:
        """What is behind the score of two pages."""

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        return self._chosen(self._pairings(as_names(self._store, texts), pairs), len(pairs))[0]

    def compare(self, senses: Csr, pairs: I32) -> tuple[F64, Bools]:
        """Given `named_pages`: each pair's score, and whether both texts have a sense to score."""
        pairings = Pairings.of(plausible_senses(senses, self.usable).senses, pairs)
        scores, pages = self._chosen(pairings, len(pairs))
        return scores, pages[:, 0] != ABSENT

    def knows(self, texts: Sequence[str]) -> Bools:
        return self._senses(as_names(self._store, texts)).senses.lengths > 0

    def explain(self, a: str, b: str) -> Explanation:
        names = as_names(self._store, [a, b])
        scores, pages = self._chosen(self._pairings(names, ONE_PAIR), 1)
        score, (first, second) = float(scores[0]), pages[0].tolist()
        if first == ABSENT:
            found = self._senses(names)
            unknown = unknown_texts(names, found.senses.lengths > 0)
            return Explanation(0.0, [], [], unknown, self._why_unknown(found))
        titles = self._titles.texts_of(pages[0])
        if not score:
            note = f"{' and '.join(titles)} {self.when_unrelated}."
            return Explanation(0.0, [], [], [], note, senses=titles)
        concepts, paths, _, words = self._support(first, second, score)
        return Explanation(score, concepts, list(paths), [], None, senses=titles, words=list(words))

    def _why_unknown(self, found: PlausibleSenses) -> str:
        known = found.senses.lengths > 0
        unusable = self._titles.texts_of(found.usual[~known & (found.usual != ABSENT)])
        reasons = (
            f" The usual sense, {title}, {self.lacks} here, and no other is common enough."
            for title in dict.fromkeys(unusable)
        )
        return f"{which_lacks(known, 'names')} page {self.needs}.{''.join(reasons)}"

    def _senses(self, names: Sequence[str]) -> PlausibleSenses:
        senses = named_pages(self._store, names, attested=self.needs_attested_senses)
        return plausible_senses(senses, self.usable)

    def _as_concepts(self, a: int, b: int, score: float) -> list[SharedConcept]:
        """The two articles themselves, for a measure that goes through no third one."""
        titles = list(map(self._titles.text, dict.fromkeys((a, b))))
        return shared_concepts(titles, np.full(len(titles), 1 / len(titles)), score)

    def _direct_paths(self, a: int, b: int) -> list[list[int]]:
        """The page itself, or the two pages if one links to the other."""
        if a == b:
            return [[a]]
        incoming = self._store.links.incoming
        return [[a, b]] if a in incoming.row(b)[0] or b in incoming.row(a)[0] else []

    def _pairings(self, names: Sequence[str], pairs: I32) -> Pairings:
        return Pairings.of(self._senses(names).senses, pairs)

    def _rate(self, pairings: Pairings, scores: F64) -> tuple[F64, F64]:
        """How much each pairing is preferred, and the score that it would give."""
        discounted = scores * pairings.commonness**self.commonness_power
        return discounted, discounted

    def _chosen(self, pairings: Pairings, count: int) -> tuple[F64, I32]:
        """The score of each of `count` pairs of texts, and the two pages that give it."""
        # The lower page goes first, so that no rounding depends on the order of the texts.
        lower, higher = np.minimum(pairings.a, pairings.b), np.maximum(pairings.a, pairings.b)
        preference, scores = self._rate(pairings, self.page_scores(lower, higher))
        order = np.lexsort((-scores, -preference, pairings.pairs))
        best = order[np.diff(pairings.pairs[order], prepend=-1) > 0]
        chosen, pages = np.zeros(count), np.full((count, 2), ABSENT, np.int32)
        chosen[pairings.pairs[best]] = scores[best]
        pages[pairings.pairs[best]] = np.column_stack((pairings.a[best], pairings.b[best]))
        return chosen, pages


def category_title(store: Store, category: int) -> str:
    """The category's page title, with the English prefix, which every wiki accepts."""
    return f"Category:{store.categories.names.strings.text(category)}"
