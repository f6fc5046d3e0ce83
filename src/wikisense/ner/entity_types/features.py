"""What the type classifiers see: a page's title, an article's content, and a link's context."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, Bools, offsets_of, rows_of
from wikisense._core.strings import Strings
from wikisense.ml.hashing import features_of, padded, together
from wikisense.ner.entity_types import votes
from wikisense.ner.entity_types.casing import casing_of
from wikisense.ner.entity_types.synonyms import synonyms_of
from wikisense.ner.layout import LinkLayout, first_places, layout_of, marks_of
from wikisense.ner.rules import Rules
from wikisense.ner.words import (
    AMPERSAND,
    COMMA,
    NUMBER,
    SMALL,
    UNCASED,
    YEAR,
    ShapedWords,
    hashes_of,
    words_in,
    words_of,
)
from wikisense.store.generation import Store
from wikisense.store.types import COMMON
from wikisense.text.phrases import HashedTexts, whole_phrases
from wikisense.text.qualifiers import without_qualifiers
from wikisense.wikitext.scanned import MarkKind

_OPENING_BYTES, _WINDOW_BYTES = 900, 28
# A page that has more links than this keeps about this many as contexts.
_CONTEXTS = 16
_COMMON_FROM, _COMMON_VOTES = 0.4, 4.0
_LONGEST_NEIGHBOUR_GAP = 6


class Titles(NamedTuple):
    """A row for each page."""

    features: I32
    votes: F32
    places: I32  # the page that follows its comma, as in "Ely, Nevada"; or ABSENT
    is_name: Bools  # whether it is written as names are
    edge_words: I64  # hashes of its first and last words
    is_one_word: Bools
    singulars: I64  # the hash of its first word, less any mark of the plural
    is_phrase: Bools  # of two words, the second in lower case, as "Inuit people" is
    is_impersonal: Bools  # it has a number or an ampersand, or only common words
    synonyms: I32  # see `Synonyms`
    synonym_shares: F32


class Contents(NamedTuple):
    """A row for each article."""

    categories: I32
    infobox: I32
    opening: I32
    votes: F32


class Contexts(NamedTuple):
    """A row for each link."""

    pages: I32
    features: I32
    neighbours: I32  # the article, and the pages of the links before and after; or ABSENT
    relations: I64  # how each of those stands to the link


def describe_titles(pages: range, store: Store, rules: Rules) -> Titles:
    titles = store.pages.titles.strings.between(pages.start, pages.stop)
    short = without_qualifiers(titles)
    words, is_qualified = words_of(short, store.alphabet), short.lengths < titles.lengths
    casing = casing_of(store, pages, words, is_qualified)
    voted = votes.title_votes(titles, short, words, rules, store.alphabet)
    voted[:, COMMON] += _COMMON_VOTES * casing.small * (casing.small >= _COMMON_FROM)
    has_letters = np.bincount(rows_of(words.bounds), words.shapes >= UNCASED, len(pages)) > 0
    is_date = _is_date(words, rules, store.alphabet) | ~has_letters
    voted[:, COMMON] += _COMMON_VOTES * (is_date & ~is_qualified & ~voted.any(axis=1))
    if rules.language["title_case"]:
        voted[:, COMMON] += (words.nth(words.shapes, -1) == SMALL) & ~voted.any(axis=1)

    cuts = titles.offsets[:-1] + short.lengths
    has_comma = is_qualified & (titles.data.take(cuts, mode="clip") == COMMA)
    after = Strings.from_spans(titles.data, np.where(has_comma, cuts + 2, cuts), titles.offsets[1:])
    places = np.where(has_comma, store.pages.find_all(after), ABSENT).astype(np.int32)
    usage = together(np.ceil(casing.small * 5), np.minimum(casing.uses, 3), is_qualified)
    is_long = np.diff(words.bounds) > 1
    is_name = (words.nth(words.capitals, -1) > 0) & (
        is_long | (casing.uses >= 2) & (casing.small < 0.05)
    )
    cases = _word_cases(words, store)
    # A model or a mission, as "Apollo 1" is.
    is_numbered = np.isin(words.nth(words.shapes, -1), (NUMBER, YEAR)) & ~is_date
    is_name |= is_numbered & (words.nth(cases, 0) == 1) & (np.diff(words.bounds) == 2)
    by_case = together(words.nth(cases, 0), words.nth(cases, -1), np.diff(words.bounds).clip(0, 3))
    columns = name_columns(words) | {"usage": usage, "word cases": by_case}
    edge_words = np.column_stack([words.nth(words.hashes, place) for place in (0, -1)])
    is_odd = np.isin(words.shapes, (NUMBER, YEAR)) | (words.before == AMPERSAND)
    is_impersonal = np.bincount(rows_of(words.bounds), is_odd, len(pages)) > 0
    is_impersonal |= is_long & (words.nth(cases, -1) == 3) & (words.nth(cases, 0) == 3)
    is_impersonal &= words.nth(words.shapes, 0) != NUMBER
    synonyms = synonyms_of(store, pages, words)
    is_phrase = (np.diff(words.bounds) == 2) & (words.nth(words.shapes, 1) == SMALL)
    return Titles(
        features_of(columns),
        voted,
        places,
        is_name,
        edge_words,
        ~is_long & ~is_qualified,
        _singulars(short, rules, store.alphabet),
        is_phrase,
        is_impersonal,
        synonyms.pages,
        synonyms.shares * ~is_qualified,
    )


def _singulars(titles: Strings, rules: Rules, alphabet: I32) -> I64:
    """The plural's mark is what tells two endings of demonyms apart, as "an" and "ans"."""
    endings = rules.language["demonym_endings"]
    marks = [ord(ending[-1]) for ending in endings if ending[:-1] in endings and ending.isascii()]
    ends = titles.offsets[1:] - np.isin(titles.data[titles.offsets[1:] - 1], marks)
    words = words_in(
        titles.data, titles.offsets[:-1], np.maximum(ends, titles.offsets[:-1]), alphabet
    )
    return words.nth(words.hashes, 0)


