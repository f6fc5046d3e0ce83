"""Every feature that the linker's models read, by name.

To add one, write a function of a `FeatureContext`, give it a line in a table here, and rebuild.
Stored models name their features, so the order of the lines does not matter, and a model that was
trained before goes on working. A feature must keep its meaning for as long as it keeps its name.

The function returns a row of values, as in `np.log1p(context.in_links)`. On one sentence, each call
of NumPy costs as much as a whole kernel's work, so most features here come in blocks, from kernels.
"""

from collections.abc import Callable, Sequence

import numpy as np

from wikisense._core.arrays import F32, I64, Array, Out
from wikisense._core.jit.kernel import kernel
from wikisense.linking.features import (
    collocations,
    context_entities,
    priors,
    similarity,
    support,
    surface,
    tagged,
    titles,
)
from wikisense.linking.features.context import FeatureContext


class FeatureTable:
    """Maps a name to a function that gives one row, or several names to one that gives as many.

    Each feature in `gaps` gets a second, NAME_gap: how far a candidate lies behind its mention's
    best.
    """

    def __init__(
        self,
        functions: dict[str | tuple[str, ...], Callable[[FeatureContext], Array]],
        gaps: Sequence[str] = (),
    ) -> None:
        self.names: list[str] = []
        self._functions = list(functions.values())
        for key in functions:
            self.names += [key] if isinstance(key, str) else key
        self._computed = len(self.names)
        self._gaps = np.array([self.names.index(name) for name in gaps], np.int64)
        self.names += [f"{name}_gap" for name in gaps]
        self.rows = {name: row for row, name in enumerate(self.names)}

    def matrix(self, context: FeatureContext, columns: int) -> F32:
        """A row for each name."""
        matrix = np.empty((len(self.names), columns), np.float32)
        blocks = [function(context) for function in self._functions]
        np.concatenate(blocks, None, out=matrix[: self._computed].ravel(), casting="unsafe")
        if len(self._gaps):
            _fill_gaps(self._gaps, context.candidates.offsets, matrix)
        return matrix


# A value for each candidate page of each mention. The ranker reads these.
CANDIDATE_FEATURES = FeatureTable(
    {
        priors.NAMES: priors.priors,
        similarity.NAMES: lambda context: context.similarities,
        context_entities.NAMES: context_entities.relatedness,
        collocations.NAMES: lambda context: context.collocations,
        "support": support.support,
        titles.NAMES: titles.title_words,
        surface.NEIGHBOURS: lambda c: c.for_candidates(c.surface[len(surface.NAMES) :]),
        "name_weight": lambda context: context.for_candidates(context.candidates.weights),
        "case": lambda context: context.for_candidates(context.spots.cases),
    },
    gaps=[
        *similarity.FIT,
        *context_entities.NAMES,
        *collocations.NAMES,
        "support",
        "title_nearness",
    ],
)

# A value for each mention. The models that judge the best candidate read these too.
MENTION_FEATURES = FeatureTable(
    {
        "link_probability": lambda context: context.link_probabilities,
        "articles_using": lambda context: context.mentions.counts.used,
        "articles_linking": lambda context: context.mentions.counts.linked,
        "capital_share": lambda context: context.mentions.counts.capital_shares,
        "candidate_count": lambda context: context.candidates.counts,
        # The share of the name's links that go to the candidates which were kept.
        "prior_kept": lambda c: np.add.reduceat(c.candidates.priors, c.candidates.offsets[:-1]),
        surface.NAMES: lambda context: context.surface[: len(surface.NAMES)],
    }
)

# A value for each candidate of a mention that `link` found. Only the model of names reads these.
NAME_FEATURES = FeatureTable({tagged.NAMES: tagged.tagged})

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


@kernel
def _fill_gaps(rows: I64, offsets: I64, matrix: Out[F32]) -> None:
    """The gaps of these rows become the last rows."""
    for place in range(len(rows)):
        values, gaps = matrix[rows[place]], matrix[len(matrix) - len(rows) + place]
        for spot in range(len(offsets) - 1):
            first, stop = offsets[spot], offsets[spot + 1]
            most = values[first]
            for at in range(first, stop):
                most = max(most, values[at])
            for at in range(first, stop):
                gaps[at] = values[at] - most
