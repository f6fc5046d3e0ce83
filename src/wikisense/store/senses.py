"""The pages that a name can stand for, whatever its case and punctuation."""

import numpy as np

from wikisense._core.arrays import F64, I32, I64, U8, Array, Bools, Out, as_int32
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings, same_bytes
from wikisense._core.topk import BY_DOCUMENT, BY_SCORE, key_of, sort_keys, split_key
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
    phrases, offsets = phrases_of(store, names), names.offsets.astype(np.int64, copy=False)
    return senses_of_phrases(
        store, phrases, names.data, offsets[:-1], offsets[1:], attested=attested
    )


def phrases_of(store: Store, names: Strings) -> I32:
    """The phrase that each name is as a whole, or ABSENT."""
    return whole_phrases(store.phrases.slots, HashedTexts.of(tokenise(names, store.alphabet)))


def senses_of_phrases(
    store: Store, phrases: I32, data: U8, starts: I64, ends: I64, *, attested: bool = False
) -> Csr:
    """`senses_of` for names whose phrases are known, and which are written in spans of `data`."""
    spellings, names = store.phrases.names, store.names
    tables = spellings.offsets, spellings.ids, *names.table.strings, *names.pages
    offsets = np.zeros(len(phrases) + 1, np.int64)
    pages, shares = _senses(
        *tables, store.pages.articles.flags, phrases, data, starts, ends, attested, offsets
    )
    return Csr(offsets, pages, shares)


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


@kernel
@checked
def _senses(
    spelling_offsets: I64,
    spellings: I32,
    letters: U8,
    name_offsets: I64,
    entry_offsets: I64,
    entry_pages: I32,
    entry_values: I32,
    flags: U8,
    phrases: I32,
    data: U8,
    starts: I64,
    ends: I64,
    attested: bool,
    offsets: Out[I64],
) -> tuple[I32, F64]:
    """The arguments are each phrase's names, their letters, their pages, and what is asked."""
    room = size = 0
    for row in range(len(phrases)):
        first, last = row_span(spelling_offsets, len(spellings), phrases[row])
        for at in range(first, last):
            start, end = row_span(entry_offsets, len(entry_pages), spellings[at])
            room += end - start
    keys, pages, shares = np.empty(room, np.int64), np.empty(room, np.int32), np.empty(room)
    for row in range(len(phrases)):
        first, last = row_span(spelling_offsets, len(spellings), phrases[row])
        count = 0
        for at in range(first, last):
            name = spellings[at]
            spelt = letters[name_offsets[name] : name_offsets[name + 1]]
            factor = 1.0 if same_bytes(spelt, data[starts[row] : ends[row]]) else _OTHER_SPELLING
            for entry in range(entry_offsets[name], entry_offsets[name + 1]):
                page, value = entry_pages[entry], entry_values[entry]
                keys[count] = key_of(np.float32(factor * _worth(value)), page)
                is_listing = page < len(flags) and flags[page] & DISAMBIGUATION != 0
                count += not (is_listing or (attested and value == _ONE_LINK))
        size += _as_shares(keys[:count], pages[size:], shares[size:])
        offsets[row + 1] = size
    return pages[:size], shares[:size]


@inner
def _worth(value: int) -> float:
    worth = (value >> COUNT_SHIFT) + _LEAST_WORTH
    worth += _TITLE_WORTH * (value & (IS_TITLE | IS_REDIRECT) > 0)
    return worth + _SHORT_TITLE_WORTH * (value & IS_SHORT_TITLE > 0)


@inner
def _as_shares(keys: I64, pages: I32, shares: F64) -> int:
    """Adds up the worth of each page, and writes them in order. Returns how many there are."""
    sort_keys(keys, BY_DOCUMENT)
    count, total = 0, 0.0
    for at in range(len(keys)):
        worth, page = split_key(keys[at])
        before, last_page = split_key(keys[max(count - 1, 0)])
        if count and last_page == page:
            worth, count = worth + before, count - 1
        keys[count], count = key_of(worth, as_int32(page)), count + 1
    sort_keys(keys[:count], BY_SCORE)
    for at in range(count):
        shares[at], pages[at] = split_key(keys[at])
        total += shares[at]
    for at in range(count):
        shares[at] /= total
    return count