def _word_cases(words: ShapedWords, store: Store) -> I64:
    """How often each word is in lower case by itself: 1 seldom, 3 mostly, and 0 if unknown."""
    each = HashedTexts(words.hashes, np.arange(words.size + 1))
    phrases = whole_phrases(store.phrases.slots, each)
    used = np.zeros((words.size, 2))
    used[phrases != ABSENT] = store.phrases.used_in[phrases[phrases != ABSENT]]
    total = used.sum(axis=1)
    cases: I64 = (total > 0) * (1 + np.digitize(used[:, 0] / np.maximum(total, 1), (0.1, 0.5)))
    return cases


def name_columns(words: ShapedWords) -> dict[str, I64]:
    """The spelling of each text, which is a name. The first column is a constant."""
    first, second, last = (words.nth(words.hashes, place) for place in (0, 1, -1))
    count = np.minimum(np.diff(words.bounds), 5)
    marked = together(words.shapes, words.before)
    cased = together(words.hashes, words.capitals)
    return {
        "bias": np.ones(len(count), np.int64),
        "shape": together(*(words.nth(marked, place) for place in (0, 1, 2, -1)), count),
        "first word": together(first, count == 1),
        "last word": together(last, words.nth(words.shapes, -1), count == 1),
        "first two words": together(first, second) * (count > 2),
        "last two words": together(words.nth(words.hashes, -2), last) * (count > 2),
        "last suffix": together(words.nth(words.endings, -1), np.minimum(count, 3)),
        "first suffix": together(words.nth(words.endings, 0), np.minimum(count, 3)),
        "first prefix": together(words.nth(words.beginnings, 0), count == 1),
        "last prefix": together(words.nth(words.beginnings, -1), count == 1),
        "words": padded(cased, words.bounds[:-1], words.bounds[1:], 5),
    }


