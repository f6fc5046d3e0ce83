"""The measures of one knowledge base, by name. Each is made when it is first asked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from wikisense._core.arrays import F64, I32, Bools
from wikisense.relatedness.batches import scores_in_batches, text_batches
from wikisense.relatedness.blend import Blend
from wikisense.relatedness.classification import Classifier
from wikisense.relatedness.embeddings.measure import VectorMeasure
from wikisense.relatedness.embeddings.text_vectors import Embedder
from wikisense.relatedness.esa.in_context import concepts_in_context
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.labels import CheckedLabels
from wikisense.relatedness.methods import Method, checked_method
from wikisense.relatedness.results import Concept, Explanation
from wikisense.relatedness.word_weights import WordWeigher
from wikisense.store.encoding import WikiEncoder
from wikisense.store.generation import Store
from wikisense.store.page import Page

_DEFAULT = Method()


class Measure(Protocol):
    """Making one raises UnsupportedError if the knowledge base cannot support it."""

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        """A score from 0 to 1 for each row of `pairs`, which holds the numbers of two texts."""

    def explain(self, a: str, b: str) -> Explanation: ...

    def knows(self, texts: Sequence[str]) -> Bools: ...


class Measures:
    def __init__(self, store: Store, encoder: WikiEncoder | None = None) -> None:
        self._store, self.encoder = store, encoder
        # Only the last settings of each method and preset, so that memory stays bounded.
        self._made: dict[tuple[str, str | None], tuple[Method, Measure]] = {}
        self._classifier: Classifier | None = None

    @cached_property
    def esa(self) -> Esa:
        return Esa(self._store)

    @cached_property
    def weigher(self) -> WordWeigher:
        return WordWeigher(self._store, self.esa)

    def named(self, method: str | Method | None) -> Measure:
        wanted = _DEFAULT if method is None else checked_method(method)
        key = wanted.name, wanted.preset
        made = self._made.get(key)
        if made is None or (made[0] is not wanted and made[0] != wanted):
            made = self._made[key] = wanted, self._make(wanted)
        return made[1]

    def scores(self, pairs: Iterator[tuple[str, str]], method: str | Method | None) -> F64:
        measure = self.named(method)
        score = measure.scorer() if isinstance(measure, Blend) else measure.scores
        return scores_in_batches(score, pairs)

    def knows(self, texts: Iterator[str], method: str | Method | None) -> Bools:
        known = map(self.named(method).knows, text_batches(texts))
        return np.concatenate([np.zeros(0, np.bool_), *known])

    def concepts(self, text: str, k: int) -> list[Concept]:
        return concepts_in_context(self.weigher, text, k)

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.weigher, self.encoder)

    def classifier(self, labels: CheckedLabels) -> Classifier:
        """The last one is kept, since a stream of calls mostly has the same labels."""
        last = self._classifier
        if last is None or last.labels != labels:
            last = self._classifier = Classifier(self.embedder, labels)
        return last

    def related(self, text: str, k: int) -> list[Page]:
        from wikisense.relatedness.nearest import nearest

        return nearest(self.weigher, text, k)

    def _make(self, method: Method) -> Measure:
        store = self._store
        match method.name:
            case "blend":
                return Blend(self.weigher, self.encoder)
            case "esa" if method.preset:
                from wikisense.relatedness.esa.paper import PaperEsa

                return PaperEsa(store)
            case "esa":
                return self.esa
            case "vectors":
                store.part("vectors")  # Names this part, not ESA's, if both are missing.
                return VectorMeasure(self.weigher)
            case "links":
                from wikisense.relatedness.link_measure.measure import LinkMeasure

                return LinkMeasure(store, method)
            case "walk":
                from wikisense.relatedness.walk.measure import WalkMeasure

                return WalkMeasure(store, method, lambda: self.esa)
            case "gloss" | "overlap":
                from wikisense.relatedness.wikirelate.overlap import OverlapMeasure

                return OverlapMeasure(store, method)
        from wikisense.relatedness.wikirelate.measure import CategoryMeasure

        return CategoryMeasure(store, method)
