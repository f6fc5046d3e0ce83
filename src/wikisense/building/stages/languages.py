"""Stores the language links: those of the langlinks table if it has any, else the wikitext's."""

from collections.abc import Iterator

import numpy as np

from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.building import external_sort
from wikisense.building.external_sort import Entries
from wikisense.building.spilling import scratch_part
from wikisense.building.sql_joins import joined_rows
from wikisense.building.stages import deduplication
from wikisense.building.stages.deduplication import PageLinks
from wikisense.building.workspace import Workspace
from wikisense.store.languages import write_language_links
from wikisense.store.parts import PartWriter
from wikisense.wikitext.scanned import LinkKind


def run(work: Workspace) -> None:
    kept = work.draft.manifest["stages"][deduplication.ROSTER]["kept"]
    pages = range(kept["articles"] + kept["categories"])
    articles = kept["articles"]
    with scratch_part(work, "sorted") as unpacked, work.part() as part:
        entries = external_sort.batched(_stored(work, unpacked))
        runs = list(work.map_saved("sorting", external_sort.run_of, entries))
        links = unpacked.written("links", Strings)
        for name, wanted in ("of_categories", pages[articles:]), ("of_articles", pages[:articles]):
            external_sort.write_merged(work, unpacked, name, runs, wanted)
            write_language_links(part, name, rows := unpacked.written(name, Csr), links)
    work.summary.update(links=len(rows.ids), articles=int(np.count_nonzero(rows.lengths)))


def _stored(work: Workspace, part: PartWriter) -> Iterator[Entries]:
    """Write each link's text as it comes, and yield its page and its number."""
    part.append_runs("links", Strings.from_bytes([]))
    count = 0
    for pages, links, _ in _language_links(work):
        part.append_runs("links", links)
        yield pages, count + np.arange(len(pages), dtype=np.int32), np.ones(len(pages), np.uint8)
        count += len(pages)


def _language_links(work: Workspace) -> Iterator[PageLinks]:
    has_rows = False
    for batch in _in_table(work) if "langlinks" in work.sources.tables else ():
        has_rows |= len(batch[0]) > 0
        yield batch
    if not has_rows:
        yield from deduplication.links_of_kind(work, LinkKind.LANGUAGE)


def _in_table(work: Workspace) -> Iterator[PageLinks]:
    columns = ["ll_from"], ["ll_lang", "ll_title"]
    for pages, rows in joined_rows(work, "langlinks", deduplication.page_index(work), *columns):
        colons = Strings(np.full(len(pages), ord(":"), np.uint8), np.arange(len(pages) + 1))
        links = rows["ll_title"].prefixed(colons).prefixed(rows["ll_lang"])
        titled = rows["ll_title"].lengths > 0
        yield pages[titled], links.take(titled), np.zeros(titled.sum(), np.int32)
