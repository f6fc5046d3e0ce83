"""Lets the mentions of a name in one text inform each other."""

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I64
from wikisense.ml.hashing import together
from wikisense.ml.linear_crf import probabilities
from wikisense.ner.rules import Rules
from wikisense.ner.tagger.gazetteer import WordSpans
from wikisense.ner.words import ACRONYM, Words

# The most that other mentions add to a type's score.
_MOST_BONUS = 4.0
# A text's first mention of a name, and a full name, tend to be the clearest.
_FIRST_VOTES = 2.0
# For a last name, a first word and an acronym.
_SHORT_FORM_VOTES = np.array([3.0, 1.0, 6.0])
_BRACKET = ord("(")


def add_consistency_bonus(
    names: WordSpans, words: Words, texts: I64, scores: F64, rules: Rules
) -> None:
    """Raise the scores of the types that a first reading found for the same name elsewhere.

    "Smith" is also the same as "John Smith", "Acme" as "Acme Tools", and "AT" as a name that
    it follows in brackets. `texts` has the text of each word.
    """
    keys = together(texts, words.hashes)
    sums = np.append(0, np.cumsum(keys))
    # A capitalised word that was passed over may be a name after all.
    loose = np.flatnonzero(words.capitals & (names.laid(words.size) == ABSENT))
    mentions = np.append(sums[names.ends] - sums[names.firsts], keys[loose])
    wholes, earliest, groups = np.unique(mentions, return_index=True, return_inverse=True)
    own, count = _type_shares(names, scores), len(names.firsts)
    weighted = (
        own * np.where(earliest[groups[:count]] == np.arange(count), _FIRST_VOTES, 1)[:, None]
    )
    votes = np.zeros((len(wholes), own.shape[1]))
    np.add.at(votes, groups[:count], weighted)

    lenders, shorts, worths = _short_forms(names, words, rules)
    places = np.minimum(np.searchsorted(wholes, keys[shorts]), len(wholes) - 1)
    worths *= wholes[places] == keys[shorts]
    np.add.at(votes, places, worths[:, None] * own[lenders])

    others = votes[groups]
    others[:count] -= weighted
    boosts = _MOST_BONUS * others / (others.sum(axis=1, keepdims=True) + 1.5)
    scores[np.append(names.firsts, loose), 1::2] += boosts


def _short_forms(names: WordSpans, words: Words, rules: Rules) -> tuple[I64, I64, F64]:
    """For each word that may stand for a longer name: that name, the word, and the name's votes."""
    following = np.minimum(names.ends, words.size - 1)
    is_person = names.codes == rules.code("PER")
    is_shortened = (words.before[following] == _BRACKET) & (words.shapes[following] == ACRONYM)
    is_shortened &= ~words.firsts[following] & (following == names.ends)
    fits = np.array([is_person, is_person | (names.codes == rules.code("ORG")), is_shortened])
    forms, lenders = np.nonzero(fits & (names.ends - names.firsts > 1))
    shorts = np.array([names.ends - 1, names.firsts, following])[forms, lenders]
    return lenders, shorts, _SHORT_FORM_VOTES[forms]


def _type_shares(names: WordSpans, scores: F64) -> F64:
    """For each name, how likely each type is, given its span."""
    # Summed name by name, so that the other texts of a batch cannot change the rounding.
    bounds = np.column_stack([names.firsts, names.ends]).ravel()
    inside = np.add.reduceat(np.vstack([scores[:, 2::2], scores[:1, 2::2]]), bounds)[::2]
    return probabilities(inside + scores[names.firsts, 1::2] - scores[names.firsts, 2::2])
