"""Fits boosted trees with LightGBM, on one thread and with a fixed seed.

The trees correct a starting score, so that with few examples or none that score stands.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I64, Array, Bools
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import group_softmax, sigmoid

# With fewer examples than this, trees would learn their accidents.
FEWEST_EXAMPLES = 1000


class Shape(NamedTuple):
    trees: int
    depth: int
    learning_rate: float


def fit_classifier(
    features: F32, labels: Bools, start: Array, shape: Shape, slopes: Sequence[int] = ()
) -> Trees:
    """Trees for which `sigmoid(start + scores)` is the probability of the label.

    `slopes` has 1 for a feature with which the score may only rise, -1 for only fall, or else 0.
    """
    return _fit(features, labels, lambda s: sigmoid(start + s), shape, len(labels), slopes)


def fit_ranker(features: F32, labels: Bools, offsets: I64, start: Array, shape: Shape) -> Trees:
    """Trees for which the softmax of `start + scores` picks each group's one true label."""
    groups = len(offsets) - 1
    return _fit(features, labels, lambda s: group_softmax(start + s, offsets), shape, groups)


def _fit(
    features: F32,
    labels: Bools,
    predict: Callable[[Array], Array],
    shape: Shape,
    examples: int,
    slopes: Sequence[int] = (),
) -> Trees:
    if examples < FEWEST_EXAMPLES:
        return _as_arrays([], shape.depth)
    import lightgbm

    def objective(scores: Array, _: Any) -> tuple[Array, Array]:
        predicted = predict(scores.astype(np.float32))
        return predicted - labels, predicted * (1 - predicted) + 1e-6

    settings = {
        "objective": objective,
        "max_depth": shape.depth,
        "num_leaves": 3 << (shape.depth - 2),
        "learning_rate": shape.learning_rate,
        "min_data_in_leaf": 40,
        "min_sum_hessian_in_leaf": 2.0,
        "lambda_l2": 10.0,
        "max_delta_step": 3.0,
        "feature_fraction": 0.4,
        "feature_pre_filter": False,
        "max_bin": 63,
        "bin_construct_sample_cnt": 30_000,
        "use_missing": False,
        "force_col_wise": True,
        "deterministic": True,
        "num_threads": 1,
        "seed": 0,
        "verbosity": -1,
    }
    settings |= {"monotone_constraints": list(slopes)} if slopes else {}
    booster = lightgbm.train(settings, lightgbm.Dataset(features.T, labels), shape.trees)
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    return _as_arrays(roots, shape.depth)


def _as_arrays(roots: list[dict[str, Any]], depth: int) -> Trees:
    nodes = (1 << depth) - 1
    trees = Trees(
        np.zeros((len(roots), nodes), np.int32),
        np.zeros((len(roots), nodes), np.float32),
        np.zeros((len(roots), nodes + 1), np.float32),
    )

    def place(tree: int, at: int, node: dict[str, Any]) -> None:
        """A leaf above the last level stands for all the leaves below it."""
        if at >= nodes:
            trees.leaves[tree, at - nodes] = node["leaf_value"]
            return
        trees.features[tree, at] = node.get("split_feature", 0)
        trees.thresholds[tree, at] = _rounded_down(node.get("threshold", 0))
        place(tree, 2 * at + 1, node.get("left_child", node))
        place(tree, 2 * at + 2, node.get("right_child", node))

    for tree, root in enumerate(roots):
        place(tree, 0, root)
    return trees


def _rounded_down(threshold: float) -> np.float32:
    """Rounding up could put a value on the other side."""
    single = np.float32(threshold)
    return np.nextafter(single, np.float32(-np.inf)) if float(single) > threshold else single
