"""Finds any of millions of phrases in tokenised text.

A phrase is known by a 64-bit hash of its folded words, so case and punctuation do not count.
The table also holds every phrase's beginnings, so a search stops where no phrase can go on.
A slot keeps 32 bits of the hash: about one look-up in two billion finds a phrase falsely.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import I32, I64, Out
from wikisense._core.jit.kernel import checked, inner, kernel, prefetch
from wikisense._core.strings import ABSENT
from wikisense.text.tokens import Tokens

# A slot: 32 bits of the hash, then the phrase's number plus one, then whether a longer one goes on.
_GOES_ON = 1
_LOW_32_BITS = 0xFFFFFFFF
_LOOK_AHEAD = 8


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

    @classmethod
    def fitting(
        cls, shards: Callable[[], Iterable[HashedTexts]], load: float = 0.7
    ) -> "PhraseNumbering":
        """An empty table with no more room than these phrases need, to be stored.

        Phrases share their beginnings, so only adding them tells how many slots they take.
        They fill a share `load` of them, up to 0.8.
        """
        trial = cls(sum(len(phrases.words) for phrases in shards()))
        for phrases in shards():
            trial.add(phrases)
        return cls(int(np.count_nonzero(trial.slots) * 0.8 / load))

    def add(self, phrases: HashedTexts) -> I32:
        """The number of each phrase; ABSENT for one with no words, or too many."""
        numbers = np.empty(len(phrases.bounds) - 1, np.int32)
        self.size = _add(self.slots, self.size, phrases, numbers)
        return numbers


def find_phrases(slots: I64, texts: HashedTexts) -> Matches:
    room = 2 * len(texts.words) + limits.NAME_WORDS
    while True:
        phrases, firsts = np.empty(room, np.int32), np.empty(room, np.int32)
        lengths, bounds = np.empty(room, np.int32), np.zeros(len(texts.bounds), np.int64)
        count = _find(slots, *texts, phrases, firsts, lengths, bounds)
        if count <= room:
            return Matches(phrases[:count], firsts[:count], lengths[:count], bounds)
        room = count


def whole_phrases(slots: I64, texts: HashedTexts) -> I32:
    """The number of the phrase that each text is as a whole, or ABSENT."""
    numbers = np.empty(len(texts.bounds) - 1, np.int32)
    _find_whole(slots, texts, numbers)
    return numbers


@inner
def extended(code: int, word: int) -> int:
    """The hash of a phrase with one more word. That of no words is 0."""
    code = (code ^ word) * 0x5851F42D4C957F2D
    return (code ^ ((code >> 32) & _LOW_32_BITS)) * 0x2545F4914F6CDD1D


@inner
def _home(slots: I64, code: int) -> int:
    return (((code >> 33) & 0x7FFFFFFF) * len(slots)) >> 31


@inner
@checked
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


@inner
def extend_phrase(slots: I64, code: int, word: int) -> tuple[int, int, bool]:
    """Add a word to a search that starts with the code 0.

    Returns the new code, the phrase of the words so far or ABSENT, and whether one goes on.
    """
    code = extended(code, word)
    entry = slots[_slot(slots, code)]
    return code, _number(entry), entry & _GOES_ON > 0


@inner
def phrase_number(slots: I64, code: int) -> int:
    """Of the phrase that has this hash, or ABSENT."""
    return _number(slots[_slot(slots, code)]) if code else ABSENT


@kernel
def _add(slots: Out[I64], size: int, phrases: HashedTexts, numbers: Out[I32]) -> int:
    for phrase in range(len(numbers)):
        words = phrases.words[phrases.bounds[phrase] : phrases.bounds[phrase + 1]]
        numbers[phrase] = ABSENT
        if not 0 < len(words) <= limits.NAME_WORDS:
            continue
        code = slot = 0
        for at, word in enumerate(words):
            code = extended(code, word)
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
            code = extended(code, word)
        numbers[text] = phrase_number(slots, code)


@kernel
def _find(
    slots: I64,
    words: I64,
    texts: I64,
    phrases: Out[I32],
    firsts: Out[I32],
    lengths: Out[I32],
    bounds: Out[I64],
) -> int:
    """Returns how many matches there are, even where they do not all fit."""
    count = 0
    for text in range(len(texts) - 1):
        end = texts[text + 1]
        for first in range(texts[text], end):
            # Most searches end within two words. Their slots are seldom in cache.
            code = 0
            for ahead in range(first + _LOOK_AHEAD, min(first + _LOOK_AHEAD + 2, len(words))):
                code = extended(code, words[ahead])
                prefetch(slots, _home(slots, code))
            code, goes_on, last = 0, True, first
            while goes_on and last < end:
                code, number, goes_on = extend_phrase(slots, code, words[last])
                last += 1
                if count < len(phrases):
                    phrases[count], firsts[count], lengths[count] = number, first, last - first
                count += number != ABSENT
        bounds[text + 1] = count
    return count
