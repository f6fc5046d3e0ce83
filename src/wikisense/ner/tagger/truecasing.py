"""Restores the case of sentences whose own tells nothing: headlines, and text in lower case."""

from wikisense._core.arrays import I32, I64, U8, U16
from wikisense._core.jit.kernel import inner
from wikisense.ner.words import ACRONYM, CAPITALISED, SMALL

# How a sentence is written. In a headline, all words but the shortest have a capital.
USUAL, LOWER_CASE, HEADLINE = range(3)
_FEWEST_HEADLINE_WORDS = 4
_LONGEST_MINOR_WORD = 3


@inner
def casing_of(start: int, stop: int, shapes: U8, offsets: I64, entries: I32, cases: U16) -> int:
    """How the sentence of these words is written. `entries` are the words' rows in `cases`."""
    smalls = long_smalls = capitals = needless = 0
    for word in range(start, stop):
        is_small, is_capital = shapes[word] == SMALL, shapes[word] >= CAPITALISED
        smalls, capitals = smalls + is_small, capitals + is_capital
        long_smalls += is_small & (offsets[word + 1] - offsets[word] > _LONGEST_MINOR_WORD)
        if is_capital & (word > start):
            needless += cases[entries[word], 0] > 6 * cases[entries[word], 1]
    if smalls and (capitals == 0) | (shapes[start] == SMALL) & (5 * capitals < smalls):
        return LOWER_CASE
    is_headline = (capitals >= _FEWEST_HEADLINE_WORDS) & (smalls < capitals - 1)
    return HEADLINE * (is_headline & (needless > 0) & (long_smalls == 0))


@inner
def usual_shape(
    shape: int, length: int, casing: int, small: int, capital: int, is_proper: bool, in_name: bool
) -> int:
    """The shape that a word of this many bytes usually has, given its uses in either case."""
    if (shape != SMALL) & (shape != CAPITALISED) & (shape != ACRONYM):
        return shape + 0
    is_capital = capital > small if casing == HEADLINE else is_proper
    is_short = length <= _LONGEST_MINOR_WORD
    # A capital stays if the wiki lacks the word, or if the writer uses hardly any.
    is_capital |= (shape != SMALL) & ((small + capital == 0) | (casing == LOWER_CASE))
    is_capital |= in_name & ((length > _LONGEST_MINOR_WORD) | (small <= 20 * capital))
    if not is_capital:
        return SMALL
    return ACRONYM if is_short & (shape == ACRONYM) else CAPITALISED
