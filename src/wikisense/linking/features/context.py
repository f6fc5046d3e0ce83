"""What feature functions read: some mentions, their text, and values that they share."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, Array, Bools
from wikisense._core.lazy import lazy
from wikisense.linking.baselines.taxonomy_svm import SvmQueries
from wikisense.linking.features import category_agreement, collocations, similarity, surface
from wikisense.linking.features.passages import ContextWindows
from wikisense.linking.mentions.arrays import MentionArrays
from wikisense.linking.mentions.candidates import IN_LINKS
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.mentions.name_spans import TaggedNames
from wikisense.linking.mentions.words import hashed_spans
from wikisense.text.terms import counted


class FeatureContext:
    """The `asked` ones among `everything` get features, or else all. The rest serve as context.

    Mentions are in the order of the text, and each has a candidate.
    """

    def __init__(
        self, finder: MentionFinder, everything: MentionArrays, asked: Bools | None = None
    ) -> None:
        self.store, self.tables, self.dictionary = finder.store, finder.tables, finder.dictionary
        self.doc, self.left_out, self.page_codes = finder.doc, finder.left_out, finder.page_codes
        self.idfs = finder.idfs  # of each word of the text
        self.everything, self._finder, self._asked = everything, finder, asked
        self.mentions = everything if asked is None else everything.take(asked)
        self.spots, self.candidates = self.mentions.spots, self.mentions.candidates
        self._lengths = self.candidates.lengths
        self._all_passages = ContextWindows.of(self.doc, everything, self.left_out)
        self.passages = (
            self._all_passages if asked is None else self._all_passages.about(self.spots)
        )
        # For each mention: the number of its text, and the text's row and article in `left_out`.
        self.texts = self.passages.texts if asked is None else self.passages.texts[asked]
        self.left_out_rows = self.left_out.rows[self.texts]
        self.left_out_articles = self.left_out.articles[self.left_out_rows]
        self.link_probabilities = np.minimum(self.mentions.counts.link_probabilities, 1)
        self.surface = surface.surface_features(self.doc, self.idfs, self.tables, self.mentions)
        self.are_names: Bools = self.surface[surface.IS_NAME] > 0

    def for_candidates(self, values: Array) -> Array:
        """Each mention's value, once for each of its candidates."""
        return values.repeat(self._lengths, -1)

    def of_asked(self, values: Array) -> Array:
        """Among values for every candidate of `everything`, those of the asked mentions."""
        if self._asked is None:
            return values
        return values[self._asked.repeat(self.everything.candidates.lengths)]

    @lazy
    def similarities(self) -> F32:
        return similarity.similarity_features(
            self.store, self.tables, self.doc, self.spots, self.candidates, self.passages
        )

    @property
    def collocations(self) -> F32:
        return collocations.collocation_features(
            self.doc, self.tables, self.spots, self.candidates, self.left_out, self.left_out_rows
        )

    @lazy
    def agreements(self) -> F32:
        spots, candidates = self.everything[:2]
        scores = category_agreement.agreements(
            self.store, self.tables, spots.keys, candidates, self._all_passages
        )
        return self.of_asked(scores)

    @lazy
    def svm_queries(self) -> SvmQueries:
        """What the ranking SVM reads: each mention's window of terms, and its candidates."""
        doc, middles = self.doc, (self.spots.firsts + self.spots.stops) // 2
        firsts = np.maximum(middles - similarity.WINDOW, doc.bounds[self.texts])
        stops = np.minimum(middles + similarity.WINDOW + 1, doc.bounds[self.texts + 1])
        content = (self.idfs > 0).nonzero()[0]
        terms, bounds = hashed_spans(
            doc.terms[content], content.searchsorted(firsts), content.searchsorted(stops)
        )
        return SvmQueries(
            counted(terms.astype(np.int32, copy=False), bounds),
            self.candidates.offsets,
            np.where(self.have_article, self.candidates.pages, np.int32(ABSENT)),
            self.similarities[similarity.WINDOW_COSINE],
        )

    @property
    def names(self) -> TaggedNames:
        return self._finder.names

    @lazy
    def touched(self) -> I64:
        """For each mention, the name that it touches, or ABSENT."""
        return self.names.touched_by(self.spots)

    @lazy
    def in_links(self) -> F32:
        return self.candidates.facts[:, IN_LINKS].astype(np.float32)

    @lazy
    def have_article(self) -> Bools:
        """For each candidate, whether the wiki has its text, other than the one being read."""
        pages, left_out = self.candidates.pages, self.for_candidates(self.left_out_articles)
        have_article: Bools = (pages < self.store.pages.article_count) & (pages != left_out)
        return have_article
