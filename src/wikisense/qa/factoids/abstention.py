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
STRUCK = -10.0
# The "premise" model must give the best answer this much. It leaves about one in ten of the
# development questions that have no answer.
LEAST_PREMISE = 0.6
# Longer questions seldom have all their words in the evidence, even when it is right.
_SHORT_QUESTION, _FEW_RELATION_WORDS = np.log(4.5), 2


def answer_logits(model: AnswerModel, found: Sequence[Hypothesis]) -> Array:
    """The logit of each answer's being right."""
    logits = model.factoid_logits([own.features for own in found])
    return np.where([is_struck(own.features) for own in found], STRUCK, logits)


def premise_chance(model: AnswerModel, found: Sequence[Hypothesis], logits: Array) -> float:
    """How much the best answer is like a right one, and unlike one to a question that has none."""
    if logits.max(initial=STRUCK) <= STRUCK:
        return 0.0
    best = found[int(logits.argmax())]
    return float(model.confidence("premise", premise_inputs(best.features)))


def premise_inputs(features: Mapping[str, float]) -> dict[str, float]:
    """Without what would only tell the training sets apart, as their questions' lengths do."""
    kept = {n: value for n, value in features.items() if n not in ("keywords", "in_given_text")}
    return kept | {"relation_words": min(features["relation_words"], _FEW_RELATION_WORDS)}


def is_struck(features: Mapping[str, float]) -> bool:
    has = defaultdict(float, features)
    lacks_role = has["asks_role"] and not has["best_has_role"]
    lacks_verb = has["lacks_verb"] and has["relation_words"] <= _FEW_RELATION_WORDS
    return bool(
        has["death_of_living"]
        or has["dead_holder"]
        or (has["is_person"] and has["other_type"])
        or (has["in_past_tense"] and not has["in_given_text"])
        or (has["asks_count"] and has["relation_words"] == 1 and not has["relation_nearby"])
        or has["has_anothers_role"]
        or (has["asks_rank"] and not has["best_has_rank"])
        or (has["asks_person"] and (lacks_verb or (lacks_role and not has["defined_as_class"])))
        or (has["asks_place"] and lacks_role and not has["asks_rank"])
        or (has["keywords"] < _SHORT_QUESTION and not has["is_on_topic"])
    )
