"""Cues are what stands around a link: the words next to it, and those nearby.

The build counts the cues of the links to each page. A mention's own cues then tell its candidates
apart, as in Mihalcea's word sense classifier, whether or not they have an article.
"""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.candidates import Candidates
from wikisense.linking.leave_one_out import Own, own_count
from wikisense.linking.spotting import Spots
from wikisense.linking.stored import LinkerTables, TermWeights
from wikisense.linking.texts import LINE, STOP, Reading
from wikisense.ml.hashing import mixed

# The cues that every link has: one for its page and one for its phrase, which count the links;
# the word before and after; those again, and the two before and after, with the phrase.
_ANY, _PHRASE, _BEFORE, _AFTER, PHRASE_BEFORE, PHRASE_AFTER = range(6)
_FIXED = 8
_WINDOW = 8
_MOST = _FIXED + 2 * _WINDOW
_MARK_RATE = 0.05
# How many links' worth of weight the wiki's own rates get.
_SMOOTHING, _WINDOW_SMOOTHING = 4.0, 16.0

# For each fixed cue its count, or its log likelihood ratio; then of the window: its ratio, its
# hits, and the sum and the largest of their gains.
NEARBY = _FIXED
CUE_FEATURES = NEARBY + 4


def link_cues(reading: Reading, words: TermWeights, firsts: I64, stops: I64) -> Csr:
    """The cues of each run of words, with their rates in the wiki."""
    room = len(firsts) * _MOST
    offsets = np.zeros(len(firsts) + 1, np.int64)
    cues = Csr(offsets, np.empty(room, np.int32), np.empty(room, np.float32))
    _write_cues(reading, words, firsts, stops, cues)
    return cues.between(0, len(firsts))


def cue_features(
    reading: Reading,
    tables: LinkerTables,
    spots: Spots,
    candidates: Candidates,
    own: Own,
    rows: I32,
) -> F32:
    cues = link_cues(reading, tables.terms, spots.firsts, spots.stops)
    features = np.zeros((CUE_FEATURES, len(candidates.pages)), np.float32)
    _compare(cues, tables.cues, candidates.offsets, candidates.pages, own, rows, features)
    return features


@kernel
@checked
def _write_cues(
    reading: Reading, words: TermWeights, firsts: I64, stops: I64, cues: Out[Csr]
) -> None:
    for link in range(len(firsts)):
        first, stop, at = firsts[link], stops[link], cues.offsets[link]
        phrase = 0
        for word in reading.words[first:stop]:
            phrase = mixed(phrase, word)
        before, before_rate, has_before = _neighbour(reading, words, first - 1, first)
        after, after_rate, has_after = _neighbour(reading, words, stop, stop)
        earlier, earlier_rate, _ = _neighbour(
            reading, words, first - 1 - has_before, first - has_before
        )
        later, later_rate, _ = _neighbour(reading, words, stop + has_after, stop + has_after)
        codes = (
            0,
            phrase,
            before,
            after,
            phrase ^ before,
            phrase ^ after,
            phrase ^ earlier,
            phrase ^ later,
        )
        rates = 1.0, 1.0, before_rate, after_rate, before_rate, after_rate, earlier_rate, later_rate
        for slot in range(_FIXED):
            cues.ids[at + slot] = mixed(slot + 1, codes[slot] << 1) >> 20 & 0x7FFFFFFF
            cues.values[at + slot] = rates[slot]
        at = _write_window(reading, words, first - 1, -1, cues, at + _FIXED)
        cues.offsets[link + 1] = _write_window(reading, words, stop, 1, cues, at)


@inner
@checked
def _neighbour(reading: Reading, words: TermWeights, word: int, gap: int) -> tuple[int, float, int]:
    """The punctuation in a gap, or else the word beyond it; its rate; and whether it is a word."""
    if reading.gaps[gap]:
        return int(reading.gaps[gap]), _MARK_RATE, 0
    term = reading.terms[word]
    return int(reading.words[word]), 1e-7 if term == ABSENT else float(words.frequencies[term]), 1


@inner
@checked
def _write_window(
    reading: Reading, words: TermWeights, word: int, step: int, cues: Csr, at: int
) -> int:
    for _ in range(_WINDOW):
        if reading.gaps[word + (step < 0)] >= LINE | STOP:
            break
        term = reading.terms[word]
        if term != ABSENT and words.idfs[term] > 0:
            cues.ids[at] = term
            cues.values[at] = min(2 * _WINDOW * words.frequencies[term], 0.5)
            at += 1
        word += step
    return at


@kernel
@checked
def _compare(
    cues: Csr, known: Csr, offsets: I64, pages: I32, own: Own, rows: I32, features: Out[F32]
) -> None:
    counts = np.zeros(_MOST, np.int64)
    for spot in range(len(rows)):
        asked = cues.ids[cues.offsets[spot] : cues.offsets[spot + 1]]
        rates = cues.values[cues.offsets[spot] : cues.offsets[spot + 1]]
        for candidate in range(offsets[spot], offsets[spot + 1]):
            page = pages[candidate]
            start, end = known.offsets[page], known.offsets[page + 1]
            _search_all(known.ids[start:end], asked, counts)
            for slot, cue in enumerate(asked):
                at = start + counts[slot]
                counts[slot] = 0
                if at < end and known.ids[at] == cue:
                    own_cues = own_count(own.cues, rows[spot], page, cue)
                    counts[slot] = max(known.values[at] - own_cues, 0)
            _weigh(counts, rates, features[:, candidate])


@inner
def _search_all(ids: I32, asked: I32, places: I64) -> None:
    """Binary searches in step, so that their cache misses overlap."""
    places[:] = 0
    size = len(ids)
    while size > 0:
        half = size >> 1
        for slot in range(len(asked)):
            places[slot] += (ids[np.uint64(places[slot] + half)] < asked[slot]) * (size - half)
        size = half


@inner
def _weigh(counts: I64, rates: F32, features: F32) -> None:
    features[_ANY], features[_PHRASE] = counts[_ANY], counts[_PHRASE]
    for slot in range(_BEFORE, _FIXED):
        links = counts[_ANY] if slot <= _AFTER else counts[_PHRASE]
        features[slot] = np.log((counts[slot] / rates[slot] + _SMOOTHING) / (links + _SMOOTHING))
    ratio = 1.0
    for slot in range(_FIXED, len(rates)):
        ratio *= (counts[slot] / rates[slot] + _WINDOW_SMOOTHING) / (
            counts[_ANY] + _WINDOW_SMOOTHING
        )
        features[NEARBY + 1] += counts[slot] > 0
        if counts[slot]:
            gain = np.log1p(counts[slot] / rates[slot] / (counts[_ANY] + 50))
            features[NEARBY + 2] += gain
            features[NEARBY + 3] = max(features[NEARBY + 3], gain)
    features[NEARBY] = np.log(ratio)
