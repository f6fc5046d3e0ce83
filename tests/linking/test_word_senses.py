import json

import pyarrow.parquet as pq
import pytest

import wikis
import wikisense
from wikisense.errors import UnsupportedError

PAGES = [
    ("Bar", "{{disambiguation}}\n* [[Bar (law)|bar]]\n* [[Pub]]"),
    ("Bar (law)", "Lawyers."),
    ("Pub", "Drinks."),
    ("Bar (town)", "A port."),
    wikis.redirect("Tavern", "Pub"),
    ("Zoë", "She was born 🙂. Zoë ran a [[Tavern|bar]] in [[Bar (town)|Bar]]. It shut.\n\nMore."),
    ("Drink", "A [[pub]] has a [[Pub|bar]]. Any [[bar]] will do. Try a [[Pub|bar]]."),
    ("Judge", "Called to the [[Bar (law)|bar]]. Left the [[Bar (law)|bar]]."),
    ("Hidden", "The secret [[Bar (law)|bar]] and the [[Bar (town)|bar]]."),
]


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    (folder / "dump.xml").write_bytes(wikis.dump(*PAGES))
    wikisense.build(folder / "dump.xml", folder / "kb", stages=["phrases"], holdout=["Hidden"])
    return folder / "kb"


def test_senses_leave_out_held_out_articles_and_disambiguation_pages(kb):
    found = {s.title: (s.count, sorted(s.examples)) for s in wikisense.open(kb).senses("bar")}
    assert found == {
        "Pub": (3, ["A pub has a bar.", "Try a bar.", "Zoë ran a bar in Bar."]),
        "Bar (law)": (3, ["Called to the bar.", "Left the bar."]),
    }


def test_case_counts_only_where_links_tell_it_apart(kb):
    wiki = wikisense.open(kb)
    assert [sense.title for sense in wiki.senses("Bar")] == ["Bar (town)"]
    assert [sense.count for sense in wiki.senses(" BAR")] == [3, 3, 1]
    assert wiki.senses("judge") == wiki.senses("") == []


def test_a_wiki_without_links_gives_the_reason(build):
    with pytest.raises(UnsupportedError, match="links"):
        build(("Bar", "A bar."), stages=["names"]).senses("bar")


def test_the_command(kb, run):
    status, out, messages = run("senses", "--kb", kb, "--json", "pub", "nothing")
    record = json.loads(out)
    assert (status, record["word"], record["title"], record["count"]) == (0, "pub", "Pub", 1)
    assert "'nothing'" in messages


def test_the_corpus_of_a_word(kb, run, tmp_path):
    assert run("senses", "--kb", kb, "bar", "--out", tmp_path / "a.jsonl")[0] == 0
    rows = list(map(json.loads, (tmp_path / "a.jsonl").read_text("utf-8").splitlines()))
    assert rows[0] == {
        "word": "bar",
        "sense": "Pub",
        "sense_id": 3,
        "text": "Zoë ran a bar in Bar.",
        "start": 10,
        "end": 13,
        "source": "Zoë",
        "source_id": 6,
        "source_url": "https://wiki.test/wiki/Zo%C3%AB",
    }
    assert [row["source"] for row in rows] == ["Zoë", "Drink", "Drink", "Judge", "Judge"]
    assert (tmp_path / "a.jsonl.LICENSE.txt").exists()


def test_the_corpus_of_all_ambiguous_words(kb, run, tmp_path):
    out = tmp_path / "a.parquet"
    assert run("senses", "--kb", kb, "--all", "--context", "paragraph", "--out", out)[0] == 0
    rows = pq.read_table(out).to_pylist()
    assert [row["text"][row["start"] : row["end"]] for row in rows] == ["bar"] * 5
    assert rows[0]["text"] == "She was born 🙂. Zoë ran a bar in Bar. It shut."


def test_an_unknown_word_has_an_empty_corpus(kb, run, tmp_path):
    assert run("senses", "--kb", kb, "nothing", "--out", tmp_path / "a.parquet")[0] == 0
    assert pq.read_table(tmp_path / "a.parquet").num_rows == 0


def test_the_search_for_examples_is_bounded_over_all_senses(build, monkeypatch):
    pages = [(f"Bar {n}", "A bar.") for n in range(3)]
    pages += [(f"Use {n}", f"It has a [[Bar {min(n, 2)}|bar]].") for n in range(4)]
    wiki = build(*pages, stages=["phrases"])
    assert [len(sense.examples) for sense in wiki.senses("bar")] == [1, 1, 1]
    monkeypatch.setattr("wikisense.linking.senses.inventory._MOST_STEPS", 1)
    found = [(sense.title, sense.count, len(sense.examples)) for sense in wiki.senses("bar")]
    assert found == [("Bar 2", 2, 1), ("Bar 0", 1, 0), ("Bar 1", 1, 0)]
