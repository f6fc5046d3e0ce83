"""An index's life: updates, failures, other writers, and rebuilds of its knowledge base."""

import dataclasses
import gc
import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wikisense
from wikis import dump
from wikisense.errors import InputError, StoreError
from wikisense.search import entries, updating, writing
from wikisense.search.folder import FORMAT
from wikisense.search.options import IndexOptions

DOCS = [
    {"id": "cats", "text": "Tigers and lions hunt.", "title": "Big cats"},
    {"id": 7, "text": "The bank gave a loan."},
    {"id": "empty", "text": ""},
]


@pytest.fixture
def index(sample, tmp_path):
    return sample.index(DOCS, tmp_path / "index")


def found(index, query, method="bm25"):
    return [hit.id for hit in index.search(query, 100, method)]


def test_a_hit_is_a_frozen_record_with_its_reasons(index):
    [hit] = index.search("big tiger", method="bm25", explain=True)
    assert json.loads(hit.to_json()) == {
        "id": "cats",
        "score": hit.score,
        "title": "Big cats",
        "snippet": "Tigers and lions hunt.",
        "terms": ["big", "tigers"],
        "concepts": hit.concepts,
        "aliases": [],
        "text": "Tigers and lions hunt.",
        "metadata": {},
    }
    assert "Tiger" in hit.concepts
    assert pickle.loads(pickle.dumps(index.search("loan")[0])).snippet == "The bank gave a loan."
    with pytest.raises(dataclasses.FrozenInstanceError):
        hit.score = 1


def test_a_snippet_is_where_the_query_weighs_most(index):
    text = "zib " + "word " * 90 + "Zib née blorp. " + "more " * 90
    index.add([{"id": "long", "text": text}])
    snippet = index.search("zib blorp")[0].snippet
    assert snippet == "…" + "word " * 5 + "Zib née blorp. " + "more " * 27 + "more…"


def test_a_title_may_be_a_number_or_missing(index):
    titles = {"a": 1984, "b": 1984.0, "c": float("nan")}
    index.add({"id": key, "title": title, "text": "novel"} for key, title in titles.items())
    assert found(index, "1984") == ["a", "b"]
    assert {hit.title for hit in index.search("novel", method="bm25")} == {"1984", None}


def test_spaces_may_be_none_or_one_wiki(sample, index):
    for spaces in (None, sample):
        assert index.search("tiger", 1, "sr-text", spaces=spaces)[0].id == "cats"


def test_stop_words_count_only_in_a_query_of_nothing_else(index):
    assert found(index, "the tiger") == ["cats"]
    assert found(index, "the") == [7]


def test_adding_replacing_and_deleting_last(sample, index):
    changes = index.add([{"id": "7", "text": "A piano."}, {"id": "new", "text": "A guitar."}])
    assert (changes.added, changes.replaced, changes.total) == (1, 1, 4)
    assert index.delete(["cats", "absent"]).deleted == 1
    for again in (index, sample.open_index(index.path), pickle.loads(pickle.dumps(index))):
        assert (len(again), "cats" in again, 7 in again) == (3, False, True)
        assert found(again, "loan tiger piano") == ["7"]
    assert index.delete("new").total == 2
    index.delete([7, "empty"])
    assert index.search("piano") == []
    assert index.add(DOCS).total == 3
    assert sample.index([], index.path, replace=True).search("tiger") == []


WORDS = st.lists(
    st.sampled_from(["tiger", "lion", "bank", "loan", "piano", "the", "zib"]), max_size=9
)
STEPS = st.lists(st.dictionaries(st.integers(0, 9), st.none() | WORDS.map(" ".join)), max_size=5)


@settings(max_examples=15)
@given(STEPS)
def test_any_updates_give_the_scores_of_a_fresh_index(sample, steps):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        with patch.context() as small:
            small.setattr(entries, "_CHARACTERS_AT_ONCE", 1)
            small.setattr(writing, "SEGMENT_COST", 1500)
            small.setattr(updating, "_PURGED_AT_ONCE", 0)
            index, texts = sample.index([], f"{folder}/updated"), {}
            for step in steps:
                index.add({"id": k, "text": text} for k, text in step.items() if text is not None)
                index.delete(k for k, text in step.items() if text is None)
                texts |= step
        docs = [{"id": k, "text": text} for k, text in texts.items() if text is not None]
        fresh = sample.index(docs, f"{folder}/fresh")
        for method in ("bm25", "rm3", "tfidf", "sr-text", "sr-word", "fused"):
            own, other = (i.search("tiger loan zib", 20, method) for i in (index, fresh))
            expected = pytest.approx({hit.id: hit.score for hit in other}, rel=1e-4)
            assert {hit.id: hit.score for hit in own} == expected
            assert all(hit.snippet == texts[hit.id] for hit in own)


