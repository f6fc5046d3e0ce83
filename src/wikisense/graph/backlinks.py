"""The articles that link to a page."""

import numpy as np

from wikisense._core.arrays import Array
from wikisense.store.generation import Store


def most_linked(store: Store, articles: Array, k: int, offset: int = 0) -> list[str]:
    """The titles of `k` articles after the first `offset`, those with most backlinks first."""
    offsets = store.links.incoming.offsets
    order = np.argsort(offsets[articles] - offsets[articles + 1], stable=True)
    return store.pages.titles.strings.texts_of(articles[order[offset : offset + k]])


def backlinks_of(store: Store, page: int, k: int, offset: int = 0) -> list[str]:
    return most_linked(store, store.links.incoming.row(page)[0], k, offset)
