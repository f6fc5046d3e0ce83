"""The second pass: turns what the first pass left into text, with a row for each link and mark."""

import numpy as np

from wikisense._core.arrays import U8, Array
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import writing as w
from wikisense.wikitext.images import read_image
from wikisense.wikitext.inline import (
    mend_gap,
    read_apostrophes,
    read_stray,
    read_underscore,
    read_variants,
)
from wikisense.wikitext.lines import open_item, start_line
from wikisense.wikitext.links import read_bracket, read_redirect, read_trail
from wikisense.wikitext.reading import peek, read_character
from wikisense.wikitext.scanned import MarkKind
from wikisense.wikitext.state import LACKS_BYTES, State
from wikisense.wikitext.tables import apply_to_table, read_cell_separator
from wikisense.wikitext.titles import read_entity
from wikisense.wikitext.writing import (
    add_row,
    break_block,
    close_frame,
    close_to,
    has_room,
    last_byte,
    mark_aside,
    open_frame,
    top,
    write,
    write_code,
    write_space,
)

_INFOBOX_MARK, _VALUE_MARK = int(MarkKind.INFOBOX), int(MarkKind.FIELD_VALUE)
# Searches ahead may read the page this many times.
_REREADINGS = 16
# More than one step can write beyond the length of what it reads.
MARGIN = 1 << 12


@inner
def render(s: State, src: U8, out: U8, rows: Array, lexicon: StringTable) -> None:
    """Leaves the ends of the text and the asides in `s.end` and `s.other_end`."""
    _begin(s, src, out)
    read_redirect(s, src, out, rows, lexicon)
    start_line(s, src, out, rows)
    part = len(out) // 3
    while not s.lacks:
        # No step writes more than it reads, but for a few bytes; this keeps room for the rest.
        used = max(min(s.end, s.other_end), max(s.end, s.other_end) - part)
        if used + len(src) - s.at + MARGIN > part:
            s.lacks = LACKS_BYTES
        elif s.at >= top(s).limit:
            if s.depth == 0:
                return
            _leave_frame(s, src, out, rows)
        elif s.is_after_gap and src[s.at] != c.APOSTROPHE and src[s.at] != c.AMPERSAND:
            mend_gap(s, src, out)
        elif s.is_after_gap or _copy_run(s, src, out):
            byte = src[s.at] + 0
            if byte == c.LEFT_BRACKET:
                read_bracket(s, src, out, rows, lexicon)
            elif byte == c.NEWLINE:
                _read_newline(s, src, out, rows, lexicon)
            elif byte < c.SPACE:
                s.at += 1
                _obey_signal(s, out, rows, byte)
            else:
                _read_inline(s, src, out, rows, lexicon)


@inner
def _begin(s: State, src: U8, out: U8) -> None:
    part = len(out) // 3
    out[part] = c.NEWLINE  # Asides start as if after a line.
    s.at = s.end = s.floor = s.depth = s.row_count = 0
    s.other_end = s.other_floor = part + 1
    s.targets_end = 2 * part
    s.is_after_gap = s.is_verse = s.quotes_end = s.table_end = 0
    s.apostrophe_at = ABSENT
    s.budget = _REREADINGS * (len(src) + MARGIN)
    page = top(s)
    page.kind, page.link_kind, page.limit = w.PAGE, w.CONTENT, len(src)


@inner
def _copy_run(s: State, src: U8, out: U8) -> bool:
    """Copy plain text, up to markup or a second space. False if the frame ends first."""
    at, end, limit = s.at, s.end, top(s).limit
    before = c.IS_SPACE if last_byte(s, out) <= c.SPACE else 0
    while at < limit:
        byte = src[np.uint64(at)]
        classes = c.CLASSES[byte] + 0
        if classes & (c.ENDS_TEXT_RUN | before):
            break
        out[np.uint64(end)] = byte
        at, end, before = at + 1, end + 1, classes & c.IS_SPACE
    s.at, s.end = at, end
    return bool(at < limit)


