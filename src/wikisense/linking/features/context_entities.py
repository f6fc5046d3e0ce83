"""How closely a candidate is related, by links, to the surest pages of its passage."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.candidates import IN_LINKS, Candidates
from wikisense.linking.features.similarity import MOST_IN_LINKS
from wikisense.linking.passages import MOST_WITNESSES, Passages
from wikisense.linking.spotting import Spots
from wikisense.relatedness.link_measure.measure import link_closeness
from wikisense.store.generation import Store
from wikisense.store.scratch import lent

# Milne and Witten's measure, as a weighted mean and at its best; the mean cosine of the sets of
# in-links; the mean share of a witness's in-links that the candidate has, and the best the other
# way; and the witnesses that link to the candidate, or that it links to.
MILNE_WITTEN, BEST_MILNE_WITTEN, _COSINE, _OF_WITNESS, _OF_CANDIDATE, _FROM, _TO, _WEIGHT = range(8)
WITNESS_FEATURES = 8

_IS_WITNESS = 1 << MOST_WITNESSES
_LANES = 32


class _Scratch(NamedTuple):
    marks: I32  # for each article, a bit for each witness that it links to
    shared: I32  # for each witness, how many in-links it shares with the candidate
    sizes: F32  # and how many it has
    weights: F32  # and its say about this spot


def witness_features(store: Store, spots: Spots, candidates: Candidates, passages: Passages) -> F32:
    features = np.zeros((WITNESS_FEATURES, len(candidates.pages)), np.float32)
    sizes = np.ascontiguousarray(candidates.facts[:, IN_LINKS])
    incoming, (offsets, pages, *_) = store.links.incoming, candidates
    with lent(store, _scratch) as scratch:
        _measure(incoming, spots, offsets, pages, sizes, passages, scratch, features)
    return features


def _scratch(store: Store) -> _Scratch:
    return _Scratch(
        np.zeros(store.pages.article_count, np.int32),
        np.zeros(_LANES, np.int32),
        *np.zeros((2, _LANES), np.float32),
    )


@kernel
@checked
def _measure(
    incoming: Csr,
    spots: Spots,
    offsets: I64,
    pages: I32,
    sizes: I32,
    passages: Passages,
    scratch: Out[_Scratch],
    features: Out[F32],
) -> None:
    others = passages.witness_spots
    for passage, own in enumerate(passages.articles):
        start, end = passages.witnesses.offsets[passage], passages.witnesses.offsets[passage + 1]
        witnesses = passages.witnesses.ids[start:end]
        _mark(incoming, witnesses, own, True, scratch)
        for spot in range(passages.spots[passage], passages.spots[passage + 1]):
            for at in range(start, end):
                is_before = others.stops[at] <= spots.firsts[spot]
                is_apart = is_before or spots.stops[spot] <= others.firsts[at]
                has_say = is_apart and others.keys[at] != spots.keys[spot]
                scratch.weights[at - start] = passages.witnesses.values[at] * has_say
            for at in range(offsets[spot], offsets[spot + 1]):
                features[_FROM, at] = _count_shared(incoming, pages[at], scratch)
                _relate(pages[at], sizes[at], witnesses, scratch, features[:, at])
        _mark(incoming, witnesses, own, False, scratch)


@inner
@checked
def _mark(incoming: Csr, witnesses: I32, own: int, is_on: bool, scratch: _Scratch) -> None:
    marks = scratch.marks
    for lane, page in enumerate(witnesses):
        start, end = incoming.offsets[page], incoming.offsets[page + 1]
        scratch.sizes[lane] = end - start
        for article in incoming.ids[start : min(end, start + MOST_IN_LINKS)]:
            scratch.sizes[lane] -= article == own
            marks[article] = marks[article] | 1 << lane if is_on and article != own else 0
        if page < len(marks):
            marks[page] = marks[page] | _IS_WITNESS if is_on and page != own else 0


@inner
@checked
def _count_shared(incoming: Csr, page: int, scratch: _Scratch) -> int:
    """Returns how many witnesses link to the page."""
    scratch.shared[:] = 0
    start = incoming.offsets[page]
    for article in incoming.ids[start : min(incoming.offsets[page + 1], start + MOST_IN_LINKS)]:
        if scratch.marks[article]:
            _add_bits(scratch.marks[article], scratch.shared)
    return int(scratch.shared[MOST_WITNESSES])


@inner
def _add_bits(bits: int, counts: I32) -> None:
    for lane in range(_LANES):
        counts[lane] += (bits >> lane) & 1


@inner
def _relate(page: int, size: int, witnesses: I32, scratch: _Scratch, out: F32) -> None:
    articles = len(scratch.marks)
    own_marks = scratch.marks[page] if 0 <= page < articles else 0
    total = 0.0
    for lane, witness in enumerate(witnesses):
        weight = scratch.weights[lane] * (witness != page)
        total += weight
        out[_TO] += weight * (own_marks >> lane & 1)
        if weight == 0 or scratch.shared[lane] == 0:
            continue
        fewer, more = min(size, scratch.sizes[lane]), max(size, scratch.sizes[lane])
        # In-links are sorted, so the first of the longer list are a sample that both lists share.
        shared = min(scratch.shared[lane] * max(more / MOST_IN_LINKS, 1), fewer)
        related = link_closeness(shared, fewer, more, articles + 1)
        out[MILNE_WITTEN] += weight * related
        out[BEST_MILNE_WITTEN] = max(out[BEST_MILNE_WITTEN], related)
        out[_COSINE] += weight * shared / np.sqrt(fewer * more)
        out[_OF_WITNESS] += weight * shared / scratch.sizes[lane]
        out[_OF_CANDIDATE] += weight * shared / (size + 1)
    for feature in (MILNE_WITTEN, _COSINE, _OF_WITNESS, _OF_CANDIDATE):
        out[feature] /= total + 1e-6
    out[_WEIGHT] = total
