import json

import numpy as np
import pytest

from wikisense.ml.groups import sigmoid
from wikisense.ml.network import Network
from wikisense.ml.network_training import Group, Settings, fit_network

# max(a - b + 1, 0) * 2 + 3 * b + 0.5
SMALL = {"inner": {"a": [1, 0], "b": [-1, 3]}, "biases": [1, 0.5], "outer": [2]}


def test_features_are_matched_by_name():
    network = Network.from_json(SMALL)
    values = np.array([[0, 4], [9, 9], [2, 1]])
    assert network.scores(["b", "unknown", "a"], values).tolist() == [6.5, 12.5]
    assert network.scores(["a"], np.array([[2, 9]]), {"b": 4}).tolist() == [12.5, 24.5]
    assert network.scores_of([{"a": 2}]).tolist() == [6.5]


def test_joined_networks_give_their_mean_score_after_saving():
    other = {"inner": {"a": [-1, 1], "b": [1, 0]}, "biases": [0, 0], "outer": [4]}
    joined = Network.mean_of([Network.from_json(SMALL), Network.from_json(other)])
    loaded = Network.from_json(json.loads(json.dumps(joined.to_json())))
    assert loaded.scores_of([{"a": 1, "b": 4}]).tolist() == [(12.5 + 13) / 2]


def test_a_ranker_learns_what_no_linear_one_can():
    """The right candidate is the largest if "sign" is 1, and else the smallest."""
    chance = np.random.default_rng(0)

    def group():
        sizes, sign = chance.permutation(3) - 1.0, chance.choice([-1, 1])
        return Group(["size", "sign"], np.array([sizes, [sign] * 3]), sizes == sign)

    groups = [group() for _ in range(400)]
    settings = Settings(is_ranker=True, members=1, epochs=20, dropout=0)
    network = fit_network(groups, settings)
    assert all(own.labels[network.scores(own.names, own.values).argmax()] for own in groups)
    assert network.to_json() == fit_network(groups, settings).to_json()


def test_a_classifier_gives_each_kind_its_rate():
    groups = [
        Group(["kind"], np.full((1, 10), kind), np.arange(10) < right)
        for kind, right in [(0, 2), (1, 7)] * 200
    ]
    network = fit_network(groups, Settings(is_ranker=False, epochs=20, dropout=0, decay=0))
    chances = sigmoid(network.scores(["kind"], np.array([[0, 1]])))
    assert chances == pytest.approx([0.2, 0.7], abs=0.03)
