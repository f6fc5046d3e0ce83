"""Splits a template into arguments, finds them by name, and writes their values."""

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.text.utf8 import encode
from wikisense.wikitext import codes as c
from wikisense.wikitext import patterns
from wikisense.wikitext.lexicon import exact_entry, text_end
from wikisense.wikitext.reading import (
    copy,
    find,
    is_a,
    lowered,
    raised,
    read_character,
    seek,
    skip,
    trimmed,
)
from wikisense.wikitext.replacements import put, put_span
from wikisense.wikitext.state import ARGUMENTS, KEY_BYTES, State

_SPLITTERS = c.IS_PIPE | c.IS_EQUALS | c.IS_BRACKET | c.IS_STRUCTURE


@inner
def nesting_step(work: U8, at: int, end: int) -> tuple[int, int]:
    """How the markup at `at` changes the depth of links and blocks, and where it ends."""
    byte = work[at]
    if c.CLASSES[byte] & c.IS_BRACKET and at + 1 < end and work[at + 1] == byte:
        return (1 if byte == c.LEFT_BRACKET else -1), at + 2
    if c.CLASSES[byte] & c.IS_OPENER:
        return 1, at + 1
    return (-1 if byte == c.CLOSE else 0), at + 1


@inner
def next_argument(work: U8, at: int, end: int) -> tuple[int, int]:
    """The first equals sign, or ABSENT, and the end of the argument that starts at `at`."""
    equals, depth = ABSENT, 0
    while True:
        at = seek(work, at, end, _SPLITTERS)
        if at == end or (depth == 0 and work[at] == c.PIPE):
            return equals, at
        if depth == 0 and equals == ABSENT and work[at] == c.EQUALS:
            equals = at
        step, at = nesting_step(work, at, end)
        depth = max(depth + step, 0)


@inner
def whole_number(data: U8, start: int, end: int) -> int:
    """The value of a few digits; 0 for anything else."""
    if end - start > 4:
        return 0
    value = 0
    for at in range(start, end):
        if not c.CLASSES[data[at]] & c.IS_DIGIT:
            return 0
        value = 10 * value + (data[at] - c.ZERO)
    return value


@inner
def split_arguments(s: State, work: U8, at: int, end: int, has_names: bool) -> None:
    """Fill `s.arguments` from the separator at `at` on."""
    count = unnamed = 0
    while at < end:
        equals, stop = next_argument(work, at + 1, end)
        argument = s.arguments[count]
        count += 1
        if equals == ABSENT or not has_names:
            unnamed += 1
            argument.number, argument.start = unnamed, at + 1
            argument.name_start = argument.name_end = at + 1
        else:
            name_start, name_end = trimmed(work, at + 1, equals)
            argument.number, argument.start = whole_number(work, name_start, name_end), equals + 1
            argument.name_start, argument.name_end = name_start, name_end
        at = end if count == ARGUMENTS else stop
        argument.end = at
    s.argument_count = count


@inner
def value_of(s: State, work: U8, index: int) -> tuple[int, int]:
    """The trimmed span of an argument; an empty one for ABSENT."""
    if index == ABSENT:
        return 0, 0
    return trimmed(work, s.arguments[index].start + 0, s.arguments[index].end + 0)


@inner
def numbered(s: State, number: int) -> int:
    """The index of the argument with this number, or ABSENT. Of two, the later counts."""
    for index in range(s.argument_count - 1, -1, -1):
        if s.arguments[index].number == number:
            return index
    return ABSENT


@inner
def are_equal(left: U8, start: int, end: int, right: U8, right_start: int, right_end: int) -> bool:
    if end - start != right_end - right_start:
        return False
    while start < end and left[start] == right[right_start]:
        start, right_start = start + 1, right_start + 1
    return start == end


@inner
def _named(s: State, work: U8, names: U8, start: int, end: int) -> int:
    number = whole_number(names, start, end)
    if number:
        return numbered(s, number)
    is_last = end - start == 2 and names[start] == c.MINUS
    for index in range(s.argument_count - 1, -1, -1):
        argument = s.arguments[index]
        if is_last and argument.number:
            return index
        if are_equal(work, argument.name_start + 0, argument.name_end + 0, names, start, end):
            return index
    return ABSENT


@inner
def first_given(s: State, work: U8, names: U8, at: int, end: int) -> int:
    """The index of the first argument that is not empty, of names with pipes between them."""
    while at < end:
        stop = find(names, at, end, c.PIPE)
        index = _named(s, work, names, at, stop)
        value_start, value_end = value_of(s, work, index)
        if value_start < value_end:
            return index
        at = stop + 1
    return ABSENT


@inner
def put_number(s: State, work: U8, start: int, end: int) -> None:
    """Write a plain number with the language's separators, and anything else as it is."""
    digits = start + 1 if start < end and is_a(work[start] + 0, c.IS_OPERATOR) else start
    point = skip(work, digits, end, c.IS_DIGIT)
    if point < end and (work[point] != c.DOT or skip(work, point + 1, end, c.IS_DIGIT) < end):
        put_span(s, work, work, start, end)
        return
    is_grouped = point - digits >= 3 + s.grouping_digits
    for at in range(start, end):
        if s.made + 8 > len(work):
            return
        if is_grouped and digits < at < point and (point - at) % 3 == 0:
            s.made = encode(s.thousands + 0, work, s.made)
        s.made = encode(s.decimal + 0 if at == point else work[at] + 0, work, s.made)


@inner
def put_in_case(s: State, work: U8, at: int, end: int, case: int) -> None:
    while at < end and s.made + 4 <= len(work):
        if 0x80 <= work[at] < 0xC2 or work[at] > 0xF4:  # These stand in for markup.
            put(s, work, work[at] + 0)
            at += 1
        else:
            code, at = read_character(work, at, end)
            is_raised = case in (patterns.UPPER, patterns.CAPITAL)
            s.made = encode(raised(code) if is_raised else lowered(code), work, s.made)
        if case == patterns.CAPITAL or case == patterns.SMALL:
            break
    put_span(s, work, work, at, end)


@inner
def word_entry(s: State, work: U8, lexicon: StringTable, table: U8, start: int, end: int) -> int:
    """The entry of `work[start:end]` in the table of words that `table` names, or ABSENT."""
    if len(table) + end - start > KEY_BYTES:
        return ABSENT
    key = s.key[:]
    key[0] = c.COLON
    length = copy(table, 0, len(table), key, 1)
    key[length] = c.COLON
    return exact_entry(lexicon, key, 0, copy(work, start, end, key, length + 1))


@inner
def put_entry(s: State, work: U8, lexicon: StringTable, entry: int) -> None:
    put_span(s, work, lexicon.data, entry + 1, text_end(lexicon, entry))


@inner
def put_filtered(
    s: State, work: U8, lexicon: StringTable, filter_: U8, start: int, end: int
) -> None:
    if len(filter_) == 0:
        put_span(s, work, work, start, end)
    elif filter_[0] == patterns.NUMBER:
        put_number(s, work, start, end)
    elif filter_[0] <= patterns.CAPITAL:
        put_in_case(s, work, start, end, filter_[0] + 0)
    else:
        entry = word_entry(s, work, lexicon, filter_, start, end)
        if entry == ABSENT:
            put_span(s, work, work, start, end)
        else:
            put_entry(s, work, lexicon, entry)
