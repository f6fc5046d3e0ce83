"""The default measure: a weighted mean of others, with weights for each kind of input."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I32, Bools
from wikisense.errors import UnsupportedError
from wikisense.relatedness.batches import ONE_PAIR
from wikisense.relatedness.blend_parts import (
    BlendedMeasure,
    EsaPart,
    LinksPart,
    TopicsPart,
    VectorsPart,
)
from wikisense.relatedness.esa.measure import Esa
from wikisense.relatedness.explaining import CONCEPTS_EXPLAINED, no_known_word
from wikisense.relatedness.inputs import TextBatch, TextKind
from wikisense.relatedness.results import BlendPart, Explanation, SharedConcept
from wikisense.store.generation import Store


class _Role(NamedTuple):
    make: Callable[[Store, Esa], BlendedMeasure]
    weights: tuple[float, float, float]  # by Kind: entity, word, text
    powers: tuple[float, float, float]  # put the measures' scores on one scale


# These were chosen on the development sets.
_ROLES = {
    "esa": _Role(EsaPart, (0.1, 0.13, 0.42), (0.5, 0.5, 0.6)),
    "vectors": _Role(VectorsPart, (0.45, 0.61, 0.04), (1.0, 1.0, 1.5)),
    "topics": _Role(TopicsPart, (0.0, 0.04, 0.54), (1.0, 1.0, 1.5)),
    "links": _Role(LinksPart, (0.45, 0.22, 0.0), (0.7, 1.0, 1.0)),
}


class _Mix(NamedTuple):
    """A row for each role, and a column for each pair."""

    scores: F64
    weights: F64  # 0 where the measure does not know both texts
    scaled: F64

    @property
    def means(self) -> F64:
        total = self.weights.sum(axis=0)
        means: F64 = (self.weights * self.scaled).sum(axis=0) / np.where(total, total, 1)
        return means


class Blend:
    def __init__(self, store: Store, esa: Esa) -> None:
        self._store = store
        self._esa = esa
        self._parts: dict[str, BlendedMeasure | None] = {}

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        return self._mix(TextBatch(self._store, self._esa, texts), pairs).means

    def knows(self, texts: Sequence[str]) -> Bools:
        with_itself = np.arange(len(texts), dtype=np.int32).repeat(2).reshape(-1, 2)
        return self.scores(texts, with_itself) > 0

    def explain(self, a: str, b: str) -> Explanation:
        inputs = TextBatch(self._store, self._esa, [a, b])
        mix = self._mix(inputs, ONE_PAIR)
        score, kind = float(mix.means[0]), TextKind(inputs.kinds.max()).name.lower()
        unknown = self._esa.unknown_words([a, b])
        if not score:
            return Explanation(0.0, [], [], unknown, self._why_zero(a, b), kind)
        parts, paths = [], []
        added = (mix.weights * mix.scaled / mix.weights.sum())[:, 0].tolist()
        for row, name in enumerate(_ROLES):
            if mix.weights[row, 0] and (part := self._part(name)):
                own = float(mix.scores[row, 0])
                evidence = part.evidence(inputs, own)
                parts.append(
                    BlendPart(name, own, added[row], added[row] / score, evidence.concepts)
                )
                paths += evidence.paths
        parts.sort(key=lambda part: -part.weight)
        return Explanation(score, _pooled(parts, score), paths, unknown, None, kind, parts)

    def _part(self, name: str) -> BlendedMeasure | None:
        if name not in self._parts:
            try:
                self._parts[name] = _ROLES[name].make(self._store, self._esa)
            except UnsupportedError:
                self._parts[name] = None
        return self._parts[name]

    def _mix(self, inputs: TextBatch, pairs: I32) -> _Mix:
        kinds = inputs.kinds_of(pairs)
        mix = _Mix(*np.zeros((3, len(_ROLES), len(pairs))))
        for row, (name, role) in enumerate(_ROLES.items()):
            weights = np.take(role.weights, kinds)
            if len(wanted := np.flatnonzero(weights)) and (part := self._part(name)):
                scores, known = part.compare(inputs, pairs[wanted])
                mix.scores[row, wanted], mix.weights[row, wanted] = scores, weights[wanted] * known
                mix.scaled[row] = mix.scores[row] ** np.take(role.powers, kinds)
        equal = inputs.are_equal(pairs)
        mix.scores[:, equal] = mix.scaled[:, equal] = 1
        return mix

    def _why_zero(self, a: str, b: str) -> str:
        known = self.knows([a, b])
        if known.all():
            return "No measure finds anything that the texts have in common."
        return no_known_word(known)


def _pooled(parts: list[BlendPart], score: float) -> list[SharedConcept]:
    weights: dict[str, float] = defaultdict(float)
    for part in parts:
        for concept in part.concepts:
            weights[concept.title] += concept.share * part.weight
    best = sorted(weights, key=lambda title: -weights[title])[:CONCEPTS_EXPLAINED]
    return [SharedConcept(title, weights[title], weights[title] / score) for title in best]