def _is_date(words: ShapedWords, rules: Rules, alphabet: I32) -> Bools:
    """A month or a weekday, perhaps with numbers."""
    calendar = hashes_of(rules.quantities["months"] + rules.quantities["weekdays"], alphabet)
    is_other = ~np.isin(words.hashes, calendar) & (
        (words.shapes >= UNCASED) | (words.shapes == SMALL)
    )
    return np.logical_not(np.bincount(rows_of(words.bounds), is_other, len(words.bounds) - 1))


def describe_contents(articles: range, store: Store, rules: Rules) -> Contents:
    bodies = store.pages.body_blocks.strings(articles)
    marks, numbers = marks_of(store, articles, bodies.offsets), np.arange(len(articles))

    def marked(chosen: I64) -> ShapedWords:
        starts, ends = np.append(marks.starts, 0)[chosen], np.append(marks.ends, 0)[chosen]
        return words_in(bodies.data, starts, ends, store.alphabet)

    def firsts(kind: MarkKind, width: int) -> tuple[ShapedWords, I32, I64]:
        chosen = np.flatnonzero(marks.kinds == kind)
        words, owners = marked(chosen), marks.articles[chosen]
        bounds = offsets_of(np.bincount(owners, minlength=len(articles)))
        names = together(words.nth(words.hashes, 0), words.nth(words.hashes, -1))
        return words, owners, padded(names, bounds[:-1], bounds[1:], width)

    boxes = np.flatnonzero(marks.kinds == MarkKind.INFOBOX)
    names = marked(np.append(boxes, ABSENT)[first_places(marks.articles[boxes], numbers)])
    fields, owners, field_names = firsts(MarkKind.FIELD_NAME, 14)
    box_words = padded(names.hashes, names.bounds[:-1], names.bounds[1:], 4)
    opening = _opening_columns(store, articles, bodies) | {
        "headings": firsts(MarkKind.HEADING, 6)[2]
    }
    return Contents(
        features_of(_category_columns(store, articles, rules)),
        features_of({"infobox name": box_words, "infobox fields": field_names}),
        features_of(opening),
        votes.infobox_votes(names, fields, owners, rules, store.alphabet),
    )


def _category_columns(store: Store, articles: range, rules: Rules) -> dict[str, I64]:
    rows = store.categories.of_articles.between(articles.start, articles.stop)
    is_shown = ~store.categories.hidden[rows.ids]
    bounds = offsets_of(is_shown)[rows.offsets]
    words = words_of(store.categories.names.strings.take(rows.ids[is_shown]), store.alphabet)
    stops = votes.head_ends(words, rules, store.alphabet)
    at = stops - 1 if rules.language["head"] == "last" else words.bounds[:-1]
    heads = np.append(words.hashes, 0)[at]
    spans = words.bounds[bounds]
    return {
        "category heads": padded(heads, bounds[:-1], bounds[1:], 10),
        "category words": _distinct(padded(words.hashes, spans[:-1], spans[1:], 24)),
    }


def _opening_columns(store: Store, articles: range, bodies: Strings) -> dict[str, I64]:
    """The first words in lower case say what a thing is; the punctuation shows a life's dates."""
    lengths = np.minimum(
        store.pages.articles.text_lengths[articles.start : articles.stop], _OPENING_BYTES
    )
    words = words_in(
        bodies.data, bodies.offsets[:-1], bodies.offsets[:-1] + lengths, store.alphabet
    )
    is_plain = (words.shapes == SMALL) | (words.shapes == UNCASED)
    # What is in brackets, such as a name in other languages, can fill the whole opening.
    is_aside = _in_brackets(words, bodies)
    asides, aside_bounds = words.hashes[is_plain & is_aside], offsets_of(is_plain & is_aside)
    aside_bounds, is_plain = aside_bounds[words.bounds], is_plain & ~is_aside
    plain, bounds = words.hashes[is_plain], offsets_of(is_plain)[words.bounds]
    starts, ends = bounds[:-1], bounds[1:]
    marked = together(words.shapes, words.before, words.after)
    return {
        "first words": padded(plain, starts, ends, 8),
        "first bigrams": padded(together(plain, np.roll(plain, -1)), starts, ends - 1, 8),
        "words and marks": padded(together(plain, words.after[is_plain]), starts, ends, 8),
        "opening words": _distinct(padded(plain, starts, ends, 32)),
        "opening shapes": _distinct(padded(marked, words.bounds[:-1], words.bounds[1:], 8)),
        "words in brackets": _distinct(padded(asides, aside_bounds[:-1], aside_bounds[1:], 3)),
        "very first word": words.nth(words.hashes, 0),
    }


