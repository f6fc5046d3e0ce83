"""Lets the mentions of a name in one text inform each other."""

import numpy as np

from wikisense.arrays import ABSENT, F64, I64, Array
from wikisense.entities.knowledge import Names
from wikisense.entities.layout import first_places
from wikisense.entities.rules import Rules
from wikisense.entities.words import ACRONYM, Words
from wikisense.learning.chains import probabilities
from wikisense.learning.hashing import together

# The most that other mentions add to a type's score.
_ECHO = 4.0
# A text's first mention of a name, and a full name, tend to be the clearest.
_FIRST_VOTES, _FULL_NAME_VOTES = 2.0, 3.0
_BRACKET = ord("(")


def add_echoes(names: Names, words: Words, texts: I64, scores: F64, rules: Rules) -> None:
    """Raise the scores of the types that a first reading found for the same name elsewhere.

    "Smith" is also the same as "John Smith", "Acme" as "Acme Tools", and "AT" as a name that
    it follows in brackets. `texts` has the text of each word.
    """
    keys, lengths = together(texts, words.hashes), names.ends - names.firsts
    sums = np.append(0, np.cumsum(keys))
    # A capitalised word that was passed over may be a name after all.
    loose = np.flatnonzero(words.capitals & (names.laid(words.size) == ABSENT))
    mentions = np.append(sums[names.ends] - sums[names.firsts], keys[loose])
    wholes, earliest, groups = np.unique(mentions, return_index=True, return_inverse=True)
    own, count = _type_shares(names, scores), len(lengths)
    weighted = (
        own * np.where(earliest[groups[:count]] == np.arange(count), _FIRST_VOTES, 1)[:, None]
    )
    votes = np.zeros((len(wholes) + 1, own.shape[1]))
    np.add.at(votes, groups[:count], weighted)

    def lend(lenders: Array, short: Array, worth: float) -> None:
        chosen = np.flatnonzero(lenders & (lengths > 1))
        np.add.at(votes, first_places(wholes, keys[short[chosen]]), worth * own[chosen])

    is_person, following = names.codes == rules.code("PER"), np.minimum(names.ends, words.size - 1)
    lend(is_person, names.ends - 1, _FULL_NAME_VOTES)
    lend(is_person | (names.codes == rules.code("ORG")), names.firsts, 1.0)
    is_shortened = (words.before[following] == _BRACKET) & (words.shapes[following] == ACRONYM)
    lend(is_shortened & ~words.firsts[following], following, 2 * _FULL_NAME_VOTES)

    others = votes[groups]
    others[:count] -= weighted
    boosts = _ECHO * others / (others.sum(axis=1, keepdims=True) + 1.5)
    scores[np.append(names.firsts, loose), 1::2] += boosts


def _type_shares(names: Names, scores: F64) -> F64:
    """For each name, how likely each type is, given its span."""
    if not len(names.firsts):
        return np.empty((0, scores.shape[1] // 2))
    # Summed name by name, so that the other texts of a batch cannot change the rounding.
    bounds = np.column_stack([names.firsts, names.ends]).ravel()
    inside = np.add.reduceat(np.vstack([scores[:, 2::2], scores[:1, 2::2]]), bounds)[::2]
    return probabilities(inside + scores[names.firsts, 1::2] - scores[names.firsts, 2::2])
