"""What an article itself added to the wiki's counts, so that it can be read as if unseen."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, offsets_of
from wikisense._core.bisection import lower_bound
from wikisense._core.jit.kernel import checked, inner


class SortedPairs(NamedTuple):
    """For each article, its pairs of numbers as `first << 32 | second`, sorted, with repeats."""

    offsets: I64
    codes: I64

    @classmethod
    def of(cls, owners: Array, firsts: Array, seconds: Array, size: int) -> "SortedPairs":
        """`owners` are in rising order."""
        offsets = offsets_of(np.bincount(owners, minlength=size))
        codes = (firsts.astype(np.int64) << 32) | seconds
        for owner in range(size):
            codes[offsets[owner] : offsets[owner + 1]].sort()
        return cls(offsets, codes)


class LeaveOneOut(NamedTuple):
    """Row 0 stands for a text from elsewhere: it has no article, and added nothing."""

    rows: I32  # for each text
    articles: I32  # for each row
    links: SortedPairs  # (name, page)
    collocations: SortedPairs  # (page, collocation)
    targets: SortedPairs  # (0, page), once for each edge of the link graph

    @classmethod
    def nothing(cls, texts: int) -> "LeaveOneOut":
        return cls(np.zeros(texts, np.int32), _NO_ARTICLE, _NO_PAIRS, _NO_PAIRS, _NO_PAIRS)


_NO_ARTICLE = np.full(1, ABSENT, np.int32)
_NO_PAIRS = SortedPairs(np.zeros(2, np.int64), np.zeros(0, np.int64))


@inner
@checked
def left_out_count_of(pairs: SortedPairs, row: int, code: int) -> int:
    """How often a row has this pair."""
    end = pairs.offsets[row + 1]
    start = at = lower_bound(pairs.codes, pairs.offsets[row], end, code)
    while at < end and pairs.codes[at] == code:
        at += 1
    return at - start
