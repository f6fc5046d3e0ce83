"""Parser functions whose arguments are all expanded first. Each writes its result after them."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.arguments import (
    are_equal,
    put_entry,
    put_in_case,
    put_number,
    whole_number,
    word_entry,
)
from wikisense.wikitext.expansion import names as n
from wikisense.wikitext.expansion.expressions import LARGEST, evaluate, number_in, put_value
from wikisense.wikitext.expansion.library import LibraryArrays, library_text
from wikisense.wikitext.expansion.state import IS_CALL_MARKER, Task
from wikisense.wikitext.lexicon import kind_of, look_up
from wikisense.wikitext.reading import find, is_a, read_character, seek, skip, trimmed
from wikisense.wikitext.replacements import put, put_span
from wikisense.wikitext.state import State

_NAMESPACE, _NAMESPACE_NUMBER, _MONTH, _MONTH_NAME, _TODAY = (
    np.frombuffer(name, np.uint8)
    for name in (b"namespace", b"namespace_number", b"month", b"month_name", b"#TODAY")
)
_RAW, _YEAR, _MONTH_NUMBER, _MONTH_PADDED, _DAY, _DAY_PADDED, _FULL_MONTH, _SHORT_MONTH = (
    b"RYnmjdFM"
)
# MediaWiki's limits for padding, and for the functions on strings.
_LONGEST_PADDING = 500
_LONGEST_STRING = 4000


@inner
def operand(task: Task, work: U8, number: int) -> tuple[int, int]:
    """The trimmed span of an argument, counted from 0; an empty one if it was not given."""
    if number >= task.operand_count:
        return 0, 0
    return trimmed(work, task.operands[number] + 0, task.operands[number + 1] + 0)


@inner
def _whole_operand(task: Task, work: U8, number: int) -> int:
    start, end = operand(task, work, number)
    value = number_in(work, start, end)
    return int(value) if abs(value) < LARGEST else 0


@inner
def run_function(
    s: State, task: Task, work: U8, lexicon: StringTable, library: LibraryArrays
) -> bool:
    """False if the function cannot be computed from these arguments."""
    kind = kind_of(lexicon, task.entry + 0)
    start, end = operand(task, work, 0)
    has_calls = seek(work, start, end, IS_CALL_MARKER) < end
    if kind <= n.NUMBER:
        _put_text(s, task, work, lexicon, n.FIRST if has_calls and kind >= n.CASE else kind)
    elif has_calls or end - start > _LONGEST_STRING:
        return False
    elif kind == n.EXPRESSION and start < end:
        value = evaluate(s, work, start, end, lexicon)
        if not abs(value) < LARGEST:
            return False
        put_value(s, work, value)
    elif kind == n.TIME:
        return _put_time(s, task, work, lexicon, library)
    elif kind == n.ADDRESS or kind == n.ENCODE:
        # An address is never shown, so it only has to read as one.
        for _ in range(2 * (kind == n.ADDRESS)):
            put(s, work, c.SLASH)
        _put_joined(s, work, start, end, True)
    elif kind == n.NAMESPACE_NAME:
        _put_word(s, work, lexicon, _NAMESPACE, start, end)
    elif kind == n.PAD_LEFT or kind == n.PAD_RIGHT:
        _put_padded(s, task, work, kind)
    elif kind >= n.FULL_NAME:
        _put_title(s, task, work, lexicon, start, end)
    elif kind >= n.LENGTH:
        _put_string(s, task, work, kind)
    return True


@inner
def _put_word(s: State, work: U8, lexicon: StringTable, table: U8, start: int, end: int) -> None:
    entry = word_entry(s, work, lexicon, table, start, end)
    if entry != ABSENT:
        put_entry(s, work, lexicon, entry)


@inner
def _put_joined(s: State, work: U8, start: int, end: int, has_underscores: bool) -> None:
    for at in range(start, end):
        put(s, work, c.UNDERSCORE if has_underscores and work[at] <= c.SPACE else work[at] + 0)


@inner
def _put_text(s: State, task: Task, work: U8, lexicon: StringTable, kind: int) -> None:
    start, end = operand(task, work, 0)
    second, second_end = operand(task, work, 1)
    if kind == n.TAG:
        for is_closing in range(2):
            put(s, work, c.LESS)
            if is_closing:
                put(s, work, c.SLASH)
            put_span(s, work, work, start, end)
            put(s, work, c.GREATER)
            put_span(s, work, work, second, second if is_closing else second_end)
    elif kind == n.CASE:
        put_in_case(s, work, start, end, lexicon.data[task.entry + 1] + 0)
    elif kind == n.NUMBER and second < second_end and work[second] == _RAW:
        while start < end:
            code, after = read_character(work, start, end)
            if code == s.decimal:
                put(s, work, c.DOT)
            elif code != s.thousands:
                put_span(s, work, work, start, after)
            start = after
    elif kind == n.NUMBER:
        put_number(s, work, start, end)
    else:
        is_many = kind == n.PLURAL and number_in(work, start, end) != 1
        start, end = operand(
            task, work, task.operand_count - 1 if is_many else int(kind != n.FIRST)
        )
        put_span(s, work, work, start, end)


@inner
def _characters(work: U8, start: int, end: int) -> int:
    count = 0
    for at in range(start, end):
        count += work[at] & 0xC0 != 0x80
    return count


@inner
def _after_characters(work: U8, at: int, end: int, count: int) -> int:
    while at < end and count > 0:
        at, count = read_character(work, at, end)[1], count - 1
    return at


@inner
def _put_padded(s: State, task: Task, work: U8, kind: int) -> None:
    start, end = operand(task, work, 0)
    first, last = operand(task, work, 2)
    missing = min(_whole_operand(task, work, 1), _LONGEST_PADDING) - _characters(work, start, end)
    put_span(s, work, work, start, end if kind == n.PAD_RIGHT else start)
    at = first
    for _ in range(missing):
        after = _after_characters(work, at, last, 1)
        put_span(s, work, work, at, after)
        if task.operand_count < 3:
            put(s, work, c.ZERO)
        at = first if after == last else after
    put_span(s, work, work, start, end if kind == n.PAD_LEFT else start)


@inner
def _next_match(s: State, task: Task, work: U8, kind: int, at: int, end: int) -> tuple[int, int]:
    """The span of the next separator: the second argument, or else a space; a title's slash."""
    first, last = operand(task, work, 1)
    if kind == n.TITLE_PARTS or first == last:
        at = find(work, at, end, c.SLASH if kind == n.TITLE_PARTS else c.SPACE)
        return at, min(at + 1, end)
    while at + last - first <= end:
        s.budget -= 1 + (last - first) // 8
        if are_equal(work, at, at + last - first, work, first, last):
            return at, at + last - first
        at += 1
    return end, end


