"""Normalises texts in bulk, for a reader of words who needs no offsets, as an index is.

Most of normalising swaps one character for another, or changes no word. A kernel makes the swaps,
and picks out the few texts that need the rest.
"""

import functools
import re
import unicodedata
from collections.abc import Callable
from itertools import islice

import numpy as np

from wikisense._core.arrays import ABSENT, I16, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings
from wikisense.text.characters import EM_DASH, SOFT_HYPHEN, marks, plain_form, variants
from wikisense.text.utf8 import decode

# Why a text needs more than swaps. It has characters that may combine or grow; or it has a
# hashtag, or a line break or a backtick that may lie within a word.
HAS_MARKS, HAS_LAYOUT = 1, 2

_BLANK_LINE = re.compile(rb"\n\r?\n")
_NO_SWAP = -2
# Loops over this many bytes, with no branch in them, run on vectors.
_BLOCK = 64
_PLANE = 0x10000
_EMOJI_START, _EMOJI_END = 0x1F300, 0x1FB00
_SPACE, _NEWLINE, _HYPHEN, _HASH, _AT, _BACKTICK, _ZERO, _DELETE = b" \n-#@`0\x7f"
# The first byte of Thai, and of all later scripts.
_WIDE_LEAD = 0xE0


def folded(
    data: U8, starts: I64, ends: I64, reasons: int, normalise: Callable[[str], str]
) -> Strings:
    """These spans with plain characters. One with any of the `reasons` goes through `normalise`."""
    out = Strings(
        np.empty((ends - starts).sum() + 1, np.uint8), np.zeros(len(starts) + 1, np.int64)
    )
    needs = np.zeros(len(starts), np.uint8)
    _fold(data, starts, ends, *_swaps(), reasons, out, needs)
    texts, is_left = Strings(out.data[: out.offsets[-1]], out.offsets), needs & reasons > 0
    if not is_left.any():
        return texts
    left = Strings.from_spans(data, starts[is_left], ends[is_left]).raws()
    paragraphs = [_BLANK_LINE.split(raw) for raw in left]
    if all(len(own) == 1 for own in paragraphs):
        plain = Strings.from_texts(normalise(raw.decode(errors="replace")) for raw in left)
        return texts.replaced(is_left, plain)
    # Paragraphs are normalised apart, and most of a long text's need only swaps.
    data, offsets = Strings.from_bytes([paragraph for own in paragraphs for paragraph in own])
    done = iter(folded(data, offsets[:-1], offsets[1:], reasons, normalise).raws())
    whole = [b"\n\n".join(islice(done, len(own))) for own in paragraphs]
    return texts.replaced(is_left, Strings.from_bytes(whole))


@functools.cache
def _swaps() -> tuple[I16, Strings]:
    """For each character, the number of its plain form, ABSENT if it is plain, or _NO_SWAP."""
    forms = {c: plain_form(c).replace(EM_DASH, " - ") for c in variants() + EM_DASH}
    forms |= dict.fromkeys("\f\u2029", "\n")
    numbers = np.full(_PLANE, ABSENT, np.int16)
    numbers[list(map(ord, marks()))] = _NO_SWAP
    for number, (character, form) in enumerate(forms.items()):
        fits = len(form.encode()) <= len(character.encode(errors="replace"))
        is_simple = fits and not any(unicodedata.category(c)[0] == "M" for c in form)
        numbers[ord(character)] = number if is_simple and character != SOFT_HYPHEN else _NO_SWAP
    return numbers, Strings.from_texts(forms.values())


@kernel
def _fold(
    data: U8,
    starts: I64,
    ends: I64,
    swaps: I16,
    forms: Strings,
    reasons: int,
    out: Out[Strings],
    needs: Out[U8],
) -> None:
    for number in range(len(starts)):
        room = out.data[out.offsets[number] :]
        size, needs[number] = _swap(data[starts[number] : ends[number]], swaps, forms, room)
        if reasons & HAS_LAYOUT:
            size = _single_spaces(room[:size])
            needs[number] |= HAS_LAYOUT * _has_layout(room[:size])
        out.offsets[number + 1] = out.offsets[number] + size


