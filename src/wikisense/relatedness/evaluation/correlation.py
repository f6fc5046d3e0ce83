"""Correlations with bootstrap intervals."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from wikisense._core.arrays import F64

Interval = tuple[float, float]

_RESAMPLES = 1000
_VALUES_AT_ONCE = 1 << 20
_SEED = 0


@dataclass(frozen=True)
class Correlation:
    """A coefficient and its 95% confidence interval. Each is `None` where it is undefined."""

    value: float | None
    interval: Interval | None


def correlate(ratings: F64, scores: F64) -> tuple[Correlation, Correlation]:
    """Spearman and Pearson, with intervals from resampling the pairs."""
    if not (_varies(ratings) and _varies(scores)):
        return Correlation(None, None), Correlation(None, None)
    return _bootstrap(_spearman, ratings, scores), _bootstrap(_pearson, ratings, scores)


def correlate_groups(groups: Sequence[tuple[F64, F64]]) -> tuple[Correlation, Correlation]:
    """Mean Spearman and Pearson of (ratings, scores) groups, with intervals from resampling those.

    A group whose ratings do not vary has no order to find, and is left out. One whose scores do
    not vary counts as 0, so that knowing nothing of a hard group cannot raise the mean.
    """
    rated = [(ratings, scores) for ratings, scores in groups if _varies(ratings)]
    if not any(_varies(scores) for _, scores in rated):
        return Correlation(None, None), Correlation(None, None)
    spearman, pearson = (
        _bootstrap(np.mean, np.array([of(x, y) if _varies(y) else 0.0 for x, y in rated]))
        for of in (_spearman, _pearson)
    )
    return spearman, pearson


def _pearson(x: F64, y: F64, axis: int = -1) -> F64:
    return np.asarray(stats.pearsonr(x, y, axis=axis).statistic)


def _spearman(x: F64, y: F64, axis: int = -1) -> F64:
    """`stats.spearmanr` would correlate every resample with every other."""
    return _pearson(stats.rankdata(x, axis=axis), stats.rankdata(y, axis=axis), axis)


def _bootstrap(statistic: Callable[..., F64], *samples: F64) -> Correlation:
    size = len(samples[0])
    with warnings.catch_warnings():
        # A resample of few items may be constant. It has no coefficient, and is left out.
        warnings.simplefilter("ignore", RuntimeWarning)
        value = float(statistic(*samples))
        if size < 3:
            return Correlation(value, None)
        random, at_once = np.random.default_rng(_SEED), max(_VALUES_AT_ONCE // size, 1)
        draws = []
        for start in range(0, _RESAMPLES, at_once):
            drawn = random.integers(size, size=(min(at_once, _RESAMPLES - start), size))
            draws.append(statistic(*(sample[drawn] for sample in samples), axis=-1))
    low, high = np.nanpercentile(np.concatenate(draws), [2.5, 97.5])
    return Correlation(value, (float(low), float(high)))


def _varies(values: F64) -> bool:
    return len(values) > 1 and bool(values.min() < values.max())
