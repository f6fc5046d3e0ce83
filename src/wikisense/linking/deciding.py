"""Decides which of the mentions that were found are links: one decision for each name of a text,
and concepts only where they are nouns that belong to its topic."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, Array, Bools
from wikisense.linking.features import tagged
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.table import candidate_features, mention_features, name_features
from wikisense.linking.features.titles import are_dates_or_numbers
from wikisense.linking.mentions.spotting import EXPANDED
from wikisense.linking.models import LinkerModels
from wikisense.linking.ranker import Predictions, Ranked, judged, ranker_scores
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import logit, sigmoid

# What a candidate's score gains if its page has the type that the tagger sees in the text.
_SAME_TYPE = 1.5
# Words are a mention at all if an editor is at least this likely to link their page. Editors leave
# out what is obvious, so a name or a plain sense needs only to be this sure.
_LEAST_LINK_WORTHINESS, _OBVIOUS = 0.04, 0.7
# A concept belongs to the topic from this link-worthiness. It needs more if the word is not the
# page's title, and more for each share of the wiki's articles that use the word, as they do "week".
_TOPICAL, _OTHER_SENSE, _COMMON_WORD = 0.03, 0.08, 0.6
# A word is no noun where its neighbours make a link this much less likely, as a logarithm.
_NO_NOUN = -2.2


class NameInputs(NamedTuple):
    """The features of some mentions that were found, and their groups."""

    features: F32
    of_mentions: F32
    of_names: F32  # for each candidate
    offsets: I64
    groups: I64
    type_agreements: F32  # for each candidate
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
            tagged.labels_agree(context),
            spots.sources != EXPANDED,
            np.bincount(groups, are_names)[groups] > 0,
        )

    def ranked(self, ranker: Trees) -> Ranked:
        """All the mentions of a group rank their candidates alike."""
        scores = ranker_scores(self.features, self.of_mentions, self.offsets, ranker)
        scores += _SAME_TYPE * self.type_agreements
        starts, lengths = self.offsets[:-1], self.offsets[1:] - self.offsets[:-1]
        places = np.arange(len(scores)) + (starts[self.groups] - starts).repeat(lengths)
        scores = _group_means(scores, places, self.votes.repeat(lengths))
        return Ranked.of(scores, self.features, self.of_mentions, self.offsets)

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
    confidences = predicted.found_confidences
    if models.judges_names:
        of_names = sigmoid(logit(confidences) + models.names.scores(inputs.of_best(found)))
        confidences = np.where(inputs.are_names, of_names, confidences)
    confidences = _group_means(confidences, groups, inputs.votes)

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
    are_mentions &= ~are_dates_or_numbers(context.store, context.candidates.pages[found.best])
    return Decisions(predicted._replace(confidences=confidences), are_mentions, inputs.are_names)


def _are_topical_nouns(context: FeatureContext, found: Ranked, worthiness: Array) -> Bools:
    used = found.feature("articles_using") / context.store.pages.article_count
    least = _TOPICAL + _OTHER_SENSE * (1 - found.feature("is_plain_sense")) + _COMMON_WORD * used
    is_noun = found.feature("slot_before") + found.feature("slot_after") > _NO_NOUN
    are_topical: Bools = is_noun & (worthiness >= least)
    return are_topical


def _group_means(values: Array, groups: I64, counted: Bools) -> F32:
    sums, counts = np.bincount(groups, values * counted), np.bincount(groups, counted)
    return (sums[groups] / counts[groups]).astype(np.float32)
