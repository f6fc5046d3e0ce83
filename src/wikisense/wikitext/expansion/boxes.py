"""Looks at what a template gave: its words, its links, and the box that it begins with."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.arguments import are_equal
from wikisense.wikitext.expansion import names as n
from wikisense.wikitext.expansion.functions import namespace_of
from wikisense.wikitext.expansion.state import (
    CALL_END,
    ERASED,
    FAILED_CALL,
    INFOBOX_CALL,
    IS_CALL_MARKER,
    MISSING_CALL,
    PATTERN_CALL,
    SILENT_CALL,
)
from wikisense.wikitext.lexicon import kind_of, look_up
from wikisense.wikitext.reading import contains, find, is_a, seek, skip
from wikisense.wikitext.state import KEY_BYTES, State

# Kinds of token. A deferred call is one token, whose kind is its marker.
OTHER, WORD, LINK, IMAGE, CATEGORY, SWITCH, DISAMBIGUATION, TAG, TABLE, TABLE_END = range(10)

_CLASS, _ROLE, _ID, _TABLE, _DIV, _FLOAT, _RIGHT, _ALIGN = (
    np.frombuffer(word, np.uint8)
    for word in (b"class", b"role", b"id", b"table", b"div", b"float", b"right", b"align")
)
_LONGEST_LINK = 2000
_LEADING_TAGS = 8
_LAYOUT_CELLS = 2
_IN_WORD = c.IS_LETTER | c.IS_DIGIT


@inner
def next_token(s: State, work: U8, at: int, end: int, lexicon: StringTable) -> tuple[int, int]:
    """The kind of the token at `at`, and where it ends."""
    byte, after = work[at] + 0, at + 1
    if byte >= 0x80 or is_a(byte, _IN_WORD):
        while after < end and (work[after] >= 0x80 or c.CLASSES[work[after]] & _IN_WORD):
            after += 1
        return WORD, after
    if PATTERN_CALL <= byte <= FAILED_CALL:
        return byte, _call_end(work, after, end)
    following = work[after] + 0 if after < end else 0
    if byte == c.LESS and (following == c.SLASH or is_a(following, c.IS_LETTER)):
        close = seek(work, after, end, c.IS_ANGLE)
        return (TAG, close + 1) if close < end and work[close] == c.GREATER else (OTHER, after)
    if byte == c.LEFT_BRACKET and following == byte and s.budget > 0:
        return _link_token(s, work, at, min(end, at + _LONGEST_LINK), lexicon)
    if byte == c.LEFT_BRACE and following == c.PIPE:
        return TABLE, seek(work, after, end, c.IS_NEWLINE | IS_CALL_MARKER)
    if byte == c.PIPE and following == c.RIGHT_BRACE:
        return TABLE_END, after + 1
    if byte == c.AMPERSAND:
        return OTHER, skip(work, after + (following == c.HASH), end, _IN_WORD)
    if byte == c.UNDERSCORE and following == byte:
        close = find(work, after + 1, min(end, at + KEY_BYTES), byte)
        kind = kind_of(lexicon, look_up(s, lexicon, known.SWITCHES, work, after + 1, close))
        if kind and close + 2 <= end:
            return (DISAMBIGUATION if kind == known.DISAMBIGUATION else SWITCH), close + 2
    return OTHER, after


@inner
def _call_end(work: U8, at: int, end: int) -> int:
    depth = 1
    while depth:
        at = seek(work, at, end, IS_CALL_MARKER)
        if at == end:
            break
        depth += -1 if work[at] == CALL_END else 1
        at += 1
    return at


@inner
def _link_token(s: State, work: U8, start: int, end: int, lexicon: StringTable) -> tuple[int, int]:
    at, depth = start + 2, 1
    while depth:
        at = seek(work, at, end, c.IS_BRACKET)
        if at + 1 >= end:
            s.budget -= end - start
            return OTHER, start + 2
        is_doubled = work[at + 1] == work[at]
        depth += is_doubled * (1 if work[at] == c.LEFT_BRACKET else -1)
        at += 1 + is_doubled
    kind = kind_of(lexicon, namespace_of(s, work, start + 2, at, lexicon)[0]) & ~known.IS_LINKED
    return (CATEGORY if kind == known.CATEGORY else IMAGE if kind == known.FILE else LINK), at


@inner
def is_attribute_end(work: U8, at: int, end: int) -> bool:
    """Whether the byte at `at` is the single pipe after a table cell's attributes."""
    if work[at] != c.PIPE or work[at - 1] == c.PIPE or work[at - 1] == c.NEWLINE:
        return False
    return at + 1 == end or bool(work[at + 1] != c.PIPE)


@inner
def measure(s: State, work: U8, at: int, end: int, lexicon: StringTable) -> None:
    """Count what a span holds, into `s.words` and the fields after it."""
    s.words = s.link_bytes = s.word_bytes = s.link_count = s.failures = 0
    s.is_disambiguation = s.has_lines = in_line = 0
    s.budget -= end - at
    while at < end:
        kind, after = next_token(s, work, at, end, lexicon)
        s.words += WORD <= kind <= IMAGE or kind in (PATTERN_CALL, INFOBOX_CALL)
        s.failures += kind in (MISSING_CALL, FAILED_CALL)
        s.is_disambiguation |= kind == DISAMBIGUATION
        if kind == WORD:
            in_line += after - at
        elif kind == LINK:
            s.link_count += 1
            s.link_bytes += after - at
        elif work[at] == c.NEWLINE:
            s.word_bytes, in_line, s.has_lines = s.word_bytes + in_line, 0, True
        elif is_attribute_end(work, at, end):
            in_line = 0
        at = after
    s.word_bytes += in_line


