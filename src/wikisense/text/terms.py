"""Turns text into counts of terms: the stems of its words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel, prefetch
from wikisense._core.strings import ABSENT, Strings, StringTable, copy_bytes, find_spans
from wikisense.text.alphabet import UNSPACED
from wikisense.text.compounds import compound_parts
from wikisense.text.stems import stems
from wikisense.text.tokens import Tokens, tokenise

_SPREAD = 0x5851F42D4C957F2D


class Words(NamedTuple):
    """The words of many texts: text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    strings: Strings
    bounds: I64
    hashes: I64

    @classmethod
    def of(cls, tokens: Tokens) -> "Words":
        """The tokens, and in scripts without spaces also each two neighbouring characters."""
        if UNSPACED.to_bytes() not in tokens.flags.tobytes():
            return cls(tokens.words, tokens.bounds, tokens.hashes)
        pairs = int(np.count_nonzero(tokens.flags == UNSPACED))
        data = np.empty(len(tokens.words.data) + 8 * pairs, np.uint8)
        offsets, hashes = np.empty((2, len(tokens.flags) + pairs + 1), np.int64)
        bounds = np.zeros(len(tokens.bounds), np.int64)
        count = _add_pairs(tokens, cls(Strings(data, offsets), bounds, hashes))
        return cls(Strings(data[: offsets[count]], offsets[: count + 1]), bounds, hashes[:count])

    def numbered(self) -> tuple[I32, Strings]:
        """Each word's number, and the distinct words. Equal 64-bit hashes count as equal words."""
        numbers, firsts = np.empty((2, len(self.hashes)), np.int32)
        count = _number_hashes(self.hashes, numbers, firsts)
        return numbers, self.strings.take(firsts[:count])


def words_of(texts: Strings, alphabet: I32) -> Words:
    return Words.of(tokenise(texts, alphabet))


@kernel
def _add_pairs(tokens: Tokens, words: Out[Words]) -> int:
    (data, offsets), (out, ends) = tokens.words, words.strings
    count = copied = added = ends[0] = 0
    for text in range(len(tokens.bounds) - 1):
        for token in range(tokens.bounds[text], tokens.bounds[text + 1]):
            end = offsets[token + 1]
            words.hashes[count], ends[count + 1] = tokens.hashes[token], end + added
            count += 1
            if (
                tokens.flags[token] == UNSPACED
                and token + 1 < tokens.bounds[text + 1]
                and tokens.flags[token + 1] == UNSPACED
                and tokens.ends[token] == tokens.starts[token + 1]
            ):
                copy_bytes(data[copied:end], out[copied + added :])
                pair = data[offsets[token] : offsets[token + 2]]
                copy_bytes(pair, out[end + added :])
                copied, added = end, added + len(pair)
                words.hashes[count] = tokens.hashes[token] * _SPREAD + tokens.hashes[token + 1]
                ends[count + 1] = end + added
                count += 1
        words.bounds[text + 1] = count
    copy_bytes(data[copied:], out[copied + added :])
    return count


@kernel
def _number_hashes(hashes: I64, numbers: Out[I32], firsts: Out[I32]) -> int:
    mask = _room_for(len(hashes)) - 1
    slots, distinct, count = np.zeros(mask + 1, np.int32), np.empty(len(hashes), np.int64), 0
    for at, code in enumerate(hashes):
        prefetch(slots, (hashes[min(at + 16, len(hashes) - 1)] * _SPREAD >> 32) & mask)
        slot = (code * _SPREAD >> 32) & mask
        while slots[slot] and distinct[slots[slot] - 1] != code:
            slot = (slot + 1) & mask
        if not slots[slot]:
            distinct[count], firsts[count], slots[slot] = code, at, count + 1
            count += 1
        numbers[at] = slots[slot] - 1
    return count


@inner
def _room_for(keys: int) -> int:
    """The size of a hash table: a power of two."""
    room = 16
    while room < keys + keys // 2:
        room *= 2
    return room


def counted(numbers: I32, bounds: I64) -> Csr:
    """For each text, its distinct numbers in order of first use, with their counts.

    ABSENT is left out.
    """
    ids, counts = np.empty(len(numbers), np.int32), np.empty(len(numbers), np.int32)
    offsets = np.zeros(len(bounds), np.int64)
    size = _count(numbers, bounds, offsets, ids, counts)
    return Csr(offsets, ids[:size], counts[:size])


@kernel
@checked
def _count(numbers: I32, bounds: I64, offsets: Out[I64], ids: Out[I32], counts: Out[I32]) -> int:
    size = 0
    for text in range(len(bounds) - 1):
        own = numbers[bounds[text] : bounds[text + 1]]
        room = _room_for(len(own))
        # A table for each text stays in cache, however large the vocabulary.
        entries = np.full(room, ABSENT, np.int64)
        for number in own:
            if number == ABSENT:
                continue
            slot = (number * _SPREAD >> 32) & (room - 1)
            while entries[slot] != ABSENT and ids[entries[slot]] != number:
                slot = (slot + 1) & (room - 1)
            if entries[slot] == ABSENT:
                entries[slot], ids[size], counts[size] = size, number, 0
                size += 1
            counts[entries[slot]] += 1
        offsets[text + 1] = size
    return size


@dataclass(frozen=True)
class Vocabulary:
    """The words that a corpus has, and the term that each counts as."""

    alphabet: I32
    stemmer: str | None
    words: StringTable
    word_terms: I32
    terms: StringTable
    word_counts: I64
    joints: Strings | None  # None where the language's compounds are not split

    def uses(self, word: str) -> int:
        """How often the corpus has a word, in any case."""
        number = self.words.find(word.lower())
        return 0 if number == ABSENT else int(self.word_counts[number])

    def terms_of(self, words: Strings) -> I32:
        """Each word's term, or ABSENT. Only words that the corpus lacks need stemming."""
        terms = np.empty(words.size, np.int32)
        if _known_terms(*self.words, self.word_terms, *words, terms):
            unseen = (terms == ABSENT).nonzero()[0]
            stemmed = stems(words.take(unseen), self.stemmer)
            terms[unseen] = self.terms.find_all(stemmed)
        return terms

    def term_table(self, words: Strings) -> I32:
        """A row for each word: its own term, then those of its parts, with ABSENT for none."""
        wholes = self.terms_of(words)[:, None]
        if self.joints is None:
            return wholes
        parts = compound_parts(words, self.words, self.word_counts, self.joints)
        return np.hstack([wholes, np.where(parts == ABSENT, parts, self.word_terms[parts])])

    def count(self, texts: Strings) -> Csr:
        """A row of (term, count) for each text."""
        return self.count_words(words_of(texts, self.alphabet))

    def count_words(self, words: Words) -> Csr:
        """As `count`, for texts that are already tokenised."""
        if self.joints is None:
            return counted(self.terms_of(words.strings), words.bounds)
        terms = self.term_table(words.strings)
        return counted(terms.ravel(), words.bounds * terms.shape[1])


@kernel
@checked
def _known_terms(
    known: U8, bounds: I64, slots: I32, word_terms: I32, data: U8, offsets: I64, terms: Out[I32]
) -> int:
    """Returns how many words are not known."""
    find_spans(StringTable(known, bounds, slots), Strings(data, offsets), terms)
    unseen = 0
    for at, word in enumerate(terms):
        unseen += word == ABSENT
        terms[at] = ABSENT if word == ABSENT else word_terms[word]
    return unseen
