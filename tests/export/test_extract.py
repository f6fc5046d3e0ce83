import bz2
import dataclasses
import errno
import gzip
import json
import os
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

import wikisense
from wikis import dump, page, redirect
from wikisense.dumps import passes
from wikisense.errors import DumpError, InputError
from wikisense.export import outputs
from wikisense.export.extracting import extract, read_articles
from wikisense.sample import SAMPLE_DUMP

PAGES = [
    page("Café", "😀 [[tea]]s.{{Infobox|a=[[B|é]]}}\n== Uses ==\nHot.[[Category:Drinks]]", id=5),
    redirect("Cafe", "Café"),
    ("Blank", "{{stub}}"),
    ("Help:Tea", "Pour it."),
    page("Tea", "Leaves.", id=9),
]
PROPS = b"""CREATE TABLE `page_props` (
  `pp_page` int, `pp_propname` varbinary(60), `pp_value` blob
);
INSERT INTO `page_props` VALUES (5,'wikibase_item','Q30022'),(9,'disambiguation','');
"""


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture
def source(write):
    return write(dump(*PAGES))


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(passes, "_CHUNK_BYTES", 300)


def test_a_line_for_each_article(source, tmp_path):
    summary = extract(source, tmp_path / "out.jsonl")
    cafe, tea = records(tmp_path / "out.jsonl")
    assert cafe == {
        "id": 5,
        "revision": 1001,
        "title": "Café",
        "url": "https://wiki.test/wiki/Caf%C3%A9",
        "qid": None,
        "is_disambiguation": False,
        "text": "😀 teas.\nUses\nHot.",
        "links": [
            {"start": 2, "end": 6, "anchor": "teas", "target": "Tea", "kind": "content"},
            {"start": 17, "end": 17, "anchor": "é", "target": "B", "kind": "infobox"},
        ],
        "categories": ["Drinks"],
        "sections": [{"title": "Uses", "level": 2, "start": 8, "end": 17}],
    }
    assert tea["text"] == "Leaves."
    assert (summary.pages_read, summary.articles, summary.records) == (5, 2, 2)
    assert summary.skipped == {"redirects": 1, "without text": 1, "in other namespaces": 1}
    assert "Text from Test" in (tmp_path / "out.jsonl.LICENSE.txt").read_text()


def test_records_agree_with_parse(write):
    text = "é\n== A ==\n[[x]]\n==== B ====\nü\n=== C ===\n[[File:a.png|thumb|[[y]]]]\n== D ==\nz"
    found = list(read_articles(write(dump(("One", text), ("Two", text)))))
    parsed = dataclasses.asdict(wikisense.parse(text))
    for name in ("text", "links", "sections"):
        assert [record[name] for record in found] == [parsed[name]] * 2


def test_page_props_give_wikidata_ids_and_disambiguation(source, write):
    found = read_articles([source, write(PROPS, "page_props.sql")])
    assert [(r["qid"], r["is_disambiguation"]) for r in found] == [("Q30022", False), (None, True)]


def test_choices(source):
    (found,) = read_articles(source, namespaces="Help", base_url="https://docs.test/w")
    assert found["url"] == "https://docs.test/w/Help:Tea"
    assert [r["title"] for r in read_articles(source, min_chars=8)] == ["Café"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "A.JSONL.BZ2", "a.parquet"])
def test_any_number_of_workers_writes_the_same_bytes(tmp_path, monkeypatch, name):
    monkeypatch.setattr(passes, "_CHUNK_BYTES", 9000)
    one, three = tmp_path / "one" / name, tmp_path / "three" / name
    extract(SAMPLE_DUMP, one, workers=1)
    extract(SAMPLE_DUMP, three, workers=3)
    assert one.read_bytes() == three.read_bytes()
    if name.endswith(".parquet"):
        found = pq.ParquetFile(one).read().to_pylist()
    else:
        with {".gz": gzip.open, ".BZ2": bz2.open, ".jsonl": open}[one.suffix](one, "rb") as file:
            found = [json.loads(line) for line in file]
    assert len(found) > 100
    assert found == list(read_articles(SAMPLE_DUMP))


