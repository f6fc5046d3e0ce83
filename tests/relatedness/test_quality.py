"""Floors on real data, a little under what is measured. Only STS is a development set."""

import functools

import pytest
from scipy import stats

from benchmarks.relatedness import classification
from wikisense.relatedness.evaluation.datasets import read_ratings

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WS353, LEE50 = "word-relatedness/ws353", "text-relatedness/lee50"
STS = "text-relatedness/stsb-dev"


def correlation(data, score, folder):
    rated = read_ratings(data / "eval" / folder)
    of = stats.pearsonr if folder == LEE50 else stats.spearmanr
    return of(score(rated.pairs), rated.ratings).statistic


@pytest.mark.parametrize(
    ("name", "method", "folder", "floor"),
    [
        ("simple", "blend", WS353, 0.75),
        ("simple", "blend", LEE50, 0.72),
        ("simple", "blend", STS, 0.80),
        ("simple", "vectors", WS353, 0.74),
        ("simple", "esa", WS353, 0.70),
        ("simple", "esa", LEE50, 0.67),
        ("linked", "blend", WS353, 0.73),
        ("linked", "esa", WS353, 0.67),
        ("linked", "esa", LEE50, 0.72),
        ("linked", "links", WS353, 0.49),
        ("linked", "walk", "word-relatedness/mc30", 0.65),
    ],
)
def test_agreement_with_people(request, data, name, method, folder, floor):
    score = functools.partial(request.getfixturevalue(name).relatedness_many, method=method)
    assert correlation(data, score, folder) >= floor


def test_ranking_entities(data, linked):
    from wikisense.relatedness.evaluation.scoring import evaluate_relatedness

    rated = read_ratings(data / "eval/entity-relatedness/kore")
    kore = evaluate_relatedness(rated, linked.relatedness_many, linked.knows)
    assert kore.spearman >= 0.5
    assert kore.covered >= 330


def test_embeddings_agree_with_people(data, simple):
    def cosines(pairs):
        first, second = map(simple.embed, zip(*pairs, strict=True))
        return (first * second).sum(axis=1)

    assert correlation(data, cosines, STS) >= 0.74


def test_joined_with_an_encoder(data, simple):
    pytest.importorskip("transformers")
    assert correlation(data, simple.with_encoder(MINILM).relatedness_many, WS353) >= 0.80


@pytest.mark.parametrize(
    ("given", "floor"), [("name", 0.69), ("description", 0.73), ("examples", 0.76)]
)
def test_classifying_short_texts(simple, given, floor):
    classify = functools.partial(classification.by_wiki, simple)
    assert classification.accuracy(classify, list(classification.short_texts(given))) >= floor


@pytest.mark.parametrize("name", ["simple", "linked"])
def test_a_word_takes_its_sense_from_the_others(request, name):
    def titles(text):
        return [concept.title for concept in request.getfixturevalue(name).concepts(text, 5)]

    assert "Computer virus" in titles("Virus wipes hard drives")
    assert "Computer virus" not in titles("Virus infects lung cells")
