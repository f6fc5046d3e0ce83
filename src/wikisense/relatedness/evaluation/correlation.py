"""Correlations with bootstrap intervals, in NumPy alone: scipy.stats is slow to import."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wikisense._core.arrays import F64

Indices = NDArray[np.intp]
Interval = tuple[float, float]

_RESAMPLES = 1000
_SEED = 0


@dataclass(frozen=True)
class Correlation:
    """A coefficient and its 95% confidence interval. Each is `None` where it is undefined."""

    value: float | None
    interval: Interval | None


def pearson(x: F64, y: F64) -> float | None:
    """Pearson's r, or `None` unless both sides vary."""
    if not (_varies(x) and _varies(y)):
        return None
    return min(1.0, max(-1.0, float(_unit(x) @ _unit(y))))


def spearman(x: F64, y: F64) -> float | None:
    """Spearman's rho, with tied values sharing their mean rank."""
    return pearson(_ranks(_levels(x)), _ranks(_levels(y)))


def correlate(ratings: F64, scores: F64) -> tuple[Correlation, Correlation]:
    """Spearman and Pearson, with intervals from resampling the pairs."""
    # Sorted once here, so that ranking a resample only has to count.
    x, y = _levels(ratings), _levels(scores)
    return (
        _bootstrap(lambda drawn: pearson(_ranks(x[drawn]), _ranks(y[drawn])), len(x)),
        _bootstrap(lambda drawn: pearson(ratings[drawn], scores[drawn]), len(x)),
    )


def correlate_groups(groups: Sequence[tuple[F64, F64]]) -> tuple[Correlation, Correlation]:
    """Mean Spearman and Pearson of (ratings, scores) groups, with intervals from resampling those.

    A group whose ratings do not vary has no order to find, and is left out. One whose scores do
    not vary counts as 0, so that knowing nothing of a hard group cannot raise the mean.
    """
    rated = [group for group in groups if _varies(group[0])]
    return (
        _mean([spearman(*group) for group in rated]),
        _mean([pearson(*group) for group in rated]),
    )


def _mean(coefficients: list[float | None]) -> Correlation:
    if all(value is None for value in coefficients):
        return Correlation(None, None)
    values = np.array([value or 0.0 for value in coefficients])
    return _bootstrap(lambda drawn: float(values[drawn].mean()), len(values))


def _bootstrap(statistic: Callable[[Indices], float | None], size: int) -> Correlation:
    value = statistic(np.arange(size))
    # With two items, every resample that has a value is much the sample itself.
    if value is None or size < 3:
        return Correlation(value, None)
    random = np.random.default_rng(_SEED)
    draws = (statistic(random.integers(size, size=size)) for _ in range(_RESAMPLES))
    low, high = np.percentile([draw for draw in draws if draw is not None], [2.5, 97.5])
    return Correlation(value, (float(low), float(high)))


def _varies(values: F64) -> bool:
    return len(values) > 1 and bool(values.min() < values.max())


def _unit(values: F64) -> F64:
    # Scaled first, so that squares neither overflow nor vanish.
    scaled = values / np.abs(values).max()
    centred: F64 = scaled - scaled.mean()
    return centred / np.sqrt(centred @ centred)


def _levels(values: F64) -> Indices:
    """Each value's place among the distinct values."""
    return np.unique(values, return_inverse=True)[1]


def _ranks(levels: Indices) -> F64:
    counts = np.bincount(levels)
    mean_ranks: F64 = np.cumsum(counts) - (counts - 1) / 2
    return mean_ranks[levels]
