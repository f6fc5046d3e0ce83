"""The tagger's features: attributes of each word, and templates that combine them.

To add a feature, add a template. A tagger stores the templates that it was trained with, and is
run with those. Each is hashed with its own text, so their order does not matter.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, I32, I64, U8, U16, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.errors import StoreError
from wikisense.ml.hashing import feature, mixed, salt_of
from wikisense.ner.tagger.lexicon import CODE, END, FIRST, PURITY, SUPPORT, LookedUp
from wikisense.ner.tagger.roles import CAPITAL_ROLES, PERSONAL_TITLE
from wikisense.ner.tagger.word_table import WordCounts
from wikisense.ner.words import ACRONYM, CAPITALISED, DASH, NUMBER, SMALL, UNCASED

# A template joins attributes of words. A word is given by its distance from the one being tagged,
# or from the first (<) or last (>) of the run of capitalised words that this is in. A distance
# such as 2..8 is a bag of words: they count alike, wherever in that range they stand.
# Training drops the templates of a group out together.
TEMPLATES = {
    "form": [
        "shape0 gap0 place0", "shape-1 gap0 shape0 gap1 shape1", "shape0 case0 gap0 place0",
        "shape-2 shape-1 shape0 gap-1 gap0", "shape0 shape1 shape2 gap1 gap2", "suffix0 shape0",
        "place0 length0 gap< gap>1", "role0 role-1 place0", "case-1 case0 case1 place0",
        "suffix> place0", "office0 case0 place0", "casing0 shape0 case0 place0",
        "gap0 shape0 case0 shape-1 case-1", "gap>1 shape>1 inrun0",
    ],
    "word": ["word0 shape0", "word0 place0", "prefix0 shape0"],
    "run": ["word> place0", "word< place0"],
    "context": [
        "word-1 gap0 shape0", "word1 gap1 shape0", "word<-1 gap< place0", "word>1 gap>1 place0",
        "word<-2 word<-1 inrun0", "word>1 word>2 inrun0",
        "word>2 gap>1 inrun0",
        "cue-1 gap0 shape-1 inrun0", "case0 word1 shape0", "case0 verbal1 gap1",
    ],
    "definition": ["inrun0 word>1 small>2..6"],
    "lexicon": [
        "titles0 place0", "titles< place0 length0", "titles> place0 length0", "type< type> place0",
        "type<-2 word<-1 gap< inrun0", "type>1 gap>1 inrun0", "type<-1 gap< inrun0",
        "type-1 shape0 type1 type0", "edge0 type0 place0", "edge-1 type-1 edge0 type0 gap0",
        "cue0 case0 type1 edge1 place0", "office0 type0 edge0",
    ],
    "gazetteer": [
        "name0 shape0", "name0 trust0", "name0 name-1 name1 place0", "name0 whole0 case0",
        "name0 name-1 gap0", "name0 case0 verbal1", "name0 gap0 verbal1",
    ],
}  # fmt: skip

ATTRIBUTES = (
    "word",  # in lower case
    "prefix",
    "suffix",
    "shape",  # of `words.py`, and whether the word is long
    "gap",  # the punctuation before it
    "casing",  # of its sentence: usual, or all in lower case, or all capitalised
    "role",  # whether it is a personal title, or a word such as a month
    "case",  # how often the wiki has it in lower case, and whether it opens the sentence
    "type",  # the usual type of the titles that have it
    "titles",  # that type, with its share and the number of titles
    "edge",  # how often it starts and ends such titles
    "cue",  # the usual type of a link that follows it
    "verbal",  # if it is in lower case: how often it follows a capitalised word, as verbs do
    "place",  # in its run of capitalised words
    "length",  # of that run
    "office",  # where it stands to the last personal title of the run
    "name",  # the type of the gazetteer's name that covers it, and its place in that
    "trust",  # how pure and well attested that name is
    "whole",  # whether that name reaches the ends of the run
    # A template gives no feature where one of these is 0.
    "small",  # the word, if it is in lower case
    "inrun",
)
_WORD, _PREFIX, _SUFFIX, _SHAPE, _GAP, _CASING, _ROLE, _CASE, _TYPE, _TITLES = range(10)
_EDGE, _CUE, _VERBAL, _PLACE, _LENGTH, _OFFICE, _NAME, _TRUST, _WHOLE = range(10, 19)
_SMALL, _INRUN = range(19, 21)
# After the attributes, a word's row has its own number, those of its run's first and last words,
# and its sentence's bounds.
_ANCHORS = ("", "<", ">")
_ITSELF, _RUN_FIRST, _RUN_LAST, _START, _STOP, _COLUMNS = range(21, 27)
_PART = re.compile(r"([a-z]+)([<>]?)(-?\d+)?(?:\.\.(\d+))?")
_MOST_PARTS = 5
_BEYOND_SENTENCE = -2
_MOSTLY_SMALL, _OPENS_SENTENCE = 5, 8


class Templates(NamedTuple):
    """A row for each column of features."""

    salts: I64
    parts: I64  # for each part: the attribute or ABSENT, the anchor, and the distance

    @classmethod
    def parse(cls, written: Sequence[str]) -> "Templates":
        salts, rows = [], []
        for template in written:
            parts = _PART.findall(template)
            if unknown := {part[0] for part in parts} - set(ATTRIBUTES):
                raise StoreError(
                    f"The tagger uses the attribute {min(unknown)!r}, which this version of "
                    "wikisense lacks. Build the knowledge base again."
                )
            _, _, nearest, furthest = parts[-1]
            for shift in range(int(furthest) - int(nearest) + 1 if furthest else 1):
                row = np.full((_MOST_PARTS, 3), ABSENT)
                for place, (name, anchor, distance, _) in enumerate(parts):
                    row[place] = ATTRIBUTES.index(name), _ANCHORS.index(anchor), int(distance or 0)
                row[len(parts) - 1, 2] += shift
                salts.append(salt_of(template))
                rows.append(row)
        return cls(np.array(salts, np.int64), np.array(rows, np.int64))


class Chains(NamedTuple):
    """The stretches of words that may hold names. The CRF has an item for each of those words."""

    words: I64  # their numbers
    bounds: I64
    features: I32  # a row for each item


def chains_of(text: LookedUp, counts: WordCounts, templates: Templates, everywhere: bool) -> Chains:
    """Unless names are `everywhere`, an item needs a capital, or a neighbour with one."""
    words = text.words
    size = len(words.hashes)
    table, items = np.zeros((size, _COLUMNS), np.int64), np.empty(size, np.int64)
    bounds, features = (
        np.empty(size + 1, np.int64),
        np.empty((size, len(templates.salts)), np.int32),
    )
    spelling = words.hashes, words.beginnings, words.endings, words.folded.offsets, text.shapes
    layout = words.bounds, words.before, words.joints, text.roles, text.casings
    known = text.entries, text.own_codes, *counts[:5], text.matches
    arguments = (*spelling, *layout, *known, *templates, everywhere, table, items, bounds, features)
    chains = _find_features(*arguments)
    count = bounds[chains]
    return Chains(items[:count], bounds[: chains + 1], features[:count])


@kernel
def _find_features(
    hashes: I64,
    prefixes: I64,
    suffixes: I64,
    offsets: I64,
    shapes: U8,
    sentences: I64,
    gaps: I32,
    joints: U8,
    roles: I32,
    casings: U8,
    entries: I32,
    own_codes: U8,
    in_titles: U16,
    cases: U16,
    title_edges: U16,
    before_links: U16,
    after_capitals: U8,
    matches: I64,
    salts: I64,
    parts: I64,
    everywhere: bool,
    table: Out[I64],
    items: Out[I64],
    bounds: Out[I64],
    features: Out[I32],
) -> int:
    """Fill in the words' attributes, then the items' features. Returns the number of chains."""
    for word in range(len(hashes)):
        row, shape, is_long = table[word], shapes[word], offsets[word + 1] - offsets[word] > 4
        row[_WORD], row[_PREFIX], row[_SUFFIX] = hashes[word], prefixes[word], suffixes[word]
        row[_SHAPE] = shape + 16 * (is_long & ((shape == SMALL) | (shape == ACRONYM)))
        row[_SMALL], row[_TYPE] = hashes[word] * (shape == SMALL), 64 * (shape > SMALL)
        row[_GAP], row[_ROLE], row[_ITSELF] = gaps[word], roles[word] & CAPITAL_ROLES, word
        row[_VERBAL] = after_capitals[entries[word]] * (shape == SMALL)
        if entries[word] and shape != NUMBER:
            own = int(own_codes[word])
            _usage(entries[word], own, in_titles, cases, title_edges, before_links, row)
    count = chains = 0
    for sentence in range(len(casings)):
        start, stop = sentences[sentence], sentences[sentence + 1]
        _runs(start, stop, casings[sentence], shapes, joints, table)
        was_item = False
        for word in range(start, stop):
            is_item = everywhere
            for near in range(max(word - 1, start), min(word + 2, stop)):
                is_item |= shapes[near] >= UNCASED
            items[count], bounds[chains] = word, count
            count, chains, was_item = count + is_item, chains + (is_item > was_item), is_item
    bounds[chains] = count
    _gazetteer(matches, table)
    for item in range(count):
        _combine(table, items[item], salts, parts, features[item])
    return chains


@inner
def _usage(
    entry: int, own: int, in_titles: U16, cases: U16, title_edges: U16, before_links: U16, row: I64
) -> None:
    """What the wiki's counts say of a word, less the part that its own name has in them."""
    small, capital = cases[entry, 0] + 0, max(cases[entry, 1] - 2 * (own > 0), 0)
    if small + capital:
        share = small / (small + capital)
        row[_CASE] = 1 + (share >= 0.03) + (share >= 0.2) + (share >= 0.5) + (share >= 0.85)
    code, purity, total = _commonest(in_titles[entry], own if own else ABSENT)
    if total:
        amount = 1 + (total >= 2) + (total >= 5) + (total >= 20)
        row[_TITLES] = ((code + 1) * 4 + purity) * 8 + amount
        row[_TYPE] += (code + 1) * (purity > 0)
        for side in range(2):
            share = title_edges[entry, side] / (total + (own > 0))
            row[_EDGE] = 4 * row[_EDGE] + 1 + (share >= 0.15) + (share >= 0.6)
    code, purity, total = _commonest(before_links[entry], ABSENT)
    row[_CUE] = ((code + 1) * 4 + purity) * (total >= 3)


