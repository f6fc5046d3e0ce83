"""The sense-tagged corpus: a record for each link whose anchor is a wanted word."""

from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import I32, Array, Bools, offsets_of, split_evenly
from wikisense._core.parallel.workers import local_workers, reported
from wikisense._core.progress import Progress, silent
from wikisense._core.strings import Strings
from wikisense.export.columns import Columns, Nullable, unless_empty
from wikisense.export.outputs import Output
from wikisense.linking.senses import inventory
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT
from wikisense.store.senses import is_disambiguation

# A word is ambiguous if two senses have this many links each. One link may be a slip.
_LEAST_LINKS = 2
_BYTES_AT_ONCE = 2 << 20
_ENTRIES_AT_ONCE = 1 << 20


def write_corpus(
    store: Store,
    words: Sequence[str] | None,
    output: Output,
    *,
    paragraphs: bool = False,
    workers: int | None = None,
    progress: Progress = silent,
) -> int:
    """Write the examples of these words, or of all ambiguous ones. Returns how many there are."""
    with store.reading(), local_workers(workers) as pool:
        wanted, articles = _ambiguous(store) if words is None else _given(store, words)
        sizes = offsets_of(store.pages.articles.text_lengths[articles])
        runs = split_evenly(sizes, _BYTES_AT_ONCE) or [range(0)]
        batches = [articles[run.start : run.stop] for run in runs]
        return output.write_records(
            lambda batch: _columns(store, batch, wanted, paragraphs),
            reported(batches, "senses", progress),
            pool,
            store.site.licence,
        )


def _given(store: Store, words: Sequence[str]) -> tuple[I32, I32]:
    """The words' names, and the articles that link to any of their senses."""
    names = np.unique(np.concatenate([inventory.anchors_of(store, word) for word in words]))
    links_to_one = np.zeros(store.pages.article_count, bool)
    for page in inventory.linked_pages(store, names)[0].tolist():
        links_to_one[inventory.linking_articles(store, page)] = True
    return names, np.flatnonzero(links_to_one).astype(np.int32)


def _ambiguous(store: Store) -> tuple[Bools, I32]:
    inventory.require_links(store)
    names = store.names.pages
    is_ambiguous = np.zeros(names.size, bool)
    for run in split_evenly(names.offsets, _ENTRIES_AT_ONCE):
        entries = names.between(run.start, run.stop)
        is_sense = entries.values >> COUNT_SHIFT >= _LEAST_LINKS
        is_sense &= ~is_disambiguation(store, entries.ids)
        counts = np.bincount(entries.entry_rows()[is_sense], minlength=len(run))
        is_ambiguous[run.start : run.stop] = counts > 1
    return is_ambiguous, np.arange(store.pages.article_count, dtype=np.int32)


def _columns(store: Store, articles: I32, wanted: Array, paragraphs: bool) -> Columns:
    links = inventory.prose_links(store, articles)
    if wanted.dtype != bool:
        is_sense = np.isin(links.pages, inventory.linked_pages(store, wanted)[0])
        links = links.where(is_sense & inventory.has_length_of(store, wanted, links))
    found = inventory.tagged(store, articles, links, wanted, paragraphs=paragraphs)
    titles, ids = store.pages.titles.strings, store.pages.articles.ids
    sources, places = np.unique(found.articles, return_inverse=True)
    urls = Strings.from_texts(store.site.url(title) or "" for title in titles.texts_of(sources))
    return {
        "word": store.names.table.strings.take(found.names),
        "sense": titles.take(found.pages),
        "sense_id": Nullable(ids.take(found.pages, mode="clip"), found.pages < len(ids)),
        "text": found.contexts,
        "start": found.starts,
        "end": found.ends,
        "source": titles.take(found.articles),
        "source_id": ids[found.articles],
        "source_url": unless_empty(urls.take(places)),
    }
