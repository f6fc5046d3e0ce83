"""Logistic regression."""

import numpy as np

from wikisense._core.arrays import F32, F64, Array, Bools
from wikisense.ml.groups import sigmoid


def fit_logistic(features: Array, labels: Bools, start: Array) -> F32:
    """Weights, one for each row of `features`, under a unit Gaussian prior around `start`."""
    from scipy.optimize import minimize

    inputs = features.astype(np.float64)

    # einsum, since a threaded matrix product's rounding depends on the number of threads.
    def loss(weights: F64) -> tuple[float, F64]:
        logits, moved = np.einsum("f,fn->n", weights, inputs), weights - start
        misfit = (np.logaddexp(0, logits) - logits * labels).sum() + (moved**2).sum() / 2
        return misfit, np.einsum("fn,n->f", inputs, sigmoid(logits) - labels) + moved

    fitted = minimize(loss, start.astype(np.float64), jac=True, method="L-BFGS-B")
    return fitted.x.astype(np.float32)
