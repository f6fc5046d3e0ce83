"""The fitted model of `ask`. Every weight and tree refers to its features by name.

`python -m wikisense.qa.training` writes the files in `data/`.
"""

import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F32, Array
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import sigmoid
from wikisense.qa.results import Answer, Proposal

Weights = Mapping[str, float]


class AnswerModel(NamedTuple):
    """All that training fits.

    Attributes:
        weights: The linear models by their names: rankers, and logistic models of confidence.
        wordings: The cues of each relation, as `Wordings` takes them.
        trees: What corrects the linear model "factoid_confidence".
        tree_features: The names of the trees' features, in the order of their numbers.
    """

    weights: Mapping[str, Weights]
    wordings: Mapping[str, Weights]
    trees: Trees
    tree_features: list[str]

    def confidence(self, name: str, features: Mapping[str, Any]) -> Any:
        """The chance of being right by the logistic model of this name, for numbers or arrays."""
        return sigmoid(self.logit(name, features))

    def logit(self, name: str, features: Mapping[str, Any]) -> Any:
        return self.weights[name].get("bias", 0.0) + weighted_sum(features, self.weights[name])

    def factoid_logits(self, rows: Sequence[Mapping[str, float]]) -> Array:
        corrections = self.trees.scores(feature_matrix(rows, self.tree_features))
        logits: Array = corrections + [self.logit("factoid_confidence", row) for row in rows]
        return logits

    def rated(self, name: str, proposals: Sequence[Proposal]) -> list[Answer]:
        """The answers with their confidences, best first."""
        answers = [
            replace(answer, confidence=round(float(self.confidence(name, features)), 4))
            for answer, features in proposals
        ]
        return sorted(answers, key=lambda answer: -answer.confidence)


@functools.cache
def shipped_model() -> AnswerModel:
    weights, wordings, trees = (
        json.loads((resources.files(__package__) / f"data/{name}.json").read_text("utf-8"))
        for name in ("weights", "wordings", "trees")
    )
    arrays = Trees(
        np.array(trees["features"], np.int32),
        np.array(trees["thresholds"], np.float32),
        np.array(trees["leaves"], np.float32),
    )
    return AnswerModel(weights, wordings, arrays, trees["names"])


def weighted_sum(features: Mapping[str, Any], weights: Weights) -> Any:
    """Of numbers, or of arrays. A feature without a weight counts for nothing."""
    return sum((weights[name] * value for name, value in features.items() if name in weights), 0.0)


def feature_matrix(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> F32:
    """A row for each name and a column for each example. A missing feature is 0."""
    values = [[row.get(name, 0.0) for row in rows] for name in names]
    return np.array(values, np.float32).reshape(len(names), len(rows))
