"""Features of a candidate's type and topic, by the wiki's word vectors."""

import numpy as np

from wikisense._core.arrays import Array
from wikisense.qa.context import QuestionContext
from wikisense.qa.factoids.candidates import CandidateSpans


def vector_features(context: QuestionContext, found: CandidateSpans) -> dict[str, Array]:
    """An instance lies near its class, as "plum" does to "fruit" and "Ruth" to other names."""
    question, keywords = context.question, context.keywords
    probes = {
        "focus": question.is_focus @ keywords.vectors,
        "question": keywords.weights @ keywords.vectors,
        "names": question.is_name @ keywords.vectors,
        "relation": question.is_relation @ keywords.vectors,
    } | context.knowledge.prototypes
    table = np.array(list(probes.values()), np.float32)
    table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-6)
    is_new = ~context.is_stop & ~context.is_asked
    cosines = (context.vectors @ table.T)[context.numbers] * is_new[:, None]
    means = found.sums(cosines) / np.maximum(found.sums(is_new), 1)[:, None]
    features = {f"like_{name}": values for name, values in zip(probes, means.T, strict=True)}
    at = list(probes).index
    return features | {
        "last_like_focus": cosines[found.stops - 1, at("focus")],
        "first_like_person": cosines[found.firsts, at("person")],
        "previous_like_focus": cosines[found.firsts - 1, at("focus")],
        "next_like_focus": cosines[:, at("focus")].take(found.stops, mode="clip"),
    }
