"""Features of how well a candidate fits the learned wording of the relation that is asked."""

import numpy as np

from wikisense._core.arrays import Array
from wikisense.qa.context import QuestionContext
from wikisense.qa.factoids.candidates import CandidateSpans
from wikisense.qa.wordings import IN_VALUE, JUST_BEFORE, WORDS_AFTER, WORDS_BEFORE
from wikisense.text.lang.en import ARTICLES


def wording_features(context: QuestionContext, found: CandidateSpans) -> dict[str, Array]:
    """For each candidate, the log odds of its strongest cue of each sort."""
    if not (cues := context.keywords.cues):
        return {}
    near, just_before, in_value = (
        np.array([cues.get(mark + stem, 0.0) for stem in context.stems])[context.numbers]
        for mark in ("", JUST_BEFORE, IN_VALUE)
    )
    before = found.firsts - 1 - context.among(ARTICLES)[found.firsts - 1]
    around = np.hstack(
        [
            found.firsts[:, None] - np.arange(1, WORDS_BEFORE + 1),
            found.stops[:, None] + np.arange(WORDS_AFTER),
        ]
    )

    def within_sentence(odds: Array, places: Array) -> Array:
        sentences = context.sentence_of.take(places, mode="clip")
        is_within = sentences == found.sentences[:, None]
        best: Array = (odds.take(places, mode="clip") * is_within).max(1)
        return best

    of_value = np.maximum(in_value[found.firsts], in_value[found.stops - 1])
    return {
        "wording_near": within_sentence(near, around),
        "wording_before": within_sentence(just_before, before[:, None]),
        "wording_value": of_value,
        "wording_value_in_lead": of_value * context.is_lead[found.sentences],
    }
