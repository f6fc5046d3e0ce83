"""Several concept spaces as one, such as Wikipedia and Wiktionary (Müller and Gurevych 2008)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wikisense._core.arrays import F64, I32
from wikisense._core.pickling import reduce_once
from wikisense._core.validation import how_many, many_pairs, one_text
from wikisense.errors import InputError
from wikisense.relatedness.batches import scores_in_batches
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.explaining import CONCEPTS_EXPLAINED
from wikisense.relatedness.results import Concept, Explanation
from wikisense.store.generation import Store


class Combined:
    """A text's vector is its ESA vectors end to end. Each space that knows it counts equally.

    A concept's title starts with the name of its wiki: "enwiktionary:bank".
    """

    def __init__(self, stores: Sequence[Store]) -> None:
        if len(langs := {store.site.lang.partition("-")[0] for store in stores}) > 1:
            raise InputError(
                f"These knowledge bases are in different languages ({', '.join(sorted(langs))}). "
                "Use a bridge to compare across languages."
            )
        self._stores = stores
        self._spaces = [Esa(store) for store in stores]
        self._names = [store.site.database or store.site.name for store in stores]

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_once(self, Combined, self._stores)

    def relatedness(self, a: str, b: str) -> float:
        """The cosine of the two texts' joined vectors, from 0 to 1."""
        return float(self.relatedness_many([(one_text(a), one_text(b))])[0])

    def relatedness_many(self, pairs: Iterable[tuple[str, str]]) -> F64:
        """The relatedness of each pair of texts."""
        return scores_in_batches(self._scores, many_pairs(pairs))

    def concepts(self, text: str, k: int = 10) -> list[Concept]:
        """A text's heaviest concepts among all the wikis'."""
        scale = self._scales([one_text(text)])[0]
        concepts = [
            Concept(f"{name}:{concept.title}", concept.weight * scale)
            for name, space in zip(self._names, self._spaces, strict=True)
            for concept in space.concepts(text, how_many(k))
        ]
        return sorted(concepts, key=lambda concept: -concept.weight)[:k]

    def explain(self, a: str, b: str) -> Explanation:
        """The relatedness of two texts, with the concepts behind it."""
        parts = [space.explain(one_text(a), one_text(b)) for space in self._spaces]
        score, (of_a, of_b) = self.relatedness(a, b), self._scales([a, b])
        shared = [
            replace(c, title=f"{name}:{c.title}", weight=weight, share=weight / score)
            for name, part in zip(self._names, parts, strict=True)
            for c in part.concepts
            if (weight := c.weight * of_a * of_b)
        ]
        return replace(
            parts[0],
            score=score,
            concepts=sorted(shared, key=lambda concept: -concept.weight)[:CONCEPTS_EXPLAINED],
            unknown=[word for word in parts[0].unknown if all(word in p.unknown for p in parts)],
            note=None if score else parts[0].note,
        )

    def _scales(self, texts: Sequence[str]) -> list[float]:
        """What makes each text's whole vector 1 long."""
        knowing = np.sum([space.knows(texts) for space in self._spaces], axis=0)
        return [max(count, 1) ** -0.5 for count in knowing.tolist()]

    def _scores(self, texts: Sequence[str], pairs: I32) -> F64:
        sums, knowing = np.zeros(len(pairs)), np.zeros(len(texts))
        for store, space in zip(self._stores, self._spaces, strict=True):
            with store.reading():
                vectors = space.vectors(texts)
                sums += space.cosines(vectors, pairs)
                knowing += vectors.lengths > 0
        scores: F64 = sums / np.sqrt(np.maximum(knowing[pairs].prod(axis=1), 1))
        return scores
