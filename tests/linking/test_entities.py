import csv
import json
import unicodedata

import pytest

from wikisense.errors import InputError, UnsupportedError
from wikisense.files.conll import read_conll
from wikisense.linking.entities.ids import name_key
from wikisense.ml.metrics import precision_recall_f1
from wikisense.ner.tagger.evaluation import as_texts

TEXT = "🎤 Kurt Cobain met Tessa Quillon in Seattle. Cobain sang of a planet."


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("zorvex", ["Zorvex", "ZORVEX", "Zorvex Inc.", "Zorvex, Inc", "Zorvex S.A.", "zorvex ltd"]),
        ("hale moss", ["Hale & Moss", "The Hale and Moss Co., Ltd.", "Hale-Moss GmbH & Co. KG"]),
        ("acme tools", ["Acme Tools", "acme tools inc"]),
        ("kbr", ["K.B.R.", "KBR Corp"]),
        ("quills", ["Quill's", "Quills"]),
        ("k++", ["K++"]),
        ("group", ["Group"]),
    ],
)
def test_spellings_of_a_name_share_a_key(key, names):
    assert {name_key(name) for name in names} == {key}


def test_each_entity_comes_once_with_its_mentions(sample):
    ranked = sample.entities(TEXT)
    found = sorted(ranked, key=lambda entity: entity.spans)
    assert ranked[0] == found[0]
    assert [(e.id, e.name, e.type, e.title, e.spans) for e in found] == [
        ("page:Kurt Cobain", "Kurt Cobain", "PER", "Kurt Cobain", [(2, 13), (44, 50)]),
        ("name:tessa quillon", "Tessa Quillon", "PER", None, [(18, 31)]),
        ("page:Seattle", "Seattle", "LOC", "Seattle", [(35, 42)]),
    ]
    assert sum(entity.salience for entity in found) == pytest.approx(1)
    assert found[0].url == sample.page("Kurt Cobain").url
    assert json.loads(found[1].to_json())["spans"] == [[18, 31]]
    assert ranked._repr_html_().count("<mark") == 4
    assert sample.entities_many(["", None, TEXT])[:2] == [[], []]


def test_the_form_of_a_text_changes_only_the_offsets(sample):
    text = "Zoë O'Quill met Kurt Cobain in Seattle."
    other = unicodedata.normalize("NFD", text).replace("'", "’").replace(" ", "\u00a0 ")
    plain, varied = (
        [entity.to_dict() | {"spans": None} for entity in sample.entities(each)]
        for each in (text, other)
    )
    assert len(plain) == 3
    assert plain == varied


def test_types_and_within_narrow_entities_and_links(sample):
    (place,) = sample.entities(TEXT, types=["location"])
    assert place.title == "Seattle"
    assert place in sample.entities(TEXT)
    assert [m.text for m in sample.link(TEXT, types=["PER"])] == ["Kurt Cobain", "Cobain"]
    text = "Kurt Cobain saw Venus and Tessa Quillon."
    assert [e.title for e in sample.entities(text, within="Category:Planets")] == ["Venus"]
    assert [m.title for m in sample.link(text, within="planets")] == ["Venus"]
    assert sample.link(text, types=["PER"], within="Planets") == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"types": ["CITY"]}, "no type 'CITY'. Choose from: PER, ORG"),
        ({"types": 3}, "must be a list"),
        ({"within": "Nowhere"}, "no category 'Nowhere'"),
        ({"within": ["Planets"]}, "must be a str"),
        ({"threshold": 2}, "from 0 to 1"),
    ],
)
def test_a_wrong_choice_is_named(sample, options, message):
    for call in (sample.entities, sample.link):
        with pytest.raises(InputError, match=message):
            call("", **options)


def test_a_wiki_without_types_lists_its_linked_names(build):
    pages = [("One", "We saw [[Venus]] and [[Mars]]."), ("Venus", "A planet."), ("Mars", "Red.")]
    wiki = build(*pages, stages=["linker"])
    assert [(e.title, e.type) for e in wiki.entities("We saw Venus.")] == [("Venus", None)]
    with pytest.raises(UnsupportedError, match="no entity types"):
        wiki.entities("We saw Venus.", types=["LOC"])


def test_the_command_writes_each_format(run, sample_kb, write, tmp_path):
    pq = pytest.importorskip("pyarrow.parquet")
    records = [{"id": 7, "text": TEXT}, {"id": 8, "text": ""}, {"id": 9, "text": "It rained."}]
    source = write("\n".join(map(json.dumps, records)).encode(), "in.jsonl")
    line = "entities", "--kb", sample_kb, source, "--types", "per"
    for name in ("out.parquet", "out.jsonl", "out.csv"):
        assert run(*line, "--out", tmp_path / name)[0] == 0
    rows = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert [(row["id"], row["entity_id"], row["count"], row["spans"]) for row in rows] == [
        (7, "page:Kurt Cobain", 2, [[2, 13], [44, 50]]),
        (7, "name:tessa quillon", 1, [[18, 31]]),
    ]
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == rows
    with (tmp_path / "out.csv").open(newline="") as file:
        assert [row["spans"] for row in csv.DictReader(file)] == ["2:13,44:50", "18:31"]


@pytest.mark.parametrize("command", ["entities", "link"])
def test_the_commands_take_a_category(run, sample_kb, command):
    line = command, "--kb", sample_kb, "--json", "Kurt Cobain saw Venus.", "--within"
    assert [json.loads(row)["title"] for row in run(*line, "Planets")[1].splitlines()] == ["Venus"]
    assert run(*line, "Nowhere")[0] == 1


def test_an_unknown_name_keeps_its_id(linked):
    texts = ["Zorvex Inc. hired her.", "Shares of Zorvex fell.", "We sued Zorvex Co., Ltd. in May."]
    assert [[e.id for e in own] for own in linked.entities_many(texts)] == [["name:zorvex"]] * 3


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_dates_and_amounts_hold_no_entities(linked, space):
    text = "We paid USD 500 and Rs 450 on 15-JAN-2019, in 1990s Spain.".replace(" ", space)
    assert [entity.name for entity in linked.entities(text)] == ["Spain"]


def test_a_firm_stays_one_whatever_the_type_of_its_page(linked):
    found = linked.entities("Amgen Inc said Texaco Inc would sell its stake", threshold=0.1)
    assert [(e.title, e.type) for e in found] == [("Amgen", "ORG"), ("Texaco", "ORG")]


def test_a_dateline_does_not_lead(linked):
    text = "LONDON (Reuters) — Zorvex Inc. will open a plant in Spain."
    assert [entity.name for entity in linked.entities(text)][:2] == ["Zorvex Inc.", "Spain"]


def test_quality_on_news(linked, data):
    texts = as_texts(read_conll(data / "eval/ner/worldwide/dev.conll.gz"), by_document=True)[::8]
    kinds, found = ("PER", "ORG", "LOC"), linked.entities_many(text for text, _ in texts)
    wanted = {
        (n, *span) for n, (_, spans) in enumerate(texts) for span in spans if span[2] in kinds
    }
    given = {
        (n, *span, entity.type)
        for n, entities in enumerate(found)
        for entity in entities
        for span in entity.spans
        if entity.type in kinds
    }
    assert precision_recall_f1(len(wanted), len(given), len(wanted & given))[2] > 0.77
