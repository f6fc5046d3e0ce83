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


def identities(store: Store, pages: I32) -> list[Identity]:
    return [_identity(store, page) for page in pages.tolist()]


def _identity(store: Store, page: int) -> Identity:
    pages = store.pages
    title = pages.titles.strings.text(page)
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
    best = context.candidates.pages[predictions.best[chosen]]
    pages, offsets = context.candidates.pages.tolist(), context.candidates.offsets.tolist()
    shares, labels, title_of = (
        predictions.shares.tolist(),
        labels or {},
        store.pages.titles.strings.text,
    )
    known: dict[int, Identity] = {}
    columns = chosen, sections, starts, ends, best, predictions.confidences[chosen]
    for at, section, start, end, page, confidence, page_type in zip(
        *[column.tolist() for column in columns], types_of(store, best), strict=True
    ):
        ranked = sorted(range(offsets[at], offsets[at + 1]), key=shares.__getitem__, reverse=True)
        # Rounded down, so that they never add up to more than 1.
        candidates = [
            Candidate(title_of(pages[entry]), math.floor(shares[entry] * 1e5) / 1e5)
            for entry in ranked[:most]
        ]
        identity, kind = NIL, None
        if 0 < confidence >= threshold:
            identity = known.get(page) or known.setdefault(page, _identity(store, page))
            kind = labels.get(at, page_type)
        owner, base, text = batch.sections[section]
        words = text[start - base : end - base]
        yield owner, Mention(start, end, words, *identity, confidence, kind, candidates)
