"""Collects what each page is called: titles, redirects, anchors and disambiguation entries."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import I32, Array, Bools
from wikisense._core.csr import Csr
from wikisense._core.strings import ABSENT, Numbering, Strings
from wikisense.building import external_sort
from wikisense.building.external_sort import Entries
from wikisense.building.workspace import Workspace
from wikisense.store.generation import Store
from wikisense.store.links import Spans
from wikisense.store.names import COUNT_SHIFT, IS_LISTED, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.store.pages import DISAMBIGUATION, Bodies
from wikisense.text.qualifiers import without_qualifiers
from wikisense.wikitext.scanned import LinkKind


class _Anchors(NamedTuple):
    names: Strings
    pages: Csr  # for each name, (page, count)
    listing_pages: I32  # disambiguation pages, once for each of their entries
    listed_pages: I32


def run(work: Workspace) -> None:
    names = Numbering()
    runs = list(work.map_saved("sorting", external_sort.run_of, _entries(work, names)))
    with work.part() as part:
        part.write("table", names.table)
        external_sort.write_merged(work, part, "pages", runs, range(names.size))
        external_sort.write_transposed(work, part, "of_pages", "pages", work.store.pages.count)
    work.summary.update(names=names.size)


def _entries(work: Workspace, names: Numbering) -> Iterator[Entries]:
    """Merging adds up the values, so no bit may be given twice for one name and page."""
    store, pages = work.store, work.store.pages
    listing, listed = [], []
    for saved in work.map_saved("anchors", _anchors, work.article_ranges(), store):
        anchors = saved.load()
        numbers = names.add(anchors.names)[anchors.pages.entry_rows()]
        yield numbers, anchors.pages.ids, anchors.pages.values << COUNT_SHIFT
        listing.append(anchors.listing_pages.copy())
        listed.append(anchors.listed_pages.copy())

    def flagged(numbers: Array, targets: Array, bit: int) -> Entries:
        return numbers, targets, np.full(len(targets), bit, np.int32)

    known = np.flatnonzero(_is_known(store))
    titles = pages.titles.strings.take(known)
    yield flagged(names.add(titles), known, IS_TITLE)
    short = without_qualifiers(titles)
    is_shorter = short.lengths < titles.lengths
    yield flagged(names.add(short.take(is_shorter)), known[is_shorter], IS_SHORT_TITLE)
    ends = pages.redirect_pages != ABSENT
    redirects = pages.redirects.strings.take(ends)
    yield flagged(names.add(redirects), pages.redirect_pages[ends], IS_REDIRECT)
    ambiguous = names.add(without_qualifiers(pages.titles.strings.take(np.concatenate(listing))))
    pairs = np.unique(ambiguous.astype(np.int64) << 32 | np.concatenate(listed))
    yield flagged(pairs >> 32, pairs & 0xFFFFFFFF, IS_LISTED)


def _is_known(store: Store) -> Bools:
    """A page outside a slice has no names if only held-out articles tell of it."""
    known = store.links.incoming.lengths > 0
    known[: store.pages.article_count] = True
    known[store.pages.redirect_pages[store.pages.redirect_pages != ABSENT]] = True
    return known


def _anchors(articles: range, store: Store) -> _Anchors:
    bodies = store.pages.bodies(articles)
    links = store.links.spans.between(articles.start, articles.stop)
    lengths = links.ends - links.starts
    links = links.where(
        store.counted[links.sources() + articles.start]
        & (links.kinds != LinkKind.TEMPLATE)
        & (lengths > 0)
        & (lengths <= limits.TITLE_BYTES)
    )
    names = Numbering()
    numbers = names.add(links.anchors(bodies))
    counts = Csr.summed(numbers, links.pages, np.ones(len(numbers), np.int32), names.size)
    flags = store.pages.articles.flags[links.sources() + articles.start]
    entries = _first_on_their_lines(
        links.where((flags & DISAMBIGUATION > 0) & (links.kinds == LinkKind.CONTENT)), bodies
    )
    return _Anchors(names.table.strings, counts, entries.sources() + articles.start, entries.pages)


def _first_on_their_lines(links: Spans, bodies: Bodies) -> Spans:
    """A disambiguation page's entry starts with its subject; later links only describe it."""
    sources = links.sources()
    lines = np.searchsorted(
        np.flatnonzero(bodies.data == ord("\n")), bodies.starts[sources] + links.starts
    )
    return links.where((np.diff(lines, prepend=-1) > 0) | (np.diff(sources, prepend=-1) > 0))
