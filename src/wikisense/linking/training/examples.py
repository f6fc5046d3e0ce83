"""Makes training examples from articles, each read as if the wiki did not have it.

Articles are long, well cased and full of whole names, and users' texts are not. So articles are cut
into pieces from a sentence up, some pieces lose their case, and some names lose all but one word.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Bools, IdIndex, offsets_of
from wikisense._core.strings import Strings
from wikisense.linking.articles import LinkedTexts, Links, own_share
from wikisense.linking.baselines.taxonomy_svm import Queries
from wikisense.linking.features.matrix import COSINE, Evidence
from wikisense.linking.mentions import FOUND, GIVEN, Finder, Mentions
from wikisense.linking.short_names import look_personal
from wikisense.linking.spotting import EXPANDED, Dictionary, overlapping
from wikisense.linking.stored import LinkerTables
from wikisense.linking.texts import DOT, LINE, UNKNOWN, UPPER, Reading, read
from wikisense.store.generation import Store
from wikisense.store.senses import is_disambiguation

# What an article's examples train: the rankers, the confidence and detector, or the thresholds of
# `enrich`, for which half of its links are known.
RANKING, JUDGING, ENRICHING = range(3)

# A mention touches no link, is part of one or runs across its edge, or is one.
UNLINKED, BROKEN, WHOLE = range(3)

ARTICLE_WORDS = 700
_PIECE_WORDS = (15, 15, 40, 40, 120, 500)
_UNCASED_SHARE = 0.08
_SHORTENED_SHARE, _FIRST_NAME_SHARE = 0.2, 0.25
# Each mention that was found is kept this often; there are several for each link.
_FOUND_SHARE = 0.4


class Task(NamedTuple):
    purpose: int
    number: int
    articles: list[int]


class Examples(NamedTuple):
    features: F32
    of_mentions: F32
    queries: Queries
    roles: U8
    # For each candidate: whether it is the link's page; for a mention that was found, whether the
    # article links the page anywhere.
    labels: Bools
    extents: U8  # for each mention, how it lies among the links


class _Pieces(NamedTuple):
    texts: Strings
    sources: I32  # the text that each was cut from
    links: Links


def examples_of(task: Task, store: Store, tables: LinkerTables) -> Examples | None:
    random = np.random.default_rng(task.articles)
    linked = LinkedTexts.scattered(store, task.articles)
    whole = read(linked.texts, store.terms.vocabulary, plain=False)
    own = own_share(store, tables, linked, whole)
    is_enriching = task.purpose == ENRICHING
    kept, cuts, sources = _cut(whole, (ARTICLE_WORDS,) if is_enriching else _PIECE_WORDS, random)
    if not is_enriching:
        _shorten_names(whole, Dictionary(store, tables), linked.links, kept, random)
    pieces = _pieces(linked, kept, cuts, sources)
    own = own._replace(rows=own.rows[pieces.sources])
    reading = read(pieces.texts, store.terms.vocabulary)
    uncased = random.random(pieces.texts.size) < _UNCASED_SHARE * (not is_enriching)
    reading.cases[np.repeat(uncased, np.diff(reading.bounds))] = UNKNOWN

    finder = Finder(store, tables, reading, own)
    is_known = random.random(len(pieces.links.pages)) < is_enriching / 2
    known, hidden = finder.known(pieces.links.take(is_known)), pieces.links.take(~is_known)
    found = finder.found(known)
    given = finder.given(hidden.starts, hidden.ends, found, few=True)
    if not is_enriching:
        hidden = _with_short_names(reading, hidden, given, found)
        # Mentions that are found have fewer candidates, and the confidence must hold for both.
        few = task.purpose == JUDGING and task.number % 2 == 0
        given = finder.given(hidden.starts, hidden.ends, found, few=few)
    mentions = found.merged(known).merged(given)
    answers = np.append(hidden.pages, np.int32(ABSENT))[mentions.places]
    asked = (mentions.roles == FOUND) & (random.random(len(answers)) < _FOUND_SHARE)
    asked &= (task.purpose == JUDGING) & ~finder.names_own_article(mentions)
    asked |= (mentions.roles == GIVEN) & ~is_disambiguation(store, answers)
    if not asked.any():
        return None
    evidence = Evidence(finder, mentions, asked)
    extents = _extents(evidence, given)
    features, labels = evidence.of_candidates(), _labels(evidence, answers[asked], extents)
    queries = evidence.queries(features[COSINE])
    return Examples(
        features, evidence.of_mentions(), queries, evidence.mentions.roles, labels, extents
    )


def _cut(
    reading: Reading, sizes: tuple[int, ...], random: np.random.Generator
) -> tuple[Bools, I64, I32]:
    """Choose pieces at sentences. Returns the bytes kept, and each piece's start and text."""
    opens = np.flatnonzero(
        (reading.gaps & LINE > 0)
        | ((reading.gaps & DOT > 0) & np.append(reading.cases == UPPER, True))
    )
    kept = np.zeros(len(reading.data), np.bool_)
    cuts, sources = [], []
    for text in range(len(reading.bounds) - 1):
        start, end = reading.bounds[text : text + 2].tolist()
        first = start + int(random.integers(max(end - start - ARTICLE_WORDS, 1)))
        first = int(opens[np.searchsorted(opens, first, "right") - 1])
        limit = min(first + ARTICLE_WORDS, end)
        while first < limit:
            wanted = min(first + sizes[random.integers(len(sizes))], limit)
            stop = min(int(opens[np.searchsorted(opens, wanted)]), limit + _PIECE_WORDS[0])
            kept[reading.starts[first] : reading.ends[stop - 1]] = True
            cuts.append(reading.starts[first])
            sources.append(text)
            first = stop
    return kept, np.array(cuts, np.int64), np.array(sources, np.int32)


