"""Decides which of the mentions that were found are links: one decision for each name of a text,
and concepts only where they are nouns that belong to its topic."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I64, Array, Bools
from wikisense.linking import rules
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.table import (
    BEST_CANDIDATE_FEATURES,
    CANDIDATE_FEATURES,
    MENTION_FEATURES,
    NAME_FEATURES,
    candidate_features,
    mention_features,
    name_features,
)
from wikisense.linking.mentions.spotting import EXPANDED
from wikisense.linking.models import LinkerModels
from wikisense.linking.ranker import Predictions, Ranked, judged, ranker_scores
from wikisense.linking.rules import Best
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import log_odds

# What a candidate's score gains if its page has the type that the tagger sees in the text, is a
# place that the text names with its region, or is a person whose surname the text gives.
_FITS = {"labels_agree": 1.2, "is_spelt_out": 4.0, "is_surname": 3.0}
# Editors leave the best known bearer of a name unlinked, so links understate its share.
_BEST_KNOWN = 0.5
# A word is a name even in lower case if this share of its uses in the wiki have a capital.
_ALWAYS_CAPITALISED = 0.9

_RULES_ROWS = np.array(
    list(map([*BEST_CANDIDATE_FEATURES, *NAME_FEATURES.names].index, Best._fields))
)
_NAMING_ROWS = np.array(
    [MENTION_FEATURES.rows[name] for name in ("is_name", "capital_share", "words")]
)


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
        of_mentions, of_names = mention_features(context), name_features(context)
        offsets, heads = context.candidates.offsets, groups.tolist()
        labels = of_names[NAME_FEATURES.rows["tagger_label"]].take(offsets[:-1]).tolist()
        named = {
            head
            for head, label, is_name, capital_share, words in zip(
                heads, labels, *of_mentions.take(_NAMING_ROWS, 0).tolist(), strict=True
            )
            if label
            or (is_name and (capital_share > 0.5 or words > 1))
            or (capital_share > _ALWAYS_CAPITALISED and words == 1)
        }
        votes, are_names = context.spots.sources != EXPANDED, np.array([h in named for h in heads])
        features = candidate_features(context)
        return cls(features, of_mentions, of_names, offsets, groups, votes, are_names)

    @property
    def share_decisions(self) -> bool:
        """Whether any group has more than one mention."""
        return len(set(self.groups.tolist())) < len(self.groups)

    def ranked(self, ranker: Trees) -> Ranked:
        """All the mentions of a group rank their candidates alike."""
        scores = ranker_scores(self.features, self.of_mentions, self.offsets, ranker)
        for name, weight in _FITS.items():
            scores += weight * self.of_names[NAME_FEATURES.rows[name]]
        scores += _BEST_KNOWN * self.features[CANDIDATE_FEATURES.rows["inlinks_share"]]
        if self.share_decisions:
            starts, lengths = self.offsets[:-1], self.offsets[1:] - self.offsets[:-1]
            places = np.arange(len(scores)) + (starts[self.groups] - starts).repeat(lengths)
            scores = _group_means(scores, places, self.votes.repeat(lengths))
        return Ranked.of(scores, self.features, self.of_mentions, self.offsets)

    def of_best(self, found: Ranked) -> F32:
        """What the model of names reads."""
        return np.concatenate([found.features, self.of_names.take(found.best, 1)])


class Decisions(NamedTuple):
    predictions: Predictions  # whose confidences are final
    links: list[int]  # the mentions that are links
    are_names: list[bool]
    retyped: set[int]  # the links whose page's type overrules the tagger's


def decide(
    context: FeatureContext,
    groups: I64,
    models: LinkerModels,
    threshold: float,
    *,
    names_only: bool = False,
    all_concepts: bool = False,
) -> Decisions:
    """The trees score all mentions at once. Then the rules take them one by one."""
    inputs, judges_names = NameInputs.of(context, groups), models.judges_names
    found = inputs.ranked(models.ranker)
    predicted = judged(
        found, models.for_found if judges_names else models, with_boundary=not judges_names
    )
    features, are_names = inputs.of_best(found), inputs.are_names.tolist()
    bests = list(map(Best._make, features.take(_RULES_ROWS, 0).T.tolist()))

    own = predicted.confidences.tolist()
    if judges_names:
        for at, correction in enumerate(models.names.scores(features).tolist()):
            if are_names[at]:
                own[at] = rules.name_confidence(
                    context, at, bests[at], log_odds(own[at]) + correction
                )
            else:
                own[at] = rules.concept_confidence(bests[at], own[at])
    confidences = np.array(own, np.float32)
    if inputs.share_decisions:
        confidences = _group_means(confidences, groups, inputs.votes)
    if not judges_names:
        # Any one mention may still be only part of a longer name.
        confidences *= predicted.found_confidences / np.maximum(predicted.confidences, 1e-9)

    only_topical = models.judges_concepts and not all_concepts
    articles, heads = context.store.pages.article_count, groups.tolist()
    final, worthiness = confidences.tolist(), predicted.link_worthiness.tolist()
    mentioned = {
        heads[at]
        for at, best in enumerate(bests)
        if (
            rules.is_topical_noun(best, worthiness[at], final[at], articles)
            if only_topical and not are_names[at]
            else rules.is_mention(best, worthiness[at], final[at], judges_names)
        )
    }
    links = [
        at
        for at, confidence in enumerate(final)
        if heads[at] in mentioned
        and 0 < confidence >= threshold
        and (are_names[at] or not names_only)
        and not rules.is_personal_title(context, at, bests[at])
        and not rules.is_exclamation(context, at, bests[at])
        and not rules.is_in_quantity(context, at, bests[at])
        and not rules.is_date_or_number(context, found.best.item(at))
    ]
    for at in links:
        best = found.best.item(at)
        if (twin := rules.in_usual_spelling(context, at, bests[at], best)) != best:
            found.shares[twin] += found.shares[best]
            found.shares[best], found.best[at] = 0, twin
    retyped = {at for at in links if rules.has_page_type(context, bests[at], final[at])}
    return Decisions(predicted._replace(confidences=confidences), links, are_names, retyped)


def _group_means(values: Array, groups: I64, counted: Bools) -> F32:
    sums, counts = np.bincount(groups, values * counted), np.bincount(groups, counted)
    return (sums[groups] / counts[groups]).astype(np.float32)
