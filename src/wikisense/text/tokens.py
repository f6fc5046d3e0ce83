"""The one tokeniser: runs of letters, marks and digits, in lower case."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.text.alphabet import (
    CAPITAL,
    FOLD_SHIFT,
    IDEOGRAPH_PLANES_END,
    IGNORED,
    IN_WORD,
    TABLE_SIZE,
    UNSPACED,
)
from wikisense.text.utf8 import decode, encode

# Stored with each vocabulary and phrase table. Raise it when a text would give other tokens.
TOKENISER_VERSION = 1
# FNV-1a, in 64 bits. Stored phrase tables depend on it.
_EMPTY_HASH, _HASH_FACTOR = 0x4BF29CE484222325, 0x100000001B3
_PLUS, _SHARP, _A, _Z, _ZERO, _CASE_BIT = b"+#AZ0 "


class Tokens(NamedTuple):
    """The tokens of many texts: text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    words: Strings  # folded
    starts: I32  # in bytes of the token's own text
    ends: I32
    flags: U8  # CAPITAL and UNSPACED, of the first character
    bounds: I64
    hashes: I64  # of the folded words


def tokenise(texts: Strings, alphabet: I32) -> Tokens:
    return tokenise_spans(texts.data, texts.offsets[:-1], texts.offsets[1:], alphabet)


def tokenise_spans(data: U8, starts: I64, ends: I64, alphabet: I32) -> Tokens:
    """The texts are the given parts of `data`."""
    size = int(ends[0] - starts[0] if len(starts) == 1 else (ends - starts).sum())
    # A token and what parts it from the next take two bytes at least.
    most = size // 2 + len(starts) + 2
    folded, flags = np.empty(2 * size + 1, np.uint8), np.empty(most, np.uint8)
    firsts, lasts = np.empty(most, np.int32), np.empty(most, np.int32)
    offsets, hashes = np.empty(most, np.int64), np.empty(most, np.int64)
    bounds = np.empty(len(starts) + 1, np.int64)
    count = _tokenise(
        data, starts, ends, alphabet, folded, offsets, firsts, lasts, flags, hashes, bounds
    )
    words, ended = Strings(folded[: offsets[count]], offsets[: count + 1]), slice(1, count + 1)
    return Tokens(words, firsts[:count], lasts[ended], flags[:count], bounds, hashes[ended])


@kernel
def _tokenise(
    data: U8,
    starts: I64,
    ends: I64,
    alphabet: I32,
    folded: Out[U8],
    offsets: Out[I64],
    firsts: Out[I32],
    lasts: Out[I32],
    flags: Out[U8],
    hashes: Out[I64],
    bounds: Out[I64],
) -> int:
    """Fills the arrays, and returns the number of tokens.

    Token `i` has its start and flags at place `i`, and its end and hash at place `i + 1`. Every
    character writes all four, and one outside a word writes its end and hash to the spare place 0.
    Masks stand in for branches, since a wrong guess at each word's edge costs more than the writes.
    """
    count = written = state = bounds[0] = 0
    for number in range(len(starts)):
        text = data[starts[number] : ends[number]]
        at = in_word = 0
        while at < len(text):
            entry, length = _character(text, at, alphabet)
            is_letter, point = entry & IN_WORD, entry >> FOLD_SHIFT
            firsts[np.uint64(count)], flags[np.uint64(count)] = at, entry & (CAPITAL | UNSPACED)
            at += length
            if (point == _PLUS) | (point == _SHARP) and in_word and _signs_of_name(text, at - 1):
                signs = _signs_of_name(text, at - 1)
                code, at, is_letter, in_word = state ^ _EMPTY_HASH, at - 1 + signs, 1, 0
                for _ in range(signs):
                    code, written = _write_letter(point, code, folded, written)
            elif length == 1:
                code = ((state & -in_word) ^ _EMPTY_HASH ^ point) * _HASH_FACTOR
                folded[np.uint64(written)] = point
                written += is_letter
                count, in_word = count + (is_letter & ~in_word), is_letter
            elif entry & IGNORED:
                code, is_letter = state ^ _EMPTY_HASH, in_word
            else:
                is_spaced = is_letter & ~(entry // UNSPACED)
                code = (state & -(in_word & is_spaced)) ^ _EMPTY_HASH
                if is_letter:
                    code, written = _write_letter(point, code, folded, written)
                count, in_word = count + (is_letter & ~(in_word & is_spaced)), is_spaced
            token, state = np.uint64(count & -is_letter), code ^ _EMPTY_HASH
            offsets[token], hashes[token], lasts[token] = written, code, at
        bounds[number + 1] = count
    offsets[0] = 0
    return count


@inner
def word_hash(word: U8) -> int:
    """The hash that a token with these folded bytes has."""
    code = _EMPTY_HASH
    for byte in word:
        code = (code ^ byte) * _HASH_FACTOR
    return code


@inner
def _signs_of_name(text: U8, at: int) -> int:
    """How many signs from `at` on belong to a letter that stands alone, as in C++ and F#."""
    if not _A <= text[at - 1] & ~_CASE_BIT <= _Z or (at > 1 and _is_alphanumeric(text[at - 2])):
        return 0
    if text[at] == _PLUS:
        return 2 if at + 1 < len(text) and text[at + 1] == _PLUS else 0
    return 0 if at + 1 < len(text) and _is_alphanumeric(text[at + 1]) else 1


@inner
def _is_alphanumeric(byte: int) -> bool:
    return _A <= byte & ~_CASE_BIT <= _Z or _ZERO <= byte <= _ZERO + 9 or byte >= 0xA1


@inner
def _write_letter(point: int, code: int, folded: U8, written: int) -> tuple[int, int]:
    end = encode(point, folded, written)
    for at in range(written, end):
        code = (code ^ folded[at]) * _HASH_FACTOR
    return code, end


@inner
def _character(text: U8, at: int, alphabet: I32) -> tuple[int, int]:
    byte = text[np.uint64(at)]
    if byte < 0x80:
        return int(alphabet[byte]), 1
    point, length = decode(text, at)
    if point < TABLE_SIZE:
        return int(alphabet[point]), length
    is_ideograph = point < IDEOGRAPH_PLANES_END
    return (point << FOLD_SHIFT) | (IN_WORD | UNSPACED if is_ideograph else 0), length
