"""Fits a `Network` with Adam, from a fixed seed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, Array, Bools, offsets_of
from wikisense.ml.groups import group_shares, group_softmax, sigmoid
from wikisense.ml.network import Network

_BATCH, _LEARNING_RATE = 32, 0.004
# Added to each feature's deviation, so that a rare feature is not blown up.
_LEAST_DEVIATION = 0.15


class Group(NamedTuple):
    """The candidates for one choice."""

    names: Sequence[str]
    values: Array  # a row for each name, and a column for each candidate
    labels: Bools
    weight: float = 1.0


class Settings(NamedTuple):
    """`members` networks are fitted from different starts, and joined."""

    is_ranker: bool  # a softmax over each group, of which any may be right; else a logit for each
    hidden: int = 16
    members: int = 3
    epochs: int = 10
    dropout: float = 0.2  # the share of the features that each step leaves out
    decay: float = 0.1


def fit_network(groups: Sequence[Group], settings: Settings) -> Network:
    """Every group of a ranker needs a right candidate."""
    names = sorted({name for group in groups for name in group.names})
    rows = {name: row for row, name in enumerate(names)}
    offsets = offsets_of(np.array([len(group.labels) for group in groups]))
    inputs = np.zeros((offsets[-1], len(names)), np.float32)
    for group, start, end in zip(groups, offsets, offsets[1:], strict=False):
        inputs[start:end, [rows[name] for name in group.names]] = group.values.T
    means, scales = inputs.mean(0), 1 / (inputs.std(0) + _LEAST_DEVIATION)
    inputs -= means
    inputs *= scales
    blocks, members = np.split(inputs, offsets[1:-1]), []
    for seed in range(settings.members):
        inner, biases, outer = _descend(blocks, groups, settings, np.random.default_rng(seed))
        inner *= scales[:, None]
        members.append(Network(rows, inner, biases - means @ inner, outer))
    return Network.mean_of(members)


def _descend(
    blocks: list[F32], groups: Sequence[Group], settings: Settings, chance: np.random.Generator
) -> list[F32]:
    """The inner weights, biases and outer weights for standardised features."""
    count, hidden = blocks[0].shape[1], settings.hidden
    starts = chance.normal(0, 0.03, (count, hidden + 1)), np.zeros(hidden + 1)
    weights = [part.astype(np.float32) for part in (*starts, chance.normal(0, 0.2, hidden))]
    means, squares = ([np.zeros_like(part) for part in weights] for _ in range(2))
    order = np.concatenate([chance.permutation(len(groups)) for _ in range(settings.epochs)])
    batches = np.array_split(order, len(order) // _BATCH + 1)
    for step, batch in enumerate(batches, 1):
        is_kept = chance.random((count, 1)) >= settings.dropout
        kept = is_kept.astype(np.float32) / (1 - settings.dropout)
        inputs = np.concatenate([blocks[at] for at in batch])
        sums = inputs @ (weights[0] * kept) + weights[1]
        units = np.maximum(sums[:, :-1], 0)
        scores = units @ weights[2] + sums[:, -1]
        errors = _errors(scores, [groups[at] for at in batch], settings.is_ranker)
        of_sums = errors[:, None] * np.hstack([(units > 0) * weights[2], np.ones_like(sums[:, :1])])
        gradients = (inputs.T @ of_sums) * kept, of_sums.sum(0), errors @ units
        rate = _LEARNING_RATE * (1 - step / (len(batches) + 1))
        for part, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-3)
        weights[0] *= 1 - rate * settings.decay
    return weights


def _errors(scores: Array, groups: list[Group], is_ranker: bool) -> F32:
    """The gradient of the loss by each score."""
    labels = np.concatenate([group.labels for group in groups])
    sizes = np.array([len(group.labels) for group in groups])
    if is_ranker:
        shares = group_softmax(scores.astype(np.float64), offsets_of(sizes))
        errors = shares - group_shares((shares + 1e-20) * labels, offsets_of(sizes))
    else:
        errors = sigmoid(scores) - labels
    weighted: F32 = (errors * np.repeat([g.weight for g in groups], sizes)).astype(np.float32)
    return weighted
