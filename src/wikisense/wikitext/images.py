"""Finds the caption among an image's options, in a link or on a line of a gallery."""

from wikisense._core.arrays import U8, Array
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext import writing as w
from wikisense.wikitext.arguments import nesting_step
from wikisense.wikitext.lexicon import kind_of, look_up
from wikisense.wikitext.reading import find, is_a, peek, seek, skip, skip_back, trimmed
from wikisense.wikitext.scanned import MarkKind
from wikisense.wikitext.state import State
from wikisense.wikitext.writing import add_row, has_room, open_frame, top

_CAPTION_MARK = int(MarkKind.CAPTION)
_LONGEST_OPTION = 100
_SPLITTERS = c.IS_PIPE | c.IS_BRACKET | c.ENDS_LINE


@inner
def _part_end(src: U8, at: int, limit: int, in_gallery: bool) -> int:
    """The pipe or closing brackets after one part, or where it is plain that none will come."""
    depth = tables = brackets = 0
    while True:
        at = seek(src, at, limit, _SPLITTERS)
        if at == limit:
            return at
        byte, following = src[at], peek(src, at + 1)
        step, after = nesting_step(src, at, limit)
        if byte == c.NEWLINE:
            if (in_gallery and depth == 0) or following == peek(src, at + 2) == c.EQUALS:
                return at
        elif byte == c.PIPE:
            if src[at - 1] == c.LEFT_BRACE:
                tables += 1
            elif depth == 0 and tables == 0:
                return at
            elif following == c.RIGHT_BRACE:
                tables = max(tables - 1, 0)
        elif byte == c.RIGHT_BRACKET and brackets and (step == 0 or peek(src, after) == byte):
            brackets, step, after = brackets - 1, 0, at + 1
        elif byte == c.LEFT_BRACKET and step == 0:
            brackets += 1
        elif depth == 0 and (step < 0 or byte == c.FIELD):
            return at
        depth, at = depth + step, after


@inner
def _option_kind(s: State, src: U8, lexicon: StringTable, start: int, end: int) -> int:
    """0 for a caption; else the kind of an option such as thumb, 200px, upright 1.2 or alt=..."""
    stop = seek(src, start, end, c.IS_EQUALS | c.IS_SPACE | c.IS_BRACKET | c.IS_CONTROL)
    equals = skip(src, stop, end, c.IS_SPACE)
    has_value = equals < end and src[equals] == c.EQUALS
    if has_value and equals == stop:
        return max(kind_of(lexicon, look_up(s, lexicon, known.OPTIONS, src, start, stop)), 1)
    equals = find(src, equals, min(end, start + _LONGEST_OPTION), c.EQUALS)
    if equals < end and src[equals] == c.EQUALS:
        end = equals
    if end - start > _LONGEST_OPTION:
        return 0
    at = skip(src, start, end, c.IS_DIGIT)
    if peek(src, at) == c.SMALL_X and is_a(peek(src, at + 1), c.IS_DIGIT):
        at = skip(src, at + 1, end, c.IS_DIGIT)
    end = skip_back(src, at, end, c.IS_DIGIT)
    if end > at and src[end - 1] == c.DOT:
        end = skip_back(src, at, end - 1, c.IS_DIGIT)
    return kind_of(lexicon, look_up(s, lexicon, known.OPTIONS, src, at, end))


@inner
def read_image(s: State, src: U8, out: U8, rows: Array, lexicon: StringTable, name: int) -> None:
    """Skip the image whose name starts at `name`, but open a frame for its caption."""
    outer = top(s)
    is_shown = in_gallery = outer.kind == w.GALLERY
    caption = caption_end = ABSENT
    at = _part_end(src, name, outer.limit, in_gallery) if s.budget > 0 else name
    while at < outer.limit and src[at] == c.PIPE:
        stop = _part_end(src, at + 1, outer.limit, in_gallery)
        start, end = trimmed(src, at + 1, stop)
        kind = _option_kind(s, src, lexicon, start, end)
        is_shown |= kind == known.FRAMED
        if kind == 0 and start < end:
            caption, caption_end = start, end
        at = stop
    s.budget -= at - name
    s.is_after_gap = True
    if peek(src, at) == c.RIGHT_BRACKET:
        s.at = at + 2
    elif in_gallery:
        s.at = at
    else:
        s.at = seek(src, name, outer.limit, c.ENDS_LINE)
        return
    # An icon's caption is only a tooltip, and would spoil the cell or field around it.
    if caption != ABSENT and (is_shown or outer.link_kind == w.CONTENT) and has_room(s):
        frame = open_frame(s, out, w.CAPTION, w.IN_CAPTION)
        frame.row = add_row(s, rows, _CAPTION_MARK, 0)
        frame.limit, frame.resume, s.at = caption_end, s.at, caption
