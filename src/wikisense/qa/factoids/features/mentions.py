"""Gathers all the features of a question's candidate mentions."""

import numpy as np

from wikisense._core.arrays import Array
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.factoids.candidates import CandidateSpans
from wikisense.qa.factoids.features.pages import page_features
from wikisense.qa.factoids.features.premises import premise_features
from wikisense.qa.factoids.features.proximity import proximity_features
from wikisense.qa.factoids.features.redundancy import redundancy_features
from wikisense.qa.factoids.features.sentences import sentence_features
from wikisense.qa.factoids.features.spans import span_features
from wikisense.qa.factoids.features.vectors import vector_features
from wikisense.qa.factoids.features.wordings import wording_features
from wikisense.qa.page_classes import PageClasses
from wikisense.qa.question import NUMERIC

# Each of these is also given as its distance from the question's best.
_COMPARED = ("with_title", "with_previous", "locally_weighted", "support", "like_focus")


def mention_features(
    context: QuestionContext, found: CandidateSpans, classes: PageClasses
) -> dict[str, Array]:
    """A value of each feature for each candidate."""
    of_sentences = sentence_features(context) | premise_features(context)
    features = {name: values[found.sentences] for name, values in of_sentences.items()}
    for describe in (proximity_features, span_features, vector_features, wording_features):
        features |= describe(context, found)
    match = (features["with_title"] + features["locally_weighted"]) / 2
    promise = match + (features["near"] + features["passage_score"]) / 2
    features |= redundancy_features(context, found, features, promise)
    if context.question.answer_type not in NUMERIC:
        promise = promise + features["capital"] / 3 + features["like_focus"]
        features |= page_features(context, found, classes, promise + features["support"] / 4)
        features["asked_page"] = features["own_page"] * features["title_asked"]
    if not english().making.isdisjoint(context.question.stems):
        features["made_by"] = features["after_by"] * features["with_previous"]
        features["defined_as_made_by"] = features["after_by"] * features["asked_first_sentence"]
    return features | {f"less_{n}": np.max(features[n]) - features[n] for n in _COMPARED}
