"""The fitted model of `ask`. Every weight refers to its feature by name.

`python -m wikisense.qa.training` writes the files in `data/`.
"""

import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F32
from wikisense.ml.groups import sigmoid
from wikisense.ml.network import Network
from wikisense.qa.results import Answer, Proposal

Weights = Mapping[str, float]


class AnswerModel(NamedTuple):
    """All that training fits.

    Attributes:
        weights: The linear models by their names: rankers, and logistic models of confidence.
        wordings: The cues of each relation, as `Wordings` takes them.
        networks: For factoids. "mention" ranks the mentions, "factoid" gives the logit of an
            answer's being right, and "premise" that of its question's having an answer.
    """

    weights: Mapping[str, Weights]
    wordings: Mapping[str, Weights]
    networks: Mapping[str, Network]

    def with_weights(self, **weights: Weights) -> "AnswerModel":
        return self._replace(weights={**self.weights, **weights})

    def confidence(self, name: str, features: Mapping[str, Any]) -> Any:
        """The chance of being right by the logistic model of this name, for numbers or arrays."""
        return sigmoid(self.logit(name, features))

    def logit(self, name: str, features: Mapping[str, Any]) -> Any:
        return self.weights[name].get("bias", 0.0) + weighted_sum(features, self.weights[name])

    def rated(self, name: str, proposals: Sequence[Proposal]) -> list[Answer]:
        """The answers with their confidences, best first."""
        answers = [
            replace(answer, confidence=round(float(self.confidence(name, features)), 4))
            for answer, features in proposals
        ]
        return sorted(answers, key=lambda answer: -answer.confidence)


@functools.cache
def shipped_model() -> AnswerModel:
    weights, wordings, networks = (
        json.loads((resources.files(__package__) / f"data/{name}.json").read_text("utf-8"))
        for name in AnswerModel._fields
    )
    return AnswerModel(weights, wordings, {n: Network.from_json(w) for n, w in networks.items()})


def weighted_sum(features: Mapping[str, Any], weights: Weights) -> Any:
    """Of numbers, or of arrays. A feature without a weight counts for nothing."""
    return sum((weights[name] * value for name, value in features.items() if name in weights), 0.0)


def feature_matrix(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> F32:
    """A row for each name and a column for each example. A missing feature is 0."""
    values = [[row.get(name, 0.0) for row in rows] for name in names]
    return np.array(values, np.float32).reshape(len(names), len(rows))
