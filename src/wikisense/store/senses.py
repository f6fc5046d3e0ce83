"""The pages that a name can stand for, whatever its case and punctuation."""

import numpy as np

from wikisense._core.arrays import ABSENT, I32, Array, Bools
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.store.pages import DISAMBIGUATION
from wikisense.text.phrases import HashedTexts, whole_phrases
from wikisense.text.tokens import tokenise

# What it is worth, in links, to have the name as title or redirect; as a short title; or at all.
_TITLE_WORTH, _SHORT_TITLE_WORTH, _LEAST_WORTH = 3.0, 0.5, 0.1
# What a name counts for when it is spelt otherwise than asked: "Apple" for "apple".
_OTHER_SPELLING = 0.25
# The value of a (name, page) entry that has one link and nothing else to show for itself.
_ONE_LINK = 1 << COUNT_SHIFT


def senses_of(store: Store, names: Strings, *, attested: bool = False) -> Csr:
    """For each name, (page, share), likeliest first. Shares add up to 1.

    A disambiguation page gives way to the pages that it lists. With `attested`, a sense that
    rests on a single link is left out, since that may be one editor's slip.
    """
    phrases = whole_phrases(store.phrases.slots, HashedTexts.of(tokenise(names, store.alphabet)))
    known = np.flatnonzero(phrases != ABSENT)
    if not len(known):
        return Csr.empty(names.size)
    spellings = store.phrases.names.take(phrases[known])
    askers = known[spellings.entry_rows()]
    is_exact = spellings.ids == store.names.table.find_all(names)[askers]

    entries = store.names.pages.take(spellings.ids)
    values, owners = entries.values, entries.entry_rows()
    worth = (values >> COUNT_SHIFT) + _LEAST_WORTH
    worth += _TITLE_WORTH * (values & (IS_TITLE | IS_REDIRECT) > 0)
    worth += _SHORT_TITLE_WORTH * (values & IS_SHORT_TITLE > 0)
    worth *= np.where(is_exact, 1, _OTHER_SPELLING)[owners]
    kept = ~is_disambiguation(store, entries.ids)
    if attested:
        kept &= values != _ONE_LINK
    return as_shares(askers[owners][kept], entries.ids[kept], worth[kept], names.size)


def as_shares(rows: Array, pages: I32, weights: Array, size: int) -> Csr:
    """Entries in any order as `size` rows of (page, share), likeliest first. Repeats add up."""
    keys, places = np.unique(rows.astype(np.int64) << 32 | pages, return_inverse=True)
    sums, rows = np.bincount(places, weights), keys >> 32
    order = np.lexsort((-sums, rows))
    shares = sums / np.bincount(rows, sums)[rows]
    offsets = np.searchsorted(rows, np.arange(size + 1))
    return Csr(offsets, keys[order].astype(np.int32), shares[order])


def is_disambiguation(store: Store, pages: I32) -> Bools:
    flags = store.pages.articles.flags
    flagged: Bools = (pages < len(flags)) & (flags.take(pages, mode="clip") & DISAMBIGUATION > 0)
    return flagged