@inner
def _swap(text: U8, swaps: I16, forms: Strings, out: U8) -> tuple[int, int]:
    """Returns the size of what it wrote, and HAS_MARKS or 0."""
    at = size = need = 0
    while at < len(text):
        plain = _copy_printable(text[at:], out[size:])
        at, size = at + plain, size + plain
        if at == len(text):
            break
        byte = text[at]
        point, length = decode(text, at)
        beyond = ABSENT if _EMOJI_START <= point < _EMOJI_END else _NO_SWAP
        swap = swaps[point] if point < _PLANE else beyond
        if length == 1 and byte > _DELETE:
            swap = _NO_SWAP  # Part of a character that was cut.
        need |= HAS_MARKS * (swap == _NO_SWAP)
        if swap < 0:
            for place in range(length):
                out[size + place] = text[at + place]
            size += length
        else:
            for place in range(forms.offsets[swap], forms.offsets[swap + 1]):
                out[size] = forms.data[place]
                size += 1
        at += length
    return size, need


@inner
def _copy_printable(text: U8, out: U8) -> int:
    """Copy the printable ASCII that a text starts with, and return its length."""
    at = 0
    while at + _BLOCK <= len(text) and text[np.uint64(at)] < _DELETE:
        others = np.uint8(0)
        for place in range(_BLOCK):
            byte = out[np.uint64(at + place)] = text[np.uint64(at + place)]
            others |= (byte < _SPACE) | (byte >= _DELETE)
        if others:
            break
        at += _BLOCK
    while at < len(text) and _SPACE <= text[np.uint64(at)] < _DELETE:
        out[np.uint64(at)] = text[np.uint64(at)]
        at += 1
    return at


@inner
def _single_spaces(text: U8) -> int:
    """Collapse runs of spaces in place, and return the new size."""
    doubles = 0
    for at in range(1, len(text)):
        doubles += (text[np.uint64(at)] == _SPACE) & (text[np.uint64(at - 1)] == _SPACE)
    if not doubles:
        return len(text)
    size, last = 0, text[0] ^ 1
    for byte in text:
        text[np.uint64(size)] = byte
        size, last = size + ((byte != _SPACE) | (last != _SPACE)), byte
    return size


@inner
def _has_layout(text: U8) -> bool:
    for start in range(0, len(text), 2 * _BLOCK):
        block, signs = text[start : start + 2 * _BLOCK], np.uint8(0)
        for at in range(len(block)):
            signs |= _is_sign(block[at])
        if signs and _has_layout_between(text, start, min(start + len(block), len(text) - 1)):
            return True
    return False


@inner
def _is_sign(byte: int) -> bool:
    return (byte == _NEWLINE) | (byte == _HASH) | (byte == _AT) | (byte == _BACKTICK)


@inner
def _has_layout_between(text: U8, start: int, end: int) -> bool:
    for at in range(start, end):
        byte = text[np.uint64(at)]
        if not _is_sign(byte):
            continue
        if byte == _NEWLINE:
            if at and text[at - 1] != _NEWLINE and _may_join(text, at):
                return True
        elif byte == _BACKTICK:
            if at and _is_letter(text[at - 1]) and _is_letter(text[at + 1]):
                return True
        elif _may_split(text[at + 1 :]):
            return True
    return False


@inner
def _may_split(tag: U8) -> bool:
    """Whether the word that starts here is more than a number, or a word with small letters."""
    for at, byte in enumerate(tag):
        if not _is_letter(byte):
            break
        is_plain = ord("a") <= byte <= ord("z") or (_is_digit(byte) and _is_digit(tag[at - 1]))
        if byte == ord("_") or (at and not is_plain):
            return True
    return False


@inner
def _is_letter(byte: int) -> bool:
    """Or a digit, an underscore, or any byte beyond ASCII."""
    return byte > 127 or 0 <= (byte | 0x20) - ord("a") < 26 or _is_digit(byte) or byte == ord("_")


@inner
def _is_digit(byte: int) -> bool:
    return _ZERO <= byte <= _ZERO + 9


@inner
def _may_join(text: U8, at: int) -> bool:
    """Whether a wrap at this line break would make one word: "well-⏎known", "25⏎000", "東⏎京"."""
    before, after = at - 1, at
    while before > 0 and _NEWLINE != text[before] <= _SPACE:
        before -= 1
    while after + 1 < len(text) and (text[after] <= _SPACE or text[after] == ord(">")):
        after += 1
    if text[before] == _HYPHEN:
        return before > 0 and _is_letter(text[before - 1])
    if _is_digit(text[before]):
        digits = 0
        while after + digits < len(text) and digits < 4 and _is_digit(text[after + digits]):
            digits += 1
        return digits == 3
    return bool(text[before] > 127 and text[after] >= _WIDE_LEAD)
