"""What each character is to the tokeniser. A knowledge base stores the table that built it, so
that it finds the same words under any Python, whatever that Python's version of Unicode."""

import functools
import unicodedata

import numpy as np

from wikisense._core.arrays import I32

# An entry holds these bits, and above them the character in its folded form.
IN_WORD = 1
CAPITAL = 2
UNSPACED = 4  # of a script without spaces: a token by itself
IGNORED = 8  # neither part of a word nor its end, such as a soft hyphen
FOLD_SHIFT = 4

TABLE_SIZE = 0x20000
# The two planes after the table hold only ideographs.
IDEOGRAPH_PLANES_END = 0x40000

_UNSPACED_BLOCKS = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x30FF),  # iteration marks, Hiragana, Katakana
    (0x3400, 0x9FFF),  # Han
    (0xF900, 0xFAFF),
    (0xFF66, 0xFF9F),  # half-width Katakana
)
_ZERO_WIDTH_SPACE = 0x200B
# Accents that NFC leaves apart mark stress, as in Russian; the rest select a glyph.
_IGNORED_MARKS = (0x0300, 0x0301, *range(0xFE00, 0xFE10))


@functools.cache
def alphabet() -> I32:
    points = np.arange(TABLE_SIZE, dtype=np.int32)
    categories = np.array(list(map(unicodedata.category, map(chr, range(TABLE_SIZE)))))
    in_word = np.isin(categories.astype("U1"), ["L", "M", "N"]) & (categories != "No")
    capital = np.isin(categories, ["Lu", "Lt"])
    bits = np.where(in_word, IN_WORD, 0) | np.where(capital, CAPITAL, 0)
    for first, last in _UNSPACED_BLOCKS:
        bits[first : last + 1] |= np.where(in_word[first : last + 1], UNSPACED, 0)
    bits[(categories == "Cf") & (points != _ZERO_WIDTH_SPACE)] = IGNORED
    bits[list(_IGNORED_MARKS)] = IGNORED

    folded = points.copy()
    folded[0xFF01:0xFF5F] -= 0xFF01 - ord("!")  # full-width ASCII
    folded[capital] = [ord(chr(point).lower()[0]) for point in folded[capital].tolist()]
    folded[ord("ς")] = ord("σ")
    return ((folded << FOLD_SHIFT) | bits).astype(np.int32)
