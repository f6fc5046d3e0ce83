"""All that is known of each candidate of some mentions, as the matrices that the models read."""

import numpy as np

from wikisense._core.arrays import ABSENT, F32, Array, Bools
from wikisense.linking import candidates as facts
from wikisense.linking.baselines.taxonomy_svm import Queries
from wikisense.linking.features import (
    category_agreement,
    collocations,
    context_entities,
    similarity,
    titles,
)
from wikisense.linking.mentions import KNOWN, Finder, Mentions
from wikisense.linking.passages import Passages
from wikisense.linking.spotting import Dictionary
from wikisense.linking.texts import DOT, HYPHEN, LINE, STOP, UPPER, hashed_spans
from wikisense.ml.groups import group_max, group_shares
from wikisense.store.names import IS_LISTED, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.text.terms import counted

# The first rows of `Evidence.of_candidates`, which have a part outside the trees.
PRIOR, TOPIC_SCORE, BEHIND_TOPIC_SCORE, SUPPORT, IS_TITLED, COSINE, RELATED, BEST_RELATED = range(8)
NEARBY, BEFORE, AFTER, OVERLAP, IS_PLAIN = range(8, 13)
# And of `Evidence.of_mentions`.
LINK_PROBABILITY, WORTH, IS_NAME = range(3)

_LEAST_PLAIN_LINKS = 3
# The case of a neighbour that punctuation parts from the mention.
_NO_CASE = np.uint8(255)