@inner
def erase(s: State, work: U8, at: int, end: int, lexicon: StringTable, keeps_layout: bool) -> None:
    """Remove what a span shows. Categories and switches stay, and perhaps tags and lines."""
    while at < end:
        kind, after = next_token(s, work, at, end, lexicon)
        is_layout = TAG <= kind <= TABLE_END or work[at] == c.NEWLINE
        is_unseen = CATEGORY <= kind <= DISAMBIGUATION or kind == SILENT_CALL
        if not is_unseen and not (keeps_layout and is_layout):
            for place in range(at, after):
                work[place] = ERASED
        at = after


@inner
def first_box(s: State, work: U8, at: int, end: int, lexicon: StringTable) -> tuple[int, int, int]:
    """The kind and the span of the box that comes before any word; 0 if there is none."""
    plain_kind = plain = tags = 0
    while at < end and tags < _LEADING_TAGS:
        token, after = next_token(s, work, at, end, lexicon)
        if WORD <= token <= LINK or token == PATTERN_CALL:
            break
        if token == TABLE or (token == TAG and work[at + 1] != c.SLASH):
            kind, tags = _box_kind(s, work, at, after, lexicon), tags + 1
            if 0 < kind < n.SIDE_BOX:
                plain_kind, plain = kind, at
                break
            if kind and not plain_kind:
                plain_kind, plain = kind, at
        at = after
    close = _box_end(s, work, plain, end, lexicon) if plain_kind else plain
    return (plain_kind if close > plain else 0), plain, close


@inner
def _box_kind(s: State, work: U8, start: int, end: int, lexicon: StringTable) -> int:
    """What the opening tag of an element, or the first line of a table, says that it is."""
    attribute = attribute_end = at = start
    while at < end:
        stop = skip(work, at, end, c.IS_LETTER)
        equals = skip(work, stop, end, c.IS_SPACE)
        if stop > at and equals < end and work[equals] == c.EQUALS:
            attribute, attribute_end = at, stop
        elif stop > at and work[at - 1] != c.MINUS:
            kind = kind_of(lexicon, look_up(s, lexicon, known.BOXES, work, at, stop))
            other = _ID if kind == n.DISAMBIGUATION_BOX else _ROLE
            if kind and (
                are_equal(work, attribute, attribute_end, _CLASS, 0, len(_CLASS))
                or are_equal(work, attribute, attribute_end, other, 0, len(other))
            ):
                return kind
        at = stop + 1
    name_end = skip(work, start + 1, end, c.IS_LETTER)
    if work[start] == c.LESS and not are_equal(work, start + 1, name_end, _TABLE, 0, len(_TABLE)):
        return n.OTHER_BOX if are_equal(work, start + 1, name_end, _DIV, 0, len(_DIV)) else 0
    is_placed = contains(work, start, end, _FLOAT) or contains(work, start, end, _ALIGN)
    return n.SIDE_BOX if is_placed and contains(work, start, end, _RIGHT) else n.OTHER_BOX


@inner
def _box_end(s: State, work: U8, start: int, end: int, lexicon: StringTable) -> int:
    """Where the element or table at `start` is closed; `start` itself if it is left open."""
    name_end = skip(work, start + 1, end, c.IS_LETTER)
    at, depth = start, 0
    s.budget -= end - start
    while at < end:
        kind, after = next_token(s, work, at, end, lexicon)
        if work[start] != c.LESS:
            depth += 1 if kind == TABLE else -1 if kind == TABLE_END else 0
        elif kind == TAG:
            name = at + 1 + (work[at + 1] == c.SLASH)
            if are_equal(work, start + 1, name_end, work, name, skip(work, name, end, c.IS_LETTER)):
                depth += 1 if name == at + 1 else -1
        if depth == 0:
            return after
        at = after
    return start


@inner
def unwrap_layout_table(s: State, work: U8, start: int, end: int, lexicon: StringTable) -> None:
    """Make paragraphs of a table that is only a frame: at most an icon's cell and a text's."""
    for is_erasing in range(2):
        at, cells, cell = start, 0, 0
        while at < end:
            kind, after = next_token(s, work, at, end, lexicon)
            mark = work[at] + 0 if at > start and work[at - 1] == c.NEWLINE else 0
            first = at if kind in (TABLE, TABLE_END) else after
            if mark == c.PIPE and work[after] == c.MINUS and kind == OTHER:
                first, after = at, find(work, at, end, c.NEWLINE)
            elif mark == c.PIPE and kind == OTHER:
                first, cell, cells = at, after, cells + 1
            elif cell and is_attribute_end(work, at, end):
                first, cell = cell, 0
            elif mark == c.BANG or work[at] == work[at - 1] == c.PIPE:
                cells += _LAYOUT_CELLS
            cell *= work[at] != c.NEWLINE
            for place in range(first, after * is_erasing):
                work[place] = ERASED
            if is_erasing and mark == c.PIPE and work[after] != c.PIPE:
                work[at] = c.NEWLINE
            at = after
        if cells > _LAYOUT_CELLS:
            return
