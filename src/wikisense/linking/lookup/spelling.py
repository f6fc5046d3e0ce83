"""Finds the names that are spelt nearly as a query is, in one pass over those given.

Only letters and digits count, without their case and accents. An edit adds, drops or changes one,
or swaps two neighbours.
"""

import functools
import unicodedata
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.store.generation import Store
from wikisense.text.alphabet import FOLD_SHIFT, IN_WORD, TABLE_SIZE
from wikisense.text.phrases import HashedTexts, whole_phrases
from wikisense.text.tokens import tokenise
from wikisense.text.utf8 import decode

# A query of at least this many letters may be one edit away, or two.
_LETTERS_FOR_EDITS = (4, 6)
_ACCENTED = (*range(0xC0, 0x250), *range(0x386, 0x460), *range(0x1E00, 0x2000))
_STROKED = dict(zip("øłđðħıß", "olddhis", strict=True))
_COMBINING = slice(0x300, 0x370)
_SPACE, _CLOSE = b" )"
_FAR = 255


def spellings_of(store: Store, *names: str) -> I32:
    """The wiki's names that have the same words as any of these, in any case and punctuation."""
    words = HashedTexts.of(tokenise(Strings.from_texts(names), store.alphabet))
    phrases = whole_phrases(store.phrases.slots, words)
    return store.phrases.names.take(phrases[phrases != ABSENT]).ids


class _Query(NamedTuple):
    letters: I32
    most_edits: int
    most_bytes: int
    plain: I32  # for each character, its plain letter, or 0
    places: I64  # for a letter's low byte, a bit for each place near one where the query has it


class Speller:
    def __init__(self, name: str, alphabet: I32) -> None:
        plain = np.where(alphabet & IN_WORD, alphabet >> FOLD_SHIFT, 0).astype(np.int32)
        accented, bases = _bases()
        plain[accented], plain[_COMBINING] = plain[bases], 0
        points = [int(plain[ord(c)]) if ord(c) < TABLE_SIZE else ord(c) for c in name]
        letters = np.array([point for point in points if point], np.int32)
        edits = sum(len(letters) >= least for least in _LETTERS_FOR_EDITS)
        places = np.zeros(256, np.int64)
        for shift in range(-edits, edits + 1):
            np.bitwise_or.at(places, letters & 0xFF, 1 << (np.arange(len(letters)) + shift & 31))
        # Room for the accents and punctuation that the query may have left out.
        most_bytes = 2 * len(name.encode(errors="replace")) + 4
        self._query = _Query(letters, edits, most_bytes, plain, places)

    def near(self, names: Strings, *, last_word: bool = False) -> tuple[I64, U8]:
        """The numbers of the near names, and their edits. `last_word` reads only that of each."""
        edits = np.full(names.size, _FAR, np.uint8)
        if 0 < (count := len(self._query.letters)) <= limits.TITLE_BYTES:
            room = np.empty((4, count + self._query.most_edits + 1), np.int32)
            _scan(self._query, names, last_word, room, edits)
        numbers = np.flatnonzero(edits <= self._query.most_edits)
        return numbers, edits[numbers]


@functools.cache
def _bases() -> tuple[list[int], list[int]]:
    """Accented letters, and the same letters without their accents."""
    bases = (unicodedata.normalize("NFD", chr(point))[0] for point in _ACCENTED)
    return list(_ACCENTED), [ord(_STROKED.get(base.lower(), base)) for base in bases]


@kernel
def _scan(query: _Query, names: Strings, last_word: bool, room: Out[I32], edits: Out[U8]) -> None:
    fewest, letters = len(query.letters) - query.most_edits, room[3]
    for number in range(len(edits)):
        start, end = names.offsets[number], names.offsets[number + 1]
        if not 0 <= start <= end <= len(names.data):
            raise IndexError("a name lies outside its table")
        if last_word:
            start = _last_word_start(names.data, start, end)
        if fewest <= end - start <= query.most_bytes:
            count = _letters_if_like(query, names.data[start:end], letters)
            if count >= fewest:
                edits[number] = min(_distance(query.letters, letters[:count], room), _FAR)


@inner
def _last_word_start(data: U8, start: int, end: int) -> int:
    """`end` for a title of one word, or one that ends in a qualifier."""
    if end > start and data[end - 1] != _CLOSE:
        for at in range(end - 1, start, -1):
            if data[at] == _SPACE:
                return at + 1
    return end


@inner
def _letters_if_like(query: _Query, name: U8, letters: I32) -> int:
    """How many letters were written; 0 once too many are not near their place in the query."""
    at = count = misses = 0
    while at < len(name):
        point, length = (name[at] + 0, 1) if name[at] < 0x80 else decode(name, at)
        letter = query.plain[point] if point < len(query.plain) else point
        at += length
        letters[count] = letter
        misses += (letter != 0) & ~(query.places[letter & 0xFF] >> (count & 31)) & 1
        count += letter != 0
        if misses > query.most_edits or count == len(letters):
            return 0
    return count


@inner
def _distance(a: I32, b: I32, rows: I32) -> int:
    """The optimal string alignment distance. The table's last three rows are kept in turn."""
    for i in range(len(a) + 1):
        row, above, higher = rows[i % 3], rows[(i + 2) % 3], rows[(i + 1) % 3]
        for j in range(len(b) + 1):
            if i == 0 or j == 0:
                row[j] = i + j
                continue
            row[j] = min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1]))
            if i > 1 and j > 1 and a[i - 1] == b[j - 2] and a[i - 2] == b[j - 1]:
                row[j] = min(row[j], higher[j - 2] + 1)
    return int(rows[len(a) % 3, len(b)])
