"""Floors on real data. The models learn from the wiki alone, and none of these labels."""

import gzip

import pytest

from wikisense.files.conll import read_conll
from wikisense.ner.entity_types.evaluation import evaluate_types
from wikisense.ner.tagger.evaluation import evaluate_ner


@pytest.mark.parametrize(
    ("name", "floor"), [("worldwide/dev", 0.76), ("wikigold/test", 0.71), ("uner-ewt/dev", 0.64)]
)
def test_tagging(linked, data, name, floor):
    def tag(texts):
        return [[(e.start, e.end, e.label) for e in own] for own in linked.tag_many(texts)]

    sentences = read_conll(data / f"eval/ner/{name}.conll.gz")
    assert evaluate_ner(sentences, tag)[0].f1 >= floor


def test_types_against_dbpedia(linked, data):
    path = data / "eval/entity-typing/dbpedia-types/titles.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [line.split("\t") for line in lines][1:]
    report = evaluate_types(
        linked.store, {title: label.replace("NON", "NONE") for title, label, _ in rows}
    )
    assert report.articles[0].f1 >= 0.975
    assert report.outside[0].f1 >= 0.91


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("LISBON (Reuters) - Portugal voted.", "LISBON/LOC, Reuters/ORG, Portugal/LOC"),
        ("Finance Minister Tamar Velko resigned. Velko was ill.", "Tamar Velko/PER, Velko/PER"),
        ("we flew from new york to japan last night", "new york/LOC, japan/LOC"),
        ("Microsoft Opens Another Office In Ireland", "Microsoft/ORG, Ireland/LOC"),
        ("The Madrid-Lisbon line is closed.", "Madrid/LOC, Lisbon/LOC"),
        ("LIMA - The Senate voted.", "LIMA/LOC, Senate/ORG"),
        ("She works at Velko Co., Ltd. in Japan.", "Velko Co., Ltd./ORG, Japan/LOC"),
        ("Hi team. My laptop is dead. Your order is late. Sorry for that.", ""),
        ("Hello Maria, it works. Dear John, it does not.", "Maria/PER, John/PER"),
        ("Hello Kitty is popular.", "Hello Kitty/MISC"),
        ("Sony sued Microsoft.", "Sony/ORG, Microsoft/ORG"),
        ("Write to Paris.Office@example.org or see https://example.org/France/Lyon today.", ""),
    ],
)
def test_kinds_of_text_that_a_wiki_lacks(linked, text, names):
    assert ", ".join(f"{e.text}/{e.label}" for e in linked.tag(text)) == names
