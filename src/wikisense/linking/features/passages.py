"""A long text is judged passage by passage, so that time grows with its length and no faster."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import inner, kernel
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
        room = len(doc.words) // _PASSAGE_WORDS + len(doc.bounds)
        bounds, texts = np.zeros((3, room), np.int64), np.zeros(room, np.int64)
        order = np.empty(len(pages), np.int64)
        count = _divide(doc.bounds, spots.firsts, pages, context_weights, bounds, texts, order)
        words, mentions, offsets = bounds[:, : count + 1]
        order = order[: offsets[-1]]
        articles = left_out.articles[left_out.rows[texts[:count]]]
        entities = Csr(offsets, pages[order], context_weights[order])
        return cls(words, mentions, articles, entities, spots.take(order))

    def about(self, spots: Spots) -> "ContextWindows":
        """The same context, for only some of the spots."""
        return self._replace(spots=spots.firsts.searchsorted(self.words))


@kernel
def _divide(
    text_bounds: I64,
    firsts: I64,
    pages: I32,
    weights: F32,
    bounds: Out[I64],
    texts: Out[I64],
    order: Out[I64],
) -> int:
    """Cut each text into equal passages, and list the heaviest spots of each, one for a page.

    The rows of `bounds` are of the passages' words, spots and entities. Returns how many there are.
    """
    count = spot = listed = 0
    for text in range(len(text_bounds) - 1):
        length = text_bounds[text + 1] - text_bounds[text]
        passages = -(-length // _PASSAGE_WORDS)
        for place in range(passages):
            stop = text_bounds[text] + length * (place + 1) // passages
            first_spot, first_listed = spot, listed
            while spot < len(firsts) and firsts[spot] < stop:
                spot += 1
            while listed - first_listed < MOST_CONTEXT_ENTITIES:
                best = _heaviest_new(pages, weights, first_spot, spot, order[first_listed:listed])
                if best < 0:
                    break
                order[listed] = best
                listed += 1
            texts[count] = text
            count += 1
            bounds[0, count], bounds[1, count], bounds[2, count] = stop, spot, listed
    return count


@inner
def _heaviest_new(pages: I32, weights: F32, first: int, stop: int, listed: I64) -> int:
    """The first of the heaviest spots whose page is not listed, or -1."""
    best, most = -1, 0.0
    for spot in range(first, stop):
        if weights[spot] > most:
            is_new = True
            for other in listed:
                is_new &= pages[other] != pages[spot]
            if is_new:
                best, most = spot, float(weights[spot])
    return best
