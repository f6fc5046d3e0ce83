import csv
import gzip
import json
import subprocess
import sys
import time

import pyarrow.parquet as pq
import pytest

import wikis
import wikisense
from wikisense.batch import output as batch_output
from wikisense.batch import running as batch
from wikisense.batch.linking import entity_rows
from wikisense.linking.results import Mention
from wikisense.text.doc import Doc

PAGES = [
    ("Paris", "A city near [[Oslo]]."),
    ("Oslo", "A city near [[Paris]]."),
    ("=Sum", "A formula."),
    ("Trip", "From [[Paris]] to [[Oslo]] with [[=Sum|Totals]]."),
]
PRIOR = ("--method", "prior", "--threshold", "0")


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    (folder / "dump.xml").write_bytes(wikis.dump(*PAGES))
    wikisense.build(folder / "dump.xml", folder / "kb")
    return folder / "kb"


@pytest.fixture
def link(run, kb):
    return lambda *arguments, **options: run("link", "--kb", kb, *PRIOR, *arguments, **options)


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def news(count):
    return json_lines(*({"id": n, "text": f"{n} left Paris for Oslo."} for n in range(count)))


def picked(out, *fields):
    return [tuple(row[field] for field in fields) for row in map(json.loads, out.splitlines())]


def test_a_text_gives_an_object_for_each_mention(link, kb):
    text = "🙂 Paris\r\nand Oslo"
    status, out, _ = link("--json", text)
    assert (status, picked(out, "start", "end", "title")) == (
        0,
        [(2, 7, "Paris"), (13, 17, "Oslo")],
    )
    mentions = wikisense.open(kb).link(text, "prior", 0)
    assert list(map(json.loads, out.splitlines())) == [mention.to_dict() for mention in mentions]
    assert picked(link("--json", stdin=text.encode())[1], "start") == [(2,), (13,)]
    assert link("Oslo, and " * 200)[1].splitlines()[1].startswith("0\t4\tOslo\tOslo\t")


def test_a_missing_file_is_not_linked_as_a_text(link):
    status, _, messages = link("Paris.jsonl")
    assert (status, "Cannot read Paris.jsonl" in messages) == (1, True)
    assert link("--text", "Paris.jsonl")[0] == 0


def test_given_spans(link, write):
    assert picked(link("--json", "--spans", "6:10", "Paris Oslo")[1], "title") == [("Oslo",)]
    records = json_lines(
        {"id": "a", "text": "Paris Oslo", "spans": [[0, 5]]},
        {"id": "b", "text": "Paris", "spans": [[0, 99]]},
        {"id": "c", "text": "Paris Oslo", "spans": [{"start": 6, "end": 10}]},
        {"id": "d", "text": "Paris", "spans": []},
        {"id": "e", "text": "Paris", "spans": [[0, 1.5]]},
        {"id": "f", "text": "Paris"},
    )
    status, out, messages = link("--json", write(records, "a.jsonl"))
    assert picked(out, "id", "title") == [
        ("a", "Paris"),
        ("c", "Oslo"),
        ("d", "Paris"),
        ("f", "Paris"),
    ]
    assert (status, "line 2" in messages, "line 5" in messages) == (1, True, True)


def test_a_bad_record_is_reported_and_the_rest_written(link, write, tmp_path):
    source = write(
        b'{"id": 7, "text": "Oslo"}\n{"id": 8\n{"id": "09", "text": "Paris"}\n', "a.jsonl"
    )
    status, _, messages = link(source, "--out", tmp_path / "b.jsonl.gz")
    out = gzip.decompress((tmp_path / "b.jsonl.gz").read_bytes()).decode()
    assert picked(out, "id", "title") == [(7, "Oslo"), ("09", "Paris")]
    assert (status, "a.jsonl, line 2" in messages, "1 of 3" in messages) == (1, True, True)


