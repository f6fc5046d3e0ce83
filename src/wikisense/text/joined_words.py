"""Words that the tokeniser cuts at punctuation, put together again.

As with Lucene's word-delimiter filter, a text has both the parts and the whole. The whole drops
marks that writers often leave out ("Wi-Fi", "U.S.A.", "25,000", "O'Brien") and keeps those that
carry meaning ("3.1.2", "AT&T", ".NET", "A+").
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.text.alphabet import CAPITAL, UNSPACED
from wikisense.text.doc import DocWords
from wikisense.text.tokens import Tokens, word_hash

# Bits of how a token is linked to the one before it. Tight links bind before loose ones, so
# "25,000-strong" also gives "25000".
_TIGHT, _LOOSE, _KEEPS_MARK = 1, 2, 4
_MOST_TOKENS = 16
_SPACE, _HYPHEN, _UNDERSCORE, _DOT, _COMMA, _APOSTROPHE, _PLUS, _ZERO = b" -_.,'+0"
_AMPERSAND, _AT, _COLON, _SLASH = b"&@:/"
_OPENINGS = tuple(b' \t\n>("')
# Languages that write 25,000.5. The others write 25.000,5.
_DECIMAL_POINT = ("en", "simple", "zh", "ja", "ko", "he", "hi", "th", "ms", "bn", "ta", "ar")


class Joined(NamedTuple):
    """The joined words of many texts: text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    words: Strings  # in lower case
    hashes: I64  # equal to the hash of a token that is spelt so
    firsts: I32  # the first of its tokens, counted over all the texts
    lengths: I32  # in tokens
    bounds: I64


def joined_words(docs: DocWords) -> Joined:
    """The words that each text has besides its tokens."""
    tokens, (data, offsets) = docs.tokens, docs.strings
    thousands = _COMMA if docs.lang.partition("-")[0] in _DECIMAL_POINT else _DOT
    # A token is in at most five joined words. Room that is not written to costs nothing.
    most = 5 * len(tokens.hashes) + 1
    ends, hashes = np.empty((2, most), np.int64)
    firsts, lengths = np.empty((2, most), np.int32)
    letters = np.empty(5 * len(tokens.words.data) + 2 * most, np.uint8)
    bounds = np.zeros(len(offsets), np.int64)
    count = _join(
        data,
        offsets,
        tokens,
        thousands,
        Joined(Strings(letters, ends), hashes, firsts, lengths, bounds),
    )
    words = Strings(letters[: ends[count]], ends[: count + 1])
    return Joined(words, hashes[:count], firsts[:count], lengths[:count], bounds)


@kernel
def _join(data: U8, offsets: I64, tokens: Tokens, thousands: int, out: Out[Joined]) -> int:
    links = np.zeros(_MOST_TOKENS + 1, np.uint8)
    count = out.words.offsets[0] = 0
    for number in range(len(offsets) - 1):
        text = data[offsets[number] : offsets[number + 1]]
        first, stop = tokens.bounds[number], tokens.bounds[number + 1]
        while first < stop:
            start, end, size = tokens.starts[first], tokens.ends[first], 1
            before = text[start - 1] if start else _SPACE
            after = text[end] if end < len(text) else _SPACE
            # Nearly every token fails this test, which has one branch so that it costs little.
            touches = tokens.starts[np.uint64(min(first + 1, stop - 1))] == end + 1
            may_link = touches & ((after != _SPACE) | _is_digit(text[end - 1]))
            if may_link | (before == _DOT) | (after == _PLUS) | (after == _HYPHEN):
                while first + size < stop and size < _MOST_TOKENS:
                    links[size] = _link(text, tokens, first + size, thousands)
                    if not links[size]:
                        break
                    size += 1
                links[size] = 0
                if size > 1:
                    count = _add_run(text, tokens, first, links[: size + 1], out, count)
                count = _add_signed(text, tokens, first, links[: size + 1], out, count)
            first += size
        out.bounds[number + 1] = count
    return count


@inner
def _is_digit(byte: int) -> bool:
    return (byte >= _ZERO) & (byte <= _ZERO + 9)


@inner
def _is_number(word: U8) -> bool:
    digits = 0
    for byte in word:
        digits += _is_digit(byte)
    return digits == len(word)


