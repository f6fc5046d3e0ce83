"""What a candidate's title says beyond the mention: "film" in "Chicago (film)", for "Chicago"."""

import numpy as np

from wikisense.arrays import F32, I32, I64, Out
from wikisense.kernel import checked, inner, kernel
from wikisense.linking.candidates import Candidates
from wikisense.linking.reading import Reading
from wikisense.linking.spots import Spots
from wikisense.rows import Rows
from wikisense.store.linker import LinkerTables

# Of the title's terms: how many the mention has; how many it lacks; how near the nearest of those
# stands in the text, and the rarest's idf; and the frequency of the last, which tells "album" from
# "language".
_SHARED, _FURTHER, NEARNESS, _RAREST_NEARBY, _LAST_FREQUENCY = range(5)
TITLE_FEATURES = 5
_REACH = 40


def title_features(
    reading: Reading, tables: LinkerTables, spots: Spots, candidates: Candidates
) -> F32:
    features = np.zeros((TITLE_FEATURES, len(candidates.pages)), np.float32)
    texts = reading.texts_of(spots.firsts)
    lows = np.maximum(spots.firsts - _REACH, reading.bounds[texts])
    highs = np.minimum(spots.stops + _REACH, reading.bounds[texts + 1])
    words = np.stack([lows, spots.firsts, spots.stops, highs], 1)
    _compare(
        reading.terms,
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
    titles: Rows,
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
