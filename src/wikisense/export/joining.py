"""Builds output text a column at a time: escapes, digits, and pieces joined row by row."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, U8, Array, Out, offsets_of
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings, copy_bytes
from wikisense.text.utf8 import decode

# A string for each row, or the same bytes in all of them.
Piece = Strings | bytes

# What becomes of a byte. The last two are for JSON, and look at the character that it starts.
KEPT, REPLACED, CODED, CODED_IF_LINE_BREAK = range(4)

_HEX = np.frombuffer(b"0123456789abcdef", np.uint8)
_BACKSLASH, _U, _ZERO, _MINUS = b"\\u0-"
_LONGEST_ESCAPE = 6
_LONGEST_NUMBER = 20


class Escapes(NamedTuple):
    """An action and a replacement for each of the 256 bytes."""

    actions: U8
    data: U8
    offsets: I64

    @classmethod
    def like(cls, escape: Callable[[bytes], bytes]) -> "Escapes":
        """The table of a function that treats each byte alone."""
        singles = [bytes([byte]) for byte in range(256)]
        actions = [KEPT if escape(single) == single else REPLACED for single in singles]
        table = Strings.from_bytes([escape(single) for single in singles])
        if table.lengths.max() > _LONGEST_ESCAPE:
            raise ValueError(f"an escape is longer than {_LONGEST_ESCAPE} bytes")
        return cls(np.array(actions, np.uint8), *table)


def escaped(strings: Strings, escapes: Escapes) -> Strings:
    # Room that is never written is never resident.
    room = _LONGEST_ESCAPE * int(strings.offsets[-1] - strings.offsets[0])
    out = Strings(np.empty(room, np.uint8), np.zeros(strings.size + 1, np.int64))
    _escape(strings, escapes, out)
    return Strings(out.data[: out.offsets[-1]], out.offsets)


def digits(numbers: Array, width: int = 1) -> Strings:
    """Whole numbers in decimal, with zeros in front to fill `width`."""
    room = max(width + 1, _LONGEST_NUMBER) * len(numbers)
    out = Strings(np.empty(room, np.uint8), np.zeros(len(numbers) + 1, np.int64))
    _write_digits(np.ascontiguousarray(numbers, np.int64), width, out)
    return Strings(out.data[: out.offsets[-1]], out.offsets)


def chosen(options: Sequence[str], numbers: Array) -> Strings:
    """The option with each number; for a mask, the second where it is true."""
    return Strings.from_texts(options).take(numbers.astype(np.intp))


def concatenated(pieces: Sequence[Piece]) -> Strings:
    """For each row, its pieces end to end. At least one piece must be Strings."""
    columns = [piece for piece in pieces if isinstance(piece, Strings)]
    literals = [b""]
    for piece in pieces:
        if isinstance(piece, Strings):
            literals.append(b"")
        else:
            literals[-1] += piece
    lengths = np.full(columns[0].size, sum(map(len, literals)), np.int64)
    for column in columns:
        lengths += column.lengths
    offsets = offsets_of(lengths)
    data, cursors = np.empty(offsets[-1], np.uint8), offsets[:-1].copy()
    nothing = Strings(data[:0], np.zeros_like(offsets))
    for literal, column in zip(literals, [*columns, nothing], strict=True):
        _append(np.frombuffer(literal, np.uint8), column, data, cursors)
    return Strings(data, offsets)


@kernel
def _append(literal: U8, column: Strings, out: Out[U8], cursors: Out[I64]) -> None:
    for row in range(len(cursors)):
        start, end = column.offsets[row], column.offsets[row + 1]
        copy_bytes(literal, out[cursors[row] :])
        copy_bytes(column.data[start:end], out[cursors[row] + len(literal) :])
        cursors[row] += len(literal) + end - start


@kernel
def _write_digits(numbers: I64, width: int, out: Out[Strings]) -> None:
    ten, end = np.uint64(10), 0
    for row, number in enumerate(numbers):
        if number < 0:
            out.data[end] = _MINUS
            end += 1
        count, rest = 0, np.uint64(abs(number))
        while rest > 0 or count < width:
            count, rest = count + 1, rest // ten
        rest = np.uint64(abs(number))
        for place in range(end + count - 1, end - 1, -1):
            out.data[place] = np.uint64(_ZERO) + rest % ten
            rest //= ten
        end += count
        out.offsets[row + 1] = end


@kernel
def _escape(strings: Strings, escapes: Escapes, out: Out[Strings]) -> None:
    end = 0
    for row in range(len(strings.offsets) - 1):
        text = strings.data[strings.offsets[row] : strings.offsets[row + 1]]
        at = 0
        while at < len(text):
            kept = _copy_kept(text[at:], escapes.actions, out.data[end:])
            at, end = at + kept, end + kept
            if at < len(text):
                read, written = _escape_one(text[at:], escapes, out.data[end:])
                at, end = at + read, end + written
        out.offsets[row + 1] = end


@inner
def _copy_kept(text: U8, actions: U8, out: U8) -> int:
    for at in range(len(text)):
        if actions[text[at]] != KEPT:
            return at
        out[at] = text[at]
    return len(text)


@inner
def _escape_one(text: U8, escapes: Escapes, out: U8) -> tuple[int, int]:
    """How many bytes were read, and how many written."""
    action = escapes.actions[text[0]]
    if action == REPLACED:
        replacement = escapes.data[escapes.offsets[text[0]] : escapes.offsets[text[0] + 1]]
        copy_bytes(replacement, out)
        return 1, len(replacement)
    point, length = decode(text, 0)
    if action == CODED_IF_LINE_BREAK and point not in (0x85, 0x2028, 0x2029):
        copy_bytes(text[:length], out)
        return length, length
    if point < 0x10000:
        _write_code_unit(point, out)
        return length, 6
    _write_code_unit(0xD800 + ((point - 0x10000) >> 10), out)
    _write_code_unit(0xDC00 + (point & 0x3FF), out[6:])
    return length, 12


@inner
def _write_code_unit(unit: int, out: U8) -> None:
    out[0], out[1] = _BACKSLASH, _U
    for place in range(4):
        out[5 - place] = _HEX[(unit >> (4 * place)) & 15]
