"""Stretches of text that may be mentions, each with the name to look up for it."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, F32, F64, I32, I64, U8, Array, Bools, Out
from wikisense._core.bisection import lower_bound
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings, StringTable, find_span
from wikisense.linking.mentions.words import (
    APOSTROPHE,
    DOT,
    LOWER,
    UNKNOWN,
    UPPER,
    Tokenised,
    count_within,
)
from wikisense.linking.stored import PHRASE_ENTRY, LinkerTables
from wikisense.store.generation import Store
from wikisense.text.phrases import HashedTexts, extended, find_phrases, phrase_number

# Where a spot's name comes from: its own words, a longer form in the text, or some of its words.
# The next two lose nothing by being trimmed: of "Inc", and of "The". The last is a place and its
# region, or that region spelt out.
AS_WRITTEN, EXPANDED, TRIMMED, WITHOUT_LEGAL_FORM, WITHOUT_ARTICLE, WITH_REGION = range(6)

_NAME_WORDS, _TITLE_BYTES = limits.NAME_WORDS, limits.TITLE_BYTES
_PLUS, _SHARP, _FULL_STOP, _COMMA, _SPACE = b"+#., "


class NameForm(NamedTuple):
    """A run of words to look up, for a spot that covers a whole name."""

    first: int
    stop: int
    ends_only: bool  # whether the words between the first and the last are left out
    source: int
    name_start: int
    name_end: int
    name_first: int
    name_stop: int


_FIRST, _STOP, _ENDS_ONLY, _SOURCE, _NAME_START, _NAME_END, _NAME_FIRST, _NAME_STOP = range(8)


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

    used: F32
    linked: F32
    link_probabilities: F32
    capital_shares: F32  # of its uses in any case, those that start with a capital; 1 for none

    def less(self, uses: Array, links: Array) -> "LinkCounts":
        used, linked = np.maximum(self.used - uses, 0), np.maximum(self.linked - links, 0)
        return LinkCounts(used, linked, _link_probability(used, linked), self.capital_shares)


class _Uses(NamedTuple):
    used_in: I32
    linked_in: I32
    key_offsets: I64
    key_entries: I32
    entry_kinds: U8
    part_uses: U8


class Dictionary:
    """Finds the wiki's names in tokenised texts."""

    def __init__(self, store: Store, tables: LinkerTables) -> None:
        self._store, self._tables = store, tables
        phrases, keys = store.phrases, tables.keys
        self._uses = _Uses(phrases.used_in, phrases.linked_in, *tables.key_entries, keys.part_uses)
        self._hashed = phrases.slots, keys.slots, keys.of_phrases, store.names.table

    def every_phrase(self, doc: Tokenised) -> Spots:
        """All phrases of the wiki, overlapping ones too."""
        return self.of_words(doc, *self._matches(doc, doc.words, self._store.phrases.slots))

    def names_in(
        self, doc: Tokenised, forms: Sequence[NameForm], least: float
    ) -> tuple[Spots, LinkCounts]:
        """The wiki's names in any case, accents and endings, which are links at least this often;
        and then a spot for each form.

        They take in the signs that end a name like `GTK+`, and the last dot of `U.S.`. Parts of a
        name that the wiki has whole are left out: they would lose to it, and are costly to weigh.
        """
        firsts, stops = self._matches(doc, doc.plain_words, self._tables.keys.slots)
        return self._looked_up(doc, firsts, stops, forms, least, with_signs=True)

    def of_words(self, doc: Tokenised, firsts: I64, stops: I64) -> Spots:
        """The spots of runs of words. An empty run has no name."""
        return self._looked_up(doc, firsts, stops, (), 0, with_signs=False)[0]

    def at(self, doc: Tokenised, starts: I64, ends: I64) -> Spots:
        """The spots of given stretches of bytes."""
        firsts, stops = doc.words_at(starts, ends)
        spots = self.of_words(doc, firsts, stops)._replace(starts=starts, ends=ends)
        spans = Strings.from_spans(doc.data, starts, np.minimum(ends, starts + _TITLE_BYTES + 1))
        spelt = self._store.names.table.find_all(spans)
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
        counts = np.empty((len(LinkCounts._fields), len(spots.keys)), np.float32)
        _count_all(spots.phrases, spots.keys, spots.cases, self._uses, counts)
        return LinkCounts(counts[0], counts[1], counts[2], counts[3])

    def capital_shares(self, spots: Spots) -> F32:
        return self.link_counts(spots).capital_shares

    def _matches(self, doc: Tokenised, words: I64, slots: I64) -> tuple[I64, I64]:
        matches = find_phrases(slots, HashedTexts(words, doc.bounds))
        firsts = matches.firsts.astype(np.int64)
        return firsts, firsts + matches.lengths

    def _looked_up(
        self,
        doc: Tokenised,
        firsts: I64,
        stops: I64,
        forms: Sequence[NameForm],
        least: float,
        with_signs: bool,
    ) -> tuple[Spots, LinkCounts]:
        room = len(firsts) + len(forms)
        rows = np.fromiter(chain.from_iterable(forms), np.int64).reshape(-1, len(NameForm._fields))
        spans, numbers = np.empty((4, room), np.int64), np.empty((3, room), np.int32)
        kinds, counts = np.zeros((2, room), np.uint8), np.empty((4, room), np.float32)
        asked, made = (firsts, stops, rows, least, with_signs), (spans, numbers, kinds, counts)
        arrays = doc, *self._hashed, self._uses, *asked, *made
        size = _look_up(*arrays)
        spots = Spots(*spans[:, :size], *numbers[:, :size], *kinds[:, :size])
        return spots, LinkCounts(*counts[:, :size])


