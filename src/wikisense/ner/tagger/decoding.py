"""Runs the tagger's CRF: from the items' features to their likeliest tags.

Tag 0 is outside a name. The odd tag `2c - 1` begins a name of code `c`, and the even `2c` goes on.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I8, I32, I64, U8, Out
from wikisense._core.jit.kernel import kernel
from wikisense.ml.linear_crf import FORBIDDEN, LATTICE_LAYERS, forward_backward, viterbi
from wikisense.ner.tagger.features import Chains
from wikisense.ner.tagger.lexicon import LookedUp
from wikisense.ner.tagger.roles import LEGAL_FORM, NO_NAME
from wikisense.ner.words import COMMA, DASH, LAST_MARK

# For running on over a bracket, a colon or the like, which training has too few examples of.
_PARTING_PENALTY = 5.0
# "Acme Inc." is a firm, and "Acme Co., Ltd." is one name.
_LEGAL_FORM_BONUS, _COMMA_BONUS = 5.0, 10.0


class Decoded(NamedTuple):
    """A row for each item."""

    tags: U8
    scores: F64  # of each tag
    marginals: F64  # of each tag, if they were asked for


class Decoder:
    """A CRF with the weights and unit that `LinearCrf.quantised` gives."""

    def __init__(self, weights: I8, unit: float, transitions: F64, labels: list[str]) -> None:
        self._tags = transitions.shape[1]
        inside_firm = 2 * (labels.index("ORG") + 1) if "ORG" in labels else 0
        self._model = weights, unit, transitions, inside_firm, np.exp(transitions)

    def decode(self, text: LookedUp, chains: Chains, *, with_probabilities: bool) -> Decoded:
        shape = len(chains.words), self._tags
        marginals = np.empty((shape[0] * with_probabilities, shape[1]))
        found = Decoded(np.zeros(shape[0], np.uint8), np.zeros(shape), marginals)
        words, lattice = text.words, np.empty((LATTICE_LAYERS, *shape))
        _decode(*self._model, *chains, words.before, words.joints, text.roles, lattice, *found)
        return found


@kernel
def _decode(
    weights: I8,
    unit: float,
    transitions: F64,
    inside_firm: int,
    factors: Out[F64],  # only read, but training passes `forward_backward` a writable array too
    items: I64,
    bounds: I64,
    features: I32,
    before: I32,
    joints: U8,
    roles: I32,
    lattice: Out[F64],
    tags: Out[U8],
    scores: Out[F64],
    marginals: Out[F64],
) -> None:
    count = scores.shape[1]
    for item in range(len(items)):
        for column in range(features.shape[1]):
            row = np.uint64(features[item, column] & (len(weights) - 1))
            for tag in range(count - 1 if features[item, column] else 0):
                scores[item, tag + 1] += weights[row, tag]
        role, gap = roles[items[item]], before[items[item]]
        is_parted = (joints[items[item]] == 0) & (gap != COMMA) & (gap != DASH)
        bonus = (role & LEGAL_FORM > 0) * (
            _LEGAL_FORM_BONUS + _COMMA_BONUS * (gap & LAST_MARK == COMMA)
        )
        for tag in range(1, count):
            score = scores[item, tag] * unit - _PARTING_PENALTY * (is_parted & (tag % 2 == 0))
            score += bonus * (tag == inside_firm)
            scores[item, tag] = FORBIDDEN if role & NO_NAME else score
        for tag in range(count if len(marginals) else 0):
            marginals[item, tag] = scores[item, tag]
    for chain in range(len(bounds) - 1):
        first, end = bounds[chain], bounds[chain + 1]
        viterbi(scores[first:end], transitions, lattice[0], tags[first:end])
        if len(marginals):
            forward_backward(marginals[first:end], factors, lattice)
