"""A long text is judged passage by passage, so that time grows with its length and no faster."""

import math
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.arrays import FOUND, KNOWN, MentionArrays
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import Tokenised

_PASSAGE_WORDS = 500
# Each context entity of a passage is a bit of an int32.
MOST_CONTEXT_ENTITIES = 30


class ContextWindows(NamedTuple):
    words: I64  # bounds
    spots: I64  # bounds; spots are in the order of the text
    articles: I32  # the article that each comes from, which must not count; or ABSENT
    # Each passage's context entities: the mentions of its surest pages, and their bounds.
    entities: I64
    entity_bounds: I64
    # For each mention: its text, its likeliest page, and its weight as context for the others.
    texts: I64
    pages: I32
    weights: F32

    @classmethod
    def of(cls, doc: Tokenised, mentions: MentionArrays, left_out: LeaveOneOut) -> "ContextWindows":
        room, size = len(doc.words) // _PASSAGE_WORDS + len(doc.bounds), len(mentions.roles)
        bounds, articles = np.zeros((3, room), np.int64), np.empty(room, np.int32)
        entities, texts = np.empty(size, np.int64), np.empty(size, np.int64)
        made = texts, np.empty(size, np.int32), np.empty(size, np.float32)
        own = mentions.spots.firsts, mentions.roles, mentions.counts.link_probabilities
        of_texts = doc.bounds, left_out.articles[left_out.rows]
        arrays = *of_texts, *own, *mentions.candidates[:3], bounds, articles, entities, *made
        count = _divide(*arrays)
        bounds = bounds[:, : count + 1]
        return cls(bounds[0], bounds[1], articles[:count], entities, bounds[2], *made)

    def about(self, spots: Spots) -> "ContextWindows":
        """The same context, for only some of the spots."""
        return self._replace(spots=spots.firsts.searchsorted(self.words))


@kernel
def _divide(
    text_bounds: I64,
    text_articles: I32,
    firsts: I64,
    roles: U8,
    link_probabilities: F32,
    offsets: I64,
    candidates: I32,
    priors: F32,
    bounds: Out[I64],
    articles: Out[I32],
    entities: Out[I64],
    texts: Out[I64],
    pages: Out[I32],
    weights: Out[F32],
) -> int:
    """Cut each text into equal passages, and list the heaviest spots of each, one for a page.

    The rows of `bounds` are of the passages' words, spots and entities. Returns how many there are.
    """
    count = spot = listed = 0
    for text in range(len(text_bounds) - 1):
        length = text_bounds[text + 1] - text_bounds[text]
        passages = (length + _PASSAGE_WORDS - 1) // _PASSAGE_WORDS
        for place in range(passages):
            stop = text_bounds[text] + length * (place + 1) // passages
            first_spot, first_listed = spot, listed
            while spot < len(firsts) and firsts[spot] < stop:
                # A link is sure to be a mention. One that the caller gave is no context.
                sureness = np.float32(roles[spot] == KNOWN)
                if roles[spot] == FOUND:
                    sureness = np.float32(math.sqrt(min(link_probabilities[spot], 1.0)))
                texts[spot], pages[spot] = text, candidates[offsets[spot]]
                weights[spot] = sureness * priors[offsets[spot]]
                spot += 1
            while listed - first_listed < MOST_CONTEXT_ENTITIES:
                best = _heaviest_new(
                    pages, weights, first_spot, spot, entities[first_listed:listed]
                )
                if best < 0:
                    break
                entities[listed] = best
                listed += 1
            articles[count] = text_articles[text]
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
