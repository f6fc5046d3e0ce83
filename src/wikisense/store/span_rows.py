"""Each article's rows of int32 that end in a start and an end, such as its links or headings.

They are stored as the gap since the last start, and a length. Those are small, and compress well.
"""

import numpy as np

from wikisense._core.arrays import I32, I64, Array, lengths_of
from wikisense._core.strings import Strings
from wikisense.store.blocks import Blocks, Compressed
from wikisense.store.parts import Part

_INT32 = np.dtype("<i4")


def compressed_rows(rows: Array, offsets: I64) -> Compressed:
    """Article `i` has the rows from `offsets[i]` to `offsets[i + 1]`."""
    coded = rows.astype(_INT32, order="C")
    coded[:, -1] -= rows[:, -2]
    coded[1:, -2] -= rows[:-1, -2]
    firsts = offsets[:-1][lengths_of(offsets) > 0]
    coded[firsts, -2] = rows[firsts, -2]
    row_bytes = rows.shape[1] * _INT32.itemsize
    return Compressed.of(Strings(coded.reshape(-1).view(np.uint8), offsets * np.int64(row_bytes)))


class SpanRows:
    def __init__(self, part: Part, name: str, columns: int) -> None:
        self._blocks, self._columns = Blocks(part, name), columns

    def of(self, articles: range | Array) -> tuple[I32, I64]:
        """The rows of these articles, and their offsets. A range is read in one go."""
        if isinstance(articles, range):
            data, offsets = self._blocks.strings(articles)
        else:
            data, offsets = Strings.from_bytes([self._blocks.raw(a) for a in articles.tolist()])
        offsets = offsets // (self._columns * _INT32.itemsize)
        rows = data.view(_INT32).reshape(-1, self._columns).copy()
        starts = np.zeros(len(rows) + 1, np.int64)
        rows[:, -2].cumsum(out=starts[1:])
        rows[:, -2] = starts[1:] - starts[offsets[:-1]].repeat(lengths_of(offsets))
        rows[:, -1] += rows[:, -2]
        return rows, offsets
