"""Boosted trees as three arrays. Features come as a matrix with a row for each feature."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, Out
from wikisense._core.jit.kernel import inner, kernel

_BLOCK = 256


class Trees(NamedTuple):
    """Complete binary trees of one depth, a row for each.

    Node `n` leads to `2n + 2` if its feature is above its threshold, else to `2n + 1`.
    """

    features: I32
    thresholds: F32
    leaves: F32

    def scores(self, features: F32) -> F32:
        """For each column of `features`, the sum of the leaves that it reaches."""
        count, nodes = self.features.shape
        fits = self.thresholds.shape == (count, nodes) and self.leaves.shape == (count, nodes + 1)
        if not (fits and nodes % 2) or self.features.view(np.uint32).max(initial=0) >= len(
            features
        ):
            raise IndexError("the trees do not fit their features")
        scores = np.zeros(features.shape[1], np.float32)
        _add_leaves(self, np.ascontiguousarray(features, np.float32), scores)
        return scores


@kernel
def _add_leaves(trees: Trees, features: F32, scores: Out[F32]) -> None:
    reached = np.empty((trees.features.shape[1], _BLOCK), np.float32)
    for start in range(0, len(scores), _BLOCK):
        totals = scores[start : start + _BLOCK]
        for tree in range(len(trees.leaves)):
            _decide(trees, tree, features, start, reached)
            for at in range(len(totals)):
                totals[at] += reached[0, at]


@inner
def _decide(trees: Trees, tree: int, features: F32, start: int, reached: F32) -> None:
    """The leaf that each node leads to, from the last node up. That is more work than following
    one path, but it has no branches and takes many examples an instruction."""
    nodes = len(reached)
    for node in range(nodes - 1, -1, -1):
        values = features[trees.features[tree, node]][start : start + _BLOCK]
        threshold, out, left = trees.thresholds[tree, node], reached[node], 2 * node + 1
        if left >= nodes:
            low, high = trees.leaves[tree, left - nodes], trees.leaves[tree, left + 1 - nodes]
            for at in range(len(values)):
                out[at] = high if values[at] > threshold else low
        else:
            lows, highs = reached[left], reached[left + 1]
            for at in range(len(values)):
                low, high = lows[at], highs[at]
                out[at] = high if values[at] > threshold else low
