"""Whether a word is used as a noun, in any language: naive Bayes over it and its two neighbours.

`training/usage.py` learns the weights from the wiki's links, since editors never link verbs.
"""

import numpy as np

from wikisense._core.arrays import I64, U8, Array, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.linking.mentions.words import UPPER, Tokenised
from wikisense.linking.stored import WORD_CELLS

# The first cells stand for punctuation, and one of those for any name.
_MARKS, _NAME = 256, 0
_SIDES = np.arange(3)[:, None]


def cells_around(doc: Tokenised, firsts: I64, stops: I64) -> I64:
    """Three rows: the cells of what stands before each run, its last word, and what follows."""
    cells = np.empty((3, len(firsts)), np.int64)
    _list_cells(doc.words, doc.cases, doc.gaps, firsts, stops, cells)
    return cells


def noun_odds(weights: Array, cells: I64) -> Array:
    """Three rows of log odds, whose sum is that of a noun."""
    odds: Array = weights[_SIDES, cells]
    return odds


@kernel
def _list_cells(words: I64, cases: U8, gaps: U8, firsts: I64, stops: I64, cells: Out[I64]) -> None:
    for run in range(len(firsts)):
        for side in range(len(cells)):
            cells[side, run] = cell_of(words, cases, gaps, firsts[run], stops[run], side)


@inner
def cell_of(words: I64, cases: U8, gaps: U8, first: int, stop: int, side: int) -> int:
    """One of the three `cells_around` a run."""
    word = first - 1 if side == 0 else stop + side - 2
    gap = 0 if side == 1 else gaps[stop if side else first]
    if gap:
        return int(gap)
    # The capital of "The" at the start of a sentence makes no name.
    if side != 1 and cases[word] == UPPER and gaps[word] == 0:
        return _NAME
    return int(words[word] % (WORD_CELLS - _MARKS) + _MARKS)
