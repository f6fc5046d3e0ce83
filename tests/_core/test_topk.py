import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense._core.topk import keep_largest, scratch_size, top_k

weights = st.sampled_from([0.5, 1.0, 2.0]) | st.floats(2.0**-100, 2.0**100, width=32)


@given(st.lists(weights, max_size=60), st.integers(1, 30))
def test_the_heaviest_are_kept_as_a_sort_would_keep_them(values, count):
    ids, array = np.arange(len(values), dtype=np.int32), np.array(values, np.float32)
    kept, lightest = keep_largest(ids, array, count, np.empty(scratch_size(len(ids)), np.int32))
    expected = sorted(sorted(range(len(values)), key=lambda at: -values[at])[:count])
    assert ids[:kept].tolist() == expected
    assert array[:kept].tolist() == [values[at] for at in expected]
    assert lightest == (min(array[:kept]) if len(values) > count else 0)


@pytest.mark.parametrize("misleading", [False, True])
def test_many_weights_whatever_their_sample_says(misleading):
    values = np.random.default_rng(0).random(5000, np.float32) + 0.01
    values[::16] += misleading
    ids, array = np.arange(5000, dtype=np.int32), values.copy()
    keep_largest(ids, array, 400, np.empty(scratch_size(5000), np.int32))
    assert ids[:400].tolist() == sorted(np.argsort(-values, stable=True)[:400])


@given(st.lists(weights | st.sampled_from([0.0, -1.0]), max_size=60), st.integers(0, 70))
def test_the_best_positive_scores_come_in_order(values, k):
    expected = sorted((at for at, v in enumerate(values) if v > 0), key=lambda at: -values[at])
    assert top_k(np.array(values, np.float32), k).tolist() == expected[:k]