class Evidence:
    """About the `asked` ones among `everything`, the rest being their context.

    Mentions are in the order of the text, and each has a candidate.
    """

    def __init__(self, finder: Finder, everything: Mentions, asked: Bools) -> None:
        self.store, self.tables = finder.store, finder.tables
        self.reading, self.own = finder.reading, finder.own
        self.mentions = everything if asked.all() else everything.take(asked)
        self.spots, self.candidates = self.mentions.spots, self.mentions.candidates
        self.texts = self.reading.texts_of(self.spots.firsts)
        self._everything, self._asked = everything, np.repeat(asked, everything.candidates.lengths)
        self._context = Passages.of(
            self.reading, everything.spots, self.own, everything.likeliest, everything.sureness
        )
        self.passages = self._context.about(self.spots)

    def similarities(self) -> F32:
        return similarity.similarity_features(
            self.store, self.tables, self.reading, self.spots, self.candidates, self.passages
        )

    def agreements(self) -> F32:
        spots, candidates = self._everything[:2]
        features = category_agreement.coherence_features(
            self.store, self.tables, spots.keys, candidates, self._context
        )
        return features[:, self._asked]

    def queries(self, cosines: F32) -> Queries:
        """What the ranking SVM reads."""
        reading, pages = self.reading, self.candidates.pages
        middles = (self.spots.firsts + self.spots.stops) // 2
        firsts = np.maximum(middles - similarity.WINDOW, reading.bounds[self.texts])
        stops = np.minimum(middles + similarity.WINDOW + 1, reading.bounds[self.texts + 1])
        telling = np.flatnonzero(self.reading.idfs(self.tables.terms) > 0)
        terms, bounds = hashed_spans(
            reading.terms[telling], *np.searchsorted(telling, [firsts, stops])
        )
        articles = np.where(self._has_article(), pages, np.int32(ABSENT))
        words = counted(terms.astype(np.int32, copy=False), bounds)
        return Queries(words, self.candidates.offsets, articles, np.ascontiguousarray(cosines))

    def _neighbours(self) -> F32:
        """A common word's frequency is as good as its name."""
        reading, spots = self.reading, self.spots
        words = np.array([spots.firsts - 1, spots.stops])
        gaps = reading.gaps[[spots.firsts, spots.stops]]
        terms = reading.terms.take(words, mode="clip")
        frequencies = np.where(
            (gaps == 0) & (terms != ABSENT), self.tables.terms.frequencies[terms], 0
        )
        cases = np.where(gaps == 0, reading.cases.take(words, mode="clip"), _NO_CASE)
        return np.concatenate([gaps, frequencies, cases], dtype=np.float32)

    def of_candidates(self) -> F32:
        """A row for each feature. Those of the SVM are left for `with_topic_scores`."""
        store, candidates = self.store, self.candidates
        rows = self.own.rows[self.texts]
        similar = self.similarities()
        related = context_entities.witness_features(store, self.spots, candidates, self.passages)
        cued = collocations.cue_features(
            self.reading, self.tables, self.spots, candidates, self.own, rows
        )
        context = np.concatenate([similar, related, cued, self.agreements(), [self._support()]])
        counts = candidates.facts.T.astype(np.float32)
        flags, in_links = candidates.phrase_flags(), counts[facts.IN_LINKS]
        own_case = (
            candidates.facts[:, facts.FLAGS] | candidates.facts[:, facts.FLAGS + facts.SAME_CASE]
        )
        best = group_max(context, candidates.offsets)
        pages = candidates.pages
        lengths = store.terms.article_lengths.take(pages, mode="clip") * self._has_article()
        names = store.pages.titles
        titled = titles.title_features(self.reading, self.tables, self.spots, candidates)
        columns = [
            np.log(candidates.priors),
            *np.zeros((2, len(pages))),
            context[-1],
            own_case & (IS_TITLE | IS_REDIRECT),
            similar[similarity.WINDOW_COSINE],
            related[context_entities.MILNE_WITTEN],
            related[context_entities.BEST_MILNE_WITTEN],
            cued[collocations.NEARBY],
            cued[collocations.PHRASE_BEFORE],
            cued[collocations.PHRASE_AFTER],
            similar[similarity.PASSAGE_COSINE],
            self._are_plain_senses(),
            *titled,
            titled[titles.NEARNESS] - group_max(titled[titles.NEARNESS], candidates.offsets),
            *np.repeat(self._neighbours(), candidates.lengths, 1),
            *similar[similarity.LINKERS_MEAN :],
            *related[context_entities.BEST_MILNE_WITTEN + 1 :],
            *cued[: collocations.PHRASE_BEFORE],
            *cued[collocations.PHRASE_AFTER + 1 : collocations.NEARBY],
            *cued[collocations.NEARBY + 1 :],
            *context[-1 - category_agreement.COHERENCE_FEATURES : -1],
            *(context - best),
            *counts[: facts.FLAGS],
            *group_shares(counts[: facts.FLAGS], candidates.offsets),
            counts[facts.NAME_PART],
            in_links,
            group_shares(in_links, candidates.offsets),
            counts[: facts.VARIANT].sum(0) / (in_links + 1),
            candidates.priors / group_max(candidates.priors, candidates.offsets),
            flags & (IS_TITLE | IS_REDIRECT),
            flags & (IS_SHORT_TITLE | IS_LISTED),
            candidates.facts[:, facts.FLAGS + facts.VARIANT] & (IS_TITLE | IS_REDIRECT),
            lengths,
            names.data[names.offsets[pages + 1] - 1] == ord(")"),
            np.repeat(candidates.worths, candidates.lengths),
            np.repeat(self.spots.cases, candidates.lengths),
            np.repeat(self._passage_lengths(), candidates.lengths),
        ]
        return np.array(columns, np.float32)

    def of_mentions(self) -> F32:
        reading, spots, usage = self.reading, self.spots, self.mentions.usage
        cases = np.append(reading.cases, np.uint8(0))
        idfs = self.reading.idfs(self.tables.terms)
        columns = [
            np.minimum(usage.link_probabilities, 1),
            self.candidates.worths,
            self.are_names(),
            usage.used,
            usage.linked,
            self._capital_shares(),
            self.candidates.counts,
            np.add.reduceat(self.candidates.priors, self.candidates.offsets[:-1]),
            spots.stops - spots.firsts,
            spots.ends - spots.starts,
            spots.sources,
            spots.phrases != ABSENT,
            reading.gaps[spots.firsts],
            reading.gaps[spots.stops],
            (reading.gaps[spots.firsts] == 0) & (cases[spots.firsts - 1] == UPPER),
            (reading.gaps[spots.stops] == 0) & (cases[spots.stops] == UPPER),
            cases[spots.stops - 1],
            idfs[spots.firsts],
            idfs[spots.stops - 1],
            idfs[spots.firsts - 1] * (reading.gaps[spots.firsts] == 0),
            idfs.take(spots.stops, mode="clip") * (reading.gaps[spots.stops] == 0),
            reading.data[reading.starts[spots.firsts]] <= ord("9"),
            *self._names_beyond(idfs),
        ]
        return np.array(columns, np.float32)

    def _are_plain_senses(self) -> Bools:
        """Of common words only, and only pages that are linked now and then."""
        candidates = self.candidates
        are_common = np.repeat(~self.are_names(), candidates.lengths)
        are_linked = candidates.facts[:, facts.IN_LINKS] >= _LEAST_PLAIN_LINKS
        return (
            are_common
            & are_linked
            & titles.are_plain_senses(self.store, self.reading, self.spots, candidates)
        )

    def _names_beyond(self, idfs: Array) -> list[Array]:
        """How far the capitals run on each side, also across a word like "of"; and whether the
        word before opens a sentence, which explains its capital."""
        reading, firsts, stops = self.reading, self.spots.firsts, self.spots.stops
        is_upper, joins = reading.cases == UPPER, reading.gaps <= HYPHEN
        is_inner = is_upper | (idfs == 0)
        columns = []
        for words, step in ((firsts - 1, -1), (stops, 1)):
            goes_on = np.ones(len(words), np.bool_)
            for _ in range(3):
                goes_on &= joins.take(words + (step < 0), mode="clip") & is_inner.take(
                    words, mode="clip"
                )
                columns.append(goes_on & is_upper.take(words, mode="clip"))
                words = words + step
        opens = reading.gaps[firsts - 1] & (DOT | STOP | LINE) > 0
        return [*columns, opens | (reading.gaps[firsts] & STOP > 0)]

    def are_names(self) -> Bools:
        """Capitalised for a reason of its own, or, where the text cannot tell, in the wiki."""
        opens = self.reading.gaps[self.spots.firsts] & (DOT | STOP | LINE) > 0
        is_capitalised = self.spots.cases == UPPER
        by_wiki = (self._capital_shares() > 0.5) & (self.spots.cases > 0)
        are_names: Bools = (is_capitalised & ~opens) | by_wiki
        return are_names

    def _capital_shares(self) -> F32:
        return Dictionary(self.store, self.tables).capital_shares(self.spots)

    def _has_article(self) -> Bools:
        own = np.repeat(self.own.articles[self.own.rows[self.texts]], self.candidates.lengths)
        pages = self.candidates.pages
        has_article: Bools = (pages < self.store.pages.article_count) & (pages != own)
        return has_article

    def _passage_lengths(self) -> Array:
        return np.repeat(np.diff(self.passages.words), np.diff(self.passages.spots))

    def _support(self) -> F32:
        """How surely the text names each candidate elsewhere, under other names."""
        mentions, candidates = self._everything, self._everything.candidates
        spots, texts = candidates.spots(), self.reading.texts_of(mentions.spots.firsts)
        votes = mentions.sureness[spots] * candidates.priors
        votes /= group_max(candidates.priors, candidates.offsets)
        _, pages = np.unique(texts[spots] << 32 | candidates.pages, return_inverse=True)
        keys = np.where(mentions.roles == KNOWN, 0, mentions.spots.keys + 1)[spots]
        codes, names = np.unique(pages << 32 | keys, return_inverse=True)
        by_name = np.zeros(len(codes), np.float32)
        np.maximum.at(by_name, names, votes.astype(np.float32))
        support: F32 = np.bincount(codes >> 32, by_name)[pages] - by_name[names]
        return support[self._asked].astype(np.float32)


def with_topic_scores(features: F32, scores: F32, offsets: Array) -> F32:
    features[TOPIC_SCORE] = scores
    features[BEHIND_TOPIC_SCORE] = scores - group_max(scores, offsets)
    return features
