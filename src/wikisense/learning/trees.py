"""Boosted trees as three arrays. Features come as a matrix with a row for each feature."""

from typing import NamedTuple

import numpy as np

from wikisense.arrays import F32, I32, Out
from wikisense.kernel import kernel

_BLOCK = 64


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
        if not fits or self.features.view(np.uint32).max(initial=0) >= len(features):
            raise IndexError("the trees do not fit their features")
        scores = np.zeros(features.shape[1], np.float32)
        _add_leaves(self, nodes.bit_length(), np.ascontiguousarray(features, np.float32), scores)
        return scores


@kernel
def _add_leaves(trees: Trees, depth: int, features: F32, scores: Out[F32]) -> None:
    # A block of examples goes down each tree in step, so that no branch depends on the data.
    block = np.zeros((len(features), _BLOCK), np.float32)
    nodes = np.zeros(_BLOCK, np.uint32)
    for start in range(0, len(scores), _BLOCK):
        size = min(_BLOCK, len(scores) - start)
        for feature in range(len(features)):
            for at in range(size):
                block[feature, at] = features[feature, start + at]
        for tree in range(len(trees.leaves)):
            asked, thresholds = trees.features[tree], trees.thresholds[tree]
            nodes[:] = 0
            for _ in range(depth):
                for at in range(size):
                    node = nodes[at]
                    is_above = block[np.uint32(asked[node]), at] > thresholds[node]
                    nodes[at] = 2 * node + 1 + is_above
            for at in range(size):
                scores[start + at] += trees.leaves[tree, nodes[at] - len(asked)]
