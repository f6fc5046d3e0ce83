"""What a candidate's title says beyond the mention: "film" in "Chicago (film)", for "Chicago"."""

import functools
import re

import numpy as np

from wikisense._core.arrays import F32, I32, I64, U8, Bools, Out
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings
from wikisense.linking.mentions.candidates import FLAGS, VARIANT, CandidateArrays
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import Tokenised
from wikisense.linking.stored import IdLists, LinkerTables
from wikisense.ner.rules import load_rules
from wikisense.store.generation import Store
from wikisense.store.names import IS_TITLE
from wikisense.wikitext.rules import language_facts

NAMES = (
    "title_terms_shared",  # with the mention
    "title_terms_other",
    "title_nearness",  # 1 / the distance of the nearest of those other terms in the text
    "title_rarest_nearby",  # the highest idf of those that are in the text
    "title_last_frequency",  # of the last of them, which tells "album" from "language"
)
_SHARED, _FURTHER, NEARNESS, _RAREST_NEARBY, _LAST_FREQUENCY = range(len(NAMES))
_REACH = 40
_LONGEST_ENDING = 3


def title_features(
    doc: Tokenised, tables: LinkerTables, spots: Spots, candidates: CandidateArrays
) -> F32:
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
    texts = doc.texts_of(spots.firsts)
    lows = np.maximum(spots.firsts - _REACH, doc.bounds[texts])
    highs = np.minimum(spots.stops + _REACH, doc.bounds[texts + 1])
    words = np.stack([lows, spots.firsts, spots.stops, highs], 1)
    _compare(
        doc.terms,
        words,
        tables.title_terms,
        *tables.terms,
        candidates.offsets,
        candidates.pages,
        features,
    )
    return features


@kernel
@checked
def _compare(
    terms: I32,
    words: I64,
    titles: IdLists,
    frequencies: F32,
    idfs: F32,
    offsets: I64,
    pages: I32,
    features: Out[F32],
) -> None:
    for spot in range(len(words)):
        low, first, stop, high = words[spot]
        for at in range(offsets[spot], offsets[spot + 1]):
            for term in titles.ids[titles.offsets[pages[at]] : titles.offsets[pages[at] + 1]]:
                distance = _distance(terms[low:high], first - low, stop - low, term)
                features[_SHARED if distance == 0 else _FURTHER, at] += 1
                if distance > 0:
                    features[_LAST_FREQUENCY, at] = frequencies[term]
                if 0 < distance <= _REACH:
                    features[NEARNESS, at] = max(features[NEARNESS, at], 1 / distance)
                    features[_RAREST_NEARBY, at] = max(features[_RAREST_NEARBY, at], idfs[term])


@inner
def _distance(terms: I32, first: int, stop: int, wanted: int) -> int:
    """In words from the mention; past `_REACH` if the term is not there."""
    nearest = _REACH + 1
    for word in range(len(terms)):
        distance = max(first - word, word + 1 - stop, 0)
        nearest = min(nearest, distance if terms[word] == wanted else nearest)
    return nearest


def are_plain_senses(
    store: Store, doc: Tokenised, spots: Spots, candidates: CandidateArrays
) -> Bools:
    """Whether each candidate's whole title is its mention, but for a short ending: "Story" for
    "stories", and not "Short story"."""
    are_plain: Bools = (candidates.facts[:, FLAGS : FLAGS + VARIANT + 1] & IS_TITLE).sum(1) > 0
    titles, offsets = store.pages.titles.strings, candidates.offsets
    _keep_alike(titles, doc.data, spots.starts, spots.ends, offsets, candidates.pages, are_plain)
    return are_plain


@kernel
@checked
def _keep_alike(
    titles: Strings, data: U8, starts: I64, ends: I64, offsets: I64, pages: I32, kept: Out[Bools]
) -> None:
    for spot in range(len(starts)):
        mention = data[starts[spot] : ends[spot]]
        for at in range(offsets[spot], offsets[spot + 1]):
            if kept[at]:
                title = titles.data[titles.offsets[pages[at]] : titles.offsets[pages[at] + 1]]
                kept[at] = 0 <= len(mention) - len(title) <= _LONGEST_ENDING
                # The first letter differs in case, and the last may change with the ending.
                for byte in range(1 + (title[0] >= 0xC0), (len(title) - 1) * kept[at]):
                    kept[at] &= mention[byte] == title[byte]


def are_dates_or_numbers(store: Store, pages: I32) -> Bools:
    """Older articles link every date, but no reader takes "10 May" or "1953" for an entity."""
    matches, titles = _date_pattern(store.site.lang).fullmatch, store.pages.titles.strings
    distinct = np.array(list(dict.fromkeys(pages.tolist())), np.int32)
    dates = {
        page
        for page, title in zip(distinct.tolist(), titles.texts_of(distinct), strict=True)
        if matches(title)
    }
    return np.array([page in dates for page in pages.tolist()], np.bool_)


@functools.cache
def _date_pattern(lang: str) -> re.Pattern[str]:
    months = language_facts(lang).get("words", {}).get("month", {}).values()
    weekdays = load_rules(lang).quantities["weekdays"]
    parts = "|".join([r"[\d .,年月日]", "de ", *map(re.escape, [*months, *weekdays])])
    return re.compile(f"(?:{parts})+", re.IGNORECASE)
