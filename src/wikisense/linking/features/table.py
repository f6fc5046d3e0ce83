"""Every feature that the linker's models read, by name.

To add one, write a function of a `FeatureContext`, give it a line in a table here, and rebuild.
Stored models name their features, so the order of the lines does not matter, and a model that was
trained before goes on working. A feature must keep its meaning for as long as it keeps its name.
"""

from collections.abc import Callable

import numpy as np

from wikisense._core.arrays import F32, Array
from wikisense.linking.features import in_context, priors, surface, tagged
from wikisense.linking.features.context import FeatureContext


class FeatureTable:
    """Maps a name to a function that gives one row, or several names to one that gives as many."""

    def __init__(
        self, functions: dict[str | tuple[str, ...], Callable[[FeatureContext], Array]]
    ) -> None:
        self.names: list[str] = []
        self._functions = []
        for key, function in functions.items():
            names = [key] if isinstance(key, str) else key
            self._functions.append((slice(len(self.names), len(self.names) + len(names)), function))
            self.names += names
        self.rows = {name: row for row, name in enumerate(self.names)}

    def matrix(self, context: FeatureContext, columns: int) -> F32:
        """A row for each name."""
        matrix = np.empty((len(self.names), columns), np.float32)
        for rows, function in self._functions:
            matrix[rows] = function(context)
        return matrix


# A value for each candidate page of each mention. The ranker reads these.
CANDIDATE_FEATURES = FeatureTable(
    {
        "log_prior": priors.log_prior,
        "relative_prior": priors.relative_prior,
        priors.LINK_COUNTS: priors.link_counts,
        priors.LINK_SHARES: priors.link_shares,
        "inlinks": lambda context: context.in_links,
        "inlinks_share": priors.inlinks_share,
        "name_share_of_inlinks": priors.name_share_of_inlinks,
        "title_in_case": priors.title_in_case,
        "title_in_any_case": priors.title_in_any_case,
        "title_of_variant": priors.title_of_variant,
        "short_title_or_listed": priors.short_title_or_listed,
        "title_part": priors.title_part,
        "has_qualifier": priors.has_qualifier,
        "is_plain_sense": priors.is_plain_sense,
        "article_length": priors.article_length,
        in_context.FIT_AND_GAPS: in_context.fit_and_gaps,
        in_context.TITLE_WORDS: in_context.title_words,
        "passage_words": in_context.passage_words,
        surface.NEIGHBOURS: surface.neighbours,
        "name_weight": lambda context: context.for_candidates(context.candidates.weights),
        "case": lambda context: context.for_candidates(context.spots.cases),
    }
)

# A value for each mention. The models that judge the best candidate read these too.
MENTION_FEATURES = FeatureTable(
    {
        "link_probability": lambda context: context.link_probabilities,
        "articles_using": lambda context: context.mentions.counts.used,
        "articles_linking": lambda context: context.mentions.counts.linked,
        "candidate_count": lambda context: context.candidates.counts,
        "prior_kept": priors.prior_kept,
        "is_name": lambda context: context.are_names,
        "capital_share": lambda context: context.capital_shares,
        "name_source": surface.name_source,
        "is_phrase": surface.is_phrase,
        "words": surface.words,
        "bytes": surface.length_in_bytes,
        "starts_with_digit": surface.starts_with_digit,
        "last_case": surface.last_case,
        ("first_idf", "last_idf", "idf_before", "idf_after"): surface.idfs,
        ("capital_before", "capital_after"): surface.capital_neighbours,
        surface.CAPITAL_RUNS: surface.capital_runs,
        "sentence_opens_nearby": surface.sentence_opens_nearby,
        ("noun_odds", "after_numbers"): surface.word_class,
        "burstiness": surface.burstiness,
    }
)

# A value for each candidate of a mention that `link` found. Only the model of names reads these.
NAME_FEATURES = FeatureTable(
    {
        tagged.OF_NAME: tagged.of_name,
        "page_label": tagged.page_label,
        "labels_agree": tagged.labels_agree,
        "name_form": lambda context: context.for_candidates(context.spots.sources),
        "is_in_capitals": tagged.is_in_capitals,
        "namesake_odds": tagged.namesake_odds,
        "is_full_personal_name": tagged.is_full_personal_name,
    }
)

# What the ranker made of a mention: its best candidate's share and score, and the next's share.
RANKING_FEATURES = ["best_share", "second_share", "best_score"]
# The rows that the models of a mention's best candidate read.
BEST_CANDIDATE_FEATURES = [*RANKING_FEATURES, *MENTION_FEATURES.names, *CANDIDATE_FEATURES.names]


def candidate_features(context: FeatureContext) -> F32:
    return CANDIDATE_FEATURES.matrix(context, len(context.candidates.pages))


def name_features(context: FeatureContext) -> F32:
    return NAME_FEATURES.matrix(context, len(context.candidates.pages))


def mention_features(context: FeatureContext) -> F32:
    return MENTION_FEATURES.matrix(context, len(context.texts))
