"""Features of where a candidate stands among the question's words in its sentence."""

import numpy as np

from wikisense._core.arrays import F64, Array, Bools, offsets_of
from wikisense.qa.context import QuestionContext
from wikisense.qa.factoids.candidates import CandidateSpans
from wikisense.text.lang.en import ARTICLES, PREPOSITIONS, QUESTION_WORDS

_FAR = 1000
_MOST_BETWEEN = 20
# A word is like a keyword from this cosine on.
_SIMILAR = 0.45


def proximity_features(context: QuestionContext, found: CandidateSpans) -> dict[str, Array]:
    question, weights = context.question, context.keywords.weights
    left, right = _distances(context, found, context.matches > 0)
    nearest = np.minimum(left, right)
    is_similar = (context.cosines > _SIMILAR) & ~question.is_name & ~context.is_stop[:, None]
    similar = np.minimum(*_distances(context, found, is_similar | (context.matches > 0)))
    joined_left, joined_right = _joined(context, found, left, right)
    joined = np.maximum(joined_left, joined_right)
    near = _closeness(nearest, 8) @ weights
    nearest_in_sentence = np.zeros(len(context.sentences))
    np.maximum.at(nearest_in_sentence, found.sentences, near)
    # Of the sentence's candidates of one case, is this the closest to each keyword?
    rivals = 2 * found.sentences + context.is_capital[found.firsts]
    least = np.full((2 * len(context.sentences), len(weights)), _FAR // 2)
    np.minimum.at(least, rivals, nearest)
    is_nearest = nearest == least[rivals]
    features = {
        "near": near,
        "less_near": nearest_in_sentence[found.sentences] - near,
        "near_all": np.where(nearest < _FAR / 2, _closeness(nearest, 10), 1).min(1),
        "very_near": _closeness(nearest, 2) @ weights,
        "near_any": _closeness(nearest, 3).max(1),
        "near_rarest": _closeness(nearest, 5)[:, weights.argmax()],
        "near_relation": (_closeness(nearest, 4) * question.is_relation).max(1),
        "near_similar": (_closeness(similar, 4) - _closeness(nearest, 4)).max(1),
        "nearest_candidate": is_nearest @ weights,
        "nearest_to_relation": (is_nearest & question.is_relation).any(1),
        "rivals_in_sentence": np.log(np.bincount(rivals)[rivals]),
        "in_same_clause": _in_same_clause(context, found) @ weights,
        "keywords_before": _closeness(left, 5) @ weights,
        "keywords_after": _closeness(right, 5) @ weights,
        "joined_before": joined_left @ weights,
        "joined_after": joined_right @ weights,
        "just_before_focus": ((right == 1) & question.is_focus).any(1),
        "just_after_focus": ((left == 1) & question.is_focus).any(1),
        "just_before_keyword": (right == 1).any(1),
        "just_after_keyword": (left == 1).any(1),
    }
    for name, keywords in {
        "focus": question.is_focus,
        "verb": question.verbs,
        "relation": question.is_relation,
        "name": question.is_name,
    }.items():
        features[f"joined_to_{name}"] = (joined * keywords).max(1)
        features[f"after_{name}"] = (_closeness(left, 3) * keywords).max(1)
        features[f"before_{name}"] = (_closeness(right, 3) * keywords).max(1)
    return features | _alignment(context, found)


def _closeness(distances: Array, scale: float) -> F64:
    decayed: F64 = np.exp(np.maximum((1 - distances) / scale, -10))
    return decayed


def _distances(
    context: QuestionContext, found: CandidateSpans, is_match: Bools
) -> tuple[Array, Array]:
    """How many words to the left of each candidate each keyword is, and how many to the right."""
    places = (np.arange(len(context.starts)) + _FAR * context.sentence_of.astype(np.int64))[:, None]
    last = np.maximum.accumulate(np.where(is_match, places, -_FAR))
    following = np.minimum.accumulate(np.where(is_match, places, places[-1] + _FAR)[::-1])[::-1]
    last = np.vstack([np.full_like(last[:1], -_FAR), last])
    following = np.vstack([following, places[-1] + np.full_like(last[:1], _FAR)])
    left = places[found.firsts] - last[found.firsts]
    return left, following[found.stops] - places[found.stops - 1]


def _joined(
    context: QuestionContext, found: CandidateSpans, left: Array, right: Array
) -> tuple[F64, F64]:
    """For each side, 1 if only function words and asked words part a candidate from a keyword.

    So it is in "Lima is the capital of Peru". Each other word between them halves it.
    """
    others = offsets_of(~context.is_stop & ~context.matches.any(1))
    firsts, stops = found.firsts[:, None], found.stops[:, None]
    before = others[firsts] - others.take(firsts - left + 1, mode="clip")
    after = others.take(stops + right - 1, mode="clip") - others[stops]
    return (
        0.5 ** np.where(left < _FAR / 2, before, _MOST_BETWEEN),
        0.5 ** np.where(right < _FAR / 2, after, _MOST_BETWEEN),
    )


def _in_same_clause(context: QuestionContext, found: CandidateSpans) -> F64:
    """For each candidate, how well each keyword matches between the commas or "and"s around it."""
    is_parted = context.is_character(np.roll(context.ends, 1), ",;:") | context.is_opening
    clauses = np.cumsum(is_parted | context.among({"and", "but", "while"}))
    matches = np.zeros((clauses[-1] + 1, context.matches.shape[1]))
    np.maximum.at(matches, clauses, context.matches)
    own: F64 = np.maximum(matches[clauses[found.firsts]], matches[clauses[found.stops - 1]])
    return own


def _alignment(context: QuestionContext, found: CandidateSpans) -> dict[str, Array]:
    """Whether the candidate stands where the question has its gap.

    After "made from" for "What is it made from?", and before "wrote" for "Who wrote it?".
    """
    question, articles = context.question, context.among(ARTICLES)
    before = found.firsts - 1 - articles[found.firsts - 1]
    after = np.minimum(found.stops, len(articles) - 1)
    skipped = {*QUESTION_WORDS, "many", "much", question.focus}
    following = next((stem for stem in question.stems if stem not in skipped), "")
    ends = {question.stems[-1]} | ({question.stems[0]} & PREPOSITIONS)
    return {
        "after_last_word": context.stems_among(ends).take(before, mode="wrap"),
        "before_first_word": context.stems_among({following})[after],
    }
