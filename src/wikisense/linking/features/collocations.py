"""Collocations are what stands around a link: the words next to it, and those nearby.

The build counts the collocations of the links to each page. A mention's own then tell its
candidates apart, as in Mihalcea's word sense classifier, whether or not they have an article.
"""

import math

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.leave_one_out import LeaveOneOut, SortedPairs, left_out_count_of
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
_SECOND = 6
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
# Nor do those seen twice, among more links than this.
_FEW_LINKS = 12


def packed(counts: Csr, *, prune: bool = True) -> IdLists:
    """Each page's collocations, as they are stored."""
    rows = counts.entry_rows()
    # A page's highest count is that of its sampled links.
    has_many = np.bincount(rows, counts.values > _FEW_LINKS, counts.size) > 0
    kept = np.flatnonzero(counts.values >= (LEAST_COUNT + has_many[rows]) * prune)
    ids = counts.ids[kept] << _COUNT_BITS | np.minimum(counts.values[kept], _MOST_COUNT)
    return IdLists(kept.searchsorted(counts.offsets), ids.astype(np.int32))


@inner
def short_hash(code: int) -> int:
    return (code * 0x9E3779B1 & 0xFFFFFFFF) >> (32 - _HASH_BITS)


def collocations_of(doc: Tokenised, words: LinkerTerms, firsts: I64, stops: I64) -> Csr:
    """The collocations of each run of words, with their rates in the wiki."""
    return _collocations(doc, words, firsts, stops).between(0, len(firsts))


def collocation_features(
    doc: Tokenised,
    tables: LinkerTables,
    spots: Spots,
    candidates: CandidateArrays,
    left_out: LeaveOneOut,
    rows: I32,
) -> F32:
    asked = _collocations(doc, tables.terms, spots.firsts, spots.stops)
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
    known, counts = (tables.collocations, left_out.collocations), np.empty(_MOST, np.int64)
    _compare(*asked, *known, rows, *candidates[:2], counts, features)
    return features


def _collocations(doc: Tokenised, words: LinkerTerms, firsts: I64, stops: I64) -> Csr:
    """With room to spare after the last row."""
    room, offsets = len(firsts) * _MOST, np.zeros(len(firsts) + 1, np.int64)
    collocations = Csr(offsets, np.empty(room, np.int32), np.empty(room, np.float32))
    arrays = doc.words, doc.terms, doc.gaps, *words, firsts, stops, *collocations
    _list_collocations(*arrays)
    return collocations


@kernel
@checked
def _list_collocations(
    words: I64,
    terms: I32,
    gaps: U8,
    frequencies: F32,
    idfs: F32,
    firsts: I64,
    stops: I64,
    offsets: Out[I64],
    ids: Out[I32],
    rates: Out[F32],
) -> None:
    at = 0
    for link in range(len(firsts)):
        first, stop, phrase = firsts[link], stops[link], 0
        for word in range(first, stop):
            phrase = mixed(phrase, words[word])
        # Odd slots look to the right. A neighbour is the punctuation in a gap, or else a word.
        for slot in range(_FIXED):
            side = slot & 1
            word, step = (stop, 1) if side else (first - 1, -1)
            if slot >= _SECOND and not gaps[word + 1 - side]:
                word += step
            code, rate = gaps[word + 1 - side] + 0, _MARK_RATE
            if slot < _BEFORE:
                code, rate = phrase * side, 1.0
            elif not code:
                code, rate = (
                    words[word],
                    1e-7 if terms[word] == ABSENT else frequencies[terms[word]],
                )
            code = mixed(slot + 1, (code ^ phrase if slot > _AFTER else code) << 1)
            ids[at], rates[at] = short_hash(code >> 20 & 0x7FFFFFFF), rate
            at += 1
        for side in range(2):
            word, step = (stop, 1) if side else (first - 1, -1)
            for _ in range(_WINDOW):
                if gaps[word + 1 - side] >= LINE | STOP:
                    break
                term = terms[word] + 0
                if term != ABSENT and idfs[term] > 0:
                    ids[at], rates[at] = short_hash(term), min(2 * _WINDOW * frequencies[term], 0.5)
                    at += 1
                word += step
        offsets[link + 1] = at


@kernel
@checked
def _compare(
    bounds: I64,
    ids: I32,
    rates: F32,
    known: IdLists,
    own_collocations: SortedPairs,
    rows: I32,
    offsets: I64,
    pages: I32,
    counts: Out[I64],
    features: Out[F32],
) -> None:
    for spot in range(len(rows)):
        first, stop, row = bounds[spot], bounds[spot + 1], rows[spot]
        asked = ids[first:stop]
        for candidate in range(offsets[spot], offsets[spot + 1]):
            page = pages[candidate]
            stored = known.ids[known.offsets[page] : known.offsets[page + 1]]
            _search_all(stored, asked, counts)
            for slot in range(len(asked)):
                at, count = counts[slot], 0
                if at < len(stored) and stored[at] >> _COUNT_BITS == asked[slot]:
                    count, code = stored[at] & _MOST_COUNT, page << 32 | asked[slot]
                    own = left_out_count_of(own_collocations, row, code) if row else 0
                    # Without the article's own, it might have been too rare to be stored.
                    least = LEAST_COUNT + (slot > _ANY and counts[_ANY] > _FEW_LINKS)
                    count = 0 if own and count - own < least else count - own
                counts[slot] = count
            _weigh(counts, rates[first:stop], features[:, candidate])


@inner
def _search_all(ids: I32, asked: I32, places: I64) -> None:
    """Binary searches in step, so that their cache misses overlap."""
    for slot in range(len(asked)):
        places[slot] = 0
    size = len(ids)
    while size > 0:
        half = size >> 1
        for slot in range(len(asked)):
            stored = ids[np.uint64(places[slot] + half)] >> _COUNT_BITS
            places[slot] += (stored < asked[slot]) * (size - half)
        size = half


@inner
def _weigh(counts: I64, rates: F32, features: F32) -> None:
    every, of_phrase = counts[_ANY], counts[_PHRASE]
    features[_ANY], features[_PHRASE] = every, of_phrase
    ratio, hits, gains, most = 1.0, 0, 0.0, 0.0
    for slot in range(_BEFORE, len(rates)):
        expected = counts[slot] / rates[slot]
        if slot < _FIXED:
            links = every if slot <= _AFTER else of_phrase
            features[slot] = math.log((expected + _SMOOTHING) / (links + _SMOOTHING))
            continue
        ratio *= (expected + _WINDOW_SMOOTHING) / (every + _WINDOW_SMOOTHING)
        if expected:
            gain = math.log1p(expected / (every + 50))
            hits, gains, most = hits + 1, gains + gain, max(most, gain)
    features[NEARBY], features[NEARBY + 1] = math.log(ratio), hits
    features[NEARBY + 2], features[NEARBY + 3] = gains, most
