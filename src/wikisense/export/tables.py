"""The tables of a knowledge base, a batch of rows at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Array, lengths_of, offsets_of, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import Numbering, Strings
from wikisense.export import records
from wikisense.export.columns import Columns, Lists, Nullable
from wikisense.export.joining import chosen
from wikisense.export.records import ArticleBatch
from wikisense.graph.facts import read_facts
from wikisense.store.generation import Store
from wikisense.store.languages import LinkRecords
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_TITLE
from wikisense.store.scanned import scanned_articles

_Rows = TypeVar("_Rows", Csr, LinkRecords)
# Makes one batch, on any thread.
Task = Callable[[], Columns]

_BATCH_BYTES = 2 << 20
_BATCH_ROWS = 1 << 16


def pages(store: Store) -> list[Task]:
    return [partial(_pages, store, articles) for articles in _article_ranges(store)]


def passages(store: Store, characters: int, tables: bool) -> list[Task]:
    def batch(articles: range) -> Columns:
        return records.passage_columns(_articles(store, articles), store.site, characters, tables)

    return [partial(batch, articles) for articles in _article_ranges(store)]


def links(store: Store) -> list[Task]:
    return [partial(_links, store, articles) for articles in _article_ranges(store)]


def names(store: Store) -> list[Task]:
    return [partial(_names, store, rows) for rows in _ranges(store.names.pages.offsets)]


def categories(store: Store) -> list[Task]:
    graph = store.categories
    return list(_of_both_kinds(_categories, store, graph.of_articles, graph.parents))


def facts(store: Store) -> list[Task]:
    return [partial(_facts, store, articles) for articles in _article_ranges(store)]


def languages(store: Store) -> list[Task]:
    stored = store.languages
    return list(_of_both_kinds(_languages, store, stored.of_articles, stored.of_categories))


def redirects(store: Store) -> list[Task]:
    each = np.arange(len(store.pages.redirect_pages) + 1)
    return [partial(_redirects, store, rows) for rows in _ranges(each)]


def _article_ranges(store: Store) -> list[range]:
    sizes = lengths_of(store.pages.body_blocks.offsets)
    # The rest of a record counts too, so that a batch of tiny articles is not huge.
    return split_evenly(offsets_of(sizes + 100), _BATCH_BYTES)


def _ranges(offsets: I64) -> list[range]:
    """At least one, so that an empty table still has its columns."""
    return split_evenly(offsets, _BATCH_ROWS) or [range(0)]


def _articles(store: Store, articles: range) -> ArticleBatch:
    stored, span = store.pages.articles, slice(articles.start, articles.stop)
    titles = store.pages.titles.strings.between(articles.start, articles.stop)
    numbers = stored.ids[span], stored.revisions[span], stored.qids[span]
    return ArticleBatch(*numbers, titles, scanned_articles(store, articles))


def _pages(store: Store, articles: range) -> Columns:
    graph = store.categories
    rows = _in_page_order(graph.of_articles.between(articles.start, articles.stop))
    visible = ~graph.hidden[rows.ids]
    titles = _well_formed(graph.names.strings.take(rows.ids[visible]))
    own = Lists(records.kept_offsets(rows.offsets, visible), titles)
    return records.article_columns(_articles(store, articles), store.site, own)


def _links(store: Store, articles: range) -> Columns:
    spans = store.links.spans.between(articles.start, articles.stop)
    sources = spans.sources() + articles.start
    own = records.link_columns(scanned_articles(store, articles))[1]
    return {
        "source_id": store.pages.articles.ids[sources],
        "source": store.pages.titles.strings.take(sources),
        "target_id": _page_ids(store, spans.pages),
        **{name: own[name] for name in ("target", "anchor", "kind", "start", "end")},
    }


def _facts(store: Store, articles: range) -> Columns:
    pages, titles = scanned_articles(store, articles), store.pages.titles.strings
    rows = [
        (article, field, value, ABSENT if page is None else page)
        for at, article in enumerate(articles)
        for field, value, page in read_facts(
            pages.bodies.raw(at),
            pages.marks[pages.mark_offsets[at] : pages.mark_offsets[at + 1]],
            store.links.spans.between(article, article + 1),
        )
    ]
    sources, targets = (np.array([row[at] for row in rows], np.int64) for at in (0, 3))
    return {
        "page_id": store.pages.articles.ids[sources],
        "title": titles.take(sources),
        "field": Strings.from_texts(row[1] for row in rows),
        "value": Strings.from_texts(row[2] for row in rows),
        "target_id": _page_ids(store, targets),
        "target": Nullable(titles.take(np.maximum(targets, 0)), targets != ABSENT),
    }


def _names(store: Store, span: range) -> Columns:
    rows = store.names.pages.between(span.start, span.stop)
    owners = rows.entry_rows()
    probabilities = np.zeros(len(span))
    is_phrase = np.zeros(len(span), np.bool_)
    if store.has("phrases"):
        probabilities = store.phrases.link_probabilities(np.arange(span.start, span.stop))
        is_phrase = store.phrases.of_names(np.arange(span.start, span.stop)).lengths > 0
    return {
        "name": store.names.table.strings.take(owners + span.start),
        "page_id": _page_ids(store, rows.ids),
        "title": store.pages.titles.strings.take(rows.ids),
        "count": rows.values >> COUNT_SHIFT,
        "is_title": rows.values & IS_TITLE > 0,
        "is_redirect": rows.values & IS_REDIRECT > 0,
        "link_probability": Nullable(probabilities[owners], is_phrase[owners]),
    }


def _of_both_kinds(
    columns_of: Callable[[Store, _Rows, range], tuple[I32, Columns]],
    store: Store,
    of_articles: _Rows,
    of_categories: _Rows,
) -> Iterator[Task]:
    """Rows that start with the article or the category that they tell of."""

    def batch(rows: _Rows, span: range) -> Columns:
        owners, columns = columns_of(store, rows, span)
        owners, is_article = owners + span.start, rows is of_articles
        titles = store.pages.titles if is_article else store.categories.names
        return {
            "page_id": _page_ids(store, owners if is_article else np.full(len(owners), ABSENT)),
            "title": _well_formed(titles.strings.take(owners)),
            "kind": chosen(["category", "article"], np.full(len(owners), is_article)),
            **columns,
        }

    for rows in (of_articles, of_categories):
        for span in _ranges(rows.offsets):
            yield partial(batch, rows, span)


def _categories(store: Store, stored: Csr, span: range) -> tuple[I32, Columns]:
    rows = _in_page_order(stored.between(span.start, span.stop))
    return rows.entry_rows(), {
        "category": _well_formed(store.categories.names.strings.take(rows.ids)),
        "is_hidden": store.categories.hidden[rows.ids],
        "from_template": rows.values == 0,
    }


def _languages(store: Store, stored: LinkRecords, span: range) -> tuple[I32, Columns]:
    owners, codes, titles = stored.of(span)
    # Where a page names a language twice, the first counts, as in MediaWiki.
    pairs = owners.astype(np.int64) << 32 | Numbering().add(codes)
    firsts = np.sort(np.unique(pairs, return_index=True)[1])
    codes, titles = _well_formed(codes.take(firsts)), _well_formed(titles.take(firsts))
    return owners[firsts], {"lang": codes, "target": titles}


def _redirects(store: Store, span: range) -> Columns:
    targets = store.pages.redirect_pages[span.start : span.stop]
    return {
        "title": store.pages.redirects.strings.between(span.start, span.stop),
        "target_id": _page_ids(store, targets),
        "target": Nullable(
            _well_formed(store.pages.titles.strings.take(np.maximum(targets, 0))), targets != ABSENT
        ),
    }


def _page_ids(store: Store, numbers: Array) -> Nullable:
    """Null for a page outside the slice, and where there is no page."""
    is_article = (numbers != ABSENT) & (numbers < store.pages.article_count)
    return Nullable(store.pages.articles.ids[numbers * is_article], is_article)


def _in_page_order(rows: Csr) -> Csr:
    """Each page's categories as it names them, and then those that its templates add."""
    order = np.lexsort((rows.values, rows.values == 0, rows.entry_rows()))
    return Csr(rows.offsets, rows.ids[order], rows.values[order])


def _well_formed(strings: Strings) -> Strings:
    """SQL tables hold bytes, and cut a long title even within a character."""
    return Strings.from_texts(raw.decode(errors="replace") for raw in strings.raws())
