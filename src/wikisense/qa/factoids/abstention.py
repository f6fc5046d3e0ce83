"""Decides whether the evidence bears out a factoid question at all.

A low confidence alone does not tell: a hard question's right answer has one too. So a few rules
strike answers that are surely not what was asked, and a model judges the best of the rest.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from wikisense._core.arrays import Array
from wikisense.qa.factoids.ranking import Hypothesis
from wikisense.qa.model import AnswerModel

# The logit of an answer that a rule strikes.
STRUCK = -20.0
# The "premise" network must give the best answer this logit. It leaves about one in ten of the
# development questions that have no answer. With pretrained models, "neural_premise" must.
LEAST_PREMISE, LEAST_NEURAL_PREMISE = 0.0, 0.3
# Longer questions seldom have all their words in the evidence, even when it is right.
_SHORT_QUESTION = np.log(4.5)


def rated(model: AnswerModel, found: Sequence[Hypothesis]) -> tuple[list[Hypothesis], Array]:
    """The answers, best first by both stages, and the logit of each one's being right."""
    logits = model.networks["factoid"].scores_of([own.features for own in found])
    logits = np.where([is_struck(own.features) for own in found], STRUCK, logits)
    order = np.argsort(-logits - [own.features["log_share"] for own in found], stable=True)
    return [found[at] for at in order.tolist()], np.minimum.accumulate(logits[order])


def premise_logit(model: AnswerModel, found: Sequence[Hypothesis]) -> float:
    """How much the first answer is like a right one, and not like one to a false premise."""
    if not found or is_struck(found[0].features):
        return STRUCK
    return float(model.networks["premise"].scores_of([found[0].features])[0])


def is_struck(features: Mapping[str, float]) -> bool:
    has = defaultdict(float, features)
    lacks_role = has["asks_role"] and not has["best_has_role"]
    return bool(
        has["death_of_living"]
        or (has["has_unknown_word"] and has["keywords"] < _SHORT_QUESTION and has["most_missing"])
        or has["names_another"]
        or has["dead_holder"]
        or (has["is_person"] and has["other_type"])
        or (has["in_past_tense"] and not has["in_given_text"])
        or (has["asks_count"] and has["relation_words"] == 1 and not has["relation_nearby"])
        or has["has_anothers_role"]
        or (has["asks_rank"] and not has["best_has_rank"])
        or (has["asks_holder"] and lacks_role and not has["defined_as_class"])
        or (has["asks_attribute"] and has["asks_place"] and lacks_role)
        or (has["keywords"] < _SHORT_QUESTION and not has["is_on_topic"])
    )
