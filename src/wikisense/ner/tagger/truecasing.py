"""Restores the case of sentences whose own tells nothing: headlines, and text in lower case."""

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, U16, Bools, Out
from wikisense._core.jit.kernel import kernel
from wikisense.ner.words import ACRONYM, CAPITALISED, SMALL, ShapedWords

# How a sentence is written. In a headline, all words but the shortest have a capital.
USUAL, LOWER_CASE, HEADLINE = range(3)
_FEWEST_HEADLINE_WORDS = 4
_LONGEST_MINOR_WORD = 3
# The share of a word's uses that must have a capital for it to get one, by casing.
_CAPITAL_FROM = np.array([0.0, 0.85, 0.5])


def casings_of(words: ShapedWords, entries: I32, cases: U16) -> U8:
    """How each sentence is written. `entries` are the words' rows in `cases`."""
    casings = np.empty(len(words.bounds) - 1, np.uint8)
    _find_casings(words.bounds, words.shapes, words.folded.offsets, entries, cases, casings)
    return casings


def truecased(
    words: ShapedWords, casings: U8, entries: I32, cases: U16, in_name: Bools
) -> ShapedWords:
    """The words with the shapes that they usually have. Those `in_name` get a capital."""
    casing = np.repeat(casings, np.diff(words.bounds))
    chosen = np.flatnonzero(
        (casing != USUAL) & np.isin(words.shapes, (SMALL, CAPITALISED, ACRONYM))
    )
    casing, own = casing[chosen], words.shapes[chosen]
    small, capital = cases[entries[chosen]].T.astype(np.float32) * (entries[chosen] != ABSENT)
    is_capital = capital >= _CAPITAL_FROM[casing] * (small + capital + 0.1)
    # A capital stays if the wiki lacks the word, or if the writer uses hardly any.
    is_capital |= (own != SMALL) & ((small + capital == 0) | (casing == LOWER_CASE))
    is_short = words.folded.lengths[chosen] <= _LONGEST_MINOR_WORD
    is_capital |= in_name[chosen] & ~(is_short & (small > 20 * capital))
    shapes = words.shapes.copy()
    capital_shape = np.where(is_short & (own == ACRONYM), ACRONYM, CAPITALISED)
    shapes[chosen] = np.where(is_capital, capital_shape, SMALL)
    return words._replace(shapes=shapes)


@kernel
def _find_casings(
    bounds: I64, shapes: U8, offsets: I64, entries: I32, cases: U16, casings: Out[U8]
) -> None:
    for sentence in range(len(casings)):
        smalls = long_smalls = capitals = needless = 0
        for word in range(bounds[sentence], bounds[sentence + 1]):
            entry = entries[word]
            if shapes[word] == SMALL:
                smalls += 1
                long_smalls += offsets[word + 1] - offsets[word] > _LONGEST_MINOR_WORD
            elif shapes[word] >= CAPITALISED:
                capitals += 1
                if word > bounds[sentence] and entry != ABSENT:
                    needless += cases[entry, 0] > 6.0 * cases[entry, 1]
        casings[sentence] = USUAL
        if smalls and (
            not capitals or (shapes[bounds[sentence]] == SMALL and 5 * capitals < smalls)
        ):
            casings[sentence] = LOWER_CASE
        elif (
            capitals >= _FEWEST_HEADLINE_WORDS
            and needless
            and not long_smalls
            and smalls < capitals - 1
        ):
            casings[sentence] = HEADLINE
