"""The linker's learned models, stored with the names of their features."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32
from wikisense.errors import StoreError
from wikisense.linking.baselines.taxonomy_svm import SvmWeights
from wikisense.linking.features.table import (
    BEST_CANDIDATE_FEATURES,
    CANDIDATE_FEATURES,
    NAME_FEATURES,
)
from wikisense.ml.gbdt import Trees
from wikisense.store.parts import Part, PartWriter

# For each model of trees, the rows of the matrix that it reads.
_FEATURES = {
    "ranker": CANDIDATE_FEATURES.names,
    "confidence": BEST_CANDIDATE_FEATURES,
    "steady_confidence": BEST_CANDIDATE_FEATURES,
    "boundary": BEST_CANDIDATE_FEATURES,
    "detector": BEST_CANDIDATE_FEATURES,
    "names": [*BEST_CANDIDATE_FEATURES, *NAME_FEATURES.names],
}
NO_TREES = Trees(
    np.zeros((0, 1), np.int32), np.zeros((0, 1), np.float32), np.zeros((0, 2), np.float32)
)


class LinearModels(NamedTuple):
    """3W's weights. Its paper fixes what they read."""

    pairwise_ranker: F32
    pairwise_confidence: F32


class LinkerModels(NamedTuple):
    ranker: Trees  # which candidate is best
    confidence: Trees  # whether it is right, if the words are a mention at all
    steady_confidence: Trees  # the same for `link`, from trees that evidence can only raise
    boundary: Trees  # whether a name is whole, or only part of a longer one
    detector: Trees  # link-worthiness: whether an editor would link the page
    names: Trees  # whether a name that `link` found, with the tagger's help, is rightly linked
    weights: LinearModels
    svm: SvmWeights  # of the method `taxonomy`
    # Whether the detector has learned which words are nouns that belong to a text's topic.
    judges_concepts: bool

    @property
    def judges_names(self) -> bool:
        """Not on a wiki without a tagger, nor on one with too few names to learn from."""
        return len(self.names.leaves) > 0

    @property
    def for_found(self) -> "LinkerModels":
        """With the confidence that `link` starts from, where a model judges names."""
        return self._replace(confidence=self.steady_confidence)

    @classmethod
    def of(cls, part: Part) -> "LinkerModels":
        """Trees are renumbered, so that they find their features in today's rows."""
        stored = part.facts["features"]
        trees = dict.fromkeys(_FEATURES, NO_TREES) | {
            model: _renumbered(part.columns(model, Trees), names, _FEATURES[model])
            for model, names in stored.items()
        }
        judges_concepts = "noun_odds" in stored["detector"] and len(trees["detector"].leaves) > 0
        weights, svm = part.columns("weights", LinearModels), part.columns("svm", SvmWeights)
        return cls(**trees, weights=weights, svm=svm, judges_concepts=judges_concepts)

    def write(self, part: PartWriter) -> None:
        part.facts["features"] = _FEATURES
        for name in (*_FEATURES, "weights", "svm"):
            part.write(name, getattr(self, name))


def _renumbered(trees: Trees, stored: list[str], names: list[str]) -> Trees:
    rows = {name: row for row, name in enumerate(names)}
    if unknown := [name for name in stored if name not in rows]:
        raise StoreError(
            f"This knowledge base's linker reads the feature {unknown[0]!r}, which this version of "
            "wikisense does not have. Install the version that built it, or build it again."
        )
    return trees._replace(features=np.array([rows[n] for n in stored], np.int32)[trees.features])
