import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.ml import gbdt_training
from wikisense.ml.gbdt import Trees
from wikisense.ml.gbdt_training import Shape, fit_classifier, fit_ranker
from wikisense.ml.groups import group_best, group_softmax, sigmoid
from wikisense.ml.logistic import fit_logistic

SHAPE = Shape(trees=30, depth=4, learning_rate=0.3)


def test_a_tree_sends_a_value_at_its_threshold_left():
    trees = Trees(
        np.array([[0, 1, 1]], np.int32),
        np.array([[0.5, 2, 7]], np.float32),
        np.array([[10, 20, 30, 40]], np.float32),
    )
    features = np.array([[0.5, 0.5, 0.6, 0.6], [2, 3, 7, 8]], np.float32)
    assert trees.scores(features).tolist() == [10, 20, 30, 40]
    with pytest.raises(IndexError):
        trees.scores(features[:1])


def test_arrays_score_as_lightgbm_does():
    import lightgbm

    random = np.random.default_rng(0)
    features = random.normal(size=(5, 700)).astype(np.float32).round(1)
    settings = {"max_depth": 5, "num_leaves": 12, "num_threads": 1, "verbosity": -1}
    data = lightgbm.Dataset(features.T, features[0] * features[1] + features[2])
    booster = lightgbm.train(settings, data, 20)
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    scores = gbdt_training._as_arrays(roots, 5).scores(features)
    assert scores == pytest.approx(booster.predict(features.T), abs=1e-5)


def test_a_classifier_is_calibrated_and_the_same_each_time():
    random = np.random.default_rng(1)
    features = random.integers(2, size=(3, 8000)).astype(np.float32)
    labels = random.random(8000) < np.where(features[0] > 0, 0.9, 0.3)
    trees, again = (fit_classifier(features, labels, np.zeros(8000), SHAPE) for _ in range(2))
    shares = sigmoid(trees.scores(np.array([[1, 0], [0, 0], [0, 0]], np.float32)))
    assert shares == pytest.approx([0.9, 0.3], abs=0.04)
    assert all(map(np.array_equal, trees, again))


def test_a_ranker_overrules_a_wrong_start():
    features = np.random.default_rng(2).random((3, 6000)).astype(np.float32)
    offsets = np.arange(0, 6001, 3)
    labels = np.isin(np.arange(6000), group_best(features[1], offsets))
    trees = fit_ranker(features, labels, offsets, -features[1], SHAPE)
    assert labels[group_best(trees.scores(features) - features[1], offsets)].mean() > 0.9


def test_few_examples_leave_the_start_as_it_is():
    features = np.ones((2, 50), np.float32)
    assert (
        not fit_classifier(features, np.ones(50, bool), np.zeros(50), SHAPE).scores(features).any()
    )


def test_logistic_regression_finds_the_log_odds():
    labels = np.arange(10_000) % 5 > 0
    assert fit_logistic(np.ones((1, 10_000)), labels, np.zeros(1)) == pytest.approx(
        [np.log(4)], 0.01
    )


@given(st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=5), min_size=1, max_size=6))
def test_groups_match_plain_python(groups):
    values = np.array([value for group in groups for value in group], float)
    offsets = np.cumsum([0, *map(len, groups)])
    best = [start + group.index(max(group)) for start, group in zip(offsets, groups, strict=False)]
    shares = [np.exp(value) / np.exp(group).sum() for group in groups for value in group]
    assert group_best(values, offsets).tolist() == best
    assert group_softmax(values, offsets) == pytest.approx(shares)
