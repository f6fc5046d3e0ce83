"""The pages that each spot may mean, with what the names say of them."""

import math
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
    Out,
    lengths_of,
    rows_of,
)
from wikisense._core.csr import Csr, row_span
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.leave_one_out import LeaveOneOut, SortedPairs, left_out_count_of
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import LOWER, UNKNOWN
from wikisense.linking.stored import PHRASE_ENTRY, SURNAME, LinkerTables
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_LISTED, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.store.pages import DISAMBIGUATION
from wikisense.store.scratch import lent

MOST_CANDIDATES = 16

# Columns of `CandidateArrays.facts`. Links with the name as it is spelt; in the same case; in
# another; and with other accents or endings. Then the bits of `store.names` for each of those four.
SPELT, SAME_CASE, OTHER_CASE, VARIANT = range(4)
FLAGS = 4
NAME_PART, IN_LINKS = 8, 9
_FACTS = 10
# Whether a candidate has the spot's very phrase as a name; and whether the article that is left
# out links the phrase, or any with its key.
HAS_PHRASE, LEFT_OUT_LINKS_PHRASE, LEFT_OUT_LINKS_KEY = 1, 2, 4

_TIER_WEIGHTS = np.array([1, 0.7, 0.2, 0.06])
_TITLE_WEIGHTS = np.array([2, 1.4, 1, 0.4])
_SHORT_TITLE_WEIGHT, _LISTED_WEIGHT, _PART_WEIGHT = 0.4, 0.2, 0.02
# Texts call a person by surname far more often than editors link one so.
_SURNAME_WEIGHT, _SURNAME_POWER = 0.08, 0.8
# Many unrelated words share a stem, so a variant's links count for less and less.
_VARIANT_LINKS = 16
_LEAST_SHARE = 0.002
_FEW, _FEW_SHARE = 8, 0.01
_FLAG_BITS = (1 << COUNT_SHIFT) - 1
# On a large wiki, "2012" and "United States" link to thousands of pages. For each so many that a
# name has, a page needs one more link to be weighed at all. No spot weighs more than the room.
_PAGES_FOR_A_LINK, _ROOM = 512, 2048
# The columns of the tally that follow the facts.
_PAGE, _SLOT = _FACTS, _FACTS + 1


class CandidateArrays(NamedTuple):
    """Spot `i` has those from `offsets[i]` to `offsets[i + 1]`, likeliest first."""

    offsets: I64
    pages: I32
    priors: F32
    facts: I32
    # For each spot: the weight of all its pages, in links, and how many there were before the cut.
    weights: F32
    counts: I32
    # For each spot, bits: HAS_PHRASE, LEFT_OUT_LINKS_PHRASE and LEFT_OUT_LINKS_KEY.
    evidence: U8

    @property
    def lengths(self) -> I64:
        return lengths_of(self.offsets)

    def spots(self) -> I32:
        """The spot of each candidate."""
        return rows_of(self.offsets)

    def take(self, spots: Array) -> "CandidateArrays":
        """Those of the spots that are picked by their numbers, or by a mask."""
        spots = spots.nonzero()[0] if spots.dtype.kind == "b" else spots
        offsets = np.zeros(len(spots) + 1, np.int64)
        entries = np.empty(len(spots) * MOST_CANDIDATES, np.int64)
        entries = entries[: _list_entries(self.offsets, spots, offsets, entries)]
        columns = self.pages[entries], self.priors[entries], self.facts.take(entries, 0)
        return CandidateArrays(
            offsets, *columns, self.weights[spots], self.counts[spots], self.evidence[spots]
        )

    def followed_by(self, others: "CandidateArrays") -> "CandidateArrays":
        offsets = np.append(self.offsets, others.offsets[1:] + self.offsets[-1])
        pairs: Iterable[tuple[Any, Any]] = zip(self[1:], others[1:], strict=True)
        return CandidateArrays(offsets, *map(np.concatenate, pairs))


class _Names(NamedTuple):
    key_entries: Csr
    spellings: Csr
    pages: Csr
    incoming: I64
    flags: U8
    redirects: I32


