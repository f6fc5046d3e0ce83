"""Features of how a mention is written, and of the words next to it."""

import math

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I8, U8, Out
from wikisense._core.jit.kernel import checked, kernel
from wikisense.linking.features.nouns import cell_of
from wikisense.linking.mentions.arrays import MentionArrays
from wikisense.linking.mentions.spotting import TRIMMED, Spots
from wikisense.linking.mentions.words import DOT, HYPHEN, LINE, STOP, UPPER, Tokenised
from wikisense.linking.stored import NOUN_SCALE, SHARE_SCALE, LinkerTables

_SIDES = ("before", "after")
_RUN_WORDS = 3

NAMES = (
    "is_name",  # capitalised within a sentence; or, where case cannot tell, mostly so in the wiki
    "name_source",  # looked up as written (0), under its long form (1) or by only some words (2)
    "is_phrase",  # whether the wiki has these very words as a name, and not only a variant of them
    "words",
    "bytes",
    "starts_with_digit",
    "last_case",
    "sentence_opens_nearby",  # with the mention or the word before, which explains a capital
    "noun_odds",  # the log odds that it is a noun
    "after_numbers",  # how often it follows a number, as units do
    # The log of how often an article that has the last word repeats it, plus a constant. Words of
    # a topic come in bursts, and words like "week" do not.
    "burstiness",
    *("first_idf", "last_idf"),
    # Of the neighbours that no punctuation parts from it.
    *(f"{name}_{side}" for name in ("idf", "capital") for side in _SIDES),
    # Whether a run of capitals reaches each of three words on each side, also across "of".
    *(f"capital_{n + 1}_{side}" for side in _SIDES for n in range(_RUN_WORDS)),
)
IS_NAME, _SOURCE, _IS_PHRASE, _WORDS, _BYTES, _DIGIT, _LAST_CASE, _OPENS = range(8)
_NOUN_ODDS, _AFTER_NUMBERS, _BURSTINESS = range(8, 11)
_OWN_IDFS, _IDFS, _CAPITALS, _RUNS = range(11, 19, 2)

# On each side: the punctuation, or else the word's frequency and case. Only function words are
# frequent, so trees can tell "the" from "of" by frequency alone.
NEIGHBOURS = tuple(f"{name}_{side}" for name in ("marks", "frequency", "case") for side in _SIDES)
_MARKS, _FREQUENCIES, _CASES = range(len(NAMES), len(NAMES) + len(NEIGHBOURS), 2)

# The case of a neighbour that punctuation parts from the mention.
_NO_CASE = 255
_NINE = ord("9")


def surface_features(
    doc: Tokenised, idfs: F32, tables: LinkerTables, mentions: MentionArrays
) -> F32:
    """For each mention, the rows of NAMES and then those of NEIGHBOURS."""
    spots, usage = mentions.spots, tables.usage
    of_words = idfs, tables.terms.frequencies, usage.noun_weights, usage.after_numbers
    features = np.zeros((len(NAMES) + len(NEIGHBOURS), len(spots.keys)), np.float32)
    _describe(doc, *of_words, spots, mentions.counts.capital_shares, features)
    return features


@kernel
@checked
def _describe(
    doc: Tokenised,
    idfs: F32,
    frequencies: F32,
    noun_weights: I8,
    after_numbers: U8,
    spots: Spots,
    capital_shares: F32,
    out: Out[F32],
) -> None:
    gaps, cases = doc.gaps, doc.cases
    for at in range(len(capital_shares)):
        first, stop, case, source = (
            spots.firsts[at],
            spots.stops[at],
            spots.cases[at],
            spots.sources[at],
        )
        is_inside = not gaps[first] & (DOT | STOP | LINE)
        out[IS_NAME, at] = (case == UPPER and is_inside) or (case > 0 and capital_shares[at] > 0.5)
        out[_SOURCE, at] = source if source <= TRIMMED else 0
        out[_IS_PHRASE, at] = spots.phrases[at] != ABSENT
        out[_WORDS, at] = stop - first
        out[_BYTES, at] = spots.ends[at] - spots.starts[at]
        out[_DIGIT, at] = doc.data[doc.starts[first]] <= _NINE
        out[_LAST_CASE, at] = cases[stop - 1]
        out[_OPENS, at] = (gaps[first - 1] & (DOT | STOP | LINE) | gaps[first] & STOP) > 0
        for side in range(len(noun_weights)):
            cell = cell_of(doc.words, cases, gaps, first, stop, side)
            out[_NOUN_ODDS, at] += noun_weights[side, cell] / NOUN_SCALE
            if side == 1:
                out[_AFTER_NUMBERS, at] = after_numbers[cell] / SHARE_SCALE
        out[_BURSTINESS, at] = math.log(frequencies[doc.terms[stop - 1]]) + idfs[stop - 1]

        for side in range(2):
            word, step = (stop, 1) if side else (first - 1, -1)
            gap, case = gaps[word + 1 - side], _NO_CASE
            if not gap:
                term, case = doc.terms[word], cases[word]
                out[_IDFS + side, at] = idfs[word]
                out[_FREQUENCIES + side, at] = frequencies[term] * (term != ABSENT)
            out[_OWN_IDFS + side, at] = idfs[word - step]
            out[_MARKS + side, at], out[_CASES + side, at] = gap, case
            out[_CAPITALS + side, at] = case == UPPER
            for reach in range(_RUN_WORDS):
                if gaps[word + 1 - side] > HYPHEN or (cases[word] != UPPER and idfs[word] != 0):
                    break
                out[_RUNS + _RUN_WORDS * side + reach, at] = cases[word] == UPPER
                word += step
