"""Floors on real data. The linker learns from the wiki alone, so it was fitted on none of these."""

import functools

import pytest

from wikisense.linking.evaluation import scoring
from wikisense.linking.evaluation.datasets import read_labelled


@pytest.fixture(scope="module")
def sets(data):
    folder = data / "eval/entity-linking"
    return lambda name: read_labelled(folder / name)


def test_given_spans_beat_the_prior(linked, sets):
    def accuracy(method):
        disambiguate = functools.partial(linked.disambiguate, method=method)
        outcomes = scoring.outcomes_of(linked.store, sets("spotlight"), disambiguate)
        return scoring.span_report(outcomes).known_accuracy

    assert accuracy("full") >= 0.70 > accuracy("prior") >= 0.62