@pytest.mark.parametrize("flags", [[], ["--passages", "--tables"], ["-l"], ["--json"]])
def test_chunks_without_an_article_change_nothing(source, run, monkeypatch, flags):
    whole = run("extract", source, *flags)[:2]
    monkeypatch.setattr(passes, "_CHUNK_BYTES", 100)
    assert "Leaves." in whole[1]
    assert run("extract", source, *flags)[:2] == whole


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("order", [1, -1])
def test_a_file_holds_only_the_newest_copy_of_a_title(write, tmp_path, order):
    old = write(dump(("A", "Old."), ("Moved", "Was here."), ("Same", "Twice.")), "old.xml")
    newer = page("A", "New.", date="2021-01-01"), redirect("Moved", "A", date="2021-01-01")
    new = write(dump(*newer, ("Same", "Twice.")), "new.xml")
    summary = extract([old, new][::order], tmp_path / "out.jsonl")
    assert sorted(r["text"] for r in records(tmp_path / "out.jsonl")) == ["New.", "Twice."]
    assert summary.skipped == {"older copies of a title": 3, "redirects": 1}


def test_a_stream_gives_the_newer_copy_too_and_warns(write, run):
    old = write(dump(("A", "Old.")), "old.xml")
    new = write(dump(page("A", "New.", date="2021-01-01")), "new.xml")
    _, out, messages = run("extract", old, new)
    assert [json.loads(line)["text"] for line in out.splitlines()] == ["Old.", "New."]
    assert "newer revision" in messages


@pytest.mark.usefixtures("small_chunks")
@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
@pytest.mark.parametrize("content", [dump(*PAGES)[:-60], dump(PAGES[1]), dump()])
def test_a_failure_leaves_the_older_file_and_nothing_else(write, tmp_path, name, content):
    source, out = write(content), write(b"older", name)
    with pytest.raises(DumpError, match=r"is cut|no articles"):
        extract(source, out)
    assert out.read_bytes() == b"older"
    assert sorted(tmp_path.iterdir()) == [source, out]


def test_a_full_disk_is_named(source, tmp_path, monkeypatch):
    def fail(file):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(outputs, "flush_to_disk", fail)
    with pytest.raises(InputError, match=r"out\.jsonl: No space"):
        extract(source, tmp_path / "out.jsonl")
    assert list(tmp_path.iterdir()) == [source]


def test_an_output_that_is_an_input_is_refused(write, tmp_path):
    source = write(dump(*PAGES), "dump.jsonl")
    os.link(source, tmp_path / "same.jsonl")
    for out in (source, tmp_path / "same.jsonl"):
        with pytest.raises(InputError, match="also an input"):
            extract(source, out)
    assert source.read_bytes() == dump(*PAGES)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.csv", {}, "Cannot tell the format"),
        ("out.jsonl.zst", {}, "Cannot tell the format"),
        ("out.jsonl", {"tables": True}, "Add --passages"),
        ("out.jsonl", {"passages": True, "max_chars": 0}, "1 character or more"),
        ("out.jsonl", {"compress": True}, "apply to a folder"),
        ("out.jsonl", {"layout": "text"}, "full record"),
        ("out.jsonl", {"pasages": True}, "no option 'pasages'"),
        ("folder", {"passages": True}, "hold no passages"),
    ],
)
def test_options_that_do_not_fit_are_refused(source, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        extract(source, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("flags", [[], ["--out", "-"]])
def test_the_command_prints_records_and_a_summary(source, run, flags):
    status, out, messages = run("extract", source, *flags)
    assert status == 0
    assert [json.loads(line)["id"] for line in out.splitlines()] == [5, 9]
    for fact in ("Read 5 pages", "2 articles", "1 redirects", "Text from Test"):
        assert fact in messages


def test_a_closed_pipe_ends_it_quietly(write):
    source = write(bz2.compress(dump(*((f"P{n}", "Word. " * 500) for n in range(4000)))))
    list(read_articles(SAMPLE_DUMP))
    command = [sys.executable, "-m", "wikisense", "extract", source, "--workers", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["title"] == "P0"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_links_of_a_real_dump_point_at_their_anchors(data):
    checked = 0
    for record in read_articles(data / "wiki/ltgwiki-2017-complete"):
        for link in record["links"]:
            if link["kind"] == "content":
                assert record["text"][link["start"] : link["end"]] == link["anchor"]
                checked += 1
    assert checked > 100
