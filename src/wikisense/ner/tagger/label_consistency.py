"""Label consistency: the mentions of a name in one text decide its type together.

"Smith" also hears from "John Smith", "Acme" from "Acme Tools", and "AT" from the name that it
follows in brackets. A mention that the CRF passed over is added if the others speak for it.
A name with senses of several types also hears from the words around it. Each name gets one type.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, I32, I64, U8, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.ml.hashing import mixed
from wikisense.ml.linear_crf import softmax
from wikisense.ner.tagger.decoding import Decoded
from wikisense.ner.tagger.lexicon import CODE, END, FIRST, PURITY, SUPPORT, LookedUp
from wikisense.ner.tagger.roles import CAPITAL_ROLES, GREETING, NO_NAME, OPENS_SENTENCE
from wikisense.ner.tagger.sense_words import count_sense_words
from wikisense.ner.words import ACRONYM, BRACKET, CAPITALISED, INFLECTED_ACRONYM, PLAIN, SMALL
from wikisense.store.types import CERTAIN, COMMON

# No single mention rules a type out.
_LEAST_SHARE = 0.003
# Mentions are not independent, so n of them count as _BASE_WEIGHT + n ** (1 - _DAMPING).
_BASE_WEIGHT, _DAMPING = 0.4, 0.8
# The most that the words of its sense add to a type. So many words add half of it.
_SENSE_VOTES, _SENSE_WORDS = 20.0, 3.0
# What a name adds to the same word where the first reading passed it over.
_MISSED_VOTES = 6.0
_NAMES_IN_REPORT = 15
# What is added to the score of a type, by label or else for any ("").
_VOTES: tuple[dict[str, float], ...] = (
    {"PER": 7.0, "ORG": 5.0, "MISC": 2.0},  # by a long name, for its first word
    {"PER": 10.0},  # for its last word
    {"": 6.0},  # for its acronym
    {"PER": -1.5},  # A report names people in full before it names them by one word.
    {"MISC": 8.0},  # for a concept's acronym
    {"PER": 5.0},  # for a name that is greeted
    {"": 1.5},  # by the gazetteer, for a name that has nearly always had one type
)
_FIRST_WORD, _LAST_WORD, _ACRONYM, _LONE_WORD, _CONCEPT, _GREETED, _KNOWN = range(7)
_PURE, _WELL_ATTESTED = 0.9 * CERTAIN, 5
# A text's names and words are gathered in a hash table, which has these counts for each slot,
_KEY, _MENTIONS, _HINT = range(3)  # a hint is _CONCEPT, _GREETED or 0
# and these scores for each slot and type: from its mentions, longer names and senses' words.
_POOLED, _LENT, _SENSES = range(3)
# The first item of a name, or of what may be one, has the slot and the end of that.
_SLOT, _END = range(2)


class TypedSpans(NamedTuple):
    """Names, in order."""

    firsts: I64  # numbers of words
    ends: I64
    codes: I64
    probabilities: F32  # of the type; times that of the span, if the marginals were given


class Labeller:
    """Settles the names that a CRF found. `sense_keys` is from `sense_words.py`."""

    def __init__(self, labels: list[str], transitions: F64, sense_keys: I64) -> None:
        votes = [[row.get(label, row.get("", 0.0)) for label in labels] for row in _VOTES]
        self._model, self._types = (transitions, np.array(votes), sense_keys), len(labels)

    def names(self, text: LookedUp, items: I64, decoded: Decoded, bounds: I64) -> TypedSpans:
        """Text `i` has the words from `bounds[i]` to `bounds[i + 1]`. `items` are the CRF's."""
        size, types = len(items), self._types
        words = bounds, text.words.hashes, text.shapes, text.words.before, text.roles, text.matches
        slots = np.zeros((2 * size, 3), np.int64), np.zeros((3, 2 * size, types))
        spans, shares = np.empty((3, size), np.int64), np.empty(size, np.float32)
        room = np.empty((size, 2), np.int64), np.empty(types), np.empty(types)
        arguments = (*self._model, *words, items, *decoded, *slots, *room, spans, shares)
        count = _label(*arguments)
        return TypedSpans(spans[0, :count], spans[1, :count], spans[2, :count], shares[:count])


