"""Whether a word is used as a noun, in any language: naive Bayes over it and its two neighbours.

`training/usage.py` learns the weights from the wiki's links, since editors never link verbs.
"""

import numpy as np

from wikisense._core.arrays import I64, Array
from wikisense.linking.mentions.words import UPPER, Tokenised
from wikisense.linking.stored import WORD_CELLS

# The first cells stand for punctuation, and one of those for any name.
_MARKS, _NAME = 256, 0
_SIDES = np.arange(3)[:, None]


def cells_around(doc: Tokenised, firsts: I64, stops: I64) -> I64:
    """Three rows: the cells of what stands before each run, its last word, and what follows."""
    words = np.array([firsts - 1, stops - 1, stops])
    cells = doc.words.take(words, mode="clip") % (WORD_CELLS - _MARKS) + _MARKS
    gaps = doc.gaps[np.array([firsts, stops])]
    is_name = doc.cases.take(words[::2], mode="clip") == UPPER
    # The capital of "The" at the start of a sentence makes no name.
    is_name[0] &= doc.gaps[firsts - 1] == 0
    cells[::2] = np.where(gaps > 0, gaps, np.where(is_name, _NAME, cells[::2]))
    return cells


def noun_odds(weights: Array, cells: I64) -> Array:
    """Three rows of log odds, whose sum is that of a noun."""
    odds: Array = weights[_SIDES, cells]
    return odds
