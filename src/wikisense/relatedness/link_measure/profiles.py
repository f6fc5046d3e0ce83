"""Describes a page by the pages that it is linked with."""

from functools import partial

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, I64, Array, Out, offsets_of, rows_of
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, kernel
from wikisense.relatedness.graph.sparse import joined, unit_vectors
from wikisense.store.generation import Store

# These were chosen on the development sets.
_NEARBY_WEIGHTS = {-2: 1 / 3, -1: 2 / 3, 0: 1.0, 1: 2 / 3, 2: 1 / 3}
_SOURCE_WEIGHT = 0.5
_PROFILE_SIZE = 128
_MOST_LINKS_OF_SOURCE = 3
# Of the articles that link to a page, an even sample stands for all.
_MOST_SOURCES = 256
_PAGES_AT_ONCE = 64

Entries = tuple[Array, Array, Array]


def profiles(store: Store, pages: I32) -> Csr:
    """Unit vectors of each page itself, its links both ways, and the links beside those to it."""
    return joined(partial(_profiles, store), pages, _PAGES_AT_ONCE)


def in_link_counts(store: Store, pages: I32) -> Array:
    offsets = store.links.incoming.offsets
    counts: Array = offsets[pages + 1] - offsets[pages]
    return counts


def _profiles(store: Store, pages: I32) -> Csr:
    owners, sources, scales = _sampled_sources(store, pages)
    entries = [
        (np.arange(len(pages)), pages, (in_link_counts(store, pages) == 0).astype(np.float64)),
        (owners, sources, np.full(len(sources), _SOURCE_WEIGHT)),
        _out_links(store, pages),
        *_nearby_links(store, pages[owners], owners, sources, scales),
    ]
    rows, ids, weights = map(np.concatenate, zip(*entries, strict=True))
    summed = Csr.summed(rows, ids, weights, len(pages))
    idf = np.log((store.pages.article_count + 1) / in_link_counts(store, summed.ids).clip(1))
    return unit_vectors(summed._replace(values=summed.values * idf), _PROFILE_SIZE)


def _sampled_sources(store: Store, pages: I32) -> tuple[I32, I32, F64]:
    """For each source in the sample: its page's place, itself, and how many it stands for."""
    incoming, counts = store.links.incoming, in_link_counts(store, pages)
    sizes = counts.clip(max=_MOST_SOURCES)
    offsets = offsets_of(sizes)
    owners = rows_of(offsets)
    picks = (np.arange(len(owners)) - offsets[owners]) * counts[owners] // sizes[owners]
    return (
        owners,
        incoming.ids[incoming.offsets[pages[owners]] + picks],
        counts[owners] / sizes[owners],
    )


def _out_links(store: Store, pages: I32) -> Entries:
    articles = np.flatnonzero(pages < store.pages.article_count)
    links = store.links.outgoing.take(pages[articles])
    return articles[links.entry_rows()], links.ids, np.ones(len(links.ids))


def _nearby_links(
    store: Store, targets: I32, owners: I32, sources: I32, scales: F64
) -> list[Entries]:
    """The links at and around each source's links to its target."""
    spans = store.links.spans
    found = np.full((len(sources), _MOST_LINKS_OF_SOURCE), ABSENT, np.int64)
    _find_links(spans.offsets, spans.pages, sources, targets, found)
    each, links = np.nonzero(found != ABSENT)[0], found[found != ABSENT]
    starts, ends = spans.offsets[sources[each]], spans.offsets[sources[each] + 1]
    entries = []
    for step, weight in _NEARBY_WEIGHTS.items():
        inside = (starts <= links + step) & (links + step < ends)
        nearby = spans.pages[links[inside] + step]
        entries.append((owners[each[inside]], nearby, weight * scales[each[inside]]))
    return entries


@kernel
@checked
def _find_links(offsets: I64, pages: I32, sources: I32, targets: I32, found: Out[I64]) -> None:
    for number, source in enumerate(sources):
        count, target = 0, targets[number]
        for at, page in enumerate(pages[offsets[source] : offsets[source + 1]]):
            if page == target and count < found.shape[1]:
                found[number, count] = offsets[source] + at
                count += 1