@inner
def _leave_frame(s: State, src: U8, out: U8, rows: Array) -> None:
    frame = top(s)
    s.at = max(s.at, frame.resume)
    if frame.kind == w.LINK:
        read_trail(s, src, out, s.frames[s.depth - 1].limit)
    close_frame(s, out, rows)
    s.is_after_gap |= frame.kind == w.CAPTION or last_byte(s, out) == c.SPACE


@inner
def _read_newline(s: State, src: U8, out: U8, rows: Array, lexicon: StringTable) -> None:
    s.at += 1
    if top(s).kind == w.GALLERY and peek(src, s.at) == c.EQUALS:
        close_frame(s, out, rows)  # Its closing tag was lost in a comment or footnote.
    if top(s).kind == w.GALLERY:
        read_image(s, src, out, rows, lexicon, s.at)
    else:
        start_line(s, src, out, rows)


@inner
def _read_inline(s: State, src: U8, out: U8, rows: Array, lexicon: StringTable) -> None:
    byte = src[s.at] + 0
    if byte == c.SPACE:
        s.at += 1
    elif byte == c.APOSTROPHE:
        read_apostrophes(s, src, out)
    elif byte == c.AMPERSAND:
        code, s.at = read_entity(src, s.at, top(s).limit, lexicon)
        write_code(s, out, code)
    elif byte == c.LATIN_1_LEAD:
        code, s.at = read_character(src, s.at, len(src))
        write_code(s, out, code)
    elif byte == c.UNDERSCORE:
        read_underscore(s, src, out, lexicon)
    elif byte in (c.LEFT_BRACE, c.RIGHT_BRACE, c.RIGHT_BRACKET):
        if not (s.has_variants and byte == c.LEFT_BRACE and read_variants(s, src, out, lexicon)):
            read_stray(s, src, out)
    elif byte > c.PIPE or not read_cell_separator(s, src, out, rows):
        s.at += 1
        write(s, out, c.FROM_LITERAL[byte] + 0)


@inner
def _obey_signal(s: State, out: U8, rows: Array, signal: int) -> None:
    if signal == c.GAP:
        s.is_after_gap = True
    elif signal >= c.TABLE:
        apply_to_table(s, out, rows, signal)
    elif signal >= c.CLOSE:
        _continue_block(s, out, rows, signal)
    elif signal >= c.INFOBOX:
        _open_block(s, out, rows, signal)
    elif signal == c.ITEM:
        open_item(s, out, rows, 1)
    elif signal == c.BREAK and top(s).link_kind == w.CONTENT:
        write_space(s, out)
    elif signal >= c.BREAK:
        s.is_verse = signal == c.VERSE or (s.is_verse != 0 and signal != c.VERSE_END)
        break_block(s, out, rows)


@inner
def _open_block(s: State, out: U8, rows: Array, signal: int) -> None:
    if not has_room(s):
        return
    link_kind = top(s).link_kind
    if signal == c.NOTE:
        # In a cell or field, the links of an unknown template are likely to be its content.
        frame = open_frame(s, out, w.NOTE, w.IN_TEMPLATE if link_kind == w.CONTENT else link_kind)
        write_space(s, out)
    elif signal == c.GALLERY:
        break_block(s, out, rows)
        frame = open_frame(s, out, w.GALLERY, w.IN_CAPTION)
    else:
        mark_aside(s, out, rows)
        frame = open_frame(s, out, w.INFOBOX, w.IN_INFOBOX)
        frame.infobox_level += 1
    frame.block = s.depth
    if signal == c.INFOBOX:
        _open_field(s, out, rows, _INFOBOX_MARK)


@inner
def _continue_block(s: State, out: U8, rows: Array, signal: int) -> None:
    depth = top(s).block
    if depth > 0 and signal == c.CLOSE:
        close_to(s, out, rows, depth - 1)
    elif s.frames[depth].kind == w.INFOBOX:
        close_to(s, out, rows, depth)
        _open_field(s, out, rows, w.FIELD_NAME_MARK if signal == c.FIELD else _VALUE_MARK)


@inner
def _open_field(s: State, out: U8, rows: Array, mark: int) -> None:
    frame = open_frame(s, out, w.FIELD, w.IN_INFOBOX)
    frame.row = add_row(s, rows, mark, frame.infobox_level)
