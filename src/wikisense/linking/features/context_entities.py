"""How closely a candidate is related, by links, to the context entities: the surest
pages of its passage."""

import math

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Out
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.passages import MOST_CONTEXT_ENTITIES, ContextWindows
from wikisense.linking.features.similarity import MOST_IN_LINKS
from wikisense.linking.mentions.candidates import IN_LINKS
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


def relatedness(context: FeatureContext) -> F32:
    incoming, candidates = context.store.links.incoming, context.candidates
    spots, others = context.spots, context.everything.spots
    of_others = others.firsts, others.stops, others.keys
    own = spots.firsts, spots.stops, spots.keys, *candidates[:2], candidates.facts
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
    with lent(context.store, _scratch) as scratch:
        arrays = *incoming[:2], context.passages, *of_others, *own, *scratch
        _measure(*arrays, features)
    return features


def _scratch(store: Store) -> tuple[I32, I32, I32]:
    """For each article, a bit for each entity that it links to; the kernel leaves them at 0. For
    each entity, how many in-links it has, and how many it shares with a candidate."""
    marks = np.zeros(store.pages.article_count, np.int32)
    return marks, np.zeros(_LANES, np.int32), np.zeros(_LANES, np.int32)


@kernel
@checked
def _measure(
    in_offsets: I64,
    in_links: I32,
    passages: ContextWindows,
    other_firsts: I64,
    other_stops: I64,
    other_keys: I32,
    firsts: I64,
    stops: I64,
    keys: I32,
    offsets: I64,
    pages: I32,
    facts: I32,
    marks: Out[I32],
    sizes: Out[I32],
    shared: Out[I32],
    out: Out[F32],
) -> None:
    for passage in range(len(passages.articles)):
        bounds, left_out = passages.entity_bounds, passages.articles[passage]
        entities = passages.entities[bounds[passage] : bounds[passage + 1]]
        _mark(in_offsets, in_links, entities, passages.pages, left_out, 1.0, marks, sizes)
        for spot in range(passages.spots[passage], passages.spots[passage + 1]):
            for at in range(offsets[spot], offsets[spot + 1]):
                page, size = pages[at], facts[at, IN_LINKS]
                start = in_offsets[page]
                sources = in_links[start : min(in_offsets[page + 1], start + MOST_IN_LINKS)]
                _count_shared(sources, marks, shared)
                own_marks = marks[page] if page < len(marks) else 0
                total = linked = mean = most = cosine = of_entity = of_own = 0.0
                for lane in range(len(entities)):
                    other = entities[lane]
                    is_apart = (
                        other_stops[other] <= firsts[spot] or stops[spot] <= other_firsts[other]
                    )
                    if (
                        not is_apart
                        or other_keys[other] == keys[spot]
                        or passages.pages[other] == page
                    ):
                        continue
                    weight = passages.weights[other]
                    total, linked = total + weight, linked + weight * (own_marks >> lane & 1)
                    if shared[lane]:
                        fewer, more = float(min(size, sizes[lane])), float(max(size, sizes[lane]))
                        # In-links are sorted, so the first of the longer list are a sample that
                        # both lists share.
                        both = min(shared[lane] * max(more / MOST_IN_LINKS, 1), fewer)
                        related = link_closeness(both, fewer, more, len(marks) + 1)
                        mean, most = mean + weight * related, max(most, related)
                        cosine += weight * both / math.sqrt(fewer * more)
                        of_entity += weight * both / sizes[lane]
                        of_own += weight * both / (size + 1)
                out[_FROM, at], out[_TO, at] = shared[MOST_CONTEXT_ENTITIES], linked
                out[_MAX, at], out[_WEIGHT, at] = most, total
                total += 1e-6
                out[_MEAN, at], out[_COSINE, at] = mean / total, cosine / total
                out[_OF_ENTITY, at], out[_OF_CANDIDATE, at] = of_entity / total, of_own / total
        _mark(in_offsets, in_links, entities, passages.pages, left_out, 0.0, marks, sizes)


@inner
@checked
def _mark(
    in_offsets: I64,
    in_links: I32,
    entities: I64,
    pages: I32,
    left_out: int,
    is_on: float,
    marks: I32,
    sizes: I32,
) -> None:
    """`is_on` is a float, since Numba would compile this once for each literal bool."""
    for lane in range(len(entities)):
        page = pages[entities[lane]]
        start, end = in_offsets[page], in_offsets[page + 1]
        size = end - start
        for article in in_links[start : min(end, start + MOST_IN_LINKS)]:
            size -= article == left_out
            marks[article] = marks[article] | 1 << lane if is_on and article != left_out else 0
        sizes[lane] = size
        if page < len(marks):
            marks[page] = marks[page] | _IS_ENTITY if is_on and page != left_out else 0


@inner
@checked
def _count_shared(sources: I32, marks: I32, counts: I32) -> None:
    """For each bit, how many of these articles have it."""
    for lane in range(_LANES):
        counts[lane] = 0
    for article in sources:
        bits = marks[article]
        if bits:
            _add_bits(bits, counts)


@inner
def _add_bits(bits: int, counts: I32) -> None:
    for lane in range(_LANES):
        counts[lane] += (bits >> lane) & 1
