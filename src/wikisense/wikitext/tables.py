"""Tables, in wiki or HTML syntax. One whose class is "infobox" counts as an infobox."""

import numpy as np

from wikisense._core.arrays import U8, Array
from wikisense._core.jit.kernel import inner
from wikisense.wikitext import codes as c
from wikisense.wikitext import writing as w
from wikisense.wikitext.reading import contains, copy, peek, seek, skip
from wikisense.wikitext.scanned import MarkKind
from wikisense.wikitext.state import State
from wikisense.wikitext.tags import INFOBOX_CLASS
from wikisense.wikitext.writing import (
    add_row,
    close_to,
    end_line,
    end_table_row,
    has_room,
    mark_aside,
    open_frame,
    top,
)

_TABLE_MARK, _ROW_MARK = int(MarkKind.TABLE), int(MarkKind.ROW)
_CELL_MARK, _HEADER_MARK = int(MarkKind.CELL), int(MarkKind.HEADER_CELL)
_CAPTION_MARK, _INFOBOX_MARK = int(MarkKind.CAPTION), int(MarkKind.INFOBOX)
_VALUE_MARK = int(MarkKind.FIELD_VALUE)
_INFOBOX_NAME = np.frombuffer(b"Infobox", np.uint8)
_ENDS_ATTRIBUTES = c.IS_PIPE | c.IS_BRACKET | c.ENDS_LINE | c.IS_GAP | c.IS_BANG
_SHORTEST_ATTRIBUTE = len("align")


@inner
def apply_to_table(s: State, out: U8, rows: Array, signal: int) -> None:
    """Open or close a table, or start a row or cell. Without a table, the last three are breaks."""
    depth = top(s).table
    if signal == c.TABLE or signal == c.INFOBOX_TABLE:
        if has_room(s):
            _open_table(s, out, rows, signal == c.INFOBOX_TABLE)
    elif depth == 0:
        w.break_block(s, out, rows)
    else:
        close_to(s, out, rows, depth - 1 if signal == c.TABLE_END else depth)
        if signal == c.ROW:
            end_table_row(top(s), rows)
        elif signal != c.TABLE_END:
            _open_cell(s, out, rows, signal)


@inner
def _open_table(s: State, out: U8, rows: Array, is_infobox: bool) -> None:
    mark_aside(s, out, rows)
    link_kind = w.IN_INFOBOX if is_infobox or top(s).link_kind == w.IN_INFOBOX else w.IN_TABLE
    frame = open_frame(s, out, w.INFOBOX_TABLE if is_infobox else w.TABLE, link_kind)
    frame.table = s.depth
    if not is_infobox:
        frame.table_level += 1
        add_row(s, rows, _TABLE_MARK, frame.table_level)
        return
    frame.infobox_level += 1
    row = add_row(s, rows, _INFOBOX_MARK, frame.infobox_level)
    if row != w.NO_ROW:
        rows[row].end = s.end = copy(_INFOBOX_NAME, 0, len(_INFOBOX_NAME), out, s.end)
        end_line(s, out)


@inner
def _open_cell(s: State, out: U8, rows: Array, signal: int) -> None:
    table = top(s)
    is_caption = signal == c.TABLE_CAPTION
    mark = _CAPTION_MARK if is_caption else _CELL_MARK if signal == c.CELL else _HEADER_MARK
    level = table.table_level
    frame = open_frame(s, out, w.CELL, table.link_kind)
    if table.kind == w.INFOBOX_TABLE:
        mark, level = _VALUE_MARK, table.infobox_level
    elif table.cells == 0 and not is_caption:
        add_row(s, rows, _ROW_MARK, level)
    frame.row = add_row(s, rows, mark, level)
    if not is_caption:
        table.first_cell = frame.row if table.cells == 0 else table.first_cell
        table.cells += 1


@inner
def _skip_attributes(s: State, src: U8) -> None:
    """A cell's attributes end at a single pipe, or at a template that supplied one."""
    limit, is_header = top(s).limit, s.frames[top(s).table].has_header_line
    at = content = s.at
    while True:
        stop = seek(src, at, limit, _ENDS_ATTRIBUTES)
        byte, following = peek(src, stop) if stop < limit else 0, peek(src, stop + 1)
        if byte == c.GAP:
            content = stop if at == s.at and _is_attribute(src, at, stop) else content
        elif byte != c.BANG or (is_header and following == c.BANG):
            s.at = stop + 1 if byte == c.PIPE and following != c.PIPE else content
            return
        at = stop + 1


