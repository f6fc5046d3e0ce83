"""The pages that each spot may mean, with what the names say of them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import (
    ABSENT,
    F32,
    I32,
    I64,
    U8,
    Array,
    Bools,
    Out,
    lengths_of,
    offsets_of,
    rows_of,
)
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.leave_one_out import LeaveOneOut, left_out_count_of
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import LOWER, UNKNOWN
from wikisense.linking.stored import PHRASE_ENTRY, LinkerTables
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_LISTED, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.store.pages import DISAMBIGUATION

MOST_CANDIDATES = 16

# Columns of `CandidateArrays.facts`. Links with the name as it is spelt; in the same case; in
# another; and with other accents or endings. Then the bits of `store.names` for each of those four.
SPELT, SAME_CASE, OTHER_CASE, VARIANT = range(4)
FLAGS = 4
NAME_PART, IN_LINKS = 8, 9
_FACTS = 10
_OF_PHRASE = np.array([*range(VARIANT), *range(FLAGS, FLAGS + VARIANT)])

_TIER_WEIGHTS = np.array([1, 0.7, 0.2, 0.06])
_TITLE_WEIGHTS = np.array([2, 1.4, 1, 0.4])
_SHORT_TITLE_WEIGHT, _LISTED_WEIGHT, _PART_WEIGHT = 0.4, 0.2, 0.02
_LEAST_SHARE = 0.002
_FEW, _FEW_SHARE = 8, 0.01
_FLAG_BITS = (1 << COUNT_SHIFT) - 1
# No name is read past this many pages: "here" and "2012" link to thousands.
_ROOM = 4096


class CandidateArrays(NamedTuple):
    """Spot `i` has those from `offsets[i]` to `offsets[i + 1]`, likeliest first."""

    offsets: I64
    pages: I32
    priors: F32
    facts: I32
    # For each spot: the weight of all its pages, in links, and how many there were before the cut.
    weights: F32
    counts: I32
    # For each spot, whether its own article links its phrase (bit 1) or its key (bit 2).
    left_out_links: U8

    @property
    def lengths(self) -> I64:
        return lengths_of(self.offsets)

    def spots(self) -> I32:
        """The spot of each candidate."""
        return rows_of(self.offsets)

    def entries_of(self, spots: Array) -> tuple[I64, I64]:
        """The offsets that these spots would have by themselves, and their candidates' places."""
        lengths = self.lengths[spots]
        offsets = offsets_of(lengths)
        return offsets, np.arange(offsets[-1]) + (self.offsets[:-1][spots] - offsets[:-1]).repeat(
            lengths
        )

    def take(self, spots: Array) -> "CandidateArrays":
        offsets, entries = self.entries_of(spots)
        columns = self.pages[entries], self.priors[entries], self.facts[entries]
        return CandidateArrays(
            offsets, *columns, self.weights[spots], self.counts[spots], self.left_out_links[spots]
        )

    def followed_by(self, others: "CandidateArrays") -> "CandidateArrays":
        offsets = np.append(self.offsets, others.offsets[1:] + self.offsets[-1])
        pairs: Iterable[tuple[Any, Any]] = zip(self[1:], others[1:], strict=True)
        return CandidateArrays(offsets, *map(np.concatenate, pairs))

    def phrase_flags(self) -> I32:
        """For each candidate, the bits of `store.names` that the phrase has in any case."""
        flags: I32 = (
            self.facts[:, FLAGS]
            | self.facts[:, FLAGS + SAME_CASE]
            | self.facts[:, FLAGS + OTHER_CASE]
        )
        return flags

    def have_phrase(self) -> Bools:
        """For each spot, whether any page has its very phrase as a name."""
        by_phrase = self.facts[:, _OF_PHRASE].sum(1) > 0
        return np.bincount(self.spots(), by_phrase, len(self.counts)) > 0


class _Names(NamedTuple):
    key_entries: Csr
    spellings: Csr
    pages: Csr
    incoming: I64
    flags: U8
    redirects: I32


class _Tally(NamedTuple):
    """The pages of one spot. `places` is a hash table of their numbers, plus one."""

    places: I32
    slots: I32
    pages: I32
    facts: I32
    weights: F32


def candidates_of(
    store: Store,
    tables: LinkerTables,
    spots: Spots,
    left_out: LeaveOneOut,
    rows: I32,
    few: bool,
    redirects: I32,
) -> CandidateArrays:
    """`rows` has each spot's row of `left_out`. `few` drops unlikely pages, for speed.

    A page outside a slice counts as the one that `redirects` has for it, unless that is empty.
    """
    names = _Names(
        tables.key_entries,
        store.phrases.names,
        store.names.pages,
        store.links.incoming.offsets,
        store.pages.articles.flags,
        redirects,
    )
    size, room = len(rows), len(rows) * MOST_CANDIDATES
    found = CandidateArrays(
        np.zeros(size + 1, np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.float32),
        np.empty((room, _FACTS), np.int32),
        np.zeros(size, np.float32),
        np.zeros(size, np.int32),
        np.zeros(size, np.uint8),
    )
    tally = _Tally(
        np.zeros(2 * _ROOM, np.int32),
        np.empty(_ROOM, np.int32),
        np.empty(_ROOM, np.int32),
        np.empty((_ROOM, _FACTS), np.int32),
        np.empty(_ROOM, np.float32),
    )
    _gather(names, spots, left_out, rows, few, tally, found)
    used = found.offsets[-1]
    return found._replace(
        pages=found.pages[:used], priors=found.priors[:used], facts=found.facts[:used]
    )