def candidates_of(
    store: Store,
    tables: LinkerTables,
    spots: Spots,
    left_out: LeaveOneOut,
    rows: I32,
    few: bool,
    redirects: I32,
) -> tuple[CandidateArrays, bool]:
    """The candidates; and whether any spot has a phrase that none of its candidates has.

    Args:
        rows: Each spot's row of `left_out`.
        few: Drop unlikely pages, for speed.
        redirects: The page that each one counts as. It may be empty.
    """
    names = _Names(
        tables.key_entries,
        store.phrases.names,
        store.names.pages,
        store.links.incoming.offsets,
        store.pages.articles.flags,
        redirects,
    )
    size = len(rows)
    room = size * (_FEW if few else MOST_CANDIDATES)
    offsets, pages = np.zeros(size + 1, np.int64), np.empty(room, np.int32)
    priors, facts = np.empty(room, np.float32), np.empty((room, _FACTS), np.int32)
    of_spots = np.zeros(size, np.float32), np.zeros(size, np.int32), np.zeros(size, np.uint8)
    found = CandidateArrays(offsets, pages, priors, facts, *of_spots)
    own = spots.names, spots.phrases, spots.keys, spots.cases
    with lent(store, _tally) as tally:
        unattested = _gather(
            names, *own, left_out.links, left_out.targets, rows, few, *tally, found
        )
    used = offsets.item(-1)
    found = CandidateArrays(offsets, pages[:used], priors[:used], facts[:used], *of_spots)
    return found, unattested > 0


def _tally(store: Store) -> tuple[I32, I32, I32, F32]:
    """The latest spot for each hash of a key. Then room for one spot's pages: a hash table of their
    places, plus one; facts; and weights."""
    latest, places = np.zeros(_ROOM, np.int32), np.zeros(2 * _ROOM, np.int32)
    return latest, places, np.empty((_ROOM, _SLOT + 1), np.int32), np.empty(_ROOM, np.float32)


@kernel
@checked
def _gather(
    names: _Names,
    spelt: I32,
    phrases: I32,
    keys: I32,
    cases: U8,
    own_links: SortedPairs,
    own_targets: SortedPairs,
    rows: I32,
    few: bool,
    latest: Out[I32],
    places: Out[I32],
    tally: Out[I32],
    weights: Out[F32],
    found: Out[CandidateArrays],
) -> int:
    """Returns how many spots have a phrase that none of their candidates has."""
    entries, spellings, pages = names.key_entries, names.spellings, names.pages
    kept = unattested = 0
    for spot in range(len(rows)):
        key, case, row, size, evidence = keys[spot], cases[spot], rows[spot], 0, 0
        other, latest[key & (_ROOM - 1)] = latest[key & (_ROOM - 1)], spot
        is_alike = (
            other < spot and keys[other] == key and cases[other] == case and rows[other] == row
        )
        if is_alike and spelt[other] == spelt[spot] and phrases[other] == phrases[spot]:
            kept = _repeat(found, other, spot)
            continue
        first, stop = row_span(entries.offsets, len(entries.ids), key)
        for entry in range(first, stop):
            phrase, kind = entries.ids[entry], entries.values[entry]
            if kind != PHRASE_ENTRY:
                if case != LOWER:
                    place, size = _place(places, tally, size, phrase, names.redirects)
                    tally[place, NAME_PART] = kind
                continue
            for spelling in range(spellings.offsets[phrase], spellings.offsets[phrase + 1]):
                name = spellings.ids[spelling]
                is_same_case = case == UNKNOWN or case == spellings.values[spelling]
                tier = SAME_CASE if is_same_case else OTHER_CASE
                tier = (
                    SPELT if name == spelt[spot] else tier if phrase == phrases[spot] else VARIANT
                )
                start, end = pages.offsets[name], pages.offsets[name + 1]
                for at in range(start, end):
                    page, value = pages.ids[at], pages.values[at]
                    links, flags = value >> COUNT_SHIFT, value & _FLAG_BITS
                    if not flags and links * _PAGES_FOR_A_LINK < end - start:
                        continue
                    own = left_out_count_of(own_links, row, name << 32 | page) if row else 0
                    if own and is_same_case:
                        evidence |= LEFT_OUT_LINKS_KEY | LEFT_OUT_LINKS_PHRASE * (tier != VARIANT)
                    place, size = _place(places, tally, size, page, names.redirects)
                    tally[place, tier] += links - own
                    tally[place, FLAGS + tier] |= flags

        total, count = _weigh_all(
            names.incoming, names.flags, own_targets, row, places, tally[:size], weights
        )
        least = _FEW_SHARE * total if few else min(_LEAST_SHARE * total, 1)
        end = kept + min(count, _FEW if few else MOST_CANDIDATES)
        best, priors, facts = found.pages[kept:end], found.priors[kept:end], found.facts[kept:end]
        added, has_phrase = _keep_best(tally, weights[:size], total, least, best, priors, facts)
        kept += added
        found.offsets[spot + 1], found.weights[spot] = kept, total
        found.counts[spot], found.evidence[spot] = count, evidence | HAS_PHRASE * has_phrase
        unattested += count > 0 and phrases[spot] != ABSENT and not has_phrase
    return unattested


