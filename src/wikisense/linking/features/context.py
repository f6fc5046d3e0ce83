"""What feature functions read: some mentions, their text, and values that they share."""

from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, Array, Bools, lengths_of
from wikisense.linking.baselines.taxonomy_svm import SvmQueries
from wikisense.linking.features import category_agreement, similarity
from wikisense.linking.features.passages import ContextWindows
from wikisense.linking.mentions.arrays import MentionArrays
from wikisense.linking.mentions.candidates import IN_LINKS
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.mentions.name_spans import TaggedNames
from wikisense.linking.mentions.words import DOT, LINE, STOP, UPPER, hashed_spans
from wikisense.text.terms import counted

_BEFORE_AND_AFTER = np.array([[1], [0]])


class FeatureContext:
    """The `asked` ones among `everything` get features. The rest serve as their context.

    Mentions are in the order of the text, and each has a candidate.
    """

    def __init__(
        self,
        finder: MentionFinder,
        everything: MentionArrays,
        asked: Bools,
    ) -> None:
        self.store, self.tables, self.dictionary = finder.store, finder.tables, finder.dictionary
        self.doc, self.left_out = finder.doc, finder.left_out
        self.everything, self._finder = everything, finder
        self.idfs = finder.idfs  # of each word of the text
        self.mentions = everything if asked.all() else everything.take(asked)
        self.spots, self.candidates = self.mentions.spots, self.mentions.candidates
        self.texts = self.doc.texts_of(self.spots.firsts)  # the number of each mention's text
        # For each candidate of `everything`, whether its mention is asked.
        self.is_asked = asked.repeat(everything.candidates.lengths)
        self._lengths = self.candidates.lengths
        self._all_passages = ContextWindows.of(
            self.doc,
            everything.spots,
            self.left_out,
            everything.likeliest,
            everything.context_weights,
        )
        self.passages = self._all_passages.about(self.spots)

    def for_candidates(self, values: Array) -> Array:
        """Each mention's value, once for each of its candidates."""
        return values.repeat(self._lengths, -1)

    @cached_property
    def similarities(self) -> F32:
        return similarity.similarity_features(
            self.store, self.tables, self.doc, self.spots, self.candidates, self.passages
        )

    @cached_property
    def agreements(self) -> F32:
        spots, candidates = self.everything[:2]
        scores = category_agreement.agreements(
            self.store, self.tables, spots.keys, candidates, self._all_passages
        )
        return scores[self.is_asked]

    @cached_property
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

    @cached_property
    def touched(self) -> I64:
        """For each mention, the name that it touches, or ABSENT."""
        return self.names.touched_by(self.spots)

    @cached_property
    def tagged(self) -> Array:
        """For each candidate, the rows that `tagged.of_name` describes."""
        names, spots, touched = self.names, self.spots, self.touched
        if not len(names.firsts):
            return np.zeros((4, len(self.candidates.pages)))
        before, after = spots.firsts - names.firsts[touched], names.stops[touched] - spots.stops
        rows = np.array([names.probabilities[touched], names.codes[touched], before, after])
        return self.for_candidates(rows * (touched != ABSENT))

    @cached_property
    def page_codes(self) -> Array:
        """Each candidate's type."""
        return self._finder.page_codes(self.candidates.pages)

    @cached_property
    def in_links(self) -> F32:
        return self.candidates.facts[:, IN_LINKS].astype(np.float32)

    @cached_property
    def beside(self) -> tuple[Array, Array]:
        """The word before and the word after each mention, and the punctuation in between."""
        edges = np.array([self.spots.firsts, self.spots.stops])
        return edges - _BEFORE_AND_AFTER, self.doc.gaps[edges]

    @cached_property
    def link_probabilities(self) -> F32:
        return np.minimum(self.mentions.counts.link_probabilities, 1)

    @cached_property
    def capital_shares(self) -> F32:
        return self.dictionary.capital_shares(self.spots)

    @cached_property
    def are_names(self) -> Bools:
        """Capitalised within a sentence; or, where case cannot tell, mostly so in the wiki."""
        opens = self.doc.gaps[self.spots.firsts] & (DOT | STOP | LINE) > 0
        by_wiki = (self.capital_shares > 0.5) & (self.spots.cases > 0)
        are_names: Bools = ((self.spots.cases == UPPER) & ~opens) | by_wiki
        return are_names

    @cached_property
    def have_article(self) -> Bools:
        """For each candidate, whether the wiki has its text, other than the one being read."""
        left_out = self.for_candidates(self.left_out.articles[self.left_out.rows[self.texts]])
        pages = self.candidates.pages
        have_article: Bools = (pages < self.store.pages.article_count) & (pages != left_out)
        return have_article

    @cached_property
    def passage_lengths(self) -> Array:
        return lengths_of(self.passages.words).repeat(lengths_of(self.passages.spots))
