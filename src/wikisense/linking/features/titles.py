"""What a candidate's title says beyond the mention: "film" in "Chicago (film)", for "Chicago"."""

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Array, Bools, Out
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.candidates import IN_LINKS
from wikisense.linking.mentions.words import count_within
from wikisense.linking.stored import IdLists
from wikisense.store.generation import Store

NAMES = (
    "title_terms_shared",  # with the mention
    "title_terms_other",
    "title_nearness",  # 1 / the distance of the nearest of those other terms in the text
    "title_rarest_nearby",  # the highest idf of those that are in the text
    "title_last_frequency",  # of the last of them, which tells "album" from "language"
)
_SHARED, _FURTHER, _NEARNESS, _RAREST_NEARBY, _LAST_FREQUENCY = range(len(NAMES))
_REACH = 40


def title_words(context: FeatureContext) -> F32:
    doc, tables, spots, candidates = context.doc, context.tables, context.spots, context.candidates
    own = context.texts, spots.firsts, spots.stops, *candidates[:2]
    features = np.zeros((len(NAMES), len(candidates.pages)), np.float32)
    arrays = tables.title_terms, *tables.terms, doc.terms, doc.bounds, *own
    _compare(*arrays, features)
    if len(context.left_out.articles) > 1:
        # Without the link of the article being read, a page might not have had its terms stored.
        titles = context.store.pages.titles.strings.take(candidates.pages)
        features *= are_worth_storing(
            context.store, candidates.pages, titles, candidates.facts[:, IN_LINKS]
        )
    return features


def are_worth_storing(store: Store, pages: Array, titles: Strings, in_links: Array) -> Bools:
    """Most pages of a slice have one link, and their title tells nothing unless it is qualified."""
    is_mark = np.isin(titles.data, list(b"(,"))
    is_qualified = count_within(is_mark, titles.offsets[:-1], titles.offsets[1:]) > 0
    kept: Bools = (in_links > 1) | (pages < store.pages.article_count) | is_qualified
    return kept


@kernel
@checked
def _compare(
    titles: IdLists,
    frequencies: F32,
    idfs: F32,
    terms: I32,
    bounds: I64,
    texts: I64,
    firsts: I64,
    stops: I64,
    offsets: I64,
    pages: I32,
    out: Out[F32],
) -> None:
    for spot in range(len(texts)):
        first, stop = firsts[spot], stops[spot]
        low, high = (
            max(first - _REACH, bounds[texts[spot]]),
            min(stop + _REACH, bounds[texts[spot] + 1]),
        )
        for at in range(offsets[spot], offsets[spot + 1]):
            for entry in range(titles.offsets[pages[at]], titles.offsets[pages[at] + 1]):
                term = titles.ids[entry]
                distance = _distance(terms[low:high], first - low, stop - low, term)
                out[_SHARED if distance == 0 else _FURTHER, at] += 1
                if distance > 0:
                    out[_LAST_FREQUENCY, at] = frequencies[term]
                if 0 < distance <= _REACH:
                    out[_NEARNESS, at] = max(out[_NEARNESS, at], 1 / distance)
                    out[_RAREST_NEARBY, at] = max(out[_RAREST_NEARBY, at], idfs[term])


@inner
def _distance(terms: I32, first: int, stop: int, wanted: int) -> int:
    """In words from the mention; past `_REACH` if the term is not there."""
    nearest = _REACH + 1
    for word in range(len(terms)):
        if terms[word] == wanted:
            nearest = min(nearest, max(first - word, word + 1 - stop, 0))
    return nearest
