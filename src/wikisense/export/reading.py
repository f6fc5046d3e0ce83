"""Streams the articles of dumps, in their order, and counts the pages that are left out."""

import contextlib
import logging
import tempfile
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wikisense import limits
from wikisense._core.arrays import Bools
from wikisense._core.parallel.workers import Workers
from wikisense._core.progress import Progress
from wikisense.dumps.page_props import PageProps
from wikisense.dumps.passes import DumpPasses
from wikisense.dumps.scanning import PageScanner, Role, ScannedChunk, no_articles
from wikisense.dumps.sources import Sources
from wikisense.dumps.templates import read_templates
from wikisense.dumps.xml_file import Chunk
from wikisense.export.copies import Copies
from wikisense.export.records import ArticleBatch, running_texts
from wikisense.text.sentences import in_characters

# A dump of at most this much XML stays in memory between the passes for templates and articles.
_KEPT_BYTES = 128 << 20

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
    expand_templates: bool


class ArticleReader:
    def __init__(self, sources: Sources, selection: Selection, progress: Progress) -> None:
        self.copies = Copies()
        self.articles = 0
        self.skipped = Counter[str]()
        self.dropped_templates = Counter[str]()
        self._sources, self._selection, self._progress = sources, selection, progress
        kept_bytes = _KEPT_BYTES if selection.expand_templates else 0
        self._passes = DumpPasses(sources.xml_files, progress, kept_bytes)
        linked = selection.namespaces | selection.link_namespaces
        self._scanners = [
            replace(
                PageScanner.for_file(file, sources.site, linked, selection.templates),
                namespaces=selection.namespaces,
            )
            for file in sources.xml_files
        ]
        self._props: PageProps | None = None
        self._props_joined = 0
        for table, path in sources.tables.items():
            if table != "page_props":
                _log.warning("%s is not read: only `build` uses the %s table", path, table)

    @contextlib.contextmanager
    def templates_read(self, workers: Workers) -> Iterator[None]:
        """Within the block, `batches` expands the wiki's templates, from a temporary file."""
        with tempfile.TemporaryDirectory(prefix="wikisense-", ignore_cleanup_errors=True) as folder:
            if self._selection.expand_templates:
                site = self._sources.site
                library = read_templates(site, self._passes, self._scanners, Path(folder), workers)
                self._scanners = [replace(scanner, library=library) for scanner in self._scanners]
            yield

    def batches(self, workers: Workers) -> Generator[tuple[ArticleBatch, Bools], None, None]:
        """Each chunk's pages, and which of them to keep. Raises DumpError if none is kept."""
        self.articles, self.skipped, self.dropped_templates = 0, Counter(), Counter()
        self.copies.start_again()
        if self._props is None and (path := self._sources.tables.get("page_props")):
            self._props = PageProps(path, self._progress)
        with contextlib.closing(self._passes.chunks("extract", workers.count)) as chunks:
            for chunk in workers.map(_scan, chunks, self._scanners):
                batch = self._batch(chunk)
                yield batch, self._kept(chunk, batch)
        if not self.articles:
            raise no_articles([file.path for file in self._sources.xml_files], self.skipped)
        if self._props and not self._props_joined:
            _log.warning("No page that was read is in the page_props table. Is it of this wiki?")

    def _batch(self, chunk: ScannedChunk) -> ArticleBatch:
        raw, pages = chunk.raw, chunk.scanned
        qids = np.zeros(len(raw.ids), np.int32)
        if self._props:
            qids, flagged, _ = props = self._props.of(raw.ids)
            self._props_joined += props.total
            pages = pages._replace(is_disambiguation=pages.is_disambiguation | flagged)
        return ArticleBatch(raw.ids, raw.revisions, qids, raw.titles, pages)

    def _kept(self, chunk: ScannedChunk, batch: ArticleBatch) -> Bools:
        raw = chunk.raw
        self.skipped.update(raw.skipped)
        self.dropped_templates.update(chunk.dropped_templates)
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


def _scan(task: tuple[int, Chunk], scanners: list[PageScanner]) -> ScannedChunk:
    file, chunk = task
    return scanners[file].scan(chunk, for_build=False)
