"""Features of how well a sentence, and the page that it is on, match the question."""

import re

import numpy as np

from wikisense._core.arrays import ABSENT, F64, Array, Bools
from wikisense.qa.context import QuestionContext

_ORDINAL = re.compile(r"first|second|third|fourth|fifth|last|\d+(?:st|nd|rd|th)")


def sentence_features(context: QuestionContext) -> dict[str, Array]:
    """A value for each sentence."""
    weights, question = context.keywords.weights, context.question
    is_name, is_verb, is_focus = question.is_name, question.verbs, question.is_focus
    is_content = ~is_focus & ~np.array([keyword.is_light for keyword in question.keywords])
    covers = context.with_title @ weights
    is_asked = context.is_asked & ~context.is_opening
    pairs = set(zip(question.stems, question.stems[1:], strict=False))
    places = np.flatnonzero(is_asked & np.roll(context.is_asked, 1))
    numbers, stems = context.numbers.tolist(), context.stems
    shared = {
        (context.sentence_of[at], pair)
        for at in places[~(context.is_stop[places] & context.is_stop[places - 1])].tolist()
        if (pair := (stems[numbers[at - 1]], stems[numbers[at]])) in pairs
    }
    pair_counts = np.bincount([sentence for sentence, _ in shared], None, len(covers))
    named = np.minimum(context.in_title.sum(1) / np.maximum(context.title_lengths, 1), 1)
    # The page of just the thing that is asked about.
    is_subject = (named == 1) & (context.in_title[:, is_name | ~is_verb & is_content] == 1).all(1)
    is_topic = np.array([passage.is_topic for passage in context.passages])[context.owners]
    similar = np.maximum(context.with_title, _similarities(context) * ~is_name)
    lengths = np.diff(context.tokens.bounds)
    stop_words = np.bincount(context.sentence_of, context.is_stop, len(covers))
    # A keyword that few of these sentences have tells them apart best.
    local = weights * np.log(1 + len(covers) / (1 + context.with_title.sum(0)))
    local /= local.sum()
    of_content = weights * is_content / max(weights @ is_content, 1e-9)
    return (
        _of_sources(context)
        | _conflicts(context)
        | {
            "locally_weighted": context.with_title @ local,
            "locally_with_previous": context.with_previous @ local,
            "content_matched": context.with_title @ of_content,
            "exactly_matched": (context.with_title == 1) @ weights,
            "keywords_missing": np.log1p((context.with_title[:, is_content] == 0).sum(1)),
            "rarest_matched": context.with_title[:, weights.argmax()],
            "similar_to_missing": ((context.with_title == 0) * similar).max(1),
            "longest_shared_run": np.log1p(_longest_shared_runs(context)),
            "share_asked": np.bincount(context.sentence_of, context.is_asked, len(covers))
            / np.maximum(lengths, 1),
            "sentence_rank": np.log1p(np.arange(len(covers))),
            "on_topic_page": is_topic,
            "as_names": context.as_names,
            "similar_words": (similar - context.with_title) @ weights,
            "least_similar": similar[:, question.is_relation].min(1, initial=1),
            "is_prose": stop_words > lengths / 5,
            "in_past_tense": ~context.anywhere(
                context.among({"is", "are", "has", "since", "current"})
            )
            & question.asks_holder,
            "is_negated": context.anywhere(context.among({"not", "no", "never", "t"})),
            "on_subject": is_subject,
            "off_subject": ~is_subject & is_subject.any(),
            "in_sentence": context.in_sentence @ weights,
            "with_title": covers,
            "with_previous": context.with_previous @ weights,
            "in_passage": context.in_passage @ weights,
            "in_title": context.in_title @ weights,
            "all_matched": covers > 0.88,
            "best_matched": covers >= covers.max(),
            "beyond_title": np.maximum(context.in_sentence - context.in_title, 0) @ weights,
            "names_missing": ((1 - context.with_previous) * is_name).max(1),
            "names_not_in_passage": ((context.in_passage == 0) * is_name).max(1),
            "most_missing": ((context.in_passage == 0) * weights).max(1) / weights.max(),
            "verb_matched": (context.in_sentence * is_verb).max(1),
            "verb_missing": ((context.in_passage == 0) * is_verb).max(1),
            "focus_matched": context.in_sentence @ is_focus,
            "none_missing": context.with_previous[:, is_content].min(1, initial=1),
            "in_other_name": _in_other_names(context, is_name),
            "word_pairs": np.log1p(pair_counts),
            "title_asked": named,
            "title_all_asked": named == 1,
            "passage_score": context.passage_scores,
            "passage_rank": np.log1p(context.owners),
            "first_sentence": context.is_lead,
            "asked_first_sentence": context.is_lead * named,
            "sentence_length": np.log1p(lengths),
        }
    )