@kernel
def _label(
    transitions: F64,
    votes: F64,
    sense_keys: I64,
    bounds: I64,
    hashes: I64,
    shapes: U8,
    before: I32,
    roles: I32,
    matches: I64,
    items: I64,
    tags: U8,
    scores: F64,
    marginals: F64,
    slots: Out[I64],
    tallies: Out[F64],
    places: Out[I64],
    heard: Out[F64],
    shares: Out[F64],
    spans: Out[I64],
    probabilities: Out[F32],
) -> int:
    """Returns the number of names."""
    count = stop = match = 0
    for text in range(len(bounds) - 1):
        start, names = stop, 0
        while stop < len(items) and items[stop] < bounds[text + 1]:
            stop += 1
        _find_mentions(start, stop, items, tags, hashes, shapes, roles, slots, places)
        earliest, latest = max(bounds[text], 0), min(bounds[text + 1], len(hashes))
        for first in range(start, stop):
            word, slot, end = items[first], places[first, _SLOT], places[first, _END]
            if end == first + 1:
                counts = tallies[_SENSES, slot]
                count_sense_words(sense_keys, hashes, word, earliest, latest, counts)
            if tags[first] & 1:
                _add_evidence(scores, transitions, first, end, shares, tallies[_POOLED, slot])
                match = _add_known(
                    matches, match, word, word + end - first, votes[_KNOWN], tallies[_POOLED, slot]
                )
                hint = _hint(word, end - first, shapes, before, roles)
                slots[slot, _HINT] = max(slots[slot, _HINT], hint)
                slots[slot, _MENTIONS], names = slots[slot, _MENTIONS] + 1, names + 1
        for first in range(start, stop):
            word, length = items[first], places[first, _END] - first
            if length > 1:
                _pooled(slots, tallies, places[first, _SLOT], shares)
                kinds = _ACRONYM + _is_defined(word + length, shapes, before, roles)
                _lend(votes[:kinds], shares, hashes[word:], length, start, stop, slots, tallies)
        for first in range(start, stop):
            slot, end, is_name = places[first, _SLOT], places[first, _END], tags[first] & 1
            if end == first:
                continue
            _pooled(slots, tallies, slot, shares)
            is_lone = (names >= _NAMES_IN_REPORT) & (end == first + 1)
            _hear(tallies, slot, heard)
            hint = slots[slot, _HINT]
            for code in range(len(shares)):
                shares[code] += heard[code] + votes[hint, code] * (hint > 0)
                shares[code] += votes[_LONE_WORD, code] * (is_lone & (heard[code] < 1))
            mentions = slots[slot, _MENTIONS]
            if is_name or _was_missed(scores[first], transitions, mentions, heard, shares):
                best = softmax(shares)
                spans[0, count], spans[1, count] = items[first], items[end - 1] + 1
                spans[2, count] = best + 1
                probabilities[count] = shares[best] * _span_probability(marginals, first, end)
                count += 1
    return count


@inner
def _find_mentions(
    start: int,
    stop: int,
    items: I64,
    tags: U8,
    hashes: I64,
    shapes: U8,
    roles: I32,
    slots: I64,
    places: I64,
) -> None:
    """Place the CRF's names, and the capitalised words outside them. Other items get no length."""
    for first in range(start, stop):
        word, is_name, end = items[first], tags[first] & 1 > 0, first
        is_loose = (tags[first] == 0) & (shapes[word] >= CAPITALISED)
        if is_name | is_loose & (roles[word] & (CAPITAL_ROLES | NO_NAME) == 0):
            key, end = hashes[word], first + 1
            while end < stop and is_name & (tags[end] == tags[first] + 1):
                key, end = mixed(key + 1, hashes[items[end]]), end + 1
            places[first, _SLOT] = _slot(slots, start, stop, key)
        places[first, _END] = end


@inner
def _slot(slots: I64, start: int, stop: int, key: int) -> int:
    """The slot of a key, new or known. The text of these items has two slots for each."""
    slot = 2 * start + (key >> 8) % (2 * (stop - start))
    while (slots[slot, _KEY] != 0) & (slots[slot, _KEY] != key | 1):
        slot = slot + 1 if slot + 1 < 2 * stop else 2 * start
    slots[slot, _KEY] = key | 1
    return slot


@inner
def _add_evidence(
    scores: F64, transitions: F64, first: int, end: int, own: F64, pooled: F64
) -> None:
    """Pool each type's log probability for a span of items, with no name just beside it."""
    for code in range(len(own)):
        total, before = 0.0, 0
        for item in range(first, end):
            tag = 2 * code + 1 + (item > first)
            total += transitions[before, tag] + scores[item, tag]
            before = tag
        own[code] = total + transitions[before, 0]
    softmax(own)
    for code in range(len(own)):
        pooled[code] += np.log(own[code] + _LEAST_SHARE)


