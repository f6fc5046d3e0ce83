"""Builds the category graph from the wikitext and, where given, the categorylinks table."""

import itertools
from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import IdIndex
from wikisense._core.strings import ABSENT, Numbering, Strings
from wikisense.building import external_sort
from wikisense.building.sql_joins import edited_after, joined_rows, titles_of
from wikisense.building.stages import deduplication
from wikisense.building.stages.deduplication import PageLinks
from wikisense.building.stages.read import HIDDEN
from wikisense.building.workspace import Workspace
from wikisense.dumps import sql
from wikisense.dumps.scanning import CATEGORY_NAMESPACE, Role
from wikisense.dumps.sources import Sources
from wikisense.wikitext.scanned import LinkKind


def run(work: Workspace) -> None:
    records, qids, _ = deduplication.load(work)
    has_page = records.roles == Role.CATEGORY
    articles = work.store.pages.article_count
    names = Numbering()
    own = names.add(records.titles.take(has_page))

    memberships = itertools.chain(
        deduplication.links_of_kind(work, LinkKind.CATEGORY), _in_table(work)
    )
    entries = ((pages, names.add(to), places) for pages, to, places in memberships)
    runs = list(work.map_saved("sorting", external_sort.run_of, external_sort.batched(entries)))

    hidden, own_qids = np.zeros(names.size, np.bool_), np.zeros(names.size, np.int32)
    hidden[own], own_qids[own] = records.flags[has_page] & HIDDEN > 0, qids[has_page]
    with work.part() as part:
        part.facts.update(categories=names.size)
        part.write("names", names.table)
        part.append("hidden", hidden)
        part.append("qids", own_qids)
        external_sort.write_merged(work, part, "of_articles", runs, range(articles))
        external_sort.write_merged(
            work, part, "parents", runs, range(articles, articles + names.size)
        )
        external_sort.write_transposed(work, part, "children", "parents", names.size)
        external_sort.write_transposed(
            work, part, "members", "of_articles", names.size, work.store.counted
        )
    stored = work.store.categories.of_articles
    work.summary.update(
        categories=names.size,
        hidden=int(hidden.sum()),
        articles=int(np.count_nonzero(stored.lengths)),
        memberships=len(stored.ids),
        from_templates=len(stored.ids) - int(np.count_nonzero(stored.values)),
    )


def lacks_category_names(sources: Sources) -> bool:
    """Whether categorylinks gives its categories as numbers, with no table to name them."""
    path = sources.tables.get("categorylinks")
    if path is None or "linktarget" in sources.tables:
        return False
    return "cl_to" not in sql.table_columns(path)


def _in_table(work: Workspace) -> Iterator[PageLinks]:
    """The table's memberships, but for those of pages that were edited after it was dumped."""
    if "categorylinks" not in work.sources.tables:
        return
    records = deduplication.load(work).records
    timestamps = deduplication.in_page_order(records, records.timestamps)
    is_current = ~edited_after(work.sources.table_date("categorylinks"), timestamps)
    for pages, names, places in _table_rows(work):
        kept = is_current[pages]
        yield pages[kept], names.take(kept), places[kept]


def _table_rows(work: Workspace) -> Iterator[PageLinks]:
    path = work.sources.tables["categorylinks"]
    by_id = deduplication.page_index(work)
    if "linktarget" not in work.sources.tables or "cl_target_id" not in sql.table_columns(path):
        for pages, rows in joined_rows(work, "categorylinks", by_id, ["cl_from"], ["cl_to"]):
            yield pages, titles_of(rows["cl_to"]), np.zeros(len(pages), np.int32)
        return
    targets, titles = _category_targets(work)
    for pages, rows in joined_rows(work, "categorylinks", by_id, ["cl_from", "cl_target_id"], []):
        found = targets.find(rows["cl_target_id"])
        named = found != ABSENT
        work.summary["unnamed"] = work.summary.get("unnamed", 0) + int((~named).sum())
        yield pages[named], titles.take(found[named]), np.zeros(named.sum(), np.int32)


def _category_targets(work: Workspace) -> tuple[IdIndex, Strings]:
    ids, titles = [np.zeros(0, np.int64)], []
    path = work.sources.tables["linktarget"]
    for rows in sql.read_table(path, ["lt_id", "lt_namespace"], ["lt_title"], work.progress):
        work.check_running()
        is_category = rows["lt_namespace"] == CATEGORY_NAMESPACE
        ids.append(rows["lt_id"][is_category])
        titles.append(titles_of(rows["lt_title"].take(is_category)))
    return IdIndex(np.concatenate(ids)), Strings.joined(titles)
