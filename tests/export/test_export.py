import json

import pyarrow.parquet as pq
import pytest

import wikisense
from wikis import dump, page, redirect
from wikisense.errors import InputError
from wikisense.export import tables
from wikisense.export.exporting import export
from wikisense.export.extracting import read_articles
from wikisense.sample import SAMPLE_DUMP

TABLES = ["pages", "links", "names", "categories", "languages", "redirects", "passages"]
PAGES = [
    page("Tea", "É [[Cafe|shop]] [[Red]].[[Category:Z]][[Category:A]][[de:Tee]][[de:T]]", id=10),
    page("Café", "A shop.{{Infobox|sells=[[Tea|chai]]}}", id=20),
    redirect("Cafe", "Café"),
    redirect("Lost", "Nowhere"),
    ("Category:A", "__HIDDENCAT__ [[Category:Z]] [[fr:Catégorie:A]]"),
]


def rows(wiki, what, tmp_path, **options):
    summary = export(wiki.store, what, tmp_path / "out.jsonl", **options)
    found = [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]
    assert summary.rows == len(found)
    return found


def values(*arguments):
    return [tuple(row.values()) for row in rows(*arguments)]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    (folder / "dump.xml").write_bytes(dump(*PAGES))
    return wikisense.build(folder / "dump.xml", folder / "kb")


def test_links(small, tmp_path):
    first, second = rows(small, "links", tmp_path)
    assert first == {
        "source_id": 10,
        "source": "Tea",
        "target_id": 20,
        "target": "Café",
        "anchor": "shop",
        "kind": "content",
        "start": 2,
        "end": 6,
    }
    assert tuple(second.values()) == (20, "Café", 10, "Tea", "chai", "infobox", 7, 7)


def test_names(small, tmp_path):
    names = {row.pop("name"): row for row in rows(small, "names", tmp_path)}
    assert names.keys() == {"Tea", "Café", "Cafe", "shop", "chai"}
    assert names["shop"] == {
        "page_id": 20,
        "title": "Café",
        "count": 1,
        "is_title": False,
        "is_redirect": False,
        "link_probability": 0.5,
    }
    assert (names["Cafe"]["is_redirect"], names["Tea"]["is_title"]) == (True, True)


def test_categories_languages_and_redirects(small, tmp_path):
    assert values(small, "categories", tmp_path) == [
        (10, "Tea", "article", "Z", False, False),
        (10, "Tea", "article", "A", True, False),
        (None, "A", "category", "Z", False, False),
    ]
    assert values(small, "LangLinks", tmp_path) == [
        (10, "Tea", "article", "de", "Tee"),
        (None, "A", "category", "fr", "Catégorie:A"),
    ]
    assert values(small, "redirects", tmp_path) == [("Cafe", 20, "Café"), ("Lost", None, None)]


def test_a_slice_without_phrases_has_nulls(write, tmp_path):
    wiki = wikisense.build(write(dump(*PAGES)), tmp_path / "kb", partial=True, stages=["terms"])
    red = rows(wiki, "links", tmp_path)[1]
    assert (red["target_id"], red["target"]) == (None, "Red")
    assert {row["link_probability"] for row in rows(wiki, "names", tmp_path)} == {None}


def test_a_title_that_a_table_cut_within_a_character_stays_text(write, tmp_path):
    table = (
        b"CREATE TABLE `langlinks` (\n`ll_from` int,\n`ll_lang` blob,\n`ll_title` blob\n);\n"
        b"INSERT INTO `langlinks` VALUES (10,'ru','\xd0\xa7\xd0');\n"
    )
    wiki = wikisense.build([write(dump(*PAGES)), write(table, "ll.sql")], tmp_path / "kb")
    assert rows(wiki, "languages", tmp_path)[0]["target"] == "Ч\ufffd"


def test_pages_agree_with_page(sample, tmp_path):
    found = rows(sample, "pages", tmp_path)
    assert len(found) == sample.info().articles
    for row in found:
        expected = sample.page(row["title"]).to_dict()
        assert row == {name: expected[name] for name in row}


def test_passages_agree_with_extract(sample, tmp_path):
    def without_links(found):
        return [{**passage, "links": None} for passage in found]

    options = {"max_chars": 300, "tables": True}
    stored = rows(sample, "passages", tmp_path, **options)
    assert {passage["kind"] for passage in stored} >= {"text", "infobox"}
    streamed = read_articles(SAMPLE_DUMP, passages=True, **options)
    assert without_links(stored) == without_links(streamed)


@pytest.mark.parametrize("what", TABLES)
def test_formats_and_batch_sizes_give_the_same_rows(sample, tmp_path, monkeypatch, what):
    whole = rows(sample, what, tmp_path, workers=1)
    monkeypatch.setattr(tables, "_BATCH_BYTES", 5000)
    monkeypatch.setattr(tables, "_BATCH_ROWS", 7)
    export(sample.store, what, tmp_path / "out.parquet", workers=3)
    file = pq.ParquetFile(tmp_path / "out.parquet")
    assert whole
    assert file.read().to_pylist() == whole
    assert file.schema_arrow.metadata[b"license"].decode() == sample.store.site.licence


def test_an_empty_table_keeps_its_columns(small, write, tmp_path):
    bare = wikisense.build(write(dump(("A", "Alone."))), tmp_path / "kb")
    for what in ("links", "categories", "languages", "redirects"):
        assert rows(bare, what, tmp_path) == []
        export(bare.store, what, tmp_path / "bare.parquet")
        export(small.store, what, tmp_path / "full.parquet")
        assert pq.read_schema(tmp_path / "bare.parquet") == pq.read_schema(
            tmp_path / "full.parquet"
        )


@pytest.mark.parametrize(
    ("what", "name", "options", "message"),
    [
        ("links", "out.csv", {}, r"End the name with \.jsonl"),
        ("links", "out", {}, r"End the name with \.jsonl"),
        ("words", "out.jsonl", {}, "There are: pages, links"),
        ("links", "out.jsonl", {"tables": True}, "shape passages"),
    ],
)
def test_refusals(small, tmp_path, what, name, options, message):
    with pytest.raises(InputError, match=message):
        export(small.store, what, tmp_path / name, **options)
    assert not (tmp_path / name).exists()


def test_the_command_prints_rows_and_the_licence(small, run):
    status, out, messages = run("export", "redirects", "--kb", small.info().path)
    assert status == 0
    assert [json.loads(line)["title"] for line in out.splitlines()] == ["Cafe", "Lost"]
    assert "Text from Test" in messages
