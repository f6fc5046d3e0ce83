"""Features that are the same for all of a question's candidates."""

import math
from typing import Any

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.factoids.features.premises import negated_relations
from wikisense.qa.page_classes import PageClasses
from wikisense.text.lang.en import PREPOSITIONS

# Of the articles that have the rarest keyword, so many are looked at.
_SAMPLE = 500


def question_features(context: QuestionContext, classes: PageClasses) -> dict[str, float]:
    question, knowledge = context.question, context.knowledge
    topic = next((passage.article for passage in context.passages if passage.is_topic), ABSENT)
    relations = [
        k for k, is_so in zip(question.keywords, question.is_relation, strict=True) if is_so
    ]
    deadly = english().akin("die") | english().akin("kill")
    features: dict[str, Any] = _cooccurrence(context)
    features |= {
        f"asks_{question.answer_type}": 1.0,
        "keywords": math.log(len(question.keywords)),
        "relation_words": len(relations),
        "names": len(question.names),
        "asks_role": bool(question.role),
        "asks_attribute": question.focus in english().attributes,
        "asks_holder": question.asks_holder,
        "asks_rank": bool(question.rank),
        "has_verb": question.verbs.any(),
        "has_focus_word": bool(question.focus),
        "asks_object": not {"do", "does", "did"}.isdisjoint(question.words[:5]),
        "asks_by_copula": question.words[1:2] in (["is"], ["was"], ["are"], ["were"]),
        "asks_where": "where" in question.words[:1],
        "asks_who": "who" in question.words[:1],
        "asks_year": question.focus == "year",
        "asks_day": question.focus in ("day", "date", "month", "birthday"),
        "asks_beginning": not english().beginnings.isdisjoint(question.stems),
        "asks_death": not deadly.isdisjoint(question.stems),
        "asks_of_life": not english().life_words.isdisjoint(question.stems),
        "asks_maker": not english().making.isdisjoint(question.stems),
        "ends_in_preposition": question.words[-1] in PREPOSITIONS,
        "has_topic": topic != ABSENT,
        "in_given_text": context.passages[0].article == ABSENT,
        "best_coverage": (context.with_title @ context.keywords.weights).max(),
    }
    if question.is_focus.any():
        focus = context.keywords.vectors[question.is_focus.argmax()]
        features |= {
            f"focus_like_{name}": focus @ own for name, own in knowledge.prototypes.items()
        }
    if topic != ABSENT and relations:
        page = classes.of(topic)
        is_on_page = context.with_title[context.is_about_topic][:, question.is_relation].any(0)
        is_on_page |= knowledge.mentioning(
            np.array([topic]), context.keywords.terms[question.is_relation]
        )[:, 0]
        vectors = knowledge.word_vectors([page.fine_type, *(k.word for k in relations)])
        features |= {
            "topic_lacks_relation": 1 - is_on_page.mean(),
            "relation_like_topic": (vectors[1:] @ vectors[0]).max(),
            "topic_denies_relation": (negated_relations(context) & context.is_about_topic).any(),
            "topic_is_person": page.label == "PER",
            "topic_is_place": page.label == "LOC",
            "topic_length": math.log1p(knowledge.store.terms.article_lengths[topic]) / 5,
            "death_of_living": page.is_alive and not deadly.isdisjoint(question.stems),
        }
    return {name: float(value) for name, value in features.items()}


def _cooccurrence(context: QuestionContext) -> dict[str, Any]:
    """Whether the wiki has the question's words together. Those of a false premise seldom are."""
    knowledge, question = context.knowledge, context.question
    is_content = np.array([not keyword.is_light for keyword in question.keywords])
    if context.passages[0].article == ABSENT or is_content.sum() < 2:
        return {}
    terms, postings = context.keywords.terms[is_content], knowledge.store.terms.postings
    counts = knowledge.store.terms.document_frequencies(terms)
    rarest, *others = np.argsort(counts, stable=True).tolist()
    articles = postings.row(terms[rarest])[0][:_SAMPLE] if counts[rarest] else np.zeros(0, np.int32)
    has = knowledge.mentioning(articles, terms[others])
    usual = counts[others] / knowledge.store.pages.article_count
    lifts = np.log((has.sum(1) + 1) / (usual * len(articles) + 1))
    vectors = context.keywords.vectors[is_content]
    cosines = vectors @ vectors.T - np.eye(len(vectors))
    features = {
        "has_unknown_word": not len(articles),
        "articles_with_all": math.log1p(has.all(0).sum()),
        "share_with_all": has.all(0).sum() / (len(articles) + 1),
        "least_lift": lifts.min(),
        "mean_lift": lifts.mean(),
        "least_coherence": cosines.max(1).min(),
    }
    names, common = (
        context.keywords.vectors[is_content & own] for own in (question.is_name, ~question.is_name)
    )
    if len(names) and len(common):
        features["words_like_names"] = (common @ names.T).max(1).mean()
    return features
