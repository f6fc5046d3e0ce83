"""A linear-chain CRF over hashed features, fitted by AdaGrad with dropout.

On chains of one item it is multinomial logistic regression, so it is also the classifier.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, I8, I32, I64, U8, Array, Bools, Out
from wikisense._core.jit.kernel import inner, kernel, prefetch
from wikisense.ml.hashing import mixed

FORBIDDEN = -1000.0
# An item whose gradient is smaller changes no weights, which spares most of the writes.
_NEGLIGIBLE = 0.01
_TRANSITION_RATE = 0.003
_LARGEST_GAP = 60.0
_FEWEST_ROWS, _MOST_ROWS, _MOST_WEIGHTS = 1 << 14, 1 << 19, 1 << 23
# The layers of a lattice, each of which has a row for each item of a chain.
_POTENTIALS, _FORWARD, _BACKWARD, LATTICE_LAYERS = range(4)


class LinearCrf(NamedTuple):
    """A labelling's score is the sum of its features' weights and of its transitions."""

    weights: F32  # a column for each label; a feature's row is its low bits
    transitions: F64  # from each label, and last from the start, to each label

    def quantised(self) -> tuple[I8, float]:
        """The weights of the labels after the first, less the first's, in bytes; and their unit."""
        relative = self.weights[:, 1:] - self.weights[:, :1]
        unit = float(np.abs(relative).max()) / 127 or 1.0
        return np.rint(relative / unit).astype(np.int8), unit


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
    most_rows: int = _MOST_ROWS,
) -> LinearCrf:
    """Chain `i` has the items from `bounds[i]` to `bounds[i + 1]`.

    `allowed` says which transitions may occur, and has the shape of `LinearCrf.transitions`.
    """
    count = allowed.shape[1]
    wanted = min(max(features.size // 4, _FEWEST_ROWS), most_rows, _MOST_WEIGHTS // count)
    rows = 1 << (wanted.bit_length() - 1)
    # The last column sums each row's squared gradients.
    state = np.zeros((rows, count + 1), np.float32)
    transitions = np.where(allowed, 0.0, FORBIDDEN)
    longest = int(np.diff(bounds).max(initial=1))
    room = (
        np.empty(transitions.shape),
        np.empty((longest, count)),
        np.empty((LATTICE_LAYERS, longest, count)),
        np.empty((longest, features.shape[1]), np.int32),
    )
    learnt = state, state.reshape(-1), transitions
    features, random = np.ascontiguousarray(features), np.random.default_rng(0)
    for done in range(passes):
        order = random.permutation(np.flatnonzero(np.diff(bounds)))
        arguments = (features, labels, bounds, order, *dropout, done, rate, *learnt, *room)
        _fit(*arguments)
    return LinearCrf(np.ascontiguousarray(state[:, :count]), transitions)


def fit_classifier(features: I32, labels: U8, count: int, dropout: Dropout, passes: int) -> F32:
    """Weights for `scores_of`. A constant feature, if there is one, learns the labels' shares."""
    bounds, allowed = np.arange(len(labels) + 1), np.ones((count + 1, count), np.bool_)
    return fit_linear_crf(features, labels, bounds, allowed, dropout, passes).weights


def scores_of(weights: F32, features: I32) -> F32:
    """For each item, a score for each label."""
    scores = np.zeros((len(features), weights.shape[1]), np.float32)
    _score(weights, weights.reshape(-1), np.ascontiguousarray(features), scores)
    return scores


def probabilities(scores: Array) -> F64:
    """The softmax of each row."""
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: F64 = raised / raised.sum(axis=1, keepdims=True)
    return shares


@inner
def softmax(scores: F64) -> int:
    """Turn one row of scores into probabilities. Returns the place of the highest."""
    best = 0
    for label in range(len(scores)):
        if scores[label] > scores[best]:
            best = label
    top = scores[best]
    for label in range(len(scores)):
        scores[label] = np.exp(max(scores[label] - top, -_LARGEST_GAP))
    _normalise(scores)
    return best


@inner
def viterbi(scores: F64, transitions: F64, totals: F64, labels: U8) -> None:
    """Write the likeliest labels of one chain. `totals` is room, as large as `scores`."""
    length, count = scores.shape
    for label in range(count):
        totals[0, label] = transitions[count, label] + scores[0, label]
    for item in range(1, length):
        for label in range(count):
            best = -np.inf
            for before in range(count):
                total = totals[item - 1, before] + transitions[before, label]
                best = total if total > best else best
            totals[item, label] = best + scores[item, label]
    for item in range(length - 1, -1, -1):
        best = -np.inf
        for label in range(count):
            total = totals[item, label]
            if item + 1 < length:
                total += transitions[label, labels[item + 1]]
            if total > best:
                best, labels[item] = total, label


@inner
def forward_backward(scores: F64, factors: F64, lattice: F64) -> None:
    """Turn one chain's scores into marginal probabilities. `factors` is exp of the transitions."""
    length, count = scores.shape
    for item in range(length):
        softmax(scores[item])
        for label in range(count):
            total = 0.0 if item else factors[count, label]
            for before in range(count if item else 0):
                total += lattice[_FORWARD, item - 1, before] * factors[before, label]
            lattice[_POTENTIALS, item, label] = scores[item, label]
            lattice[_FORWARD, item, label] = total * scores[item, label]
        _normalise(lattice[_FORWARD, item])
    for item in range(length - 1, -1, -1):
        is_last = item + 1 == length
        for label in range(count):
            total = 1.0 if is_last else 0.0
            for after in range(0 if is_last else count):
                onward = lattice[_POTENTIALS, item + 1, after] * lattice[_BACKWARD, item + 1, after]
                total += factors[label, after] * onward
            lattice[_BACKWARD, item, label] = total
            scores[item, label] = total * lattice[_FORWARD, item, label]
        _normalise(lattice[_BACKWARD, item])
        _normalise(scores[item])


@inner
def _normalise(values: F64) -> None:
    total = 0.0
    for at in range(len(values)):
        total += values[at]
    share = 1 / total
    for at in range(len(values)):
        values[at] *= share


@kernel
def _score(weights: F32, flat_weights: F32, features: I32, scores: Out[F32]) -> None:
    for item in range(len(features)):
        ahead = min(item + 2, len(features) - 1)
        for column in range(features.shape[1]):
            prefetch(flat_weights, (features[ahead, column] & (len(weights) - 1)) * scores.shape[1])
            if features[item, column]:
                row = np.uint64(features[item, column] & (len(weights) - 1))
                for label in range(scores.shape[1]):
                    scores[item, label] += weights[row, label]


@kernel
def _fit(
    features: I32,
    labels: U8,
    bounds: I64,
    order: I64,
    groups: I64,
    dropout_rates: F64,
    seed: int,
    rate: float,
    state: Out[F32],
    flat_state: Out[F32],
    transitions: Out[F64],
    factors: Out[F64],
    scores: Out[F64],
    lattice: Out[F64],
    rows: Out[I32],
) -> None:
    """One pass over the chains. `rows` gets the rows of a chain's features, or -1 for none."""
    count, width = transitions.shape[1], features.shape[1]
    for done in range(len(order)):
        first = bounds[order[done]]
        length = bounds[order[done] + 1] - first
        for before in range(count + 1 if done % 16 == 0 else 0):
            for label in range(count):
                factors[before, label] = np.exp(transitions[before, label])
        for item in range(length):
            item_seed = mixed(seed + 1, first + item)
            for column in range(width):
                feature, draw = features[first + item, column], mixed(item_seed, groups[column])
                is_kept = (feature != 0) & (draw & 0xFFFF >= dropout_rates[column] * 0x10000)
                rows[item, column] = feature & (len(state) - 1) if is_kept else -1
                prefetch(flat_state, rows[item, column] * (count + 1))
        for item in range(length):
            _sum_rows(state, rows[item], scores[item])
        forward_backward(scores[:length], factors, lattice)
        was_wrong = False
        for item in range(length):
            truth = labels[first + item]
            is_wrong = scores[item, truth] < 1 - _NEGLIGIBLE
            if is_wrong:
                scores[item, truth] -= 1
                _step_weights(scores[item], scores[item, truth] ** 2, rows[item], rate, state)
            if (item > 0) & (is_wrong | was_wrong):
                _step_transitions(lattice, item, factors, transitions)
                transitions[labels[first + item - 1], truth] += _TRANSITION_RATE
            was_wrong = is_wrong


@inner
def _sum_rows(state: F32, rows: I32, scores: F64) -> None:
    for label in range(len(scores)):
        scores[label] = 0.0
    for column in range(len(rows)):
        for label in range(len(scores) if rows[column] >= 0 else 0):
            scores[label] += state[np.uint64(rows[column]), label]


@inner
def _step_transitions(lattice: F64, item: int, factors: F64, transitions: F64) -> None:
    """Lower each transition into this item by its probability."""
    count, total = lattice.shape[2], 0.0
    for is_summed in range(2):
        share = _TRANSITION_RATE / total if is_summed else 0.0
        for label in range(count):
            onward = lattice[_POTENTIALS, item, label] * lattice[_BACKWARD, item, label]
            for before in range(count):
                paths = lattice[_FORWARD, item - 1, before] * factors[before, label] * onward
                total += paths
                transitions[before, label] -= share * paths


@inner
def _step_weights(gradient: F64, squared: float, rows: I32, rate: float, state: F32) -> None:
    """One AdaGrad step for an item."""
    count = len(gradient)
    for column in range(len(rows)):
        row = rows[column]
        if row >= 0:
            state[row, count] += squared
            size = rate / np.sqrt(state[row, count] + 0.1)
            for label in range(count):
                state[row, label] -= size * gradient[label]
