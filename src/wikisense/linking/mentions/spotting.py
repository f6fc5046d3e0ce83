"""Stretches of text that may be mentions, each with the name to look up for it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Array, Bools, Out
from wikisense._core.jit.kernel import kernel
from wikisense._core.strings import Strings
from wikisense.linking.mentions.words import (
    APOSTROPHE,
    DOT,
    HYPHEN,
    LINE,
    LOWER,
    UNKNOWN,
    UPPER,
    Tokenised,
    count_within,
    hashed_spans,
)
from wikisense.linking.stored import LinkerTables
from wikisense.store.generation import Store
from wikisense.text.phrases import HashedTexts, find_phrases, whole_phrases

# Where a spot's name comes from: its own words, a longer form in the text, or some of its words.
AS_WRITTEN, EXPANDED, TRIMMED = range(3)

_LONGEST_ABBREVIATION = 3
_SIGNS = list(b"+#")


class Spots(NamedTuple):
    starts: I64  # in the texts' data
    ends: I64
    firsts: I64  # words
    stops: I64
    names: I32  # the name as it is spelt here, or ABSENT
    phrases: I32
    keys: I32
    cases: U8
    sources: U8

    @classmethod
    def joined(cls, parts: Sequence["Spots"]) -> "Spots":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen: Array) -> "Spots":
        return Spots._make(column[chosen] for column in self)

    def renamed(self, places: Array, others: "Spots", source: int) -> "Spots":
        """These spots, with those at `places` looked up under the names of `others`."""
        renamed = Spots._make(column.copy() for column in self)
        for field in ("names", "phrases", "keys", "cases"):
            getattr(renamed, field)[places] = getattr(others, field)
        renamed.sources[places] = source
        return renamed


class LinkCounts(NamedTuple):
    """How many articles use each spot's name, and how many of them link it."""

    used: F32
    linked: F32

    @property
    def link_probabilities(self) -> F32:
        """Smoothed, so that a title which no text uses counts as a likely link."""
        return (self.linked + np.float32(0.3)) / (self.used + 1)