def heaviest_apart(firsts: I64, stops: I64, weights: F64, words: int) -> I64:
    """The runs that do not overlap and weigh most together, in the order of the text."""
    totals, picks = np.zeros(words + 1), np.zeros(words + 1, np.int64)
    chosen = np.empty(len(weights), np.int64)
    return chosen[: _choose(firsts, stops, weights, totals, picks, chosen)]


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
@checked
def _look_up(
    doc: Tokenised,
    phrase_slots: I64,
    key_slots: I64,
    phrase_keys: I32,
    names: StringTable,
    uses: _Uses,
    firsts: I64,
    stops: I64,
    forms: I64,
    least: float,
    with_signs: bool,
    spans: Out[I64],
    numbers: Out[I32],
    kinds: Out[U8],
    counts: Out[F32],
) -> int:
    """`forms` has a row for each `NameForm`. Fills the rows of `Spots` and of `LinkCounts`.

    Returns how many spots there are.
    """
    at = near = 0
    for spot in range(len(firsts) + len(forms)):
        form = spot - len(firsts)
        if form < 0:
            first, stop, ends_only = firsts[spot], stops[spot], 0
            while near < len(forms) and forms[near, _NAME_STOP] <= first:
                near += 1
            if near < len(forms) and _is_part(doc.words, phrase_slots, first, stop, forms[near]):
                continue
        else:
            run = forms[form]
            first, stop, ends_only = run[_FIRST], run[_STOP], run[_ENDS_ONLY]
        written = plain = start = end = 0
        for word in range(first, min(stop, first + _NAME_WORDS + 1)):
            if not ends_only or word == first or word == stop - 1:
                written = extended(written, doc.words[word])
                plain = extended(plain, doc.plain_words[word])
        phrase = phrase_number(phrase_slots, written)
        key = phrase_number(key_slots, plain) if phrase == ABSENT else phrase_keys[phrase]
        case, name = doc.cases[first] if first < len(doc.cases) else LOWER, ABSENT
        if _count_uses(uses, phrase + 0, key + 0, case + 0, counts[:, at]) < least and form < 0:
            continue

        if stop > first:
            start, end = doc.starts[first], doc.ends[stop - 1]
            is_dotted = stop - first > 1 and doc.gaps[stop - 1] == DOT
            signs_end = _end_of_signs(doc.data, doc.offsets, doc.starts, stop, end, is_dotted)
            is_spelt, limit = case != UNKNOWN and not ends_only, signs_end if with_signs else end
            for longer in range(end + (not is_spelt), min(limit, start + _TITLE_BYTES) + 1):
                found = find_span(names, doc.data, start, longer)
                if found != ABSENT:
                    name, end = found, longer

        if form >= 0:
            start, end = forms[form, _NAME_START], max(forms[form, _NAME_END], end)
            first, stop = forms[form, _NAME_FIRST], forms[form, _NAME_STOP]
            kinds[1, at] = forms[form, _SOURCE]
        spans[0, at], spans[1, at], spans[2, at], spans[3, at] = start, end, first, stop
        numbers[0, at], numbers[1, at], numbers[2, at], kinds[0, at] = name, phrase, key, case
        at += 1
    return at