@inner
def _put_string(s: State, task: Task, work: U8, kind: int) -> None:
    start, end = operand(task, work, 0)
    second, third = _whole_operand(task, work, 1), _whole_operand(task, work, 2)
    length = _characters(work, start, end)
    if kind == n.LENGTH:
        put_value(s, work, float(length))
    elif kind == n.POSITION:
        at = _next_match(s, task, work, kind, _after_characters(work, start, end, third), end)[0]
        if at < end:
            put_value(s, work, float(_characters(work, start, at)))
    elif kind == n.SUBSTRING:
        first, last = _slice(length, second, third)
        at = _after_characters(work, start, end, first)
        put_span(s, work, work, at, _after_characters(work, at, end, last - first))
    elif kind == n.REPLACE:
        first, last = operand(task, work, 2)
        while start < end:
            at, after = _next_match(s, task, work, kind, start, end)
            put_span(s, work, work, start, at)
            put_span(s, work, work, first, last if at < end else first)
            start = after
    elif kind == n.EXPLODE:
        _put_pieces(s, task, work, kind, third, 1)
    else:
        _put_pieces(s, task, work, kind, third - (third > 0), second)


@inner
def _slice(length: int, first: int, count: int) -> tuple[int, int]:
    """Negative numbers count from the end, and a count of 0 takes the rest."""
    first = first if first >= 0 else max(length + first, 0)
    return first, max(first, min(first + count, length) if count > 0 else length + count)