@inner
def _is_attribute(src: U8, start: int, end: int) -> bool:
    name = skip(src, start, end, c.IS_SPACE)
    equals = skip(src, name, end, c.IS_LETTER)
    return equals >= name + _SHORTEST_ATTRIBUTE and src[equals] == c.EQUALS


@inner
def read_table_line(s: State, src: U8, out: U8, rows: Array, at: int) -> bool:
    """Handle a line whose first markup, at `at`, belongs to a table. False if it does not."""
    frame = top(s)
    byte, following = peek(src, at), peek(src, at + 1)
    if byte == c.LEFT_BRACE and following == c.PIPE:
        s.at = seek(src, at, frame.limit, c.ENDS_LINE)
        is_infobox = contains(src, at, s.at, INFOBOX_CLASS)
        apply_to_table(s, out, rows, c.INFOBOX_TABLE if is_infobox else c.TABLE)
        return True
    if byte == c.PIPE and following == c.RIGHT_BRACE:
        s.at = at + 2
        apply_to_table(s, out, rows, c.TABLE_END)
        return True
    if byte != c.PIPE and byte != c.BANG:
        return False
    if frame.table == 0:
        end = seek(src, at, frame.limit, c.IS_PIPE | c.ENDS_LINE)
        if frame.link_kind != w.CONTENT or peek(src, end) != c.PIPE or not has_room(s):
            return False
        if byte == c.PIPE and following == c.MINUS and not _has_cell_next(src, at, frame.limit):
            # A row's mark with no row is not the start of a table.
            s.at = skip(src, at, frame.limit, c.IS_PIPE | c.IS_OPERATOR)
            end_line(s, out)
            return True
        apply_to_table(s, out, rows, c.TABLE)
        top(s).is_implied = True
    _read_row_or_cell(s, src, out, rows, at)
    return True


@inner
def _has_cell_next(src: U8, at: int, limit: int) -> bool:
    """Whether the line after the one at `at` is a table's."""
    line = skip(src, seek(src, at, limit, c.ENDS_LINE), limit, c.IS_BLANK)
    return line < limit and bool(c.CLASSES[src[line]] & (c.IS_PIPE | c.IS_BANG))


@inner
def _read_row_or_cell(s: State, src: U8, out: U8, rows: Array, at: int) -> None:
    following = peek(src, at + 1)
    if src[at] == c.BANG:
        signal, s.at = c.HEADER_CELL, at + 1
    elif following == c.MINUS:
        signal, s.at = c.ROW, seek(src, at, top(s).limit, c.ENDS_LINE)
    elif following == c.PLUS:
        signal, s.at = c.TABLE_CAPTION, at + 2
    else:
        signal, s.at = c.CELL, at + 1
    apply_to_table(s, out, rows, signal)
    s.frames[top(s).table].has_header_line = signal == c.HEADER_CELL
    if signal != c.ROW:
        _skip_attributes(s, src)


@inner
def read_cell_separator(s: State, src: U8, out: U8, rows: Array) -> bool:
    """Start the next cell at || or, in a line of headers, at !!."""
    if top(s).kind != w.CELL or peek(src, s.at + 1) != src[s.at]:
        return False
    is_header = s.frames[top(s).table].has_header_line
    if src[s.at] == c.BANG and not is_header:
        return False
    s.at += 2
    apply_to_table(s, out, rows, c.HEADER_CELL if is_header else c.CELL)
    _skip_attributes(s, src)
    return True


@inner
def end_unclosed_table(s: State, src: U8, out: U8, rows: Array) -> None:
    """At a blank line before text, end a table whose closing line came from a template."""
    depth = top(s).table
    following = peek(src, s.at + 1)
    if depth == 0 or following in (c.PIPE, c.BANG) or following <= c.SPACE:
        return
    if s.table_end <= s.at:
        s.table_end = _next_table_end(src, s.at)
    if s.frames[depth].is_implied or s.table_end == len(src):
        close_to(s, out, rows, depth - 1)


@inner
def _next_table_end(src: U8, at: int) -> int:
    while at < len(src):
        if src[at] == c.TABLE_END or (src[at] == c.RIGHT_BRACE and src[at - 1] == c.PIPE):
            break
        at += 1
    return at
