"""Finds the page that a title also names. Outside a slice, many titles are really redirects."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32
from wikisense.ner.words import ShapedWords
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT
from wikisense.text.phrases import whole_phrases


class Synonyms(NamedTuple):
    """A value for each page."""

    pages: I32  # the other page that its title is most often an anchor of, or ABSENT
    shares: F32  # of the links with that anchor


def synonyms_of(store: Store, pages: range, titles: ShapedWords) -> Synonyms:
    """As "United States" is for "US", and "Acme Corporation" for "Acme"."""
    phrases = whole_phrases(store.phrases.slots, titles.hashed)
    known = np.flatnonzero(phrases != ABSENT)
    spellings = store.phrases.names.take(phrases[known])
    entries = store.names.pages.take(spellings.ids)
    owners = known[spellings.entry_rows()[entries.entry_rows()]]
    links = entries.values >> COUNT_SHIFT
    totals = np.bincount(owners, links, len(pages))
    others = np.flatnonzero((entries.ids != owners + pages.start) & (links > 0))
    # The last of a page's entries to be written is the one with the most links.
    others = others[np.argsort(links[others], stable=True)]
    found = Synonyms(np.full(len(pages), ABSENT, np.int32), np.zeros(len(pages), np.float32))
    found.pages[owners[others]] = entries.ids[others]
    found.shares[owners[others]] = links[others] / (totals[owners[others]] + 1)
    return found
