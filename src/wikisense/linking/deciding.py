"""Decides which of the mentions that were found are links: one decision for each name of a text,
and concepts only where they are nouns that belong to its topic."""

import functools
import math
import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, I64, Array, Bools
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.table import (
    BEST_CANDIDATE_FEATURES,
    MENTION_FEATURES,
    NAME_FEATURES,
    candidate_features,
    mention_features,
    name_features,
)
from wikisense.linking.mentions.spotting import EXPANDED, WITHOUT_LEGAL_FORM
from wikisense.linking.mentions.words import DOT, UPPER
from wikisense.linking.models import LinkerModels
from wikisense.linking.ranker import Predictions, Ranked, judged, ranker_scores
from wikisense.ml.gbdt import Trees
from wikisense.ml.groups import log_odds
from wikisense.ner.rules import load_rules
from wikisense.text.lang import en, is_english
from wikisense.wikitext.rules import language_facts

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


class Best(NamedTuple):
    """The features that the rules read, of one mention and its best candidate.

    Each field is named as in `features/table.py`. A rule may read any other once it is listed here.
    """

    after_numbers: float
    articles_using: float
    bytes: float
    candidate_count: float
    case: float
    is_full_personal_name: float
    is_name: float
    is_plain_sense: float
    link_probability: float
    links_as_spelt: float
    links_same_case: float
    marks_after: float
    name_form: float
    namesake_odds: float
    nearby_gain_sum: float
    noun_odds: float
    relatedness_max: float
    tagger_label: float  # 0 where the mention touches no name of the tagger's
    title_in_case: float
    words: float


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
            if label or (is_name and (capital_share > 0.5 or words > 1))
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
        scores += _SAME_TYPE * self.of_names[NAME_FEATURES.rows["labels_agree"]]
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
    predicted = judged(found, models, with_boundary=not judges_names)
    features, are_names = inputs.of_best(found), inputs.are_names.tolist()
    bests = list(map(Best._make, features.take(_RULES_ROWS, 0).T.tolist()))

    own = predicted.confidences.tolist()
    if judges_names:
        for at, correction in enumerate(models.names.scores(features).tolist()):
            if are_names[at]:
                own[at] = _name_confidence(bests[at], log_odds(own[at]) + correction)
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
            _is_topical_noun(best, worthiness[at], articles)
            if only_topical and not are_names[at]
            else _is_mention(best, worthiness[at], final[at], judges_names)
        )
    }
    links = [
        at
        for at, confidence in enumerate(final)
        if heads[at] in mentioned
        and 0 < confidence >= threshold
        and (are_names[at] or not names_only)
        and not _is_short_title(context, at, bests[at])
        and not _is_greeting(context, at, bests[at])
        and not _is_date_or_number(context, found.best.item(at))
    ]
    return Decisions(predicted._replace(confidences=confidences), links)


def _name_confidence(best: Best, odds: float) -> float:
    """From the log odds that the trees give."""
    if best.is_full_personal_name:
        odds -= _namesake_doubt(best)
    # A legal form after the one page's very title, of which the wiki has few examples.
    if best.name_form == WITHOUT_LEGAL_FORM and best.candidate_count == 1 and best.title_in_case:
        odds += _FIRM
    return (1 + math.tanh(odds / 2)) / 2


def _namesake_doubt(best: Best) -> float:
    """What a person's full name loses in log odds, as it may be an unknown namesake's.

    Editors link the right person, so the wiki's links cannot teach this doubt.
    """
    fit = max(best.nearby_gain_sum - _CHANCE_GAIN, 0)
    support = _RELATED * best.relatedness_max + _NEARBY * fit
    return math.log1p(math.exp(_NAMESAKE_SLOPE * (best.namesake_odds - support)))


def _is_mention(best: Best, worthiness: float, confidence: float, judges_names: bool) -> bool:
    is_obvious = (best.is_name > 0 or best.is_plain_sense > 0) and confidence >= _OBVIOUS
    is_tagged = judges_names and best.tagger_label > 0
    return is_tagged or is_obvious or worthiness >= _LEAST_LINK_WORTHINESS


def _is_topical_noun(best: Best, worthiness: float, articles: int) -> bool:
    if best.link_probability < _TRIVIAL + _COMMON_WORD * best.articles_using / articles:
        return False
    is_attested = best.links_as_spelt + best.links_same_case >= _OTHER_SENSE_LINKS
    if best.is_plain_sense:
        is_worthy = worthiness >= _TOPICAL
    else:
        is_worthy = is_attested and worthiness >= _OTHER_SENSE
    # A phrase, or a word that is often a link, is seldom a verb.
    odds = best.noun_odds + _LINK_ODDS * best.link_probability + _PHRASE_ODDS * (best.words > 1)
    return is_worthy and odds > _NOUN and best.after_numbers < _UNIT


def _is_short_title(context: FeatureContext, at: int, best: Best) -> bool:
    """An abbreviation that is no name, just before a person's, as in "Sen. Lee"."""
    if (
        best.tagger_label
        or best.marks_after != DOT
        or best.case != UPPER
        or best.bytes > _TITLE_BYTES
    ):
        return False
    names = context.names
    return context.spots.stops[at] in names.firsts[names.are("PER")]


def _is_greeting(context: FeatureContext, at: int, best: Best) -> bool:
    """As "Cheers" and "Yes" are, where the tagger sees no name and punctuation follows."""
    if best.tagger_label or not best.marks_after or best.words > 1:
        return False
    first = context.spots.firsts.item(at)
    word = context.doc.spelt(first, first + 1)[0].lower()
    is_listed = word in en.GREETINGS or word in en.INTERJECTIONS
    return is_listed and is_english(context.store.site.lang)


def _is_date_or_number(context: FeatureContext, candidate: int) -> bool:
    """Older articles link every date, but no reader takes "10 May" or "1953" for an entity."""
    title = context.store.pages.titles.strings.text(context.candidates.pages.item(candidate))
    return _date_pattern(context.store.site.lang).fullmatch(title) is not None


@functools.cache
def _date_pattern(lang: str) -> re.Pattern[str]:
    months = language_facts(lang).get("words", {}).get("month", {}).values()
    weekdays = load_rules(lang).quantities["weekdays"]
    parts = "|".join([r"[\d .,年月日]", "de ", *map(re.escape, [*months, *weekdays])])
    return re.compile(f"(?:{parts})+", re.IGNORECASE)


def _group_means(values: Array, groups: I64, counted: Bools) -> F32:
    sums, counts = np.bincount(groups, values * counted), np.bincount(groups, counted)
    return (sums[groups] / counts[groups]).astype(np.float32)
