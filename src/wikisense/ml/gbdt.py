"""Boosted trees as three arrays. Features come as a matrix with a row for each feature."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikisense._core.arrays import F32, I32, Out
from wikisense._core.jit.kernel import kernel

_BLOCK = 64
_ONE = np.uint64(1)


class Trees(NamedTuple):
    """Complete binary trees of one depth, a row for each.

    Node `n` leads to `2n + 2` if its feature is above its threshold, else to `2n + 1`.
    """

    features: I32
    thresholds: F32
    leaves: F32

    def scores(self, features: F32) -> F32:
        """For each column of `features`, the sum of the leaves that it reaches."""
        scores = np.zeros(features.shape[1], np.float32)
        self.add_scores(np.ascontiguousarray(features, np.float32), scores)
        return scores

    def add_scores(self, features: F32, scores: F32) -> None:
        """Add them in place. `features` is a contiguous matrix of float32."""
        if not _add_leaves(*self, features, np.empty(_BLOCK, np.uint64), scores):
            raise IndexError("the trees do not fit their features")


@kernel
def _add_leaves(
    rows: I32,
    thresholds: F32,
    leaves: F32,
    features: F32,
    places: Out[NDArray[np.uint64]],
    scores: Out[F32],
) -> bool:
    """Returns whether the arrays fit each other.

    A block of examples goes down a tree level by level, so that no step waits for the last.
    Unsigned indexes spare Numba's test for negative ones.
    """
    count, width = rows.shape
    fits = (len(thresholds) == count) & (thresholds.shape[1] == width) & (width & (width + 1) == 0)
    fits &= (len(leaves) == count) & (leaves.shape[1] > width) & (features.shape[1] == len(scores))
    highest, nodes = np.uint32(0), np.uint64(width)
    for tree in range(len(rows)):
        for node in range(nodes):
            highest = max(highest, np.uint32(rows[tree, node]))
    if not fits or (count and highest >= len(features)):
        return False
    for start in range(0, len(scores), _BLOCK):
        first, size = np.uint64(start), np.uint64(min(_BLOCK, len(scores) - start))
        for tree in range(len(rows)):
            for at in range(size):
                places[at] = 0
            left = nodes
            while left:
                for at in range(size):
                    node = places[at]
                    value = features[np.uint32(rows[tree, node]), first + at]
                    places[at] = node + node + _ONE + np.uint64(value > thresholds[tree, node])
                left >>= _ONE
            for at in range(size):
                scores[first + at] += leaves[tree, places[at] - nodes]
    return True
