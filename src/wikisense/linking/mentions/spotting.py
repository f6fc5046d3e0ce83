"""Stretches of text that may be mentions, each with the name to look up for it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Array, Bools, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, kernel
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
)
from wikisense.linking.stored import PHRASE_ENTRY, LinkerTables
from wikisense.store.generation import Store
from wikisense.text.phrases import HashedTexts, find_phrases, whole_phrases

# Where a spot's name comes from: its own words, a longer form in the text, or some of its words.
# The last two are names that lose nothing by being trimmed: of "Inc", and of "The".
AS_WRITTEN, EXPANDED, TRIMMED, WITHOUT_LEGAL_FORM, WITHOUT_ARTICLE = range(5)

_LONGEST_ABBREVIATION = 3
_NAME_WORDS = limits.NAME_WORDS
_PLUS, _SHARP = b"+#"
_SIGN_OR_INITIAL = re.compile(rb"[+#]|\.\s?\w\.")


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
        return Spots._make([column[chosen] for column in self])

    def renamed(self, places: Array, others: "Spots", source: int) -> "Spots":
        """These spots, with those at `places` looked up under the names of `others`."""
        renamed = Spots._make(column.copy() for column in self)
        for field in ("names", "phrases", "keys", "cases"):
            getattr(renamed, field)[places] = getattr(others, field)
        renamed.sources[places] = source
        return renamed


class LinkCounts(NamedTuple):
    """How many articles use each spot's name, and how many of them link it."""

    used: Array
    linked: Array

    @property
    def link_probabilities(self) -> F32:
        """Smoothed, so that a title which no text uses counts as a likely link."""
        shares: F32 = (self.linked + np.float32(0.3)) / (self.used + 1)
        return shares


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
        spots = self.with_signs(doc, spots)
        is_kept = self.link_counts(spots).link_probabilities >= least
        _keep_whole(doc, spots, is_kept)
        return spots.take(is_kept)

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
        return LinkCounts(*self._counts(spots)[:2])

    def capital_shares(self, spots: Spots) -> F32:
        """The share of each name's uses that start with a capital; 1 if it has none."""
        shares: F32 = self._counts(spots)[2]
        return shares

    def _counts(self, spots: Spots) -> F32:
        phrases, tables = self._store.phrases, self._tables
        of_phrases = LinkCounts(phrases.used_in, phrases.linked_in)
        counts = np.zeros((3, len(spots.keys)), np.float32)
        of_keys = tables.key_entries, tables.keys.part_uses
        _count_uses(spots.phrases, spots.keys, spots.cases, of_phrases, *of_keys, counts)
        return counts

    def _matches(self, doc: Tokenised, words: I64, slots: I64) -> tuple[I64, I64]:
        matches = find_phrases(slots, HashedTexts(words, doc.bounds))
        firsts = matches.firsts.astype(np.int64)
        return firsts, firsts + matches.lengths

    def of_words(
        self, doc: Tokenised, firsts: I64, stops: I64, ends_only: Bools | None = None
    ) -> Spots:
        """The spots of runs of words; where `ends_only`, under their first and last word alone.

        An empty run has no name.
        """
        size = len(firsts)
        ends_only = np.zeros(size, np.bool_) if ends_only is None else ends_only
        room = int(np.minimum(stops - firsts, limits.NAME_WORDS + 1).sum())
        hashes, bounds = np.empty((2, room), np.int64), np.zeros(size + 1, np.int64)
        edges, cases = np.zeros((3, size), np.int64), np.zeros(size, np.uint8)
        _read_runs(doc, firsts, stops, ends_only, hashes, bounds, edges, cases)
        starts, ends, spelt_ends = edges
        phrases = whole_phrases(self._store.phrases.slots, HashedTexts(hashes[0], bounds))
        keys = whole_phrases(self._tables.keys.slots, HashedTexts(hashes[1], bounds))
        keys = np.where(phrases == ABSENT, keys, self._tables.keys.of_phrases[phrases])
        names = self._names(doc, starts, spelt_ends)
        sources = np.full(len(firsts), AS_WRITTEN, np.uint8)
        return Spots(starts, ends, firsts, stops, names, phrases, keys, cases, sources)

    def _names(self, doc: Tokenised, starts: I64, ends: I64) -> I32:
        ends = np.minimum(ends, starts + limits.TITLE_BYTES + 1)
        return self._store.names.table.find_all(Strings.from_spans(doc.data, starts, ends))

    def with_signs(self, doc: Tokenised, spots: Spots) -> Spots:
        """Take in the signs that end a name like `GTK+`, and the last dot of `U.S.`."""
        if not _SIGN_OR_INITIAL.search(doc.data.data):
            return spots
        following = doc.data.take(spots.ends, mode="clip")
        is_dotted = (spots.stops - spots.firsts > 1) & (doc.gaps[spots.stops - 1] == DOT)
        is_dotted &= (spots.ends - doc.starts[spots.stops - 1] == 1) & (following == ord("."))
        places = ((following == _PLUS) | (following == _SHARP) | is_dotted).nonzero()[0]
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