def test_many_small_updates_leave_few_parts(index):
    for number in range(40):
        index.add([{"id": f"n{number}", "text": f"note {number}"}])
    assert len(list((index.path / "parts").iterdir())) <= 9
    assert len(found(index, "note")) == 40


@pytest.mark.parametrize(
    ("docs", "message"),
    [
        ([{"id": 1, "text": "a"}, {"id": "1", "text": "b"}], "Document 1: the id '1' is a dupl"),
        ([{"text": "a"}], "Document 0 has no id"),
        ([{"id": float("nan"), "text": "a"}], "has no id"),
        ([{"id": 1, "body": "a"}], r"has no text. It has \['id', 'body'\]"),
        ([{"id": 1, "text": 5}], "must be a str"),
        (["text"], "not a dict"),
        ({"id": 1, "text": "a"}, "list or other iterable"),
    ],
)
def test_bad_documents_change_nothing(sample, index, docs, message):
    before = sorted(index.path.rglob("*"))
    for change in (index.add, lambda docs: sample.index(docs, index.path)):
        with pytest.raises(InputError, match=message):
            change(docs)
    assert sorted(index.path.rglob("*")) == before
    assert found(sample.open_index(index.path), "tiger") == ["cats"]


KILLED = """
import os, sys, wikisense
from wikisense.search.folder import IndexFolder
IndexFolder.publish = lambda *_: os._exit(9)
wikisense.open(sys.argv[1]).open_index(sys.argv[2]).add([{"id": "cats", "text": "piano"}])
"""


def test_a_killed_update_leaves_the_index_whole_and_unlocked(sample, sample_kb, index):
    assert subprocess.run([sys.executable, "-c", KILLED, sample_kb, index.path]).returncode == 9
    again = sample.open_index(index.path)
    again.verify()
    assert (found(again, "tiger"), found(again, "piano")) == (["cats"], [])
    again.delete([])
    assert len(list((index.path / "parts").iterdir())) == 1


def test_writers_take_turns_and_readers_stay_on_what_they_opened(sample, index):
    other, reader = sample.open_index(index.path), sample.open_index(index.path)

    def colliding():
        with pytest.raises(StoreError, match="Another update is writing"):
            other.delete(7)
        yield {"id": "a", "text": "piano"}

    index.add(colliding())
    other.add([{"id": "b", "text": "piano"}])
    other.refresh()
    assert sorted(found(other, "piano")) == ["a", "b"]
    assert [hit.snippet for hit in reader.search("loan piano", 9, "bm25")] == [DOCS[1]["text"]]


def test_threads_share_an_index(index):
    queries = ["tiger", "bank loan", "lion bank"] * 30
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(index.search, queries)) == index.search_many(queries)


