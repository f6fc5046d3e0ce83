"""Floors on real data. The models learn from the wiki alone, and none of these labels."""

import gzip

import pytest

from wikisense.files.conll import read_conll
from wikisense.ner.entity_types.evaluation import evaluate_types
from wikisense.ner.tagger.evaluation import evaluate_ner


@pytest.mark.parametrize(
    ("name", "floor"), [("worldwide/dev", 0.765), ("wikigold/test", 0.715), ("uner-ewt/dev", 0.655)]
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
    assert report.outside[0].f1 >= 0.925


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
        ("Hi Sarah, can you call me?", "Sarah/PER"),
        ("Refund issued. Awaiting confirmation. Escalated to billing.", ""),
        ("OK. Velko Group Inc of Houston said so.", "Velko Group Inc/ORG, Houston/LOC"),
        ("so tired, gonna watch netflix and order pizza", "netflix/ORG"),
        ("Nigeria's President Bola Velko has left.", "Nigeria/LOC, Bola Velko/PER"),
        ("omg we were so bad tonight", ""),
        ("Apple shares rose 3% at noon.", "Apple/ORG, 3%/PERCENT, noon/TIME"),
        ("Shell said it would cut output.", "Shell/ORG"),
        ("Apple pie is on the menu. Shell scripts are hard to debug.", ""),
        ("Target practice begins soon. Police said nobody was hurt.", ""),
        ("Goldman Sachs and Exxon Mobil said so.", "Goldman Sachs/ORG, Exxon Mobil/ORG"),
        ("The Moscow-Beijing flight was late.", "Moscow/LOC, Beijing/LOC"),
        ("Remove the battery. Insert the card. Tighten the screws.", ""),
        ("Write to Paris.Office@example.org or see https://example.org/France/Lyon today.", ""),
    ],
)
def test_kinds_of_text_that_a_wiki_lacks(linked, text, names):
    assert ", ".join(f"{e.text}/{e.label}" for e in linked.tag(text)) == names


@pytest.mark.parametrize(
    ("label", "titles"),
    [
        ("ORG", "Goldman Sachs, Exxon Mobil, Morgan Stanley, Airbus, Pixar, Simon & Schuster"),
        ("PER", "Harrison Ford, Washington Irving, Babur"),
    ],
)
def test_firms_whose_names_look_like_peoples(linked, label, titles):
    assert set(map(linked.entity_type, titles.split(", "))) == {label}


@pytest.mark.parametrize("title", ["Iron Curtain", "Apollo 1", "Wednesday"])
def test_what_is_no_person_firm_or_place(linked, title):
    assert linked.entity_type(title) in ("MISC", None)


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("Mercury is the closest planet to the Sun.", "Mercury", "LOC"),
        ("Mercury sang with Queen in London.", "Mercury", "PER"),
        ("James Gosling designed the programming language Java.", "Java", "MISC"),
        ("Java is an island of Indonesia.", "Java", "LOC"),
        ("Maria Keller was born in Vienna.", "Maria Keller", "PER"),
    ],
)
def test_the_words_around_a_name_choose_its_sense(sample, text, name, label):
    assert (name, label) in [(entity.text, entity.label) for entity in sample.tag(text)]
