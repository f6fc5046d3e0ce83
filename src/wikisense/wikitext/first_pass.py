"""The first pass: takes comments, tags and templates out of a page, innermost first."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import StringTable
from wikisense.limits import NESTING_DEPTH
from wikisense.wikitext import codes as c
from wikisense.wikitext.reading import copy, skip_run
from wikisense.wikitext.replacements import emit, place_result
from wikisense.wikitext.state import EXTENSION_TAGS, State
from wikisense.wikitext.tags import read_tag
from wikisense.wikitext.templates import make_parameter, make_template

# Templates may lengthen a page this many times, and have it read again this many times.
_GROWTH = 4
_REREADINGS = 12
_ALLOWANCE = 1 << 14


@inner
def work_size(page_length: int) -> int:
    """Half holds the output and the unread source; half holds one result."""
    return 2 * (_GROWTH * page_length + _ALLOWANCE)


@inner
def strip_markup(s: State, page: U8, work: U8, lexicon: StringTable, dropped: U8) -> None:
    """Leave the result in `work[: s.end]`, and add the unknown templates' names to `dropped`."""
    s.stop = len(work) // 2
    s.at = s.stop - len(page)
    copy(page, 0, len(page), work, s.at)
    s.end = s.depth = s.too_deep = s.gallery_end = s.has_held = 0
    s.budget = _REREADINGS * (len(page) + _ALLOWANCE)
    for number in range(EXTENSION_TAGS):
        s.never_closes[number] = False
    while _copy_run(s, work):
        byte = work[s.at]
        if byte == c.LESS:
            read_tag(s, work, lexicon)
        elif byte == c.LEFT_BRACE:
            _open_braces(s, work)
        elif byte == c.RIGHT_BRACE:
            _close_braces(s, work, lexicon, dropped)
        else:
            s.at += 1
            if c.FROM_SOURCE[byte] != byte:
                emit(s, work, c.FROM_SOURCE[byte] + 0)
                s.has_held |= s.depth == 0
    if s.depth > 0 or s.budget < 0 or s.has_held:
        for at in range(s.end):
            work[at] = c.RELEASE[work[at]]


@inner
def _copy_run(s: State, work: U8) -> bool:
    """Copy up to the next byte of interest. False at the end of the page."""
    at, end, stop = s.at, s.end, s.stop
    while at < stop:
        byte = work[np.uint64(at)]
        if c.CLASSES[byte] & c.ENDS_SOURCE_RUN:
            break
        work[np.uint64(end)] = byte
        at, end = at + 1, end + 1
    s.at, s.end = at, end
    return bool(at < stop)


@inner
def _copy_braces(s: State, work: U8, count: int) -> None:
    s.end = copy(work, s.at, s.at + count, work, s.end)
    s.at += count


@inner
def _open_braces(s: State, work: U8) -> None:
    count = skip_run(work, s.at, s.stop, c.LEFT_BRACE) - s.at
    _copy_braces(s, work, count)
    if count > 1 and s.depth == NESTING_DEPTH:
        s.too_deep += count // 2
    elif count > 1:
        s.braces[s.depth].end, s.braces[s.depth].count = s.end, count
        s.depth += 1


@inner
def _close_braces(s: State, work: U8, lexicon: StringTable, dropped: U8) -> None:
    count = skip_run(work, s.at, min(s.at + 3, s.stop), c.RIGHT_BRACE) - s.at
    if count < 2 or s.depth == 0 or s.budget < 0:
        _copy_braces(s, work, count)
        return
    if s.too_deep > 0:
        s.too_deep -= 1
        _copy_braces(s, work, 2)
        return
    braces = s.braces[s.depth - 1]
    count, start = min(count, braces.count), braces.end
    s.at += count
    braces.end -= count
    braces.count -= count
    if braces.count < 2:
        s.depth -= 1
    s.budget -= s.end - start
    s.made = s.stop
    if count == 3:
        make_parameter(s, work, start, s.end)
    else:
        make_template(s, work, lexicon, start, s.end, dropped)
    place_result(s, work, start - count)
