"""The one tokeniser: runs of letters, marks and digits, in lower case."""

from typing import NamedTuple

import numpy as np

from wikisense.arrays import I32, I64, U8, Out
from wikisense.kernel import inner, kernel
from wikisense.strings import Strings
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


class Tokens(NamedTuple):
    """The tokens of many texts: text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    words: Strings  # folded
    starts: I32  # in bytes of the token's own text
    ends: I32
    flags: U8  # CAPITAL and UNSPACED, of the first character
    bounds: I64


def tokenise(texts: Strings, alphabet: I32) -> Tokens:
    size = int(texts.offsets[-1] - texts.offsets[0])
    # A token and what parts it from the next take two bytes at least.
    most = size // 2 + texts.size + 1
    room = Tokens(
        Strings(np.empty(2 * size, np.uint8), np.empty(most + 1, np.int64)),
        np.empty(most, np.int32),
        np.empty(most, np.int32),
        np.empty(most, np.uint8),
        np.empty(texts.size + 1, np.int64),
    )
    count = _tokenise(texts, alphabet, room)
    data, offsets = room.words
    words = Strings(data[: offsets[count]], offsets[: count + 1])
    return Tokens(words, room.starts[:count], room.ends[:count], room.flags[:count], room.bounds)


@kernel
def _tokenise(texts: Strings, alphabet: I32, tokens: Out[Tokens]) -> int:
    count = tokens.bounds[0] = tokens.words.offsets[0] = 0
    for number in range(len(texts.offsets) - 1):
        text = texts.data[texts.offsets[number] : texts.offsets[number + 1]]
        count = _tokenise_text(text, alphabet, tokens, count)
        tokens.bounds[number + 1] = count
    return count


@inner
def _tokenise_text(text: U8, alphabet: I32, tokens: Tokens, count: int) -> int:
    out, offsets = tokens.words
    at, written = 0, offsets[count]
    while at < len(text):
        entry, length = _character(text, at, alphabet)
        if not entry & IN_WORD:
            at += length
            continue
        tokens.starts[count], tokens.flags[count] = at, entry & (CAPITAL | UNSPACED)
        if entry & UNSPACED:
            at, written = at + length, encode(entry >> FOLD_SHIFT, out, written)
        else:
            at, written = _fold_word(text, at, alphabet, out, written)
        tokens.ends[count], offsets[count + 1] = at, written
        count += 1
    return count


@inner
def _fold_word(text: U8, at: int, alphabet: I32, out: U8, written: int) -> tuple[int, int]:
    while at < len(text):
        entry, length = _character(text, at, alphabet)
        if entry & (IN_WORD | UNSPACED) == IN_WORD:
            written = encode(entry >> FOLD_SHIFT, out, written)
        elif not entry & IGNORED:
            break
        at += length
    return at, written


@inner
def _character(text: U8, at: int, alphabet: I32) -> tuple[int, int]:
    if text[at] < 0x80:
        return int(alphabet[text[at]]), 1
    point, length = decode(text, at)
    if point < TABLE_SIZE:
        return int(alphabet[point]), length
    is_ideograph = point < IDEOGRAPH_PLANES_END
    return (point << FOLD_SHIFT) | (IN_WORD | UNSPACED if is_ideograph else 0), length
