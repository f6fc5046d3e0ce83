"""Runs a method on some mentions."""

from wikisense._core.arrays import Bools
from wikisense.linking.baselines.pairwise import pairwise_predictions
from wikisense.linking.baselines.published import published_predictions
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.table import candidate_features, mention_features
from wikisense.linking.mentions.arrays import MentionArrays
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.models import LinkerModels
from wikisense.linking.ranker import Predictions, full_predictions


def predict(
    method: str, finder: MentionFinder, mentions: MentionArrays, asked: Bools, models: LinkerModels
) -> tuple[FeatureContext, Predictions]:
    """For the `asked` ones among the mentions, with the rest as their context."""
    context = FeatureContext(finder, mentions, asked)
    if method not in ("full", "3w"):
        return context, published_predictions(method, context, models.svm)
    matrices = candidate_features(context), mention_features(context)
    run = full_predictions if method == "full" else pairwise_predictions
    return context, run(*matrices, context.candidates.offsets, models)
