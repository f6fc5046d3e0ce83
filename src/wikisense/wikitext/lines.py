"""What the start of a line means: a paragraph, heading, list item, rule, or part of a table."""

from wikisense._core.arrays import U8, Array
from wikisense._core.jit.kernel import inner
from wikisense.wikitext import codes as c
from wikisense.wikitext import writing as w
from wikisense.wikitext.reading import find, is_a, peek, seek, skip, skip_back, skip_run
from wikisense.wikitext.scanned import MarkKind
from wikisense.wikitext.state import State
from wikisense.wikitext.tables import end_unclosed_table, read_table_line
from wikisense.wikitext.writing import (
    add_row,
    break_block,
    close_frame,
    close_to,
    end_line,
    has_room,
    open_frame,
    top,
    write_space,
)

_HEADING_MARK, _ITEM_MARK = int(MarkKind.HEADING), int(MarkKind.LIST_ITEM)
_DEEPEST_HEADING = 6
_DEEPEST_ITEM = 100
_SHORTEST_RULE = 4


@inner
def start_line(s: State, src: U8, out: U8, rows: Array) -> None:
    """Read the markup at `s.at`, which is just after a newline."""
    _drop_heading_signs(s, out)
    if top(s).kind == w.LIST_ITEM:
        close_frame(s, out, rows)
    frame = top(s)
    if frame.kind <= w.HEADING:
        write_space(s, out)
        return
    at = skip(src, s.at, frame.limit, c.IS_SPACE | c.IS_GAP)
    byte = peek(src, at) if at < frame.limit else 0
    markup = skip(src, at, frame.limit, c.IS_VOID | c.IS_INDENT)
    if markup < frame.limit and read_table_line(s, src, out, rows, markup):
        return
    signs = skip_run(src, at, frame.limit, c.APOSTROPHE)
    is_heading = byte == c.EQUALS or peek(src, signs) == peek(src, signs + 1) == c.EQUALS
    if is_heading and signs < frame.limit and _read_heading(s, src, out, rows, signs):
        return
    if is_a(byte, c.IS_BULLET):
        _read_bullets(s, src, out, rows, at)
    elif byte == c.MINUS and skip_run(src, at, frame.limit, byte) >= at + _SHORTEST_RULE:
        s.at = skip_run(src, at, frame.limit, byte)
        end_line(s, out)
    elif byte == c.NEWLINE:
        s.at = at
        end_line(s, out)
        end_unclosed_table(s, src, out, rows)
    elif frame.link_kind == w.CONTENT and not s.is_verse and peek(src, s.at) != c.SPACE:
        write_space(s, out)
    else:
        end_line(s, out)


@inner
def _drop_heading_signs(s: State, out: U8) -> None:
    """At the end of a line that is no heading, they are what is left of one."""
    if s.end - 2 >= s.floor and out[s.end - 1] == out[s.end - 2] == c.EQUALS:
        s.end = skip_back(out, s.floor, s.end, c.IS_EQUALS)


@inner
def _read_heading(s: State, src: U8, out: U8, rows: Array, start: int) -> bool:
    line_end = find(src, start, top(s).limit, c.NEWLINE)
    end = skip_back(src, start, line_end, c.IS_VOID | c.IS_BREAK)
    opening = skip_run(src, start, end, c.EQUALS) - start
    closing = end - skip_back(src, start + opening, end, c.IS_EQUALS)
    if closing == 0 and opening > 1:
        # Words after the closing signs, or no closing signs: still meant as a heading.
        end = line_end = seek(src, start + opening, line_end, c.IS_EQUALS | c.IS_STRUCTURE)
        end = line_end = skip_run(src, end, top(s).limit, c.EQUALS)
        closing = end - skip_back(src, start + opening, end, c.IS_EQUALS)
    elif closing == 0:
        return False
    # A table left open must not swallow the sections after it.
    while top(s).table > 0:
        close_to(s, out, rows, top(s).table - 1)
    if not has_room(s):
        return False
    frame = open_frame(s, out, w.HEADING, top(s).link_kind)
    if frame.link_kind == w.CONTENT:
        level = min(opening, closing if closing else opening, _DEEPEST_HEADING)
        frame.row = add_row(s, rows, _HEADING_MARK, level)
    s.at, frame.limit, frame.resume = start + opening, end - closing, line_end
    return True


@inner
def _read_bullets(s: State, src: U8, out: U8, rows: Array, start: int) -> None:
    limit = top(s).limit
    s.at = skip(src, start, limit, c.IS_BULLET)
    if src[s.at - 1] == c.SEMICOLON:
        # "; term : definition" is two items.
        colon = find(src, s.at, seek(src, s.at, limit, c.IS_BRACKET | c.ENDS_LINE), c.COLON)
        if peek(src, colon) == c.COLON and peek(src, colon + 1) != c.SLASH:
            src[colon] = c.ITEM
    open_item(s, out, rows, min(s.at - start, _DEEPEST_ITEM))


@inner
def open_item(s: State, out: U8, rows: Array, level: int) -> None:
    if top(s).kind == w.LIST_ITEM:
        close_frame(s, out, rows)
    if top(s).kind == w.PAGE:
        frame = open_frame(s, out, w.LIST_ITEM, w.CONTENT)
        frame.row = add_row(s, rows, _ITEM_MARK, level)
    else:
        break_block(s, out, rows)
