"""What a candidate's title says beyond the mention: "film" in "Chicago (film)", for "Chicago"."""

import re

import numpy as np

from wikisense._core.arrays import F32, I32, I64, Bools, Out
from wikisense._core.csr import Csr
from wikisense._core.jit.kernel import checked, inner, kernel
from wikisense._core.strings import Strings
from wikisense.linking.mentions.candidates import FLAGS, VARIANT, CandidateArrays
from wikisense.linking.mentions.spotting import Spots
from wikisense.linking.mentions.words import Tokenised, count_within
from wikisense.linking.stored import LinkerTables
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
    titles: Csr,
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
    titles, owners = store.pages.titles, candidates.spots()
    starts, ends = titles.offsets[candidates.pages], titles.offsets[candidates.pages + 1]
    endings = (spots.ends - spots.starts)[owners] - (ends - starts)
    flags = candidates.phrase_flags() | candidates.facts[:, FLAGS + VARIANT]
    are_plain: Bools = (flags & IS_TITLE > 0) & (endings >= 0) & (endings <= _LONGEST_ENDING)
    # The first letter differs in case, and the last may change with the ending.
    skipped = 1 + (titles.data[starts[are_plain]] >= 0xC0)
    stems = Strings.from_spans(
        titles.data,
        starts[are_plain] + skipped,
        np.maximum(ends[are_plain] - 1, starts[are_plain] + skipped),
    )
    firsts = spots.starts[owners[are_plain]] + skipped
    differs = Strings.from_spans(doc.data, firsts, firsts + stems.lengths).data != stems.data
    are_plain[are_plain] = count_within(differs, stems.offsets[:-1], stems.offsets[1:]) == 0
    return are_plain


def are_dates_or_numbers(store: Store, pages: I32) -> Bools:
    """Older articles link every date, but no reader takes "10 May" or "1953" for an entity."""
    months = language_facts(store.site.lang).get("words", {}).get("month", {}).values()
    distinct, numbers = np.unique(pages, return_inverse=True)
    parts = "|".join([r"[\d .,年月日]", "de ", *map(re.escape, months)])
    matches = re.compile(f"(?:{parts})+", re.IGNORECASE).fullmatch
    titles = store.pages.titles.strings.texts_of(distinct)
    return np.array([bool(matches(title)) for title in titles], np.bool_)[numbers]
