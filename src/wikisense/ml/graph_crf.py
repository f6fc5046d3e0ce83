"""A CRF over any graph: fitted by L-BFGS under a Gaussian prior, with loopy belief propagation.

Its fixed points are those of tree-based reparameterisation, and it is exact on forests. Without
edges it is a maximum-entropy classifier.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.ml.linear_crf import probabilities

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_SWEEPS, _SETTLED = 20, 1e-4
_TINY = 1e-300


class TypedEdges(NamedTuple):
    firsts: I32
    seconds: I32
    kinds: U8

    def where(self, chosen: np.ndarray) -> "TypedEdges":
        return TypedEdges(self.firsts[chosen], self.seconds[chosen], self.kinds[chosen])


class GraphCrf(NamedTuple):
    weights: F64  # a row for each feature, and a column for each label
    pairs: F64  # for each kind of edge, a score for each pair of labels


class Beliefs(NamedTuple):
    nodes: F64  # each node's marginal probabilities
    pairs: F64  # the expected count of each kind of edge with each pair of labels
    log_partition: float  # Bethe's estimate


def propagate(scores: F64, edges: TypedEdges, pairs: F64) -> Beliefs:
    """`scores` has a row for each node."""
    nodes = probabilities(np.maximum(scores, scores.max(axis=1, keepdims=True) - 50))
    messages = np.ones((len(edges.kinds), 2, scores.shape[1]))
    counts, room = np.zeros(pairs.shape), np.empty((2, scores.shape[1]))
    shared = _propagate(edges, np.exp(pairs), nodes, messages, room, counts)
    entropy = -(nodes * np.log(nodes + _TINY)).sum() - shared
    return Beliefs(nodes, counts, float((nodes * scores).sum() + (counts * pairs).sum() + entropy))


def fit_graph_crf(
    features: "csr_array",
    edges: TypedEdges,
    labels: I64,
    shape: tuple[int, int],
    variance: float = 1.0,
    steps: int = 60,
) -> GraphCrf:
    """`shape` is the number of kinds of edges, and of labels."""
    from scipy.optimize import minimize

    kinds, count = shape
    size, transposed = features.shape[1] * count, features.T.tocsr()
    truth = np.eye(count)[labels]
    seen = np.zeros((kinds, count, count))
    np.add.at(seen, (edges.kinds, labels[edges.firsts], labels[edges.seconds]), 1)
    # A pair's weight is shared by far more cases than a feature's, so it moves in finer steps.
    scale = 1 / np.sqrt(1 + len(edges.kinds) / 1000)

    def model_of(flat: F64) -> GraphCrf:
        return GraphCrf(flat[:size].reshape(-1, count), scale * flat[size:].reshape(seen.shape))

    def loss(flat: F64) -> tuple[float, F64]:
        weights, pairs = model_of(flat)
        scores = features @ weights
        beliefs = propagate(scores, edges, pairs)
        misfit = beliefs.log_partition - (scores * truth).sum() - (pairs * seen).sum()
        by_weights = transposed @ (beliefs.nodes - truth) + weights / variance
        by_pairs = scale * (beliefs.pairs - seen + pairs / variance)
        prior = ((weights**2).sum() + (pairs**2).sum()) / (2 * variance)
        return misfit + prior, np.append(by_weights, by_pairs)

    start = np.zeros(size + seen.size)
    options = {"maxiter": steps, "maxfun": 2 * steps}
    return model_of(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)  # type: ignore[call-overload]


@kernel
def _propagate(
    edges: TypedEdges,
    potentials: F64,
    nodes: Out[F64],
    messages: Out[F64],
    room: Out[F64],
    counts: Out[F64],
) -> float:
    """Turn `nodes` into beliefs. Returns the mutual information of the edges' ends, summed."""
    total = len(edges.kinds)
    for _ in range(_MOST_SWEEPS):
        change = 0.0
        for step in range(2 * total):
            # Forwards along the edges and then back, which settles a chain in one sweep.
            side = step // total
            edge = step if side == 0 else 2 * total - 1 - step
            first, second = nodes[edges.firsts[edge]], nodes[edges.seconds[edge]]
            change = max(
                change,
                _send(first, second, side, potentials[edges.kinds[edge]], messages[edge], room[0]),
            )
        if change < _SETTLED:
            break
    shared = 0.0
    for edge in range(total):
        first, second, kind = (
            nodes[edges.firsts[edge]],
            nodes[edges.seconds[edge]],
            edges.kinds[edge],
        )
        shared += _count_pairs(first, second, potentials[kind], messages[edge], counts[kind])
    return shared


@inner
def _send(first: F64, second: F64, side: int, potentials: F64, messages: F64, fresh: F64) -> float:
    """Renew the message to the second node (side 0) or the first. Returns how far that moved."""
    sender, receiver = (first, second) if side == 0 else (second, first)
    count, total, before = len(fresh), 0.0, 0.0
    for label in range(count):
        fresh[label] = 0.0
    for own in range(count):
        alone = sender[own] / messages[1 - side, own]
        for label in range(count):
            fresh[label] += alone * (
                potentials[own, label] if side == 0 else potentials[label, own]
            )
    for label in range(count):
        before += fresh[label]
    for label in range(count):
        fresh[label] /= before
        total += receiver[label] * fresh[label] / messages[side, label]
    change = 0.0
    for label in range(count):
        belief = receiver[label] * fresh[label] / messages[side, label] / total
        change = max(change, abs(belief - receiver[label]))
        receiver[label], messages[side, label] = belief, fresh[label]
    return change


@inner
def _count_pairs(first: F64, second: F64, potentials: F64, messages: F64, counts: F64) -> float:
    count, total, shared = len(first), 0.0, 0.0
    for a in range(count):
        for b in range(count):
            total += first[a] / messages[1, a] * potentials[a, b] * second[b] / messages[0, b]
    for a in range(count):
        for b in range(count):
            lift = potentials[a, b] / (messages[1, a] * messages[0, b] * total)
            counts[a, b] += lift * first[a] * second[b]
            shared += lift * first[a] * second[b] * np.log(lift + _TINY)
    return shared
