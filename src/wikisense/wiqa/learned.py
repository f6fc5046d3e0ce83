"""The default method: logistic models of whether a sentence matters, and whether it is new.

`fitting.py` writes their weights.
"""

import functools
import tomllib
from collections.abc import Collection
from importlib import resources
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, Array
from wikisense._core.topk import top_k
from wikisense.ml.groups import sigmoid
from wikisense.store.encoding import WikiEncoder
from wikisense.wiqa.candidates import Candidates
from wikisense.wiqa.form_features import Features, form_features
from wikisense.wiqa.meaning_features import meaning_of
from wikisense.wiqa.overlap_features import overlap_with

# With an encoder, this many of the best sentences are judged again.
_SHORTLIST = 24
# These features can only count against a sentence. They are reported apart from its importance.
ABOUT, STANDALONE = ("role", "example", "reporter"), ("standalone",)


class Linear(NamedTuple):
    """Log odds. A feature that is missing or NaN counts as its mean."""

    bias: float
    weights: dict[str, float]
    means: dict[str, float]

    def log_odds(self, features: Features, without: Collection[str] = ()) -> F64:
        """The features `without` count as 0."""
        total = np.full(len(features["role"]), self.bias)
        for name, weight in self.weights.items():
            if name not in without:
                values = features.get(name, np.nan)
                total += weight * np.where(np.isnan(values), self.means[name], values)
        return total


class Judged(NamedTuple):
    """The parts of each candidate's score, from 0 to 1."""

    about: F64
    standalone: F64
    importance: F64
    novelty: F64
    cosines: Array | None = None  # an encoder's, between the candidates

    @property
    def parts(self) -> tuple[F64, ...]:
        return self.about, self.standalone, self.importance, self.novelty

    @property
    def scores(self) -> F64:
        return self.about * self.standalone * self.importance * self.novelty


@functools.cache
def models() -> dict[str, Linear]:
    text = (resources.files(__package__) / "data/weights.toml").read_text("utf-8")
    found = {}
    for name, table in tomllib.loads(text).items():
        bias = table.pop("bias")
        weights = {feature: weight for feature, (weight, _) in table.items()}
        means = {feature: mean for feature, (_, mean) in table.items()}
        found[name] = Linear(bias, weights, means)
    return found


def judge(found: Candidates, said: list[str], encoder: WikiEncoder | None) -> Judged:
    """`said` holds the article's statements. Where there are none, every sentence is new."""
    features = form_features(found)
    features["restated"] = models()["restated"].log_odds(features)
    plain = models()["importance"], models()["known"]
    if not said:
        return _by_models(features, found.standalone, *plain)._replace(novelty=np.ones(found.size))
    overlap = overlap_with(found, said)
    features |= overlap.features
    judged = _by_models(features, found.standalone, *plain)
    if encoder is None or not len(best := top_k(judged.scores, _SHORTLIST)):
        return judged
    meaning = meaning_of(found, best, said, overlap.likeness[best], encoder)
    features = {name: values[best] for name, values in features.items()} | meaning.features
    encoded = models()["importance_with_encoder"], models()["known_with_encoder"]
    again = _by_models(features, found.standalone[best], *encoded)
    for part, better in zip(judged.parts, again.parts, strict=True):
        part[best] = better
    cosines = np.zeros((found.size, found.size))
    cosines[np.ix_(best, best)] = meaning.cosines
    return judged._replace(cosines=cosines)


def _by_models(features: Features, standalone: F64, matters: Linear, known: Linear) -> Judged:
    at_best, if_alone, chance = (
        sigmoid(matters.log_odds(features, without))
        for without in (ABOUT + STANDALONE, STANDALONE, ())
    )
    # A sentence that opens with "He" or "However" cannot be given without the one before.
    readable = chance / if_alone * (standalone > 0)
    return Judged(if_alone / at_best, readable, at_best, sigmoid(-known.log_odds(features)))
