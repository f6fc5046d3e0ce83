"""What a candidate's title says beyond the mention: "film" in "Chicago (film)", for "Chicago"."""

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Out
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.stored import IdLists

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
    return features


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