def _of_sources(context: QuestionContext) -> dict[str, Array]:
    """Short sentences leave much to the rest of their page."""
    knowledge, question, articles = context.knowledge, context.question, context.articles
    if articles[0] == ABSENT:
        return {}
    has = knowledge.mentioning(articles, context.keywords.terms)
    has = np.maximum(has.T, context.in_passage)
    titles = [context.passages[owner].title or "" for owner in context.owners.tolist()]
    return {
        "source_has_keywords": has @ context.keywords.weights,
        "source_lacks_number": (
            has[:, [k.word[0].isdecimal() for k in question.keywords]] == 0
        ).any(1),
        "source_lacks_name": (has[:, question.is_name] == 0).any(1),
        "source_length": np.log1p(knowledge.store.terms.article_lengths[articles]) / 5,
        "source_is_qualified": np.array([title.endswith(")") for title in titles]),
        "source_is_list": np.array([title.startswith("List") for title in titles]),
        "title_words_unasked": np.log1p(
            np.maximum(context.title_lengths - context.in_title.sum(1), 0)
        ),
        "in_lead_passage": np.array([p.is_lead for p in context.passages])[context.owners],
    }


def _conflicts(context: QuestionContext) -> dict[str, Array]:
    """A sentence may have the keywords, and say them of another one: "the second man"."""
    question = context.question
    is_ordinal = context.among({word for word in context.words if _ORDINAL.fullmatch(word)})
    is_new = ~context.matches.any(1) & ~context.is_stop
    is_focus = context.matches @ question.is_focus > 0
    # Another word stands before the asked one: "Vice President", "male rabbit".
    is_narrowed = np.roll(is_new, 1) & (context.starts - np.roll(context.ends, 1) == 1)
    is_narrowed &= ~context.is_opening
    return {
        "other_ordinal": context.anywhere(is_ordinal & is_new)
        & any(map(_ORDINAL.fullmatch, question.words)),
        "focus_narrowed": context.anywhere(is_focus & is_narrowed),
        "name_narrowed": context.anywhere(
            (context.matches @ question.is_name > 0) & is_narrowed & np.roll(context.is_capital, 1)
        ),
    }


def _longest_shared_runs(context: QuestionContext) -> Array:
    """For each sentence, the most keywords that it has with only function words between."""
    is_match = context.matches.any(1)
    runs = np.cumsum(~(is_match | context.is_stop) | context.is_opening)
    longest = np.zeros(len(context.sentences))
    np.maximum.at(longest, context.sentence_of, np.bincount(runs, is_match)[runs])
    return longest


def _similarities(context: QuestionContext) -> F64:
    """For each sentence and keyword, the cosine of the keyword with its closest word there."""
    content = np.flatnonzero(~context.is_stop)
    best = np.zeros_like(context.in_sentence)
    np.maximum.at(best, context.sentence_of[content], context.cosines[content])
    return best


def _in_other_names(context: QuestionContext, is_name: Bools) -> Bools:
    """Whether a name of the question goes on otherwise: "Victoria Falls" is not "Victoria"."""
    is_followed = np.roll(context.starts, -1) - context.ends == 1
    is_followed &= np.roll(context.is_capital & ~context.is_asked & ~context.is_opening, -1)
    return context.anywhere((context.matches[:, is_name] > 0).any(1) & is_followed)