class Dictionary:
    """Finds the wiki's names in tokenised texts."""

    def __init__(self, store: Store, tables: LinkerTables) -> None:
        self._store, self._tables = store, tables

    def every_phrase(self, doc: Tokenised) -> Spots:
        """All phrases of the wiki, overlapping ones too."""
        return self.of_words(doc, *self._matches(doc, doc.words, self._store.phrases.slots))

    def likely_names(self, doc: Tokenised, least: float) -> Spots:
        """Names in any case, accents and endings, which are links at least this often."""
        firsts, stops = self._matches(doc, doc.plain_words, self._tables.keys.slots)
        spots = self.of_words(doc, firsts, stops)
        spots = spots.take(self.link_counts(spots).link_probabilities >= least)
        spots = self._with_signs(doc, spots)
        return spots.take(self._is_whole(doc, spots))

    def at(self, doc: Tokenised, starts: I64, ends: I64) -> Spots:
        """The spots of given stretches of bytes."""
        firsts, stops = doc.words_at(starts, ends)
        spots = self.of_words(doc, firsts, stops)._replace(starts=starts, ends=ends)
        spelt = self._names(doc, starts, ends)
        is_spelt = (spelt != ABSENT) & (spots.cases != UNKNOWN)
        return spots._replace(names=np.where(is_spelt, spelt, spots.names))

    def trimmed(self, doc: Tokenised, spots: Spots, unknown: Bools) -> Spots:
        """The spots, each unknown one under the name of its longest known end or beginning."""
        lengths = spots.stops - spots.firsts
        left = np.flatnonzero(unknown & (lengths > 1) & (lengths <= limits.NAME_WORDS))
        for dropped in range(1, int(lengths[left].max(initial=0))):
            for front in (dropped, 0):
                left = left[lengths[left] > dropped]
                firsts, stops = spots.firsts[left] + front, spots.stops[left] - dropped + front
                parts = self.of_words(doc, firsts, stops)
                is_ending = (doc.gaps[firsts] == APOSTROPHE) & (stops - firsts == 1)
                found = (parts.keys != ABSENT) & ~is_ending
                spots = spots.renamed(left[found], parts.take(found), TRIMMED)
                left = left[~found]
        return spots

    def link_counts(self, spots: Spots) -> LinkCounts:
        """In the spot's own case; in either, if that is unknown or the wiki never has it."""
        counts = self._counts(spots)
        lower = (spots.cases != UPPER) | (counts[0, :, 1] == 0)
        upper = (spots.cases != LOWER) | (counts[0, :, 0] == 0)
        return LinkCounts(*(counts[:, :, 0] * lower + counts[:, :, 1] * upper))

    def capital_shares(self, spots: Spots) -> F32:
        """The share of each name's uses that start with a capital; 1 if it has none."""
        lower, upper = self._counts(spots)[0].T
        shares: F32 = (upper + 1) / (lower + upper + 1)
        return shares

    def _counts(self, spots: Spots) -> F32:
        """Used and linked, by spot and case: of the phrase, or if the wiki lacks it, of its key."""
        phrases, tables = self._store.phrases, self._tables
        is_phrase = spots.phrases != ABSENT
        by_key = ~is_phrase & (spots.keys != ABSENT)
        counts = np.zeros((2, len(is_phrase), 2), np.float32)
        counts[0, is_phrase] = phrases.used_in[spots.phrases[is_phrase]]
        counts[1, is_phrase] = phrases.linked_in[spots.phrases[is_phrase]]
        counts[0, by_key] = tables.keys.used_in[spots.keys[by_key]]
        counts[1, by_key] = tables.keys.linked_in[spots.keys[by_key]]
        return counts

    def _matches(self, doc: Tokenised, words: I64, slots: I64) -> tuple[I64, I64]:
        matches = find_phrases(slots, HashedTexts(words, doc.bounds))
        firsts = matches.firsts.astype(np.int64)
        return firsts, firsts + matches.lengths

    def of_words(self, doc: Tokenised, firsts: I64, stops: I64) -> Spots:
        """The spots of runs of words. An empty run has no name."""
        short_stops = np.minimum(stops, firsts + limits.NAME_WORDS + 1)
        phrases = whole_phrases(
            self._store.phrases.slots, hashed_spans(doc.words, firsts, short_stops)
        )
        keys = whole_phrases(
            self._tables.keys.slots, hashed_spans(doc.plain_words, firsts, short_stops)
        )
        keys[phrases != ABSENT] = self._tables.keys.of_phrases[phrases[phrases != ABSENT]]
        filled = stops > firsts
        starts, ends = np.zeros((2, len(firsts)), np.int64)
        starts[filled], ends[filled] = (
            doc.starts[firsts[filled]],
            doc.ends[stops[filled] - 1],
        )
        cases = np.append(doc.cases, np.uint8(LOWER))[firsts]
        names = np.where(cases == UNKNOWN, np.int32(ABSENT), self._names(doc, starts, ends))
        sources = np.full(len(firsts), AS_WRITTEN, np.uint8)
        return Spots(starts, ends, firsts, stops, names, phrases, keys, cases, sources)

    def _names(self, doc: Tokenised, starts: I64, ends: I64) -> I32:
        ends = np.minimum(ends, starts + limits.TITLE_BYTES + 1)
        return self._store.names.table.find_all(Strings.from_spans(doc.data, starts, ends))

    def _with_signs(self, doc: Tokenised, spots: Spots) -> Spots:
        """Take in the signs that end a name like `GTK+`, and the last dot of `U.S.`."""
        following = doc.data.take(spots.ends, mode="clip")
        is_dotted = (spots.stops - spots.firsts > 1) & (doc.gaps[spots.stops - 1] == DOT)
        is_dotted &= spots.ends - doc.starts[spots.stops - 1] == 1
        places = np.flatnonzero(np.isin(following, _SIGNS) | (is_dotted & (following == ord("."))))
        if not len(places):
            return spots
        limit = doc.gap_ends(spots.stops[places] - 1)
        starts, ends = spots.starts[places], spots.ends[places]
        for more in (1, 2):
            longer = np.minimum(ends + more, limit)
            names = self._names(doc, starts, longer)
            found = (
                (names != ABSENT) & (longer > ends) & ~np.isin(doc.data[longer - 1], list(b", "))
            )
            spots.names[places[found]], spots.ends[places[found]] = names[found], longer[found]
        return spots

    def _is_whole(self, doc: Tokenised, spots: Spots) -> Bools:
        """A name runs across punctuation only if the wiki spells it so."""
        gaps = doc.gaps
        is_short = np.append(False, doc.ends - doc.starts <= _LONGEST_ABBREVIATION)
        breaks = (gaps | HYPHEN | APOSTROPHE | LINE) != HYPHEN | APOSTROPHE | LINE
        breaks &= ~((gaps == DOT) & is_short & np.append(False, doc.cases != LOWER))
        is_unbroken = count_within(breaks, spots.firsts + 1, spots.stops) == 0
        is_ending = (gaps[spots.firsts] == APOSTROPHE) & (spots.ends - spots.starts <= 2)
        is_whole: Bools = (is_unbroken | (spots.names != ABSENT)) & ~is_ending
        return is_whole


def heaviest_apart(spots: Spots, weights: Array) -> I64:
    """The spots that do not overlap and weigh most together. Spots are in the order of the text."""
    following = np.searchsorted(spots.firsts, spots.stops)
    chosen = np.zeros(len(weights), np.bool_)
    _choose(following, weights.astype(np.float64), chosen)
    return np.flatnonzero(chosen)


def overlapping(spots: Spots, others: Spots, words: int) -> Bools:
    """For each spot, whether it shares a word with any of the others."""
    opened = np.bincount(others.firsts, minlength=words + 1)
    covered = np.cumsum(opened - np.bincount(others.stops, minlength=words + 1)) > 0
    return count_within(covered, spots.firsts, spots.stops) > 0


@kernel
def _choose(following: I64, weights: Array, chosen: Out[Bools]) -> None:
    best = np.zeros(len(weights) + 1)
    for spot in range(len(weights) - 1, -1, -1):
        best[spot] = max(best[spot + 1], weights[spot] + best[following[spot]])
    spot = 0
    while spot < len(weights):
        chosen[spot] = best[spot] > best[spot + 1]
        spot = following[spot] if chosen[spot] else spot + 1
