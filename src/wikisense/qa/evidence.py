"""Answers "why", "how" and yes-or-no questions with the sentences that bear on them."""

import numpy as np

from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.results import Proposal

# How much of the question a sentence must have, with its title and the sentence before it.
_LEAST_MATCH = 0.6


def evidence_in(context: QuestionContext) -> list[Proposal]:
    """The sentences are not judged to affirm or deny the question."""
    weights, question = context.keywords.weights, context.question
    matches = (context.with_title + context.with_previous) @ weights / 2
    matches *= 1 - context.as_names / 2
    own = context.in_sentence @ weights
    gives_reason = context.anywhere(context.among(english().causal)) & ("why" in question.words)
    worth = matches * (3 + own) * (1 + gives_reason / 2)
    columns = {
        "with_context": matches,
        "in_sentence": own,
        "gives_reason": gives_reason,
        "passage_score": context.passage_scores,
        "rank": np.log1p(np.argsort(np.argsort(-worth, stable=True))),
    }
    return [
        Proposal(
            context.answer(context.sentences[at], at, 0),
            {name: float(values[at]) for name, values in columns.items()},
        )
        for at in np.flatnonzero(
            (matches >= _LEAST_MATCH) & (own > 0) & context.is_on_topic
        ).tolist()
    ]
