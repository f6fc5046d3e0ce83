"""A linear-chain CRF over hashed features, fitted by AdaGrad with dropout.

On chains of one item it is multinomial logistic regression, so it is also the classifier.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, I32, I64, U8, Array, Bools, Out
from wikisense._core.jit.kernel import inner, kernel, prefetch
from wikisense.ml.hashing import mixed

_FORBIDDEN = -1000.0
# An item whose gradient is smaller changes no weights, which spares most of the writes.
_NEGLIGIBLE = 0.01
_TRANSITION_RATE = 0.003
_LARGEST_GAP = 60.0
_FEWEST_ROWS, _MOST_ROWS, _MOST_WEIGHTS = 1 << 14, 1 << 19, 1 << 23


class LinearCrf(NamedTuple):
    """A labelling's score is the sum of its features' weights and of its transitions."""

    weights: F32  # a column for each label; a feature's row is its low bits
    transitions: F32  # from each label, and last from the start, to each label


class Dropout(NamedTuple):
    """For each column of features. Columns of one group are left out together."""

    groups: I64
    rates: F64

    @classmethod
    def of(cls, *views: tuple[int, float]) -> "Dropout":
        """Each view is a number of columns, and how often they are left out."""
        widths, rates = zip(*views, strict=True)
        groups = np.repeat(np.arange(len(views)), widths)
        return cls(groups, np.repeat(np.array(rates, np.float64), widths))


def fit_linear_crf(
    features: I32,
    labels: U8,
    bounds: I64,
    allowed: Bools,
    dropout: Dropout,
    passes: int,
    rate: float = 0.15,
) -> LinearCrf:
    """Chain `i` has the items from `bounds[i]` to `bounds[i + 1]`.

    `allowed` says which transitions may occur, and has the shape of `LinearCrf.transitions`.
    """
    count = allowed.shape[1]
    wanted = min(max(features.size // 4, _FEWEST_ROWS), _MOST_ROWS, _MOST_WEIGHTS // count)
    rows = 1 << (wanted.bit_length() - 1)
    # The last column sums each row's squared gradients.
    state = np.zeros((rows, count + 1), np.float32)
    transitions = np.where(allowed, 0.0, _FORBIDDEN)
    lattice = np.empty((3, int(np.diff(bounds).max(initial=1)), count))
    kept = np.empty((lattice.shape[1], features.shape[1]), np.int32)
    random = np.random.default_rng(0)
    for done in range(passes):
        order = random.permutation(np.flatnonzero(np.diff(bounds)))
        _fit(
            features, labels, bounds, order, dropout, done, rate, state, transitions, lattice, kept
        )
    return LinearCrf(np.ascontiguousarray(state[:, :count]), transitions.astype(np.float32))


def fit_classifier(features: I32, labels: U8, count: int, dropout: Dropout, passes: int) -> F32:
    """Weights for `scores_of`. A constant feature, if there is one, learns the labels' shares."""
    bounds, allowed = np.arange(len(labels) + 1), np.ones((count + 1, count), np.bool_)
    return fit_linear_crf(features, labels, bounds, allowed, dropout, passes).weights


def scores_of(weights: F32, features: I32) -> F64:
    """For each item, a score for each label."""
    scores = np.empty((len(features), weights.shape[1]))
    _score_all(weights, np.ascontiguousarray(features), scores)
    return scores


def probabilities(scores: Array) -> F64:
    """The softmax of each row."""
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: F64 = raised / raised.sum(axis=1, keepdims=True)
    return shares


def viterbi(scores: F64, transitions: F32, bounds: I64) -> U8:
    """The likeliest labels of each chain, by Viterbi's algorithm. Overwrites `scores`."""
    labels = np.empty(len(scores), np.uint8)
    _viterbi(scores, transitions, bounds, np.empty(scores.shape, np.uint8), labels)
    return labels


def marginals(scores: F64, transitions: F32, bounds: I64) -> F64:
    """For each item, the probability of each label, by the forward-backward algorithm."""
    forward = np.empty(scores.shape)
    lattice = np.empty((2, int(np.diff(bounds).max(initial=1)), scores.shape[1]))
    _marginals(scores, np.exp(transitions, dtype=np.float64), bounds, lattice, forward)
    return forward


@kernel
def _marginals(
    scores: F64, transition_potentials: F64, bounds: I64, lattice: Out[F64], forward: Out[F64]
) -> None:
    for chain in range(len(bounds) - 1):
        first, end = bounds[chain], bounds[chain + 1]
        potentials, backward = lattice[0, : end - first], lattice[1]
        for item in range(end - first):
            for label in range(scores.shape[1]):
                potentials[item, label] = scores[first + item, label]
            _exponentiate(potentials[item])
        _forward(potentials, transition_potentials, forward[first:end])
        _backward(potentials, transition_potentials, backward)
        for item in range(end - first):
            for label in range(scores.shape[1]):
                forward[first + item, label] *= backward[item, label]
            _normalise(forward[first + item])


@inner
def _score(weights: F32, features: I32, scores: F64) -> None:
    mask = len(weights) - 1
    for label in range(len(scores)):
        scores[label] = 0.0
    for feature in features:
        if feature:
            for label in range(len(scores)):
                scores[label] += weights[feature & mask, label]


@kernel
def _score_all(weights: F32, features: I32, scores: Out[F64]) -> None:
    for item in range(len(features)):
        _score(weights, features[item], scores[item])


