import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import logsumexp

from wikisense.ml.graph_crf import TypedEdges, fit_graph_crf, propagate
from wikisense.ml.hashing import features_of, padded
from wikisense.ml.linear_crf import (
    LATTICE_LAYERS,
    Dropout,
    LinearCrf,
    fit_classifier,
    fit_linear_crf,
    forward_backward,
    probabilities,
    scores_of,
    viterbi,
)

SEEDS = st.integers(0, 10_000)


def best_labels(scores, transitions, bounds):
    labels = np.zeros(len(scores), np.uint8)
    for chain in map(slice, bounds[:-1], bounds[1:]):
        if chain.stop > chain.start:
            viterbi(scores[chain], transitions, np.empty(scores.shape), labels[chain])
    return labels


def edges_of(*triples):
    firsts, seconds, kinds = np.array(triples, np.int32).reshape(-1, 3).T
    return TypedEdges(firsts.copy(), seconds.copy(), kinds.astype(np.uint8))


def brute_force(scores, edges, pairs):
    nodes, labels = scores.shape
    ways = np.array(list(itertools.product(range(labels), repeat=nodes)))
    totals = scores[np.arange(nodes), ways].sum(axis=1)
    for a, b, kind in zip(*edges, strict=True):
        totals += pairs[kind, ways[:, a], ways[:, b]]
    shares, counts = np.exp(totals - logsumexp(totals)), np.zeros(pairs.shape)
    for a, b, kind in zip(*edges, strict=True):
        np.add.at(counts[kind], (ways[:, a], ways[:, b]), shares)
    marginals = [np.bincount(ways[:, node], shares, labels) for node in range(nodes)]
    return np.array(marginals), counts, logsumexp(totals)


@given(SEEDS, st.integers(1, 6))
def test_belief_propagation_is_exact_on_forests(seed, nodes):
    random = np.random.default_rng(seed)
    joined = [(random.integers(n), n) for n in range(1, nodes) if random.random() < 0.8]
    edges = edges_of(*[(*random.permutation(pair), random.integers(2)) for pair in joined])
    scores, pairs = random.normal(0, 2, (nodes, 3)), random.normal(0, 2, (2, 3, 3))
    for found, wanted in zip(
        propagate(scores, edges, pairs), brute_force(scores, edges, pairs), strict=True
    ):
        assert found == pytest.approx(wanted, abs=2e-3)


@given(SEEDS)
def test_belief_propagation_is_close_on_a_grid(seed):
    random = np.random.default_rng(seed)
    edges = edges_of((0, 1, 0), (2, 3, 0), (4, 5, 0), (0, 2, 1), (1, 3, 1), (2, 4, 1), (3, 5, 1))
    scores, pairs = random.normal(0, 1, (6, 3)), random.uniform(-0.7, 0.7, (2, 3, 3))
    beliefs, (marginals, _, log_partition) = (
        propagate(scores, edges, pairs),
        brute_force(scores, edges, pairs),
    )
    assert beliefs.nodes == pytest.approx(marginals, abs=0.01)
    assert beliefs.log_partition == pytest.approx(log_partition, abs=0.03)


def test_the_fit_is_where_the_exact_gradient_vanishes():
    features = sparse.csr_array(np.array([[1.0, 0], [1, 1], [0, 1], [1, 0]]))
    edges, labels = edges_of((0, 1, 0), (1, 2, 0), (1, 3, 0)), np.array([0, 0, 1, 0])
    model = fit_graph_crf(features, edges, labels, (1, 2), variance=2.0)
    marginals, counts, _ = brute_force(features @ model.weights, edges, model.pairs)
    assert model.weights / 2 == pytest.approx(
        features.T @ (np.eye(2)[labels] - marginals), abs=2e-3
    )
    assert model.pairs / 2 == pytest.approx(np.array([[[2, 1], [0, 0]]]) - counts, abs=2e-3)


@given(SEEDS, st.lists(st.integers(0, 4), max_size=3))
def test_viterbi_finds_the_best_of_all_labellings(seed, lengths):
    random = np.random.default_rng(seed)
    scores, transitions = (
        random.normal(size=(sum(lengths), 3)),
        random.normal(size=(4, 3)).astype(np.float32),
    )
    bounds, wanted = np.cumsum([0, *lengths]), []
    for first, length in zip(bounds, lengths, strict=False):
        ways = list(itertools.product(range(3), repeat=length))
        totals = [
            sum(
                scores[first + n, b] + transitions[a, b]
                for n, (a, b) in enumerate(itertools.pairwise((3, *way)))
            )
            for way in ways
        ]
        wanted += ways[np.argmax(totals)]
    assert best_labels(scores, transitions, bounds).tolist() == wanted


def test_a_classifier_learns_the_shares_of_the_labels():
    values = np.repeat([1, 2], 1000)
    labels = np.array([0, 0, 0, 1] * 250 + [1, 2] * 500, np.uint8)
    weights = fit_classifier(features_of({"value": values}), labels, 3, Dropout.of((1, 0.0)), 5)
    shares = probabilities(scores_of(weights, features_of({"value": np.array([1, 2])})))
    assert shares == pytest.approx(np.array([[0.75, 0.25, 0], [0, 0.5, 0.5]]), abs=0.05)


def test_a_chain_carries_a_label_to_items_that_say_nothing():
    features = features_of({"value": np.array([1, 0, 0, 2, 0, 0] * 100)})
    labels, bounds = np.array([0, 0, 0, 1, 1, 1] * 100, np.uint8), np.arange(0, 601, 3)
    chain = fit_linear_crf(
        features, labels, bounds, np.ones((3, 2), np.bool_), Dropout.of((1, 0.0)), 5
    )
    assert (
        best_labels(scores_of(chain.weights, features), chain.transitions, bounds) == labels
    ).all()


def test_runs_are_cut_or_filled_to_one_width():
    rows = padded(np.array([5, 6, 7, 8]), np.array([0, 3, 4]), np.array([3, 4, 4]), 2)
    assert rows.tolist() == [[5, 6], [8, 0], [0, 0]]


def test_marginals_sum_over_all_labellings():
    random = np.random.default_rng(1)
    scores, transitions = random.normal(size=(5, 3)), random.normal(size=(4, 3)).astype(np.float32)
    found = scores.copy()
    forward_backward(found[1:], np.exp(transitions), np.empty((LATTICE_LAYERS, 4, 3)))
    wanted = np.zeros((4, 3))
    for labels in itertools.product(range(3), repeat=4):
        steps = transitions[[3, *labels[:-1]], labels].sum()
        wanted[range(4), labels] += np.exp(scores[range(1, 5), labels].sum() + steps)
    assert np.allclose(found[1:], wanted / wanted.sum(axis=1, keepdims=True), atol=1e-5)


def test_quantised_weights_keep_each_labels_lead_over_the_first():
    weights = np.array([[1, 2, -1.54], [0, 0.5, 0]], np.float32)
    steps, unit = LinearCrf(weights, np.zeros((4, 3))).quantised()
    assert (steps.tolist(), unit) == ([[50, -127], [25, 0]], pytest.approx(0.02))