@inner
def _is_part(words: I64, phrase_slots: I64, first: int, stop: int, form: I64) -> bool:
    """Whether a run is only part of a form's name, and the wiki has that name as a phrase."""
    low, high, code = form[_NAME_FIRST], form[_NAME_STOP], 0
    if first < low or stop > high or not stop - first < high - low <= _NAME_WORDS:
        return False
    for word in range(low, high):
        code = extended(code, words[word])
    return phrase_number(phrase_slots, code) != ABSENT


@inner
def _end_of_signs(data: U8, offsets: I64, starts: I64, stop: int, end: int, is_dotted: bool) -> int:
    """How far a name may go on after its last word: over "+", "#" or an initial's dot."""
    following = data[min(end, len(data) - 1)]
    is_initial = is_dotted and end - starts[stop - 1] == 1 and following == _FULL_STOP
    if following != _PLUS and following != _SHARP and not is_initial:
        return end
    limit = min(end + 2, offsets[lower_bound(offsets, end * 0, len(offsets), end)])
    if stop < len(starts):
        limit = min(limit, starts[stop])
    return int(limit - (data[limit - 1] == _COMMA or data[limit - 1] == _SPACE))


@inner
def _link_probability(used: Any, linked: Any) -> Any:
    """Smoothed, so that a title which no text uses counts as a likely link. Also of arrays."""
    return (linked + np.float32(0.3)) / (used + np.float32(1))


@kernel
def _count_all(phrases: I32, keys: I32, cases: U8, uses: _Uses, counts: Out[F32]) -> None:
    for spot in range(len(phrases)):
        _count_uses(uses, phrases[spot] + 0, keys[spot] + 0, cases[spot] + 0, counts[:, spot])


@inner
@checked
def _count_uses(uses: _Uses, phrase: int, key: int, case: int, out: F32) -> float:
    """The fields of `LinkCounts`: of the phrase; or, if the wiki lacks it, of all its key's.

    Returns the link probability.
    """
    lower = upper = lower_links = upper_links = start = 0
    end = 0 if phrase == ABSENT else 1
    if phrase == ABSENT and key != ABSENT:
        upper, start, end = uses.part_uses[key], uses.key_offsets[key], uses.key_offsets[key + 1]
    for at in range(start, end):
        if phrase != ABSENT or uses.entry_kinds[at] == PHRASE_ENTRY:
            counted = uses.key_entries[at] if phrase == ABSENT else phrase
            lower, upper = (
                lower + uses.used_in[counted, LOWER],
                upper + uses.used_in[counted, UPPER],
            )
            lower_links += uses.linked_in[counted, LOWER]
            upper_links += uses.linked_in[counted, UPPER]
    has_lower, has_upper = case != UPPER or upper == 0, case != LOWER or lower == 0
    used = np.float32(lower * has_lower + upper * has_upper)
    linked = np.float32(lower_links * has_lower + upper_links * has_upper)
    probability: float = _link_probability(used, linked)
    out[0], out[1], out[2] = used, linked, probability
    out[3] = np.float32(upper + 1) / np.float32(lower + upper + 1)
    return probability


@kernel
def _choose(
    firsts: I64, stops: I64, weights: F64, totals: Out[F64], picks: Out[I64], chosen: Out[I64]
) -> int:
    """Returns how many are chosen. Among runs that start together and tie, the last wins."""
    # At first, `picks` and `chosen` hold a linked list of the runs that start at each word.
    for run in range(len(firsts)):
        chosen[run], picks[firsts[run]] = picks[firsts[run]], run + 1
    for word in range(len(totals) - 2, -1, -1):
        run, best, most = picks[word] - 1, ABSENT, totals[word + 1]
        while run != ABSENT:
            total = weights[run] + totals[stops[run]]
            if total > most:
                best, most = run, total
            run = chosen[run] - 1
        picks[word], totals[word] = best, most
    word = count = 0
    while word < len(totals) - 1:
        run, word = picks[word], word + 1
        if run != ABSENT:
            chosen[count], count, word = run, count + 1, stops[run]
    return count
