"""A log-linear ranker: a softmax over each group of candidates, of which any may be right."""

from typing import TYPE_CHECKING, Any

import numpy as np

from wikisense._core.arrays import F64, I64, Array, Bools
from wikisense.ml.groups import group_max

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def fit_softmax_ranker(
    features: "Array | csr_array",
    are_right: Bools,
    offsets: I64,
    *,
    start: Array | None = None,
    penalty: float | Array = 1.0,
    group_weights: Array | None = None,
    steps: int = 15_000,
) -> F64:
    """Fit weights that give each group's right candidates, together, the most probability.

    Args:
        features: A row for each candidate, dense or sparse.
        are_right: Whether each candidate is right. Every group needs a right one.
        offsets: Group `i` has the candidates from `offsets[i]` to `offsets[i + 1]`.
        start: The mean of the Gaussian prior, and where the search starts. Zeros by default.
        penalty: The inverse variance of that prior, for all weights or for each.
        group_weights: How much each group counts. All count 1 by default.
        steps: The most iterations of L-BFGS.

    Returns:
        A weight for each column. A candidate's score is its row times these.
    """
    from scipy import sparse
    from scipy.optimize import minimize

    # A sparse product runs on one thread, so its rounding is the same on every machine.
    rows: Any = sparse.csr_array(features).astype(np.float64)
    sizes = np.diff(offsets)
    mean = np.zeros(rows.shape[1]) if start is None else start.astype(np.float64)
    worth = np.ones(len(sizes)) if group_weights is None else group_weights

    def loss(weights: F64) -> tuple[float, F64]:
        scores, moved = rows @ weights, weights - mean
        potentials = np.exp(scores - group_max(scores, offsets)) + 1e-300
        of_right = potentials * are_right
        every, right = (np.add.reduceat(part, offsets[:-1]) for part in (potentials, of_right))
        errors = potentials * np.repeat(worth / every, sizes)
        errors -= of_right * np.repeat(worth / right, sizes)
        misfit = (worth * np.log(every / right)).sum() + (penalty * moved**2).sum() / 2
        return misfit, rows.T @ errors + penalty * moved

    fitted: F64 = minimize(loss, mean, jac=True, method="L-BFGS-B", options={"maxiter": steps}).x
    return fitted
