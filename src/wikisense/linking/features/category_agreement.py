"""Cucerzan's agreement: a candidate gains from each category that it shares with a candidate of
another name, and from each page that it is tied to and that the passage may mention."""

from itertools import pairwise

import numpy as np

from wikisense._core.arrays import F32, I32, Array
from wikisense._core.csr import Csr
from wikisense.linking.features.passages import ContextWindows
from wikisense.linking.mentions.candidates import CandidateArrays
from wikisense.linking.stored import LinkerTables
from wikisense.store.generation import Store


def agreements(
    store: Store,
    tables: LinkerTables,
    keys: I32,
    candidates: CandidateArrays,
    passages: ContextWindows,
) -> F32:
    """For each candidate. `keys` has each mention's."""
    # A name votes once in a passage, however often it stands there.
    bounds, names = passages.spots.tolist(), keys.tolist()
    votes = np.zeros(len(keys), np.bool_)
    for first, stop in pairwise(bounds):
        votes[list({names[spot]: spot for spot in range(first, stop)[::-1]}.values())] = True
    spots, pages = candidates.spots().astype(np.int64), candidates.pages
    windows = passages.spots.searchsorted(spots, "right") - 1
    has_article = (pages < store.pages.article_count) & (pages != passages.articles[windows])
    readers = np.flatnonzero(has_article)

    def entries(rows: Csr) -> tuple[Array, Array]:
        own = rows.take(pages[readers])
        return readers[own.entry_rows()], own.ids

    def others_votes(voters: Array, voted: Array, askers: Array, asked: Array) -> Array:
        counted = votes[spots[voters]]
        in_passage = (windows[voters] << 32 | voted)[counted], windows[askers] << 32 | asked
        of_own_name = spots[voters] << 32 | voted, spots[askers] << 32 | asked
        others: Array = np.maximum(_counts(*in_passage) - _counts(*of_own_name), 0)
        return others

    owners, categories = entries(store.categories.of_articles)
    shared = others_votes(owners, categories, owners, categories)
    scores = np.bincount(owners, shared * ~store.categories.hidden[categories], len(pages))
    owners, tied = entries(tables.ties)
    are_mentioned = others_votes(np.arange(len(pages)), pages, owners, tied) > 0
    return (scores + np.bincount(owners, are_mentioned, len(pages))).astype(np.float32)


def _counts(codes: Array, wanted: Array) -> Array:
    """How often each wanted code is among the codes."""
    codes = np.sort(codes)
    counts: Array = codes.searchsorted(wanted, "right") - codes.searchsorted(wanted)
    return counts