@inner
def _commonest(counts: U16, left_out: int) -> tuple[int, int, int]:
    """The code with the highest count, a grade from 0 to 3 for its share, and the total."""
    best = most = total = 0
    for code in range(len(counts)):
        count = max(int(counts[code]) - (code == left_out), 0)
        total += count
        if count > most:
            best, most = code, count
    tenths = 10 * most
    return best, 0 + (tenths >= 5 * total) + (tenths >= 7 * total) + (tenths >= 9 * total), total


@inner
def _runs(start: int, stop: int, casing: int, shapes: U8, joints: U8, table: I64) -> None:
    """The attributes that depend on a word's place in its sentence and its run of capitals."""
    first = start
    while first < stop:
        # The capital of "The" or "In" at the start of a sentence opens no run.
        is_marked = (table[first, _CASE] != _MOSTLY_SMALL) | (table[first, _ROLE] > 0)
        in_run = (shapes[first] >= CAPITALISED) & (is_marked | (first > start))
        end, title = first + 1, ABSENT
        while in_run and end < stop and shapes[end] >= CAPITALISED:
            if (joints[end] == 0) & (table[end, _GAP] != DASH):
                break
            end += 1
        for word in range(first, end):
            title = word if table[word, _ROLE] & PERSONAL_TITLE else title
        for word in range(first, end):
            row = table[word]
            if word == start:
                row[_GAP], row[_CASE] = ABSENT, row[_CASE] + _OPENS_SENTENCE
            row[_PLACE] = in_run * (1 + (word > first) + 2 * (word + 1 < end))
            row[_CASING], row[_INRUN], row[_LENGTH] = casing, in_run, min(end - first - 1, 3)
            if title != ABSENT:
                row[_OFFICE] = 3 + max(min(word - title, 2), -2) + 8 * (title + 1 == end)
            row[_RUN_FIRST], row[_RUN_LAST], row[_START], row[_STOP] = first, end - 1, start, stop
        first = end


