"""The kernel that turns the rows of INSERT statements into columns."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import copy_bytes, same_bytes

# Why a scan stopped. They are negative, since the steps return one in place of a position.
STATEMENT_ENDED, NEEDS_MORE, BAD_SYNTAX, WRONG_WIDTH, NOT_A_NUMBER = -1, -2, -3, -4, -5
UNWANTED = -1

_OPEN, _CLOSE, _COMMA, _SEMICOLON, _QUOTE, _DOUBLE_QUOTE, _BACKSLASH = b"(),;'\"\\"
_ZERO, _MINUS, _UNDERSCORE, _PERCENT, _X = b"0-_%x"
_LOWER_CASE = 0x20
_NULL_LENGTH = -1
_NULL = np.frombuffer(b"null", np.uint8)
_LARGEST = 2**63 - 1


def _byte_set(members: bytes) -> U8:
    return np.isin(np.arange(256), list(members)).astype(np.uint8)


_SPACE = _byte_set(b" \t\r\n")
_NUMERIC = _byte_set(b"0123456789+-.eE")
_WORD = np.array([chr(b).isalnum() or b in b"_+-." for b in range(128)] + [0] * 128, np.uint8)
_UNESCAPED = np.frombuffer(bytes.maketrans(b"0bnrtZ", b"\0\b\n\r\t\x1a"), np.uint8)
_NOT_HEX = 16
_HEX = np.full(256, _NOT_HEX, np.uint8)
_HEX[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]


class Layout(NamedTuple):
    """How a statement begins, and for each value of a row the column it fills, or UNWANTED."""

    head: U8
    number_column: I64
    text_column: I64


class Columns(NamedTuple):
    """Room for a batch: each array has one line for each wanted column of its kind."""

    numbers: I64
    texts: U8
    offsets: I64


@kernel
def scan_rows(
    data: U8, at: int, layout: Layout, columns: Out[Columns], value: Out[U8]
) -> tuple[int, int, int]:
    """Read whole rows from `at` on, through every following statement with the same head.

    Returns how many there were, where the first unread row or statement starts, and why.
    """
    rows = 0
    while True:
        at = _skip_space(data, at)
        end = _row(data, at, layout, columns, rows, value)
        if end < 0:
            return rows, at, end
        rows += 1
        at = end
        if data[end - 1] == _SEMICOLON:
            at = _skip_space(data, at)
            if not same_bytes(data[at : at + len(layout.head)], layout.head):
                return rows, at, STATEMENT_ENDED
            at += len(layout.head)


@inner
def _row(data: U8, at: int, layout: Layout, columns: Columns, row: int, value: U8) -> int:
    """Store one row. Returns the position after the comma or semicolon that follows it."""
    width = len(layout.number_column)
    at = _expect(data, at, _OPEN, _OPEN)
    for field in range(width):
        if at < 0:
            return at
        at, length = _value(data, _skip_space(data, at), value)
        if at < 0:
            return at
        at = _expect(data, at, _COMMA, _CLOSE)
        if at < 0:
            return at
        if (data[at - 1] == _CLOSE) != (field == width - 1):
            return WRONG_WIDTH
        column = layout.number_column[field]
        if column != UNWANTED:
            columns.numbers[column, row], whole = _number(value, length)
            if not whole:
                return NOT_A_NUMBER
        column = layout.text_column[field]
        if column != UNWANTED:
            used, length = columns.offsets[column, row], max(length, 0)
            copy_bytes(value[:length], columns.texts[column, used:])
            columns.offsets[column, row + 1] = used + length
    return _expect(data, at, _COMMA, _SEMICOLON)


@inner
def _skip_space(data: U8, at: int) -> int:
    while at < len(data) and _SPACE[data[at]]:
        at += 1
    return at


@inner
def _expect(data: U8, at: int, one: int, other: int) -> int:
    at = _skip_space(data, at)
    if at == len(data):
        return NEEDS_MORE
    return at + 1 if data[at] == one or data[at] == other else BAD_SYNTAX


@inner
def _word_end(data: U8, at: int) -> int:
    while at < len(data) and _WORD[data[at]]:
        at += 1
    return at


@inner
def _value(data: U8, at: int, value: U8) -> tuple[int, int]:
    """Decode one literal into `value`. Returns the position after it, and its length."""
    if at < len(data) and data[at] == _UNDERSCORE:  # A character set, as in _binary 'text'.
        at = _skip_space(data, _word_end(data, at))
    end = _word_end(data, at)
    if end == len(data):
        return NEEDS_MORE, 0
    if data[end] != _QUOTE and data[end] != _DOUBLE_QUOTE:
        return _bare(data[at:end], end, value)
    after, length = _quoted(data, end, value)
    if end == at or after < 0:
        return after, length
    if end == at + 1 and data[at] | _LOWER_CASE == _X:
        return _hexadecimal(value[:length], after, value)
    return BAD_SYNTAX, 0


@inner
def _bare(word: U8, end: int, value: U8) -> tuple[int, int]:
    if len(word) > 2 and word[0] == _ZERO and word[1] == _X:
        return _hexadecimal(word[2:], end, value)
    numeric = len(word) > 0
    for at in range(len(word)):
        value[at] = word[at] | _LOWER_CASE
        numeric &= _NUMERIC[word[at]] != 0
    if numeric:
        return end, len(word)
    return (end if same_bytes(value[: len(word)], _NULL) else BAD_SYNTAX), _NULL_LENGTH


@inner
def _quoted(data: U8, at: int, value: U8) -> tuple[int, int]:
    quote = data[at]
    length = 0
    at += 1
    while at + 1 < len(data):
        byte = data[at]
        if byte == quote:
            at += 1
            if data[at] != quote:
                return at, length
        elif byte == _BACKSLASH:
            at += 1
            byte = _UNESCAPED[data[at]]
            if byte in (_PERCENT, _UNDERSCORE):  # MySQL keeps the backslash before these two.
                value[length] = _BACKSLASH
                length += 1
        value[length] = byte
        length += 1
        at += 1
    return NEEDS_MORE, 0


@inner
def _hexadecimal(digits: U8, end: int, value: U8) -> tuple[int, int]:
    for at in range(len(digits) // 2):
        high, low = _HEX[digits[2 * at]], _HEX[digits[2 * at + 1]]
        if high == _NOT_HEX or low == _NOT_HEX:
            return BAD_SYNTAX, 0
        value[at] = 16 * high + low
    return (BAD_SYNTAX if len(digits) % 2 else end), len(digits) // 2


@inner
def _number(value: U8, length: int) -> tuple[int, bool]:
    """The integer that a value spells, and whether it does spell one that fits in 64 bits."""
    if length == _NULL_LENGTH:
        return -1, True
    first = 1 if length > 0 and value[0] == _MINUS else 0
    number = 0
    for at in range(first, length):
        digit = int(np.int64(value[at])) - _ZERO
        if not 0 <= digit <= 9 or number > (_LARGEST - digit) // 10:
            return 0, False
        number = 10 * number + digit
    return (-number if first else number), length > first
