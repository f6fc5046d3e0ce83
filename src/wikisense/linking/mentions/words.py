"""Texts as the linker sees them: each word's hashes, term and case, and what stands before it."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import (
    ABSENT,
    I32,
    I64,
    U8,
    Array,
    Bools,
    Out,
    lengths_of,
    offsets_of,
    rows_of,
)
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.linking.stored import LinkerTerms
from wikisense.text.alphabet import CAPITAL
from wikisense.text.phrases import HashedTexts
from wikisense.text.stems import stems
from wikisense.text.terms import Vocabulary, Words
from wikisense.text.tokens import Tokens, tokenise
from wikisense.text.utf8 import decode

# A word's case. It is unknown in a headline, and in a text without any capital.
LOWER, UPPER, UNKNOWN = range(3)
# Bits of what stands between two words. Spaces alone are 0.
HYPHEN, APOSTROPHE, DOT, COMMA, BRACKET, OTHER, STOP, LINE = (1 << bit for bit in range(8))

_HEADLINE_WORDS, _HEADLINE_CAPITALS = 4, 0.8
_CR, _LF = b"\r\n"
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}


def _gap_bits() -> U8:
    listed = {
        0: " \r\u00a0\u2009\u202f\u3000",
        HYPHEN: "-\u2010\u2011\u2013",
        APOSTROPHE: "'\u2019",
        DOT: ".",
        COMMA: ",",
        BRACKET: "(",
        STOP: "\t!?\u3002",
        LINE: "\n\v\f\x85\u2028\u2029",
    }
    bits = np.full(0x3004, OTHER, np.uint8)
    for bit, characters in listed.items():
        bits[list(map(ord, characters))] = bit
    return bits


_GAP_BITS = _gap_bits()


class Tokenised(NamedTuple):
    """Text `i` has the words from `bounds[i]` to `bounds[i + 1]`."""

    data: U8
    offsets: I64  # of the texts in `data`
    bounds: I64
    starts: I64  # in `data`
    ends: I64
    words: I64  # hashes
    plain_words: I64  # hashes without accents and endings
    terms: I32
    cases: U8
    gaps: U8  # before each word, and after the last

    def texts_of(self, words: Array) -> I64:
        return self.bounds.searchsorted(words, "right") - 1

    def gap_ends(self, words: Array) -> I64:
        """Where the next word starts, or else the text ends."""
        text_ends = self.offsets[self.texts_of(words) + 1]
        is_last = words + 1 == len(self.starts)
        following = np.where(is_last, text_ends, self.starts.take(words + 1, mode="clip"))
        return np.minimum(following, text_ends)

    def idfs(self, weights: LinkerTerms) -> Array:
        """Of each word: 0 for a stop word, and -1 for one that the wiki lacks."""
        return np.where(self.terms == ABSENT, np.float32(ABSENT), weights.idfs[self.terms])

    def spelt(self, first: int, stop: int) -> tuple[str, ...]:
        """A run of words, as they are written."""
        data, starts, ends = (
            self.data.data,
            self.starts[first:stop].tolist(),
            self.ends[first:stop].tolist(),
        )
        return tuple(
            [str(data[a:b], "utf-8", "replace") for a, b in zip(starts, ends, strict=True)]
        )

    def words_at(self, starts: I64, ends: I64) -> tuple[I64, I64]:
        """The runs of words that stretches of bytes touch."""
        firsts = self.ends.searchsorted(starts, "right")
        return firsts, np.maximum(self.starts.searchsorted(ends), firsts)


def tokenised(
    texts: Strings, vocabulary: Vocabulary, *, plain: bool = True, tokens: Tokens | None = None
) -> Tokenised:
    """Without `plain`, which takes stemming, `plain_words` are `words`."""
    tokens = tokens or tokenise(texts, vocabulary.alphabet)
    numbers, distinct = Words(tokens.words, tokens.bounds, tokens.hashes).numbered()
    words = tokens.hashes
    if (composed := _composed(distinct)) is not distinct:
        distinct, words = composed, _hashes(composed, vocabulary.alphabet)[numbers]
    plain_words = words
    if plain:
        plain_words = _hashes(_plain(distinct, vocabulary.stemmer), vocabulary.alphabet)[numbers]
    bases = texts.offsets[rows_of(tokens.bounds)]
    starts, ends = tokens.starts + bases, tokens.ends + bases
    gaps = np.zeros(len(starts) + 1, np.uint8)
    _mark_gaps(texts.data, starts, ends, gaps)
    gaps[tokens.bounds] = STOP | LINE
    cases = np.zeros(len(starts), np.uint8)
    _mark_cases(tokens.flags, tokens.bounds, gaps, cases)
    return Tokenised(
        texts.data,
        texts.offsets,
        tokens.bounds,
        starts,
        ends,
        words,
        plain_words,
        vocabulary.terms_of(distinct)[numbers],
        cases,
        gaps,
    )


def hashed_spans(words: Array, firsts: Array, stops: Array) -> HashedTexts:
    """Runs of words, each as a text of its own."""
    bounds = offsets_of(stops - firsts)
    return HashedTexts(
        words[np.arange(bounds[-1]) + (firsts - bounds[:-1]).repeat(stops - firsts)], bounds
    )


def count_within(marked: Bools, firsts: Array, stops: Array) -> I64:
    """How many are marked in each run."""
    running = offsets_of(marked)
    counts: I64 = running[stops] - running[np.minimum(firsts, stops)]
    return counts


def _composed(words: Strings) -> Strings:
    """In the Unicode form that MediaWiki saves."""
    if words.data.max(initial=0) < 0x80:
        return words
    wide = _beyond_ascii(words)
    composed = unicodedata.normalize("NFC", _lines(words.take(wide)))
    return words.replaced(wide, Strings.from_texts(composed.split("\n")))


def _plain(words: Strings, stemmer: str | None) -> Strings:
    """Without accents and endings. The stored keys are hashes of these, so this cannot change."""
    words = stems(words, stemmer)
    if words.data.max(initial=0) < 0x80:
        return words
    wide = _beyond_ascii(words)
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", _lines(words.take(wide))))
    for letter, plain in _PLAIN_LETTERS.items():
        bare = bare.replace(letter, plain)
    return words.replaced(wide, stems(Strings.from_texts(bare.split("\n")), stemmer))


def _beyond_ascii(words: Strings) -> Bools:
    return count_within(words.data >= 0x80, words.offsets[:-1], words.offsets[1:]) > 0


def _lines(words: Strings) -> str:
    return b"\n".join(words.raws()).decode(errors="replace")


def _hashes(words: Strings, alphabet: I32) -> I64:
    """0 for a word of which nothing is left."""
    tokens = tokenise(words, alphabet)
    return np.where(
        lengths_of(tokens.bounds) > 0, np.append(tokens.hashes, 0)[tokens.bounds[:-1]], 0
    )


@kernel
def _mark_cases(flags: U8, bounds: I64, gaps: U8, cases: Out[U8]) -> None:
    for text in range(len(bounds) - 1):
        line, in_text, capitals, commas = bounds[text], 0, 0, 0
        for word in range(bounds[text], bounds[text + 1]):
            cases[word] = flags[word] & CAPITAL > 0
            capitals, in_text = capitals + int(cases[word]), in_text + int(cases[word])
            commas += gaps[word] & COMMA > 0
            if gaps[word + 1] & LINE:
                words = word + 1 - line
                # A list of names has as many capitals as a headline, but more commas.
                if (
                    words >= _HEADLINE_WORDS
                    and capitals >= _HEADLINE_CAPITALS * words
                    and commas < 2
                ):
                    cases[line : word + 1] = UNKNOWN
                line, capitals, commas = word + 1, 0, 0
        if not in_text:
            cases[bounds[text] : bounds[text + 1]] = UNKNOWN


@kernel
def _mark_gaps(data: U8, starts: I64, ends: I64, gaps: Out[U8]) -> None:
    for word in range(1, len(starts)):
        gaps[word] = _gap(data[ends[word - 1] : starts[word]])


@inner
def _gap(between: U8) -> int:
    bits = at = 0
    while at < len(between):
        point, length = decode(between, at)
        bit = _GAP_BITS[min(point, len(_GAP_BITS) - 1)]
        if point == _CR and (at + 1 == len(between) or between[at + 1] != _LF):
            bit = np.uint8(LINE)
        bits |= STOP if bit & bits & LINE else bit
        at += length
    # Beside a space, these are quote marks and dashes.
    return bits | OTHER if bits & (HYPHEN | APOSTROPHE) and len(between) > length else bits
