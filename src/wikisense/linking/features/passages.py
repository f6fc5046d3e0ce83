"""A long text is judged passage by passage, so that time grows with its length and no faster."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, offsets_of
from wikisense._core.csr import Csr
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import Tokenised

_PASSAGE_WORDS = 500
# Each context entity of a passage is a bit of an int32.
MOST_CONTEXT_ENTITIES = 30


class ContextWindows(NamedTuple):
    words: I64  # bounds
    spots: I64  # bounds; spots are in the order of the text
    articles: I32  # the article that each comes from, which must not count; or ABSENT
    # Each passage's surest pages, as (page, weight), and the spot that names each.
    entities: Csr
    entity_spots: Spots

    @classmethod
    def of(
        cls, doc: Tokenised, spots: Spots, left_out: LeaveOneOut, pages: I32, context_weights: F32
    ) -> "ContextWindows":
        """`pages` has the likeliest page of each spot."""
        lengths = np.diff(doc.bounds)
        counts = -(-lengths // _PASSAGE_WORDS)
        texts = np.repeat(np.arange(len(counts)), counts)
        places = np.arange(len(texts)) - offsets_of(counts)[texts]
        starts = doc.bounds[texts] + lengths[texts] * places // counts[texts]
        words = np.append(starts, doc.bounds[-1])
        passages = np.searchsorted(words, spots.firsts, "right") - 1

        order = np.lexsort((-context_weights, passages))
        order = order[context_weights[order] > 0]
        order = order[
            np.sort(np.unique(passages[order] << 32 | pages[order], return_index=True)[1])
        ]
        ranks = np.arange(len(order)) - np.searchsorted(passages[order], passages[order])
        order = order[ranks < MOST_CONTEXT_ENTITIES]
        offsets = np.searchsorted(passages[order], np.arange(len(words)))
        return cls(
            words,
            np.searchsorted(spots.firsts, words),
            left_out.articles[left_out.rows[texts]],
            Csr(offsets, pages[order], context_weights[order]),
            spots.take(order),
        )

    def about(self, spots: Spots) -> "ContextWindows":
        """The same context, for only some of the spots."""
        return self._replace(spots=np.searchsorted(spots.firsts, self.words))
