"""Finds the links that articles lack, and gives a plain row for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wikisense._core.arrays import offsets_of, split_evenly
from wikisense._core.parallel.cluster import workers_at
from wikisense._core.parallel.workers import reported
from wikisense._core.progress import Progress
from wikisense._core.strings import Strings
from wikisense.export.outputs import Output
from wikisense.export.row_formats import Row
from wikisense.files.json_rows import json_text
from wikisense.linking.enriching import Enricher
from wikisense.store.generation import Store

Shards = Sequence[Sequence[int]]

_SHARD_BYTES = 400_000
_FIELDS = ("start", "end", "text", "title", "page_id", "qid", "url", "confidence")


@dataclass(frozen=True)
class Enriching:
    store: Store
    precision: float
    method: str
    repeats: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker on another machine maps the linker's arrays itself."""
        return Enriching, (self.store, self.precision, self.method, self.repeats)

    def shards(self, titles: Sequence[str]) -> Shards:
        """Without titles, every article."""
        if titles:
            return [[self._enricher.article(title)] for title in titles]
        return split_evenly(offsets_of(self.store.pages.articles.text_lengths), _SHARD_BYTES)

    def rows(self, articles: Sequence[int]) -> Iterator[Row]:
        pages = self.store.pages
        with self.store.reading():
            proposals = self._enricher.for_articles(articles)
            for article, mentions in zip(articles, proposals, strict=True):
                source = {
                    "article": pages.titles.strings.text(article),
                    "article_id": int(pages.articles.ids[article]),
                }
                for mention in mentions:
                    yield source | {field: getattr(mention, field) for field in _FIELDS}

    def write(
        self,
        shards: Shards,
        out: Output,
        workers: int | None,
        scheduler: str | None,
        progress: Progress,
    ) -> int:
        """As JSON Lines. Returns the number of rows."""
        started = reported(shards, "enriching", progress)
        with workers_at(scheduler, workers, [self.store.folder]) as pool:
            return out.write_lines(self._lines, started, pool, self.store.manifest["licence"])

    def _lines(self, articles: Sequence[int]) -> Strings:
        return Strings.from_texts(json_text([row]) for row in self.rows(articles))

    @cached_property
    def _enricher(self) -> Enricher:
        return Enricher(self.store, self.precision, self.method, repeats=self.repeats)
