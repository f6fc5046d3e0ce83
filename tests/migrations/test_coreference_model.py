"""A coreference model that the first release trained still loads, and means the same."""

from pathlib import Path

from wikisense.coref.model import load_weights
from wikisense.coref.resolver import Resolver, pairs_of

# Fitted to documents in which "he" is always the object of the sentence before.
MODEL = Path(__file__).parent / "fixtures/coreference-1.json"


def test_it_decides_as_it_was_trained_to(sample):
    text = "Adam met Brian. Then he left."
    assert sample.corefer(text, model=MODEL) == [[(9, 14), (21, 23)]]
    assert sample.corefer(text) == [[(0, 4), (21, 23)]]


def test_every_feature_that_it_weighs_is_still_computed(sample):
    text = 'Ann Lee saw two ships. Lee said, "I like the ships." They hit a rock. It upset her.'
    document = Resolver(sample.store).read(text)
    computed = {pairs.kind: set(pairs.names) for pairs in pairs_of(document)}
    for kind, weights in load_weights(MODEL).items():
        assert weights.keys() <= computed[kind]
