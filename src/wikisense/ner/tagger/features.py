"""The tagger's features: attributes of each word, and templates that combine them.

To add a feature, add a template. A tagger stores the templates that it was trained with, and is
run with those. Each is hashed with its own text, so their order does not matter.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, U16, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense.errors import StoreError
from wikisense.ml.hashing import feature, mixed, salt_of
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.lexicon import PERSONAL_TITLE, LookedUp
from wikisense.ner.words import ACRONYM, CAPITALISED, DASH, NUMBER, SMALL, UNCASED, ShapedWords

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
    "word": ["word0 shape0", "word0 place0", "prefix0 shape0", "word-1 word0 shape0"],
    "run": ["word> place0", "word< place0"],
    "context": [
        "word-1 gap0 shape0", "word1 gap1 shape0", "word<-1 gap< place0", "word>1 gap>1 place0",
        "word<-2 word<-1 inrun0", "word>1 word>2 inrun0", "word0 shape-1 shape1 gap0 gap1",
        "word-1 word0 shape1", "word>2 gap>1 inrun0", "word<-2 shape<-1 word0 inrun0",
        "cue-1 gap0 shape-1 inrun0",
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
        "name0 name-1 gap0",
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
_EDGE, _CUE, _PLACE, _LENGTH, _OFFICE, _NAME, _TRUST, _WHOLE, _SMALL, _INRUN = range(10, 20)
_ANCHORS = ("", "<", ">")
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

    @classmethod
    def of(cls, words: ShapedWords, everywhere: bool) -> "Chains":
        """Unless names are `everywhere`, one needs a capital, or a neighbour with one."""
        firsts, is_near = words.firsts, (words.shapes >= UNCASED) | everywhere
        is_item = is_near.copy()
        is_item[1:] |= is_near[:-1] & ~firsts[1:]
        is_item[:-1] |= is_near[1:] & ~firsts[1:]
        firsts[1:] |= ~is_item[:-1]
        items = np.flatnonzero(is_item)
        return cls(items, np.append(np.flatnonzero(firsts[items]), len(items)))

    def in_words(self, items: WordSpans) -> WordSpans:
        """Spans of items as spans of words."""
        return WordSpans(self.words[items.firsts], self.words[items.ends - 1] + 1, items.codes)


def word_features(text: LookedUp, chains: Chains, templates: Templates) -> I32:
    """A row for each word of the chains."""
    words, names = text.words, text.matches.names
    table = np.zeros((words.size, len(ATTRIBUTES)), np.int64)
    anchors = np.empty((words.size, 4), np.int64)
    _spelling(
        words.hashes, words.beginnings, words.endings, words.shapes, words.folded.offsets, table
    )
    _usage(text.entries, text.own_codes, *text.counts, words.shapes, table)
    _runs(
        words.bounds,
        words.shapes,
        words.before,
        words.joints,
        text.roles,
        text.casings,
        table,
        anchors,
    )
    _gazetteer(*names, text.matches.purities, text.matches.supports, anchors, table)
    features = np.empty((len(chains.words), len(templates.salts)), np.int32)
    _combine(table, anchors, chains.words, *templates, features)
    return features


@kernel
def _spelling(
    hashes: I64, prefixes: I64, suffixes: I64, shapes: U8, offsets: I64, table: Out[I64]
) -> None:
    for word, shape in enumerate(shapes):
        row, is_long = table[word], offsets[word + 1] - offsets[word] > 4
        row[_WORD], row[_PREFIX], row[_SUFFIX] = hashes[word], prefixes[word], suffixes[word]
        row[_SHAPE] = shape + 16 * (is_long and shape in (SMALL, ACRONYM))
        row[_SMALL] = hashes[word] * (shape == SMALL)


@kernel
def _usage(
    entries: I32,
    own_codes: U8,
    in_titles: U16,
    cases: U16,
    title_edges: U16,
    before_links: U16,
    shapes: U8,
    table: Out[I64],
) -> None:
    """What the wiki's counts say of each word, less the part that its own name has in them."""
    for word, entry in enumerate(entries):
        row, own = table[word], own_codes[word]
        row[_TYPE] = 64 * (shapes[word] > SMALL)
        if entry == ABSENT or shapes[word] == NUMBER:
            continue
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
        if total >= 3:
            row[_CUE] = (code + 1) * 4 + purity


