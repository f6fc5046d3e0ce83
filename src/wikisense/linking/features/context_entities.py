"""How closely a candidate is related, by links, to the context entities: the surest
pages of its passage."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.features.passages import MOST_CONTEXT_ENTITIES, ContextWindows
from wikisense.linking.features.similarity import MOST_IN_LINKS
from wikisense.linking.mentions.candidates import IN_LINKS, CandidateArrays
from wikisense.linking.mentions.spotting import Spots
from wikisense.relatedness.link_measure.measure import link_closeness
from wikisense.store.generation import Store
from wikisense.store.scratch import lent

# Means are over the context entities, weighted by how sure each is.
NAMES = (
    "relatedness_mean",  # Milne and Witten's measure
    "relatedness_max",
    "inlink_cosine",  # of the two sets of in-links
    "share_of_entity_inlinks",  # that also link to the candidate
    "share_of_own_inlinks",  # that also link to the entity
    "links_from_entities",
    "links_to_entities",
    "entity_weight",  # of all the entities together
)
_MEAN, _MAX, _COSINE, _OF_ENTITY, _OF_CANDIDATE, _FROM, _TO, _WEIGHT = range(len(NAMES))

_IS_ENTITY = 1 << MOST_CONTEXT_ENTITIES
_LANES = 32


class _Scratch(NamedTuple):
    marks: I32  # for each article, a bit for each entity that it links to
    shared: I32  # for each entity, how many in-links it shares with the candidate
    sizes: F32  # and how many it has
    weights: F32  # and its weight for this mention


def relatedness_features(
    store: Store, spots: Spots, candidates: CandidateArrays, passages: ContextWindows
) -> F32:
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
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
    passages: ContextWindows,
    scratch: Out[_Scratch],
    features: Out[F32],
) -> None:
    others = passages.entity_spots
    for passage, left_out in enumerate(passages.articles):
        start, end = passages.entities.offsets[passage], passages.entities.offsets[passage + 1]
        entities = passages.entities.ids[start:end]
        _mark(incoming, entities, left_out, True, scratch)
        for spot in range(passages.spots[passage], passages.spots[passage + 1]):
            for at in range(start, end):
                is_before = others.stops[at] <= spots.firsts[spot]
                is_apart = is_before or spots.stops[spot] <= others.firsts[at]
                counts = is_apart and others.keys[at] != spots.keys[spot]
                scratch.weights[at - start] = passages.entities.values[at] * counts
            for at in range(offsets[spot], offsets[spot + 1]):
                features[_FROM, at] = _count_shared(incoming, pages[at], scratch)
                _relate(pages[at], sizes[at], entities, scratch, features[:, at])
        _mark(incoming, entities, left_out, False, scratch)


@inner
@checked
def _mark(incoming: Csr, entities: I32, left_out: int, is_on: bool, scratch: _Scratch) -> None:
    marks = scratch.marks
    for lane, page in enumerate(entities):
        start, end = incoming.offsets[page], incoming.offsets[page + 1]
        scratch.sizes[lane] = end - start
        for article in incoming.ids[start : min(end, start + MOST_IN_LINKS)]:
            scratch.sizes[lane] -= article == left_out
            marks[article] = marks[article] | 1 << lane if is_on and article != left_out else 0
        if page < len(marks):
            marks[page] = marks[page] | _IS_ENTITY if is_on and page != left_out else 0


@inner
@checked
def _count_shared(incoming: Csr, page: int, scratch: _Scratch) -> int:
    """Returns how many entities link to the page."""
    scratch.shared[:] = 0
    start = incoming.offsets[page]
    for article in incoming.ids[start : min(incoming.offsets[page + 1], start + MOST_IN_LINKS)]:
        if scratch.marks[article]:
            _add_bits(scratch.marks[article], scratch.shared)
    return int(scratch.shared[MOST_CONTEXT_ENTITIES])


@inner
def _add_bits(bits: int, counts: I32) -> None:
    for lane in range(_LANES):
        counts[lane] += (bits >> lane) & 1


@inner
def _relate(page: int, size: int, entities: I32, scratch: _Scratch, out: F32) -> None:
    articles = len(scratch.marks)
    own_marks = scratch.marks[page] if 0 <= page < articles else 0
    total = 0.0
    for lane, entity in enumerate(entities):
        weight = scratch.weights[lane] * (entity != page)
        total += weight
        out[_TO] += weight * (own_marks >> lane & 1)
        if weight == 0 or scratch.shared[lane] == 0:
            continue
        fewer, more = min(size, scratch.sizes[lane]), max(size, scratch.sizes[lane])
        # In-links are sorted, so the first of the longer list are a sample that both lists share.
        shared = min(scratch.shared[lane] * max(more / MOST_IN_LINKS, 1), fewer)
        related = link_closeness(shared, fewer, more, articles + 1)
        out[_MEAN] += weight * related
        out[_MAX] = max(out[_MAX], related)
        out[_COSINE] += weight * shared / np.sqrt(fewer * more)
        out[_OF_ENTITY] += weight * shared / scratch.sizes[lane]
        out[_OF_CANDIDATE] += weight * shared / (size + 1)
    for feature in (_MEAN, _COSINE, _OF_ENTITY, _OF_CANDIDATE):
        out[feature] /= total + 1e-6
    out[_WEIGHT] = total
