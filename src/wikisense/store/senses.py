"""The pages that a name can stand for, whatever its case and punctuation."""

import numpy as np

from wikisense._core.arrays import ABSENT, I32, Bools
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


def senses_of(store: Store, names: Strings) -> Csr:
    """For each name, (page, share), likeliest first. Shares add up to 1.

    A disambiguation page gives way to the pages that it lists.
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
    return as_shares(Csr.summed(askers[owners][kept], entries.ids[kept], worth[kept], names.size))


def as_shares(senses: Csr) -> Csr:
    """Each row of (page, weight) as (page, share), likeliest first."""
    rows = senses.entry_rows()
    order = np.lexsort((-senses.values, rows))
    shares = senses.values / np.bincount(rows, senses.values)[rows]
    return Csr(senses.offsets, senses.ids[order], shares[order])


def is_disambiguation(store: Store, pages: I32) -> Bools:
    flags = store.pages.articles.flags
    flagged: Bools = (pages < len(flags)) & (flags.take(pages, mode="clip") & DISAMBIGUATION > 0)
    return flagged
