"""Many strings in two arrays, and the hash table that numbers them, with no object per string."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT as ABSENT
from wikisense._core.arrays import I32, I64, U8, Array, Bools, Out, lengths_of, offsets_of
from wikisense._core.jit.kernel import checked, inner, kernel, prefetch

_LOW_32_BITS = 0xFFFFFFFF
_AHEAD = 32
# How full a stored table is.
_LOAD = 0.7


class Strings(NamedTuple):
    """UTF-8 strings end to end: string `i` is `data[offsets[i] : offsets[i + 1]]`."""

    data: U8
    offsets: I64

    @classmethod
    def from_bytes(cls, items: Sequence[bytes]) -> "Strings":
        offsets = np.fromiter(accumulate(map(len, items), initial=0), np.int64, len(items) + 1)
        return cls(np.frombuffer(b"".join(items), np.uint8), offsets)

    @classmethod
    def from_texts(cls, items: Iterable[str]) -> "Strings":
        """A lone surrogate becomes `?`, which keeps offsets in code points true."""
        return cls.from_bytes([item.encode(errors="replace") for item in items])

    @classmethod
    def from_spans(cls, data: U8, starts: Array, ends: Array) -> "Strings":
        """Copies of `data[start:end]`."""
        offsets = offsets_of(ends - starts)
        copied = np.empty(offsets[-1], np.uint8)
        _copy_spans(data, np.ascontiguousarray(starts, np.int64), offsets, copied)
        return cls(copied, offsets)

    @classmethod
    def joined(cls, parts: Sequence["Strings"]) -> "Strings":
        parts = parts or [cls.from_bytes([])]
        data = [part.data[part.offsets[0] : part.offsets[-1]] for part in parts]
        lengths = [part.lengths for part in parts]
        return cls(np.concatenate(data), offsets_of(np.concatenate(lengths)))

    @property
    def size(self) -> int:
        """How many strings there are."""
        return len(self.offsets) - 1

    @property
    def lengths(self) -> I64:
        return lengths_of(self.offsets)

    def raw(self, number: int) -> bytes:
        return self.data[self.offsets[number] : self.offsets[number + 1]].tobytes()

    def text(self, number: int) -> str:
        return self.raw(number).decode()

    def texts_of(self, numbers: Array) -> list[str]:
        data, starts, ends = self.data.data, self.offsets[numbers], self.offsets[numbers + 1]
        return [
            str(data[a:b], "utf-8") for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
        ]

    def raws(self) -> list[bytes]:
        data = self.data[self.offsets[0] : self.offsets[-1]].tobytes()
        return [data[a:b] for a, b in pairwise((self.offsets - self.offsets[0]).tolist())]

    def texts(self) -> list[str]:
        return [item.decode() for item in self.raws()]

    def take(self, numbers: Array) -> "Strings":
        """The strings picked by an array of numbers or by a mask."""
        return Strings.from_spans(self.data, self.offsets[:-1][numbers], self.offsets[1:][numbers])

    def emptied(self, chosen: Bools) -> "Strings":
        """These strings, with an empty one wherever `chosen` is true."""
        starts = self.offsets[:-1]
        return Strings.from_spans(self.data, starts, np.where(chosen, starts, self.offsets[1:]))

    def replaced(self, chosen: Bools, others: "Strings") -> "Strings":
        """These strings, with `others` in turn standing where `chosen` is true."""
        numbers = np.arange(self.size)
        numbers[chosen] = self.size + np.arange(others.size)
        return Strings.joined([self, others]).take(numbers)

    def prefixed(self, prefixes: "Strings") -> "Strings":
        """Each string with its own prefix before it."""
        turns = np.arange(2 * self.size).reshape(2, -1).T.ravel()
        data, offsets = Strings.joined([prefixes, self]).take(turns)
        return Strings(data, offsets[::2].copy())

    def between(self, start: int, stop: int) -> "Strings":
        """A view of consecutive strings. Its offsets need not start at 0."""
        return Strings(self.data, self.offsets[start : stop + 1])


class StringTable(NamedTuple):
    """Distinct strings, found by hash and linear probing.

    A slot is 0, or a string's number plus one. The bits that it leaves free hold part of the hash.
    """

    data: U8
    offsets: I64
    slots: I32

    @classmethod
    def of(cls, texts: Iterable[str]) -> "StringTable":
        """A small table, made without Numba. Repeats keep their first number."""
        strings = Strings.from_texts(dict.fromkeys(texts))
        slots = np.zeros(2 * strings.size + 1, np.int32)
        _fill_slots(strings.data, strings.offsets, slots)
        return cls(*strings, slots)

    @classmethod
    def of_distinct(cls, strings: Strings, slot_count: int | None = None) -> "StringTable":
        """A table of any size. By default it has as few slots as keep look-ups quick."""
        slots = np.zeros(slot_count or int(strings.size / _LOAD) + 1, np.int32)
        _fill_many_slots(strings.data, strings.offsets.astype(np.int64, copy=False), slots)
        return cls(*strings, slots)

    @property
    def strings(self) -> Strings:
        return Strings(self.data, self.offsets)

    def find(self, text: str) -> int:
        """The number of one string, or ABSENT. Does not load Numba."""
        data = np.frombuffer(text.encode(errors="replace"), np.uint8)
        return int(find_span(self, data, 0, len(data)))

    def find_all(self, strings: Strings) -> I32:
        """The number of each string, or ABSENT."""
        numbers = np.empty(strings.size, np.int32)
        _find_all(self, strings, numbers)
        return numbers


class Numbering:
    """A growing StringTable: numbers distinct strings in the order in which they first come."""

    def __init__(self) -> None:
        self.size = 0
        self._room = StringTable(
            np.empty(1 << 16, np.uint8), np.zeros(1 << 11, np.int64), np.zeros(1 << 12, np.int32)
        )

    @property
    def table(self) -> StringTable:
        data, offsets, slots = self._room
        return StringTable(data[: offsets[self.size]], offsets[: self.size + 1], slots)

    def add(self, strings: Strings) -> I32:
        """The number of each string, new or known."""
        return self.add_spans(strings.data, strings.offsets[:-1], strings.offsets[1:])

    def add_spans(self, data: U8, starts: I64, ends: I64) -> I32:
        numbers = np.empty(len(starts), np.int32)
        done = 0
        while True:
            rest = starts[done:], ends[done:], numbers[done:]
            added, self.size = _number_spans(self._room, self.size, data, *rest)
            done += added
            if done == len(starts):
                return numbers
            self._grow(int(ends[done] - starts[done]))

    def _grow(self, wanted_bytes: int) -> None:
        data, offsets, slots = self._room
        used = int(offsets[self.size])
        if used + wanted_bytes > len(data):
            data = _extended(data[:used], 2 * (used + wanted_bytes))
        else:
            offsets = _extended(offsets, 2 * len(offsets))
            slots = StringTable.of_distinct(self.table.strings, 2 * len(slots)).slots
        self._room = StringTable(data, offsets, slots)


def _extended(array: Array, length: int) -> Array:
    longer = np.empty(length, array.dtype)
    longer[: len(array)] = array
    return longer


@inner
def hash_span(data: U8, start: int, end: int) -> int:
    """FNV-1a with its high bits folded down, cut to 31 bits. Stored tables depend on it."""
    code = 0x811C9DC5
    for byte in data[start:end]:
        code = ((code ^ int(byte)) * 0x01000193) & _LOW_32_BITS
    return (code ^ (code >> 15)) & 0x7FFFFFFF


@inner
@checked
def find_span(table: StringTable, data: U8, start: int, end: int) -> int:
    """The number of `data[start:end]` in the table, or ABSENT."""
    slot = _slot(table, hash_span(data, start, end), data, start, end)
    return int(table.slots[slot] & _number_mask(table.slots)) - 1


@inner
def _number_mask(slots: I32) -> int:
    """The low bits of a slot: enough of them for the number of any string in the table."""
    mask = len(slots)
    for shift in (1, 2, 4, 8, 16):
        mask |= mask >> shift
    return mask


@inner
def _tag(code: int, mask: int) -> int:
    return (code * (mask + 1)) & 0x7FFFFFFF


@inner
def _home(slots: I32, code: int) -> int:
    return (((code * 0x9E3779B1) & _LOW_32_BITS) * len(slots)) >> 32


@inner
@checked
def _slot(table: StringTable, code: int, data: U8, start: int, end: int) -> int:
    """The slot that holds this string, or the empty one where it belongs."""
    mask, slot = _number_mask(table.slots), _home(table.slots, code)
    tag = _tag(code, mask)
    for _ in range(len(table.slots)):
        entry = table.slots[slot]
        if entry == 0:
            return slot
        if entry ^ tag <= mask:
            number = (entry & mask) - 1
            stored = table.data[table.offsets[number] : table.offsets[number + 1]]
            if same_bytes(stored, data[start:end]):
                return slot
        slot = slot + 1 if slot + 1 < len(table.slots) else 0
    raise IndexError("a string table has no empty slot")


@inner
def _fill_slots(data: U8, offsets: I64, slots: I32) -> None:
    mask = _number_mask(slots)
    for number in range(len(offsets) - 1):
        code = hash_span(data, offsets[number], offsets[number + 1])
        slot = _home(slots, code)
        while slots[slot] != 0:
            slot = slot + 1 if slot + 1 < len(slots) else 0
        slots[slot] = _tag(code, mask) | (number + 1)


@kernel
def _fill_many_slots(data: U8, offsets: I64, slots: Out[I32]) -> None:
    _fill_slots(data, offsets, slots)


@inner
def same_bytes(left: U8, right: U8) -> bool:
    if len(left) != len(right):
        return False
    difference = 0
    for at in range(len(left)):
        difference |= left[at] ^ right[at]
    return difference == 0


@inner
def copy_bytes(source: U8, target: U8) -> None:
    """Copy `source` to the start of `target`. Slice assignment is far slower in Numba."""
    for at in range(min(len(source), len(target))):
        target[at] = source[at]


@kernel
def _copy_spans(data: U8, starts: I64, offsets: I64, copied: Out[U8]) -> None:
    for span, start in enumerate(starts):
        length = offsets[span + 1] - offsets[span]
        copy_bytes(data[start : start + length], copied[offsets[span] :])


@inner
def _hash_ahead(table: StringTable, data: U8, starts: I64, ends: I64, codes: I32) -> None:
    """Hash the next few spans, and start to fetch their slots, which are seldom in cache.

    `codes` is where the spans' numbers will go.
    """
    for span in range(len(codes)):
        codes[span] = hash_span(data, starts[span], ends[span])
        prefetch(table.slots, _home(table.slots, codes[span]))


@kernel
def _find_all(table: StringTable, strings: Strings, numbers: Out[I32]) -> None:
    find_spans(table, strings, numbers)


@inner
def find_spans(table: StringTable, strings: Strings, numbers: I32) -> None:
    data, starts, ends = strings.data, strings.offsets[:-1], strings.offsets[1:]
    for at in range(len(numbers)):
        if at % _AHEAD == 0:
            _hash_ahead(table, data, starts[at:], ends[at:], numbers[at : at + _AHEAD])
        slot = _slot(table, numbers[at], data, starts[at], ends[at])
        numbers[at] = (table.slots[slot] & _number_mask(table.slots)) - 1


@kernel
def _number_spans(
    room: Out[StringTable], size: int, data: U8, starts: I64, ends: I64, out: Out[I32]
) -> tuple[int, int]:
    """Number spans until the room runs out. Returns how many are done, and the new size."""
    mask = _number_mask(room.slots)
    for span in range(len(starts)):
        if span % _AHEAD == 0:
            _hash_ahead(room, data, starts[span:], ends[span:], out[span : span + _AHEAD])
        start, end, code = starts[span], ends[span], int(out[span])
        slot = _slot(room, code, data, start, end)
        if room.slots[slot] == 0:
            used = room.offsets[size]
            if size + 1 == len(room.offsets) or used + end - start > len(room.data):
                return span, size
            copy_bytes(data[start:end], room.data[used:])
            room.offsets[size + 1] = used + end - start
            room.slots[slot] = _tag(code, mask) | (size + 1)
            size += 1
        out[span] = (room.slots[slot] & mask) - 1
    return len(starts), size
