"""The output of the second pass, and its stack of open frames.

`out` has three equal parts: running text, asides, and link targets. `s.end` is the end of
whichever of the first two is being written. Bytes before `s.floor` are never taken back, since
spans point at them.
"""

from wikisense._core.arrays import U8, Array
from wikisense._core.jit.kernel import inner
from wikisense.text.utf8 import encode
from wikisense.wikitext import codes as c
from wikisense.wikitext.reading import (
    is_invisible,
    is_space,
    skip,
    skip_back,
)
from wikisense.wikitext.scanned import LinkKind, MarkKind
from wikisense.wikitext.state import FRAMES, LACKS_ROWS, Frame, State

CONTENT, IN_INFOBOX, IN_TABLE, IN_CAPTION, IN_TEMPLATE, CATEGORY, LANGUAGE = map(int, LinkKind)
FIELD_NAME_MARK, ASIDE_MARK = int(MarkKind.FIELD_NAME), int(MarkKind.ASIDE)

# Kinds of frame. Those up to NOTE lie within a line; the others start and end one.
LINK, LABEL, NOTE = range(3)
HEADING, LIST_ITEM, PAGE, CAPTION, GALLERY = range(3, 8)
INFOBOX, FIELD, TABLE, INFOBOX_TABLE, CELL = range(8, 13)
NO_ROW = -1


@inner
def top(s: State) -> Frame:
    return s.frames[s.depth]


@inner
def last_byte(s: State, out: U8) -> int:
    return out[s.end - 1] + 0 if s.end > 0 else c.NEWLINE


@inner
def write(s: State, out: U8, byte: int) -> None:
    out[s.end] = byte
    s.end += 1


@inner
def write_space(s: State, out: U8) -> None:
    if last_byte(s, out) > c.SPACE:
        write(s, out, c.SPACE)


@inner
def write_code(s: State, out: U8, code: int) -> None:
    if is_space(code):
        write_space(s, out)
    elif not is_invisible(code):
        s.end = encode(code, out, s.end)


@inner
def end_line(s: State, out: U8) -> None:
    last = last_byte(s, out)
    if last == c.SPACE:
        out[s.end - 1] = c.NEWLINE
    elif last != c.NEWLINE:
        write(s, out, c.NEWLINE)


@inner
def add_row(s: State, rows: Array, kind: int, level: int) -> int:
    """Record an empty span here. Returns its number, or NO_ROW if there is no room."""
    if s.row_count == len(rows):
        s.lacks = LACKS_ROWS
        return NO_ROW
    row = rows[s.row_count]
    row.kind, row.level, row.start, row.end = kind, level, s.end, s.end
    s.floor = s.end
    s.row_count += 1
    return int(s.row_count - 1)


@inner
def has_room(s: State) -> bool:
    """Whether another frame may open, with one more inside it."""
    return bool(s.depth + 2 < FRAMES)


@inner
def _switch_output(s: State) -> None:
    s.end, s.other_end = s.other_end, s.end
    s.floor, s.other_floor = s.other_floor, s.floor
    s.is_after_gap = False


@inner
def open_frame(s: State, out: U8, kind: int, link_kind: int) -> Frame:
    """Open a frame that ends with its parent unless it is given a limit."""
    outer = top(s)
    s.depth += 1
    frame = top(s)
    frame.kind, frame.link_kind, frame.row = kind, link_kind, NO_ROW
    frame.limit, frame.resume = outer.limit, 0
    frame.block, frame.table = outer.block, outer.table if kind == CELL else 0
    frame.table_level, frame.infobox_level = outer.table_level, outer.infobox_level
    frame.cells = frame.is_implied = frame.has_header_line = 0
    if outer.link_kind == CONTENT and link_kind != CONTENT:
        _switch_output(s)
    if kind > NOTE:
        end_line(s, out)
    return frame


@inner
def end_table_row(frame: Frame, rows: Array) -> None:
    """In an infobox, a row of two cells is a field's name and value."""
    if frame.kind == INFOBOX_TABLE and frame.cells == 2 and frame.first_cell != NO_ROW:
        rows[frame.first_cell].kind = FIELD_NAME_MARK
    frame.cells = 0


@inner
def close_frame(s: State, out: U8, rows: Array) -> None:
    frame = top(s)
    s.depth -= 1
    if frame.row != NO_ROW:
        row = rows[frame.row]
        end = skip_back(out, row.start + 0, s.end, c.IS_WHITE)
        row.start, row.end = skip(out, row.start + 0, end, c.IS_WHITE), end
        s.floor = max(s.floor, end)
    end_table_row(frame, rows)
    leaves_asides = top(s).link_kind == CONTENT and frame.link_kind != CONTENT
    if frame.kind > NOTE or leaves_asides:
        end_line(s, out)
    if leaves_asides:
        _switch_output(s)


@inner
def close_to(s: State, out: U8, rows: Array, depth: int) -> None:
    """Close every frame inside the one at `depth`."""
    while s.depth > depth:
        close_frame(s, out, rows)


@inner
def break_block(s: State, out: U8, rows: Array) -> None:
    """End the paragraph or list item, unless this is inside a link or heading."""
    frame = top(s)
    if frame.kind <= HEADING:
        write_space(s, out)
    elif frame.kind == LIST_ITEM and last_byte(s, out) != c.NEWLINE:
        close_frame(s, out, rows)
    else:
        end_line(s, out)


@inner
def mark_aside(s: State, out: U8, rows: Array) -> None:
    """Note where a table or infobox leaves the running text."""
    if top(s).link_kind == CONTENT:
        break_block(s, out, rows)
        add_row(s, rows, ASIDE_MARK, 0)
