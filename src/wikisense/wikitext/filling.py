"""Writes the text of an inline template: by its pattern, or by code for the few that need it."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import patterns as p
from wikisense.wikitext.arguments import (
    are_equal,
    first_given,
    numbered,
    put_entry,
    put_filtered,
    put_number,
    value_of,
    whole_number,
    word_entry,
)
from wikisense.wikitext.reading import find, is_a, seek, skip
from wikisense.wikitext.replacements import put, put_span
from wikisense.wikitext.state import State

_RANGE = np.frombuffer(b"range", np.uint8)
_UNIT = np.frombuffer(b"unit", np.uint8)
_POWER = np.frombuffer(b"power", np.uint8)
# As in "1 by 2 by 3 m" or "5 ft 7 in".
_QUANTITY_PARTS = 4


@inner
def fill_pattern(s: State, work: U8, lexicon: StringTable, at: int) -> None:
    """Run the compiled pattern at `at` on `s.arguments`."""
    pattern = lexicon.data
    depth = 0
    while pattern[at] != 0:
        byte = pattern[at] + 0
        at += 1
        if byte == p.GROUP:
            s.group_starts[depth] = s.made
            depth += 1
        elif byte == p.GROUP_END:
            depth -= 1
        elif byte == p.OTHERWISE:
            at = _skip_choices(pattern, at, p.GROUP_END)
        elif p.WRITE <= byte <= p.TEST:
            succeeded, at = _operate(s, work, lexicon, byte, at)
            if depth > 0 and not succeeded:
                s.made = s.group_starts[depth - 1]
                at = _skip_choices(pattern, at, p.OTHERWISE)
                at += pattern[at] == p.OTHERWISE
        else:
            put(s, work, byte)


@inner
def _skip_choices(pattern: U8, at: int, wanted: int) -> int:
    """The next `wanted` byte of this group, or else its end."""
    depth = 0
    while depth > 0 or (pattern[at] != wanted and pattern[at] != p.GROUP_END):
        if pattern[at] == p.GROUP:
            depth += 1
        elif pattern[at] == p.GROUP_END:
            depth -= 1
        at += 1
    return at


@inner
def _operate(s: State, work: U8, lexicon: StringTable, operation: int, at: int) -> tuple[bool, int]:
    """Whether the operation found its argument, and where the pattern goes on."""
    pattern = lexicon.data
    names_end = find(pattern, at, len(pattern), p.FIELD_END)
    filter_end = find(pattern, names_end + 1, len(pattern), p.FIELD_END)
    end = find(pattern, filter_end + 1, len(pattern), p.FIELD_END)
    filter_, extra = pattern[names_end + 1 : filter_end], pattern[filter_end + 1 : end]
    if operation == p.WRITE_ALL:
        first = max(whole_number(pattern, at, names_end), 1)
        return _put_all(s, work, lexicon, first, filter_, extra), end + 1
    index = first_given(s, work, pattern, at, names_end)
    if index == ABSENT:
        return False, end + 1
    start, stop = value_of(s, work, index)
    if operation == p.TEST and len(filter_):
        return _passes(s, work, lexicon, filter_, start, stop), end + 1
    if operation == p.TEST:
        return len(extra) == 0 or _is_among(work, start, stop, extra), end + 1
    argument = s.arguments[index]
    if argument.name_start == argument.name_end and len(filter_) == 0:
        # An unnamed argument keeps its outer spaces where they meet the sentence.
        start = argument.start + 0 if s.made == s.stop else start
        stop = argument.end + 0 if pattern[end + 1] == 0 else stop
    put_filtered(s, work, lexicon, filter_, start, stop)
    return True, end + 1


@inner
def _passes(s: State, work: U8, lexicon: StringTable, filter_: U8, start: int, end: int) -> bool:
    """Whether a value is in a table of words or, for the filter `upper`, all capitals."""
    if filter_[0] > p.CAPITAL:
        return word_entry(s, work, lexicon, filter_, start, end) != ABSENT
    while start < end and is_a(work[start] + 0, c.IS_LETTER) and not work[start] & c.CASE_BIT:
        start += 1
    return start == end


@inner
def _is_among(work: U8, start: int, end: int, values: U8) -> bool:
    at = 0
    while at < len(values):
        stop = find(values, at, len(values), c.PIPE)
        if are_equal(work, start, end, values, at, stop):
            return True
        at = stop + 1
    return False


@inner
def _put_all(s: State, work: U8, lexicon: StringTable, first: int, filter_: U8, glue: U8) -> bool:
    found = False
    for index in range(s.argument_count):
        start, end = value_of(s, work, index)
        if s.arguments[index].number >= first and start < end:
            if found:
                put_span(s, work, glue, 0, len(glue))
            put_filtered(s, work, lexicon, filter_, start, end)
            found = True
    return found


@inner
def _is_quantity(work: U8, start: int, end: int) -> bool:
    return (
        start < end
        and not is_a(work[start] + 0, c.IS_LETTER)
        and (seek(work, start, end, c.IS_DIGIT) < end)
    )


@inner
def fill_quantity(s: State, work: U8, lexicon: StringTable) -> None:
    """{{convert}}: the quantity as its author gave it, without the conversion."""
    for number in range(1, 2 * _QUANTITY_PARTS, 2):
        start, end = value_of(s, work, numbered(s, number))
        plus = find(work, min(start + 1, end), end, c.PLUS)
        if plus < end:
            work[plus] = c.SPACE  # 2+1/2 is two and a half.
        put_number(s, work, start, end)
        start, end = value_of(s, work, numbered(s, number + 1))
        entry = word_entry(s, work, lexicon, _RANGE, start, end)
        if entry != ABSENT:
            put_entry(s, work, lexicon, entry)
            continue
        put(s, work, c.SPACE)
        # The unit e6m3 is a million cubic metres.
        power = skip(work, min(start + 1, end), end, c.IS_DIGIT)
        entry = word_entry(s, work, lexicon, _POWER, start, power)
        if entry != ABSENT:
            put_entry(s, work, lexicon, entry)
            start = power
        put_filtered(s, work, lexicon, _UNIT, start, end)
        start, end = value_of(s, work, numbered(s, number + 2))
        unit_start, unit_end = value_of(s, work, numbered(s, number + 3))
        if unit_start == unit_end or not _is_quantity(work, start, end):
            return
        put(s, work, c.SPACE)
