"""Decides which of the mentions that were found are links: one decision for each name of a text,
and concepts only where they are nouns that belong to its topic."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, Array, Bools
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.table import (
    NAME_FEATURES,
    candidate_features,
    mention_features,
    name_features,
)
from wikisense.linking.features.titles import are_dates_or_numbers
from wikisense.linking.mentions.spotting import EXPANDED, WITHOUT_LEGAL_FORM
from wikisense.linking.mentions.words import DOT, UPPER
from wikisense.linking.models import LinkerModels
from wikisense.linking.ranker import Predictions, Ranked, judged, ranker_scores
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import logit, sigmoid
from wikisense.text.lang import en, is_english

# What a candidate's score gains if its page has the type that the tagger sees in the text.
_SAME_TYPE = 1.0
# Words are a mention at all if an editor is at least this likely to link their page. Editors leave
# out what is obvious, so a name or a plain sense needs only to be this sure.
_LEAST_LINK_WORTHINESS, _OBVIOUS = 0.04, 0.7
# A concept belongs to the topic from this link-worthiness; from more if the word is not the page's
# title, and then editors must also have linked the very word to it.
_TOPICAL, _OTHER_SENSE, _OTHER_SENSE_LINKS = 0.04, 0.1, 2
# A word is trivial below this link probability, plus this much of the share of articles with it.
_TRIVIAL, _COMMON_WORD = 0.03, 0.35
# The least log odds of a noun. A word that follows a number this often is a unit, like "billion".
_NOUN, _UNIT = -0.8, 0.3
_LINK_ODDS, _PHRASE_ODDS = 8, 2
_TITLE_BYTES = 4
# What the name of a firm gains in log odds.
_FIRM = 1.0
# What lowers the log odds of a namesake: a related entity in the text, and words that also stand
# near the links to the page, beyond those that chance gives.
_RELATED, _NEARBY, _CHANCE_GAIN, _NAMESAKE_SLOPE = 5.0, 0.8, 1.5, 2


class NameInputs(NamedTuple):
    """The features of some mentions that were found, and their groups."""

    features: F32
    of_mentions: F32
    of_names: F32  # for each candidate
    offsets: I64
    groups: I64
    votes: Bools  # whether each mention has a say in its group; a short form has none
    are_names: Bools

    @classmethod
    def of(cls, context: FeatureContext, groups: I64) -> "NameInputs":
        spots = context.spots
        is_proper = (context.capital_shares > 0.5) | (spots.stops - spots.firsts > 1)
        are_names = (context.touched != ABSENT) | (context.are_names & is_proper)
        return cls(
            candidate_features(context),
            mention_features(context),
            name_features(context),
            context.candidates.offsets,
            groups,
            spots.sources != EXPANDED,
            np.bincount(groups, are_names)[groups] > 0,
        )

    def ranked(self, ranker: Trees) -> Ranked:
        """All the mentions of a group rank their candidates alike."""
        scores = ranker_scores(self.features, self.of_mentions, self.offsets, ranker)
        scores += _SAME_TYPE * self.of_names[NAME_FEATURES.rows["labels_agree"]]
        starts, lengths = self.offsets[:-1], self.offsets[1:] - self.offsets[:-1]
        places = np.arange(len(scores)) + (starts[self.groups] - starts).repeat(lengths)
        scores = _group_means(scores, places, self.votes.repeat(lengths))
        return Ranked.of(scores, self.features, self.of_mentions, self.offsets)

    def namesake_doubts(self, found: Ranked) -> Array:
        """What a person's full name loses in log odds, as it may be an unknown namesake's.

        Editors link the right person, so the wiki's links cannot teach this doubt.
        """
        rows = [NAME_FEATURES.rows[name] for name in ("namesake_odds", "is_full_personal_name")]
        odds, is_person = self.of_names[rows][:, found.best]
        fit = np.maximum(found.feature("nearby_gain_sum") - _CHANCE_GAIN, 0)
        support = _RELATED * found.feature("relatedness_max") + _NEARBY * fit
        doubts: Array = is_person * np.logaddexp(0, _NAMESAKE_SLOPE * (odds - support))
        return doubts

    def are_firms(self, found: Ranked) -> Bools:
        """A legal form after the one page's very title, of which the wiki has few examples."""
        forms = self.of_names[NAME_FEATURES.rows["name_form"], found.best]
        is_only_page = (found.feature("candidate_count") == 1) & (
            found.feature("title_in_case") > 0
        )
        are_firms: Bools = is_only_page & (forms == WITHOUT_LEGAL_FORM)
        return are_firms

    def of_best(self, found: Ranked) -> F32:
        """What the model of names reads."""
        return np.concatenate([found.features, self.of_names[:, found.best]])


