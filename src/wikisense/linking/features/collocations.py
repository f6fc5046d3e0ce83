"""Collocations are what stands around a link: the words next to it, and those nearby.

The build counts the collocations of the links to each page. A mention's own then tell its
candidates apart, as in Mihalcea's word sense classifier, whether or not they have an article.
"""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.leave_one_out import LeaveOneOut, left_out_count_of
from wikisense.linking.mentions.candidates import CandidateArrays
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import LINE, STOP, Tokenised
from wikisense.linking.stored import IdLists, LinkerTables, LinkerTerms
from wikisense.ml.hashing import mixed

# Every link has the first eight collocations. Two only count the sampled links: all, and those with
# this phrase. Six give a log likelihood ratio: of the word before or after, alone and with the
# phrase, and of the second word before or after. The last four are of the terms nearby.
NAMES = (
    *("sampled_links", "sampled_phrase_links", "word_before", "word_after"),
    *("phrase_word_before", "phrase_word_after", "phrase_second_before", "phrase_second_after"),
    *("nearby_ratio", "nearby_hits", "nearby_gain_sum", "nearby_gain_max"),
)
_ANY, _PHRASE, _BEFORE, _AFTER = range(4)
_FIXED = NEARBY = 8
_WINDOW = 8
_MOST = _FIXED + 2 * _WINDOW
_MARK_RATE = 0.05
# How many links' worth of weight the wiki's own rates get.
_SMOOTHING, _WINDOW_SMOOTHING = 4.0, 16.0
# A stored id is a collocation's hash, followed by these bits of its count.
_HASH_BITS, _COUNT_BITS = 21, 10
_MOST_COUNT = (1 << _COUNT_BITS) - 1
# Five in six of a page's collocations are seen once, and those tell next to nothing.
LEAST_COUNT = 2


def packed(counts: Csr, least: int = LEAST_COUNT) -> IdLists:
    """Each page's collocations, as they are stored."""
    kept = np.flatnonzero(counts.values >= least)
    ids = counts.ids[kept] << _COUNT_BITS | np.minimum(counts.values[kept], _MOST_COUNT)
    return IdLists(kept.searchsorted(counts.offsets), ids.astype(np.int32))


@inner
def short_hash(code: int) -> int:
    return (code * 0x9E3779B1 & 0xFFFFFFFF) >> (32 - _HASH_BITS)


def collocations_of(doc: Tokenised, words: LinkerTerms, firsts: I64, stops: I64) -> Csr:
    """The collocations of each run of words, with their rates in the wiki."""
    room = len(firsts) * _MOST
    offsets = np.zeros(len(firsts) + 1, np.int64)
    collocations = Csr(offsets, np.empty(room, np.int32), np.empty(room, np.float32))
    _list_collocations(doc, words, firsts, stops, collocations)
    return collocations.between(0, len(firsts))


def collocation_features(
    doc: Tokenised,
    tables: LinkerTables,
    spots: Spots,
    candidates: CandidateArrays,
    left_out: LeaveOneOut,
    rows: I32,
) -> F32:
    collocations = collocations_of(doc, tables.terms, spots.firsts, spots.stops)
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
    _compare(
        collocations,
        tables.collocations,
        candidates.offsets,
        candidates.pages,
        left_out,
        rows,
        features,
    )
    return features


@kernel
@checked
def _list_collocations(
    doc: Tokenised, words: LinkerTerms, firsts: I64, stops: I64, collocations: Out[Csr]
) -> None:
    for link in range(len(firsts)):
        first, stop, at = firsts[link], stops[link], collocations.offsets[link]
        phrase = 0
        for word in doc.words[first:stop]:
            phrase = mixed(phrase, word)
        before, before_rate, has_before = _neighbour(doc, words, first - 1, first)
        after, after_rate, has_after = _neighbour(doc, words, stop, stop)
        earlier, earlier_rate, _ = _neighbour(
            doc, words, first - 1 - has_before, first - has_before
        )
        later, later_rate, _ = _neighbour(doc, words, stop + has_after, stop + has_after)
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
            code = mixed(slot + 1, codes[slot] << 1) >> 20 & 0x7FFFFFFF
            collocations.ids[at + slot] = short_hash(code)
            collocations.values[at + slot] = rates[slot]
        at = _write_window(doc, words, first - 1, -1, collocations, at + _FIXED)
        collocations.offsets[link + 1] = _write_window(doc, words, stop, 1, collocations, at)


@inner
@checked
def _neighbour(doc: Tokenised, words: LinkerTerms, word: int, gap: int) -> tuple[int, float, int]:
    """The punctuation in a gap, or else the word beyond it; its rate; and whether it is a word."""
    if doc.gaps[gap]:
        return int(doc.gaps[gap]), _MARK_RATE, 0
    term = doc.terms[word]
    return int(doc.words[word]), 1e-7 if term == ABSENT else float(words.frequencies[term]), 1


@inner
@checked
def _write_window(
    doc: Tokenised, words: LinkerTerms, word: int, step: int, collocations: Csr, at: int
) -> int:
    for _ in range(_WINDOW):
        if doc.gaps[word + (step < 0)] >= LINE | STOP:
            break
        term = doc.terms[word]
        if term != ABSENT and words.idfs[term] > 0:
            collocations.ids[at] = short_hash(term)
            collocations.values[at] = min(2 * _WINDOW * words.frequencies[term], 0.5)
            at += 1
        word += step
    return at


@kernel
@checked
def _compare(
    collocations: Csr,
    known: IdLists,
    offsets: I64,
    pages: I32,
    left_out: LeaveOneOut,
    rows: I32,
    features: Out[F32],
) -> None:
    counts = np.zeros(_MOST, np.int64)
    for spot in range(len(rows)):
        asked = collocations.ids[collocations.offsets[spot] : collocations.offsets[spot + 1]]
        rates = collocations.values[collocations.offsets[spot] : collocations.offsets[spot + 1]]
        for candidate in range(offsets[spot], offsets[spot + 1]):
            page = pages[candidate]
            start, end = known.offsets[page], known.offsets[page + 1]
            _search_all(known.ids[start:end], asked, counts)
            for slot, collocation in enumerate(asked):
                at = start + counts[slot]
                counts[slot] = 0
                if at < end and known.ids[at] >> _COUNT_BITS == collocation:
                    own = left_out_count_of(left_out.collocations, rows[spot], page, collocation)
                    count = (known.ids[at] & _MOST_COUNT) - own
                    # Without the article's own, it might have been too rare to be stored.
                    counts[slot] = 0 if own and count < LEAST_COUNT else count
            _weigh(counts, rates, features[:, candidate])


@inner
def _search_all(ids: I32, asked: I32, places: I64) -> None:
    """Binary searches in step, so that their cache misses overlap."""
    places[:] = 0
    size = len(ids)
    while size > 0:
        half = size >> 1
        for slot in range(len(asked)):
            stored = ids[np.uint64(places[slot] + half)] >> _COUNT_BITS
            places[slot] += (stored < asked[slot]) * (size - half)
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
