import numpy as np
import pytest
from scipy import sparse

from wikisense.ml.softmax_ranker import fit_softmax_ranker

# Four groups of two candidates. The one with the feature is right in three of them.
FEATURES = np.array([[1.0], [0.0]] * 4)
RIGHT = np.array([True, False] * 3 + [False, True])
OFFSETS = np.arange(0, 9, 2)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_without_a_prior_the_weight_is_the_log_odds(kind):
    weights = fit_softmax_ranker(kind(FEATURES), RIGHT, OFFSETS, penalty=0)
    assert weights == pytest.approx([np.log(3)], abs=1e-3)


def test_groups_count_by_their_weights():
    worth = np.array([1, 1, 1, 6])
    weights = fit_softmax_ranker(FEATURES, RIGHT, OFFSETS, penalty=0, group_weights=worth)
    assert weights == pytest.approx([np.log(3 / 6)], abs=1e-3)


def test_groups_that_are_all_right_leave_the_prior():
    weights = fit_softmax_ranker(FEATURES, np.ones(8, bool), OFFSETS, start=np.array([0.7]))
    assert weights == pytest.approx([0.7])
