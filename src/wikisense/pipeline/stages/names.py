"""Collects what each page is called: its title, its redirects and the anchors of links to it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense.arrays import Bools
from wikisense.pipeline import grouping
from wikisense.pipeline.grouping import Entries
from wikisense.pipeline.workspace import Workspace
from wikisense.rows import Rows
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_TITLE
from wikisense.strings import ABSENT, Numbering, Strings
from wikisense.wikitext.scanned import LinkKind


class _Anchors(NamedTuple):
    names: Strings
    pages: Rows  # for each name, (page, count)


def run(work: Workspace) -> None:
    names = Numbering()
    runs = list(work.map_saved("sorting", grouping.run_of, _entries(work, names)))
    with work.part() as part:
        part.write("table", names.table)
        grouping.write_merged(work, part, "pages", runs, range(names.size))
        grouping.write_transposed(work, part, "of_pages", "pages", work.store.pages.count)
    work.summary.update(names=names.size)


def _entries(work: Workspace, names: Numbering) -> Iterator[Entries]:
    store = work.store
    for saved in work.map_saved("anchors", _anchors, work.article_ranges(), store):
        anchors = saved.load()
        numbers = names.add(anchors.names)[anchors.pages.entry_rows()]
        yield numbers, anchors.pages.ids, anchors.pages.values << COUNT_SHIFT
    pages = store.pages
    for titles, targets, bit in (
        (pages.titles.strings, np.arange(pages.count, dtype=np.int32), IS_TITLE),
        (pages.redirects.strings, pages.redirect_pages, IS_REDIRECT),
    ):
        known = (targets != ABSENT) & _is_known(store)[targets]
        yield names.add(titles.take(known)), targets[known], np.full(known.sum(), bit, np.int32)


def _is_known(store: Store) -> Bools:
    """A page outside a slice has no names if only held-out articles tell of it."""
    known = store.links.incoming.lengths > 0
    known[: store.pages.article_count] = True
    known[store.pages.redirect_pages[store.pages.redirect_pages != ABSENT]] = True
    return known


def _anchors(articles: range, store: Store) -> _Anchors:
    links = store.links.spans.between(articles.start, articles.stop)
    lengths = links.ends - links.starts
    links = links.where(
        store.counted[links.sources() + articles.start]
        & (links.kinds != LinkKind.TEMPLATE)
        & (lengths > 0)
        & (lengths <= limits.TITLE_BYTES)
    )
    names = Numbering()
    numbers = names.add(links.anchors(store.pages.bodies(articles)))
    counts = Rows.summed(numbers, links.pages, np.ones(len(numbers), np.int32), names.size)
    return _Anchors(names.table.strings, counts)
