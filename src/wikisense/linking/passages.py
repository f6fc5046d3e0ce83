"""A long text is judged passage by passage, so that time grows with its length and no faster."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, offsets_of
from wikisense._core.csr import Csr
from wikisense.linking.leave_one_out import Own
from wikisense.linking.spotting import Spots
from wikisense.linking.texts import Reading

_PASSAGE_WORDS = 500
# Each witness of a passage is a bit of an int32.
MOST_WITNESSES = 30


class Passages(NamedTuple):
    words: I64  # bounds
    spots: I64  # bounds; spots are in the order of the text
    articles: I32  # the article that each comes from, which must not count; or ABSENT
    # The surest pages of each passage, as (page, weight), and the spot that names each.
    witnesses: Csr
    witness_spots: Spots

    @classmethod
    def of(cls, reading: Reading, spots: Spots, own: Own, pages: I32, sureness: F32) -> "Passages":
        """`pages` has the likeliest page of each spot."""
        lengths = np.diff(reading.bounds)
        counts = -(-lengths // _PASSAGE_WORDS)
        texts = np.repeat(np.arange(len(counts)), counts)
        places = np.arange(len(texts)) - offsets_of(counts)[texts]
        starts = reading.bounds[texts] + lengths[texts] * places // counts[texts]
        words = np.append(starts, reading.bounds[-1])
        passages = np.searchsorted(words, spots.firsts, "right") - 1

        order = np.lexsort((-sureness, passages))
        order = order[sureness[order] > 0]
        order = order[
            np.sort(np.unique(passages[order] << 32 | pages[order], return_index=True)[1])
        ]
        ranks = np.arange(len(order)) - np.searchsorted(passages[order], passages[order])
        order = order[ranks < MOST_WITNESSES]
        offsets = np.searchsorted(passages[order], np.arange(len(words)))
        return cls(
            words,
            np.searchsorted(spots.firsts, words),
            own.articles[own.rows[texts]],
            Csr(offsets, pages[order], sureness[order]),
            spots.take(order),
        )

    def about(self, spots: Spots) -> "Passages":
        """The same context, for only some of the spots."""
        return self._replace(spots=np.searchsorted(spots.firsts, self.words))
