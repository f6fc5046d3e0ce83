"""Mends a query's misspelt words, by the words of a collection."""

import numpy as np

from wikisense._core.arrays import I32, Array
from wikisense._core.strings import Strings
from wikisense.linking.lookup.spelling import Speller

# Shorter words have too many neighbours for one edit, or for two.
_LETTERS_FOR_ONE_EDIT, _LETTERS_FOR_TWO_EDITS, _MOST_LETTERS = 5, 9, 30
# How much rarer a word that is meant may be for each edit fewer.
_ODDS_OF_AN_EDIT = 100.0


def may_be_misspelt(word: str) -> bool:
    return _LETTERS_FOR_ONE_EDIT <= len(word) <= _MOST_LETTERS and word.isalpha()


def likeliest_word(word: str, words: Strings, counts: Array, alphabet: I32, least: int) -> str:
    """The word that was probably meant, among those used `least` times or more; else `word`."""
    numbers, edits = Speller(word, alphabet).near(words)
    most_edits = 1 + (len(word) >= _LETTERS_FOR_TWO_EDITS)
    # People seldom get the first letter wrong.
    starts_alike = words.data[words.offsets[numbers]] == word.encode()[0]
    fits = (edits <= most_edits) & (counts[numbers] >= least) & (starts_alike | (edits == 0))
    worth = fits * counts[numbers] / _ODDS_OF_AN_EDIT ** edits.astype(np.float64)
    return words.text(int(numbers[worth.argmax()])) if fits.any() else word