def _in_brackets(words: ShapedWords, bodies: Strings) -> Bools:
    """`words` has the opening of each article."""
    bases, depths = bodies.offsets[rows_of(words.bounds)], np.zeros(words.size, np.int64)
    for bracket, step in zip(b"()", (1, -1), strict=True):
        places = np.flatnonzero(bodies.data == bracket)
        depths += step * (places.searchsorted(words.starts) - places.searchsorted(bases))
    return depths > 0


def _distinct(values: I64) -> I64:
    values = np.sort(values, axis=1)
    values[:, 1:] *= values[:, 1:] != values[:, :-1]
    return values


def describe_contexts(articles: range, store: Store) -> Contexts:
    layout = layout_of(store, articles)
    offsets = store.links.incoming.offsets
    degrees = offsets[layout.pages + 1] - offsets[layout.pages]
    draws = np.random.default_rng(articles.start).random(len(degrees))
    is_first = np.zeros(len(degrees), np.bool_)
    is_first[np.unique(together(layout.articles, layout.pages), return_index=True)[1]] = True
    chosen = np.flatnonzero((draws * degrees < _CONTEXTS) & is_first)
    columns, before, after = context_columns(layout, chosen, store.alphabet)

    # A neighbour is a link close by, or one in the same place of the next line.
    gaps = np.append(layout.starts[1:] - layout.ends[:-1], 0)
    is_near = np.append(layout.articles[1:] == layout.articles[:-1], False)
    distances = np.minimum(gaps, _LONGEST_NEIGHBOUR_GAP)
    neighbours = [
        layout.articles[chosen] + articles.start,
        np.where(is_near[chosen - 1], layout.pages[chosen - 1], ABSENT),
        np.where(is_near[chosen], np.roll(layout.pages, -1)[chosen], ABSENT),
    ]
    relations = [
        columns["caption"],
        together(distances[chosen - 1], before, after),
        together(distances[chosen], before, after),
    ]
    return Contexts(
        layout.pages[chosen],
        features_of(columns),
        np.column_stack(neighbours).astype(np.int32),
        np.column_stack(relations),
    )


def context_columns(
    layout: LinkLayout, chosen: I64, alphabet: I32
) -> tuple[dict[str, I64], I64, I64]:
    """What surrounds the chosen links; and the gaps before and after them."""
    starts, ends, owners = layout.starts[chosen], layout.ends[chosen], layout.articles[chosen]
    earliest = np.maximum(starts - _WINDOW_BYTES, layout.bounds[owners])
    latest = np.minimum(ends + _WINDOW_BYTES, layout.bounds[owners + 1])
    left = words_in(layout.data, earliest, starts, alphabet)
    right = words_in(layout.data, ends, latest, alphabet)
    before, after = left.nth(left.after, -1), right.nth(right.before, 0)
    left_1, left_2 = left.nth(left.hashes, -1), left.nth(left.hashes, -2)
    right_1, right_2 = right.nth(right.hashes, 0), right.nth(right.hashes, 1)
    kinds = layout.kinds[chosen]
    captions = together(layout.captions(alphabet)[chosen], kinds)
    shapes = left.nth(left.shapes, -1), right.nth(right.shapes, 0)
    columns = {
        "caption": captions,
        "caption and marks": together(captions, before, after),
        "shapes around": together(kinds, before, after, *shapes),
        "word before": together(left_1, before),
        "two words before": together(left_2, left_1, before),
        "word after": together(right_1, after),
        "two words after": together(right_1, right_2, after),
        "words around": together(left_1, before, after, right_1),
        "second word before": left_2,
        "second word after": right_2,
    }
    return columns, before, after