def heaviest_apart(firsts: I64, stops: I64, weights: Array) -> I64:
    """The runs that do not overlap and weigh most together. They are in the order of the text."""
    following = firsts.searchsorted(stops)
    chosen = np.zeros(len(weights), np.bool_)
    _choose(following, weights.astype(np.float64), chosen)
    return np.flatnonzero(chosen)


def covered_words(firsts: I64, stops: I64, words: int) -> Bools:
    """For each word, whether any of the runs has it."""
    opened = np.bincount(firsts, minlength=words + 1) - np.bincount(stops, minlength=words + 1)
    covered: Bools = opened.cumsum()[:words] > 0
    return covered


def overlapping(spots: Spots, others: Spots, words: int) -> Bools:
    """For each spot, whether it shares a word with any of the others."""
    covered = covered_words(others.firsts, others.stops, words)
    return count_within(covered, spots.firsts, spots.stops) > 0


@kernel
def _keep_whole(doc: Tokenised, spots: Spots, is_kept: Out[Bools]) -> None:
    """A name runs across punctuation only if the wiki spells it so. The "s" of "it's" is none."""
    for spot in range(len(is_kept)):
        first = spots.firsts[spot]
        if doc.gaps[first] == APOSTROPHE and spots.ends[spot] - spots.starts[spot] <= 2:
            is_kept[spot] = False
        for word in range(first + 1, spots.stops[spot] if spots.names[spot] == ABSENT else 0):
            is_short = doc.ends[word - 1] - doc.starts[word - 1] <= _LONGEST_ABBREVIATION
            is_abbreviation = doc.gaps[word] == DOT and is_short and doc.cases[word - 1] != LOWER
            if doc.gaps[word] & ~(HYPHEN | APOSTROPHE | LINE) and not is_abbreviation:
                is_kept[spot] = False


@kernel
def _read_runs(
    doc: Tokenised,
    firsts: I64,
    stops: I64,
    ends_only: Bools,
    hashes: Out[I64],
    bounds: Out[I64],
    edges: Out[I64],
    cases: Out[U8],
) -> None:
    """Each run's hashes, as written and plain; its start, its end, and the end of its spelling."""
    at = 0
    for run in range(len(firsts)):
        first, stop = firsts[run], stops[run]
        for word in range(first, min(stop, first + _NAME_WORDS + 1)):
            if not ends_only[run] or word in (first, stop - 1):
                hashes[0, at], hashes[1, at] = doc.words[word], doc.plain_words[word]
                at += 1
        bounds[run + 1] = at
        cases[run] = doc.cases[first] if first < len(doc.cases) else LOWER
        if stop > first:
            edges[0, run], edges[1, run] = doc.starts[first], doc.ends[stop - 1]
            is_spelt = cases[run] != UNKNOWN and not ends_only[run]
            edges[2, run] = edges[1, run] if is_spelt else edges[0, run]


@kernel
@checked
def _count_uses(
    phrases: I32,
    keys: I32,
    cases: U8,
    counts: LinkCounts,
    key_entries: Csr,
    part_uses: U8,
    out: Out[F32],
) -> None:
    """Of the phrase; or, if the wiki lacks it, of its key. See `link_counts`, `capital_shares`."""
    for spot in range(len(phrases)):
        phrase, key = phrases[spot], keys[spot]
        lower = upper = lower_links = upper_links = 0
        if phrase != ABSENT:
            lower, upper = counts.used[phrase, LOWER], counts.used[phrase, UPPER]
            lower_links, upper_links = counts.linked[phrase, LOWER], counts.linked[phrase, UPPER]
        elif key != ABSENT:
            upper = part_uses[key]
            for at in range(key_entries.offsets[key], key_entries.offsets[key + 1]):
                if key_entries.values[at] == PHRASE_ENTRY:
                    variant = key_entries.ids[at]
                    lower += counts.used[variant, LOWER]
                    upper += counts.used[variant, UPPER]
                    lower_links += counts.linked[variant, LOWER]
                    upper_links += counts.linked[variant, UPPER]
        has_lower, has_upper = (
            cases[spot] != UPPER or upper == 0,
            cases[spot] != LOWER or lower == 0,
        )
        out[0, spot] = lower * has_lower + upper * has_upper
        out[1, spot] = lower_links * has_lower + upper_links * has_upper
        out[2, spot] = np.float32(upper + 1) / np.float32(lower + upper + 1)


@kernel
def _choose(following: I64, weights: Array, chosen: Out[Bools]) -> None:
    best = np.zeros(len(weights) + 1)
    for spot in range(len(weights) - 1, -1, -1):
        best[spot] = max(best[spot + 1], weights[spot] + best[following[spot]])
    spot = 0
    while spot < len(weights):
        chosen[spot] = best[spot] > best[spot + 1]
        spot = following[spot] if chosen[spot] else spot + 1