class Decisions(NamedTuple):
    predictions: Predictions  # whose confidences are final
    are_mentions: Bools  # whatever their confidence
    are_names: Bools


def decide(
    context: FeatureContext, groups: I64, models: LinkerModels, all_concepts: bool
) -> Decisions:
    inputs = NameInputs.of(context, groups)
    found = inputs.ranked(models.ranker)
    predicted = judged(found, models, with_boundary=not models.judges_names)
    confidences = predicted.confidences
    if models.judges_names:
        odds = logit(confidences) - inputs.namesake_doubts(found) + _FIRM * inputs.are_firms(found)
        of_names = sigmoid(odds + models.names.scores(inputs.of_best(found)))
        confidences = np.where(inputs.are_names, of_names, confidences)
    confidences = _group_means(confidences, groups, inputs.votes)
    if not models.judges_names:
        # Any one mention may still be only part of a longer name.
        confidences *= predicted.found_confidences / np.maximum(predicted.confidences, 1e-9)

    worthiness = predicted.link_worthiness
    is_obvious = predicted.are_plain & (confidences >= _OBVIOUS)
    are_mentions = (worthiness >= _LEAST_LINK_WORTHINESS) | is_obvious
    if models.judges_names:
        are_mentions |= context.touched != ABSENT
    if models.judges_concepts and not all_concepts:
        are_mentions = np.where(
            inputs.are_names, are_mentions, _are_topical_nouns(context, found, worthiness)
        )
    are_mentions = np.bincount(groups, are_mentions)[groups] > 0
    are_mentions &= ~(_are_short_titles(context) | _are_greetings(context))
    are_mentions &= ~are_dates_or_numbers(context.store, context.candidates.pages[found.best])
    return Decisions(predicted._replace(confidences=confidences), are_mentions, inputs.are_names)


def _are_topical_nouns(context: FeatureContext, found: Ranked, worthiness: Array) -> Bools:
    used = found.feature("articles_using") / context.store.pages.article_count
    is_trivial = found.feature("link_probability") < _TRIVIAL + _COMMON_WORD * used
    is_attested = (
        found.feature("links_as_spelt") + found.feature("links_same_case") >= _OTHER_SENSE_LINKS
    )
    is_other_sense = found.feature("is_plain_sense") == 0
    is_worthy = worthiness >= np.where(is_other_sense, _OTHER_SENSE, _TOPICAL)
    # A phrase, or a word that is often a link, is seldom a verb.
    odds = found.feature("noun_odds") + _LINK_ODDS * found.feature("link_probability")
    odds += _PHRASE_ODDS * (found.feature("words") > 1)
    is_noun = (odds > _NOUN) & (found.feature("after_numbers") < _UNIT)
    are_topical: Bools = is_noun & is_worthy & ~is_trivial & (is_attested | ~is_other_sense)
    return are_topical


def _are_short_titles(context: FeatureContext) -> Bools:
    """An abbreviation that is no name, just before a person's, as in "Sen. Lee"."""
    names, spots = context.names, context.spots
    are_titles: Bools = context.doc.gaps[spots.stops] == DOT
    if are_titles.any():
        are_titles &= (context.touched == ABSENT) & (spots.ends - spots.starts <= _TITLE_BYTES)
        are_titles &= (spots.cases == UPPER) & np.isin(spots.stops, names.firsts[names.are("PER")])
    return are_titles


def _are_greetings(context: FeatureContext) -> Bools:
    """As "Cheers" and "Yes" are, where the tagger sees no name and punctuation follows."""
    doc, spots = context.doc, context.spots
    are_greetings: Bools = (context.touched == ABSENT) & (doc.gaps[spots.stops] > 0)
    are_greetings &= (spots.stops - spots.firsts == 1) & is_english(context.store.site.lang)
    for at in are_greetings.nonzero()[0].tolist():
        word = doc.spelt(spots.firsts[at], spots.stops[at])[0].lower()
        are_greetings[at] = word in en.GREETINGS or word in en.INTERJECTIONS
    return are_greetings


def _group_means(values: Array, groups: I64, counted: Bools) -> F32:
    sums, counts = np.bincount(groups, values * counted), np.bincount(groups, counted)
    return (sums[groups] / counts[groups]).astype(np.float32)
