"""Turns the arrays of a batch into the mentions that users get."""

import math
from collections.abc import Iterator

from wikisense._core.arrays import I32, Array
from wikisense.linking.batching import TextBatch
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.ranker import Predictions
from wikisense.linking.results import Candidate, Mention
from wikisense.store.generation import Store
from wikisense.store.types import types_of

# A mention's title, page id, Wikidata id and URL.
Identity = tuple[str | None, int | None, str | None, str | None]
NIL: Identity = (None, None, None, None)


class _Titles(dict[int, str]):
    """Pages' titles, each decoded at its first use."""

    def __init__(self, store: Store) -> None:
        titles = store.pages.titles
        self._data, self._offset = titles.data.data, titles.offsets.item

    def __missing__(self, page: int) -> str:
        title = self[page] = str(self._data[self._offset(page) : self._offset(page + 1)], "utf-8")
        return title


def identities(store: Store, pages: I32) -> list[Identity]:
    titles = _Titles(store)
    return [_identity(store, page, titles[page]) for page in pages.tolist()]


def _identity(store: Store, page: int, title: str) -> Identity:
    pages = store.pages
    page_id = pages.articles.ids.item(page) if page < pages.article_count else None
    return title, page_id, pages.qid(page), store.site.url(title)


def report(
    batch: TextBatch,
    context: FeatureContext,
    predictions: Predictions,
    chosen: Array,
    threshold: float,
    most: int,
    labels: dict[int, str | None] | None = None,
) -> Iterator[tuple[int, Mention]]:
    """The chosen mentions, each with its text's number, and with its `most` best candidates.

    A mention's type is its page's, unless `labels` has the tagger's for it.
    """
    if not len(chosen):
        return
    store, spots, sections = context.store, context.spots, context.texts[chosen]
    starts, ends = batch.offsets_of(sections, spots.starts[chosen], spots.ends[chosen])
    pages, offsets = context.candidates.pages.tolist(), context.candidates.offsets.tolist()
    shares, titles, labels = predictions.shares.tolist(), _Titles(store), labels or {}
    known: dict[int, tuple[Identity, str | None]] = {}
    for at, section, start, end in zip(
        chosen.tolist(), sections.tolist(), starts.tolist(), ends.tolist(), strict=True
    ):
        ranked = sorted(range(offsets[at], offsets[at + 1]), key=shares.__getitem__, reverse=True)
        # Rounded down, so that they never add up to more than 1.
        candidates = [
            Candidate(titles[pages[entry]], math.floor(shares[entry] * 1e5) / 1e5)
            for entry in ranked[:most]
        ]
        page, confidence = pages[predictions.best.item(at)], predictions.confidences.item(at)
        identity, kind = NIL, None
        if 0 < confidence >= threshold:
            if page not in known:
                known[page] = _identity(store, page, titles[page]), types_of(store, [page])[0]
            identity, kind = known[page][0], labels.get(at, known[page][1])
        owner, base, text = batch.sections[section]
        words = text[start - base : end - base]
        yield owner, Mention(start, end, words, *identity, confidence, kind, candidates)
