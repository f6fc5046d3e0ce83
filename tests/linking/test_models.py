"""Stored models find their features by name."""

from types import SimpleNamespace

import numpy as np
import pytest

from wikisense.errors import StoreError
from wikisense.linking.features.table import (
    BEST_CANDIDATE_FEATURES,
    CANDIDATE_FEATURES,
    NAME_FEATURES,
)
from wikisense.linking.models import LinkerModels
from wikisense.ml.gbdt import Trees


def part(facts, column):
    """Every model is one split: 1 if the feature in this column is above 0.5, else 0."""
    stump = Trees(np.int32([[column]]), np.float32([[0.5]]), np.float32([[0, 1]]))
    return SimpleNamespace(facts=facts, columns=lambda name, kind: stump)


def deciding_feature(models):
    """Column `n` of the identity matrix has only feature `n`."""
    names = CANDIDATE_FEATURES.names
    return names[models.ranker.scores(np.eye(len(names), dtype=np.float32)).argmax()]


def test_a_model_reads_the_features_that_it_names():
    facts = {"features": dict.fromkeys(["ranker", "detector"], ("inlinks", "support"))}
    assert deciding_feature(LinkerModels.of(part(facts, 0))) == "inlinks"
    assert deciding_feature(LinkerModels.of(part(facts, 1))) == "support"


def test_an_unknown_feature_is_refused():
    with pytest.raises(StoreError, match="'moon_phase'"):
        LinkerModels.of(part({"features": {"ranker": ["moon_phase"]}}, 0))


def test_no_two_features_share_a_name():
    names = [*BEST_CANDIDATE_FEATURES, *NAME_FEATURES.names]
    assert len(set(names)) == len(names)