@kernel
def _viterbi(
    scores: Out[F64], transitions: F32, bounds: I64, sources: Out[U8], labels: Out[U8]
) -> None:
    count = scores.shape[1]
    for chain in range(len(bounds) - 1):
        first, end = bounds[chain], bounds[chain + 1]
        for item in range(first, end):
            for label in range(count):
                best = transitions[count, label] if item == first else -np.inf
                for before in range(count if item > first else 0):
                    score = scores[item - 1, before] + transitions[before, label]
                    if score > best:
                        best, sources[item, label] = score, before
                scores[item, label] += best
        label = 0
        for other in range(count if end > first else 0):
            label = other if scores[end - 1, other] > scores[end - 1, label] else label
        for item in range(end - 1, first - 1, -1):
            labels[item] = label
            label = sources[item, label] + 0


@kernel
def _fit(
    features: I32,
    labels: U8,
    bounds: I64,
    order: I64,
    dropout: Dropout,
    seed: int,
    rate: float,
    state: Out[F32],
    transitions: Out[F64],
    lattice: Out[F64],
    kept: Out[I32],
) -> None:
    potentials, forward, backward = lattice[0], lattice[1], lattice[2]
    transition_potentials, flat = np.empty(transitions.shape), state.reshape(-1)
    for done, chain in enumerate(order):
        first, length = bounds[chain], bounds[chain + 1] - bounds[chain]
        for row in range(len(transitions) if done % 16 == 0 else 0):
            for label in range(transitions.shape[1]):
                transition_potentials[row, label] = np.exp(transitions[row, label])
        for item in range(length):
            _drop(features[first + item], dropout, mixed(seed + 1, first + item), kept[item])
            for feature in kept[item]:
                prefetch(flat, (feature & (len(state) - 1)) * state.shape[1])
        for item in range(length):
            _score(state, kept[item], potentials[item])
            _exponentiate(potentials[item])
        _forward(potentials[:length], transition_potentials, forward)
        _backward(potentials[:length], transition_potentials, backward)
        for item in range(length):
            if item:
                pair = labels[first + item - 1], labels[first + item]
                _step_transitions(
                    forward[item - 1],
                    potentials[item],
                    backward[item],
                    transition_potentials,
                    pair,
                    transitions,
                )
        for item in range(length):
            _step(forward[item], backward[item], labels[first + item], kept[item], rate, state)


@inner
def _drop(features: I32, dropout: Dropout, seed: int, kept: I32) -> None:
    for column in range(len(features)):
        draw = mixed(seed, dropout.groups[column]) & 0xFFFF
        kept[column] = features[column] * (draw >= dropout.rates[column] * 0x10000)


@inner
def _exponentiate(scores: F64) -> None:
    """Turn scores into potentials, of which the largest is 1."""
    top = -np.inf
    for score in scores:
        top = max(top, score)
    for label in range(len(scores)):
        scores[label] = np.exp(max(scores[label] - top, -_LARGEST_GAP))


@inner
def _normalise(values: F64) -> None:
    total = 0.0
    for value in values:
        total += value
    for at in range(len(values)):
        values[at] /= total


@inner
def _forward(potentials: F64, transition_potentials: F64, forward: F64) -> None:
    count = potentials.shape[1]
    for item in range(len(potentials)):
        for label in range(count):
            total = 0.0 if item else transition_potentials[count, label]
            for before in range(count if item else 0):
                total += forward[item - 1, before] * transition_potentials[before, label]
            forward[item, label] = total * potentials[item, label]
        _normalise(forward[item])


@inner
def _backward(potentials: F64, transition_potentials: F64, backward: F64) -> None:
    count, last = potentials.shape[1], len(potentials) - 1
    for item in range(last, -1, -1):
        for label in range(count):
            total = 0.0 if item < last else 1.0
            for after in range(count if item < last else 0):
                total += (
                    transition_potentials[label, after]
                    * potentials[item + 1, after]
                    * backward[item + 1, after]
                )
            backward[item, label] = total
        _normalise(backward[item])


@inner
def _step_transitions(
    before: F64,
    potentials: F64,
    after: F64,
    transition_potentials: F64,
    pair: tuple[int, int],
    transitions: F64,
) -> None:
    count, total = len(potentials), 0.0
    for left in range(count):
        for right in range(count):
            total += (
                before[left] * transition_potentials[left, right] * potentials[right] * after[right]
            )
    for left in range(count):
        share = _TRANSITION_RATE * before[left] / total
        for right in range(count):
            transitions[left, right] -= (
                share * transition_potentials[left, right] * potentials[right] * after[right]
            )
    transitions[pair[0], pair[1]] += _TRANSITION_RATE


@inner
def _step(gradient: F64, backward: F64, label: int, features: I32, rate: float, state: F32) -> None:
    """One AdaGrad step for an item. `gradient` arrives as its forward probabilities."""
    count = len(gradient)
    for other in range(count):
        gradient[other] *= backward[other]
    _normalise(gradient)
    gradient[label] -= 1.0
    if gradient[label] > -_NEGLIGIBLE:
        return
    for feature in features:
        if feature:
            row = state[feature & (len(state) - 1)]
            row[count] += gradient[label] ** 2
            size = rate / np.sqrt(row[count] + 0.1)
            for other in range(count):
                row[other] -= size * gradient[other]
