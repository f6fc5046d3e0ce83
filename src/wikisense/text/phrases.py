"""Finds any of millions of phrases in tokenised text.

A phrase is known by a 64-bit hash of its folded words, so case and punctuation do not count.
The table also holds every phrase's beginnings, so a search stops where no phrase can go on.
A slot keeps 32 bits of the hash: about one look-up in two billion finds a phrase falsely.
"""

from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense.arrays import I32, I64, U8, Out
from wikisense.kernel import inner, kernel, prefetch
from wikisense.strings import ABSENT
from wikisense.text.tokens import Tokens

# A slot: 32 bits of the hash, then the phrase's number plus one, then whether a longer one goes on.
_GOES_ON = 1
_LOW_32_BITS = 0xFFFFFFFF
_BLOCK = 128
_NO_SIEVE = np.full(1, 0xFF, np.uint8)


class HashedTexts(NamedTuple):
    """A hash for each word of many texts."""

    words: I64
    bounds: I64

    @classmethod
    def of(cls, tokens: Tokens) -> "HashedTexts":
        return cls(tokens.hashes, tokens.bounds)


class Matches(NamedTuple):
    """Every phrase in many texts, overlapping ones too, by first token and then by length."""

    phrases: I32
    firsts: I32  # counted over all the texts' tokens
    lengths: I32
    bounds: I64


class PhraseNumbering:
    """Numbers distinct phrases. `words` is how many words all those to be added have in all."""

    def __init__(self, words: int) -> None:
        self.slots = np.zeros(words * 5 // 4 + 16, np.int64)
        self.size = 0

    def add(self, phrases: HashedTexts) -> I32:
        """The number of each phrase; ABSENT for one with no words, or too many."""
        numbers = np.empty(len(phrases.bounds) - 1, np.int32)
        self.size = _add(self.slots, self.size, phrases, numbers)
        return numbers


def sieve_of(slots: I64) -> U8:
    """A bit for each hash that may be in the table. Being small, it stays in cache."""
    sieve = np.zeros(1 << (len(slots) // 4).bit_length(), np.uint8)
    _fill_sieve(slots, sieve)
    return sieve


def find_phrases(slots: I64, texts: HashedTexts, sieve: U8 = _NO_SIEVE) -> Matches:
    """A sieve pays where there is much text to search."""
    room = 2 * len(texts.words) + limits.NAME_WORDS
    while True:
        phrases, firsts, lengths = np.empty((3, room), np.int32)
        matches = Matches(phrases, firsts, lengths, np.zeros(len(texts.bounds), np.int64))
        count = _find(slots, sieve, texts, matches)
        if count <= room:
            return Matches(phrases[:count], firsts[:count], lengths[:count], matches.bounds)
        room = count


def whole_phrases(slots: I64, texts: HashedTexts) -> I32:
    """The number of the phrase that each text is as a whole, or ABSENT."""
    numbers = np.empty(len(texts.bounds) - 1, np.int32)
    _find_whole(slots, texts, numbers)
    return numbers


@inner
def _extended(code: int, word: int) -> int:
    code = (code ^ word) * 0x5851F42D4C957F2D
    return (code ^ ((code >> 32) & _LOW_32_BITS)) * 0x2545F4914F6CDD1D


@inner
def _home(slots: I64, code: int) -> int:
    return (((code >> 33) & 0x7FFFFFFF) * len(slots)) >> 31


@inner
def _slot(slots: I64, code: int) -> int:
    """The slot of this hash, or the empty one where it belongs."""
    slot = _home(slots, code)
    for _ in range(len(slots)):
        if slots[slot] == 0 or (slots[slot] >> 32) & _LOW_32_BITS == code & _LOW_32_BITS:
            return slot
        slot = slot + 1 if slot + 1 < len(slots) else 0
    raise IndexError("a phrase table has no empty slot")


@inner
def _number(entry: int) -> int:
    return ((entry & _LOW_32_BITS) >> 1) - 1


@kernel
def _add(slots: Out[I64], size: int, phrases: HashedTexts, numbers: Out[I32]) -> int:
    for phrase in range(len(numbers)):
        words = phrases.words[phrases.bounds[phrase] : phrases.bounds[phrase + 1]]
        numbers[phrase] = ABSENT
        if not 0 < len(words) <= limits.NAME_WORDS:
            continue
        code = slot = 0
        for at, word in enumerate(words):
            code = _extended(code, word)
            slot = _slot(slots, code)
            slots[slot] |= (code << 32) | (_GOES_ON if at + 1 < len(words) else 0)
        if _number(slots[slot]) == ABSENT:
            size += 1
            slots[slot] |= size << 1
        numbers[phrase] = _number(slots[slot])
    return size


@kernel
def _find_whole(slots: I64, texts: HashedTexts, numbers: Out[I32]) -> None:
    for text in range(len(numbers)):
        code = 0
        for word in texts.words[texts.bounds[text] : texts.bounds[text + 1]]:
            code = _extended(code, word)
        numbers[text] = _number(slots[_slot(slots, code)]) if code else ABSENT


@kernel
def _fill_sieve(slots: I64, sieve: Out[U8]) -> None:
    for entry in slots:
        code = (entry >> 32) & _LOW_32_BITS
        sieve[(code >> 3) & (len(sieve) - 1)] |= 1 << (code & 7)


@inner
def _sifted(sieve: U8, code: int) -> int:
    """The hash, or 0 if the table cannot have it."""
    bits = sieve[np.uint64(((code & _LOW_32_BITS) >> 3) & (len(sieve) - 1))]
    return int(code & -((bits >> (code & 7)) & 1))


@kernel
def _find(slots: I64, sieve: U8, texts: HashedTexts, matches: Out[Matches]) -> int:
    """Returns how many matches there are, even where they do not all fit."""
    count, ones, twos = 0, np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64)
    for text in range(len(texts.bounds) - 1):
        for base in range(texts.bounds[text], texts.bounds[text + 1], _BLOCK):
            words = texts.words[base : texts.bounds[text + 1]]
            size = min(_BLOCK, len(words))
            # Most searches end within two words. Their slots are seldom in cache.
            for at in range(size):
                ones[at] = _extended(0, words[at])
                twos[at] = _sifted(sieve, _extended(ones[at], words[min(at + 1, len(words) - 1)]))
                prefetch(slots, _home(slots, ones[at]))
                prefetch(slots, _home(slots, twos[at]))
            for at in range(size):
                code, following, length = ones[at], twos[at], 1
                while True:
                    entry = slots[np.uint64(_slot(slots, code))]
                    if count < len(matches.phrases):
                        place = np.uint64(count)
                        matches.phrases[place] = _number(entry)
                        matches.firsts[place], matches.lengths[place] = base + at, length
                    count += _number(entry) != ABSENT
                    code, length = following & -(entry & _GOES_ON), length + 1
                    if code == 0 or at + length > len(words):
                        break
                    following = _extended(code, words[min(at + length, len(words) - 1)])
        matches.bounds[text + 1] = count
    return count