def test_csv_cells_are_never_formulas(link, write, tmp_path):
    records = [{"id": key, "text": "Totals", "spans": "0:6"} for key in ("=1+1", " @x", -5, "-5")]
    assert link(write(json_lines(*records), "a.jsonl"), "--out", tmp_path / "b.csv")[0] == 0
    with (tmp_path / "b.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == ["'=1+1", "' @x", "-5", "-5"]
    assert {row["title"] for row in rows} == {"'=Sum"}


@pytest.mark.parametrize(
    ("ids", "kept"), [([3, 4], [3, 4]), ([3, "x"], ["3", "x"]), ([0.5], [0.5]), ([], [])]
)
def test_parquet_keeps_the_type_of_ids(link, write, tmp_path, monkeypatch, ids, kept):
    monkeypatch.setattr(batch, "_CHUNK_RECORDS", 1)
    source = write(json_lines(*({"id": key, "text": "Oslo"} for key in ids)), "a.jsonl")
    assert link(source, "--out", tmp_path / "b.parquet")[0] == 0
    rows = pq.read_table(tmp_path / "b.parquet").to_pylist()
    assert [(row["id"], row["candidates"][0]["title"]) for row in rows] == [
        (k, "Oslo") for k in kept
    ]


def test_an_output_is_never_an_input(link, write, tmp_path):
    source = write(news(1), "a.jsonl")
    assert "also an input" in link(source, "--out", source)[2]
    assert "inside the input" in link(tmp_path, "--out", tmp_path / "b.jsonl")[2]
    assert source.read_bytes() == news(1)


def test_a_failed_start_leaves_an_earlier_output(link, write, tmp_path):
    out = write(b"earlier", "b.jsonl")
    assert "--text-column" in link(write(b"id,story\n1,Oslo\n", "a.csv"), "--out", out)[2]
    assert out.read_bytes() == b"earlier"
    assert not list(tmp_path.glob("*.unfinished"))


def test_aliases(link, write):
    aliases = write(b"name,title\nChristiania,Oslo\n", "aliases.csv")
    out = link("--json", "--aliases", aliases, stdin=b'{"id": 1, "text": "To Christiania."}')[1]
    assert picked(out, "id", "text", "title") == [(1, "Christiania", "Oslo")]


def test_salience(sample):
    def mention(start, title, confidence):
        return Mention(start, start + 1, "x", title, None, None, None, confidence)

    mentions = [
        mention(0, "A", 0.5),
        mention(50, "B", 1),
        mention(60, None, 1),
        mention(90, "B", 1),
    ]
    # A weighs 0.5 * 2, and B (1 + 1) * 1.5.
    found = [
        (e["title"], e["salience"], e["count"], e["start"])
        for e in entity_rows(mentions, Doc("x" * 100, sample.store))
    ]
    assert found == [("B", 0.75, 2, 50), ("A", 0.25, 1, 0)]


def test_entities_that_share_a_title_stay_apart(sample):
    mentions = [
        Mention(0, 1, "x", "Atlas", 4, None, None, 1, "PER"),
        Mention(2, 3, "y", "Atlas", None, None, None, 1, entity_id="p7"),
        Mention(4, 5, "z", "Atlas", None, None, None, 1, entity_id="p8"),
    ]
    found = [
        (e["type"], e["entity_id"], e["count"])
        for e in entity_rows(mentions, Doc("x y z", sample.store))
    ]
    assert found == [("PER", None, 1), (None, "p7", 1), (None, "p8", 1)]


def test_a_row_for_each_entity(link):
    out = link("--json", "--per", "entity", stdin=b"id,text\n1,Oslo or Paris or Oslo\n")[1]
    assert picked(out, "id", "title", "count") == [("1", "Oslo", 2), ("1", "Paris", 1)]


@pytest.fixture
def interrupted(link, monkeypatch):
    """Runs a batch until its third chunk, which is half written."""
    monkeypatch.setattr(batch, "_CHUNK_RECORDS", 2)
    monkeypatch.setattr(batch_output, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    append = batch_output.BatchFile.append

    def append_two(self, content, tally):
        if tally.records > 4:
            self._file.write(content[:50])
            raise KeyboardInterrupt
        append(self, content, tally)

    def run(*arguments, **options):
        with monkeypatch.context() as patch:
            patch.setattr(batch_output.BatchFile, "append", append_two)
            assert link(*arguments, **options)[0] == 130

    return run


@pytest.mark.parametrize("suffix", ["jsonl", "csv.gz", "parquet"])
def test_resuming_gives_the_same_file_and_status(link, interrupted, write, tmp_path, suffix):
    source, out = write(b"bad\n" + news(9), "a.jsonl"), tmp_path / f"b.{suffix}"
    link(source, "--out", tmp_path / f"whole.{suffix}")
    interrupted(source, "--out", out)
    assert not out.exists()
    status, _, messages = link(source, "--out", out, "--resume")
    assert (status, "after 4 records" in messages, "1 of 10" in messages) == (1, True, True)
    assert out.read_bytes() == (tmp_path / f"whole.{suffix}").read_bytes()
    assert not list(tmp_path.glob("*.unfinished"))


def test_resuming_is_refused_after_a_change(link, interrupted, write, tmp_path):
    source, out = write(news(9), "a.jsonl"), ("--out", tmp_path / "b.jsonl")
    interrupted(source, *out)
    assert "Add --resume" in link(source, *out)[2]
    assert "the options changed" in link(source, *out, "--resume", "--names-only")[2]
    assert "the input changed" in link(write(news(10), "a.jsonl"), *out, "--resume")[2]
    out = "--out", tmp_path / "piped.jsonl"
    interrupted(*out, stdin=news(9))
    assert "the input changed" in link(*out, "--resume", stdin=news(9).replace(b"3", b"4"))[2]
    assert link(*out, "--resume", stdin=news(9))[0] == 0
    assert picked(out[1].read_text(), "id")[::2] == [(n,) for n in range(9)]


def test_workers_and_a_kill_do_not_change_the_output(link, kb, write, tmp_path):
    source, out = write(news(15_000), "a.jsonl"), tmp_path / "b.jsonl"
    link(source, "--out", tmp_path / "whole.jsonl", "--workers", 1)
    line = [sys.executable, "-m", "wikisense", "link", "--kb", kb, *PRIOR, source, "--out", out]
    with subprocess.Popen([*line, "--workers", "2"], stderr=subprocess.PIPE) as process:
        while not (tmp_path / "b.jsonl.unfinished/checkpoint.json").exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
        # The pipe closes only when the workers too have ended.
        process.communicate(timeout=60)
    status, _, messages = link(source, "--out", out, "--resume", "--workers", 2)
    assert (status, "Going on after" in messages) == (0, True)
    assert out.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()


def test_types_choose_among_the_mentions(run, sample_kb):
    line = "link", "--kb", sample_kb, "--json", "Wolfgang Amadeus Mozart was born in Salzburg."
    rows = [json.loads(row) for row in run(*line, "--types", "loc")[1].splitlines()]
    assert [(row["title"], row["type"]) for row in rows] == [("Salzburg", "LOC")]
    assert "no type 'city'" in run(*line, "--types", "city")[2]