@inner
def _gazetteer(matches: I64, table: I64) -> None:
    """Where two names overlap, the longer counts."""
    for length in range(limits.NAME_WORDS, 0, -1):
        for name in range(len(matches)):
            first, end, support = matches[name, FIRST], matches[name, END], matches[name, SUPPORT]
            # A longer name that overlaps this one covers one of its ends.
            if end - first != length or table[first, _NAME] | table[end - 1, _NAME]:
                continue
            for word in range(first, end):
                row = table[word]
                row[_NAME] = 4 * (matches[name, CODE] + 1) + (word == first) + 2 * (word + 1 == end)
                row[_TRUST] = matches[name, PURITY] // 52 * 4 + (support >= 5) + (support >= 30)
                row[_WHOLE] = 1 + (first <= row[_RUN_FIRST]) + 2 * (end > row[_RUN_LAST])


@inner
def _combine(table: I64, word: int, salts: I64, parts: I64, features: I32) -> None:
    start, stop = table[word, _START], table[word, _STOP]
    for column in range(len(salts)):
        code, is_given = salts[column], True
        for part in range(_MOST_PARTS):
            attribute = parts[column, part, 0]
            if attribute == ABSENT:
                break
            at = table[word, np.uint64(_ITSELF + parts[column, part, 1])] + parts[column, part, 2]
            value = _BEYOND_SENTENCE
            if (start <= at) & (at < stop):
                value = table[np.uint64(at), np.uint64(attribute)]
            is_given &= (attribute < _SMALL) | (value != 0) & (value != _BEYOND_SENTENCE)
            code = mixed(code, value)
        features[column] = feature(code) * is_given
