"""Turns the arrays of a batch into the mentions that users get."""

from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import I32, Array, lengths_of, rows_of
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
    ids, count = store.pages.articles.ids, store.pages.article_count
    return [
        (
            title,
            int(ids[page]) if page < count else None,
            store.pages.qid(page),
            store.site.url(title),
        )
        for page, title in zip(
            pages.tolist(), store.pages.titles.strings.texts_of(pages), strict=True
        )
    ]


def report(
    batch: TextBatch,
    context: FeatureContext,
    predictions: Predictions,
    chosen: Array,
    threshold: float,
    most: int,
    labels: dict[int, str] | None = None,
) -> Iterator[tuple[int, Mention]]:
    """The chosen mentions, each with its text's number, and with its `most` best candidates.

    A mention's type is its page's, unless `labels` has the tagger's for it.
    """
    store, sections = context.store, context.texts[chosen]
    spots = context.spots
    starts, ends = batch.offsets_of(sections, spots.starts[chosen], spots.ends[chosen])
    pages = context.candidates.pages[predictions.best[chosen]]
    distinct = np.array(list(dict.fromkeys(pages.tolist())), np.int32)
    known = dict(zip(distinct.tolist(), identities(store, distinct), strict=True))
    types = types_of(store, pages)
    if labels:
        types = [
            labels.get(place, kind) for place, kind in zip(chosen.tolist(), types, strict=True)
        ]
    columns = sections, starts, ends, pages, predictions.confidences[chosen]
    lists = _candidates(context, predictions, chosen, most)
    for section, start, end, page, confidence, kind, candidates in zip(
        *(c.tolist() for c in columns), types, lists, strict=True
    ):
        owner, base, text = batch.sections[section]
        is_linked = confidence >= threshold and confidence > 0
        title, page_id, qid, url = known[page] if is_linked else NIL
        kind = kind if is_linked else None
        words = text[start - base : end - base]
        yield (
            owner,
            Mention(start, end, words, title, page_id, qid, url, confidence, kind, candidates),
        )


def _candidates(
    context: FeatureContext, predictions: Predictions, chosen: Array, most: int
) -> Iterator[list[Candidate]]:
    offsets, entries = context.candidates.entries_of(chosen)
    owners = rows_of(offsets)
    entries = entries[np.lexsort((-predictions.shares[entries], owners))]
    entries = entries[np.arange(len(entries)) - offsets[owners] < most]
    titles = context.store.pages.titles.strings.texts_of(context.candidates.pages[entries])
    # Rounded down, so that they never add up to more than 1.
    scores = np.floor(predictions.shares[entries].astype(np.float64) * 1e5) / 1e5
    candidates = list(map(Candidate, titles, scores.tolist()))
    start = 0
    for length in np.minimum(lengths_of(offsets), most).tolist():
        yield candidates[start : start + length]
        start += length
