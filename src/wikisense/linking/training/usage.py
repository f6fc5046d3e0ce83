"""What the wiki's links teach about names and words in general, in any language."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import (
    ABSENT,
    I8,
    I32,
    U8,
    Bools,
    offsets_of,
    split_evenly,
)
from wikisense.linking.features.nouns import cells_around, noun_odds
from wikisense.linking.mentions.words import LOWER, tokenised
from wikisense.linking.stored import (
    NOUN_SCALE,
    SHARE_SCALE,
    WORD_CELLS,
    narrowed,
)
from wikisense.linking.training.articles import LinkedTexts
from wikisense.linking.training.keys import NAME_BYTES
from wikisense.ml.groups import logit, sigmoid
from wikisense.store.generation import Store

_MOST_REGIONS, _PLACES_IN_REGION = 1000, 20
# Nouns are learned from this much text. The links start a few rounds of expectation maximisation;
# with many more, the two classes would drift away from nouns and other words.
_NOUN_SAMPLE_BYTES, _NOUN_SAMPLE_RUNS, _NOUN_ROUNDS = 16 << 20, 16, 3
# How many uses' worth of weight the average gets: for a neighbour, the word, and a neighbour.
_LINK_SMOOTHING, _ROUND_SMOOTHING = (100, 10, 100), (10, 2, 10)
_NEIGHBOUR_WEIGHT, _WORD_ODDS = 1.5, (-3, 2.5)
_UNIT_SMOOTHING = 5


def regions(store: Store) -> I32:
    """The pages that many titles end in after a comma, as "Ely, Nevada" does; commonest first."""
    titles = store.pages.titles.strings
    counts: Counter[str] = Counter()
    for some in split_evenly(titles.offsets, NAME_BYTES):
        texts = titles.between(some.start, some.stop).texts()
        counts.update(text.rpartition(", ")[2] for text in texts if ", " in text)
    common = (
        name for name, count in counts.most_common(_MOST_REGIONS) if count >= _PLACES_IN_REGION
    )
    pages = np.array([store.pages.find(name) for name in common], np.int32)
    return pages.compress(pages != ABSENT)


def word_classes(store: Store) -> tuple[I8, U8]:
    """The weights of `features/nouns.py`; and for each cell, the share of uses after a number."""
    cells, is_link, follows_number = map(np.hstack, zip(*_common_words(store), strict=True))
    uses = [np.bincount(row, minlength=WORD_CELLS) for row in cells]
    weights = np.zeros((3, WORD_CELLS), np.float32)
    rate = (is_link.sum() + 1) / (len(is_link) + 1)
    for side, smoothing in enumerate(_LINK_SMOOTHING):
        links = np.bincount(cells[side], is_link, WORD_CELLS)
        weights[side] = np.log((links / rate + smoothing) / (uses[side] + smoothing))
    weights[::2] *= _NEIGHBOUR_WEIGHT
    weights[1] = weights[1].clip(-4, 1)
    for _ in range(_NOUN_ROUNDS if len(is_link) else 0):
        nouns = np.maximum(sigmoid(noun_odds(weights, cells).sum(0)), is_link)
        for side, smoothing in enumerate(_ROUND_SMOOTHING):
            counts = np.bincount(cells[side], nouns, WORD_CELLS) + smoothing * nouns.mean()
            weights[side] = logit(counts / (uses[side] + smoothing))
        weights[::2] -= logit(nouns.mean())
        weights[1] = weights[1].clip(*_WORD_ODDS)
    after_numbers = np.bincount(cells[1], follows_number, WORD_CELLS) / (uses[1] + _UNIT_SMOOTHING)
    return narrowed(NOUN_SCALE * weights, np.int8), narrowed(SHARE_SCALE * after_numbers, np.uint8)


def _common_words(store: Store) -> Iterator[tuple[I32, Bools, Bools]]:
    """The cells of some words in lower case; whether each is a link; and follows a number."""
    lengths = offsets_of(store.pages.articles.text_lengths.astype(np.int64))
    runs = split_evenly(lengths, _NOUN_SAMPLE_BYTES // _NOUN_SAMPLE_RUNS)
    for articles in runs[:: -(-len(runs) // _NOUN_SAMPLE_RUNS)]:
        linked = LinkedTexts.of(store, articles)
        doc = tokenised(linked.texts, store.terms.vocabulary, plain=False)
        is_number = doc.data[doc.starts] <= ord("9")
        is_counted = store.counted[linked.articles].repeat(np.diff(doc.bounds))
        words = np.flatnonzero((doc.cases == LOWER) & ~is_number & is_counted)
        firsts, stops = doc.words_at(linked.links.starts, linked.links.ends)
        is_link = np.isin(words, firsts[stops - firsts == 1])
        follows_number = is_number[words - 1] & (doc.gaps[words] == 0)
        yield cells_around(doc, words, words + 1).astype(np.int32), is_link, follows_number
