"""Writes a short TeX formula as plain text, so that its sentence has no hole."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.arguments import put_entry
from wikisense.wikitext.lexicon import exact_entry, kind_of
from wikisense.wikitext.reading import is_a, peek, seek, skip, skip_back
from wikisense.wikitext.replacements import put, put_span
from wikisense.wikitext.state import State

# Longer formulas stand on their own lines, and cannot be read without their layout.
_LONGEST = 160
_DEEPEST = 20
_TILDE = ord("~")
_PRIME = np.frombuffer("′".encode(), np.uint8)
_BAR = np.frombuffer("∣".encode(), np.uint8)
# What an open group owes when it closes. Two bits for each level make a stack.
_OWES_BRACKET, _OWES_SLASH = 1, 2


@inner
def make_formula(s: State, work: U8, lexicon: StringTable, at: int, end: int) -> None:
    """Make the result for `work[at:end]`: nothing if it is long or has a layout."""
    owed = depth = before = 0
    end = at if end - at > _LONGEST else end
    while at < end:
        byte = work[at] + 0
        if byte == c.BACKSLASH:
            before, at = _put_command(s, work, lexicon, at, end)
            if before == known.HIDDEN:
                s.made = s.stop
                return
            continue
        at += 1
        if byte == c.LEFT_BRACE:
            if depth < _DEEPEST:
                owed = owed << 2 | _open_group(s, work, at, end, before)
            depth, before = depth + 1, 0
        elif byte == c.RIGHT_BRACE:
            before = _close_group(s, work, owed)
            owed, depth = owed >> 2, max(depth - 1, 0)
        else:
            _put_character(s, work, c.SPACE if byte == _TILDE else byte)
            if byte != c.SPACE:
                before = known.ROOT if byte == c.CARET or byte == c.UNDERSCORE else 0
    s.made = skip_back(work, s.stop, s.made, c.IS_SPACE)


@inner
def _put_character(s: State, work: U8, byte: int) -> None:
    """Spaces mean nothing in TeX, so those that would look like a hole are left out."""
    if is_a(byte, c.HUGS_LEFT):
        s.made = skip_back(work, s.stop, s.made, c.IS_SPACE)
    if byte == c.APOSTROPHE:
        put_span(s, work, _PRIME, 0, len(_PRIME))
    elif byte == c.PIPE:
        put_span(s, work, _BAR, 0, len(_BAR))
    elif byte > c.SPACE or (s.made > s.stop and work[s.made - 1] != c.LEFT_PAREN):
        put(s, work, c.TO_LITERAL[byte] + 0)


@inner
def _open_group(s: State, work: U8, at: int, end: int, before: int) -> int:
    owed = _OWES_SLASH if before == known.FRACTION else 0
    stop = seek(work, at + 1, end, c.IS_BRACE | c.IS_OPERATOR)
    if before >= known.FRACTION and peek(work, stop) != c.RIGHT_BRACE and stop < end:
        put(s, work, c.LEFT_PAREN)
        owed |= _OWES_BRACKET
    return owed


@inner
def _close_group(s: State, work: U8, owed: int) -> int:
    if owed & _OWES_BRACKET:
        _put_character(s, work, c.RIGHT_PAREN)
    if owed & _OWES_SLASH:
        put(s, work, c.SLASH)
        return known.ROOT
    return 0


@inner
def _put_command(s: State, work: U8, lexicon: StringTable, at: int, end: int) -> tuple[int, int]:
    """Write a command's symbol, or the name of an unknown one. Returns its kind and end."""
    stop = skip(work, at + 1, end, c.IS_LETTER)
    if stop == at + 1:
        byte = peek(work, stop)
        if stop == end or byte >= 0x80:
            return 0, stop
        is_escape = is_a(byte, c.IS_BRACE | c.IS_PIPE) or c.HASH <= byte <= c.AMPERSAND
        _put_character(s, work, byte if is_escape else c.SPACE)
        return 0, stop + 1
    entry = exact_entry(lexicon, work, at, stop)
    if entry == ABSENT:
        work[at] = c.AMPERSAND  # Most symbols have the same name as an entity.
        entry = exact_entry(lexicon, work, at, stop)
    if entry == ABSENT:
        put_span(s, work, work, at + 1, stop)
    else:
        put_entry(s, work, lexicon, entry)
    return kind_of(lexicon, entry), stop
