"""Byte strings compressed in small blocks, so that one can be read without the others."""

from typing import NamedTuple

import numpy as np
import zstandard

from wikisense._core.arrays import I64, U8, Array
from wikisense._core.strings import Strings
from wikisense.store.parts import Part, PartWriter

_BLOCK_BYTES = 1 << 16


class Compressed(NamedTuple):
    """Strings on their way to a part."""

    frames: Strings
    frame_bounds: I64  # in uncompressed bytes, as `offsets` is
    offsets: I64

    @classmethod
    def of(cls, strings: Strings) -> "Compressed":
        compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        data = strings.data[strings.offsets[0] : strings.offsets[-1]]
        starts = range(0, len(data), _BLOCK_BYTES)
        frames = Strings.from_bytes([compress(data[at : at + _BLOCK_BYTES].data) for at in starts])
        bounds = np.array([*starts, len(data)], np.int64)
        return cls(frames, bounds, strings.offsets - strings.offsets[0])


class BlocksWriter:
    def __init__(self, part: PartWriter, name: str) -> None:
        self._part, self._name, self._end = part, name, 0

    def append(self, compressed: Compressed, kept: Array) -> None:
        """Add the strings that `kept` picks. The others stay in the blocks, out of reach."""
        self._part.append_runs(f"{self._name}.frames", compressed.frames)
        self._part.append_offsets(f"{self._name}.frame_bounds", compressed.frame_bounds)
        self._part.append(f"{self._name}.starts", compressed.offsets[:-1][kept] + self._end)
        self._part.append(f"{self._name}.ends", compressed.offsets[1:][kept] + self._end)
        self._end += int(compressed.offsets[-1])


class Blocks:
    """String `i` is the uncompressed bytes from `starts[i]` to `ends[i]`."""

    def __init__(self, part: Part, name: str) -> None:
        self.starts: I64 = part.array(f"{name}.starts")
        self.ends: I64 = part.array(f"{name}.ends")
        self._frames = part.columns(f"{name}.frames", Strings)
        self._frame_bounds: I64 = part.array(f"{name}.frame_bounds")

    def raw(self, number: int) -> bytes:
        return self.between(int(self.starts[number]), int(self.ends[number])).tobytes()

    def between(self, start: int, end: int) -> U8:
        """The uncompressed bytes from `start` to `end`."""
        first = int(np.searchsorted(self._frame_bounds, start, "right")) - 1
        last = int(np.searchsorted(self._frame_bounds, end))
        frames = self._frames.data[self._frames.offsets[first] : self._frames.offsets[last]]
        base = int(self._frame_bounds[first])
        reader = zstandard.ZstdDecompressor().stream_reader(frames.data, read_across_frames=True)
        # One byte more than there is, so that the last block's checksum is read too.
        data = np.frombuffer(reader.read(int(self._frame_bounds[last]) - base + 1), np.uint8)
        return data[start - base : end - base]