def test_a_folder_that_is_not_an_index_is_left_alone(sample, sample_kb, tmp_path):
    (tmp_path / "index.json").write_text("mine")
    for path in (tmp_path, tmp_path / "index.json", sample_kb):
        with pytest.raises(StoreError, match=r"left as it is|is a file"):
            sample.index(DOCS, path)
        with pytest.raises(StoreError, match="There is no index"):
            sample.open_index(path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_damage_and_newer_formats_are_named(sample, index):
    [path] = index.path.glob("parts/segment*")
    path.write_bytes(path.read_bytes().replace(b"tiger", b"tyger"))
    with pytest.raises(StoreError, match=r"The index is damaged: .*segment_"):
        sample.open_index(index.path).search("tiger")
    manifest = index.path / "index.json"
    manifest.write_text(manifest.read_text().replace(f'"format": {FORMAT}', '"format": 99'))
    with pytest.raises(StoreError, match="newer release"):
        sample.open_index(index.path)


@pytest.fixture
def rebuild(write, tmp_path):
    """Builds a wiki in which a puma is like the given animal."""

    def rebuild(animal, folder="kb"):
        file = write(dump(("Puma", f"Like a {animal}."), ("Bank", "Money."), ("Tea", "Leaves.")))
        wiki = wikisense.build(file, tmp_path / folder, stages=["esa"])
        return wiki, sorted(path.name for path in (tmp_path / folder / "generations").iterdir())

    return rebuild


ANIMALS = [{"id": name, "text": name} for name in ("tiger", "lion")]


def test_an_index_keeps_its_generation_until_it_is_refreshed(rebuild, tmp_path):
    rebuild("tiger")[0].index(ANIMALS, tmp_path / "index")
    gc.collect()
    wiki, generations = rebuild("lion")
    index = wiki.open_index(tmp_path / "index")
    index.add([{"id": "more", "text": "money"}])
    assert (generations, index.is_current) == (["1", "2"], False)
    assert found(index, "puma", "fused") == ["tiger"]
    index.refresh()
    assert (index.is_current, found(index, "puma", "fused")) == (True, ["lion"])
    gc.collect()
    assert rebuild("cat")[1] == ["2", "3"]
    del wiki, index
    shutil.rmtree(tmp_path / "index")
    gc.collect()
    assert rebuild("dog")[1] == ["4"]


def test_an_equal_build_takes_over_the_pin(rebuild, tmp_path):
    rebuild("tiger")[0].index(ANIMALS, tmp_path / "index")
    assert rebuild("tiger")[0].open_index(tmp_path / "index").is_current
    gc.collect()
    assert rebuild("lion")[1] == ["2", "3"]


def test_moved_folders_keep_answering(rebuild, tmp_path, caplog):
    rebuild("tiger")[0].index(ANIMALS, tmp_path / "index")
    gc.collect()
    (tmp_path / "kb").rename(tmp_path / "moved")
    (tmp_path / "index").rename(tmp_path / "seen")
    shutil.copytree(tmp_path / "seen", tmp_path / "unseen")
    wikisense.open(tmp_path / "moved").open_index(tmp_path / "seen")
    gc.collect()
    assert rebuild("lion", "moved")[1] == ["1", "2"]
    shutil.rmtree(tmp_path / "seen")
    gc.collect()
    wiki, generations = rebuild("lion", "moved")
    index = wiki.open_index(tmp_path / "unseen")
    assert (generations, found(index, "puma", "fused")) == (["3"], ["lion"])
    assert "--refresh" in caplog.text
    index.add([{"id": "more", "text": "money"}])
    assert found(index, "puma", "fused") == ["lion"]


def test_a_knowledge_base_that_cannot_take_a_pin_still_serves(rebuild, tmp_path):
    wiki, _ = rebuild("tiger")
    (wiki.store.folder / "pins").touch()
    assert found(wiki.index(ANIMALS, tmp_path / "index"), "puma", "fused") == ["tiger"]


def test_an_unrelated_knowledge_base_is_refused(rebuild, build, index, tmp_path):
    wiki, _ = rebuild("tiger", "first")
    own = wiki.index(ANIMALS, tmp_path / "own")
    for other, path in ((wiki, index.path), (build(("Moon", "Far."), stages=["esa"]), own.path)):
        with pytest.raises(InputError, match="unrelated"):
            other.open_index(path)


def test_dense_vectors_find_a_topic_whether_stored_or_not(build, tmp_path):
    random = np.random.default_rng(0)
    topics = [[f"t{topic}w{word}" for word in range(30)] for topic in range(30)]
    pages = [(f"Page {n}", " ".join(random.choice(topics[n % 30], 300))) for n in range(900)]
    wiki = build(*pages, stages=["vectors"])
    docs = [{"id": n, "text": " ".join(words[:10])} for n, words in enumerate(topics)]
    stored, unstored = (
        wiki.index(docs, tmp_path / str(wanted), options=IndexOptions(vectors=wanted))
        for wanted in (True, False)
    )
    assert [i._searcher.index.segments[0].part.has("vectors") for i in (stored, unstored)] == [1, 0]
    assert stored.search("t3w20 t3w21")[0].id == 3
    assert stored.search("t3w20 t5w1") == unstored.search("t3w20 t5w1")
    stored.delete(3)
    assert 3 not in found(stored, "t3w20", "fused")


def test_a_hit_that_shares_no_word_with_the_query_has_a_snippet(sample, tmp_path):
    index = sample.index([{"id": "b", "text": "The bank lent money."}], tmp_path / "index")
    (hit,) = index.search("credit", method="sr-text")
    assert (hit.snippet, hit.terms) == ("The bank lent money.", [])
