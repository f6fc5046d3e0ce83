"""Streams the articles of dumps, in their order, and counts the pages that are left out."""

import contextlib
import logging
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wikisense import limits
from wikisense.arrays import ABSENT, I32, I64, Bools, IdIndex
from wikisense.dumps import sql
from wikisense.dumps.scanning import PageScanner, Role, ScannedChunk, no_articles
from wikisense.dumps.sources import Sources
from wikisense.dumps.xml_file import Chunk
from wikisense.dumps.xml_scan import read_digits
from wikisense.export.copies import Copies
from wikisense.export.records import ArticleBatch, running_texts
from wikisense.progress import Progress
from wikisense.strings import StringTable
from wikisense.text.sentences import in_characters
from wikisense.workers import Workers

_CHUNK_BYTES = 4 << 20
_ITEM, _DISAMBIGUATION = range(2)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """Which pages to give, and how to read them."""

    namespaces: frozenset[int]
    link_namespaces: frozenset[int]
    templates: Path | None
    min_chars: int
    skip_disambiguation: bool
    asides: bool  # whether a page with only an infobox or a table has something to give


class ArticleReader:
    def __init__(self, sources: Sources, selection: Selection, progress: Progress) -> None:
        self.copies = Copies()
        self.articles = 0
        self.skipped = Counter[str]()
        self._sources, self._selection, self._progress = sources, selection, progress
        linked = selection.namespaces | selection.link_namespaces
        self._scanners = [
            replace(
                PageScanner.for_file(file, sources.site, linked, selection.templates),
                namespaces=selection.namespaces,
            )
            for file in sources.xml_files
        ]
        self._props: _PageProps | None = None
        for table, path in sources.tables.items():
            if table != "page_props":
                _log.warning("%s is not read: only `build` uses the %s table", path, table)

    def batches(self, workers: Workers) -> Generator[tuple[ArticleBatch, Bools], None, None]:
        """Each chunk's pages, and which of them to keep. Raises DumpError if none is kept."""
        self.articles, self.skipped = 0, Counter()
        self.copies.start_again()
        if self._props is None and (path := self._sources.tables.get("page_props")):
            self._props = _PageProps(path, self._progress)
        with contextlib.closing(self._chunks(workers.count)) as chunks:
            for chunk in workers.map(_scan, chunks):
                batch = self._batch(chunk)
                yield batch, self._kept(chunk, batch)
        if not self.articles:
            raise no_articles([file.path for file in self._sources.xml_files], self.skipped)
        if self._props and not self._props.joined:
            _log.warning("No page that was read is in the page_props table. Is it of this wiki?")

    def _chunks(self, threads: int) -> Generator[tuple[PageScanner, Chunk], None, None]:
        files = self._sources.xml_files
        sizes = [file.path.stat().st_size for file in files]
        for place, (file, scanner) in enumerate(zip(files, self._scanners, strict=True)):
            for chunk in file.chunks(_CHUNK_BYTES, threads):
                yield scanner, chunk
                self._progress("extract", sum(sizes[:place]) + chunk.position, sum(sizes))

    def _batch(self, chunk: ScannedChunk) -> ArticleBatch:
        raw, pages = chunk.raw, chunk.scanned
        qids = np.zeros(len(raw.ids), np.int32)
        if self._props:
            qids, flagged = self._props.of(raw.ids)
            pages = pages._replace(is_disambiguation=pages.is_disambiguation | flagged)
        return ArticleBatch(raw.ids, raw.revisions, qids, raw.titles, pages)

    def _kept(self, chunk: ScannedChunk, batch: ArticleBatch) -> Bools:
        raw = chunk.raw
        self.skipped.update(raw.skipped)
        for title in raw.oversized:
            _log.warning("Skipped %r: it is over %d MB", title, limits.PAGE_BYTES >> 20)
        reasons = dict(self._reasons(chunk, batch))
        wanted = ~np.any(list(reasons.values()), axis=0)
        kept = self.copies.admit(raw.titles, raw.timestamps, raw.revisions, wanted)
        self.skipped["older copies of a title"] += int((~kept).sum())
        for reason, applies in reasons.items():
            self.skipped[reason] += int((kept & applies).sum())
            kept &= ~applies
        self.articles += int(kept.sum())
        return kept

    def _reasons(self, chunk: ScannedChunk, batch: ArticleBatch) -> Iterator[tuple[str, Bools]]:
        selection, pages = self._selection, batch.pages
        yield "redirects", chunk.roles == Role.REDIRECT
        yield (
            "without text",
            (pages.bodies.lengths if selection.asides else pages.text_lengths) == 0,
        )
        if selection.skip_disambiguation:
            yield "disambiguation pages", pages.is_disambiguation
        if selection.min_chars:
            lengths = np.diff(in_characters(*running_texts(pages)))
            yield f"under {selection.min_chars:,} characters", lengths < selection.min_chars


def _scan(task: tuple[PageScanner, Chunk]) -> ScannedChunk:
    scanner, chunk = task
    return scanner.scan(chunk, for_build=False)


class _PageProps:
    """The Wikidata ids and disambiguation flags of a page_props table."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self.joined = 0
        names = StringTable.of(["wikibase_item", "disambiguation"])
        items, flagged = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        qids = [np.zeros(0, np.int32)]
        for rows in sql.read_table(path, ["pp_page"], ["pp_propname", "pp_value"], progress):
            kinds, (values, offsets) = names.find_all(rows["pp_propname"]), rows["pp_value"]
            is_item = kinds == _ITEM
            numbers = np.empty(is_item.sum(), np.int64)
            read_digits(values, offsets[:-1][is_item], offsets[1:][is_item], numbers)
            qids.append(numbers.astype(np.int32))
            items.append(rows["pp_page"][is_item])
            flagged.append(rows["pp_page"][kinds == _DISAMBIGUATION])
        self._items, self._flagged = (
            IdIndex(np.concatenate(items)),
            IdIndex(np.concatenate(flagged)),
        )
        # The last one serves the pages that are ABSENT.
        self._qids = np.concatenate([*qids, np.zeros(1, np.int32)])

    def of(self, ids: I64) -> tuple[I32, Bools]:
        qids, flagged = self._qids[self._items.find(ids)], self._flagged.find(ids) != ABSENT
        self.joined += int(((qids > 0) | flagged).sum())
        return qids, flagged
