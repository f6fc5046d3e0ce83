"""A network with one hidden layer that scores candidates by their named features."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F32, Array


class Network(NamedTuple):
    """Rectified hidden units, and a linear part beside them.

    Attributes:
        rows: Each feature's row of `inner`. A feature that is not given is 0.
        inner: A column for each hidden unit, and a last one for the linear part.
        biases: For each of those columns.
        outer: The weight of each hidden unit in the score.
    """

    rows: dict[str, int]
    inner: F32
    biases: F32
    outer: F32

    def scores(
        self, names: Sequence[str], values: Array, shared: Mapping[str, float] | None = None
    ) -> Array:
        """A score for each column of `values`. `shared` features hold for all of them."""
        sums = self._sums(names, values) + self.biases
        if shared:
            sums += self._sums(list(shared), np.array(list(shared.values()), np.float32))
        scores: Array = np.maximum(sums[:, :-1], 0) @ self.outer + sums[:, -1]
        return scores.astype(np.float64)

    def scores_of(self, candidates: Sequence[Mapping[str, float]]) -> Array:
        """A score for each of some candidates that have the same features, in the same order."""
        if not candidates:
            return np.zeros(0)
        values = np.array([list(own.values()) for own in candidates], np.float32)
        return self.scores(list(candidates[0]), values.T)

    def to_json(self) -> dict[str, Any]:
        inner, biases, outer = (part.astype(float).round(3).tolist() for part in self[1:])
        return {"biases": biases, "outer": outer, "inner": dict(zip(self.rows, inner, strict=True))}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Network":
        parts = list(saved["inner"].values()), saved["biases"], saved["outer"]
        rows = {name: row for row, name in enumerate(saved["inner"])}
        return cls(rows, *(np.array(part, np.float32) for part in parts))

    @classmethod
    def mean_of(cls, networks: Sequence["Network"]) -> "Network":
        """One network that gives the mean score of several with the same features."""
        weights = [np.vstack([own.inner, own.biases]) for own in networks]
        linear = np.mean([own[:, -1:] for own in weights], 0)
        joined = np.hstack([*(own[:, :-1] for own in weights), linear])
        outer = np.concatenate([own.outer for own in networks]) / len(networks)
        return cls(networks[0].rows, joined[:-1], joined[-1], outer)

    def _sums(self, names: Sequence[str], values: Array) -> Array:
        rows = np.array([self.rows.get(name, -1) for name in names])
        sums: Array = values.T @ (self.inner[rows] * (rows >= 0)[:, None])
        return sums