def _shorten_names(
    reading: Reading, dictionary: Dictionary, links: Links, kept: Bools, random: np.random.Generator
) -> None:
    """Editors link a person's whole name, so only this shows how a surname is to be read."""
    spots = dictionary.at(reading, links.starts, links.ends)
    spots = spots.take(
        (spots.stops - spots.firsts > 1) & (random.random(len(links.pages)) < _SHORTENED_SHARE)
    )
    spots = spots.take(look_personal(reading, dictionary, spots))
    for first, last in zip(spots.firsts, spots.stops - 1, strict=True):
        if random.random() < _FIRST_NAME_SHARE:
            kept[reading.ends[first] : reading.ends[last]] = False
        else:
            kept[reading.starts[first] : reading.starts[last]] = False


def _pieces(linked: LinkedTexts, kept: Bools, cuts: I64, sources: I32) -> _Pieces:
    places = offsets_of(kept)
    texts = Strings(linked.texts.data[kept], np.append(places[cuts], places[-1]))
    links = Links(places[linked.links.starts], places[linked.links.ends], linked.links.pages)
    pieces = np.searchsorted(texts.offsets, [links.starts, links.ends - 1], "right")
    return _Pieces(
        texts, sources, links.take((links.ends > links.starts) & (pieces[0] == pieces[1]))
    )


def _with_short_names(reading: Reading, links: Links, given: Mentions, found: Mentions) -> Links:
    """Editors never link the "Cobain" that follows a link to Kurt Cobain, so we do."""
    short = found.spots.take(found.spots.sources == EXPANDED)
    short = short.take(~overlapping(short, given.spots, len(reading.words)))
    linked, wanted = (reading.texts_of(s.firsts) << 32 | s.keys + 1 for s in (given.spots, short))
    places = IdIndex(linked).find(wanted)
    short, pages = short.take(places != ABSENT), links.pages[places[places != ABSENT]]
    starts, ends = np.append(links.starts, short.starts), np.append(links.ends, short.ends)
    return Links(starts, ends, np.append(links.pages, pages))


def _extents(evidence: Evidence, given: Mentions) -> U8:
    spots, links = evidence.spots, given.spots
    is_link = np.isin(spots.firsts << 32 | spots.stops, links.firsts << 32 | links.stops)
    in_link = overlapping(spots, links, len(evidence.reading.words))
    return np.select([is_link, in_link], [WHOLE, BROKEN], UNLINKED).astype(np.uint8)


def _labels(evidence: Evidence, answers: I32, extents: U8) -> Bools:
    """Editors link a page once, so any mention of a page that the article links is a good one,
    unless it lies in the link to another."""
    spots, pages, own = evidence.candidates.spots(), evidence.candidates.pages, evidence.own
    rows = own.rows[evidence.texts].astype(np.int64)
    targets = (
        np.repeat(np.arange(len(own.articles)), np.diff(own.targets.offsets)) << 32
        | own.targets.codes
    )
    is_linked = np.isin(rows[spots] << 32 | pages, targets)
    is_good = is_linked & (extents != BROKEN)[spots]
    labels: Bools = np.where(
        evidence.mentions.roles[spots] == GIVEN, pages == answers[spots], is_good
    )
    return labels
