"""Makes training examples from articles, each read as if the wiki did not have it.

Articles are long, well cased and full of whole names, and users' texts are not. So articles are cut
into pieces, some pieces lose their case, and some names lose all but one word.
"""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, U8, Bools, IdIndex, rows_of
from wikisense.linking.baselines.taxonomy_svm import SvmQueries
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.table import candidate_features, mention_features
from wikisense.linking.mentions.arrays import FOUND, GIVEN, MentionArrays
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.mentions.name_spans import look_personal
from wikisense.linking.mentions.spotting import EXPANDED, Dictionary, overlapping
from wikisense.linking.mentions.words import UNKNOWN, Tokenised, tokenised
from wikisense.linking.stored import LinkerTables
from wikisense.linking.training.articles import LinkedTexts, LinkSpans, leave_one_out
from wikisense.linking.training.pieces import ARTICLE_WORDS, PIECE_WORDS, Pieces, cut
from wikisense.store.generation import Store
from wikisense.store.senses import is_disambiguation

# What an article's examples train: the rankers; the confidence, boundary and detector; the
# thresholds of `enrich`, for which half of its links are known; or the model of names.
RANKING, CALIBRATING, ENRICHING, NAMING = range(4)

# A mention touches no link, is part of one or runs across its edge, or is one.
UNLINKED, BROKEN, WHOLE = range(3)

_UNCASED_SHARE = 0.08
_SHORTENED_SHARE, _FIRST_NAME_SHARE = 0.2, 0.25
# Each mention that was found is kept this often; there are several for each link.
_FOUND_SHARE = 0.4


class ExampleTask(NamedTuple):
    purpose: int
    number: int
    articles: list[int]


class Examples(NamedTuple):
    features: F32
    of_mentions: F32
    queries: SvmQueries
    roles: U8
    # For each candidate: whether it is the link's page; for a mention that was found, whether the
    # article links the page anywhere.
    labels: Bools
    extents: U8  # for each mention, how it lies among the links


def examples_of(task: ExampleTask, store: Store, tables: LinkerTables) -> Examples | None:
    random = np.random.default_rng(task.articles)
    linked = LinkedTexts.scattered(store, task.articles)
    whole = tokenised(linked.texts, store.terms.vocabulary, plain=False)
    left_out = leave_one_out(store, tables, linked, whole)
    is_enriching = task.purpose == ENRICHING
    kept, cuts, sources = cut(whole, (ARTICLE_WORDS,) if is_enriching else PIECE_WORDS, random)
    if not is_enriching:
        _shorten_names(whole, Dictionary(store, tables), linked.links, kept, random)
    pieces = Pieces.of(linked, kept, cuts, sources)
    left_out = left_out._replace(rows=left_out.rows[pieces.sources])
    doc = tokenised(pieces.texts, store.terms.vocabulary)
    uncased = random.random(pieces.texts.size) < _UNCASED_SHARE * (not is_enriching)
    doc.cases[np.repeat(uncased, np.diff(doc.bounds))] = UNKNOWN

    finder = MentionFinder(store, tables, doc, left_out)
    is_known = random.random(len(pieces.links.pages)) < is_enriching / 2
    known, hidden = finder.known(pieces.links.take(is_known)), pieces.links.take(~is_known)
    found = finder.found()
    given = finder.given(hidden.starts, hidden.ends, found, few=True)
    if not is_enriching:
        hidden = _with_short_names(doc, hidden, given, found.mentions)
        # Mentions that are found have fewer candidates, and the confidence must hold for both.
        few = task.purpose == CALIBRATING and task.number % 2 == 0
        given = finder.given(hidden.starts, hidden.ends, found, few=few)
    mentions = finder.apart(found.mentions, known).merged(known).merged(given)
    answers = np.append(hidden.pages, np.int32(ABSENT))[mentions.places]
    asked = (mentions.roles == FOUND) & (random.random(len(answers)) < _FOUND_SHARE)
    asked &= (task.purpose == CALIBRATING) & ~finder.names_own_article(mentions)
    asked |= (mentions.roles == GIVEN) & ~is_disambiguation(store, answers)
    if not asked.any():
        return None
    context = FeatureContext(finder, mentions, asked)
    extents = _extents(context, given)
    features, labels = candidate_features(context), _labels(context, answers[asked], extents)
    queries = context.svm_queries
    return Examples(
        features, mention_features(context), queries, context.mentions.roles, labels, extents
    )


def _shorten_names(
    doc: Tokenised,
    dictionary: Dictionary,
    links: LinkSpans,
    kept: Bools,
    random: np.random.Generator,
) -> None:
    """Editors link a person's whole name, so only this shows how a surname is to be read."""
    spots = dictionary.at(doc, links.starts, links.ends)
    spots = spots.take(
        (spots.stops - spots.firsts > 1) & (random.random(len(links.pages)) < _SHORTENED_SHARE)
    )
    spots = spots.take(look_personal(doc, dictionary, spots))
    for first, last in zip(spots.firsts, spots.stops - 1, strict=True):
        if random.random() < _FIRST_NAME_SHARE:
            kept[doc.ends[first] : doc.ends[last]] = False
        else:
            kept[doc.starts[first] : doc.starts[last]] = False


def _with_short_names(
    doc: Tokenised, links: LinkSpans, given: MentionArrays, found: MentionArrays
) -> LinkSpans:
    """Editors never link the "Cobain" that follows a link to Kurt Cobain, so we do."""
    short = found.spots.take(found.spots.sources == EXPANDED)
    short = short.take(~overlapping(short, given.spots, len(doc.words)))
    linked, wanted = (doc.texts_of(s.firsts) << 32 | s.keys + 1 for s in (given.spots, short))
    places = IdIndex(linked).find(wanted)
    short, pages = short.take(places != ABSENT), links.pages[places[places != ABSENT]]
    starts, ends = np.append(links.starts, short.starts), np.append(links.ends, short.ends)
    return LinkSpans(starts, ends, np.append(links.pages, pages))


def _extents(context: FeatureContext, given: MentionArrays) -> U8:
    spots, links = context.spots, given.spots
    is_link = np.isin(spots.firsts << 32 | spots.stops, links.firsts << 32 | links.stops)
    in_link = overlapping(spots, links, len(context.doc.words))
    return np.select([is_link, in_link], [WHOLE, BROKEN], UNLINKED).astype(np.uint8)


def are_linked_in_article(context: FeatureContext) -> Bools:
    """For each candidate, whether the article that is being read links its page anywhere."""
    targets = context.left_out.targets
    rows = context.for_candidates(context.left_out.rows[context.texts]).astype(np.int64)
    linked = rows_of(targets.offsets).astype(np.int64) << 32 | targets.codes
    return np.isin(rows << 32 | context.candidates.pages, linked)


def _labels(context: FeatureContext, answers: I32, extents: U8) -> Bools:
    """Editors link a page once, so any mention of a page that the article links is a good one,
    unless it lies in the link to another."""
    spots, pages = context.candidates.spots(), context.candidates.pages
    is_good = are_linked_in_article(context) & (extents != BROKEN)[spots]
    labels: Bools = np.where(
        context.mentions.roles[spots] == GIVEN, pages == answers[spots], is_good
    )
    return labels
