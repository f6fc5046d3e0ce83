"""Pairs of mentions with their features."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, I64, Array

# How many mentions are paired at once, which bounds the memory.
BLOCK = 4096


class MentionPairs(NamedTuple):
    """Pairs of an anaphor and a candidate antecedent. Those of one anaphor are consecutive."""

    kind: str  # of the anaphors; each kind has its own weights
    anaphors: I64
    antecedents: I64
    names: tuple[str, ...]
    features: F32  # a row for each name

    @classmethod
    def of(
        cls, kind: str, anaphors: I64, antecedents: I64, named: Mapping[str, Array]
    ) -> "MentionPairs":
        features = np.array([np.ones(len(anaphors)), *named.values()], np.float32)
        return cls(kind, anaphors, antecedents, ("bias", *named), features)

    def scores(self, weights: F64) -> F64:
        scores: F64 = np.einsum("f,fn->n", weights, self.features)
        return scores

    def among(self, chosen: Array | slice) -> "MentionPairs":
        return self._replace(
            anaphors=self.anaphors[chosen],
            antecedents=self.antecedents[chosen],
            features=self.features[:, chosen],
        )
