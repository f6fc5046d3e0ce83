"""What the measures of two pages share: they pick a sense for both texts at once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, Array, Bools
from wikisense._core.csr import Csr
from wikisense.relatedness.batches import ONE_PAIR
from wikisense.relatedness.explaining import Support, unknown_texts, which_lacks
from wikisense.relatedness.graph.senses import candidates
from wikisense.relatedness.results import Explanation
from wikisense.store.generation import Store


class Pairings(NamedTuple):
    """Ways to read pairs of texts as pairs of pages."""

    pairs: Array  # which pair of texts each reads
    a: I32
    b: I32
    commonness: F64  # the product of the senses' shares, where that of the likeliest is 1


class PageMeasure(ABC):
    # A pair of senses counts for its score times its commonness to this power.
    commonness_power = 0.15
    # These end the sentences "The first text names no page ..." and "Cat and Dog ...".
    needs = ""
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
    def _evidence(self, a: int, b: int, score: float) -> Support: ...

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        return self._chosen(texts, pairs)[0]

    def knows(self, texts: Sequence[str]) -> Bools:
        return self._candidates(texts).lengths > 0

    def explain(self, a: str, b: str) -> Explanation:
        scores, pages = self._chosen([a, b], ONE_PAIR)
        score, (first, second) = float(scores[0]), pages[0].tolist()
        if score:
            return Explanation(score, *self._evidence(first, second, score), [], None)
        if first != ABSENT:
            titles = " and ".join(self._titles.texts_of(pages[0]))
            return Explanation(0.0, [], [], [], f"{titles} {self.when_unrelated}.")
        known = self.knows([a, b])
        note = f"{which_lacks(known, 'names')} page {self.needs}."
        return Explanation(0.0, [], [], unknown_texts(a, b, known), note)

    def _candidates(self, texts: Sequence[str]) -> Csr:
        return candidates(self._store, texts, self.usable)

    def _pairings(self, texts: Sequence[str], pairs: I32) -> Pairings:
        senses = self._candidates(texts)
        shares = senses.values / senses.values[senses.offsets[senses.entry_rows()]]
        senses = senses._replace(values=shares)
        firsts = senses.take(pairs[:, 0])
        owners = firsts.entry_rows()
        seconds = senses.take(pairs[owners, 1])
        each = seconds.entry_rows()
        commonness = firsts.values[each] * seconds.values
        return Pairings(owners[each], firsts.ids[each], seconds.ids, commonness)

    def _rate(self, pairings: Pairings, scores: F64) -> tuple[F64, F64]:
        """How much each pairing is preferred, and the score that it would give."""
        discounted = scores * pairings.commonness**self.commonness_power
        return discounted, discounted

    def _chosen(self, texts: Sequence[str], pairs: I32) -> tuple[F64, I32]:
        """The score of each pair of texts, and the two pages that give it."""
        pairings = self._pairings(texts, pairs)
        # The lower page goes first, so that no rounding depends on the order of the texts.
        lower, higher = np.minimum(pairings.a, pairings.b), np.maximum(pairings.a, pairings.b)
        preference, scores = self._rate(pairings, self.page_scores(lower, higher))
        order = np.lexsort((-scores, -preference, pairings.pairs))
        best = order[np.diff(pairings.pairs[order], prepend=-1) > 0]
        chosen, pages = np.zeros(len(pairs)), np.full((len(pairs), 2), ABSENT, np.int32)
        chosen[pairings.pairs[best]] = scores[best]
        pages[pairings.pairs[best]] = np.column_stack((pairings.a[best], pairings.b[best]))
        return chosen, pages


def category_title(store: Store, category: int) -> str:
    """Every wiki accepts the English prefix."""
    return f"Category:{store.categories.names.strings.text(category)}"
