"""Names as spans of words, and as the tags of the IOB2 scheme."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, Out
from wikisense._core.jit.kernel import kernel


class WordSpans(NamedTuple):
    """Spans of words, each with the code of its type."""

    firsts: Array
    ends: Array
    codes: Array

    def where(self, chosen: Array) -> "WordSpans":
        return WordSpans(self.firsts[chosen], self.ends[chosen], self.codes[chosen])

    @classmethod
    def joined(cls, *parts: "WordSpans") -> "WordSpans":
        return cls(
            *(np.concatenate(column).astype(np.int64) for column in zip(*parts, strict=True))
        )

    def longest_first(self) -> I64:
        return np.argsort(self.firsts - self.ends, stable=True)

    def owners(self, size: int) -> I32:
        """For each word, the name that covers it, or ABSENT. Where two overlap, the first wins."""
        owners = np.full(size, ABSENT, np.int32)
        _claim_words(self.firsts, self.ends, owners)
        return owners

    def without_overlaps(self, size: int) -> "WordSpans":
        """Those that `owners` keeps, in the order of the text."""
        owners = self.owners(size)
        return self.where(owners[(owners != ABSENT) & (np.diff(owners, prepend=ABSENT) != 0)])

    def tags(self, size: int) -> U8:
        """0 outside a name; twice its code, less 1, on its first word; twice its code after."""
        owners = self.owners(size)
        is_first = np.append(self.firsts, ABSENT)[owners] == np.arange(size)
        tags: U8 = np.maximum(2 * np.append(self.codes, 0)[owners] - is_first, 0).astype(np.uint8)
        return tags

    @classmethod
    def from_tags(cls, tags: U8) -> "WordSpans":
        firsts = np.flatnonzero(tags & 1)
        stops = np.flatnonzero(np.append((tags & 1 > 0) | (tags == 0), True))
        return cls(
            firsts,
            stops[np.searchsorted(stops, firsts, "right")],
            (tags[firsts].astype(np.int64) + 1) // 2,
        )


@kernel
def _claim_words(firsts: I64, ends: I64, owners: Out[I32]) -> None:
    for name in range(len(firsts)):
        is_free = True
        for word in range(firsts[name], ends[name]):
            is_free &= owners[word] == ABSENT
        for word in range(firsts[name], ends[name] if is_free else 0):
            owners[word] = name
