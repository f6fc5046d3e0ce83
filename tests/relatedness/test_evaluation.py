import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy import stats

from wikisense.relatedness.evaluation.correlation import correlate
from wikisense.relatedness.evaluation.scoring import RatedPairs, ScoredPair, evaluate_relatedness


def evaluate(rows, grouped=False):
    """Rows are (a, b, rating, score). A text that starts with "?" is unknown."""
    rated = RatedPairs("set", [row[:2] for row in rows], [row[2] for row in rows], grouped)
    return evaluate_relatedness(
        rated,
        lambda pairs: np.array([row[3] for row in rows], dtype=np.float32),
        lambda texts: np.array([not text.startswith("?") for text in texts]),
    )


def test_ties_share_their_mean_rank():
    # The ranks are 1, 2.5, 2.5, 4 against 1, 2, 3, 4.
    spearman, pearson = correlate(np.array([0.0, 1, 1, 6]), np.array([1.0, 2, 3, 4]))
    assert spearman.value == pytest.approx(4.5 / (4.5 * 5) ** 0.5)
    assert pearson.value == pytest.approx(9 / (22 * 5) ** 0.5)


def test_intervals_match_scipy_and_repeat():
    random = np.random.default_rng(1)
    x = random.normal(size=200)
    y = np.round(x + random.normal(size=200))
    assert correlate(x, y) == correlate(x, y)
    for ours, theirs in zip(correlate(x, y), (stats.spearmanr, stats.pearsonr), strict=True):
        expected = stats.bootstrap(
            (x, y),
            lambda x, y, theirs=theirs: theirs(x, y)[0],
            paired=True,
            n_resamples=1000,
            method="percentile",
            random_state=random,
        )
        assert ours.value == pytest.approx(theirs(x, y)[0])
        assert ours.interval == pytest.approx(tuple(expected.confidence_interval), abs=0.015)


def test_unknown_words_stay_in():
    report = evaluate(
        [("a", "b", 1, 0.25), ("a", "c", 2, 0.5), ("b", "c", 3, 0.75), ("a", "?", 4, 0)]
    )
    assert (report.pairs, report.covered, report.coverage, report.groups) == (4, 3, 0.75, None)
    # Rank differences 1, 1, 1, 3: 1 - 6 * 12 / (4 * 15).
    assert (report.spearman, report.pearson) == pytest.approx((-0.2, -0.2))
    assert (report.covered_spearman, report.covered_pearson) == pytest.approx((1, 1))
    assert report.rows[3] == ScoredPair("a", "?", 4, 0, covered=False)


def test_groups_are_averaged_and_an_unknown_seed_counts_as_zero():
    scores = {"p": (0.1, 0.2, 0.3), "q": (0.5, 0.7, 0.6), "?": (0, 0, 0)}
    rows = [(seed, str(n), n, scores[seed][n]) for n in range(3) for seed in scores]
    report = evaluate(rows, grouped=True)
    assert report.groups == 3
    assert report.spearman == pytest.approx((1 + 0.5 + 0) / 3)
    assert report.covered_spearman == pytest.approx((1 + 0.5) / 2)


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("size", [0, 1, 5])
def test_undefined_correlations_are_none(size, grouped):
    report = evaluate([("?", str(n), n, 0) for n in range(size)], grouped)
    figures = json.loads(json.dumps(asdict(report), allow_nan=False))
    assert {figures[key] for key in figures if "spearman" in key or "pearson" in key} == {None}


def test_a_measure_that_gives_nan_is_refused():
    with pytest.raises(ValueError, match="finite"):
        evaluate([("a", "b", 1, np.nan)])
