"""Floors on real data, for questions that the model was not fitted on."""

from wikisense.qa.asking import Asker
from wikisense.qa.evaluation.fact_questions import TEST, fact_questions
from wikisense.qa.evaluation.scoring import evaluate_questions
from wikisense.qa.evaluation.sets import question_set


def scores_of(wiki, name, data):
    (scores,) = evaluate_questions(wiki.ask, question_set(name, data))
    return scores


def test_factoids_and_their_confidence(simple, data):
    scores = scores_of(simple, "trec-test", data)
    assert scores.accuracy >= 0.35
    assert abs(scores.confidence - scores.accuracy) < 0.06


def test_lists(simple, data):
    assert scores_of(simple, "lists-test", data).f >= 0.78


def test_questions_that_have_no_answer(simple, data):
    assert scores_of(simple, "unanswerable-test", data).answered <= 0.125


def test_facts_are_read_from_the_text(linked):
    asker, keys = Asker(linked.store), fact_questions(linked.store, TEST, 100)
    (scores,) = evaluate_questions(lambda asked, k, _: asker.ask_running_text(asked, k), keys)
    assert scores.accuracy >= 0.5