@inner
def _put_pieces(s: State, task: Task, work: U8, kind: int, first: int, count: int) -> None:
    """Write some of the pieces between separators, with the separators between them."""
    start, end = operand(task, work, 0)
    pieces, at = 0, start
    while at < end:
        pieces, at = pieces + 1, _next_match(s, task, work, kind, at, end)[1]
    first, last = _slice(pieces, first, count)
    for piece in range(min(last, pieces)):
        at, after = _next_match(s, task, work, kind, start, end)
        if piece >= first:
            put_span(s, work, work, start, at if piece == last - 1 else after)
        start = after


@inner
def namespace_of(
    s: State, title: U8, start: int, end: int, lexicon: StringTable
) -> tuple[int, int]:
    """The entry of a title's namespace, or ABSENT, and where the rest of the title starts."""
    colon = find(title, start, end, c.COLON)
    if colon < end:
        entry = look_up(s, lexicon, known.PREFIXES, title, start, colon)
        if known.NAMESPACE <= kind_of(lexicon, entry) & ~known.IS_LINKED <= known.CATEGORY:
            return entry, skip(title, colon + 1, end, c.IS_SPACE)
    return ABSENT, start


@inner
def _put_title(s: State, task: Task, work: U8, lexicon: StringTable, start: int, end: int) -> None:
    kind = kind_of(lexicon, task.entry + 0)
    prefix, name = namespace_of(s, work, start, end, lexicon)
    if kind >= n.NAMESPACE:
        if prefix != ABSENT:
            table = _NAMESPACE if kind == n.NAMESPACE else _NAMESPACE_NUMBER
            _put_word(s, work, lexicon, table, start, find(work, start, end, c.COLON))
        elif kind == n.NAMESPACE_NUMBER:
            put(s, work, c.ZERO)
        return
    start = start if kind == n.FULL_NAME else name
    if kind >= n.BASE_NAME and (s.has_subpages or prefix != ABSENT):
        first = last = find(work, start, end, c.SLASH)
        for at in range(first, end):
            last = at if work[at] == c.SLASH else last
        if kind != n.SUBPAGE_NAME:
            end = last if kind == n.BASE_NAME else first
        elif last < end:
            start = last + 1
    _put_joined(s, work, start, end, lexicon.data[task.entry + 1] != 0)


@inner
def _put_time(s: State, task: Task, work: U8, lexicon: StringTable, library: LibraryArrays) -> bool:
    """#time, for the year, month and day of a date such as 2000-12-31, or of the dump."""
    at, format_end = operand(task, work, 0)
    date, end = operand(task, work, 1)
    result = s.made
    if date == end:
        first, last = library_text(library, _TODAY, 0, len(_TODAY))
        put_span(s, work, library.texts, first, last)
        date, end = result, s.made
    month = min(find(work, date, end, c.MINUS) + 1, end)
    day = min(find(work, month, end, c.MINUS) + 1, end)
    day_end = skip(work, day, end, c.IS_DIGIT)
    if day == day_end or month != date + 5 or whole_number(work, month, day - 1) == 0:
        # A date in words is kept as its author wrote it.
        put_span(s, work, work, date, end)
        return date < end
    task.mark = s.made
    while at < format_end:
        code, after = work[at] + 0, at + 1
        if code == c.QUOTE or code == c.BACKSLASH:
            stop = find(work, after, format_end, code) if code == c.QUOTE else after + 1
            put_span(s, work, work, after, min(stop, format_end))
            after = stop + (code == c.QUOTE)
        elif code in (_FULL_MONTH, _SHORT_MONTH, c.SMALL_X):
            _put_word(
                s, work, lexicon, _MONTH if code == c.SMALL_X else _MONTH_NAME, month, day - 1
            )
            after += code == c.SMALL_X
        elif code == _YEAR:
            put_span(s, work, work, date, month - 1)
        elif code in (_DAY, _DAY_PADDED, _MONTH_NUMBER, _MONTH_PADDED):
            first, last = (day, day_end) if code in (_DAY, _DAY_PADDED) else (month, day - 1)
            is_trimmed = code in (_DAY, _MONTH_NUMBER) and work[first] == c.ZERO
            put_span(s, work, work, first + is_trimmed, last)
        elif is_a(code, c.IS_LETTER):
            return False
        else:
            put(s, work, code)
        at = after
    return True
