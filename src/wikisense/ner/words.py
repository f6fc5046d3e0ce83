"""Tokens with what the tokeniser leaves out: their shapes, and the punctuation between them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, U16, Array, Bools, Out, rows_of
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.text.phrases import HashedTexts
from wikisense.text.sentences import DIGIT, LOWER, SPACE, UPPER, class_at, sentence_rules
from wikisense.text.tokens import tokenise, tokenise_spans
from wikisense.text.utf8 import decode

# Shapes. Those from CAPITALISED on start with a capital.
SMALL, NUMBER, YEAR, CODE, UNCASED = range(1, 6)
CAPITALISED, MIXED, INITIAL, ACRONYM, CAPITAL_CODE, INFLECTED_ACRONYM = range(6, 12)

# A gap holds its last few marks, a byte for each. A hyphen or stop with no space after it differs.
PLAIN, HYPHEN, DOT, STOP, COMMA, APOSTROPHE, AMPERSAND, NEWLINE = b"\x00\x01\x02.,'&\n"
DASH, BRACKET, _QUOTE, _BACKTICK, _BLANK = b'-("` '
LAST_MARK, _LONGEST_GAP = 0xFF, 0xFFFFFF  # masks
_SUFFIX_LETTERS, _PREFIX_LETTERS = 3, 4


class ShapedWords(NamedTuple):
    """The words of many texts in one buffer: text `i` has those from `bounds[i]` to `[i + 1]`."""

    folded: Strings
    hashes: I64
    bounds: I64
    starts: I64  # in bytes of the buffer
    ends: I64
    shapes: U8
    before: I32  # the gap before the word
    after: I32
    joints: U8  # 1 where `joined`, and 2 where also `at_nickname`
    stopped: Bools  # whether a full stop follows at once
    endings: I64  # hashes of the last three characters; empty unless `affixes` were asked for
    beginnings: I64  # of the first four

    @property
    def size(self) -> int:
        return len(self.hashes)

    @property
    def hashed(self) -> HashedTexts:
        return HashedTexts(self.hashes, self.bounds)

    @property
    def capitals(self) -> Bools:
        return self.shapes >= CAPITALISED

    @property
    def firsts(self) -> Bools:
        """Whether each word opens its text."""
        firsts = np.zeros(self.size + 1, np.bool_)
        firsts[self.bounds] = True
        return firsts[:-1]

    @property
    def joined(self) -> Bools:
        """Whether a name could run on to each word from the one before."""
        return self.joints > 0

    @property
    def at_nickname(self) -> Bools:
        """Whether the gap before each word is a quotation mark as in: Mary "Molly" Brown."""
        return self.joints > 1

    def nth(self, values: Array, place: int) -> I64:
        """For each text, the value of its word at `place`, from the end if negative; or 0."""
        at = self.bounds[:-1] + place if place >= 0 else self.bounds[1:] + place
        if not len(values):
            return np.zeros(len(at), np.int64)
        is_inside = at < self.bounds[1:] if place >= 0 else at >= self.bounds[:-1]
        found: I64 = values.take(at, mode="clip").astype(np.int64, copy=False) * is_inside
        return found


def words_in(
    data: U8, starts: I64, ends: I64, alphabet: I32, *, affixes: bool = False
) -> ShapedWords:
    """The texts are the given parts of `data`."""
    starts, ends = np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(ends, np.int64)
    tokens = tokenise_spans(data, starts, ends, alphabet)
    bases = starts[rows_of(tokens.bounds)]
    spans = bases + tokens.starts, bases + tokens.ends
    return shaped(
        data, starts, ends, tokens.words, tokens.hashes, tokens.bounds, *spans, affixes=affixes
    )


def shaped(
    data: U8,
    text_starts: I64,
    text_ends: I64,
    folded: Strings,
    hashes: I64,
    bounds: I64,
    starts: I64,
    ends: I64,
    *,
    affixes: bool = True,
) -> ShapedWords:
    """As `words_in`, for texts that are tokenised already."""
    count = len(hashes)
    found = (
        np.empty(count, np.uint8),
        np.empty(count, np.int32),
        np.empty(count, np.int32),
        np.empty(count, np.uint8),
        np.empty(count, np.bool_),
        np.empty(count * affixes, np.int64),
        np.empty(count * affixes, np.int64),
    )
    classes = sentence_rules("").classes
    arguments = (classes, data, text_starts, text_ends, *folded, bounds, starts, ends, *found)
    _describe(*arguments)
    return ShapedWords(folded, hashes, bounds, starts, ends, *found)


def words_of(texts: Strings, alphabet: I32) -> ShapedWords:
    return words_in(texts.data, texts.offsets[:-1], texts.offsets[1:], alphabet, affixes=True)


def as_lines(texts: Strings) -> Strings:
    """Each text after a newline, so that no sentence runs from one into the next."""
    offsets = texts.offsets - texts.offsets[0] + np.arange(texts.size + 1)
    data, is_text = np.full(offsets[-1], NEWLINE, np.uint8), np.ones(offsets[-1], np.bool_)
    is_text[offsets[:-1]] = False
    data[is_text] = texts.data[texts.offsets[0] : texts.offsets[-1]]
    return Strings(data, offsets)


def hashes_of(phrases: Iterable[str], alphabet: I32) -> I64:
    """Of every word of the phrases."""
    return tokenise(Strings.from_texts(phrases), alphabet).hashes


@kernel
def _describe(
    classes: U16,
    data: U8,
    text_starts: I64,
    text_ends: I64,
    folded: U8,
    offsets: I64,
    bounds: I64,
    starts: I64,
    ends: I64,
    shapes: Out[U8],
    before: Out[I32],
    after: Out[I32],
    joints: Out[U8],
    stopped: Out[Bools],
    endings: Out[I64],
    beginnings: Out[I64],
) -> None:
    for text in range(len(text_starts)):
        first, end, done = bounds[text], bounds[text + 1], text_starts[text]
        # A text has one gap more than it has words.
        for word in range(first, end + 1):
            following, gap = starts[word] if word < end else text_ends[text], PLAIN
            if following != done + 1 or data[done] != _BLANK:
                gap = _gap(classes, data[done:following], word < end)
            if word > first:
                after[word - 1], stopped[word - 1] = gap, done < following and data[done] == STOP
            if word == end:
                break
            before[word], done = gap, ends[word]
            shapes[word] = _shape(classes, data[following:done])
            if len(endings):
                beginnings[word], endings[word] = _affixes(folded, offsets[word], offsets[word + 1])
            joints[word] = word > first and _is_soft(gap, ends[word - 1] - starts[word - 1])
            is_quoted = gap == _QUOTE and word > first + 1 and before[word - 1] == _QUOTE
            if is_quoted and min(shapes[word - 2], shapes[word - 1], shapes[word]) >= CAPITALISED:
                joints[word - 1] = joints[word] = 2


@inner
def _is_soft(gap: int, length: int) -> bool:
    """Whether a name may have this gap after a word of this many bytes."""
    return (gap <= DOT) | (gap == APOSTROPHE) | (gap == AMPERSAND) | (gap == STOP) & (length <= 3)


@inner
def _shape(classes: U16, word: U8) -> int:
    first = rest = middle = at = 0
    while at < len(word):
        byte = word[np.uint64(at)]
        bits, following = (
            (classes[byte] + 0, at + 1) if byte < 0x80 else class_at(classes, word, at)
        )
        if at:
            rest, middle = rest | bits, rest
        else:
            first = bits
        at = following
    if first & UPPER:
        if rest & DIGIT:
            return CAPITAL_CODE
        if rest & LOWER and middle & UPPER and not middle & LOWER:
            return INFLECTED_ACRONYM
        if rest & LOWER:
            return MIXED if rest & UPPER else CAPITALISED
        return ACRONYM if rest & UPPER else INITIAL
    if first & DIGIT:
        return CODE if rest & (LOWER | UPPER) else YEAR if len(word) == 4 else NUMBER
    if first & LOWER:
        return MIXED if rest & UPPER else SMALL
    return UNCASED


@inner
def _gap(classes: U16, gap: U8, before_word: bool) -> int:
    """Spaces do not count, so that text which was split into tokens reads like any other."""
    code = at = 0
    while at < len(gap):
        point = decode(gap, at)[0]
        bits, at = class_at(classes, gap, at)
        if bits & SPACE and point != NEWLINE:
            continue
        mark = _plain_mark(point)
        if before_word and at == len(gap) and (mark == STOP or point == DASH):
            mark = DOT if mark == STOP else HYPHEN
        if mark == APOSTROPHE and code & LAST_MARK == APOSTROPHE:
            code, mark = code >> 8, _QUOTE
        if mark != code & LAST_MARK:
            code = ((code << 8) | mark) & _LONGEST_GAP
    return code


@inner
def _plain_mark(point: int) -> int:
    if point == 0x2018 or point == 0x2019 or point == _BACKTICK:
        return APOSTROPHE
    if 0x201C <= point <= 0x201F or point == 0xAB or point == 0xBB:
        return _QUOTE
    if 0x2010 <= point <= 0x2015:
        return DASH
    return point if point < 0x80 else 0x80 | (point & 0x7F)


@inner
def _affixes(folded: U8, start: int, end: int) -> tuple[int, int]:
    """A number for the word's first few characters, and one for its last few."""
    prefix, suffix, count = 1, 1, 0
    for at in range(start, end):
        byte = folded[np.uint64(at)]
        count += byte & 0xC0 != 0x80
        if count > _PREFIX_LETTERS:
            break
        prefix = prefix * 257 + byte
    count, at = 0, end
    while at > start and count < _SUFFIX_LETTERS:
        at -= 1
        byte = folded[np.uint64(at)]
        suffix, count = suffix * 257 + byte, count + (byte & 0xC0 != 0x80)
    return prefix, suffix
