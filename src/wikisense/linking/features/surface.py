"""Features of how a mention is written, and of the words next to it."""

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.nouns import cells_around, noun_odds
from wikisense.linking.mentions.spotting import TRIMMED
from wikisense.linking.mentions.words import DOT, HYPHEN, LINE, STOP, UPPER
from wikisense.linking.stored import NOUN_SCALE, SHARE_SCALE

NEIGHBOURS = tuple(
    f"{name}_{side}" for name in ("marks", "frequency", "case") for side in ("before", "after")
)
CAPITAL_RUNS = tuple(f"capital_{n}_{side}" for side in ("before", "after") for n in (1, 2, 3))

# The case of a neighbour that punctuation parts from the mention.
_NO_CASE = np.uint8(255)
# For each side and each of three steps away from the mention: the word, counted from its edge.
_STEPS = np.array([[-1, -2, -3], [0, 1, 2]])[:, :, None]
_GAP_TOWARDS_MENTION = np.array([1, 0])[:, None, None]


def neighbours(context: FeatureContext) -> Array:
    """On each side: the punctuation, or else the word's frequency and case.

    Only function words are frequent, so trees can tell "the" from "of" by frequency alone.
    """
    doc, (words, gaps) = context.doc, context.beside
    terms = doc.terms.take(words, mode="clip")
    frequencies = context.tables.terms.frequencies[terms] * ((gaps == 0) & (terms != ABSENT))
    cases = np.where(gaps == 0, doc.cases.take(words, mode="clip"), _NO_CASE)
    return context.for_candidates(np.concatenate([gaps, frequencies, cases], dtype=np.float32))


def is_phrase(context: FeatureContext) -> Array:
    """Whether the wiki has these very words as a name, and not only a variant of them."""
    is_known: Array = context.spots.phrases != ABSENT
    return is_known


def name_source(context: FeatureContext) -> Array:
    """Whether it is looked up as written (0), under its long form (1) or by only some words (2)."""
    sources: Array = context.spots.sources * (context.spots.sources <= TRIMMED)
    return sources


def words(context: FeatureContext) -> Array:
    return context.spots.stops - context.spots.firsts


def length_in_bytes(context: FeatureContext) -> Array:
    return context.spots.ends - context.spots.starts


def starts_with_digit(context: FeatureContext) -> Array:
    return context.doc.data[context.doc.starts[context.spots.firsts]] <= ord("9")


def last_case(context: FeatureContext) -> Array:
    return context.doc.cases[context.spots.stops - 1]


def idfs(context: FeatureContext) -> Array:
    """Of the first and last word, and of the neighbours that no punctuation parts from them."""
    (words, gaps), spots = context.beside, context.spots
    own = context.idfs[spots.firsts], context.idfs[spots.stops - 1]
    return np.array([*own, *(context.idfs.take(words, mode="clip") * (gaps == 0))])


def capital_neighbours(context: FeatureContext) -> Array:
    words, gaps = context.beside
    are_capitals: Array = (gaps == 0) & (context.doc.cases.take(words, mode="clip") == UPPER)
    return are_capitals


def capital_runs(context: FeatureContext) -> Array:
    """Whether a run of capitals reaches each of three words on each side, also across "of"."""
    doc = context.doc
    words = np.array([context.spots.firsts, context.spots.stops])[:, None] + _STEPS
    is_upper = doc.cases.take(words, mode="clip") == UPPER
    goes_on = doc.gaps.take(words + _GAP_TOWARDS_MENTION, mode="clip") <= HYPHEN
    goes_on &= is_upper | (context.idfs.take(words, mode="clip") == 0)
    runs: Array = np.logical_and.accumulate(goes_on, 1) & is_upper
    return runs.reshape(len(CAPITAL_RUNS), -1)


def sentence_opens_nearby(context: FeatureContext) -> Array:
    """Whether the mention or the word before opens a sentence, which explains a capital."""
    gaps, firsts = context.doc.gaps, context.spots.firsts
    return (gaps[firsts - 1] & (DOT | STOP | LINE) | gaps[firsts] & STOP) > 0


def word_class(context: FeatureContext) -> Array:
    """The log odds that the mention is a noun; and how often it follows a number, as units do."""
    usage, spots = context.tables.usage, context.spots
    cells = cells_around(context.doc, spots.firsts, spots.stops)
    odds = noun_odds(usage.noun_weights, cells).sum(0) / NOUN_SCALE
    return np.array([odds, usage.after_numbers[cells[1]] / SHARE_SCALE])


def burstiness(context: FeatureContext) -> Array:
    """The log of how often an article that has the last word repeats it, plus a constant.

    Words of a topic come in bursts, and words like "week" do not.
    """
    lasts = context.spots.stops - 1
    logs: Array = np.log(context.tables.terms.frequencies[context.doc.terms[lasts]])
    return logs + context.idfs[lasts]