@inner
def _commonest(counts: U16, left_out: int) -> tuple[int, int, int]:
    """The code with the highest count, a grade from 0 to 3 for its share, and the total."""
    best = most = total = 0
    for code in range(len(counts)):
        count = max(counts[code] - (code == left_out), 0)
        total += count
        if count > most:
            best, most = code, count
    share = most / max(total, 1)
    return best, int(share >= 0.5) + int(share >= 0.7) + int(share >= 0.9), total


@kernel
def _runs(
    bounds: I64,
    shapes: U8,
    gaps: I32,
    joints: U8,
    roles: I32,
    casings: U8,
    table: Out[I64],
    anchors: Out[I64],
) -> None:
    """A word's anchors are its run's first and last words, and its sentence's bounds."""
    for sentence in range(len(bounds) - 1):
        start, stop = bounds[sentence], bounds[sentence + 1]
        first = start
        while first < stop:
            # The capital of "The" or "In" at the start of a sentence opens no run.
            in_run = shapes[first] >= CAPITALISED
            in_run &= first > start or table[first, _CASE] != _MOSTLY_SMALL or roles[first] > 0
            end, title = first + 1, ABSENT
            while in_run and end < stop and shapes[end] >= CAPITALISED:
                if not (joints[end] or gaps[end] == DASH):
                    break
                end += 1
            for word in range(first, end):
                title = word if roles[word] & PERSONAL_TITLE else title
            for word in range(first, end):
                row = table[word]
                row[_GAP] = ABSENT if word == start else gaps[word]
                row[_CASE] += _OPENS_SENTENCE * (word == start)
                row[_CASING], row[_ROLE], row[_INRUN] = casings[sentence], roles[word], in_run
                row[_PLACE] = in_run * (1 + (word > first) + 2 * (word + 1 < end))
                row[_LENGTH] = min(end - first - 1, 3)
                if title != ABSENT:
                    row[_OFFICE] = 3 + max(min(word - title, 2), -2) + 8 * (title + 1 == end)
                anchors[word, 0], anchors[word, 1] = first, end - 1
                anchors[word, 2], anchors[word, 3] = start, stop
            first = end


@kernel
def _gazetteer(
    firsts: I64, ends: I64, codes: I64, purities: U8, supports: U8, anchors: I64, table: Out[I64]
) -> None:
    """Where two names overlap, the earlier in the arrays counts."""
    for name in range(len(firsts)):
        first, end, is_free = firsts[name], ends[name], True
        for word in range(first, end):
            is_free &= table[word, _NAME] == 0
        for word in range(first, end if is_free else first):
            row = table[word]
            row[_NAME] = 4 * (codes[name] + 1) + (word == first) + 2 * (word + 1 == end)
            row[_TRUST] = purities[name] // 52 * 4 + (supports[name] >= 5) + (supports[name] >= 30)
            row[_WHOLE] = 1 + (first <= anchors[word, 0]) + 2 * (end > anchors[word, 1])


@kernel
def _combine(
    table: I64, anchors: I64, items: I64, salts: I64, parts: I64, features: Out[I32]
) -> None:
    for item, word in enumerate(items):
        start, stop = anchors[word, 2], anchors[word, 3]
        for column in range(len(salts)):
            code, is_given = salts[column], True
            for part in range(_MOST_PARTS):
                attribute, anchor = parts[column, part, 0], parts[column, part, 1]
                if attribute == ABSENT:
                    break
                at = (anchors[word, anchor - 1] if anchor else word) + parts[column, part, 2]
                value = table[at, attribute] if start <= at < stop else _BEYOND_SENTENCE
                if attribute >= _SMALL and (value == 0 or value == _BEYOND_SENTENCE):
                    is_given = False
                    break
                code = mixed(code, value)
            features[item, column] = feature(code) * is_given