@inner
def _link(text: U8, tokens: Tokens, token: int, thousands: int) -> int:
    """How a token is linked to the one before it, or 0."""
    at = tokens.ends[token - 1]
    if tokens.starts[token] != at + 1 or (tokens.flags[token - 1] | tokens.flags[token]) & UNSPACED:
        return 0
    left, right = text[tokens.starts[token - 1] : at], text[at + 1 : tokens.ends[token]]
    mark = text[at]
    if _is_digit(left[-1]) and _is_digit(right[0]):
        is_group = len(left) <= 3 and len(right) == 3 and _is_number(left) and _is_number(right)
        return _link_of_digits(mark, is_group, thousands)
    if mark in (_HYPHEN, _UNDERSCORE):
        return _LOOSE
    if mark == _AT:
        return _LOOSE | _KEEPS_MARK
    if mark == _AMPERSAND or (mark == _SLASH and min(len(left), len(right)) == 1):
        return _TIGHT | _KEEPS_MARK
    if mark == _APOSTROPHE and tokens.flags[token - 1] & CAPITAL:
        # "O'Brien" and "Qur'an", but neither "I'm", "L'eau" nor "Halley's".
        is_name = tokens.flags[token] & CAPITAL != 0 if len(left) == 1 else not _is_clitic(right)
        return _TIGHT if is_name else 0
    return _TIGHT if mark == _DOT else 0


@inner
def _link_of_digits(mark: int, is_group: bool, thousands: int) -> int:
    if is_group and (mark in (thousands, _SPACE, _APOSTROPHE)):
        return _TIGHT
    if mark in (_DOT, _COLON, _SLASH) or (mark == _COMMA and thousands == _DOT):
        return _TIGHT | _KEEPS_MARK
    return _LOOSE | _KEEPS_MARK if mark in (_HYPHEN, _UNDERSCORE, _AT) else 0


@inner
def _is_clitic(word: U8) -> bool:
    """One of 's, 't, 'd, 'll, 're and 've."""
    last = word[-1] | 0x20
    if len(word) == 1:
        return last in (ord("s"), ord("t"), ord("d"))
    return len(word) == 2 and last in (ord("l"), ord("e"))


@inner
def _add_run(text: U8, tokens: Tokens, first: int, links: U8, out: Joined, count: int) -> int:
    """Add the words of a run of linked tokens. `links` has a 0 before the run and after it."""
    size, start = len(links) - 1, 0
    count = _add(text, tokens, first, links[:size], 0, out, count)
    for end in range(1, size + 1):
        if links[end] & _TIGHT:
            continue
        # The tokens from `start` to `end` are tightly linked.
        if 1 < end - start < size:
            count = _add(text, tokens, first + start, links[start:end], 0, out, count)
        at = tokens.starts[first + start]
        if end - start > 1 and text[at] | 0x20 == ord("v") and _is_digit(text[at + 1]):
            count = _add(text, tokens, first + start, links[start:end], 1, out, count)
        if size > 2 and end - start == 1 and links[end] == _LOOSE and not links[end + 1] & _TIGHT:
            count = _add(text, tokens, first + start, links[start : end + 1], 0, out, count)
        start = end
    return count


@inner
def _add_signed(text: U8, tokens: Tokens, first: int, links: U8, out: Joined, count: int) -> int:
    """Add a lone token with the sign that belongs to it, as in ".NET", "A+" and "B-"."""
    start, end = tokens.starts[first], tokens.ends[first]
    if len(links) > 2 or tokens.flags[first] & UNSPACED:
        return count
    word = tokens.words.data[tokens.words.offsets[first] : tokens.words.offsets[first + 1]]
    at = out.words.offsets[count]
    sign = text[end] if end < len(text) else _SPACE
    is_grade = sign == _HYPHEN and end - start <= 2 and tokens.flags[first] & CAPITAL != 0
    if start and text[start - 1] == _DOT and (start == 1 or text[start - 2] in _OPENINGS):
        out.words.data[at] = _DOT
        return _finish(_write(word, out.words.data, at + 1), first, 1, out, count)
    if (sign == _PLUS or is_grade) and (end + 1 == len(text) or _HYPHEN != text[end + 1] < _ZERO):
        at = _write(word, out.words.data, at)
        out.words.data[at] = sign
        return _finish(at + 1, first, 1, out, count)
    return count


@inner
def _add(
    text: U8, tokens: Tokens, first: int, links: U8, skip: int, out: Joined, count: int
) -> int:
    """Add as many tokens as there are `links` as one word, without its first `skip` bytes."""
    at, (data, offsets) = out.words.offsets[count], tokens.words
    for place in range(len(links)):
        token = first + place
        if place and links[place] & _KEEPS_MARK:
            out.words.data[at] = text[tokens.starts[token] - 1]
            at += 1
        start = offsets[token] + (0 if place else skip)
        at = _write(data[start : offsets[token + 1]], out.words.data, at)
    return _finish(at, first, len(links), out, count)


@inner
def _write(word: U8, data: U8, at: int) -> int:
    for place in range(len(word)):
        data[at + place] = word[place]
    return at + len(word)


@inner
def _finish(end: int, first: int, length: int, out: Joined, count: int) -> int:
    out.words.offsets[count + 1], out.firsts[count], out.lengths[count] = end, first, length
    out.hashes[count] = word_hash(out.words.data[out.words.offsets[count] : end])
    return count + 1
