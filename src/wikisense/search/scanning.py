"""Finds a query's keywords in raw text by their first letters, many times faster than tokenising.

It takes "Francis" for "France", and misses "dying" for "die". That is close enough to choose the
text that is worth a closer look.
"""

from collections.abc import Iterable

import numpy as np

from wikisense._core.arrays import I32, I64, U8, U16, Array, Out, as_int64
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.search.keywords import KeywordHits

_SPACE = ord(" ")
# Each byte in lower case, with a space for ASCII that is no letter or digit.
_FOLDED = bytes(ord(chr(b).lower()) if chr(b).isalnum() else _SPACE for b in range(128))
_FOLDED += bytes(range(128, 256))
# The same, and above it a 1 for a byte that ends a word, or starts a character of East Asia.
_STEPS = np.array([_FOLDED[b] | (b in b" \n" or 0xE3 <= b <= 0xE9) << 8 for b in range(256)], "u2")
# A pattern is looked for by a hash of its last bytes.
_LAST_BYTES, _HASH_BITS, _HASH_FACTOR = 3, 12, 0x9E3779B1
# A shorter stem must be a whole word. A longer one may also stand inside a compound.
_SHORTEST_PREFIX, _SHORTEST_INFIX = 3, 6


class KeywordScanner:
    def __init__(self, stems: Iterable[tuple[str, int]]) -> None:
        """Each stem comes with the number of its keyword."""
        found = sorted({(pattern, number) for stem, number in stems for pattern in _patterns(stem)})
        self._patterns = Strings.from_bytes([pattern for pattern, _ in found])
        self._numbers = np.array([number for _, number in found], np.int32)
        self._filter = np.zeros(1 << _HASH_BITS, np.uint8)
        self._filter[[_hashed(int.from_bytes(pattern[-_LAST_BYTES:])) for pattern, _ in found]] = 1

    def hits_in(self, data: U8, starts: Array, ends: Array) -> tuple[KeywordHits, I64]:
        """The hits in these spans of UTF-8, and the byte at which each was recognised."""
        spans = np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(ends, np.int64)
        room = int((ends - starts).sum()) + len(starts)
        keywords, places, found_at = (
            np.empty(room, "i4"),
            np.empty(room, "i4"),
            np.empty(room, "i8"),
        )
        bounds, lengths = np.zeros(len(starts) + 1, np.int64), np.empty(len(starts), np.int64)
        tables = _STEPS, self._filter, *self._patterns, self._numbers
        count = _scan(*tables, data, *spans, bounds, keywords, places, lengths, found_at)
        return KeywordHits(bounds, keywords[:count], places[:count], lengths), found_at[:count]


def _patterns(stem: str) -> list[bytes]:
    # A stemmer may have added or changed these: "hoping" gives "hope", and "city" "citi".
    if len(stem) > _SHORTEST_PREFIX and stem[-1] in "ei":
        stem = stem[:-1]
    is_unspaced = stem >= "\u0e00"
    before = b"" if is_unspaced or len(stem) >= _SHORTEST_INFIX else b" "
    after = b" " if not is_unspaced and (len(stem) < _SHORTEST_PREFIX or stem.isdigit()) else b""
    return [before + way.encode().translate(_FOLDED) + after for way in (stem, stem.capitalize())]


@inner
def _hashed(last_bytes: int) -> int:
    return (last_bytes & 0xFFFFFF) * _HASH_FACTOR >> 20 & (1 << _HASH_BITS) - 1


@kernel
def _scan(
    steps: U16,
    is_possible: U8,
    letters: U8,
    pattern_ends: I64,
    numbers: I32,
    data: U8,
    starts: I64,
    ends: I64,
    bounds: Out[I64],
    keywords: Out[I32],
    places: Out[I32],
    lengths: Out[I64],
    found_at: Out[I64],
) -> int:
    """A span counts as if a space stood before it and after it."""
    count = 0
    for span in range(len(starts)):
        text, last_bytes, word = data[starts[span] : ends[span]], _SPACE, 0
        for at in range(len(text) + 1):
            step = as_int64(steps[text[at] if at < len(text) else np.uint8(_SPACE)])
            last_bytes = last_bytes << 8 | step & 0xFF
            if is_possible[np.uint64(_hashed(last_bytes))]:
                for pattern in range(len(numbers)):
                    own = letters[pattern_ends[pattern] : pattern_ends[pattern + 1]]
                    if _ends_at(own, text, at, steps):
                        keywords[count], places[count] = numbers[pattern], word
                        found_at[count] = starts[span] + at
                        # Two spellings of a keyword may match one word.
                        is_known = count > bounds[span] and places[count - 1] == word
                        count += not (is_known and keywords[count - 1] == numbers[pattern])
                        break
            word += step >> 8
        bounds[span + 1], lengths[span] = count, word
    return count


@inner
def _ends_at(pattern: U8, text: U8, at: int, steps: U16) -> bool:
    for back in range(len(pattern)):
        byte = steps[text[at - back]] & 0xFF if 0 <= at - back < len(text) else _SPACE
        if byte != pattern[len(pattern) - 1 - back]:
            return False
    return True
