"""Finds the links that an article's editors left out, with its own links as the context."""

from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import F32, Bools
from wikisense.linking.batching import TextBatch, TextSection
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.mentions.arrays import FOUND, MentionArrays
from wikisense.linking.mentions.candidates import FLAGS, SPELT
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.mentions.spotting import EXPANDED, Spots
from wikisense.linking.mentions.words import HYPHEN, LOWER, tokenised
from wikisense.linking.models import LinkerModels
from wikisense.linking.predicting import predict
from wikisense.linking.ranker import Predictions
from wikisense.linking.reporting import report
from wikisense.linking.results import Mention
from wikisense.linking.stored import LinkerTables
from wikisense.linking.training.articles import LinkedTexts, LinkSpans, leave_one_out
from wikisense.store.generation import Store
from wikisense.text.sentences import in_characters

# How likely a link the words must be. 3W asks no more than that they are no common phrase.
LEAST_LINK_WORTHINESS = {"full": 0.45, "3w": 0.05}
# A hidden link is known to be a whole mention of something with a page. A proposal may be neither,
# so hidden links get only this share of the errors that are allowed.
_HIDDEN_ERROR_SHARE = 0.6
_CANDIDATES_SHOWN = 5


def threshold_for(curve: F32, precision: float) -> float:
    """The lowest confidence from which proposals can be expected to be this precise."""
    on_hidden_links = 1 - _HIDDEN_ERROR_SHARE * (1 - precision)
    return float(curve[curve[:, 1] >= on_hidden_links, 0].min(initial=np.inf))


def new_links(
    store: Store,
    tables: LinkerTables,
    models: LinkerModels,
    articles: Sequence[int],
    method: str,
    threshold: float,
) -> list[list[Mention]]:
    """Each article is read without its own counts, as those that set the threshold were."""
    linked = LinkedTexts.scattered(store, articles)
    as_stored = tokenised(linked.texts, store.terms.vocabulary, plain=False)
    left_out = leave_one_out(store, tables, linked, as_stored)
    sections = [TextSection(n, 0, text) for n, text in enumerate(linked.texts.texts())]
    batch = TextBatch(sections, store, unwrap=False)
    doc = batch.tokenised()
    finder = MentionFinder(store, tables, doc, left_out)
    known = finder.known(_in_batch(linked, batch))
    found = (
        finder.apart(finder.found().mentions, known)
        if method == "full"
        else finder.as_published(known)
    )
    proposals: list[list[Mention]] = [[] for _ in articles]
    mentions = found.merged(known)
    asked = (mentions.roles == FOUND) & ~finder.names_own_article(mentions)
    # The "Spin" of "Spin-offs" is no word of its own.
    stops = mentions.spots.stops
    asked &= (doc.gaps[stops] != HYPHEN) | (doc.cases.take(stops, mode="clip") != LOWER)
    asked &= ~batch.in_addresses(mentions.spots)
    if asked.any():
        context, predicted = predict(method, finder, mentions, asked, models)
        predicted = predicted._replace(confidences=predicted.found_confidences)
        is_sure = (predicted.confidences >= threshold) & (
            predicted.link_worthiness >= LEAST_LINK_WORTHINESS[method]
        )
        chosen = np.flatnonzero(
            is_sure & _are_attested(context, predicted) & ~_contradicts(context, predicted, known)
        )
        for number, mention in report(batch, context, predicted, chosen, 0, _CANDIDATES_SHOWN):
            proposals[number].append(mention)
    return proposals


def _in_batch(linked: LinkedTexts, batch: TextBatch) -> LinkSpans:
    """The links, where they lie in the normalised texts."""
    texts, links = linked.link_texts(), linked.links
    places = np.concatenate([linked.texts.offsets[texts], links.starts, links.ends])
    bases, starts, ends = in_characters(linked.texts.data, places).reshape(3, -1)
    return LinkSpans(*batch.bytes_of(texts, starts - bases, ends - bases), links.pages)


def _are_attested(context: FeatureContext, predicted: Predictions) -> Bools:
    """Whether the wiki has this very spelling as a name of the page."""
    facts = context.candidates.facts[predicted.best]
    are_attested: Bools = (facts[:, SPELT] > 0) | (facts[:, FLAGS + SPELT] > 0)
    return are_attested & _are_unrivalled(context)


def _are_unrivalled(context: FeatureContext) -> Bools:
    """A short name is not, in an article where it stands for two people."""
    spots = context.spots
    _, words = np.unique(context.doc.words[spots.firsts], return_inverse=True)
    names = context.texts << 32 | words
    is_short = spots.sources == EXPANDED
    meanings = np.unique([names[is_short], spots.keys[is_short]], axis=1)[0]
    are_rivalled: Bools = is_short & np.isin(names, meanings[1:][np.diff(meanings) == 0])
    return ~are_rivalled


def _contradicts(context: FeatureContext, predicted: Predictions, known: MentionArrays) -> Bools:
    """Whether the editors link the same name in this article, but never to the same page."""
    spots = Spots.joined([context.spots, known.spots])
    texts, count = context.doc.texts_of(spots.firsts), len(predicted.best)
    _, names = np.unique(texts << 32 | spots.keys + 1, return_inverse=True)
    uses = names << 32 | np.append(context.candidates.pages[predicted.best], known.likeliest)
    return np.isin(names[:count], names[count:]) & ~np.isin(uses[:count], uses[count:])
