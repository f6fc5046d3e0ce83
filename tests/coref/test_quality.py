"""Floors on real data that no weight was fitted to, a little under what Linked scores."""

from wikisense.coref.evaluation import evaluate_chains, evaluate_gap
from wikisense.files.chains import read_chains
from wikisense.files.gap import read_gap


def test_pronouns_of_gap(data, linked):
    passages = read_gap(data / "eval/coreference/gap/gap-test.tsv.gz")[:400]
    assert evaluate_gap(passages, linked.corefer)[0].f1 > 0.70


def test_chains_of_gum(data, linked):
    documents = read_chains(data / "eval/coreference/gum/test.conllu.gz")
    scores = {score.measure: score.f1 for score in evaluate_chains(documents, linked.corefer)}
    assert scores["conll"] > 0.405
    assert scores["name-noun"] > 0.28