@inner
def _add_known(matches: I64, match: int, first: int, end: int, votes: F64, pooled: F64) -> int:
    """Pool the gazetteer's vote for a span of words. Reads on from `match`, and returns how far."""
    while match < len(matches) and matches[match, FIRST] <= first:
        row = matches[match]
        is_sure = (row[PURITY] > _PURE) & (row[SUPPORT] >= _WELL_ATTESTED) & (row[CODE] != COMMON)
        if is_sure & (row[FIRST] == first) & (row[END] == end):
            pooled[row[CODE] - 1] += votes[row[CODE] - 1]
        match += 1
    return match


@inner
def _pooled(slots: I64, tallies: F64, slot: int, scores: F64) -> None:
    """The score of each type, by all the mentions of a slot's name."""
    mentions = max(slots[slot, _MENTIONS], 1)
    weight = _BASE_WEIGHT / mentions + mentions**-_DAMPING
    for code in range(len(scores)):
        scores[code] = tallies[_POOLED, slot, code] * weight


@inner
def _hear(tallies: F64, slot: int, heard: F64) -> None:
    """The votes for each type from longer names and from the words of senses."""
    words = _SENSE_WORDS
    for code in range(len(heard)):
        words += tallies[_SENSES, slot, code]
    for code in range(len(heard)):
        by_senses = _SENSE_VOTES * tallies[_SENSES, slot, code] / words
        heard[code] = tallies[_LENT, slot, code] + by_senses


@inner
def _lend(
    votes: F64,
    scores: F64,
    hashes: I64,
    length: int,
    start: int,
    stop: int,
    slots: I64,
    tallies: F64,
) -> None:
    """A long name, which starts `hashes`, votes for its short forms. The strongest vote counts."""
    softmax(scores)
    for kind in range(len(votes)):
        short = (kind > _FIRST_WORD) * (length - 1) + (kind == _ACRONYM)
        lent = tallies[_LENT, _slot(slots, start, stop, hashes[short])]
        for code in range(len(lent)):
            lent[code] = max(lent[code], scores[code] * votes[kind, code])


@inner
def _is_defined(word: int, shapes: U8, before: I32, roles: I32) -> bool:
    """Whether there is such a word, and it is an acronym that opens a bracket in a sentence."""
    if word == len(shapes):
        return False
    is_acronym = (shapes[word] == ACRONYM) | (shapes[word] == INFLECTED_ACRONYM)
    return bool(is_acronym & (before[word] == BRACKET) & (roles[word] & OPENS_SENTENCE == 0))


@inner
def _hint(word: int, length: int, shapes: U8, before: I32, roles: I32) -> int:
    """A concept is a plural such as "NGOs", or is as in "gross domestic product (GDP)"."""
    is_concept, opens = shapes[word] == INFLECTED_ACRONYM, roles[word] & OPENS_SENTENCE
    if not opens and roles[word - 1] & OPENS_SENTENCE:
        if roles[word - 1] & GREETING and before[word] == PLAIN:
            return _GREETED
    elif _is_defined(word, shapes, before, roles):
        is_concept |= (shapes[word - 1] == SMALL) & (shapes[word - 2] == SMALL)
    return _CONCEPT if is_concept & (length == 1) else 0


@inner
def _was_missed(scores: F64, transitions: F64, mentions: int, heard: F64, shares: F64) -> bool:
    """Whether a word is a name after all.

    `shares` comes as the scores of its other mentions, and leaves as each type's lead over none.
    """
    softmax(shares)
    total, is_ahead = 0.0, False
    for code in range(len(shares)):
        bonus = _MISSED_VOTES * shares[code] * mentions / (mentions + 1) + 0.5 * heard[code]
        tag = 2 * code + 1
        moves = transitions[0, tag] + transitions[tag, 0] - 2 * transitions[0, 0]
        shares[code] = scores[tag] + moves + bonus
        total, is_ahead = total + bonus, is_ahead | (shares[code] > 0)
    return is_ahead & (total > 0)


@inner
def _span_probability(marginals: F64, first: int, end: int) -> float:
    """The least of three marginals: that a name starts here, reaches its last word, and stops."""
    if not len(marginals):
        return 1.0
    begins = reaches = goes_on = 0.0
    for tag in range(1, marginals.shape[1], 2):
        begins += marginals[first, tag]
        reaches += marginals[end - 1, tag + (end > first + 1)]
        goes_on += marginals[end, tag + 1] if end < len(marginals) else 0.0
    return max(min(min(begins, reaches), 1 - goes_on), 0.0)
