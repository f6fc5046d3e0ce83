"""Finds the links that an article's editors left out, with its own links as the context."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, Bools
from wikisense.errors import InputError
from wikisense.linking import small_wikis
from wikisense.linking.batching import TextBatch, TextSection
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.leave_one_out import LeaveOneOut
from wikisense.linking.mentions.arrays import FOUND, MentionArrays
from wikisense.linking.mentions.candidates import FLAGS, SPELT
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.mentions.spotting import EXPANDED, Spots
from wikisense.linking.mentions.words import HYPHEN, LOWER, tokenised
from wikisense.linking.methods import ENRICH_METHODS
from wikisense.linking.models import LinkerModels
from wikisense.linking.predicting import predict
from wikisense.linking.ranker import Predictions
from wikisense.linking.reporting import report
from wikisense.linking.results import Mention
from wikisense.linking.settings import checked_method, checked_share
from wikisense.linking.stored import LinkerTables, precisions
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


class LinkedText(NamedTuple):
    """A text to propose links for. Its offsets count code points."""

    text: str
    links: Sequence[tuple[int, int, int]]  # start, end and page; empty if outside the text
    # Whether a link may be put from a start to an end.
    is_open: Callable[[int, int], bool] = lambda start, end: True


class Enricher:
    """Proposes links with one setting. Threads can share it.

    Args:
        precision: About this share of the proposals should be right.
        repeats: Propose every mention, also of pages that the text links already.
    """

    def __init__(
        self, store: Store, precision: float, method: str | None, *, repeats: bool
    ) -> None:
        self._store, part = store, store.part("linker")
        self._tables, self._models = LinkerTables.of(part), LinkerModels.of(part)
        self._method, self._repeats = checked_method(method, ENRICH_METHODS), repeats
        precision, curve = checked_share(precision, "precision"), precisions(part, self._method)
        self._threshold = threshold_for(curve, precision)
        is_unmeasured = np.array_equal(curve[:, 0], curve[:, 1]) or self._threshold == np.inf
        self._takes_evident = (
            is_unmeasured and self._method == "full" and precision <= small_wikis.PRECISION
        )

    def article(self, title: str) -> int:
        page = self._store.find_title(title)
        if page == ABSENT or page >= self._store.pages.article_count:
            raise InputError(f"This knowledge base has no article called {title!r:.300}.")
        return page

    def for_articles(self, articles: Sequence[int]) -> list[list[Mention]]:
        """For a few of the wiki's own articles, given by their numbers."""
        stored = LinkedTexts.scattered(self._store, articles)
        owners, links = stored.link_texts(), stored.links
        places = np.concatenate([stored.texts.offsets[owners], links.starts, links.ends])
        bases, starts, ends = in_characters(stored.texts.data, places).reshape(3, -1)
        rows = np.column_stack([starts - bases, ends - bases, links.pages])
        texts = []
        for number, text in enumerate(stored.texts.texts()):
            elsewhere = stored.anchor_pages[stored.anchor_texts == number].tolist()
            in_text = rows[owners == number].tolist()
            texts.append(LinkedText(text, [*in_text, *((0, 0, page) for page in elsewhere)]))
        return self._propose(texts, self._left_out(stored))

    def for_text(self, text: LinkedText, title: str | None) -> list[Mention]:
        """For any text. `title` is that of the page that it is, or will be, the text of."""
        page = ABSENT if title is None else self._store.find_title(title)
        if 0 <= page < self._store.pages.article_count:
            left_out = self._left_out(LinkedTexts.scattered(self._store, [page]))
        else:
            left_out = LeaveOneOut.nothing(1)
        return self._propose([text], left_out)[0]

    def _left_out(self, stored: LinkedTexts) -> LeaveOneOut:
        """An article is read without its own counts, as those that set the threshold were."""
        doc = tokenised(stored.texts, self._store.terms.vocabulary, plain=False)
        return leave_one_out(self._store, self._tables, stored, doc)

    def _propose(self, texts: list[LinkedText], left_out: LeaveOneOut) -> list[list[Mention]]:
        sections = [TextSection(number, 0, text.text) for number, text in enumerate(texts)]
        batch = TextBatch(sections, self._store, unwrap=False)
        finder = MentionFinder(self._store, self._tables, batch.tokenised(), left_out)
        links = [(n, *link) for n, text in enumerate(texts) for link in text.links]
        owners, starts, ends, pages = np.array(links, np.int64).reshape(-1, 4).T
        labelled = ends > starts
        spans = batch.bytes_of(owners[labelled], starts[labelled], ends[labelled])
        known = finder.known(LinkSpans(*spans, pages[labelled].astype(np.int32)))
        mentions, asked = self._mentions(batch, finder, known)
        proposals: list[list[Mention]] = [[] for _ in texts]
        if not asked.any():
            return proposals
        context, predicted = predict(self._method, finder, mentions, asked, self._models)
        predicted = predicted._replace(confidences=predicted.found_confidences)
        spans = batch.offsets_of(context.texts, context.spots.starts, context.spots.ends)
        places = zip(context.texts.tolist(), *(side.tolist() for side in spans), strict=True)
        is_possible = np.array([texts[number].is_open(*span) for number, *span in places])
        is_possible &= _are_attested(context, predicted) & ~_contradicts(context, predicted, known)
        is_chosen = is_possible & self._are_sure(context, predicted)
        if not self._repeats:
            linked = owners << 32 | pages
            is_chosen = _first_mentions(context, predicted, is_chosen, linked)
        chosen = np.flatnonzero(is_chosen)
        for number, mention in report(batch, context, predicted, chosen, 0, _CANDIDATES_SHOWN):
            proposals[number].append(mention)
        return proposals

    def _mentions(
        self, batch: TextBatch, finder: MentionFinder, known: MentionArrays
    ) -> tuple[MentionArrays, Bools]:
        """The links and the other mentions, and which of them might become links."""
        if self._method == "full":
            mentions = finder.apart(finder.found().mentions, known).merged(known)
        else:
            mentions = finder.as_published(known).merged(known)
        asked = (mentions.roles == FOUND) & ~finder.names_own_article(mentions)
        # The "Spin" of "Spin-offs" is no word of its own.
        doc, stops = finder.doc, mentions.spots.stops
        asked &= (doc.gaps[stops] != HYPHEN) | (doc.cases.take(stops, mode="clip") != LOWER)
        return mentions, asked & ~batch.in_addresses(mentions.spots)

    def _are_sure(self, context: FeatureContext, predicted: Predictions) -> Bools:
        is_worthy = predicted.link_worthiness >= LEAST_LINK_WORTHINESS[self._method]
        are_sure: Bools = (predicted.confidences >= self._threshold) & is_worthy
        if self._takes_evident:
            are_sure |= small_wikis.are_evident(context, predicted)
        return are_sure


def _first_mentions(
    context: FeatureContext, predicted: Predictions, is_sure: Bools, linked: I64
) -> Bools:
    """The first sure mention of each page that its text does not link.

    `linked` has a text's number above a page's for each link that there is.
    """
    pages = context.texts << 32 | context.candidates.pages[predicted.best]
    places = np.flatnonzero(is_sure & ~np.isin(pages, linked))
    is_first = np.zeros(len(pages), np.bool_)
    is_first[places[np.unique(pages[places], return_index=True)[1]]] = True
    return is_first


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
