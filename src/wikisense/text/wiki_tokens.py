"""Tokenises the wiki's own text so that its words are those that a `Doc` would have.

MediaWiki saves text in NFC and without hard wraps, so only the rare page that has a ligature, a
subscript or the like needs normalising. The rest is tokenised where it lies.
"""

import functools
import unicodedata

import numpy as np

from wikisense._core.arrays import I32, I64, U8, Bools, Out
from wikisense._core.jit.kernel import kernel
from wikisense._core.strings import Strings
from wikisense.text.characters import plain_form, variants
from wikisense.text.normalisation import plain_characters
from wikisense.text.tokens import Tokens, tokenise_spans
from wikisense.text.utf8 import decode

_TABLE_SIZE = 0x20000


def wiki_tokens(data: U8, starts: I64, ends: I64, alphabet: I32) -> Tokens:
    """As `tokenise_spans`, but the tokens' offsets need not point into `data`."""
    is_odd = np.zeros(len(starts), np.bool_)
    _mark_odd(data, starts, ends, _changes_words(), is_odd)
    if is_odd.any():
        odd = Strings.from_spans(data, starts[is_odd], ends[is_odd])
        plain = Strings.from_texts(plain_characters(r.decode(errors="replace")) for r in odd.raws())
        starts, ends, offsets = starts.copy(), ends.copy(), len(data) + plain.offsets
        starts[is_odd], ends[is_odd] = offsets[:-1], offsets[1:]
        data = np.concatenate([data, plain.data])
    return tokenise_spans(data, starts, ends, alphabet)


@functools.cache
def _changes_words() -> Bools:
    """For each character, whether a text that has it may have other words once normalised."""
    table = np.zeros(_TABLE_SIZE, np.bool_)
    table[[ord(c) for c in variants() if _has_letters(c)]] = True
    # Accents and Korean letters that may combine, the zero-width space, and mathematical letters.
    for first, last in ((0x300, 0x36F), (0x1160, 0x11FF), (0x3099, 0x309A), (0x200B, 0x200B)):
        table[first : last + 1] = True
    table[0x1D400:0x1D800] = True
    return table


def _has_letters(character: str) -> bool:
    return any(unicodedata.category(c)[0] in "LMN" for c in character + plain_form(character))


@kernel
def _mark_odd(data: U8, starts: I64, ends: I64, table: Bools, is_odd: Out[Bools]) -> None:
    for number in range(len(starts)):
        text = data[starts[number] : ends[number]]
        for start in range(0, len(text), 64):
            # This loop runs on vectors, and passes over plain ASCII quickly.
            block, bits = text[start : start + 64], np.uint8(0)
            for at in range(len(block)):
                bits |= block[at]
            for at in range(start, start + len(block) * (bits >= 0x80)):
                if text[at] >= 0xC0 and table[min(decode(text, at)[0], _TABLE_SIZE - 1)]:
                    is_odd[number] = True
