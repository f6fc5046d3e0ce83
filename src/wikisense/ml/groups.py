"""Arithmetic within groups of consecutive values. No group may be empty."""

import math

import numpy as np

from wikisense._core.arrays import I64, Array
from wikisense._core.jit.kernel import inner

_LEAST_SHARE = 1e-4


def group_max(values: Array, offsets: I64) -> Array:
    """For each value, the largest of its group. Groups run along the last axis."""
    return np.repeat(np.maximum.reduceat(values, offsets[:-1], -1), np.diff(offsets), -1)


def group_shares(values: Array, offsets: I64) -> Array:
    """Each value's share of its group's sum; 0 where that sum is 0."""
    sums = np.repeat(np.add.reduceat(values, offsets[:-1], -1), np.diff(offsets), -1)
    shares: Array = values / np.maximum(sums, 1e-30)
    return shares


def group_softmax(scores: Array, offsets: I64) -> Array:
    return group_shares(np.exp(scores - group_max(scores, offsets)), offsets)


def group_best(values: Array, offsets: I64) -> I64:
    """Where each group's largest value stands; the first of equals."""
    places = np.flatnonzero(values == group_max(values, offsets))
    return places[np.searchsorted(places, offsets[:-1])]


def sigmoid(logits: Array) -> Array:
    shares: Array = (1 + np.tanh(logits / 2)) / 2
    return shares


def logit(shares: Array) -> Array:
    bounded = np.clip(shares, _LEAST_SHARE, 1 - _LEAST_SHARE)
    logits: Array = np.log(bounded / (1 - bounded))
    return logits


@inner
def log_odds(share: float) -> float:
    """The `logit` of one number."""
    bounded = min(max(share, _LEAST_SHARE), 1 - _LEAST_SHARE)
    return math.log(bounded / (1 - bounded))