@kernel
@checked
def _gather(
    names: _Names,
    spots: Spots,
    left_out: LeaveOneOut,
    rows: I32,
    few: bool,
    tally: Out[_Tally],
    found: Out[CandidateArrays],
) -> None:
    for spot in range(len(rows)):
        size, key = 0, spots.keys[spot]
        if key != ABSENT:
            for at in range(names.key_entries.offsets[key], names.key_entries.offsets[key + 1]):
                entry, kind = names.key_entries.ids[at], names.key_entries.values[at]
                if kind == PHRASE_ENTRY:
                    size = _tally_phrase(
                        names, spots, spot, entry, left_out, rows[spot], tally, size, found
                    )
                elif spots.cases[spot] != LOWER:
                    place, size = _place(tally, size, _redirected(names, entry))
                    tally.facts[place, NAME_PART] = kind
        for place in range(size):
            tally.places[tally.slots[place]] = 0
            tally.weights[place] = _weight(
                names, left_out, rows[spot], tally.pages[place], tally.facts[place]
            )
        _keep_best(tally, size, spot, few, found)


@inner
@checked
def _tally_phrase(
    names: _Names,
    spots: Spots,
    spot: int,
    phrase: int,
    left_out: LeaveOneOut,
    row: int,
    tally: _Tally,
    size: int,
    found: CandidateArrays,
) -> int:
    for spelling in range(names.spellings.offsets[phrase], names.spellings.offsets[phrase + 1]):
        name, case = names.spellings.ids[spelling], spots.cases[spot]
        is_same_case = case == UNKNOWN or case == names.spellings.values[spelling]
        tier = SAME_CASE if is_same_case else OTHER_CASE
        if phrase != spots.phrases[spot]:
            tier = VARIANT
        if name == spots.names[spot]:
            tier = SPELT
        for at in range(names.pages.offsets[name], names.pages.offsets[name + 1]):
            page, value = names.pages.ids[at], names.pages.values[at]
            left_out_links = left_out_count_of(left_out.links, row, name, page)
            if left_out_links and is_same_case:
                found.left_out_links[spot] |= 2 + (tier != VARIANT)
            place, size = _place(tally, size, _redirected(names, page))
            tally.facts[place, tier] += (value >> COUNT_SHIFT) - left_out_links
            tally.facts[place, FLAGS + tier] |= value & _FLAG_BITS
    return size


@inner
@checked
def _redirected(names: _Names, page: int) -> int:
    outside = page - len(names.flags)
    return int(names.redirects[outside]) if 0 <= outside < len(names.redirects) else int(page)


@inner
def _place(tally: _Tally, size: int, page: int) -> tuple[int, int]:
    """A page's place in the tally, and the tally's new size. Pages past its room share a spare."""
    slot = (page * 0x9E3779B1 >> 12) & (2 * _ROOM - 1)
    while tally.places[slot] and tally.pages[tally.places[slot] - 1] != page:
        slot = (slot + 1) & (2 * _ROOM - 1)
    if tally.places[slot]:
        return tally.places[slot] - 1, size
    if size == _ROOM - 1:
        return size, size
    tally.places[slot], tally.slots[size], tally.pages[size] = size + 1, slot, page
    for column in range(_FACTS):
        tally.facts[size, column] = 0
    return size, size + 1


@inner
@checked
def _weight(names: _Names, left_out: LeaveOneOut, row: int, page: int, facts: I32) -> float:
    """The evidence that the name means the page, counted in links. Also notes its in-links."""
    in_links = names.incoming[page + 1] - names.incoming[page]
    facts[IN_LINKS] = in_links - left_out_count_of(left_out.targets, row, 0, page)
    if page < len(names.flags):
        if names.flags[page] & DISAMBIGUATION:
            return 0.0
    elif in_links and not facts[IN_LINKS]:
        return 0.0  # Only the article itself tells of this page.
    weight = _PART_WEIGHT * (facts[NAME_PART] > 0) * np.sqrt(facts[IN_LINKS] + 1)
    for tier in range(FLAGS):
        flags = facts[FLAGS + tier]
        weight += _TITLE_WEIGHTS[tier] * (flags & (IS_TITLE | IS_REDIRECT) > 0)
        weight += _TIER_WEIGHTS[tier] * (
            facts[tier]
            + _SHORT_TITLE_WEIGHT * (flags & IS_SHORT_TITLE > 0)
            + _LISTED_WEIGHT * (flags & IS_LISTED > 0)
        )
    return float(weight)


@inner
def _keep_best(tally: _Tally, size: int, spot: int, few: bool, found: CandidateArrays) -> None:
    total = 0.0
    for place in range(size):
        total += tally.weights[place]
        found.counts[spot] += tally.weights[place] > 0
    at = found.offsets[spot]
    least = _FEW_SHARE * total if few else min(_LEAST_SHARE * total, 1)
    for rank in range(min(found.counts[spot], _FEW if few else MOST_CANDIDATES)):
        best = 0
        for place in range(size):
            best = place if tally.weights[place] > tally.weights[best] else best
        if rank and tally.weights[best] < least:
            break
        found.pages[at], found.priors[at] = tally.pages[best], tally.weights[best] / total
        for column in range(_FACTS):
            found.facts[at, column] = tally.facts[best, column]
        tally.weights[best] = 0
        at += 1
    found.offsets[spot + 1], found.weights[spot] = at, total
