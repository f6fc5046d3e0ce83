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
)
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings
from wikisense.linking.stored import LinkerTerms
from wikisense.text.alphabet import CAPITAL
from wikisense.text.phrases import HashedTexts
from wikisense.text.stems import stems
from wikisense.text.terms import Vocabulary, Words
from wikisense.text.tokens import Tokens, tokenise, word_hash
from wikisense.text.utf8 import decode

# A word's case. It is unknown in a headline, and in a text without any capital.
LOWER, UPPER, UNKNOWN = range(3)
# Bits of what stands between two words. Spaces alone are 0.
HYPHEN, APOSTROPHE, DOT, COMMA, BRACKET, OTHER, STOP, LINE = (1 << bit for bit in range(8))

_HEADLINE_WORDS, _HEADLINE_CAPITALS = 4, 0.8
_CR, _LF, _ZERO, _Z = b"\r\n0z"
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
        idfs = weights.idfs.take(self.terms)
        idfs[self.terms == ABSENT] = ABSENT
        return idfs

    def spelt(self, first: int, stop: int) -> tuple[str, ...]:
        """A run of words, as they are written."""
        data, start, end = self.data.data, self.starts.item, self.ends.item
        return tuple([str(data[start(n) : end(n)], "utf-8", "replace") for n in range(first, stop)])

    def words_at(self, starts: I64, ends: I64) -> tuple[I64, I64]:
        """The runs of words that stretches of bytes touch."""
        firsts = self.ends.searchsorted(starts, "right")
        return firsts, np.maximum(self.starts.searchsorted(ends), firsts)


def tokenised(
    texts: Strings, vocabulary: Vocabulary, *, plain: bool = True, tokens: Tokens | None = None
) -> Tokenised:
    """Without `plain`, which takes stemming, `plain_words` are `words`."""
    if texts.offsets.itemsize < 8:
        texts = Strings(texts.data, texts.offsets.astype(np.int64))
    tokens = tokens or tokenise(texts, vocabulary.alphabet)
    size, words = len(tokens.hashes), tokens.hashes
    starts, ends = np.empty(size, np.int64), np.empty(size, np.int64)
    cases, gaps = np.empty(size, np.uint8), np.empty(size + 1, np.uint8)
    edges = tokens.bounds, tokens.starts, tokens.ends
    arrays = *texts, *edges
    _place_words(*arrays, tokens.flags, starts, ends, cases, gaps)

    terms, plain_words = vocabulary.words.find_all(tokens.words), np.zeros(size, np.int64)
    if _stem_known(vocabulary.word_terms, *vocabulary.terms[:2], plain, terms, plain_words):
        others = (plain_words == 0 if plain else terms == ABSENT).nonzero()[0]
        numbers, distinct = Words(tokens.words.take(others), edges[0], words[others]).numbered()
        if (composed := _composed(distinct)) is not distinct:
            words = words.copy()
            words[others] = _hashes(composed, vocabulary.alphabet)[numbers]
        stemmed = stems(composed, vocabulary.stemmer)
        terms[others] = vocabulary.terms.find_all(stemmed)[numbers]
        if plain:
            bare = _without_accents(stemmed, vocabulary.stemmer)
            plain_words[others] = _hashes(bare, vocabulary.alphabet)[numbers]
    plain_words = plain_words if plain else words
    return Tokenised(*texts, tokens.bounds, starts, ends, words, plain_words, terms, cases, gaps)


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
    if words.data.tobytes().isascii():
        return words
    wide = _beyond_ascii(words)
    composed = unicodedata.normalize("NFC", _lines(words.take(wide)))
    return words.replaced(wide, Strings.from_texts(composed.split("\n")))


def _without_accents(words: Strings, stemmer: str | None) -> Strings:
    """For stems. The stored keys are hashes of these, so this cannot change."""
    if words.data.tobytes().isascii():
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
    hashes, has_word = np.zeros(words.size, np.int64), lengths_of(tokens.bounds) > 0
    hashes[has_word] = tokens.hashes[tokens.bounds[:-1][has_word]]
    return hashes


@kernel
@checked
def _stem_known(
    word_terms: I32,
    stem_data: U8,
    stem_offsets: I64,
    plain: bool,
    terms: Out[I32],
    plain_words: Out[I64],
) -> int:
    """Turns the wiki's words into its terms. A term of ASCII letters is the word's plain form.

    Returns how many words are left: those that the wiki lacks, and those without a plain form.
    """
    left = 0
    for word in range(len(terms)):
        is_done = terms[word] != ABSENT
        if is_done:
            term = terms[word] = word_terms[terms[word]]
            if plain:
                stem = stem_data[stem_offsets[term] : stem_offsets[term + 1]]
                for byte in stem:
                    is_done &= _ZERO <= byte <= _Z
                plain_words[word] = word_hash(stem) * is_done
        left += not is_done
    return left


@kernel
def _place_words(
    data: U8,
    offsets: I64,
    bounds: I64,
    token_starts: I32,
    token_ends: I32,
    flags: U8,
    starts: Out[I64],
    ends: Out[I64],
    cases: Out[U8],
    gaps: Out[U8],
) -> None:
    gaps[0] = STOP | LINE
    for text in range(len(bounds) - 1):
        base, first, stop = offsets[text], bounds[text], bounds[text + 1]
        line, in_text, capitals, commas = first, 0, 0, 0
        for word in range(first, stop):
            end, gap = base + token_ends[word], STOP | LINE
            if word + 1 < stop:
                gap = _gap(data[end : base + token_starts[word + 1]])
            is_capital = flags[word] & CAPITAL > 0
            starts[word], ends[word] = base + token_starts[word], end
            cases[word], gaps[word + 1] = is_capital, gap
            capitals, in_text = capitals + is_capital, in_text + is_capital
            commas += gaps[word] & COMMA > 0
            if gap & LINE:
                # A list of names has as many capitals as a headline, but more commas.
                words, is_uncased = word + 1 - line, word + 1 == stop and not in_text
                is_headline = words >= _HEADLINE_WORDS and capitals >= _HEADLINE_CAPITALS * words
                if is_uncased or (is_headline and commas < 2):
                    for at in range(first if is_uncased else line, word + 1):
                        cases[at] = UNKNOWN
                line, capitals, commas = word + 1, 0, 0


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