@inner
def _repeat(found: CandidateArrays, other: int, spot: int) -> int:
    """Give a spot the candidates of an earlier one. Returns where they end."""
    kept = found.offsets[spot]
    for at in range(found.offsets[other], found.offsets[other + 1]):
        found.pages[kept], found.priors[kept] = found.pages[at], found.priors[at]
        for column in range(_FACTS):
            found.facts[kept, column] = found.facts[at, column]
        kept += 1
    found.offsets[spot + 1], found.weights[spot] = kept, found.weights[other]
    found.counts[spot], found.evidence[spot] = found.counts[other], found.evidence[other]
    return int(kept)


@inner
@checked
def _weigh_all(
    incoming: I64,
    flags: U8,
    own_targets: SortedPairs,
    row: int,
    places: I32,
    tally: I32,
    weights: F32,
) -> tuple[float, int]:
    """Returns the weights' sum, and how many are not 0. Notes in-links, and clears `places`."""
    total, count = 0.0, 0
    for place in range(len(tally)):
        facts = tally[place]
        places[facts[_SLOT]], page = 0, facts[_PAGE] + 0
        in_links = incoming[page + 1] - incoming[page]
        own = left_out_count_of(own_targets, row, page) if row else 0
        facts[IN_LINKS] = in_links - own
        # Of a page outside a slice, only the article itself may tell.
        is_void = flags[page] & DISAMBIGUATION > 0 if page < len(flags) else 0 < own == in_links
        weights[place] = 0 if is_void else _weight(facts)
        total, count = total + weights[place], count + (weights[place] > 0)
    return total, count


@inner
def _keep_best(
    tally: I32, weights: F32, total: float, least: float, pages: I32, priors: F32, facts: I32
) -> tuple[int, bool]:
    """Returns how many are kept, and whether any of them has the spot's very phrase."""
    has_phrase = False
    for rank in range(len(pages)):
        best, most = 0, np.float32(0)
        for place in range(len(weights)):
            if weights[place] > most:
                best, most = place, weights[place]
        if rank and most < least:
            return rank, has_phrase
        pages[rank], priors[rank], weights[best] = tally[best, _PAGE], most / total, 0
        for column in range(_FACTS):
            fact = facts[rank, column] = tally[best, column]
            has_phrase |= fact > 0 and column < NAME_PART and column % FLAGS != VARIANT
    return len(pages), has_phrase


@inner
def _place(places: I32, tally: I32, size: int, page: int, redirects: I32) -> tuple[int, int]:
    """A page's place in the tally, and the tally's new size. Pages past its room share a spare."""
    meant = redirects[page] if 0 <= page < len(redirects) else page
    slot = (meant * 0x9E3779B1 >> 12) & (2 * _ROOM - 1)
    while places[slot]:
        if tally[places[slot] - 1, _PAGE] == meant:
            return places[slot] - 1, size
        slot = (slot + 1) & (2 * _ROOM - 1)
    if size == _ROOM - 1:
        return size, size
    places[slot], tally[size, _SLOT], tally[size, _PAGE] = size + 1, slot, meant
    for column in range(_FACTS):
        tally[size, column] = 0
    return size, size + 1


@inner
def _weight(facts: I32) -> float:
    """The evidence that the name means the page, counted in links."""
    weight = _PART_WEIGHT * math.sqrt(facts[IN_LINKS] + 1) if facts[NAME_PART] else 0.0
    if facts[NAME_PART] & SURNAME:
        weight += _SURNAME_WEIGHT * float(facts[IN_LINKS]) ** _SURNAME_POWER
    for tier in range(FLAGS):
        flags, links = facts[FLAGS + tier], float(facts[tier])
        if tier == VARIANT and links > _VARIANT_LINKS:
            links = math.sqrt(links * _VARIANT_LINKS)
        weight += _TITLE_WEIGHTS[tier] * (flags & (IS_TITLE | IS_REDIRECT) > 0)
        weight += _TIER_WEIGHTS[tier] * (
            links
            + _SHORT_TITLE_WEIGHT * (flags & IS_SHORT_TITLE > 0)
            + _LISTED_WEIGHT * (flags & IS_LISTED > 0)
        )
    return float(weight)


@kernel
def _list_entries(offsets: I64, spots: I64, own_offsets: Out[I64], entries: Out[I64]) -> int:
    """The places of these spots' candidates. Returns how many there are."""
    count = 0
    for place in range(len(spots)):
        for entry in range(offsets[spots[place]], offsets[spots[place] + 1]):
            entries[count], count = entry, count + 1
        own_offsets[place + 1] = count
    return count
