"""Decodes entities, and spells titles as MediaWiki does. Also runs as plain Python."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.text.utf8 import encode
from wikisense.wikitext import codes as c
from wikisense.wikitext.lexicon import exact_entry
from wikisense.wikitext.reading import (
    copy,
    is_a,
    is_invisible,
    is_space,
    peek,
    raised,
    read_character,
    skip,
)

_LONGEST_ENTITY = 34
_NOT_A_DIGIT = 16
_REPLACEMENT = 0xFFFD


@inner
def _digit(byte: int) -> int:
    if is_a(byte, c.IS_DIGIT):
        return byte - c.ZERO
    letter = (byte | c.CASE_BIT) - 0x61
    return letter + 10 if 0 <= letter < 6 else _NOT_A_DIGIT


@inner
def _numbered_character(data: U8, at: int, end: int) -> int:
    base = 10
    if data[at] | c.CASE_BIT == c.SMALL_X:
        base, at = 16, at + 1
    code = 0 if at < end else ABSENT
    for place in range(at, end):
        digit = _digit(peek(data, place))
        if digit >= base:
            return ABSENT
        code = min(code * base + digit, 0x110000)
    return _REPLACEMENT if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else code


@inner
def read_entity(data: U8, at: int, end: int, lexicon: StringTable) -> tuple[int, int]:
    """The code point of the entity at `at` and its end; or the ampersand's, if it is none."""
    is_numbered = peek(data, at + 1) == c.HASH
    name = at + 2 if is_numbered else at + 1
    stop = skip(data, name, min(end, at + _LONGEST_ENTITY), c.IS_LETTER | c.IS_DIGIT)
    code = ABSENT
    if name < stop < end and data[stop] == c.SEMICOLON:
        if is_numbered:
            code = _numbered_character(data, name, stop)
        else:
            entry = exact_entry(lexicon, data, at, stop)
            if entry != ABSENT:
                code = read_character(lexicon.data, entry + 1, len(lexicon.data))[0]
    return (c.AMPERSAND, at + 1) if code == ABSENT else (code, stop + 1)


@inner
def _escaped_byte(data: U8, at: int, end: int) -> int:
    if at + 3 > end or data[at] != c.PERCENT:
        return ABSENT
    high, low = _digit(peek(data, at + 1)), _digit(peek(data, at + 2))
    return ABSENT if max(high, low) == _NOT_A_DIGIT else high << 4 | low


@inner
def read_escape(data: U8, at: int, end: int) -> tuple[int, int]:
    """The code point that percent escapes spell and their end; or the percent sign's."""
    code = _escaped_byte(data, at, end)
    if 0 <= code < 0x80:
        return code, at + 3
    if not 0xC2 <= code <= 0xF4:
        return c.PERCENT, at + 1
    length = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> length
    for step in range(1, length):
        byte = _escaped_byte(data, at + 3 * step, end)
        if not 0x80 <= byte < 0xC0:
            return c.PERCENT, at + 1
        code = code << 6 | byte & 0x3F
    if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF:
        return c.PERCENT, at + 1
    return code, at + 3 * length


@inner
def clean_title(data: U8, at: int, end: int, title: U8, lexicon: StringTable) -> int:
    """Write a title decoded, with single spaces and no fragment. Returns its length."""
    length = 0
    while at < end:
        before = c.IS_SPACE if length == 0 or title[length - 1] == c.SPACE else 0
        byte = data[at]
        while not c.CLASSES[byte] & (c.ENDS_TITLE_RUN | before):
            title[np.uint64(length)] = c.FROM_LITERAL[byte]
            length, at, before = length + 1, at + 1, c.CLASSES[byte] & c.IS_SPACE
            if at == end:
                return length - 1 if before else length
            byte = data[np.uint64(at)]
        if byte == c.AMPERSAND:
            code, at = read_entity(data, at, end, lexicon)
        elif byte == c.PERCENT:
            code, at = read_escape(data, at, end)
        else:
            code, at = read_character(data, at, end)
        if code == c.HASH:
            break
        if code == c.UNDERSCORE or is_space(code):
            if length > 0 and title[length - 1] != c.SPACE:
                length = encode(c.SPACE, title, length)
        elif code == c.GAP or not is_invisible(code):  # A title with a gap is no title.
            length = encode(code, title, length)
    return length - 1 if length > 0 and title[length - 1] == c.SPACE else length


@inner
def after_colon(title: U8, at: int, end: int) -> int:
    """Where a clean title goes on after the colon at `at`; `at` itself if there is none."""
    if at < end and title[at] == c.COLON:
        return skip(title, at + 1, end, c.IS_SPACE)
    return at


@inner
def write_title(title: U8, start: int, end: int, out: U8, at: int, keeps_case: bool) -> int:
    """Copy a clean title with its first letter raised. Returns where it ends."""
    if start < end and not keeps_case:
        code, start = read_character(title, start, end)
        at = encode(raised(code), out, at)
    return copy(title, start, end, out, at)
