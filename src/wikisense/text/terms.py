"""Turns text into counts of terms: the stems of its words."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikisense.arrays import I32, I64, Out, offsets_of
from wikisense.kernel import checked, kernel
from wikisense.rows import Rows
from wikisense.strings import ABSENT, Strings, StringTable
from wikisense.text.alphabet import UNSPACED
from wikisense.text.stems import stems
from wikisense.text.tokens import Tokens, tokenise


class Words(NamedTuple):
    """The words of many texts: text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    strings: Strings
    bounds: I64


def words_of(texts: Strings, alphabet: I32) -> Words:
    """The tokens, and in scripts without spaces also each two neighbouring characters."""
    tokens = tokenise(texts, alphabet)
    if tokens.flags.max(initial=0) < UNSPACED:
        return Words(tokens.words, tokens.bounds)
    return _with_character_pairs(tokens)


def _with_character_pairs(tokens: Tokens) -> Words:
    unspaced = tokens.flags >= UNSPACED
    pairs_up = np.append(unspaced[:-1] & unspaced[1:] & (tokens.ends[:-1] == tokens.starts[1:]), 0)
    pairs_up[tokens.bounds[1:] - 1] = 0
    positions = offsets_of(1 + pairs_up)
    firsts = np.repeat(np.arange(len(unspaced)), 1 + pairs_up)
    lasts = firsts + np.arange(len(firsts)) - positions[firsts]
    data, offsets = tokens.words
    words = Strings.from_spans(data, offsets[firsts], offsets[lasts + 1])
    return Words(words, positions[tokens.bounds])


def counted(numbers: I32, bounds: I64) -> Rows:
    """For each text, its distinct numbers in order of first use, with their counts.

    ABSENT is left out.
    """
    rows = Rows(np.zeros(len(bounds), np.int64), *np.empty((2, len(numbers)), np.int32))
    size = _count(numbers, bounds, rows)
    return Rows(rows.offsets, rows.ids[:size], rows.values[:size])


@kernel
@checked
def _count(numbers: I32, bounds: I64, rows: Out[Rows]) -> int:
    size = 0
    for text in range(len(bounds) - 1):
        own = numbers[bounds[text] : bounds[text + 1]]
        room = 16
        while room < 2 * len(own):
            room *= 2
        # A table for each text stays in cache, however large the vocabulary.
        entries = np.full(room, ABSENT, np.int64)
        for number in own:
            if number == ABSENT:
                continue
            slot = (number * 0x9E3779B1 >> 20) & (room - 1)
            while entries[slot] != ABSENT and rows.ids[entries[slot]] != number:
                slot = (slot + 1) & (room - 1)
            if entries[slot] == ABSENT:
                entries[slot], rows.ids[size], rows.values[size] = size, number, 0
                size += 1
            rows.values[entries[slot]] += 1
        rows.offsets[text + 1] = size
    return size


def normalised(texts: Iterable[str]) -> Strings:
    """Users' texts in the Unicode form that MediaWiki saves."""
    return Strings.from_texts(unicodedata.normalize("NFC", text) for text in texts)


@dataclass(frozen=True)
class Vocabulary:
    """The words that a corpus has, and the term that each counts as."""

    alphabet: I32
    stemmer: str | None
    words: StringTable
    word_terms: I32
    terms: StringTable

    def terms_of(self, words: Strings) -> I32:
        """Each word's term, or ABSENT. Only words that the corpus lacks need stemming."""
        numbers = self.words.find_all(words)
        terms = self.word_terms[numbers]
        if numbers.min(initial=0) == ABSENT:
            unseen = numbers == ABSENT
            terms[unseen] = self.terms.find_all(stems(words.take(unseen), self.stemmer))
        return terms

    def count(self, texts: Strings) -> Rows:
        """A row of (term, count) for each text."""
        words = words_of(texts, self.alphabet)
        return counted(self.terms_of(words.strings), words.bounds)
