"""Byte strings compressed in small blocks, so that one can be read without the others."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import zstandard

from wikisense._core.arrays import I64, U8
from wikisense._core.strings import Strings
from wikisense.store.parts import Part, PartWriter

_BLOCK_BYTES = 1 << 14
# With a dictionary, this level stores a quarter less than level 1 does without, at 40 MB a second.
_LEVEL_WITH_DICTIONARY = 6
_MOST_DICTIONARY_BYTES = 1 << 20
_SAMPLE_BYTES_PER_DICTIONARY_BYTE = 8
_LEAST_SAMPLES = 64
NO_DICTIONARY: U8 = np.zeros(0, np.uint8)


class Compressed(NamedTuple):
    """Strings on their way to a part."""

    frames: Strings
    frame_bounds: I64  # in uncompressed bytes, as `offsets` is
    offsets: I64

    @classmethod
    def of(cls, strings: Strings, dictionary: U8 = NO_DICTIONARY) -> "Compressed":
        level = _LEVEL_WITH_DICTIONARY if len(dictionary) else 1
        compress = zstandard.ZstdCompressor(
            level, _loaded(dictionary), write_checksum=True, write_dict_id=False
        ).compress
        data = strings.data[strings.offsets[0] : strings.offsets[-1]]
        starts = range(0, len(data), _BLOCK_BYTES)
        frames = Strings.from_bytes([compress(data[at : at + _BLOCK_BYTES].data) for at in starts])
        bounds = np.array([*starts, len(data)], np.int64)
        return cls(frames, bounds, strings.offsets - strings.offsets[0])

    def strings(self) -> Strings:
        """The strings again, if they were compressed without a dictionary."""
        return Strings(_decompressed(self.frames.data, int(self.offsets[-1]), None), self.offsets)


def trained_dictionary(texts: Iterable[Strings]) -> U8:
    """The phrases that recur in these texts, which spare small blocks from spelling them out."""
    most = _MOST_DICTIONARY_BYTES * _SAMPLE_BYTES_PER_DICTIONARY_BYTE // _BLOCK_BYTES
    samples: list[bytes | bytearray | memoryview] = []
    for data, _ in texts:
        starts = range(0, len(data) - _BLOCK_BYTES, _BLOCK_BYTES)
        step = len(starts) // most + 1
        samples += [data[at : at + _BLOCK_BYTES].tobytes() for at in starts[::step]]
    if len(samples) < _LEAST_SAMPLES:
        return NO_DICTIONARY
    samples = samples[:: len(samples) // most or 1]
    size = min(len(samples), most) * _BLOCK_BYTES // _SAMPLE_BYTES_PER_DICTIONARY_BYTE
    trained = zstandard.train_dictionary(size, samples, k=100, d=8, steps=1)
    return np.frombuffer(trained.as_bytes(), np.uint8)


class BlocksWriter:
    def __init__(self, part: PartWriter, name: str, dictionary: U8 = NO_DICTIONARY) -> None:
        self._part, self._name = part, name
        if len(dictionary):
            part.append(f"{name}.dictionary", dictionary)

    def append(self, compressed: Compressed) -> None:
        self._part.append_runs(f"{self._name}.frames", compressed.frames)
        self._part.append_offsets(f"{self._name}.frame_bounds", compressed.frame_bounds)
        self._part.append_offsets(f"{self._name}.offsets", compressed.offsets)


class Blocks:
    """String `i` is the uncompressed bytes from `offsets[i]` to `offsets[i + 1]`."""

    def __init__(self, part: Part, name: str) -> None:
        self._part, self._name = part, name
        self._frames = part.columns(f"{name}.frames", Strings)
        self._frame_bounds: I64 = part.array(f"{name}.frame_bounds")
        has_dictionary = part.has(f"{name}.dictionary")
        self._dictionary = _loaded(part.array(f"{name}.dictionary")) if has_dictionary else None
        # The first decompressor prepares the dictionary, which threads must not do at once.
        zstandard.ZstdDecompressor(self._dictionary)

    @cached_property
    def offsets(self) -> I64:
        return self._part.array(f"{self._name}.offsets")

    def raw(self, number: int) -> bytes:
        return self.between(*self.offsets[number : number + 2].tolist()).tobytes()

    def strings(self, numbers: range) -> Strings:
        """Consecutive strings, read in one go."""
        offsets = self.offsets[numbers.start : numbers.stop + 1].astype(np.int64)
        return Strings(self.between(int(offsets[0]), int(offsets[-1])), offsets - offsets[0])

    def between(self, start: int, end: int) -> U8:
        """The uncompressed bytes from `start` to `end`."""
        if start == end:
            return np.empty(0, np.uint8)
        bounds, (frames, offsets) = self._frame_bounds, self._frames
        first, last = int(bounds.searchsorted(start, "right")) - 1, int(bounds.searchsorted(end))
        base = int(bounds[first])
        size = int(bounds[last]) - base
        data = _decompressed(frames[offsets[first] : offsets[last]], size, self._dictionary)
        return data[start - base : end - base]


def _loaded(dictionary: U8) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(dictionary.tobytes()) if len(dictionary) else None


def _decompressed(frames: U8, size: int, dictionary: zstandard.ZstdCompressionDict | None) -> U8:
    decompressor = zstandard.ZstdDecompressor(dictionary)
    reader = decompressor.stream_reader(frames.data, read_across_frames=True)
    # One byte more than there is, so that the last block's checksum is read too.
    return np.frombuffer(reader.read(size + 1), np.uint8)
